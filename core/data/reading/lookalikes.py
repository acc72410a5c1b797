"""Values that resemble another type: grades such as 5-, and numbers that Excel has turned into dates."""

import pyarrow as pa

from core.data.encoding import BoolArray
from core.data.reading.date_parsing import MONTH_PATTERN
from core.data.reading.string_arrays import match_pattern

_SUFFIX = " ?[-−–+]{1,2}"
# English and Turkish, and Excel's abbreviations in German, French, Spanish, Portuguese, Italian and Dutch.
_MONTH = (
    rf"(?i:{MONTH_PATTERN}|sept|m[äa]r[sz]?|mrz|mrt|mai|mei|okt|dez|janv|f[eé]vr?|avr|juin|juil|août|d[eé]c"
    r"|ene|abr|ago|dic|set|out|gen|mag|giu|lug|ott)\.?"
)
_GARBLED_MONTH = r"\w?[^\x00-\x7f]\w{0,2}"  # Ağu or Şub, in a wrongly guessed encoding
_DAY_AND_MONTH = rf"\d\d?[-./ ] ?{_MONTH}|{_MONTH}[-./ ]\d\d?|\d\d?\.{_GARBLED_MONTH}"
_FULL_DATE = rf"\d{{4}}-\d\d-\d\d( 00:00:00)?|\d\d?[./]\d\d?[./]\d{{4}}|\d\d?[-./ ]{_MONTH}[-./ ]\d\d(\d\d)?"


def are_grades(strings: pa.Array) -> bool:
    """Whether `strings` are grades, some with a trailing sign: up to 20 with -, or 10 with +."""
    if not match_pattern(strings, f".*\\d{_SUFFIX}").any():
        return False
    scale = r"1?\d|20" if match_pattern(strings, ".*[-−–]").any() else r"\d|10"
    is_grade = match_pattern(strings, rf"({scale})([.,]5)?({_SUFFIX})?")
    is_text = match_pattern(strings, r"\D+")  # such as "absent"
    return bool((is_grade | is_text).all() and is_grade.sum() > is_text.sum())


def find_converted_dates(strings: pa.Array) -> BoolArray:
    """Return a mask of the `strings` in a date format that Excel produces: 19.Ağu, Aug-19, or a full date."""
    return match_pattern(strings, f"{_DAY_AND_MONTH}|{_FULL_DATE}")


def has_converted_ranges(dates: pa.Array, others: pa.Array) -> bool:
    """Whether `dates` were ranges like the `others`, as 9-May was 5-9, or else decimals, as 5.Oca was 5.1."""
    if len(others):
        return bool(2 * match_pattern(others, r"\d+[-/]\d+").sum() > len(others))
    return bool(match_pattern(dates, rf"\d\d?\.{_MONTH}|{_MONTH}\.\d\d").any())
