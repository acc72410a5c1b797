"""What has changed since a result was pinned."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from core.evaluation.metrics import AnyScores, Scores
from core.figures.markup import Html, join_html, tag
from core.formatting import format_list, format_number, format_percent, truncate
from core.parameters import format_setting
from core.sharing.changes import Change

MAX_VISIBLE_CHANGES = 4  # the rest are collapsed


@dataclass(frozen=True)
class ScoreChange:
    """The scores of the model `title` when pinned (`before`) and now (`after`). None if unavailable."""

    title: str
    before: AnyScores | None
    after: AnyScores | None


def build_pin_summary(
    changes: Sequence[Change], scores: Sequence[ScoreChange], pinned_headline: str, current_headline: str
) -> Html:
    """Return the `changes` and `scores` since pinning, and compare the two headlines.

    Words of `pinned_headline` that differ from `current_headline` are highlighted. An empty one is omitted.
    """
    if not changes:
        return tag("div.gm-pinned", tag("div", tag("b", "Pinned."), " Change something to see what it does."))
    settings = [
        _format_change(change.setting, format_value(change.before), format_value(change.after))
        for change in changes
    ]
    if overflow := settings[MAX_VISIBLE_CHANGES:]:
        settings[MAX_VISIBLE_CHANGES:] = [
            tag("details", tag("summary", f"{len(overflow):,} more"), *overflow[:200])
        ]
    lines = [tag("div", tag("b", "Changed"), *settings)]
    if scores:
        lines.append(tag("div", tag("b", "Scores"), *map(_format_score_change, scores)))
    if pinned_headline:
        sentence = (
            "The headline below has not changed."
            if pinned_headline == current_headline
            else _highlight_differences(pinned_headline, current_headline)
        )
        lines.append(tag("div.gm-previous", tag("b", "Pinned"), tag("span", sentence)))
    return tag("div.gm-pinned", *lines)


def _format_change(name: str, before: str, after: str, remark: str = "") -> Html:
    values = (
        [tag("strong", after), " (same)"]
        if before == after
        else [f"{before} → ", tag("strong", after), remark]
    )
    return tag("span", tag("span.gm-muted", truncate(name, 60)), " ", *values)


def _format_score_change(score: ScoreChange) -> Html:
    difference = ""
    if isinstance(score.before, Scores) and isinstance(score.after, Scores):
        difference = f" ({100 * (score.after.accuracy - score.before.accuracy):+.1f} points)".replace(
            "-", "−"
        )
    return _format_change(score.title, _format_metric(score.before), _format_metric(score.after), difference)


def _format_metric(result: AnyScores | None) -> str:
    if result is None:
        return "none"
    return (
        format_percent(result.accuracy)
        if isinstance(result, Scores)
        else f"RMSE {format_number(result.root_mean_squared_error)}"
    )


def format_value(value: Any) -> str:
    """Format a setting's `value`, truncated for a list of changes."""
    if type(value) in (list, tuple):
        return format_list([format_value(item) for item in value]) or "none"
    return truncate(format_setting(value), 40)


def _highlight_differences(pinned_headline: str, current_headline: str) -> Html:
    """Return `pinned_headline`, with the words that differ from `current_headline` in bold."""
    old, new = re.findall(r"\S+\s*", pinned_headline), re.findall(r"\S+\s*", current_headline)
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return join_html(
        "".join(old[start:end]) if action == "equal" else tag("strong", *old[start:end])
        for action, start, end, _, _ in opcodes
    )
