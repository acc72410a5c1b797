"""A numeric value's likelihood, with the operands that it can be recalculated from."""

from dataclasses import dataclass
from math import pi, sqrt

import numpy as np

from core.figures.markup import Html, fraction, join_html, tag
from core.figures.precision import find_digits, get_tolerance
from core.formatting import format_number
from core.models.bayes.explanation import Breakdown, Factor
from core.models.bayes.likelihoods import MIN_LIKELIHOOD, Frequencies, NormalDensities, compute_normal_mass
from core.models.bayes.textbook import TextbookDensities

WEKA_METHOD = (
    "As in Weka, values are rounded to a multiple of the step, the mean gap between the attribute's values. "
    "The likelihood is the area under the density within half a step of the rounded value, "
    "divided by the step."
)
TEXTBOOK_METHOD = (
    "In the textbook, a numeric value's likelihood is the normal density, with n − 1 in the variance."
)


@dataclass(frozen=True)
class DensityOperands:
    """The formatted operands of a normal density."""

    value: str  # rounded to a multiple of `step`, if there is one
    precision: str | None
    mean: str
    deviation: str


def is_rounded(factor: Factor) -> bool:
    """Return whether the value of `factor` is rounded before its likelihood is calculated."""
    return factor.likelihoods is not None and not isinstance(factor.model, Frequencies | TextbookDensities)


def describe_numeric_method(explanation: Breakdown) -> str:
    """Describe how `explanation` treats numeric values, or return "" if it has no density."""
    if any(map(is_rounded, explanation.factors)):
        return WEKA_METHOD
    return TEXTBOOK_METHOD * any(
        isinstance(factor.model, TextbookDensities) for factor in explanation.factors
    )


def is_at_minimum(factor: Factor, label: int) -> bool:
    """Return whether the likelihood of `factor` for class `label` was raised to `MIN_LIKELIHOOD`."""
    return factor.likelihoods is not None and bool(factor.likelihoods[label] < 1.0001 * MIN_LIKELIHOOD)


def format_density_operands(factor: Factor, label: int) -> DensityOperands:
    """Format the operands of `factor` for class `label`, with enough digits to reproduce the likelihood."""
    model = factor.model
    assert isinstance(model, NormalDensities)
    digits = _find_operand_digits(factor, label)
    mean, deviation = (
        format_number(model.means[label], digits),
        format_number(model.deviations[label], digits),
    )
    if not is_rounded(factor):
        return DensityOperands(f"{factor.value:.10g}", None, mean, deviation)
    return DensityOperands(*_format_rounding(factor, digits), mean, deviation)


def describe_rounding(factor: Factor, labels: list[int]) -> str:
    """Describe Weka's rounding of the value of `factor`, with the digits that `labels` need."""
    is_normal = isinstance(factor.model, NormalDensities)
    digits = max(_find_operand_digits(factor, label) for label in labels) if is_normal else 4
    return "rounded to {}, step {}".format(*_format_rounding(factor, digits))


def render_density_formula(factor: Factor, label: int) -> Html:
    """Return the density formula of `factor` for class `label`, with its operands and result."""
    assert factor.likelihoods is not None
    operands = format_density_operands(factor, label)
    mean = f"({operands.mean})" if operands.mean.startswith("-") else operands.mean
    if operands.precision is None:
        exponent = f"−({operands.value} − {mean})² / (2 × {operands.deviation}²)"
        formula = fraction(f"exp({exponent})", f"{operands.deviation} × √(2 × π)")
    else:
        upper, lower = (
            f"Φ(({operands.value} {sign} {operands.precision} / 2 − {mean}) / {operands.deviation})"
            for sign in "+−"
        )
        formula = fraction(f"{upper} − {lower}", operands.precision)
    relation = " is raised to the minimum, " if is_at_minimum(factor, label) else " = "
    return tag(
        "p.gm-density", join_html([formula, relation, tag("b", format_number(factor.likelihoods[label]))])
    )


def _get_rounded_value(factor: Factor) -> float:
    assert not isinstance(factor.model, Frequencies)
    return float(np.rint(factor.value / factor.model.precision) * factor.model.precision)


def _format_rounding(factor: Factor, digits: int) -> tuple[str, str]:
    assert not isinstance(factor.model, Frequencies)
    return format_number(_get_rounded_value(factor), digits), format_number(factor.model.precision, digits)


def _find_operand_digits(factor: Factor, label: int) -> int:
    model = factor.model
    assert isinstance(model, NormalDensities) and factor.likelihoods is not None
    if is_at_minimum(factor, label):
        return 4
    curve = model.means[label], model.deviations[label]
    tolerance = get_tolerance(format_number(factor.likelihoods[label]))
    if not is_rounded(factor):
        return find_digits(
            lambda mean, deviation: (
                np.exp(-(((factor.value - mean) / deviation) ** 2) / 2) / (deviation * sqrt(2 * pi))
            ),
            curve,
            tolerance,
        )
    # The row prints the value and the step for all classes, possibly with more digits than this one needs.
    value = _get_rounded_value(factor)
    return max(
        find_digits(
            lambda value, step, mean, deviation: compute_normal_mass(value - mean, step, deviation) / step,
            (value, model.precision, *curve),
            tolerance,
        ),
        find_digits(
            lambda mean, deviation: (
                compute_normal_mass(value - mean, model.precision, deviation) / model.precision
            ),
            curve,
            tolerance,
        ),
    )
