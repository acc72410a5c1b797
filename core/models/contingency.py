"""Contingency counts of training rows by attribute value and class."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.compiled import kernel
from core.data.encoding import MISSING_CODE, EncodedTable, FloatArray, IntArray


class SparseCounts(NamedTuple):
    """A sparse contingency table: pairs of a value's code and a class label, and each pair's total weight."""

    codes: NDArray[np.intp]
    labels: NDArray[np.intp]
    counts: FloatArray


def count_categories(
    table: EncodedTable, column: int, labels: IntArray, rows: IntArray, n_classes: int
) -> FloatArray:
    """Return the weighted counts, [category, class], of `column` over `rows` of `table`.

    `labels` holds every row's class, below `n_classes`. Missing values are not counted.
    """
    codes, value_count = table.cells.codes[column], len(table.get_code_values(column))
    return _count_dense(codes, value_count, labels, rows, n_classes, table.weights)


def count_numbers(
    table: EncodedTable, column: int, labels: IntArray, rows: IntArray, n_classes: int, sort: bool = True
) -> SparseCounts:
    """Like `count_categories`, but sparse, since a numeric column can have a distinct value in every row.

    With `sort`, each pair occurs once, in ascending order of value. Otherwise pairs may repeat, in any order.
    """
    if len(table.get_code_values(column)) * n_classes < len(rows):
        dense_counts = count_categories(table, column, labels, rows, n_classes).ravel()
        pairs = np.flatnonzero(dense_counts)
        return SparseCounts(*np.divmod(pairs, n_classes), dense_counts[pairs])
    codes = table.cells.codes[column]
    row_pairs = _list_row_pairs(codes, labels, rows)
    if table.weights is not None:
        row_pairs = row_pairs._replace(counts=table.weights[rows[codes[rows] != MISSING_CODE]])
    if not sort:
        return row_pairs
    pair_of_row = row_pairs.codes * n_classes + row_pairs.labels
    pairs, counts = np.unique(pair_of_row, return_counts=True)
    if table.weights is not None:
        counts = np.bincount(np.searchsorted(pairs, pair_of_row), row_pairs.counts)
    return SparseCounts(*np.divmod(pairs, n_classes), counts.astype(float))


@kernel
def _list_row_pairs(codes: IntArray, labels: IntArray, rows: IntArray) -> SparseCounts:
    pair_codes, pair_labels, n_pairs = np.empty(len(rows), np.intp), np.empty(len(rows), np.intp), 0
    for row in rows:
        pair_codes[n_pairs], pair_labels[n_pairs] = codes[row], labels[row]
        n_pairs += codes[row] != MISSING_CODE
    return SparseCounts(pair_codes[:n_pairs], pair_labels[:n_pairs], np.ones(n_pairs))


@kernel
def _count_dense(
    codes: IntArray,
    n_values: int,
    labels: IntArray,
    rows: IntArray,
    n_classes: int,
    weights: FloatArray | None,
) -> FloatArray:
    counts = np.zeros((n_values, n_classes))
    for row in rows:
        if codes[row] != MISSING_CODE:
            counts[codes[row], labels[row]] += 1.0 if weights is None else weights[row]
    return counts
