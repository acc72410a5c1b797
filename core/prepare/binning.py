"""Unsupervised cut points, and the bins between them. The cut finders take no missing values."""

from collections.abc import Collection, Sequence

import numpy as np
from sklearn.cluster import KMeans

from core.data.encoding import MISSING_CODE, FloatArray
from core.worker import run_cancellable


def find_equal_width_cuts(values: FloatArray, bins: int) -> FloatArray:
    """Return the cut points that divide the range of `values` into `bins` equal intervals."""
    low, high = values.min(initial=np.inf), values.max(initial=-np.inf)
    return np.unique(low + np.arange(1, bins) * ((high - low) / bins)) if low < high else np.empty(0)


def find_equal_frequency_cuts(values: FloatArray, bins: int) -> FloatArray:
    """Return cut points that give each of `bins` bins about as many of `values`.

    Equal values stay in one bin, so each cut is at the boundary nearest to its ideal position.
    """
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 2:
        return np.empty(0)
    cumulative_counts = np.cumsum(counts)[:-1]
    ideal_counts = np.arange(1, bins) * len(values) / bins
    return _compute_midpoints(distinct)[
        np.unique(np.searchsorted(_compute_midpoints(cumulative_counts), ideal_counts))
    ]


def find_sequential_frequency_cuts(values: FloatArray, bins: int) -> FloatArray:
    """Return cut points from left to right, each bin taking an equal part of the `values` that remain."""
    distinct, counts = np.unique(values, return_counts=True)
    boundaries, indices, start = np.cumsum(counts)[:-1], list[int](), 0
    for remaining_bins in range(bins, 1, -1):
        first = indices[-1] + 1 if indices else 0
        if first == len(boundaries):
            break
        ideal = start + (len(values) - start) / remaining_bins
        index = max(int(np.searchsorted(boundaries, ideal)), first)
        if index == len(boundaries) or (
            index > first and ideal - boundaries[index - 1] < boundaries[index] - ideal
        ):
            index -= 1
        indices.append(index)
        start = boundaries[index]
    return _compute_midpoints(distinct)[indices]


def find_cluster_cuts(values: FloatArray, bins: int) -> FloatArray:
    """Return the midpoints between adjacent centroids of k-means on `values`, with k = `bins`."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) <= bins:
        return _compute_midpoints(distinct)
    model, seconds = KMeans(bins, n_init=3, random_state=0), 1e-7 * len(distinct) * (20 + bins)
    clusters = run_cancellable(seconds, model.fit, distinct[:, None], None, counts)
    return _compute_midpoints(np.unique(clusters.cluster_centers_))


def assign_bins(
    numbers: FloatArray, cuts: Sequence[float] | FloatArray, going_up: Collection[float] = ()
) -> np.ndarray:
    """Return the bin index of each of `numbers`, or the missing code for NaN.

    A value that equals one of `cuts` goes to the lower bin, unless that cut point is in `going_up`.
    """
    codes = np.searchsorted(cuts, numbers)
    if going_up:
        codes += np.isin(numbers, list(going_up))
    return np.where(np.isnan(numbers), MISSING_CODE, codes)


def make_bin_labels(
    cuts: Sequence[float] | FloatArray, going_up: Collection[float] = (), digits: int = 7
) -> list[str]:
    """Return a label for each bin between `cuts`, such as "over 15, up to 30".

    Cut points in `going_up` belong to the upper bin. `digits` is raised until the labels are distinct.
    """
    if len(cuts) == 0:
        return ["all"]
    while len(set(texts := [f"{cut:.{digits}g}" for cut in cuts])) < len(cuts):
        digits += 1
    is_lower_edge = [cut in going_up for cut in cuts]
    upper_labels = [
        f"{'under' if is_lower else 'up to'} {text}"
        for is_lower, text in zip(is_lower_edge, texts, strict=True)
    ]
    lower_labels = [
        f"{'from' if is_lower else 'over'} {text}"
        for is_lower, text in zip(is_lower_edge, texts, strict=True)
    ]
    return [
        upper_labels[0],
        *map(", ".join, zip(lower_labels, upper_labels[1:], strict=False)),
        lower_labels[-1],
    ]


def make_interval_labels(cuts: Sequence[float] | FloatArray, decimals: int = 6) -> list[str]:
    """Return Weka's label for each bin between `cuts`, such as '(15-30]', with its quotes."""
    if len(cuts) == 0:
        return ["'All'"]
    while len(set(texts := [np.format_float_positional(cut, decimals, trim="-") for cut in cuts])) < len(
        cuts
    ):
        decimals += 1
    bounded = [f"'({low}-{high}]'" for low, high in zip(["-inf", *texts], texts, strict=False)]
    return [*bounded, f"'({texts[-1]}-inf)'"]


def _compute_midpoints(sorted_values: np.ndarray) -> FloatArray:
    midpoints = (sorted_values[:-1] + sorted_values[1:]) / 2
    return np.where(
        midpoints < sorted_values[1:], midpoints, sorted_values[:-1]
    )  # between neighbouring floats it may round up
