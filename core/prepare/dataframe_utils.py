"""Helpers for the DataFrames that steps work on, whose columns are all float or Categorical."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from core.data.encoding import (
    MISSING_CODE,
    EncodedTable,
    FloatArray,
    IntArray,
    check_unique_names,
    is_numeric,
)
from core.data.sparse import check_expansion
from core.errors import InputError
from core.memory import FLOAT_BYTES
from core.progress import check_cancelled

type Values = FloatArray | pd.Categorical  # a column without its name and index


def normalise_dtypes(X: Any) -> pd.DataFrame:
    """Return `X` as a DataFrame with string column names, and every column either float or Categorical."""
    table = pd.DataFrame(X)
    if table.columns.dtype != "str":
        table = table.rename(columns=str)
    check_unique_names(table)
    changed = {}
    for name, values in table.items():
        if (converted := normalise_dtype(values)) is not values:
            changed[name] = converted
    return assign_columns(table, changed)


def normalise_dtype(values: pd.Series) -> pd.Series:
    """Return `values` as float or Categorical. Raises InputError for an infinite value."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values
    if not is_numeric(values):
        return values.astype(pd.CategoricalDtype(values.dropna().unique()))
    numbers = values if values.dtype == float else values.astype(float)
    if np.isinf(numbers.to_numpy()).any():
        raise InputError(f"Column '{values.name}' holds infinity. Type a number there, or empty the cell.")
    return numbers


def get_dtypes(table: pd.DataFrame) -> dict[str, Any]:
    """Return the dtype of each column of `table`, by name."""
    return dict(zip(table.columns.tolist(), table.dtypes.tolist(), strict=True))


def assign_columns(table: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """Return `table` with `columns` replaced in position or appended. The rest are shared, not copied."""
    if not columns:
        return table.copy(deep=False)
    retained = {name: None if name in columns else table[name] for name in table.columns.tolist()}
    return pd.DataFrame({**retained, **columns}, index=table.index, copy=False)


def replace_columns(table: pd.DataFrame, replacements: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
    """Return `table` with each column that `replacements` names replaced, in position, by its new columns."""
    columns: dict[str, Any] = {}
    for name in table.columns.tolist():
        columns |= replacements[name] if name in replacements else {name: table[name]}
    return pd.DataFrame(columns, index=table.index, copy=False)


def decode_table(table: EncodedTable, rows: IntArray) -> pd.DataFrame:
    """Return the `rows` of the encoded `table` as a DataFrame with a new index, and without weights."""
    columns = {
        column.name: table.numbers(index, rows)
        if column.categories is None
        else pd.Categorical.from_codes(table.cells.codes[index, rows], dtype=column.dtype, validate=False)
        for index, column in enumerate(table.columns)
    }
    return pd.DataFrame(columns, index=pd.RangeIndex(len(rows)), copy=False)


def expand_sparse_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Return `table` with its sparse columns as floats. Raises MemoryBudgetError if they are too large."""
    names = [name for name, dtype in get_dtypes(table).items() if isinstance(dtype, pd.SparseDtype)]
    if not names:
        return table
    check_expansion(2 * FLOAT_BYTES * len(table) * len(names), "This step")
    return assign_columns(table, {name: table[name].to_numpy(float) for name in names})


def move_column_last(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Return `table` with the column `name` last."""
    return table if table.columns[-1] == name else table[[*table.columns.drop(name).tolist(), name]]


def get_numeric_matrix(table: pd.DataFrame, names: Sequence[str]) -> FloatArray:
    """Return the numeric columns `names` of `table` as one matrix, which avoids pandas' per-column cost."""
    check_cancelled()
    return table.take(_get_column_indices(table, names), axis=1).to_numpy(float)


def get_arrays(table: pd.DataFrame, names: Sequence[str]) -> dict[str, Values]:
    """Return the underlying array of each of the columns `names` of `table`."""
    columns = ((name, table[name]) for name in names)
    return {name: values.to_numpy() if values.dtype == float else values.array for name, values in columns}


def assign_numeric_matrix(table: pd.DataFrame, names: Sequence[str], numbers: FloatArray) -> pd.DataFrame:
    """Return `table` with the columns `names` replaced by those of the matrix `numbers`."""
    check_cancelled()
    table = table.copy(deep=False)
    if names:
        table.isetitem(_get_column_indices(table, names), numbers)
    return table


def to_text_categories(values: pd.Series) -> pd.Series:
    """Return `values` as the string categories that a user would enter, so that 1.0 is "1"."""
    categorical = pd.Categorical(values)
    names = [
        f"{value + 0:.15g}" if isinstance(value, float) else str(value)
        for value in categorical.categories.tolist()
    ]
    return build_nominal_column(categorical.codes, names, values.index)


def build_nominal_column(codes: np.ndarray, names: Collection[str], index: pd.Index) -> pd.Series:
    """Return a nominal column on `index` in which each of `codes` indexes `names`. Equal names are merged."""
    index_by_name: dict[str, int] = {}
    new_codes = np.array(
        [*(index_by_name.setdefault(name, len(index_by_name)) for name in names), MISSING_CODE]
    )
    dtype = pd.CategoricalDtype(pd.Index(list(index_by_name), dtype=str))
    return pd.Series(pd.Categorical.from_codes(new_codes[codes], dtype=dtype, validate=False), index=index)


def mask_non_finite(values: pd.Series) -> pd.Series:
    """Return `values` with infinities, such as from division by zero, replaced by NaN."""
    return values.where(np.isfinite(values))


def make_unique_name(name: str, taken: Collection[str]) -> str:
    """Return `name`, with a number appended if that is needed to differ from all of `taken`."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def _get_column_indices(table: pd.DataFrame, names: Sequence[str]) -> list[int]:
    index_by_name = {name: index for index, name in enumerate(table.columns.tolist())}
    return [index_by_name[name] for name in names]
