"""Sentinel numbers, such as -200 or 999, that a file uses for missing values."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from core.data.encoding import FloatArray
from core.data.reading.notes import Note
from core.data.reading.options import MissingCodes

_NINES = r"9{2,}[5-9]?(\.9+|\.25)?"
_NEGATIVE_CODE = re.compile(rf"-({_NINES}|[1-9]|[1-9]\d?0+|(?P<digit>\d)(?P=digit)+|9\.9+|32768)")
_POSITIVE_CODE = re.compile(rf"{_NINES}|9[78]|7{{2,}}|8{{2,}}")
_MAX_CODES_PER_TAIL = 3  # surveys use several, such as 97, 98 and 99
_MIN_DISTINCT_VALUES = 3  # beside a one-digit code: in a column of -1, 0 and 1, all are values


def apply_missing_codes(table: pd.DataFrame, codes: MissingCodes, notes: list[Note]) -> None:
    """Replace each (column, code) of `codes` in `table` with NaN, in place. Appends to `notes`."""
    for name, code in codes:
        if name not in table:
            notes.append(Note("unknown_code_column", name))
            continue
        values, text = table[name], format_code(code)
        if values.dtype == "category":
            mask = values == text
            table[name] = values.cat.remove_categories(values.cat.categories.intersection([text]))
        elif (mask := values == code).any():
            table[name] = values.mask(mask)
        if count := int(mask.sum()):
            notes.append(Note("missing", name, count=count, examples=(text,)))


def find_missing_codes(table: pd.DataFrame) -> list[Note]:
    """Return a note for each suspected code in `table`, with the columns in which it is an outlier."""
    counts: dict[float, dict[str, int]] = defaultdict(dict)
    for name, column in table.items():
        if column.dtype.kind in "if" and len(column):
            values = column.to_numpy()
            for code, count in (_find_tail_codes(values, -1) | _find_tail_codes(values, 1)).items():
                counts[code][str(name)] = count
    return [
        Note("missing_code", count=count, examples=(format_code(code),), columns=tuple(by_column))
        for code, by_column in counts.items()
        # A single cell is an outlier, unless it can only be a code.
        if (count := sum(by_column.values())) > 1 or format_code(abs(code)).startswith("999")
    ]


def format_code(code: float) -> str:
    """Format `code` with up to 15 significant digits."""
    return f"{code:.15g}"


def _find_tail_codes(values: FloatArray, sign: int) -> dict[float, int]:
    """The cell count of each code at the low (`sign` -1) or high (`sign` 1) end of `values`."""
    pattern, extreme = (_POSITIVE_CODE, np.fmax) if sign > 0 else (_NEGATIVE_CODE, np.fmin)
    candidates: dict[float, int] = {}
    codes: dict[float, int] = {}
    while len(candidates) < _MAX_CODES_PER_TAIL:
        code = float(extreme.reduce(values))
        if not pattern.fullmatch(format_code(code)):
            break
        if candidates and abs(code) < 77 and abs(code - list(candidates)[-1]) > 1:
            break  # short codes are consecutive, as in -9, -8, -7
        remaining = values[values != code]
        if not len(remaining):
            break
        candidates[code], values = len(values) - len(remaining), remaining
        if _is_isolated(code, candidates[code], values):
            codes = dict(candidates)
    return codes


def _is_isolated(code: float, count: int, others: FloatArray) -> bool:
    low, high = float(np.fmin.reduce(others)), float(np.fmax.reduce(others))
    gap = code - high if code > 0 else low - code
    if code < 0 <= low:
        # The only negative value. In a run such as -1, 0, 1, 2, it must also be by far the most frequent.
        is_separated = gap > 2 or count > 2 * int(np.count_nonzero(others == low)) + 1
    else:
        is_separated = gap > high - low
    if not is_separated:
        return False
    return abs(code) > 9 or len(pd.unique(others[~np.isnan(others)])) >= _MIN_DISTINCT_VALUES
