"""Contingency tables of discrete attributes, and the entropy measures of such a table."""

import numpy as np

from core.compiled import kernel
from core.data.encoding import FloatArray, IntArray


@kernel
def count_pairs(
    first: IntArray,
    first_size: int,
    second: IntArray,
    second_size: int,
    weights: FloatArray,
    separate_missing: bool,
) -> FloatArray:
    """Return the total of `weights` for each pair of codes in `first` and `second`, given their sizes.

    Row 0 and column 0 hold the missing values. Unless `separate_missing`, those are distributed over the
    other cells in proportion to the marginal totals.
    """
    counts = np.zeros((first_size + 1, second_size + 1))
    for row in range(len(weights)):
        counts[first[row] + 1, second[row] + 1] += weights[row]
    if separate_missing:
        return counts
    row_totals, column_totals, total = _sum_margins(counts)
    first_known, second_known = total - row_totals[0], total - column_totals[0]
    both_known = first_known - column_totals[0] + counts[0, 0]
    if min(first_known, second_known) <= 1e-12 * total:
        return counts
    for i in range(1, first_size + 1):
        for j in range(1, second_size + 1):
            if both_known > 0:
                counts[i, j] += counts[i, j] / both_known * counts[0, 0]
            counts[i, j] += row_totals[i] / first_known * counts[0, j]
            counts[i, j] += column_totals[j] / second_known * counts[i, 0]
        counts[i, 0] = 0.0
    for j in range(second_size + 1):
        counts[0, j] = 0.0
    return counts


def compute_information_gain(counts: FloatArray) -> float:
    """Return the information gain in bits of the [value, class] table `counts`."""
    return _compute_entropies(counts)[0]


def compute_gain_ratio(counts: FloatArray) -> float:
    """Return the information gain of the [value, class] table `counts`, divided by its split information."""
    gain, split_information, _ = _compute_entropies(counts)
    return gain and gain / split_information


@kernel
def compute_symmetrical_uncertainty(counts: FloatArray) -> float:
    """Return twice the information gain of `counts`, divided by the sum of its two marginal entropies."""
    gain, row_entropy, column_entropy = _compute_entropies(counts)
    return 2 * gain / (row_entropy + column_entropy) if gain > 0 else 0.0


@kernel
def compute_uncertainties(
    first: IntArray,
    first_size: int,
    codes: IntArray,
    sizes: np.ndarray,
    weights: FloatArray,
    separate_missing: bool,
) -> FloatArray:
    """Return the symmetrical uncertainty between `first` and each row of `codes`. See `count_pairs`."""
    uncertainties = np.zeros(len(sizes))
    for index in range(len(sizes)):
        counts = count_pairs(first, first_size, codes[index], sizes[index], weights, separate_missing)
        uncertainties[index] = compute_symmetrical_uncertainty(counts)
    return uncertainties


@kernel
def _compute_entropies(counts: FloatArray) -> tuple[float, float, float]:
    """Return the mutual information of `counts`, and the entropies of its row and column totals, in bits."""
    row_totals, column_totals, total = _sum_margins(counts)
    row_entropy, column_entropy = _sum_entropy(row_totals, total), _sum_entropy(column_totals, total)
    gain = row_entropy + column_entropy
    for i in range(len(counts)):
        gain -= _sum_entropy(counts[i], total)
    return (gain if gain > 1e-12 else 0.0), row_entropy, column_entropy


@kernel
def _sum_entropy(counts: FloatArray, total: float) -> float:
    entropy = 0.0
    for count in counts:
        if count > 0:
            entropy -= count / total * np.log2(count / total)
    return entropy


@kernel
def _sum_margins(counts: FloatArray) -> tuple[FloatArray, FloatArray, float]:
    row_totals, column_totals, total = np.zeros(counts.shape[0]), np.zeros(counts.shape[1]), 0.0
    for i in range(counts.shape[0]):
        for j in range(counts.shape[1]):
            row_totals[i] += counts[i, j]
            column_totals[j] += counts[i, j]
        total += row_totals[i]
    return row_totals, column_totals, total
