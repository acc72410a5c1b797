"""Encoding of a table of nominal and numeric columns as a design matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from scipy import sparse

from core.compiled import kernel
from core.data.encoding import MISSING_CODE, Cells, Column, EncodedTable, FloatArray, IntArray
from core.errors import InputError
from core.progress import check_cancelled, iterate_cancellably

# "all": scale every term to unit variance. "numbers": only numeric terms, so that the indicator of a rare
# category is not an outlier. "range": scale numeric terms to [0, 1].
Scaling = Literal["all", "numbers", "range"]
SMALL_MATRIX_CELLS = 10_000_000
SPARSE_CELL_BYTES = 12  # a value and its column index
NO_TERM = -1


@dataclass(frozen=True)
class Term:
    """One column of the design matrix: (value − `centre`) / `spread`. A `category` has the value 1 or 0."""

    column: Column
    category: int | None
    centre: float
    spread: float

    @property
    def name(self) -> str:
        if self.column.categories is None or self.category is None:
            return self.column.name
        return f"{self.column.name}={self.column.categories[self.category]}"


@dataclass(frozen=True)
class Indicators:
    """A design matrix encoder that scales numeric columns and one-hot encodes nominal ones.

    A missing value is imputed with the training mean or mode. Indicators are not centred, which keeps them
    sparse; a model's intercept absorbs the difference.
    """

    terms: tuple[Term, ...]
    imputed_values: FloatArray  # [column]: the mean or mode that replaces a missing value
    term_of_code: IntArray  # one entry per category or numeric column, concatenated; NO_TERM if dropped
    starts: IntArray  # [column]: its first index in `term_of_code`

    @classmethod
    def fit(
        cls,
        table: EncodedTable,
        rows: IntArray,
        scaling: Scaling = "all",
        max_categories: int | None = None,
        drop_first: bool = False,
    ) -> Self:
        """Learn the encoding from training rows.

        Parameters
        ----------
        table : EncodedTable
            The encoded attributes.
        rows : array of int
            The indices of the training rows.
        scaling : {"all", "numbers", "range"}, default="all"
            Standardise all terms, standardise numeric terms only, or scale numeric terms to [0, 1].
        max_categories : int, optional
            Only this many of a column's most frequent categories get a term.
        drop_first : bool, default=False
            Whether each column's first category is a baseline without a term.
        """
        terms: list[Term] = []
        imputed_values, term_of_code = [], []
        weights = table.get_weights(rows)
        if (
            weights is not None and weights.sum() < 2
        ):  # the sample variance divides by the total weight minus 1
            weights = weights / weights.mean()
        for column_index, column in enumerate(iterate_cancellably(table.columns)):
            values = table.get_code_values(column_index)
            code_counts = np.bincount(table.cells.codes[column_index, rows] + 1, weights, len(values) + 1)
            n_missing, counts = code_counts[0], code_counts[1:]
            if column.categories is None:
                imputed_value, column_terms = _fit_numeric_term(
                    column, values, counts, float(code_counts.sum()), scaling
                )
            else:
                selected = _select_categories(counts, max_categories, drop_first)
                imputed_value, column_terms = _fit_category_terms(
                    column, selected, counts, n_missing, scaling
                )
            term_indices = np.full(max(len(column.categories or ()), 1), NO_TERM, np.int32)
            term_indices[[term.category or 0 for term in column_terms]] = len(terms) + np.arange(
                len(column_terms)
            )
            terms += column_terms
            imputed_values.append(imputed_value)
            term_of_code.append(term_indices)
        starts = np.cumsum([0, *map(len, term_of_code)], dtype=np.int32)
        return cls(
            tuple(terms), np.array(imputed_values, float), np.concatenate([starts[:0], *term_of_code]), starts
        )

    def to_sparse_matrix(self, table: EncodedTable, rows: IntArray) -> sparse.csr_array:
        """Return the sparse design matrix, [row, term], of `rows` of `table`."""
        csr_arrays = _build_csr_arrays(
            table.cells, rows, self.imputed_values, self.term_of_code, self.starts, self.scales
        )
        check_cancelled()
        return sparse.csr_array(csr_arrays, shape=(len(rows), len(self.terms)))

    def to_fastest_matrix(self, table: EncodedTable, rows: IntArray) -> FloatArray | sparse.csr_array:
        """Return the design matrix of `rows` of `table`, dense or sparse, whichever is faster to multiply."""
        matrix, size = self.to_sparse_matrix(table, rows), len(rows) * len(self.terms)
        return matrix.toarray() if size < (5 if size < SMALL_MATRIX_CELLS else 2) * matrix.nnz else matrix

    def full_matrix(self, table: EncodedTable, rows: IntArray, dtype: type = np.float64) -> FloatArray:
        """Return the dense design matrix, [row, term], of `rows` of `table`, with the given `dtype`."""
        return self.to_sparse_matrix(table, rows).astype(dtype, copy=False).toarray()

    @cached_property
    def scales(self) -> FloatArray:
        """The terms' centres and spreads, as an array of shape (2, n_terms)."""
        return np.array([(term.centre, term.spread) for term in self.terms]).reshape(-1, 2).T.copy()

    def unscale_coefficients(
        self, weights: FloatArray, intercepts: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Convert `weights`, [term, output], and `intercepts` from scaled terms to the original units."""
        centres, spreads = self.scales
        slopes = weights / spreads[:, np.newaxis]
        return slopes, intercepts - centres @ slopes

    def check_term_count(self, max_terms: int) -> None:
        """Raise InputError if there are more than `max_terms` terms."""
        if len(self.terms) > max_terms:
            raise InputError(
                f"The columns come to {len(self.terms):,} numbers and categories, and this model takes "
                f"{max_terms:,}. Leave out some columns, first those with many categories."
            )


@kernel
def _build_csr_arrays(
    cells: Cells,
    rows: IntArray,
    imputed_values: FloatArray,
    term_of_code: IntArray,
    starts: IntArray,
    scales: FloatArray,
) -> tuple[FloatArray, IntArray, IntArray]:
    """Return the CSR arrays `(data, indices, indptr)` of the design matrix."""
    codes, is_nominal, first_values, values = cells
    entries, terms = (
        np.empty(len(rows) * len(imputed_values)),
        np.empty(len(rows) * len(imputed_values), np.int32),
    )
    row_starts, size = np.zeros(len(rows) + 1, np.int32), 0
    for row_index, row in enumerate(rows):
        for column in range(len(imputed_values)):
            code = codes[column, row]
            value = imputed_values[column] if code == MISSING_CODE else values[first_values[column] + code]
            term = term_of_code[starts[column] + (int(value) if is_nominal[column] else 0)]
            if term != NO_TERM:
                entries[size] = ((1.0 if is_nominal[column] else value) - scales[0, term]) / scales[1, term]
                terms[size] = term
                size += 1
        row_starts[row_index + 1] = size
    return entries[:size], terms[:size], row_starts


def _fit_numeric_term(
    column: Column, values: FloatArray, counts: np.ndarray, total_weight: float, scaling: Scaling
) -> tuple[float, list[Term]]:
    values, counts = values[counts > 0], counts[counts > 0]
    if len(values) < 2:
        return 0.0, []
    mean, width = float(values @ (counts / counts.sum())), float(values[-1] - values[0])
    if scaling == "range":
        return mean, [Term(column, None, float(values[0]), width)]
    spread = width * float(np.sqrt(np.square((values - mean) / width) @ counts / (total_weight - 1)))
    return mean, [Term(column, None, mean, spread)]


def _select_categories(counts: np.ndarray, max_categories: int | None, drop_first: bool) -> np.ndarray:
    present = np.flatnonzero(counts)
    if max_categories is not None and len(present) > max_categories:
        return np.sort(np.argsort(-counts, kind="stable")[:max_categories])
    # A binary column needs one indicator, and a constant column none.
    return present[1:] if drop_first or len(counts) == 2 or len(present) == 1 else present


def _fit_category_terms(
    column: Column, selected: np.ndarray, counts: np.ndarray, n_missing: float, scaling: Scaling
) -> tuple[float, list[Term]]:
    if not len(selected):
        return 0.0, []
    mode = int(counts.argmax())
    counts[mode] += n_missing
    n_rows = counts.sum()
    spreads = np.sqrt(counts * (n_rows - counts) / (n_rows * (n_rows - 1)))
    return mode, [
        Term(column, int(code), 0.0, float(spreads[code]) if scaling == "all" else 1.0) for code in selected
    ]
