"""Matching the values and column names of a second table to those of the first."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from core.data.encoding import MISSING_CODE, IntArray
from core.data.reading.category_cleaning import clean_strings, find_canonical_spellings
from core.formatting import format_quoted

MAX_DIGITS = 15  # longer codes can round to the same float
MAX_EXAMPLES = 3


@dataclass(frozen=True)
class MergedValue:
    """A value of the second table that was matched to a differently spelled value of the first."""

    column: Hashable
    second_value: str
    first_value: str


def match_values(values: Sequence[Hashable], known: Sequence[Hashable], one_to_one: bool = False) -> IntArray:
    """Return the index in `known` of each of the distinct `values`, or MISSING_CODE.

    An identical text matches first. Otherwise a value matches the only known value that differs from it in
    surrounding spaces, number format (`001` and `1`), letter case or a final full stop. With `one_to_one`, no
    inexact match is made to a known value that another of `values` matches.
    """
    texts, known_texts = list(map(format_value, values)), list(map(format_value, known))
    indices = _find_unique(texts, known_texts)
    is_exact = indices != MISSING_CODE
    if is_exact.all() or not known_texts:
        return indices
    for keys, can_share_match in _generate_keys([*known_texts, *texts]):
        matches = _find_unique(keys[len(known) :], keys[: len(known)])
        if not can_share_match:
            matches[np.isin(matches, indices)] = MISSING_CODE
        indices = np.where(indices == MISSING_CODE, matches, indices)
    if one_to_one:
        indices[pd.Index(indices).duplicated(keep=False) & ~is_exact] = MISSING_CODE
    return indices


def match_names(names: Sequence[Hashable], known: Sequence[Hashable]) -> dict[Hashable, Hashable]:
    """Map each of the column `names` to its match in `known`, if any. No known name is matched twice."""
    indices = match_values(names, known, one_to_one=True)
    matches = {
        name: known[index] for name, index in zip(names, indices, strict=True) if index != MISSING_CODE
    }
    matched_names = set(matches.values())
    unmatched = {fold_name(name): name for name in known if name not in matched_names}
    for name in names:
        if name not in matches and fold_name(name) in unmatched:
            matches[name] = unmatched.pop(fold_name(name))
    return matches


def list_merged_values(
    column: Hashable, values: Sequence[Hashable], known: Sequence[Hashable], indices: IntArray
) -> list[MergedValue]:
    """List the inexact matches in `column`, from `indices` that `match_values(values, known)` returned."""
    pairs = (
        (format_value(value), format_value(known[index]))
        for value, index in zip(values, indices.tolist(), strict=True)
        if index != MISSING_CODE
    )
    return [MergedValue(column, second, first) for second, first in pairs if second != first]


def describe_merged_values(merged: Sequence[MergedValue]) -> list[str]:
    """Return one sentence for each column in `merged`."""
    by_column: dict[Hashable, list[MergedValue]] = {}
    for value in merged:
        by_column.setdefault(value.column, []).append(value)
    sentences = []
    for column, values in by_column.items():
        examples = ", ".join(
            f"{format_quoted([value.second_value])} to {format_quoted([value.first_value])}"
            for value in values[:MAX_EXAMPLES]
        )
        more = f" and {len(values) - MAX_EXAMPLES:,} more" if len(values) > MAX_EXAMPLES else ""
        sentences.append(
            f"Matched values of {format_quoted([str(column)])} despite their spelling: {examples}{more}."
        )
    return sentences


def format_value(value: Hashable) -> str:
    """Format `value` as a user would type it, so that 1.0 is "1"."""
    if not isinstance(value, float):
        return str(value)
    return str(int(value)) if value.is_integer() and abs(value) <= 2**53 else f"{value:.15g}"


def fold_name(name: Hashable) -> str:
    """Return `name` trimmed and case-folded. The Turkish I, ı, İ and i count as one letter."""
    return str(name).strip().replace("İ", "i").replace("ı", "i").casefold()


def _generate_keys(texts: list[str]) -> Iterator[tuple[Sequence[Hashable], bool]]:
    """Comparison keys from strict to loose, each with whether several values may share one known value.

    The reader keeps `AA` and `Aa` apart, so a table that has both must not have them merged here.
    """
    array = clean_strings(pa.array(texts, pa.string()), trim=True)
    trimmed = array.to_pylist()
    yield trimmed, True
    numbers = pd.to_numeric(array.to_pandas(), errors="coerce").to_numpy(float)
    yield np.where([len(text) <= MAX_DIGITS for text in trimmed], numbers, np.nan).tolist(), True
    yield find_canonical_spellings(array, np.ones(len(array), np.int32)).tolist(), True
    without_full_stop = [text.removesuffix(".") or text for text in trimmed]
    yield without_full_stop, True
    yield [text.replace("İ", "i").casefold() for text in without_full_stop], False


def _find_unique(keys: Sequence[Hashable], known_keys: Sequence[Hashable]) -> IntArray:
    """Return each key's index in `known_keys`, or MISSING_CODE if it is absent, NaN or duplicated."""
    known = pd.Index(known_keys)
    unique = np.flatnonzero(~known.duplicated(keep=False) & known.notna())
    return np.append(unique, MISSING_CODE)[known[unique].get_indexer(pd.Index(keys))].astype(np.int32)
