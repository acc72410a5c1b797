"""The derivation of each measure in the results table: its formula with the counts substituted."""

from collections.abc import Sequence
from math import isnan

import numpy as np

from core.data.encoding import FloatArray
from core.evaluation.metrics import NumericScores, Scores
from core.figures.compare.costs import format_cost_sum
from core.figures.compare.measures import (
    MEASURES,
    NUMERIC_MEASURES,
    RELATIVE_TO,
    TOTAL_COST_TITLE,
    compute_measure,
    format_measure,
)
from core.figures.markup import Html, fraction, join_html, row, swatch, table, tag
from core.figures.precision import format_operands, get_tolerance
from core.figures.style import get_class_colour
from core.formatting import UNDEFINED, format_exact, format_number

MAX_SUM_TERMS = 5  # a longer sum is abbreviated with an ellipsis

Steps = list[str]  # each equals the next

_CLASS_FORMULAS = {
    "precision": ("TP", "TP + FP"),
    "recall": ("TP", "TP + FN"),
    "f_measure": ("2 × TP", "predicted + actual"),
    "roc_area": ("correctly ranked pairs", "positives × negatives"),
}


def render_measure_derivation(
    measure: str, scores: Scores | NumericScores, baseline: Scores | NumericScores
) -> Html:
    """Render the derivation of `measure` from `scores`. Relative errors also use `baseline`."""
    is_numeric = isinstance(scores, NumericScores)
    details: str = ""
    if measure in RELATIVE_TO:
        steps = _derive_relative_error(RELATIVE_TO[measure], scores, baseline)
    elif isinstance(scores, NumericScores):
        steps = (
            _derive_correlation(scores)
            if measure == "correlation"
            else _derive_regression_error(measure, scores)
        )
    elif measure in _CLASS_FORMULAS:
        steps, details = _derive_weighted_mean(measure, scores), _render_class_table(measure, scores)
    elif measure == "kappa":
        steps, details = _derive_kappa(scores)
    elif measure in ("accuracy", "error_rate"):
        steps = _derive_rate(measure, scores)
    else:
        steps = _derive_probability_error(measure, scores)
        details = tag(
            "p.gm-muted",
            "For each instance and class, actual is 1 if the instance has that class, or else 0.",
        )
    value = tag("b", format_measure(measure, compute_measure(measure, scores, baseline), is_numeric))
    return tag(
        "div.gm-measure-calculation",
        _render_equation((MEASURES | NUMERIC_MEASURES)[measure], *steps, value),
        details,
    )


def render_cost_derivation(scores: Scores, costs: FloatArray) -> Html:
    """Render the derivation of the total cost of `scores` under `costs`, [actual, predicted]."""
    value = tag("b", format_exact(scores.compute_total_cost(costs)))
    equation = _render_equation(TOTAL_COST_TITLE, "Σ instances × cost", format_cost_sum(scores, costs), value)
    return tag("div.gm-measure-calculation", equation)


def format_kappa_operands(accuracy: float, chance: float, kappa: float) -> list[str]:
    """Format `accuracy` and `chance` with enough digits to reproduce the displayed `kappa`."""
    return format_operands(
        lambda accuracy, chance: (accuracy - chance) / (1 - chance),
        (accuracy, chance),
        get_tolerance(format_measure("kappa", kappa), is_fixed_point=True),
    )


def _derive_rate(measure: str, scores: Scores) -> Steps:
    name, count = (
        ("correct", scores.n_correct) if measure == "accuracy" else ("incorrect", scores.count(scores.losses))
    )
    return [fraction(name, "instances"), fraction(f"{count:,}", f"{scores.n_rows:,}")]


def _derive_weighted_mean(measure: str, scores: Scores) -> Steps:
    pairs = zip(scores.n_actual, scores.per_class(measure), strict=True)
    terms = [f"{class_size:,} × {format_number(value)}" for class_size, value in pairs if class_size]
    return [fraction("Σ class size × value", "instances"), fraction(_format_sum(terms), f"{scores.n_rows:,}")]


def _render_class_table(measure: str, scores: Scores) -> Html:
    rows, values = [], scores.per_class(measure)
    for label in np.flatnonzero(scores.n_actual).tolist():
        true_positives, actual = scores.outcomes.true_positives[label], scores.n_actual[label]
        predicted, negatives = scores.n_predicted[label], scores.n_rows - actual
        ranked_pair_count = 0 if isnan(values[label]) else round(2 * values[label] * actual * negatives) / 2
        counts = {
            "precision": (f"{true_positives:,}", f"{predicted:,}"),
            "recall": (f"{true_positives:,}", f"{actual:,}"),
            "f_measure": (f"2 × {true_positives:,}", f"{predicted:,} + {actual:,}"),
            "roc_area": (f"{ranked_pair_count:,.1f}".removesuffix(".0"), f"{actual:,} × {negatives:,}"),
        }[measure]
        is_never_predicted = measure in ("precision", "f_measure") and not predicted
        value = f"{UNDEFINED}: never predicted" if is_never_predicted else format_number(values[label])
        name = swatch(get_class_colour(label), scores.classes[label])
        rows.append(row(name, f"{actual:,}", fraction(*counts), value))
    class_table = table(["Class", "Instances", fraction(*_CLASS_FORMULAS[measure]), "Value"], rows)
    ranking_note = (
        "A pair is correctly ranked if its positive instance has the higher probability. A tie counts half."
    )
    return join_html([class_table, tag("p.gm-muted", ranking_note) if measure == "roc_area" else ""])


def _derive_kappa(scores: Scores) -> tuple[Steps, Html]:
    accuracy, chance = format_kappa_operands(scores.accuracy, scores.chance_agreement, scores.kappa)
    pairs = zip(scores.n_actual, scores.n_predicted, strict=True)
    terms = [f"{actual:,} × {predicted:,}" for actual, predicted in pairs if actual]
    return (
        [fraction("accuracy − chance", "1 − chance"), fraction(f"{accuracy} − {chance}", f"1 − {chance}")],
        _render_equation(
            "chance",
            fraction("Σ class size × times predicted", "instances²"),
            fraction(_format_sum(terms), f"{scores.n_rows:,}²"),
            chance,
        ),
    )


def _derive_probability_error(measure: str, scores: Scores) -> Steps:
    count = "instances × classes", f"{scores.n_rows:,} × {len(scores.classes):,}"
    return _derive_mean_error(
        measure, getattr(scores, measure), "probability − actual", scores.n_rows * len(scores.classes), *count
    )


def _derive_regression_error(measure: str, scores: NumericScores) -> Steps:
    n_rows = scores.n_rows
    return _derive_mean_error(
        measure, getattr(scores, measure), "predicted − actual", n_rows, "instances", f"{n_rows:,}"
    )


def _derive_mean_error(
    measure: str, error: float, residual: str, residual_count: float, denominator: str, count: str
) -> Steps:
    # An error of 10,000 or more is printed with all of its integer digits, so the sum needs as many.
    digits = max(6, len(f"{error:.0f}") + 2)
    if measure == "mean_absolute_error":
        return [
            fraction(f"Σ |{residual}|", denominator),
            fraction(format_number(error * residual_count, digits), count),
        ]
    return [
        _render_square_root(fraction(f"Σ ({residual})²", denominator)),
        _render_square_root(fraction(format_number(error**2 * residual_count, digits), count)),
    ]


def _derive_relative_error(
    error: str, scores: Scores | NumericScores, baseline: Scores | NumericScores
) -> Steps:
    name, errors = (
        NUMERIC_MEASURES[error],
        (format_number(getattr(result, error), 6) for result in (scores, baseline)),
    )
    return [fraction(name, f"the baseline's {name}"), fraction(*errors)]


def _derive_correlation(scores: NumericScores) -> Steps:
    covariance, variances = scores.covariances[0, 1], np.diag(scores.covariances)
    pairs = zip((scores.predicted, scores.actual), variances, strict=True)
    deviations = (format_number(np.sqrt(variance) if np.ptp(values) else 0, 6) for values, variance in pairs)
    return [
        fraction("covariance", "SD of predicted × SD of actual"),
        fraction(format_number(covariance, 6), " × ".join(deviations)),
    ]


def _render_equation(*sides: str) -> Html:
    first, *rest = sides
    return tag("div.gm-equalities", tag("span", first), *(tag("span", " = ", side) for side in rest))


def _render_square_root(radicand: Html) -> Html:
    return join_html(["√", tag("span.gm-radicand", radicand)])


def _format_sum(terms: Sequence[str]) -> str:
    return " + ".join(terms if len(terms) <= MAX_SUM_TERMS else [*terms[: MAX_SUM_TERMS - 2], "…", terms[-1]])
