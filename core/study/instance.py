"""The instance that every page explains: a row of the prepared table, with some values overridden."""

from collections.abc import Hashable
from dataclasses import dataclass
from sys import float_info
from typing import Any

import pandas as pd

from core.data.encoding import MISSING_CODE, EncodedTable, Target
from core.study.study import Study

MAX_MAGNITUDE_FACTOR = 1e12  # times a column's largest absolute value; more could overflow when squared


@dataclass(frozen=True)
class Instance:
    """An instance's attribute `values` and, for an unchanged row, its `row` and `actual` target."""

    values: dict[str, Any]  # by column: a category, a float, or None if missing
    row: int | None  # one-based; None unless the instance is an unchanged row
    actual: Any  # that row's target

    @property
    def cache_key(self) -> Hashable:
        return tuple(self.values.items())

    def frame(self) -> pd.DataFrame:
        """Return the values as a DataFrame of one row."""
        return pd.DataFrame([self.values], dtype=object)


def get_instance(study: Study) -> Instance:
    """Return the instance that the Setup of `study` selects, with its invalid overrides ignored."""
    setup, table, dataset = study.setup, study.encoded_dataset.table, study.source.dataset
    row = min(max(setup.case_row, 1), table.n_rows) if isinstance(setup.case_row, int) else 1
    default_values = dataset.case if dataset and setup.case_row is None else {}
    overrides = {**default_values, **dict(setup.case)}

    original_values = get_row_values(table, row - 1)
    values = original_values | {
        column.name: _validate_override(
            overrides[column.name], table, column_index, original_values[column.name]
        )
        for column_index, column in enumerate(table.columns)
        if column.name in overrides
    }
    if values != original_values:
        return Instance(values, None, None)
    target = study.encoded_dataset.target
    if isinstance(target, Target):
        label = target.labels[row - 1]
        return Instance(values, row, None if label == MISSING_CODE else target.classes[label])
    number = float(target.numbers[row - 1])
    return Instance(values, row, None if pd.isna(number) else number)


def get_row_values(table: EncodedTable, row: int) -> dict[str, Any]:
    """Return the decoded values of the zero-based `row` of `table`, with None for missing ones."""
    values: dict[str, Any] = {}
    for column_index, (column, code) in enumerate(zip(table.columns, table.cells.codes[:, row], strict=True)):
        if code == MISSING_CODE:
            values[column.name] = None
        else:
            values[column.name] = (
                column.categories[code]
                if column.categories
                else float(table.get_code_values(column_index)[code])
            )
    return values


def get_max_magnitude(table: EncodedTable, column_index: int) -> float:
    """Return the largest absolute value that an instance may have in column `column_index` of `table`."""
    return min(
        MAX_MAGNITUDE_FACTOR * float(abs(table.get_code_values(column_index)).max(initial=1)), float_info.max
    )


def _validate_override(value: Any, table: EncodedTable, column_index: int, default: Any) -> Any:
    """Return `value` if it is valid for the column, or else `default`.

    An override can be malformed, or predate a change to the column's preparation.
    """
    if value is None:
        return None
    if (categories := table.columns[column_index].categories) is not None:
        return next((category for category in categories if category == value), default)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return float(value) if is_number and abs(value) <= get_max_magnitude(table, column_index) else default
