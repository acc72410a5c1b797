"""The options that override the reader's detection."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, get_args

from core.errors import InputError

ColumnType = Literal["number", "category", "date"]
DateOrder = Literal["day-first", "month-first"]
MissingCodes = tuple[tuple[str, float], ...]

NO_HEADER = 0
MAX_HEADER_ROWS = 10
DEFAULT_CENTURY_START = 1930  # as in Excel: 29 is 2029, and 30 is 1930
# In order of preference, for a file that several of them split equally well.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "vertical bar", ",": "comma", " ": "space"}
# For a menu. Any other encoding that Python knows is accepted too.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1254": "Turkish (Windows-1254)",
    "cp857": "Turkish (DOS)",
    "mac-turkish": "Turkish (Mac)",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1256": "Arabic (Windows-1256)",
    "gb18030": "Chinese (GB18030)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. A field that is None is detected.

    `dataclasses.asdict` gives JSON-compatible values, which the constructor accepts.

    Parameters
    ----------
    encoding : str
        A Python codec name.
    separator : str
        The cell delimiter. A space stands for any run of spaces and tabs.
    decimal : "." or ","
        The decimal mark of ambiguous numbers, such as 1.234.
    header_row : int
        The header's first line, from 1, or NO_HEADER.
    missing : sequence of str
        The markers of a missing value. An empty cell is always missing.
    sheet : str
        The name of a workbook's sheet.
    types : mapping or pairs
        "number", "category" or "date", by column name.
    date_order : "day-first" or "month-first"
        The order of ambiguous dates, such as 01/02/2024.
    tidy : bool
        Whether to merge spellings, and to drop repeated headers, units and totals. True by default.
    header_row_count : int
        The number of header rows, from `header_row` down.
    skip_bad_lines : bool
        Whether to skip lines with the wrong cell count. By default they raise an error.
    missing_codes : mapping or pairs
        The numbers that mean "missing", by column name.
    century_start : int
        The first of the 100 years in which two-digit years fall.
    member : str
        The path of the table in a zip or tar archive.
    """

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    missing: tuple[str, ...] | None = None
    sheet: str | None = None
    types: tuple[tuple[str, ColumnType], ...] | None = None
    date_order: DateOrder | None = None
    tidy: bool | None = None
    header_row_count: int | None = None
    skip_bad_lines: bool | None = None
    missing_codes: MissingCodes | None = None
    century_start: int | None = None
    member: str | None = None

    def __post_init__(self) -> None:
        try:
            if self.missing is not None:
                markers = [self.missing] if isinstance(self.missing, str) else self.missing
                object.__setattr__(self, "missing", tuple(str(marker).strip() for marker in markers))
            if self.types is not None:
                object.__setattr__(self, "types", tuple(dict(self.types).items()))
        except TypeError, ValueError:
            raise InputError("Give missing as a list of markers, and types as {column: type}.") from None
        if self.missing_codes is not None:
            object.__setattr__(self, "missing_codes", _normalize_missing_codes(self.missing_codes))
        for _, column_type in self.types or ():
            _check_choice("A value of types", column_type, get_args(ColumnType))
        _check_choice("decimal", self.decimal, (".", ",", None))
        _check_choice("date_order", self.date_order, (*get_args(DateOrder), None))
        _check_choice("tidy", self.tidy, (True, False, None))
        _check_choice("skip_bad_lines", self.skip_bad_lines, (True, False, None))
        _check_range("header_row_count", self.header_row_count, 1, MAX_HEADER_ROWS)
        _check_range("century_start", self.century_start, 1000, 9900)
        if not isinstance(self.member, str | None):
            raise InputError(f"member cannot be {self.member!r}. Give a path in the archive.")
        if not isinstance(self.sheet, str | None):
            raise InputError(f"sheet cannot be {self.sheet!r}. Give its name.")
        if self.header_row is not None and (type(self.header_row) is not int or self.header_row < 0):
            raise InputError(f"header_row cannot be {self.header_row!r}. Use a line number, or 0.")
        if self.separator not in (None, *SEPARATORS, *":~^#!/*"):
            raise InputError(f"separator cannot be {self.separator!r}. Use one character, such as , or ;")
        try:
            "a".encode("utf-8" if self.encoding is None else self.encoding)
        except LookupError, TypeError, ValueError:
            raise InputError(f"encoding cannot be {self.encoding!r}. Try utf-8 or cp1254.") from None


def _normalize_missing_codes(codes: Any) -> MissingCodes:
    """Accepts pairs, or a mapping from column name to a number or a list of numbers."""
    try:
        pairs = [
            (str(name), float(code))
            for name, values in (codes.items() if isinstance(codes, Mapping) else codes)
            for code in ([values] if isinstance(values, Real | str) else values)
        ]
    except TypeError, ValueError, OverflowError:
        raise InputError("Give missing_codes as {column: number} or {column: [numbers]}.") from None
    if not all(math.isfinite(code) for _, code in pairs):
        raise InputError("missing_codes cannot hold infinity or NaN. Give finite numbers.")
    return tuple(dict.fromkeys(pairs))


def _check_range(name: str, value: Any, minimum: int, maximum: int) -> None:
    if value is not None and not (type(value) is int and minimum <= value <= maximum):
        raise InputError(f"{name} cannot be {value!r}. Use an integer from {minimum} to {maximum}.")


def _check_choice(name: str, value: Any, allowed: tuple[Any, ...]) -> None:
    if value not in allowed:
        raise InputError(f"{name} cannot be {value!r}. Use one of {', '.join(map(repr, allowed))}.")
