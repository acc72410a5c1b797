"""Encoded tables whose last columns are mostly zero, such as word vectors, and are stored sparsely."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from core.data.encoding import BoolArray, Cells, Column, EncodedTable, FloatArray, IntArray, encode_table
from core.memory import MemoryBudgetError

MAX_EXPANDED_BYTES = 500 << 20  # for the dense form of a sparse table, with the model that needs it
CODE_BYTES = 4


@dataclass(frozen=True, eq=False)
class SparseCells:
    """The cells of the `dense` columns, followed by a `matrix` of non-negative numbers, [row, column]."""

    dense: Cells
    matrix: csr_array

    @cached_property
    def value_counts(self) -> IntArray:
        """The number of codes in each column. Zero has a code in every sparse column."""
        return np.diff(self._rank_entries()[0]).astype(np.int32)

    @cached_property
    def expanded(self) -> Cells:
        """All columns as codes. Raises MemoryBudgetError above MAX_EXPANDED_BYTES."""
        (row_count, sparse_count), dense_count = self.matrix.shape, len(self.dense.codes)
        check_expansion(CODE_BYTES * row_count * (dense_count + sparse_count), "This analysis")
        starts, values, positions, ranks = self._rank_entries()
        codes = np.zeros((dense_count + sparse_count, row_count), np.int32)
        codes[:dense_count], codes[positions] = self.dense.codes, ranks
        return Cells(codes, np.append(self.dense.is_nominal, np.zeros(sparse_count, bool)), starts, values)

    def _rank_entries(self) -> tuple[IntArray, FloatArray, tuple[Any, Any], IntArray]:
        """`Cells.starts`, `Cells.values`, and each stored entry's position in `Cells.codes` and code."""
        entries, column_count = self.matrix.tocoo(), self.matrix.shape[1]
        value_indices, numbers = pd.factorize(np.append(0.0, entries.data), sort=True)
        zero_keys = np.arange(column_count, dtype=np.int64) * len(numbers)
        key_indices, keys = pd.factorize(
            np.append(zero_keys, zero_keys[entries.col] + value_indices[1:]), sort=True
        )
        starts = np.append(key_indices[:column_count], len(keys))
        return (
            np.append(self.dense.starts[:-1], self.dense.starts[-1] + starts).astype(np.int32),
            np.append(self.dense.values, numbers[keys % len(numbers)]),
            (entries.col + len(self.dense.codes), entries.row),
            (key_indices[column_count:] - starts[entries.col]).astype(np.int32),
        )


@dataclass(frozen=True, kw_only=True)
class SparseTable(EncodedTable):
    """An encoded table that builds `cells` only for a model that reads them. Its copies share them."""

    sparse: SparseCells
    cells: Cells = field(init=False, repr=False, default=property(lambda self: self.sparse.expanded))  # type: ignore[assignment]

    @property
    def n_rows(self) -> int:
        return int(self.sparse.matrix.shape[0])

    @property
    def is_nominal(self) -> BoolArray:
        return np.append(self.sparse.dense.is_nominal, np.zeros(self.sparse.matrix.shape[1], bool))

    @property
    def dense_part(self) -> EncodedTable:
        """The columns that precede the sparse ones."""
        return EncodedTable(self.columns[: len(self.sparse.dense.codes)], self.sparse.dense, self.weights)

    def count_values(self) -> IntArray:
        return self.sparse.value_counts


def append_sparse_columns(table: EncodedTable, columns: Sequence[Column], matrix: csr_array) -> SparseTable:
    """Return `table`, followed by the numeric `columns` whose values are in `matrix`."""
    return SparseTable(
        (*table.columns, *columns), weights=table.weights, sparse=SparseCells(table.cells, matrix)
    )


def encode_sparse_frame(
    frame: pd.DataFrame, weights: FloatArray | None, like: Sequence[Column] | None
) -> SparseTable | None:
    """Encode `frame` as `encode_table` does, or return None unless it ends with non-negative sparse columns.

    `frame` has no weight column: `weights` are those of its rows.
    """
    is_sparse = [dtype == pd.SparseDtype(float, 0.0) for dtype in frame.dtypes.tolist()]
    start = len(is_sparse) - [*reversed(is_sparse), False].index(False)
    names = frame.columns[start:].tolist()
    columns = [Column(str(name), None) for name in names] if like is None else like[start:]
    if not names or any(column.is_nominal for column in columns):
        return None
    arrays = [values.array for _, values in frame.iloc[:, start:].items()]
    numbers = np.concatenate([array.sp_values for array in arrays])
    if not (np.isfinite(numbers) & (numbers >= 0)).all():
        return None
    rows = np.concatenate([array.sp_index.to_int_index().indices for array in arrays])
    starts = np.cumsum([0, *(array.npoints for array in arrays)])
    matrix = csc_array((numbers, rows, starts), shape=(len(frame), len(names))).tocsr()
    dense = encode_table(frame.iloc[:, :start], like and like[:start])
    return append_sparse_columns(EncodedTable(dense.columns, dense.cells, weights), columns, matrix)


def check_expansion(byte_count: float, subject: str) -> None:
    """Raise MemoryBudgetError if `subject` needs over MAX_EXPANDED_BYTES (`byte_count`) of dense vectors."""
    if byte_count > MAX_EXPANDED_BYTES:
        raise MemoryBudgetError(
            f"{subject} needs the word vectors with all their zeros, which would take about "
            f"{byte_count / 2**20:,.0f} MB, and the limit is {MAX_EXPANDED_BYTES >> 20:,} MB. "
            "Keep fewer words, take a sample of the instances, or use multinomial Naive Bayes."
        )
