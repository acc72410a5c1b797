"""Applying a user's cell edits, added rows and deleted rows to a small table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from core.data.encoding import is_numeric
from core.data.reading.number_parsing import parse_numbers
from core.data.weights import WEIGHT_COLUMN, get_weights
from core.errors import InputError

MAX_EDITABLE_CELLS = 50_000


def edit_table(
    table: pd.DataFrame,
    changed: Mapping[int, Mapping[str, Any]],
    added: Sequence[Mapping[str, Any]],
    deleted: Sequence[int],
) -> pd.DataFrame:
    """Return a copy of `table` with the edits applied.

    `changed` maps a row index in `table` to new values by column name. `added` holds new rows, of which empty
    ones are ignored. `deleted` holds row indices.

    Text in a numeric column is parsed with either decimal mark. Raises InputError if that fails.
    """
    non_empty_rows = [row for row in added if any(row.get(name) not in (None, "") for name in table.columns)]
    retained = np.setdiff1d(np.arange(len(table) + len(non_empty_rows)), deleted)
    if not len(retained):
        raise InputError("A table needs at least one row. Add a row, or reset the table.")
    columns = {}
    for name, original in table.items():
        cells = [*original, *(row.get(name) for row in non_empty_rows)]
        for row, changes in changed.items():
            cells[row] = changes.get(name, cells[row])
        columns[name] = _cast_like(
            original, pd.Series(cells, dtype=object).iloc[retained].reset_index(drop=True)
        )
    edited = pd.DataFrame(columns)
    weights = get_weights(edited)  # rejects a negative weight, and fills an empty cell with 1
    return edited if weights is None else edited.assign(**{WEIGHT_COLUMN: weights})


def _cast_like(original: pd.Series, cells: pd.Series) -> pd.Series:
    """Convert `cells` to the type of the column `original`."""
    if is_numeric(original):
        parsed = [_parse_number(cell, original.name) if isinstance(cell, str) else cell for cell in cells]
        numbers = pd.Series(parsed, dtype=float)
        return numbers.where(np.isfinite(numbers))
    if original.dtype.kind == "M":
        return pd.to_datetime(cells, errors="coerce", format="ISO8601")
    existing_categories = set(original.cat.categories)
    texts = cells.map(
        lambda cell: cell if pd.isna(cell) or cell in existing_categories else _parse_text(cell)
    )
    unused_categories = {*original.dropna()} - {
        *texts.dropna()
    }  # a corrected typo must not remain as a category
    categories = dict.fromkeys([*original.cat.categories, *texts.dropna()])
    return texts.astype(pd.CategoricalDtype([name for name in categories if name not in unused_categories]))


def format_numbers(values: pd.Series) -> pd.Series:
    """Return the shortest text of each of `values` that `edit_table` parses back exactly."""
    return values.astype(float).map(lambda number: repr(number).removesuffix(".0"), "ignore").astype("str")


def _parse_number(cell: str, column: object) -> float:
    if (text := _parse_text(cell)) is None:
        return np.nan
    numbers = parse_numbers(pa.array([text]))
    number = float(numbers.get_values(".")[0])
    if not np.isfinite(number):
        raise InputError(
            f"'{text}' is not a number, and the column '{column}' is numeric. Type ? for missing."
        )
    # The grid shows a decimal point, so 1.234 has one meaning. 1,234 has two.
    if "," in text and numbers.is_ambiguous()[0]:
        raise InputError(f"'{text}' can be {number:g} or {numbers.by_mark[','][0]:g}. Type one of these.")
    return number


def _parse_text(cell: object) -> str | None:
    text = str(cell).strip()
    return None if text in ("", "?") else text
