"""Classifying the string cells of sample rows as numeric or text."""

import re
from itertools import filterfalse

from core.data.reading.category_cleaning import MISSING_PLACEHOLDERS

Row = list[str]
NUMBER_OR_DATE = re.compile(r"[-+−($€£₺ ]*[.,]?\d[\d.,:/ \xa0TZ+-]*([eE][-+]?\d+)?[%)$€£₺]?")


def get_first_text(row: Row) -> str:
    """Return the first non-empty cell of `row`, or an empty string."""
    return next(filter(None, row), "")


def count_non_empty(row: Row) -> int:
    """Count the non-empty cells of `row`."""
    return sum(map(bool, row))


def is_text(cell: str) -> bool:
    """Return whether `cell` is neither a number, a date nor a missing-value placeholder."""
    return cell not in MISSING_PLACEHOLDERS and not NUMBER_OR_DATE.fullmatch(cell)


def find_numeric_columns(rows: list[Row]) -> list[int]:
    """Return the indices of the columns of `rows` that hold mostly numbers or dates."""
    non_missing = (
        list(filterfalse(MISSING_PLACEHOLDERS.__contains__, column)) for column in zip(*rows, strict=True)
    )
    matches_by_column = (list(map(NUMBER_OR_DATE.fullmatch, cells)) for cells in non_missing)
    return [
        index for index, matches in enumerate(matches_by_column) if 2 * matches.count(None) < len(matches)
    ]
