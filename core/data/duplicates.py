"""Duplicate rows, and whether they are copies or independent instances that are equal by chance.

Rows are compared through 64-bit hashes. A row's hash is a sum with one term for each column, so the hash
without one column takes a single subtraction.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from core.data.encoding import IntArray, is_numeric

type Hashes = NDArray[np.uint64]

SIGNIFICANT_FRACTION = 0.05  # of the rows; fewer than this cannot add five points of accuracy
MIN_REPEATED_GROUPS = 12  # by chance, this many group sizes are all even in at most one of 4,096 tables
MIN_DISTINCT_ROWS = 8  # fewer could be all the combinations that can occur
MIN_COPIES = 3
BLOCK_LENGTH = 12  # consecutive rows that must recur in order to count as a pasted block
MIN_ISOLATED_REPEATS = 5  # fewer are expected by chance in a table that has near matches
COMMON_VALUE_FRACTION = 0.1  # a near match counts in full if the value it lacks is at least this frequent
IDENTIFIER_FRACTION = 0.95  # of distinct values, from which a column may label each copy differently


@dataclass(frozen=True, eq=False)
class Duplicates:
    """The rows that repeat an earlier row, and the groups that they form."""

    count: int  # rows that repeat an earlier one
    rows: IntArray  # their positions
    by_chance: bool  # independent rows with these columns would be equal about as often
    groups: (
        IntArray  # for each row, a number that it shares only with its copies, in order of first occurrence
    )
    ignored_columns: tuple[str, ...] = ()  # identifiers, in which the rows may differ


def duplicate_rows(table: pd.DataFrame) -> Duplicates:
    """Find the rows that equal an earlier row in every column.

    Parameters
    ----------
    table : DataFrame
        The rows to compare. Missing values are equal to each other.
    """
    columns = [_factorize_values(values) for _, values in table.items()]
    return _analyse_groups(columns, _factorize_values(_hash_rows(columns, len(table))))


def may_have_copies(codes: IntArray) -> bool:
    """Return False if `find_copies` cannot find copies among the encoded attributes `codes`, [column, row].

    This necessary condition needs one sort and no factorisation, so it is many times faster.
    """
    row_count = codes.shape[1]
    # A column has at most max + 2 values, with the code for missing. Possible identifiers are omitted.
    columns = (column for column in codes if column.max(initial=0) + 2 < IDENTIFIER_FRACTION * row_count)
    hashes = np.sort(_hash_rows(columns, row_count))
    # A group of equal rows has at most twice as many rows as repeats.
    return bool(2 * np.count_nonzero(hashes[1:] == hashes[:-1]) > SIGNIFICANT_FRACTION * row_count)


def find_copies(
    table: pd.DataFrame, target: str | None, identifiers: Collection[str] = ()
) -> Duplicates | None:
    """Find copied rows in `table`. Return None if they are too few to inflate a score, or due to chance.

    Copies may differ in the columns `identifiers`, and in any column other than `target` whose text or
    integers are nearly all distinct.
    """
    columns: list[IntArray] = []
    ignored, hashes = [], np.zeros(len(table), np.uint64)
    for name, values in table.items():
        codes = _factorize_values(values)
        if name != target and (name in identifiers or _is_identifier(values, codes)):
            ignored.append(str(name))
            continue
        hashes += _hash_column(codes, len(columns))
        columns.append(codes)
        # Further columns can only separate rows, so a wide table is usually cleared by its first few.
        is_checkpoint = len(columns) >= 4 and len(columns).bit_count() == 1
        if is_checkpoint and not _is_significant(_factorize_values(hashes)):
            return None
    if len(columns) < 2 or not _is_significant(_factorize_values(hashes)):
        return None
    # Rows whose attributes are all missing are equal without being copies, so each gets its own hash.
    attributes = table.drop(columns=[*ignored, target], errors="ignore")
    is_blank = attributes.isna().to_numpy().all(axis=1)
    hashes += _hash_column(np.cumsum(is_blank) * is_blank, len(columns))
    if not _is_significant(groups := _factorize_values(hashes)):
        return None
    duplicates = _analyse_groups(columns, groups, tuple(ignored))
    # In a small table a measurement is often all distinct too, so ignoring a column takes more evidence.
    min_count = MIN_ISOLATED_REPEATS if ignored else MIN_COPIES
    return None if duplicates.by_chance or duplicates.count < min_count else duplicates


def select_copies(copies: Duplicates, positions: np.ndarray) -> Duplicates | None:
    """Restrict `copies` to the rows at `positions`. Return None if too few remain to inflate a score."""
    if not _is_significant(groups := _factorize_values(copies.groups[positions])):
        return None
    rows = np.flatnonzero(pd.Index(groups).duplicated()).astype(np.int32)
    return Duplicates(len(rows), rows, False, groups, copies.ignored_columns)


def group_equal_rows(columns: Iterable[np.ndarray | pd.Series], row_count: int) -> IntArray:
    """Return a group index for each of the `row_count` rows of `columns`, in order of first occurrence."""
    return _factorize_values(_hash_rows(map(_factorize_values, columns), row_count))


def _is_identifier(values: pd.Series, codes: IntArray) -> bool:
    if codes.max(initial=-1) + 1 < IDENTIFIER_FRACTION * len(codes):
        return False
    return not (is_numeric(values) and (np.modf(values.to_numpy(float, na_value=0))[0] != 0).any())


def _is_significant(groups: IntArray) -> bool:
    sizes = np.bincount(groups)
    return bool(sizes[sizes > 1].sum() > SIGNIFICANT_FRACTION * len(groups))


def _analyse_groups(
    columns: Sequence[IntArray], groups: IntArray, ignored: tuple[str, ...] = ()
) -> Duplicates:
    is_repeat = pd.Index(groups).duplicated()
    rows = np.flatnonzero(is_repeat).astype(np.int32)
    if not len(rows):
        return Duplicates(0, rows, False, groups, ignored)
    sizes = np.bincount(groups)
    factor = int(np.gcd.reduce(sizes)) if len(sizes) >= MIN_REPEATED_GROUPS else 1
    if not _are_equal_by_chance([codes[~is_repeat] for codes in columns], sizes // factor):
        return Duplicates(len(rows), rows, False, groups, ignored)
    # Chance explains equal rows, but not a table that occurs `factor` times, nor a repeated block of rows.
    # Rows that were already equal in the original stay in separate groups.
    if factor > 1:
        occurrences = pd.Series(groups).groupby(groups).cumcount().to_numpy() % (sizes // factor)[groups]
        groups = group_equal_rows([groups, occurrences], len(groups))
    else:
        groups = _group_repeated_blocks(groups, sizes)
    if not _is_significant(groups):
        return Duplicates(len(rows), rows, True, np.arange(len(groups), dtype=np.int32), ignored)
    rows = np.flatnonzero(pd.Index(groups).duplicated()).astype(np.int32)
    return Duplicates(len(rows), rows, False, groups, ignored)


def _group_repeated_blocks(groups: IntArray, sizes: np.ndarray) -> IntArray:
    """Group each row of a block that recurs in the same order with the same row of the first occurrence."""
    row_count = len(groups)
    originals = np.arange(row_count, dtype=np.int32)
    if len(sizes) < MIN_REPEATED_GROUPS:
        return originals
    windows = sliding_window_view(groups, BLOCK_LENGTH)
    blocks = _factorize_values(_hash_rows(windows.T, len(windows)))
    # A row that equals the one before it is no evidence, since a sorted table is full of those.
    surprisals = np.log(row_count / sizes[groups]) * (np.diff(groups, prepend=-1) != 0)
    # Among all pairs of blocks, such a match arises by chance in fewer than one of 1,000 tables.
    is_improbable = sliding_window_view(surprisals, BLOCK_LENGTH).sum(axis=1) > np.log(1000 * row_count**2)
    is_repeat = pd.Index(blocks).duplicated()
    starts = np.flatnonzero(is_repeat & is_improbable)
    first_starts = np.flatnonzero(~is_repeat)[blocks[starts]]
    for offset in range(BLOCK_LENGTH):
        originals[starts + offset] = first_starts + offset
    while not np.array_equal(originals, roots := originals[originals]):
        originals = roots
    return _factorize_values(originals)


def _are_equal_by_chance(distinct_rows: Sequence[IntArray], sizes: np.ndarray) -> bool:
    """`distinct_rows` holds each row once, column by column, and `sizes` how often it occurs.

    Chance explains the duplicates if shuffling each column gives half as many, as in a table with few value
    combinations. It also does if they lie in dense regions, as with correlated columns: such a row has near
    matches, whereas a copy is usually isolated.
    """
    row_count, repeats = int(sizes.sum()), sizes - 1
    if not repeats.any() or len(sizes) < MIN_DISTINCT_ROWS:
        return True
    columns = list(_merge_redundant_columns(distinct_rows))
    if 2 * _count_shuffled_duplicates(columns, sizes) >= repeats.sum():
        return True
    is_isolated = _count_near_matches(columns, sizes) < 0.5
    if repeats[is_isolated].sum() < MIN_ISOLATED_REPEATS and np.mean(~is_isolated) > 0.1:
        return True
    isolated_count, duplicated_count = sizes[is_isolated & (sizes > 1)].sum(), sizes[sizes > 1].sum()
    return bool(isolated_count <= min(SIGNIFICANT_FRACTION * row_count, duplicated_count / 2))


def _merge_redundant_columns(columns: Sequence[IntArray]) -> Iterator[IntArray]:
    """Treat adjacent columns that encode one attribute, such as one-hot indicators, as one column."""
    merged = columns[0]
    for codes in columns[1:]:
        value_count = max(int(merged.max()), int(codes.max())) + 1
        joint = _factorize_values(merged.astype(np.int64) * value_count + codes)
        # Together they have at most one value more than either has alone.
        if joint.max() <= value_count < len(codes) / 2:
            merged = joint
        else:
            yield merged
            merged = codes
    yield merged


def _count_shuffled_duplicates(columns: Sequence[IntArray], sizes: np.ndarray) -> int:
    rng, row_count = np.random.default_rng(0), int(sizes.sum())

    def shuffle_column(codes: IntArray) -> np.ndarray:
        cells = np.repeat(codes, sizes)
        if 2 * codes.max() >= len(codes) >= MIN_REPEATED_GROUPS:
            # In a continuous column, a value that only one distinct row has would explain its own copies.
            is_unique = (np.bincount(codes) == 1)[cells]
            cells[is_unique] = len(codes) + np.arange(is_unique.sum())
        return rng.permutation(cells)

    return row_count - len(pd.unique(_hash_rows(map(shuffle_column, columns), row_count)))


def _count_near_matches(columns: Sequence[IntArray], sizes: np.ndarray) -> np.ndarray:
    """For each distinct row, the rows that differ from it in one column.

    They count by the chance that they had its value there, so not at all if that value is unique.
    """
    hashes, counts = _hash_rows(columns, len(sizes)), np.zeros(len(sizes))
    for index, codes in enumerate(columns):
        neighbourhoods = _factorize_values(hashes - _hash_column(codes, index))
        value_fractions = (np.bincount(codes)[codes] - 1) / len(codes)
        weights = np.minimum(value_fractions / COMMON_VALUE_FRACTION, 1)
        counts += weights * (np.bincount(neighbourhoods, sizes)[neighbourhoods] - sizes)
    return counts


def _hash_rows(columns: Iterable[np.ndarray], row_count: int) -> Hashes:
    hashes = np.zeros(row_count, np.uint64)
    for index, codes in enumerate(columns):
        hashes += _hash_column(codes, index)
    return hashes


def _hash_column(codes: np.ndarray, index: int) -> Hashes:
    """`codes` times an odd pseudo-random multiplier that depends on the column's `index`, modulo 2⁶⁴."""
    multiplier = pd.util.hash_array(np.array([index + 1], np.uint64)) | np.uint64(1)
    return codes.astype(np.uint64) * multiplier


def _factorize_values(values: np.ndarray | pd.Series) -> IntArray:
    """Number the distinct values from 0, in order of first occurrence. Missing counts as one value."""
    return pd.factorize(values, use_na_sentinel=False)[0].astype(np.int32)
