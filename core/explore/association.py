"""The strength of the association between two attributes of any type."""

from dataclasses import dataclass
from math import nan
from typing import Literal

import numpy as np

from core.data.encoding import FloatArray
from core.explore.attributes import Attribute
from core.prepare.redundancy import run_independence_test

MIN_ROWS = 3  # any two rows lie on a line

type Measure = Literal["pearson", "cramer", "eta"]


@dataclass(frozen=True)
class Association:
    """Pearson's r for a numeric pair, Cramér's V for a nominal one, or else the correlation ratio."""

    measure: Measure
    value: float  # NaN if an attribute is constant, or if there are too few rows


def measure_association(
    first: Attribute, second: Attribute, weights: FloatArray | None = None
) -> Association:
    """Return the association of `first` and `second`, over the rows that have both, under `weights`."""
    if first.is_nominal and not second.is_nominal:
        first, second = second, first
    measure: Measure = "cramer" if first.is_nominal else "eta" if second.is_nominal else "pearson"
    is_complete = first.is_present & second.is_present
    if weights is not None:
        is_complete &= weights > 0
        weights = weights[is_complete]
    if not is_complete.all():
        first, second = first.select_rows(is_complete), second.select_rows(is_complete)
    if len(first.values) < MIN_ROWS or not (np.ptp(first.values) and np.ptp(second.values)):
        return Association(measure, nan)
    if measure == "cramer":
        result = run_independence_test(first.codes, second.codes, weights)
        return Association(measure, result[2] if result else nan)
    scores = _standardise(first.values, weights)
    if measure == "pearson":
        return Association(
            measure, float(np.average(scores * _standardise(second.values, weights), 0, weights))
        )
    codes = second.codes
    totals, sums = (
        np.bincount(codes, weights),
        np.bincount(codes, scores if weights is None else scores * weights),
    )
    return Association(
        measure, float(np.sqrt(np.sum(sums[totals > 0] ** 2 / totals[totals > 0]) / totals.sum()))
    )


def _standardise(numbers: FloatArray, weights: FloatArray | None) -> FloatArray:
    scaled = numbers / np.abs(numbers).max()  # squares of unscaled values can overflow
    deviations = scaled - np.average(scaled, weights=weights)
    return deviations / np.sqrt(np.average(deviations**2, weights=weights))
