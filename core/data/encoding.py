"""Tables encoded as integer codes, the input of the compiled kernels.

A nominal value's code is its index in the column's categories. A number's code is its rank among the column's
distinct numbers, so one sort serves every node of every fold.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.data.weights import drop_weights, get_weights
from core.errors import InputError
from core.progress import iterate_cancellably
lazy from core.data.sparse import encode_sparse_frame  # it imports this module

MISSING_CODE = -1

FloatArray = NDArray[np.float64]
IntArray = NDArray[np.int32]
BoolArray = NDArray[np.bool_]


@dataclass(frozen=True)
class Column:
    """The name of an encoded column and, if it is nominal, its categories."""

    name: str
    categories: tuple[Hashable, ...] | None  # None for a numeric column

    @property
    def is_nominal(self) -> bool:
        return self.categories is not None

    @cached_property
    def dtype(self) -> pd.CategoricalDtype:
        """The dtype of a nominal column, which all of its decoded rows share."""
        return pd.CategoricalDtype(self.categories)


class Cells(NamedTuple):
    """The arrays of an encoded table, in a form that kernels accept."""

    codes: IntArray  # [column, row]
    is_nominal: BoolArray  # [column]
    starts: IntArray  # column c's codes stand for values[starts[c]:starts[c + 1]]
    values: FloatArray  # a numeric code's number; for a nominal code, the code itself


@dataclass(frozen=True)
class EncodedTable:
    """A table's column descriptions, encoded cells and optional row weights."""

    columns: tuple[Column, ...]
    cells: Cells
    weights: FloatArray | None = None  # [row]; None if every row has weight 1
    # By name, the nominal columns whose categories differ from the training set's, as they were given.
    # Their codes lose unseen values, and a model that holds a word-vector step needs unseen documents.
    original_values: Mapping[str, pd.Series] = field(default_factory=dict)

    @property
    def n_rows(self) -> int:
        return self.cells.codes.shape[1]

    @property
    def cell_count(self) -> int:
        return self.n_rows * len(self.columns)

    @property
    def is_nominal(self) -> BoolArray:
        return self.cells.is_nominal

    def count_values(self) -> IntArray:
        """Return the number of codes of each column."""
        return np.diff(self.cells.starts)

    def get_all_rows(self) -> IntArray:
        """Return the indices of all rows."""
        return np.arange(self.n_rows, dtype=np.int32)

    def get_weights(self, rows: IntArray) -> FloatArray | None:
        """Return the weights at the indices `rows`, or None for an unweighted table."""
        return None if self.weights is None else self.weights[rows]

    def fill_weights(self, rows: IntArray) -> FloatArray:
        """Return the weights at the indices `rows`, or ones for an unweighted table."""
        return np.ones(len(rows)) if self.weights is None else self.weights[rows]

    def get_code_values(self, column: int) -> FloatArray:
        """Return the value of each code of the column at index `column`."""
        return self.cells.values[self.cells.starts[column] : self.cells.starts[column + 1]]

    def numbers(self, column: int, rows: IntArray) -> FloatArray:
        """Decode the column at index `column` for the indices `rows`, with NaN for missing values."""
        return np.append(self.get_code_values(column), np.nan)[self.cells.codes[column, rows]]


@dataclass(frozen=True)
class Target:
    """A nominal target. `labels` holds each row's index in `classes`, or MISSING_CODE."""

    classes: tuple[Hashable, ...]
    labels: IntArray
    name: str = "class"

    @property
    def n_rows(self) -> int:
        return len(self.labels)

    def get_labelled_rows(self) -> IntArray:
        """Return the indices of the rows whose class is not missing."""
        return np.flatnonzero(self.labels != MISSING_CODE).astype(np.int32)


@dataclass(frozen=True)
class NumericTarget:
    """A numeric target. `numbers` holds each row's value, or NaN."""

    numbers: FloatArray

    @property
    def n_rows(self) -> int:
        return len(self.numbers)

    def get_labelled_rows(self) -> IntArray:
        """Return the indices of the rows whose value is not missing."""
        return np.flatnonzero(~np.isnan(self.numbers)).astype(np.int32)


def is_numeric(values: pd.Series) -> bool:
    """Return whether `values` has a real numeric dtype. Booleans are nominal."""
    return pd.api.types.is_any_real_numeric_dtype(values.dtype)


def check_unique_names(frame: pd.DataFrame) -> None:
    """Raise InputError if two columns of `frame` have the same name."""
    if frame.columns.has_duplicates:
        raise InputError(
            f"Two columns are named '{frame.columns[frame.columns.duplicated()][0]}'. Rename one."
        )


def encode_table(frame: pd.DataFrame, like: Sequence[Column] | None = None) -> EncodedTable:
    """Encode `frame`. A weight column becomes the row weights, and is not encoded.

    If `like` gives the training columns, their types and codes are used, and an unseen category is missing.
    """
    frame, weights = drop_weights(frame), get_weights(frame)
    if weights is not None and (weights == 1).all():
        weights = None
    is_sparse = frame.shape[1] and isinstance(frame.dtypes.iloc[-1], pd.SparseDtype)
    if is_sparse and (sparse_table := encode_sparse_frame(frame, weights, like)):
        return sparse_table
    columns, values_by_column, original_values = [], [np.empty(0)], {}
    codes = np.empty((frame.shape[1], len(frame)), dtype=np.int32)
    references = [None] * frame.shape[1] if like is None else like
    for index, ((name, values), reference) in enumerate(
        zip(frame.items(), iterate_cancellably(references), strict=True)
    ):
        if is_numeric(values) if reference is None else not reference.is_nominal:
            column = reference or Column(str(name), None)
            codes[index], unique_values = _rank_values(_to_finite_floats(values, column.name))
        else:
            source_codes, source_categories = _factorize_categories(values)
            column = reference or Column(str(name), source_categories)
            categories = column.categories or ()
            codes[index] = source_codes
            if source_categories != categories:
                codes[index] = _build_code_mapping(source_categories, categories)[source_codes]
                original_values[column.name] = values
            unique_values = np.arange(len(categories), dtype=float)
        columns.append(column)
        values_by_column.append(unique_values)
    is_nominal = np.array([column.is_nominal for column in columns], dtype=bool)
    starts = np.cumsum([len(column_values) for column_values in values_by_column], dtype=np.int32)
    return EncodedTable(
        tuple(columns),
        Cells(codes, is_nominal, starts, np.concatenate(values_by_column)),
        weights,
        original_values,
    )


def encode_target(y: Any) -> Target:
    """Encode the classes `y`. A declared order, which breaks ties, is retained; other classes are sorted."""
    classes, name = pd.Categorical(y), getattr(y, "name", None)
    return Target(
        tuple(classes.categories.tolist()),
        classes.codes.astype(np.int32),
        "class" if name is None else str(name),
    )


def encode_numeric_target(y: pd.Series) -> NumericTarget:
    """Convert `y` to floats. Raises InputError for text or infinity."""
    return NumericTarget(np.array(_to_finite_floats(y, str(y.name or "target"))))


def _rank_values(numbers: FloatArray) -> tuple[NDArray[np.integer], FloatArray]:
    """Return the rank of each of `numbers`, and the sorted distinct values.

    Hashing is faster than sorting only if many values are repeated.
    """
    if len(numbers) > 2_000 and len(np.unique(numbers[:2_000])) < 1_500:
        return pd.factorize(numbers, sort=True)
    unique_values, ranks = np.unique(np.fmin(numbers, np.inf), return_inverse=True)  # NaN would slow the sort
    if len(unique_values) and unique_values[-1] == np.inf:
        ranks[np.isnan(numbers)] = MISSING_CODE
        unique_values = unique_values[:-1]
    return ranks, unique_values


def _factorize_categories(values: pd.Series) -> tuple[NDArray[np.integer], tuple[Hashable, ...]]:
    """Return the codes of `values`, and the categories in declared or first-seen order."""
    array = values.array
    codes, categories = (
        (array.codes, array.categories) if isinstance(array, pd.Categorical) else values.factorize()
    )
    return codes, tuple(categories.tolist())


def _build_code_mapping(source_categories: Sequence[Hashable], categories: Sequence[Hashable]) -> IntArray:
    """Map each source code to its index in `categories`. The last entry maps MISSING_CODE to itself."""
    code_by_category = {category: code for code, category in enumerate(categories)}
    return np.array(
        [*(code_by_category.get(category, MISSING_CODE) for category in source_categories), MISSING_CODE],
        dtype=np.int32,
    )


def _to_finite_floats(values: pd.Series, name: str) -> FloatArray:
    try:
        numbers = values.to_numpy(dtype=float, na_value=np.nan)
    except TypeError, ValueError:
        raise InputError(f"Column '{name}' must hold numbers, but holds text. Correct those cells.") from None
    if np.isinf(numbers).any():
        raise InputError(
            f"Column '{name}' holds infinity. Replace it with a number, or leave the cell empty."
        )
    return numbers
