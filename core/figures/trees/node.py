"""The explanation of one node: its instances, its split or stopping reason, and C4.5's adjustments."""

from collections.abc import Hashable, Iterator, Sequence
from functools import reduce

from core.figures.markup import Html, join_html, swatch, tag
from core.figures.style import get_class_colour
from core.figures.trees.conditions import format_conjunction
from core.figures.trees.linear_models import explain_node_model
from core.figures.trees.pruning import describe_pruning_step
from core.figures.trees.split_candidates import (
    HEADINGS,
    build_candidate_table,
    explain_candidate,
    format_impurity_formula,
    format_score,
    format_split_name,
)
from core.formatting import format_count, format_list, format_number, format_quantity, truncate
from core.trees.conditions import Condition
from core.trees.explaining.nodes import Group, NodeExplanation, Rival
from core.trees.explaining.rules import merge_condition
from core.trees.growing.splitter import Verdict
from core.trees.impurity import ImpurityMeasure
from core.trees.model_trees.explanation import ModelNodeExplanation
from core.trees.structure import Stop

MAX_CALCULATIONS = 8
MAX_CONDITIONS = 5

STOP_REASONS = {
    Stop.PURE: "It is pure: all its instances have the same class or target value.",
    Stop.TOO_FEW_ROWS: "It is too small for two branches with the minimum instances per leaf.",
    Stop.DEPTH_LIMIT: "It is at the maximum depth.",
    Stop.NO_GAIN: "No split has any gain.",
    Stop.NOT_SIGNIFICANT: "No split is significant.",
    Stop.NO_COLUMN_LEFT: "No split has any gain: its instances agree on every remaining attribute.",
    Stop.COLLAPSED: "It was split while growing, but the training error did not fall, so it was undone.",
    Stop.PRUNED: "It was split while growing, and then pruned.",
    Stop.NEW_BRANCH: "It was empty until subtree raising sent more instances through the test above it.",
    Stop.LOW_VARIANCE: "Its target values vary too little, compared with the root's.",
    Stop.HELD_OUT_BRANCH: "No instance reached it while growing. Its instances are from the pruning set.",
    Stop.NOT_EXPANDED: "The partial tree was complete before its turn came.",
}


def format_node_title(node: NodeExplanation) -> str:
    """Return the merged conditions on the path to `node`, or "The root"."""
    merged = list(reduce(merge_condition, node.conditions, dict[str, Condition]()).values())
    return "… " * (len(merged) > MAX_CONDITIONS) + format_conjunction(merged[-MAX_CONDITIONS:]) or "The root"


def explain_node(node: NodeExplanation, classes: Sequence[Hashable], with_pruning: bool = True) -> Html:
    """Return the calculation at `node` as HTML.

    `classes` holds the class names. If `with_pruning`, the last pruning decision at the node is included.
    """
    parts = [tag("div.gm-legend", *_format_class_distribution(node.group, classes))] * bool(node.group.weight)
    if isinstance(node, ModelNodeExplanation):
        parts += explain_node_model(node)
    parts += [tag("p.gm-aside", remark) for remark in _explain_backfitting(node, classes)]
    if node.group.weight:
        parts.append(format_impurity_formula(node.group, node.measure))
    if node.stop:
        parts.append(tag("p", tag("b", "Why it is a leaf. "), STOP_REASONS[node.stop]))
        parts += _explain_pruning(node) if with_pruning else []
    if best_split := node.winner:
        verb = "won while growing" if node.stop else "wins"
        parts.append(
            tag(
                "p",
                tag("b", f"Why {truncate(best_split.column)} {verb}. "),
                explain_best_split(best_split, node.rivals),
            )
        )
    if node.rivals:
        parts.append(build_candidate_table(node.rivals))
    parts += [
        tag("p.gm-aside", remark)
        for remark in (*_explain_fractional_counts(node), *list_textbook_differences(node))
    ]
    if with_pruning and not node.stop:
        parts += _explain_pruning(node)
    for candidate in [candidate for candidate in node.rivals if candidate.branches and candidate.scores][
        :MAX_CALCULATIONS
    ]:
        calculation = explain_candidate(candidate, node.chosen_on or node.group, node.measure, classes)
        summary = tag("summary", f"{format_split_name(candidate)}: calculation")
        parts.append(tag("details", summary, calculation, open="" if candidate.is_winner else None))
    return tag("div.gm-explanation", *parts)


def _format_class_distribution(sample: Group, classes: Sequence[Hashable]) -> list[Html]:
    size = tag("b", format_count(sample.weight, "instance"))
    if sample.counts is None:
        return [size, join_html([f"with a mean of {format_number(sample.mean or 0)}"])]
    present = sample.counts.nonzero()[0].tolist()
    return [
        size,
        *(
            swatch(
                get_class_colour(class_index),
                f"{format_quantity(sample.counts[class_index])} {classes[class_index]}",
            )
            for class_index in present
        ),
    ]


def _explain_pruning(node: NodeExplanation) -> list[Html]:
    return [tag("p", tag("b", "Pruning. "), describe_pruning_step(step)) for step in node.pruning[-1:]]


def explain_best_split(best_split: Rival, candidates: Sequence[Rival]) -> str:
    """Return why `best_split` was selected among `candidates`."""
    if best_split.verdict == Verdict.WON_ON_SPREAD:
        return (
            "No attribute's test is significant, but the classes differ in their variance on this one "
            "(Levene's test)."
        )
    name = [name for name in HEADINGS if name in best_split.scores][-1]
    best = (
        "smallest p-value"
        if name == "log10_p"
        else f"highest {HEADINGS[name].lower().replace('gini', 'Gini')}"
    )
    among = " among the splits with at least the average gain" * (
        best_split.verdict == Verdict.WON_AFTER_FILTER
    )
    ties = [truncate(candidate.column) for candidate in candidates if candidate.verdict == Verdict.TIED]
    tie = f" It ties with {ties[0]}, and comes first in the table." if ties else ""
    return f"It has the {best}{among}, {format_score(name, best_split.scores[name])}.{tie}"


def _explain_backfitting(node: NodeExplanation, classes: Sequence[Hashable]) -> Iterator[str]:
    if node.backfitted is None or node.prediction is None:
        return
    weight = float(node.backfitted.sum())
    totals = (
        format_list(
            [
                f"{format_quantity(node.backfitted[label])} {truncate(classes[label])}"
                for label in node.backfitted.nonzero()[0].tolist()
            ]
        )
        if classes
        else f"a mean of {format_number(node.prediction[0])}"
    )
    yield (
        "The calculations use the growing set. After pruning, the pruning set adds "
        f"{format_count(max(weight - node.group.weight, 0), 'instance')} here (backfitting), "
        f"so the node has {format_count(weight, 'instance')}: {totals}."
    )


def _explain_fractional_counts(node: NodeExplanation) -> Iterator[str]:
    for fractional_split in node.group.sharings[-3:]:
        yield (
            f"Fractions: {format_count(fractional_split.n_rows, 'instance')} here had no value for "
            f"{truncate(fractional_split.column)}, and so went down every branch of that test. "
            f"Those with a value divided {format_quantity(fractional_split.known_here)}:"
            f"{format_quantity(fractional_split.known - fractional_split.known_here)} "
            "between this branch and the others, so each came here with "
            f"{format_number(fractional_split.known_here / fractional_split.known, 2)} of its weight."
        )


def list_textbook_differences(node: NodeExplanation) -> Iterator[str]:
    """Yield a sentence for each adjustment of C4.5 that applied at `node`."""
    if node.chosen_on:
        yield (
            f"Subtree raising, here or above, changed this node's instances. "
            f"It was grown on {format_count(node.chosen_on.weight, 'instance')}, which the scores use."
        )
    if not (best_split := node.winner):
        return
    scores, column = best_split.scores, truncate(best_split.column)
    if node.measure == ImpurityMeasure.VARIANCE_ROOT:
        yield (
            "Unlike in the textbook, which uses the standard deviation, the impurity is the fifth root "
            "of the variance, and each branch needs over a fifth of the instances. This gives Weka's trees."
        )
    if best_split.verdict == Verdict.WON_AFTER_FILTER:
        filtered = [candidate for candidate in node.rivals if candidate.verdict == Verdict.BELOW_AVERAGE_GAIN]
        best = max(filtered, key=lambda candidate: candidate.scores.get("gain_ratio", 0))
        yield (
            f"Unlike in the textbook, {truncate(best.column)} loses despite its higher gain ratio: "
            f"its gain is below the average, {format_score('gain', scores['average_gain'])}. "
            "An unbalanced split would otherwise win on its tiny split info."
        )
    if penalised := [candidate for candidate in node.rivals if candidate.scores.get("penalty")]:
        first = penalised[0]
        yield (
            "Unlike in the textbook, a numeric attribute is penalised for its many thresholds: "
            f"the gain of "
            f"{truncate(first.column)} falls from "
            f"{format_score('gain', first.scores['gain_before_penalty'])} "
            f"to {format_score('gain', first.scores['gain'])}."
        )
    if scores.get("observed_threshold", 0) != scores.get("midpoint", 0) and "observed_threshold" in scores:
        yield (
            f"The threshold is {scores['observed_threshold']:.10g}, "
            f"not the midpoint {scores['midpoint']:.10g}: "
            f"C4.5 moves it down to the nearest {column} that occurs in the training set."
        )
