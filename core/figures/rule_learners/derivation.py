"""The calculation that chose each condition of a rule."""

from core.covering.derivation import Derivation, Origin, PruningScores, Refinement
from core.figures.markup import Html, join_html, row, table, tag
from core.figures.trees.conditions import format_condition
from core.formatting import format_count, format_fixed, format_quantity, truncate
from core.models.baselines.one_r import OneR

MAX_CANDIDATE_ROWS = 5
MAX_ATTRIBUTE_ROWS = 10
_ORIGINS = {
    Origin.BUILT: "",
    Origin.REPLACEMENT: " An optimisation pass grew this rule anew, and it shortened the description length.",
    Origin.REVISION: " An optimisation pass revised this rule, so its first conditions are from an earlier "
    "growing set.",
}


def build_derivation(derivation: Derivation, uses_gain: bool) -> Html:
    """Return a card for each condition in `derivation`. The score is FOIL's gain if `uses_gain`, else p/t."""
    cards = [
        _build_refinement(refinement, index, index < derivation.condition_count, uses_gain)
        for index, refinement in enumerate(derivation.refinements)
    ]
    kept_cards, pruned_cards = cards[: derivation.condition_count], cards[derivation.condition_count :]
    if derivation.pruning is not None:
        kept_cards.append(_build_pruning(derivation, derivation.pruning))
    sections = [tag("div.gm-derivation", *kept_cards)]
    if pruned_cards:
        summary = tag("summary", format_count(len(pruned_cards), "pruned condition"))
        sections.append(tag("details.gm-pruned-conditions", summary, tag("div.gm-derivation", *pruned_cards)))
    return join_html(sections)


def describe_derivation(derivation: Derivation, uses_gain: bool) -> str:
    """Return a note on the counts in `derivation`. See `build_derivation` for `uses_gain`."""
    symbols = "A condition covers t instances, of which p have the rule's class."
    if not uses_gain:
        return f"{symbols} The highest p/t wins, then the highest p. Each class starts with all instances."
    return (
        f"{symbols} Gain = p × log₂((p/t) / (P/T)), on the growing set. Each attribute's best condition is a "
        f"candidate, and a tighter bound replaces a looser one.{_ORIGINS[derivation.origin]}"
    )


def build_attribute_errors(model: OneR) -> Html:
    """Return the training errors of each attribute's rule in `model`, from the fewest."""
    rows = []
    for index, rule in enumerate(sorted(model.rules_, key=lambda rule: -rule.n_correct)[:MAX_ATTRIBUTE_ROWS]):
        total = rule.counts.sum()
        errors = f"{format_quantity(total - rule.n_correct)}/{format_quantity(total)}"
        branch_count = f"{int(rule.counts.any(axis=1).sum()):,}"
        rows.append(
            row(truncate(rule.column.name), branch_count, errors, classes="" if index else ".gm-result")
        )
    content = table(["Attribute", "Branches", "Errors"], rows, ".gm-tight")
    return tag("div.gm-derivation", tag("div.gm-card", tag("b", "The fewest errors win"), content))


def _build_refinement(refinement: Refinement, index: int, is_kept: bool, uses_gain: bool) -> Html:
    rows = [
        row(
            format_condition(candidate.condition),
            _format_ratio(candidate.positive, candidate.total),
            format_fixed(candidate.score, 2 if uses_gain else 3),
            classes="" if rank else ".gm-result",
        )
        for rank, candidate in enumerate(refinement.candidates[: MAX_CANDIDATE_ROWS if uses_gain else None])
    ]
    best, before = refinement.candidates[0], _format_ratio(refinement.positive, refinement.total)
    calculation = Html()
    if uses_gain:
        gain = format_fixed(best.score, 2)
        ratio = _format_ratio(best.positive, best.total)
        calculation = tag("p", f"{format_quantity(best.positive)} × log₂(({ratio}) / ({before})) = {gain}")
    title = f"Condition {index + 1}" if is_kept else f"Condition {index + 1}, pruned"
    return tag(
        "div.gm-card" if is_kept else "div.gm-card.gm-off",
        tag("b", title, tag("span.gm-muted", f" · P/T = {before}")),
        table(["Candidate", "p/t", "Gain" if uses_gain else "Accuracy"], rows, ".gm-tight"),
        calculation,
    )


def _build_pruning(derivation: Derivation, pruning: PruningScores) -> Html:
    rows = [
        row(
            format_count(index + 1, "condition"),
            format_quantity(positive),
            format_quantity(negative),
            format_fixed(score, 3),
            classes=".gm-result" if index + 1 == derivation.condition_count else "",
        )
        for index, (positive, negative, score) in enumerate(
            zip(pruning.positives, pruning.negatives, pruning.scores, strict=True)
        )
    ]
    formula = "Worth = (p + 1) / (p + n + 2)."
    if derivation.origin is not Origin.BUILT:
        negative_text = format_quantity(pruning.set_negative)
        total_text = format_quantity(pruning.set_positive + pruning.set_negative)
        formula = f"Worth = (p + {negative_text} − n) / {total_text}, the accuracy."
    return tag(
        "div.gm-card",
        tag("b", "Pruning", tag("span.gm-muted", " · on the pruning set")),
        table(["Keep", "Right (p)", "Wrong (n)", "Worth"], rows, ".gm-tight"),
        tag("p", f"{formula} The shortest of the best is kept."),
    )


def _format_ratio(numerator: float, denominator: float) -> str:
    return f"{format_quantity(numerator)}/{format_quantity(denominator)}"
