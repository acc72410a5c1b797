"""Cleaning category strings: missing-value markers, whitespace, and variant spellings of one value."""

import re
import unicodedata
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.string_arrays import IndexArray, match_pattern

MISSING_MARKERS = (
    *("?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", r"\N"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),
    *("#YOK", "#SAYI/0!", "#DEĞER!", "#BAŞV!", "#AD?", "#SAYI!"),  # the same errors in Turkish Excel
)
# These mean "missing" in a numeric or date column, but may be valid categories.
MISSING_PLACEHOLDERS = frozenset(
    (*MISSING_MARKERS, "", "-", "--", "–", "—", ".", "..", "...", "None", "none", "na", "n.a.", "NAN", "Null")
)
# Reasons for a missing number, as people type them into a list of marks or measurements.
ABSENCE_PATTERN = (
    r"(?i:abs(ent)?\.?|sick|ill|excused|exempt|unknown|missing|pending|refused|withdrawn|incomplete|tb[ad]"
    r"|dn[fs]|n[/.]?d\.?|not? [a-z ]+|did not [a-z ]+|girmedi|gelmedi|katılmadı|raporlu|muaf|bilinmiyor)"
)
# The case of these changes their size: Mb and MB, mW and MW.
_UNIT_SYMBOL = re.compile(r"(?<![^\W\d])(?:[kKMGT]i?[bB](?:ps|it)?|[mM](?:Wh?|V|J|N|Hz|Pa))(?!\w)")


def clean_strings(strings: pa.Array, trim: bool) -> pa.Array:
    """Normalise `strings` to NFC, and remove the apostrophe that escapes a spreadsheet formula.

    With `trim`, also strip surrounding whitespace and collapse repeated spaces.
    """
    if not pc.all(pc.string_is_ascii(strings), min_count=0).as_py():
        texts = (unicodedata.normalize("NFC", string) for string in strings.to_pylist())
        strings = pa.array(texts, pa.string())
        if trim:
            strings = pc.replace_substring(pc.utf8_trim(strings, "\u200b\ufeff"), "\xa0", " ")
    if pc.any(pc.starts_with(strings, "'")).as_py():
        strings = pc.replace_substring_regex(strings, r"^'('*[-=+@\t\r])", r"\1")
    if trim:
        strings = pc.utf8_trim_whitespace(pc.utf8_trim(strings, "\0"))
        if pc.any(pc.match_substring(strings, "  ")).as_py():
            strings = pc.replace_substring_regex(strings, "  +", " ")
    return strings


def find_canonical_spellings(strings: pa.Array, counts: IndexArray) -> IndexArray:
    """Return the index of the most frequent spelling, by `counts`, of each of `strings`.

    Spellings that differ only in letter case or a final full stop are equivalent.
    """
    return group_spellings(strings, counts)[0]


def group_spellings(strings: pa.Array, counts: IndexArray) -> tuple[IndexArray, dict[str, list[str]]]:
    """Return `find_canonical_spellings(strings, counts)`, and the case-ambiguous strings by note kind."""
    spellings = np.arange(len(strings))
    case_warnings: dict[str, list[str]] = defaultdict(list)
    if pc.all(pc.less_equal(pc.utf8_length(strings), 2), min_count=0).as_py():
        return spellings, case_warnings  # codes, such as the genotypes AA, Aa and aa
    comparison_keys = _build_comparison_keys(strings)
    if any(
        strings.equals(case(comparison_keys)) for case in (pc.ascii_title, pc.ascii_lower, pc.ascii_upper)
    ):
        return spellings, case_warnings  # each string is determined by its key, so no two share one
    keys = comparison_keys.dictionary_encode().indices.to_numpy()
    colliding = np.flatnonzero(np.bincount(keys)[keys] > 1)
    groups: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for index, string in zip(colliding.tolist(), strings.take(colliding).to_pylist(), strict=True):
        groups[keys[index]].append((index, string))
    for group in groups.values():
        texts = dict(group)
        for indices in _split_by_dotted_i(group):
            kind = _classify_case({texts[index]: int(counts[index]) for index in indices})
            if kind:
                case_warnings[kind] += (texts[index] for index in indices)
            if kind != "case_kept":
                spellings[indices] = max(indices, key=lambda index: (counts[index], -index))
    return spellings, case_warnings


def _classify_case(counts: dict[str, int]) -> str | None:
    """None if the spellings differ only as typing habits do: all lower case, all capitals, or an initial one.

    A unit symbol is kept apart, and so is a short word with an inner capital that is typed more than once.
    """
    if len({string.rstrip(".") for string in counts}) < 2:
        return None
    if len({tuple(symbols) for string in counts if (symbols := _UNIT_SYMBOL.findall(string))}) > 1:
        return "case_kept"
    irregular = {
        string: tokens
        for string in counts
        if (tokens := [token for token in re.findall(r"[^\W\d_]+", string) if _has_inner_capital(token)])
    }
    if any(len(tokens[0]) <= 4 and counts[string] > 1 for string, tokens in irregular.items()):
        return "case_kept" if min(counts.values()) > 1 else "case_merged"
    return "case_merged" if irregular else None


def _has_inner_capital(token: str) -> bool:
    return not token.isupper() and any(map(str.isupper, token[1:]))


def _build_comparison_keys(strings: pa.Array) -> pa.Array:
    is_ascii = pc.all(pc.string_is_ascii(strings)).as_py()
    if not is_ascii:
        strings = pc.replace_substring_regex(pc.utf8_normalize(strings, "NFKC"), "[İı]", "i")
    if pc.any(pc.ends_with(strings, ".")).as_py():
        strings = pc.if_else(match_pattern(strings, r".*\pL\pL\."), pc.utf8_rtrim(strings, "."), strings)
    return pc.ascii_lower(strings) if is_ascii else pc.utf8_lower(strings)


def _split_by_dotted_i(group: list[tuple[int, str]]) -> list[list[int]]:
    """Split `group` by ı and i, as Turkish kır and kir differ. A capital I matches ı first, then i."""
    indices_by_pattern: dict[str, list[int]] = {}
    for index, string in sorted(group, key=lambda member: member[1].count("I")):
        dots = "".join(letter for letter in string.replace("İ", "i") if letter in "iıI")
        turkish = dots.replace("I", "ı")
        compatible = (
            other
            for other in indices_by_pattern
            if all(a == b or "I" in a + b for a, b in zip(dots, other, strict=False))
        )
        indices_by_pattern.setdefault(
            turkish if turkish in indices_by_pattern else next(compatible, dots), []
        ).append(index)
    return list(indices_by_pattern.values())
