"""Cut points by entropy and minimum description length (Fayyad and Irani, 1993)."""

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import MISSING_CODE, FloatArray, IntArray
from core.progress import check_cancelled


def find_mdl_cuts(
    values: FloatArray, labels: IntArray, better_encoding: bool = False, weights: FloatArray | None = None
) -> FloatArray:
    """Return the cut points in ascending order. A value that equals a cut belongs to the lower bin.

    `labels` are class codes from 0. A row is ignored if its entry in `values` or `labels` is missing, and
    counts as often as `weights` says. The paper charges a cut log2(rows - 1) bits; `better_encoding` charges
    log2(candidate cuts), as Weka does when it ranks attributes.
    """
    values, labels = np.asarray(values, dtype=float), np.asarray(labels, dtype=np.int32)
    is_valid = ~np.isnan(values) & (labels != MISSING_CODE) & (True if weights is None else weights > 0)
    values, labels = values[is_valid], labels[is_valid]
    order = np.argsort(values)
    values, labels = values[order], labels[order]
    weights = np.ones(len(values)) if weights is None else weights[is_valid][order]
    counts = np.arange(len(values) + 1, dtype=float)
    n_log_n = counts * np.log2(np.maximum(counts, 1))

    cuts = []
    ranges = [(0, len(values))] if len(values) else []
    while ranges:
        check_cancelled()
        start, end = ranges.pop()
        span = slice(start, end)
        if below := _find_best_cut(values[span], labels[span], weights[span], n_log_n, better_encoding):
            middle = start + below
            cuts.append((values[middle - 1] + values[middle]) / 2)
            ranges += [(start, middle), (middle, end)]
    return np.sort(np.array(cuts, dtype=float))


@kernel
def _find_best_cut(
    values: FloatArray, labels: IntArray, weights: FloatArray, n_log_n: FloatArray, better_encoding: bool
) -> int:
    """Return the number of sorted rows below the minimum-entropy cut, or 0 if MDL rejects the cut."""
    n_rows = len(values)
    class_counts = np.bincount(labels, weights)
    below, above = np.zeros_like(class_counts), class_counts.copy()
    best_index, min_bits, n_candidates = 0, _compute_weighted_entropy(class_counts, n_log_n), 0
    for row in range(n_rows - 1):
        below[labels[row]] += weights[row]
        above[labels[row]] -= weights[row]
        if values[row] < values[row + 1]:
            n_candidates += 1
            bits = _compute_weighted_entropy(below, n_log_n) + _compute_weighted_entropy(above, n_log_n)
            if bits < min_bits - 1e-9:
                best_index, min_bits = row + 1, bits
    if best_index == 0:
        return 0

    below, above = (
        np.bincount(labels[:best_index], weights[:best_index]),
        np.bincount(labels[best_index:], weights[best_index:]),
    )
    k = np.count_nonzero(class_counts)
    split_classes = k * np.log2(3.0) + np.log2(1 - 2 * 3.0**-k)  # log2(3^k - 2), without overflow
    delta = (
        split_classes
        - _compute_class_code_length(class_counts, n_log_n)
        + _compute_class_code_length(below, n_log_n)
        + _compute_class_code_length(above, n_log_n)
    )
    cost = np.log2(n_candidates if better_encoding else max(n_rows, class_counts.sum()) - 1) + delta
    return best_index if _compute_weighted_entropy(class_counts, n_log_n) - min_bits > cost else 0


@kernel
def _compute_weighted_entropy(counts: np.ndarray, n_log_n: FloatArray) -> float:
    """Return the entropy of the class `counts`, multiplied by their total."""
    total = parts = 0.0
    for count in counts:
        total += count
        parts += _get_n_log_n(count, n_log_n)
    return _get_n_log_n(total, n_log_n) - parts


@inline_kernel
def _get_n_log_n(count: float, n_log_n: FloatArray) -> float:
    """The table `n_log_n` covers every count of unweighted rows."""
    index = int(count)
    if index == count and 0 <= index < len(n_log_n):
        return n_log_n[index]
    return count * np.log2(count) if count > 0 else 0.0


@kernel
def _compute_class_code_length(counts: np.ndarray, n_log_n: FloatArray) -> float:
    """Return the paper's k·Ent(S): the number of classes present, multiplied by the entropy."""
    return np.count_nonzero(counts) * _compute_weighted_entropy(counts, n_log_n) / counts.sum()
