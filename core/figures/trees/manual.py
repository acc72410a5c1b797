"""The charts and sentences of a hand-built tree: scores, candidate splits, the histogram and the hint."""

import json
from collections.abc import Sequence

from core.data.encoding import FloatArray
from core.figures.markup import Html, tag
from core.figures.style import get_class_colour
from core.figures.trees.conditions import format_condition
from core.figures.trees.node import STOP_REASONS, explain_best_split, list_textbook_differences
from core.figures.trees.split_candidates import format_score, format_split_name
from core.formatting import format_count, format_number, format_percent, format_quantity, truncate
from core.study.manual_tree import HoldoutScores
from core.trees.conditions import Condition
from core.trees.manual.candidates import Candidate, NodeChoices
from core.trees.manual.histogram import ThresholdHistogram
from core.trees.manual.splits import SplitTest

MAX_PREVIEW_BRANCHES = 12
_TICK_COUNT = 5


def describe_scores(scores: HoldoutScores, reference: HoldoutScores) -> str:
    """Return the headline that compares the hand-built tree's `scores` with J48's, `reference`."""
    accuracy, target = format_percent(scores.test_accuracy), format_percent(reference.test_accuracy)
    if scores.leaf_count == 1:
        return f"Can you beat J48's {target} on held-out instances? Choose the first split."
    leaves = format_count(scores.leaf_count, "leaf", "leaves")
    if accuracy == target:
        return f"Your tree of {leaves} ties with J48 on held-out instances, at {accuracy}."
    if scores.test_accuracy > reference.test_accuracy:
        return f"Your tree of {leaves} beats J48 on held-out instances, {accuracy} to {target}."
    return f"Your tree of {leaves} scores {accuracy} on held-out instances, and J48 {target}."


def describe_effect(scores: HoldoutScores, scores_as_leaf: HoldoutScores) -> Html:
    """Return how a subtree changes the accuracies from `scores_as_leaf` to `scores`."""
    training = scores.training_accuracy - scores_as_leaf.training_accuracy
    test = scores.test_accuracy - scores_as_leaf.test_accuracy
    return tag(
        "p.gm-split-effect",
        "This split: training ",
        tag("b", _format_points(training)),
        ", held-out ",
        tag("b", _format_points(test)),
        " points. ",
        tag("span.gm-alert", "Overfitting." * (test < 0 < training)),
        title="The change in accuracy, in percentage points, from a leaf here to this split with its subtree",
    )


def build_score_cards(scores: HoldoutScores, reference: HoldoutScores) -> Html:
    """Return a card for the hand-built tree's `scores` beside one for J48's, `reference`."""

    def build_card(title: str, card_scores: HoldoutScores, other_scores: HoldoutScores) -> Html:
        is_leading = card_scores.test_accuracy > other_scores.test_accuracy
        leaves = format_count(card_scores.leaf_count, "leaf", "leaves")
        return tag(
            "div.gm-card" + ".gm-leading" * is_leading,
            tag("header", tag("b", title), " ", tag("span.gm-muted", leaves)),
            *_build_accuracy_row("Held-out", card_scores.test_accuracy, "strong"),
            *_build_accuracy_row("Training", card_scores.training_accuracy, "span"),
        )

    return tag(
        "div.gm-score-cards", build_card("Your tree", scores, reference), build_card("J48", reference, scores)
    )


def build_candidate_list(
    candidates: Sequence[Candidate], max_gain: float, current: SplitTest | None, suggested: SplitTest | None
) -> Html:
    """Return a button for each of `candidates`, whose data-pick holds its attribute's index.

    A gain of `max_gain` fills its bar. The attributes of the `current` and `suggested` tests are marked.
    """
    rows = []
    for candidate in candidates:
        if (test := candidate.test) is None:
            name = tag("span", truncate(candidate.name))
            rows.append(tag("button", name, tag("small", "one value here"), type="button", disabled=""))
            continue
        label = truncate(candidate.name)
        if test.threshold is not None:
            label = format_condition(Condition(candidate.name, "<=", test.threshold))
        is_suggested = suggested is not None and suggested.column == test.column
        rows.append(
            tag(
                "button",
                tag("span", *[tag("mark", "J48"), " "] * is_suggested, label, title=label),
                _build_branch_preview(candidate.branch_counts),
                _build_meter(candidate.gain / (max_gain or 1)),
                tag("span", tag("span.gm-unseen", "gain "), format_score("gain", round(candidate.gain, 4))),
                type="button",
                data_pick=json.dumps([test.column]),
                aria_pressed=json.dumps(current is not None and current.column == test.column),
            )
        )
    header = tag(
        "header", tag("span", "Candidate split"), tag("span", "Branches"), tag("span", "Information gain")
    )
    return tag("div.gm-candidates", header, *rows, role="group", aria_label="Candidate splits")


def build_histogram(histogram: ThresholdHistogram, name: str) -> Html:
    """Return `histogram` of the attribute `name`, under a curve of the gain at each threshold."""
    totals, thresholds = histogram.counts.sum(axis=1), histogram.thresholds
    bars = (
        tag("i", style=f"height:{total / totals.max():.1%};background:{_format_gradient(counts)}")
        if total
        else tag("i.gm-empty")
        for counts, total in zip(histogram.counts, totals, strict=True)
    )
    last, max_gain = len(thresholds) - 1, max(histogram.gains) or 1
    points = ",".join(
        f"{index / last:.1%} {1 - gain / max_gain:.1%}" for index, gain in enumerate(histogram.gains)
    )
    tick_indices = sorted({round(tick * last / (_TICK_COUNT - 1)) for tick in range(_TICK_COUNT)})
    ticks = (
        tag(
            "span",
            format_number(thresholds[index]),
            style=f"left:{index / last:.1%};translate:-{index / last:.0%}",
        )
        for index in tick_indices
    )
    best_threshold = thresholds[histogram.gains.index(max(histogram.gains))]
    return tag(
        "div.gm-threshold",
        tag(
            "div.gm-gain-curve",
            tag("i", style=f"clip-path:polygon(0 100%,{points},100% 100%)"),
            tag("small", "gain"),
        ),
        tag("div.gm-threshold-bars", *bars),
        tag("div.gm-threshold-axis", *ticks),
        role="img",
        aria_label=f"A histogram of {name} by class. The gain is highest at {best_threshold:.10g}.",
    )


def describe_threshold(histogram: ThresholdHistogram, name: str, threshold: float) -> Html:
    """Return the test of the attribute `name` at `threshold`, one of those of `histogram`, with its gain."""
    gain = histogram.gains[histogram.thresholds.index(threshold)]
    return tag(
        "p.gm-threshold-title",
        tag("b", format_condition(Condition(name, "<=", threshold))),
        f" gains {format_score('gain', round(gain, 4))}. ",
        tag("span.gm-muted", "Drag the line."),
    )


def describe_histogram(histogram: ThresholdHistogram) -> str:
    """Return a note on the instances that `histogram` omits or clips, or an empty string."""
    missing = f"Missing values ({format_quantity(histogram.missing_weight)}) go down both branches. "
    return (
        missing * (histogram.missing_weight > 0) + "The end bars include outliers." * histogram.has_outliers
    )


def explain_hint(choices: NodeChoices) -> Html:
    """Return what J48 would do at the node of `choices` while growing, and why."""
    node = choices.j48
    if (winner := node.winner) is None:
        reason = (
            STOP_REASONS[node.stop] if node.stop else "No split with two large enough branches has any gain."
        )
        return tag("p.gm-aside", tag("b", "J48 would make a leaf. "), reason)
    reasons = [explain_best_split(winner, node.rivals)]
    if winner.column != choices.candidates[0].name:
        reasons += [*list_textbook_differences(node)][:1]
        reasons.insert(1, "That is the gain divided by the split info, so the highest gain need not win.")
    return tag("p.gm-aside", tag("b", f"J48 would split on {format_split_name(winner)}. "), " ".join(reasons))


def _format_points(difference: float) -> str:
    return f"{100 * difference:+z.1f}".replace("-", "−")


def _build_accuracy_row(label: str, accuracy: float, element: str) -> list[Html]:
    return [tag("span", label), _build_meter(accuracy), tag(element, format_percent(accuracy))]


def _build_meter(fraction: float) -> Html:
    return tag("span.gm-meter", tag("i", style=f"width:{fraction:.1%}"))


def _build_branch_preview(branch_counts: Sequence[FloatArray]) -> Html:
    """Return a block for each of `branch_counts`, as wide as its weight, and coloured by its classes."""
    if len(branch_counts) > MAX_PREVIEW_BRANCHES:
        return tag("small", format_count(len(branch_counts), "branch", "branches"))
    total = sum(counts.sum() for counts in branch_counts)
    blocks = (
        tag("i", style=f"flex:{100 * counts.sum() / total:.1f};background:{_format_gradient(counts)}")
        for counts in branch_counts
    )
    return tag("span.gm-branches", *blocks)


def _format_gradient(counts: FloatArray) -> str:
    """Return a vertical CSS gradient with a band for each class in proportion to `counts`."""
    ends = counts.cumsum() / (counts.sum() or 1)
    bands = [f"{get_class_colour(label)} 0 {ends[label]:.1%}" for label in counts.nonzero()[0].tolist()]
    return f"linear-gradient(to top,{','.join(bands)})"
