"""Parsing formatted numbers: 1,234.5 and 1.234,5, (12) and 12-, $5 and 5 kg."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.encoding import BoolArray, FloatArray
from core.data.reading.notes import Note
from core.data.reading.string_arrays import match_any, match_pattern, to_mask

AMBIGUOUS_NUMBER_PATTERN = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
OTHER_MARK = {".": ",", ",": "."}

_AMBIGUOUS_NUMBER = re.compile(AMBIGUOUS_NUMBER_PATTERN)
_SYMBOL = "[$€£₺¥%]"
# Only known units, because 1st, 5more and 3A are labels.
_UNIT = "TL|TRY|USD|EUR|GBP|[km]?g|[kcm]?m|m[23]|m[lL]|lbs?|°[CF]|min|sec|dk|yrs?|years?|yıl"


@dataclass(frozen=True)
class ParsedNumbers:
    """Strings parsed with a decimal point and with a decimal comma. NaN where parsing fails."""

    by_mark: dict[str, FloatArray]
    units: tuple[str, ...] = ()  # removed from the numbers if there is only one
    rewritten_signs: BoolArray | bool = False  # a mask of the strings written as (12) or 12-

    def is_parsed(self) -> BoolArray:
        """Return a mask of the strings that parse with either decimal mark."""
        return ~np.isnan(self.by_mark["."]) | ~np.isnan(self.by_mark[","])

    def requires_mark(self, mark: str) -> BoolArray:
        """Return a mask of the strings that parse only with the decimal `mark`."""
        return ~np.isnan(self.by_mark[mark]) & np.isnan(self.by_mark[OTHER_MARK[mark]])

    def is_ambiguous(self) -> BoolArray:
        """Return a mask of the strings whose value depends on the decimal mark, such as 1.234."""
        point, comma = self.by_mark["."], self.by_mark[","]
        return (point < comma) | (point > comma)

    def detect_mark(self) -> str | None:
        """Return the decimal mark that most strings require, or None if none requires one."""
        points, commas = self.requires_mark(".").sum(), self.requires_mark(",").sum()
        return None if points == commas == 0 else "." if points >= commas else ","

    def get_values(self, mark: str) -> FloatArray:
        """Return the values for the decimal `mark`, or for the other mark where that fails."""
        return np.where(np.isnan(self.by_mark[mark]), self.by_mark[OTHER_MARK[mark]], self.by_mark[mark])


def parse_numbers(strings: pa.Array) -> ParsedNumbers:
    """Parse `strings` with both decimal marks, allowing for digit groups, signs and one common unit."""
    if match_pattern(strings, r"-?\d+(,\d+)?|\??").all():  # fast path for the most frequent case
        return _parse_comma_decimals(strings)
    strings = pc.replace_substring_regex(pc.utf8_normalize(strings, "NFKC"), "[−–]", "-")
    original, strings = strings, pc.replace_substring_regex(strings, r"^\((.+)\)$|^([^-]+)-$", r"-\1\2")
    rewritten_signs = to_mask(pc.not_equal(original, strings))
    parts = pc.extract_regex(
        strings,
        rf"^(?P<sign>[-+]?)(?P<before>{_SYMBOL}?) ?(?P<digits>-?[.,\d](?:[-+.,\d eE'’]*[.,\d])?)"
        rf" ?(?P<after>{_SYMBOL}|{_UNIT}|)$",
    )
    sign, before, digits, after = parts.flatten()
    units = set(pc.unique(pc.binary_join_element_wise(before, after, "")).to_pylist()) - {"", None}
    if units == {"%"} and match_pattern(strings, r"-?0[.,]\d+").any():  # beside 5%, 0.1 may well be 10%
        units.add("fraction")
    if len(units) == 1:  # 5 kg and 300 g cannot share a column
        strings = pc.coalesce(pc.binary_join_element_wise(sign, digits, ""), strings)
    return ParsedNumbers(
        {mark: _parse_with_mark(strings, mark) for mark in ".,"}, tuple(sorted(units)), rewritten_signs
    )


def _parse_comma_decimals(strings: pa.Array) -> ParsedNumbers:
    strings = pc.if_else(match_any(strings, ["", "?"]), None, strings)
    as_decimal = pc.replace_substring(strings, ",", ".").cast(pa.float64()).to_numpy(zero_copy_only=False)
    as_thousands = np.where(match_pattern(strings, r"[^,]*"), as_decimal, np.nan)
    grouped = match_pattern(strings, AMBIGUOUS_NUMBER_PATTERN)
    as_thousands[grouped] = np.rint(as_decimal[grouped] * 1000)
    return ParsedNumbers({".": as_thousands, ",": as_decimal})


def _parse_with_mark(strings: pa.Array, mark: str) -> FloatArray:
    group_separator = f"[{OTHER_MARK[mark]} '’]"
    integer_part = rf"\d+|[1-9]\d{{0,2}}({group_separator}\d{{3}})+"
    is_valid = match_pattern(strings, rf"[-+]?(({integer_part})([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?")
    normalised = pc.replace_substring(
        pc.replace_substring_regex(strings.filter(is_valid), group_separator, ""), mark, "."
    )
    numbers = np.full(len(strings), np.nan)
    numbers[is_valid] = normalised.cast(pa.float64()).to_numpy()
    numbers[match_pattern(strings, "[-+]?((?i:inf|infinity)|∞)")] = np.inf
    return numbers


def cast_to_floats(cells: pa.ChunkedArray, mark: str = ".") -> FloatArray | None:
    """Cast `cells` with the decimal `mark` to floats, as float() does. Return None if any is invalid."""
    if mark == ",":
        cells = pa.chunked_array(map(_swap_marks, cells.chunks), pa.string())
    try:
        cells.slice(0, 100).cast(pa.float64())  # a cast that fails on every cell is slow
        return np.asarray(cells.cast(pa.float64()).to_numpy())
    except pa.ArrowInvalid:
        return None


def _swap_marks(strings: pa.Array) -> pa.Array:
    """Swap points and commas in the data buffer of `strings`, so that a point makes a cast fail."""
    validity, offsets, data = strings.buffers()
    swapped = pa.py_buffer(bytes(data or b"").translate(bytes.maketrans(b",.", b".,")))
    return pa.Array.from_buffers(
        pa.string(), len(strings), [validity, offsets, swapped], offset=strings.offset
    )


def format_float(number: float) -> str:
    """Format `number` as a cell. 1.234 gets a fourth decimal, so that its mark is unambiguous."""
    text = repr(number).removesuffix(".0")
    return text + "0" if len(text) < 9 and text[-4:-3] == "." and _AMBIGUOUS_NUMBER.fullmatch(text) else text


def mask_infinities(numbers: FloatArray, name: str, notes: list[Note]) -> FloatArray:
    """Replace infinite `numbers` with NaN, and append a note on the column `name` to `notes`."""
    is_infinite = np.isinf(numbers)
    if not is_infinite.any():
        return numbers
    notes.append(Note("infinite", name, count=int(is_infinite.sum())))
    return np.where(is_infinite, np.nan, numbers)
