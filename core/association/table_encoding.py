"""Encode a table's rows as baskets: each "column = value" is an item, and numeric columns are binned."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from core.association.baskets import NO_ITEM, Baskets
from core.data.encoding import EncodedTable, FloatArray, IntArray, encode_table
from core.prepare.binning import assign_bins, find_equal_frequency_cuts, make_bin_labels
from core.progress import iterate_cancellably

ONLY, AND_BELOW, AND_ABOVE = range(3)  # the extent of a condition on a bin

_PRESENT, _ABSENT = {"1", "1.0", "true"}, {"0", "0.0", "false"}


@dataclass(frozen=True)
class Bins:
    """The discretisation of a numeric column. It gives one item for each of `names`, which may be empty."""

    cuts: FloatArray
    names: list[str]

    @classmethod
    def from_cuts(cls, cuts: FloatArray) -> Self:
        """Return the bins between `cuts`. Without cuts there are none."""
        return cls(cuts, make_bin_labels(cuts) if len(cuts) else [])


@dataclass(frozen=True)
class ItemEncoder:
    """The items of a table's columns, numbered consecutively by column."""

    names: tuple[str, ...]
    offsets: IntArray  # the items of column c are range(offsets[c], offsets[c + 1])
    bins: dict[int, Bins]  # by the index of each numeric column

    @classmethod
    def from_table(cls, table: EncodedTable, find_bins: Callable[[int], Bins]) -> Self:
        """Enumerate the items of `table`. `find_bins` is called with the index of each numeric column."""
        columns = iterate_cancellably(enumerate(table.columns))
        bins = {index: find_bins(index) for index, column in columns if not column.is_nominal}
        names_by_column = [
            [f"{column.name} {name}" for name in bins[index].names]
            if column.categories is None
            else [f"{column.name} = {category}" for category in column.categories]
            for index, column in enumerate(table.columns)
        ]
        offsets = np.cumsum([0, *map(len, names_by_column)], dtype=np.int32)
        return cls(tuple(name for names in names_by_column for name in names), offsets, bins)

    def encode_rows(self, table: EncodedTable, rows: IntArray) -> IntArray:
        """Return the item of each cell in `rows` of `table`, as [row, column]. Missing values are NO_ITEM."""
        items = np.full((len(rows), len(table.columns)), NO_ITEM, np.int32)
        for column in iterate_cancellably(np.flatnonzero(np.diff(self.offsets)).tolist()):
            codes = table.cells.codes[column, rows]
            if column in self.bins:
                codes = assign_bins(table.numbers(column, rows), self.bins[column].cuts)
            items[:, column] = np.where(codes < 0, NO_ITEM, codes + self.offsets[column])
        return items

    def build_baskets(self, row_items: IntArray) -> Baskets:
        """Return a basket for each row of `row_items`, the output of `encode_rows`."""
        return Baskets.from_codes(self.names, np.full(len(row_items), row_items.shape[1]), row_items.ravel())

    def get_columns(self, items: IntArray) -> IntArray:
        """Return the column index of each of `items`."""
        return (np.searchsorted(self.offsets, items, "right") - 1).astype(np.int32)

    def get_item_ranges(self, conditions: IntArray) -> tuple[IntArray, IntArray]:
        """Return the first and last item that satisfy each of `conditions`.

        A condition is coded as item + extent × the number of items.
        """
        extent, items = np.divmod(conditions, max(len(self.names), 1))
        columns = np.minimum(self.get_columns(items), len(self.offsets) - 2)
        first = np.where(extent == AND_BELOW, self.offsets[columns], items)
        last = np.where(extent == AND_ABOVE, self.offsets[columns + 1] - 1, items)
        return np.where(extent < 0, NO_ITEM, first), np.where(extent < 0, NO_ITEM, last)


def encode_table_as_baskets(
    frame: pd.DataFrame, bins: int, zero_is_absent: bool, first_is_absent: bool = False
) -> tuple[Baskets, frozenset[str]]:
    """Return a basket for each row of `frame`, and the names of the last column's items.

    A numeric column gets at most `bins` equal-frequency bins. With `zero_is_absent`, a 0/1 column is one
    item, named after the column. With `first_is_absent`, see `drop_first_values`.
    """
    binary_columns = set(find_binary_columns(frame)) if zero_is_absent else set()
    frame = frame.copy(deep=False)
    for name in binary_columns:
        true_values = [value for value in frame[name].dropna().unique() if str(value).lower() in _PRESENT]
        frame[name] = pd.Categorical.from_codes(np.where(frame[name].isin(true_values), 0, -1), ["1"])
    table = encode_table(drop_first_values(frame) if first_is_absent else frame)

    def find_bins(column: int) -> Bins:
        distinct = table.get_code_values(column)
        if len(distinct) <= bins:
            return Bins(distinct[:-1], [f"= {value:.15g}" for value in distinct])
        values = table.numbers(column, table.get_all_rows())
        return _simplify_bins(find_equal_frequency_cuts(values[~np.isnan(values)], bins), distinct)

    encoder = ItemEncoder.from_table(table, find_bins)
    names = list(encoder.names)
    for column, name in enumerate(frame.columns):
        if name in binary_columns:
            names[encoder.offsets[column]] = str(name)
    encoder = replace(encoder, names=tuple(names))
    baskets = encoder.build_baskets(encoder.encode_rows(table, table.get_all_rows()))
    return baskets, frozenset(names[encoder.offsets[-2] :])


def drop_first_values(frame: pd.DataFrame) -> pd.DataFrame:
    """Return `frame` with the first value of each nominal column missing, unless it is the only value."""
    frame = frame.copy(deep=False)
    for name, values in frame.select_dtypes("category").items():
        if len(values.cat.categories) > 1:
            frame[name] = values.cat.remove_categories(values.cat.categories[:1])
    return frame


def _simplify_bins(cuts: FloatArray, distinct: FloatArray) -> Bins:
    """Return equivalent bins with shorter names: "up to 2" for "up to 2.5", and "= 0" for a single value."""
    ends = np.searchsorted(distinct, cuts, "right")
    if (distinct % 1).any():
        cuts = np.array(
            [_round_cut(cut, *distinct[end - 1 : end + 1]) for cut, end in zip(cuts, ends, strict=True)]
        )
    else:
        cuts = np.floor(cuts)
    contents = zip(Bins.from_cuts(cuts).names, np.split(distinct, ends), strict=False)
    return Bins(cuts, [f"= {values[0]:.15g}" if len(values) == 1 else name for name, values in contents])


def _round_cut(cut: float, lower: float, upper: float = np.inf) -> float:
    """Round `cut` to the fewest decimals that keep it in [`lower`, `upper`)."""
    roundings = (round(cut, decimals) for decimals in range(16))
    return next((rounded for rounded in roundings if lower <= rounded < upper), cut)


def find_binary_columns(frame: pd.DataFrame) -> list[str]:
    """Return the columns of `frame` that contain only 0 and 1, or false and true."""
    distinct = ((name, values.dropna().unique()) for name, values in frame.items())
    return [
        name
        for name, values in distinct
        if len(values) <= 2 and {str(value).lower() for value in values} <= _PRESENT | _ABSENT
    ]


def is_binary_table(frame: pd.DataFrame) -> bool:
    """Return whether `frame` has only binary columns, except perhaps an identifier first and a class last."""
    binary = set(find_binary_columns(frame))
    return len(binary) >= 2 and binary >= set(frame.columns[1:-1]) and 2 * len(binary) > frame.shape[1]
