"""One class against the rest at a decision threshold: probabilities, outcomes and formulas."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.data.encoding import BoolArray, FloatArray
from core.evaluation.binary_metrics import BinaryConfusion, compute_cost_threshold
from core.figures.compare.colours import get_comparison_colours
from core.figures.compare.derivation import format_kappa_operands
from core.figures.compare.measures import format_measure
from core.figures.compare.scores import render_confusion_matrix, render_grid
from core.figures.markup import Html, fraction, row, table, tag
from core.figures.precision import format_operands, get_tolerance
from core.figures.style import NEUTRAL, create_figure, escape_plotly, get_class_colour
from core.formatting import format_exact, format_number, truncate
from core.study.comparison import Comparison
from core.study.decision import DecisionRule

N_BINS = 20


def get_binary_class_names(classes: tuple[Hashable, ...], label: int) -> tuple[str, str]:
    """Return names for the positive class, `classes[label]`, and for the negative class."""
    return str(classes[label]), str(classes[1 - label]) if len(classes) == 2 else "any other"


def render_outcomes_matrix(outcomes: BinaryConfusion, names: tuple[str, str], model: str) -> Html:
    """Render `outcomes` as a 2 × 2 matrix of the classes `names`. Its buttons send `model`."""
    counts = [
        [outcomes.true_positives, outcomes.false_negatives],
        [outcomes.false_positives, outcomes.true_negatives],
    ]
    return tag("div.gm-outcomes", render_confusion_matrix(np.array(counts), names, "", model))


def render_formula_table(outcomes: BinaryConfusion, only: Collection[str] | None = None) -> Html:
    """Render each measure's formula with the counts of `outcomes`. `only` selects measures by name."""
    counts = dict(zip(("TP", "FP", "FN", "TN"), vars(outcomes).values(), strict=True))
    formulas = {
        "accuracy": ("Accuracy", "TP + TN", "TP + FP + FN + TN"),
        "precision": ("Precision", "TP", "TP + FP"),
        "recall": ("Recall", "TP", "TP + FN"),
        "specificity": ("Specificity", "TN", "TN + FP"),
        "f_measure": ("F-measure", "2 × precision × recall", "precision + recall"),
        "kappa": ("Kappa", "accuracy − chance", "1 − chance"),
    }
    count_terms = {name: f"{count:,}" for name, count in counts.items()}
    terms = {measure: dict(count_terms) for measure in formulas}
    f_operands = format_operands(
        lambda precision, recall: 2 * precision * recall / (precision + recall),
        (outcomes.precision, outcomes.recall),
        get_tolerance(format_measure("", outcomes.f_measure), is_fixed_point=True),
    )
    terms["f_measure"] |= zip(("precision", "recall"), f_operands, strict=True)
    kappa_operands = format_kappa_operands(outcomes.accuracy, outcomes.chance_agreement, outcomes.kappa)
    terms["kappa"] |= zip(("accuracy", "chance"), kappa_operands, strict=True)
    if outcomes.precision + outcomes.recall == 0:  # the limit, as the usual form would read 0/0
        formulas["f_measure"] = ("F-measure", "2 × TP", "2 × TP + FP + FN")

    def substitute_terms(formula: str, measure: str) -> str:
        return " ".join(terms[measure].get(token, token) for token in formula.split())

    rows = (
        row(
            title,
            fraction(numerator, denominator),
            fraction(substitute_terms(numerator, measure), substitute_terms(denominator, measure)),
            tag("b", format_measure("", getattr(outcomes, measure))),
        )
        for measure, (title, numerator, denominator) in formulas.items()
        if only is None or measure in only
    )
    return table(["Measure", "Formula", "With these counts", "Value"], rows, ".gm-formulas")


def describe_cost_threshold(costs: tuple[float, float]) -> str:
    """Show how the threshold follows from `costs`, the (false negative, false positive) pair."""
    if not any(costs):
        return "Both errors cost nothing, so the threshold stays at 0.5."
    false_negative_cost, false_positive_cost = map(format_exact, costs)
    formula = f"{false_positive_cost} / ({false_positive_cost} + {false_negative_cost})"
    return f"Threshold {formula} = {format_number(compute_cost_threshold(*costs))}."


def describe_total_cost(rule: DecisionRule, result: Any) -> str:
    """Show the total cost of `result` under `rule`, which must have costs, and at threshold 0.5."""
    assert rule.costs is not None
    false_negative_cost, false_positive_cost = map(format_exact, rule.costs)
    outcomes, default_outcomes = (
        candidate.count_outcomes(result) for candidate in (rule, replace(rule, threshold=0.5))
    )
    return (
        f"Total cost {outcomes.false_negatives:,} × {false_negative_cost} + "
        f"{outcomes.false_positives:,} × {false_positive_cost} = "
        f"{format_exact(outcomes.compute_cost(*rule.costs))}, "
        f"against {format_exact(default_outcomes.compute_cost(*rule.costs))} at 0.5."
    )


def describe_decision_rule(rule: DecisionRule, classes: Sequence[Hashable]) -> str:
    """Describe when `rule` predicts its positive class, which is one of `classes`."""
    name = truncate(classes[rule.positive_label])
    sentence = (
        f"An instance is predicted as {name} if that class's probability "
        f"is at least {format_number(rule.threshold)}."
    )
    if rule.costs is None:
        return sentence
    false_negative_cost, false_positive_cost = map(format_exact, rule.costs)
    costs = f"A false negative costs {false_negative_cost}, and a false positive {false_positive_cost}."
    return f"{costs} {describe_cost_threshold(rule.costs)} {sentence}"


def render_threshold_table(comparison: Comparison, rule: DecisionRule) -> Html:
    """Render the outcomes and measures of each model in `comparison` under `rule`."""
    header = ["Model", "TP", "FP", "FN", "TN", "Accuracy", "Precision", "Recall", "F-measure"]
    grid = [header + ["Total cost"] * bool(rule.costs)]
    for entry in comparison.all_entries:
        outcomes = rule.count_outcomes(entry.result.as_classification())
        cells = [f"{count:,}" for count in vars(outcomes).values()]
        cells += [
            format_measure(name, getattr(outcomes, name))
            for name in ("accuracy", "precision", "recall", "f_measure")
        ]
        cells += [format_exact(outcomes.compute_cost(*rule.costs))] if rule.costs else []
        grid.append([entry.name, *cells])
    return render_grid(grid, get_comparison_colours(comparison))


def plot_probabilities(
    scores: FloatArray,
    is_positive: BoolArray,
    threshold: float,
    names: tuple[str, str],
    label: int,
    n_classes: int,
) -> go.Figure:
    """Plot a histogram of the probabilities `scores`, stacked by `is_positive`, and mark `threshold`.

    `names` are the positive and negative class names. `label` and `n_classes` determine the colours.
    """
    bin_indices = np.minimum((scores * N_BINS + 1e-9).astype(int), N_BINS - 1)
    colours = get_class_colour(label), get_class_colour(1 - label) if n_classes == 2 else NEUTRAL
    bars = [
        {
            "type": "bar",
            "name": escape_plotly(f"actual {truncate(name, 18)}"),
            "x": (np.arange(N_BINS) + 0.5) / N_BINS,
            "y": np.bincount(bin_indices[mask], minlength=N_BINS),
            "marker": {"color": colour},
            "hovertemplate": "%{y:,} instances",
        }
        for name, mask, colour in zip(names, (is_positive, ~is_positive), colours, strict=True)
    ]
    positive_region = {
        "type": "rect",
        "x0": threshold,
        "x1": 1,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "layer": "below",
    }
    shapes = [
        positive_region | {"fillcolor": f"{NEUTRAL}", "opacity": 0.2, "line": {"width": 0}},
        positive_region
        | {"type": "line", "x1": threshold, "layer": "above", "line": {"color": "#d5480e", "width": 2}},
    ]
    xaxis = {"range": [0, 1], "title": {"text": escape_plotly(f"Probability of {truncate(names[0], 18)}")}}
    return create_figure(bars, 215, barmode="stack", bargap=0.08, xaxis=xaxis, shapes=shapes)
