"""A numeric attribute at one node: its histogram by class, and the gain at each bin edge."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

from core.data.encoding import FloatArray
from core.trees.explaining.nodes import Group
from core.trees.growing.entropy import compute_entropy, compute_entropy_after_split, compute_gain
from core.trees.training_set import TrainingSet

MAX_BINS = 70
_OUTLIER_FRACTION = 0.02  # at each end


@dataclass(frozen=True, eq=False)
class ThresholdHistogram:
    """Evenly spaced `thresholds`, the `gains` of a split at each, and the class weights between them."""

    thresholds: tuple[float, ...]
    gains: tuple[float, ...]
    counts: FloatArray  # [bin, class]; bin i is (thresholds[i], thresholds[i + 1]]
    has_outliers: bool  # whether the first or last bin includes values beyond the thresholds
    missing_weight: float


def compute_histogram(
    training: TrainingSet, group: Group, column: int, required_thresholds: Iterable[float]
) -> ThresholdHistogram:
    """Return the histogram of the attribute `column` for `group`, a subset of `training` with a value in it.

    Each of `required_thresholds` replaces the nearest of the evenly spaced thresholds.
    """
    values = training.table.numbers(column, group.rows)
    is_present = ~np.isnan(values)
    values, weights = values[is_present], group.weights[is_present]
    thresholds = _select_thresholds(values, [*required_thresholds])
    counts = np.zeros((len(thresholds) + 1, training.n_classes))
    np.add.at(counts, (np.searchsorted(thresholds, values), training.labels[group.rows[is_present]]), weights)
    totals, known_fraction = counts.sum(axis=0), float(weights.sum()) / group.weight
    entropy = compute_entropy(totals)
    gains = (
        compute_gain(
            entropy, compute_entropy_after_split(np.array([left, (totals - left).clip(0)])), known_fraction
        )
        for left in counts.cumsum(axis=0)[:-1]
    )
    bins = counts[1:-1].copy()
    bins[0] += counts[0]
    bins[-1] += counts[-1]
    return ThresholdHistogram(
        tuple(thresholds),
        tuple(max(gain, 0.0) for gain in gains),
        bins,
        bool(counts[[0, -1]].any()),
        float(group.weights[~is_present].sum()),
    )


def _select_thresholds(values: FloatArray, required: list[float]) -> list[float]:
    """Return multiples of a round step that span `values`, less any far outliers, with `required` in them."""
    low, high = float(values.min()), float(values.max())
    inner_low, inner_high = np.quantile(values, [_OUTLIER_FRACTION, 1 - _OUTLIER_FRACTION], method="nearest")
    if 0 < inner_high - inner_low < (high - low) / 2:
        low, high = float(inner_low), float(inner_high)
    distances = np.diff(np.unique(values))
    min_step = max((high - low) / MAX_BINS, distances.min() if len(distances) else 1, 1e-8 * max(-low, high))
    magnitude = 10.0 ** floor(log10(min_step))
    step = next(factor * magnitude for factor in (1, 2, 5, 10) if factor * magnitude > min_step * (1 - 1e-6))
    multiples = range(ceil(low / step - 1e-6) - 1, ceil(high / step - 1e-6) + 1)
    grid = [float(f"{multiple * step:.12g}") for multiple in multiples]
    replaced = {min(grid, key=lambda edge: abs(edge - threshold)) for threshold in required}
    return sorted({grid[0], grid[-1], *required} | ({*grid} - replaced))
