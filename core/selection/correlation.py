"""Pearson's correlation, extended to nominal attributes by one indicator for each value (Hall, 1999)."""

from dataclasses import dataclass

import numpy as np

from core.data.encoding import FloatArray
from core.memory import FLOAT_BYTES, check_memory
from core.progress import iterate_cancellably
from core.selection.training_data import TrainingData


@dataclass(frozen=True)
class Variable:
    """An attribute or target, with the mean or the mode for each missing value."""

    values: np.ndarray  # z-scores, or the codes of a nominal variable
    priors: FloatArray | None  # the fraction of each code; None if numeric
    deviation: float  # the standard deviation; if nominal, from the indicators' prior-weighted variance

    @classmethod
    def from_values(cls, values: FloatArray, is_nominal: bool, fractions: FloatArray) -> Variable:
        """`values` has NaN where missing. `fractions` holds the row weights, with a sum of 1."""
        is_known = ~np.isnan(values)
        if not is_known.any() or np.nanmin(values) == np.nanmax(values):
            return cls(np.zeros(len(values)), None, 0.0)
        if is_nominal:
            mode = np.bincount(values[is_known].astype(np.intp), fractions[is_known]).round(12).argmax()
            codes = np.where(is_known, values, mode).astype(np.intp)
            priors = np.bincount(codes, fractions)
            return cls(codes, priors, float(np.sqrt(priors @ (priors * (1 - priors)))))
        centred = np.where(is_known, values - np.average(values[is_known], weights=fractions[is_known]), 0)
        deviation = float(np.sqrt(fractions @ centred**2))
        return cls(centred / deviation, None, deviation)


def create_variables(data: TrainingData) -> tuple[list[Variable], Variable, FloatArray]:
    """Return the attributes of `data`, its target, and the row weights with a sum of 1."""
    fractions = data.weights / data.weights.sum()
    attributes = [
        Variable.from_values(data.table.numbers(index, data.rows), column.is_nominal, fractions)
        for index, column in enumerate(iterate_cancellably(data.table.columns))
    ]
    return attributes, Variable.from_values(data.target_values, not data.is_numeric, fractions), fractions


def compute_correlation(
    first: Variable, second: Variable, fractions: FloatArray, uses_joint_priors: bool = False
) -> float:
    """Return Pearson's r of two numeric variables, or else the weighted mean of |r| over the indicators.

    A pair of indicators weighs its joint frequency if `uses_joint_priors`, or else the product of its priors.
    """
    if first.priors is None:
        if second.priors is None:
            return float((fractions * first.values) @ second.values)
        return compute_correlation(second, first, fractions)
    scales = _invert_deviations(first.priors)
    if second.priors is None:
        return float(first.priors @ np.abs(np.bincount(first.values, fractions * second.values) * scales))
    subject = f"Correlating attributes with {len(first.priors):,} and {len(second.priors):,} values"
    byte_count = 6 * FLOAT_BYTES * len(first.priors) * len(second.priors)
    check_memory(byte_count, subject, "Leave one of them out, or group its values.")
    independent = np.outer(first.priors, second.priors)
    pairs = first.values * len(second.priors) + second.values
    joint = np.bincount(pairs, fractions, independent.size).reshape(independent.shape)
    correlations = np.abs(joint - independent) * np.outer(scales, _invert_deviations(second.priors))
    return float(((joint if uses_joint_priors else independent) * correlations).sum())


def compute_target_correlations(data: TrainingData) -> FloatArray:
    """Return `compute_correlation` of each attribute of `data` with its target."""
    attributes, target, fractions = create_variables(data)
    return np.array([compute_correlation(attribute, target, fractions) for attribute in attributes])


def _invert_deviations(priors: FloatArray) -> FloatArray:
    """Return 1 / the standard deviation of each indicator, or 0 for a constant one."""
    variances = priors * (1 - priors)
    return np.where(variances > 0, variances, np.inf) ** -0.5
