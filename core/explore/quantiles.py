"""Quantiles of weighted values."""

from collections.abc import Sequence

import numpy as np

from core.data.encoding import FloatArray
from core.data.weights import are_integers

QUARTILES = (0.25, 0.5, 0.75)


def compute_quantiles(
    numbers: FloatArray, fractions: Sequence[float], weights: FloatArray | None = None
) -> FloatArray:
    """Return the quantiles `fractions` of `numbers`, interpolated linearly, or NaN if there are no numbers.

    An integer in `weights` repeats its number. Fractional weights define no ranks to interpolate between,
    so they invert the cumulative distribution.
    """
    if not len(numbers) or (weights is not None and not weights.any()):
        return np.full(len(fractions), np.nan)
    if weights is None:
        return np.quantile(numbers, fractions)
    if not are_integers(weights):
        return np.quantile(numbers, fractions, weights=weights, method="inverted_cdf")
    order = np.argsort(numbers)
    cumulative_weights = np.cumsum(weights[order])
    ranks = (cumulative_weights[-1] - 1) * np.array(fractions)
    low, high = numbers[order][
        np.searchsorted(cumulative_weights, [np.floor(ranks), np.ceil(ranks)], "right")
    ]
    return low + ranks % 1 * (high - low)
