"""Which attributes to vary first, and over what range."""

from collections.abc import Hashable
from math import ceil, floor, log10

import numpy as np
import pandas as pd

from core.data.encoding import is_numeric

MAX_SAMPLE_ROWS = 5000
N_GROUPS = 8
TAIL_FRACTION = 0.01
MAX_ROUND_VALUES = 100


def rank_attributes(X: pd.DataFrame, y: pd.Series) -> list[Hashable]:
    """Return the non-empty columns of `X`: continuous ones first, then by explained variance of `y`."""
    step = 1 + len(X) // MAX_SAMPLE_ROWS
    outcomes = (y.to_frame() if is_numeric(y) else pd.get_dummies(y)).iloc[::step].to_numpy(float)
    outcomes = np.nan_to_num(outcomes - np.nanmean(outcomes, axis=0))
    ranks = {}
    for name, values in X.items():
        if values.count():
            sample = values.iloc[::step]
            is_continuous = is_numeric(values) and sample.nunique() > N_GROUPS
            groups = pd.factorize(sample.rank(pct=True) * N_GROUPS // 1 if is_continuous else sample)[0] + 1
            ranks[name] = not is_continuous, -_compute_explained_variance(groups, outcomes)
    return sorted(ranks, key=ranks.__getitem__)


def _compute_explained_variance(groups: np.ndarray, outcomes: np.ndarray) -> float:
    """Return the between-group sum of squares of `outcomes`, minus its expectation for random `groups`."""
    sizes = np.bincount(groups)
    between = sum((np.bincount(groups, outcome) ** 2 / sizes.clip(1)).sum() for outcome in outcomes.T)
    return float(between - np.count_nonzero(sizes) * outcomes.var(axis=0).sum())


def compute_inlier_range(values: pd.Series) -> tuple[float, float] | None:
    """Return the 1% and 99% quantiles of `values`, if the tails span over a third of the range."""
    if not is_numeric(values):
        return None
    minimum, low, high, maximum = values.quantile(
        [0, TAIL_FRACTION, 1 - TAIL_FRACTION, 1], interpolation="nearest"
    )
    return (low, high) if 0 < 1.5 * (high - low) < maximum - minimum else None


def list_round_values(values: pd.Series) -> list[float]:
    """Return at most MAX_ROUND_VALUES evenly spaced round numbers that span the inliers of `values`."""
    low, high = map(float, compute_inlier_range(values) or (values.min(), values.max()))
    if not (min_step := high / (MAX_ROUND_VALUES - 3) - low / (MAX_ROUND_VALUES - 3)):
        return [low, low + max(abs(low), 1)]
    if (values.dropna() % 1 == 0).all():
        min_step = max(min_step, 1)
    exponent = floor(log10(min_step))
    factor = next(factor for factor in (1, 2, 5, 10) if factor * 10.0**exponent >= min_step)
    step = factor * 10.0**exponent
    multiples = range(floor(low / step), ceil(high / step) + 1)
    return [float(f"{multiple * factor}e{exponent}") for multiple in multiples]


def stretch_range(values: pd.Series, instance_value: object, limits: tuple[float, float] | None) -> pd.Series:
    """Return `values`, clipped and extended to span `limits` and `instance_value`.

    Without `limits`, the range of `values` is used. Nominal `values` are unchanged.
    """
    if not is_numeric(values):
        return values
    low, high = limits or (values.min(), values.max())
    if isinstance(instance_value, int | float):
        low, high = min(low, instance_value), max(high, instance_value)
    numbers = values.to_numpy(float).clip(low, high)
    numbers[[np.nanargmin(numbers), len(numbers) - 1 - np.nanargmax(numbers[::-1])]] = low, high
    return pd.Series(numbers, values.index, name=values.name)
