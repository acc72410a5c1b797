"""One step of covering: what a rule removes from the training set."""

from collections.abc import Hashable, Sequence

import numpy as np

from core.data.encoding import FloatArray
from core.figures.markup import Html, row, swatch, table, tag
from core.figures.rule_learners.listing import build_antecedent, build_consequent
from core.figures.style import get_class_colour
from core.formatting import format_count, format_quantity
from core.trees.decision_list import CoveringStep

MAX_CLASS_ROWS = 8


def describe_step(step: CoveringStep, index: int) -> str:
    """Return the headline for `step`, which is at `index` in its list."""
    covered, errors = format_count(step.covered.sum(), "instance"), format_quantity(max(step.errors, 0))
    if not step.rule.conditions:
        return f"The default rule takes the last {covered}, and misclassifies {errors}."
    remaining = format_quantity(step.remaining.sum())
    return f"Rule {index + 1:,} covers {covered}, misclassifies {errors}, and leaves {remaining}."


def build_rule(step: CoveringStep, index: int) -> Html:
    """Return the rule of `step`, which is at `index` in its list, on one line."""
    return tag("p.gm-current-rule", build_antecedent(step.rule, index), " → ", build_consequent(step))


def build_coverage(step: CoveringStep, class_weights: FloatArray, classes: Sequence[Hashable]) -> Html:
    """Divide the `class_weights` of `classes` into what earlier rules and `step` cover, and what is left."""
    earlier = np.maximum(class_weights - step.covered - step.remaining, 0)
    ranking = np.lexsort((-step.remaining, -step.covered, class_weights == 0))
    labels = np.sort(ranking[: min(MAX_CLASS_ROWS, np.count_nonzero(class_weights))])
    parts = {"gm-earlier": earlier, "gm-covered": step.covered, "gm-left-over": step.remaining}
    rows = []
    for label in labels.tolist():
        segments = (
            tag(f"i.{style}", style=f"width:{weights[label] / class_weights.max():.2%}")
            for style, weights in parts.items()
            if weights[label] > 1e-9
        )
        colour = get_class_colour(label)
        bar = tag("div.gm-class-bar", *segments, style=f"--colour:{colour}", aria_hidden="true")
        cells = (format_quantity(weights[label]) for weights in parts.values())
        rows.append(row(swatch(colour, classes[label]), bar, *cells))
    if (other_labels := np.setdiff1d(class_weights.nonzero(), labels)).size:
        cells = (format_quantity(weights[other_labels].sum()) for weights in parts.values())
        rows.append(row(format_count(len(other_labels), "other class", "other classes"), "", *cells))
    titles = "Earlier rules", "This rule", "Left"
    keys = (tag("span.gm-key", tag(f"i.{style}"), title) for style, title in zip(parts, titles, strict=True))
    return table(["Class", "", *keys], rows, ".gm-tight.gm-coverage")
