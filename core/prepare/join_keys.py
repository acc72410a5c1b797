"""Matching the rows of two tables by key, and choosing a key that cannot pair unrelated rows."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from core.data.checks import is_identifier_name
from core.data.encoding import MISSING_CODE, IntArray, is_numeric
from core.data.matching import match_values
from core.prepare.dataframe_utils import to_text_categories
from core.progress import check_cancelled
from core.worker import run_cancellable

MIN_DISTINCT_FRACTION = 0.9  # of an identifier's values, which allows for some duplicate rows

# Such a column records the order of its own file, which another file need not share.
_ROW_NUMBER_NAME = re.compile(r"(?i)#|row|row ?(id|no|number)|index|sıra( no)?|column \d+|unnamed: \d+")


def encode_key(
    values: pd.Series, second_values: pd.Series, is_exact: bool = False
) -> tuple[IntArray, IntArray]:
    """Encode the key columns `values` and `second_values`, with equal codes where the keys match.

    Unless `is_exact`, different spellings of a value match.
    """
    check_cancelled()
    if is_numeric(values) and is_numeric(second_values):
        second_codes, numbers = pd.factorize(second_values)
        return numbers.get_indexer(values), second_codes
    if is_exact:
        first, second = to_text_categories(values).array, to_text_categories(second_values).array
        indices = second.categories.get_indexer(first.categories)
    else:
        first, second = pd.Categorical(values), pd.Categorical(second_values)
        texts, second_texts = first.categories.tolist(), second.categories.tolist()
        seconds = 3e-6 * (len(texts) + len(second_texts))
        indices = run_cancellable(seconds, partial(match_values, one_to_one=True), texts, second_texts)
    return np.append(indices, MISSING_CODE)[first.codes], second.codes


def match_rows(
    first: pd.DataFrame, second: pd.DataFrame, keys: Sequence[str], is_exact: bool = False
) -> IntArray:
    """Return for each row of `first` the index of the first row of `second` with equal `keys`.

    An unmatched row gets the missing code. Unless `is_exact`, different spellings of a value match.
    """
    codes, second_codes = zip(*(encode_key(first[key], second[key], is_exact) for key in keys), strict=True)
    index = pd.MultiIndex.from_arrays(second_codes)
    check_cancelled()
    usable = np.flatnonzero(~index.duplicated() & (np.min(second_codes, axis=0) != MISSING_CODE))
    return np.append(usable, MISSING_CODE)[index[usable].get_indexer(pd.MultiIndex.from_arrays(codes))]


def suggest_keys(first: pd.DataFrame, second: pd.DataFrame) -> tuple[str, ...]:
    """Return a key among the columns of `first`, all of which `second` has. It is empty if none is safe."""
    row_numbers = [name for name in second if _ROW_NUMBER_NAME.fullmatch(name) and _is_serial(second[name])]
    first, second = first.drop(columns=row_numbers, errors="ignore"), second.drop(columns=row_numbers)
    if first.columns.empty or second.empty:
        return ()
    leading = second.columns[0]
    nominal = [name for name, values in first.items() if not is_numeric(values)]
    distinct_fractions = first.nunique() / first.count().clip(lower=1)
    identifiers = [
        name
        for name, fraction in distinct_fractions.items()
        if (is_identifier_name(name) and fraction >= MIN_DISTINCT_FRACTION)
        or (name in nominal and fraction == 1 and second[name].dropna().is_unique)
    ]
    if specific := [name for name in identifiers if not _is_serial(first[name], second[name])]:
        return (max(specific, key=lambda name: (is_identifier_name(name), distinct_fractions[name])),)
    candidates = [[name] for name in identifiers]
    if len(nominal) > 1 and not (first.duplicated(nominal).any() or second.duplicated(nominal).any()):
        candidates.append(nominal)  # such as a first name and a surname
    if leading in first and (is_identifier_name(leading) or _is_lookup_key(first[leading], second)):
        candidates.append([leading])
    return next((tuple(keys) for keys in candidates if not _is_contradicted(first, second, keys)), ())


def find_unique_key(first: pd.DataFrame, second: pd.DataFrame) -> tuple[str, ...]:
    """The column of `first` that is unique in `second` and matches most rows exactly, or else all of them."""

    def count_matches(keys: tuple[str, ...]) -> int:
        return int((match_rows(first, second, keys, is_exact=True) != MISSING_CODE).sum())

    unique = [(name,) for name in first if second[name].dropna().is_unique]
    return max(unique, key=count_matches, default=tuple(first))


def _is_lookup_key(values: pd.Series, second: pd.DataFrame) -> bool:
    """Whether `second`, which starts with this column, has a row per value, such as a city or a year."""
    if any(map(is_identifier_name, second.columns[1:])):
        return False  # its rows are individuals, whose identifier the first table lacks
    non_missing = values.dropna()
    matched = non_missing[encode_key(non_missing, second.iloc[:, 0])[0] != MISSING_CODE]
    is_mostly_distinct = 2 * non_missing.nunique() > len(non_missing)
    if not is_numeric(non_missing):
        return matched.is_unique or not is_mostly_distinct  # two people can share a name
    if (non_missing % 1).any():
        return False
    return (non_missing.is_unique and len(non_missing) >= 20) or (
        len(matched) == len(non_missing) and not is_mostly_distinct
    )


def _is_contradicted(first: pd.DataFrame, second: pd.DataFrame, keys: Sequence[str]) -> bool:
    """Whether most pairs of rows that `keys` match differ in every other shared column."""
    rows = match_rows(first, second, keys)
    is_matched = rows != MISSING_CODE
    others = [encode_key(first[name], second[name]) for name in first if name not in keys]
    if not others or not is_matched.any():
        return False
    agrees = [codes[is_matched] == second_codes[rows[is_matched]] for codes, second_codes in others]
    return bool(np.any(agrees, axis=0).mean() < 0.5)


def _is_serial(*columns: pd.Series) -> bool:
    """Whether each column holds consecutive numbers from 0 or 1, as any two numbered lists do."""
    return all(
        is_numeric(values) and values.min() in (0, 1) and values.max() - values.min() + 1 == values.nunique()
        for values in columns
    )
