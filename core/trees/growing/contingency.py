"""Tuned kernels that count a node's rows into a value × class contingency table.

Indices in the inner loops are unsigned, which avoids numba's check for a negative index.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.compiled import inline_kernel, kernel
from core.data.bitset import count_bits
from core.data.encoding import MISSING_CODE, FloatArray, IntArray
from core.trees.structure import Labels
from core.trees.training_set import TrainingSet

Bits = NDArray[np.uint64]
_ONE = np.uint64(1)


class Workspace(NamedTuple):
    """Buffers that every node reuses, so that a small node's cost is independent of the table's size."""

    codes: IntArray
    values: FloatArray
    counts: FloatArray
    class_totals: FloatArray
    class_scratch: FloatArray
    value_scratch: FloatArray
    row_labels: Labels
    row_codes: IntArray
    code_bits: Bits  # a bit for each code that is present
    word_bits: Bits  # a bit for each word of `code_bits` that is in use
    word_ranks: IntArray  # for each such word, how many codes are present before it
    moves: NDArray[np.uint32]
    move_terms: FloatArray


def create_workspace(training: TrainingSet, counts_squares: bool = False) -> Workspace:
    """Allocate buffers large enough for any node of a tree on `training`.

    With `counts_squares`, a label y is counted as three pseudo-classes, 1 − y, y − y² and y², which give a
    branch's variance as well as its mean.
    """
    n_rows, n_classes = len(training.rows), training.n_classes + counts_squares
    n_values = int(np.diff(training.cells.starts).max(initial=0)) + 1
    return Workspace(
        codes=np.empty(n_values, np.int32),
        values=np.empty(n_values),
        counts=np.empty((n_values, n_classes)),
        class_totals=np.empty(n_classes),
        class_scratch=np.empty(n_classes),
        value_scratch=np.empty(n_values),
        row_labels=np.empty(n_rows, training.labels.dtype),
        row_codes=np.empty(n_rows, np.int32),
        code_bits=np.zeros(n_values // 64 + 1, np.uint64),
        word_bits=np.zeros(n_values // 64**2 + 1, np.uint64),
        word_ranks=np.empty(n_values // 64 + 1, np.int32),
        moves=np.empty(n_rows + 1, np.uint32),
        move_terms=np.zeros((n_rows + 1, 4)),
    )


@inline_kernel
def count_by_value(
    column_codes: IntArray, n_values: int, rows: IntArray, weights: FloatArray, workspace: Workspace
) -> int:
    """Count `rows`, with `weights`, by class and by their code in `column_codes`, which is below `n_values`.

    Write the non-missing codes present, ascending, to `workspace.codes`, and their class weights to
    `workspace.counts`. Return their number. `workspace.row_labels` must hold the labels of `rows`.
    """
    if n_values < len(rows) // 2 + 6:
        return _count_all_values(column_codes, n_values, rows, weights, workspace)
    return _count_values_present(column_codes, n_values, rows, weights, workspace)


@inline_kernel
def _count_all_values(
    column_codes: IntArray, n_values: int, rows: IntArray, weights: FloatArray, workspace: Workspace
) -> int:
    """Count into a table row for each of the column's values, then remove the empty table rows."""
    codes, counts, row_labels = workspace.codes, workspace.counts, workspace.row_labels
    _clear_counts(counts, n_values)
    for index in range(len(rows)):
        code = column_codes[np.uint32(rows[index])]
        if code != MISSING_CODE:
            _add_weight(counts, np.uint32(code), row_labels[index], weights[index])
    n_present = 0
    for code in range(n_values):
        if sum_class_weights(counts, code) > 0:
            if n_present < code:
                for label in range(counts.shape[1]):
                    counts[n_present, label] = counts[code, label]
            codes[n_present] = code
            n_present += 1
    return n_present


@inline_kernel
def _count_values_present(
    column_codes: IntArray, n_values: int, rows: IntArray, weights: FloatArray, workspace: Workspace
) -> int:
    """Set a bit for each code present. A code's index is its rank in the bitset, so no sort is needed."""
    codes, counts, row_labels, row_codes = (
        workspace.codes,
        workspace.counts,
        workspace.row_labels,
        workspace.row_codes,
    )
    code_bits, word_bits, word_ranks = workspace.code_bits, workspace.word_bits, workspace.word_ranks
    for index in range(len(rows)):  # in a separate loop, so that cache misses overlap
        row_codes[index] = column_codes[np.uint32(rows[index])]
    for index in range(len(rows)):
        code = row_codes[index]
        if code != MISSING_CODE:
            code_bits[np.uint32(code >> 6)] |= _make_bit_mask(code)
            word_bits[np.uint32(code >> 12)] |= _make_bit_mask(code >> 6)

    n_present = 0
    for group in range(n_values // 64**2 + 1):
        words, word_bits[group] = word_bits[group], 0
        while words:
            remaining_words = words & (words - _ONE)  # all but the lowest bit
            word = np.uint32(64 * group + count_bits(words - remaining_words - _ONE))
            word_ranks[word] = n_present
            n_present += count_bits(code_bits[word])
            words = remaining_words

    _clear_counts(counts, n_present)
    for index in range(len(rows)):
        code = row_codes[index]
        if code != MISSING_CODE:
            word = np.uint32(code >> 6)
            value_index = np.uint32(
                word_ranks[word] + count_bits(code_bits[word] & (_make_bit_mask(code) - _ONE))
            )
            codes[value_index] = code
            _add_weight(counts, value_index, row_labels[index], weights[index])
    for index in range(n_present):
        code_bits[np.uint32(codes[index] >> 6)] = 0
    return n_present


@kernel
def _make_bit_mask(position: int) -> np.uint64:
    return _ONE << np.uint64(position & 63)


@inline_kernel
def _clear_counts(counts: FloatArray, n_present: int) -> None:
    for cell in range(n_present * counts.shape[1]):
        counts.flat[cell] = 0.0


@inline_kernel
def _add_weight(counts: FloatArray, value_index: np.uint32, label: float, weight: float) -> None:
    if isinstance(label, float):  # regression; resolved at compile time
        counts[value_index, 0] += weight * (1 - label)
        if counts.shape[1] == 2:
            counts[value_index, 1] += weight * label
        else:
            counts[value_index, 1] += weight * label * (1 - label)
            counts[value_index, 2] += weight * label * label
    else:
        counts[value_index, np.uint32(label)] += weight


@inline_kernel
def sum_class_weights(counts: FloatArray, value_index: int) -> float:
    """Return `counts[value_index].sum()` without creating a slice."""
    weight = 0.0
    for label in range(counts.shape[1]):
        weight += counts[value_index, label]
    return weight
