"""Parsing formatted dates: 2024-01-31, 31.01.2024, 1/31/24 3:05 PM, 31 Ocak 2024."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.data.dates import MONTHS, WEEKDAYS
from core.data.encoding import BoolArray, FloatArray
from core.data.reading.options import DEFAULT_CENTURY_START, DateOrder
from core.data.reading.string_arrays import match_pattern

DatetimeArray = NDArray[np.datetime64]

_TURKISH_MONTHS = (
    *("Ocak", "Şubat", "Mart", "Nisan", "Mayıs", "Haziran"),
    *("Temmuz", "Ağustos", "Eylül", "Ekim", "Kasım", "Aralık"),
)
_MONTH_NAMES = [
    "|".join(f"{name[:3]}(?:{name[3:]})?" for name in names).replace("ı", "[ıI]").replace("i", "[iİ]")
    for names in zip(MONTHS, _TURKISH_MONTHS, strict=True)
]
MONTH_PATTERN = "|".join(_MONTH_NAMES)
_LETTER = r"[^\x00-@]"  # roughly; the full Unicode class takes milliseconds to compile
_TIME = r"(?:,? |T)\d\d?:\d\d.*"
# With a two-digit year, stricter: 1.2.10 is a version and 8-10-12 a list.
_YEAR_LAST = r"\d\d?[-./]\d\d?[-./]\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d|\d\d-\d\d-\d\d"
_WITH_MONTH_NAME = rf"\d\d?[- ./]+{_LETTER}{{3,9}}[- .,/]+\d\d(\d\d)?|{_LETTER}{{3,9}}\.? \d\d?,? \d{{4}}"
_WEEKDAY = rf"(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in WEEKDAYS)}),? "
_TWO_DIGIT_YEAR = r"^(?P<start>\d\d?[- ./]+[\d\pL]+[- .,/]+)(?P<year>\d\d)(?P<end>$|[ T].*)"
DATE_PATTERN = rf"({_WEEKDAY})?(\d{{4}}[-./]\d\d?[-./]\d\d?|{_YEAR_LAST}|{_WITH_MONTH_NAME})({_TIME})?"


@dataclass(frozen=True)
class ParsedDates:
    """Strings parsed as day-first and as month-first dates. NaT where parsing fails."""

    by_order: dict[DateOrder, DatetimeArray]
    has_dots: bool  # wherever dates are written with dots, the day comes first
    has_utc_offset: bool
    zone_names: tuple[str, ...] = ()  # dropped, since an abbreviation such as IST names several zones
    short_years: tuple[int, ...] = ()  # the years that were written with two digits, in order

    def is_parsed(self) -> BoolArray:
        """Return a mask of the strings that parse in either order."""
        return ~np.isnat(self.by_order["day-first"]) | ~np.isnat(self.by_order["month-first"])

    def is_ambiguous(self) -> BoolArray:
        """Return a mask of the strings whose date depends on the order, such as 01/02/2024."""
        day, month = self.by_order["day-first"], self.by_order["month-first"]
        return (day < month) | (day > month)

    def detect_order(self) -> DateOrder | None:
        """Return the order in which more strings parse, or None for a tie."""
        day, month = (np.isnat(self.by_order[order]).sum() for order in ("day-first", "month-first"))
        return None if day == month else "day-first" if day < month else "month-first"


def parse_dates(strings: pa.Array, century_start: int | None = None) -> ParsedDates:
    """Parse `strings` in both date orders, by rewriting them as ISO 8601 for pandas.

    Two-digit years fall in the 100 years from `century_start`.
    """
    try:
        if match_pattern(strings.slice(0, 1), DATE_PATTERN).all():
            iso = strings.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)
            return ParsedDates({"day-first": iso, "month-first": iso}, has_dots=False, has_utc_offset=False)
    except pa.ArrowInvalid:
        pass
    strings = pc.if_else(match_pattern(strings, DATE_PATTERN), strings, "")
    strings, zone_names = _normalize_time(_replace_pattern(strings, f"^{_WEEKDAY}", ""))
    has_dots = match_pattern(strings, r"\d\d?\.\d.*").any()
    has_utc_offset = match_pattern(strings, rf".*{_TIME}[-+]\d\d:?(\d\d)?").any()
    is_pm = match_pattern(strings, r".*[ T](0?[1-9]|1[01]):.*(?i:pm).*")
    is_12_am = match_pattern(strings, r".*[ T]12:.*(?i:am).*")
    shift = (is_pm.astype(int) - is_12_am) * np.timedelta64(12, "h")
    strings = _replace_pattern(strings, r"(?i)(\d) ?[ap]m($|[-+Z])", r"\1\2")
    strings = _replace_pattern(strings, r", (\d\d?:)", r" \1")
    strings = _replace_pattern(strings, r"^(\d{4})[./](\d+)[./]", r"\1-\2-")
    strings = _replace_pattern(strings, r"^(\pL+)\.? (\d+),? ", r"\2 \1 ")
    strings, short_years = _expand_years(strings, century_start or DEFAULT_CENTURY_START)
    if match_pattern(strings, r"[^:]*\pL{3}.*").any():
        strings = _replace_month_names(strings)
    year_last = r"^(\d\d?)[-./](\d\d?)[-./](\d{4})"
    day_first = to_datetimes(_replace_pattern(strings, year_last, r"\3-\2-\1"), "ISO8601") + shift
    month_first = to_datetimes(_replace_pattern(strings, year_last, r"\3-\1-\2"), "ISO8601") + shift
    return ParsedDates(
        {"day-first": day_first, "month-first": month_first},
        bool(has_dots),
        bool(has_utc_offset),
        zone_names,
        short_years,
    )


def _normalize_time(strings: pa.Array) -> tuple[pa.Array, tuple[str, ...]]:
    """Write the half of the day as AM or PM and the zone as +05:30. Also returns the dropped zone names."""
    if not match_pattern(strings, r".*:\d\d.*[^\d:.].*|.*:\d\d[^\d:.].*").any():
        return strings, ()
    strings = _replace_pattern(strings, "[\u00a0\u202f]", " ")
    strings = _replace_pattern(
        strings, r" \([^()]*\)$", ""
    )  # JavaScript spells the zone out after its offset
    strings = _replace_pattern(strings, r"(?i)(\d) ?(a\. ?m\.|öö)", r"\1 AM")
    strings = _replace_pattern(strings, r"(?i)(\d) ?(p\. ?m\.|ös)", r"\1 PM")
    time_pattern = r"(:\d\d(?:\.\d+)?(?: ?(?i:[ap]m))?) ?"
    strings = _replace_pattern(strings, rf"{time_pattern}(?:GMT|UTC)$", r"\1Z")
    strings = _replace_pattern(strings, rf"{time_pattern}(?:GMT|UTC)? ?([-+])(\d(?::\d\d)?)$", r"\1\20\3")
    strings = _replace_pattern(strings, rf"{time_pattern}(?:GMT|UTC)? ?([-+]\d\d(?::?\d\d)?)$", r"\1\2")
    zone_name = r" (?P<name>[A-Z]{2,4}[TK])$"
    names = pc.unique(pc.extract_regex(strings, zone_name).flatten()[0].drop_null())
    return _replace_pattern(strings, zone_name, ""), tuple(names.to_pylist())


def _expand_years(strings: pa.Array, century_start: int) -> tuple[pa.Array, tuple[int, ...]]:
    """Put each two-digit year in the 100 years from `century_start`. Also returns those years, sorted."""
    start, digits, end = pc.extract_regex(strings, _TWO_DIGIT_YEAR).flatten()
    if digits.null_count == len(digits):
        return strings, ()
    by_digits = pa.array(century_start + (np.arange(100) - century_start) % 100)
    years = by_digits.take(digits.cast(pa.int64()))
    expanded = pc.binary_join_element_wise(start, years.cast(pa.string()), end, "")
    return pc.coalesce(expanded, strings), tuple(sorted(pc.unique(years.drop_null()).to_pylist()))


def to_datetimes(strings: pa.Array, pattern: str) -> DatetimeArray:
    """Parse `strings` with the pandas format `pattern` as naive UTC datetimes. NaT where that fails."""
    datetimes = pd.to_datetime(strings.to_pandas(), format=pattern, errors="coerce", utc=True)
    return np.asarray(datetimes.dt.tz_convert(None).to_numpy(dtype="datetime64[us]"))


def convert_serial_dates(days: FloatArray) -> DatetimeArray:
    """Convert spreadsheet serial numbers, `days` since 1899-12-30, to datetimes up to the year 9999."""
    seconds = np.where((days >= 1) & (days < 2_958_466), np.round(days * 86_400), np.nan)
    return np.asarray(np.datetime64("1899-12-30", "us") + seconds.astype("timedelta64[s]"))


def _replace_month_names(strings: pa.Array) -> pa.Array:
    for number, names in enumerate(_MONTH_NAMES, 1):
        names += "|Sept" if number == 9 else ""
        strings = _replace_pattern(
            strings, rf"(?i)^(\d+)[- ./]+(?:{names})[- .,/]+(\d{{4}})", rf"\2-{number}-\1"
        )
    return strings


def _replace_pattern(strings: pa.Array, pattern: str, replacement: str) -> pa.Array:
    return pc.replace_substring_regex(strings, pattern, replacement)
