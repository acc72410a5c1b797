"""Transactions (baskets) of items, as integer codes."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.compiled import kernel
from core.data.encoding import IntArray
from core.errors import InputError

Counts = NDArray[np.int64]
NO_ITEM = -1  # also pads a short itemset in an array of longer ones

_EXPECTED_FORMAT = "Each element of baskets must be a list of items, as in [['tea', 'milk'], ['tea']]"


@dataclass(frozen=True, eq=False)
class Baskets:
    """A sparse basket-by-item matrix: basket b has the distinct codes members[starts[b]:starts[b + 1]]."""

    items: tuple[Hashable, ...]  # [code]
    starts: Counts
    members: IntArray

    @classmethod
    def from_codes(cls, items: Iterable[Hashable], sizes: np.ndarray, codes: np.ndarray) -> Self:
        """Split `codes`, which index `items`, into baskets of `sizes`. Duplicates and NO_ITEM are dropped."""
        items = tuple(items)
        return cls(items, *_drop_duplicates(sizes.astype(np.int64), codes.astype(np.int32), len(items)))

    @classmethod
    def from_lists(cls, baskets: Iterable[Iterable[Hashable]]) -> Self:
        """Encode `baskets`, numbering the items in order of appearance. None and NaN are not items."""
        try:
            lists = list(baskets)
            basket_types = set(map(type, lists))
            for basket_type in basket_types:
                if issubclass(basket_type, str | bytes | Mapping):
                    raise InputError(f"{_EXPECTED_FORMAT}; got a {basket_type.__name__}.")
            if not basket_types <= {list, tuple, set, frozenset}:
                lists = list(map(list, lists))
            sizes = np.fromiter(map(len, lists), np.int64, len(lists))  # type: ignore[arg-type]
            codes, items = pd.factorize(np.fromiter(chain.from_iterable(lists), object, sizes.sum()))
        except TypeError as error:
            raise InputError(f"{_EXPECTED_FORMAT}; {error}.") from None
        return cls.from_codes(items, sizes, codes)

    @classmethod
    def from_pairs(cls, basket_ids: pd.Series, items: pd.Series) -> Self:
        """Encode rows that each pair one of `basket_ids` with one of `items`, in any order."""
        basket_codes, _ = pd.factorize(basket_ids)
        codes, names = pd.factorize(items[basket_codes >= 0])
        basket_codes = basket_codes[basket_codes >= 0]
        order = np.argsort(basket_codes, kind="stable")
        return cls.from_codes(names.tolist(), np.bincount(basket_codes), codes[order])

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def counts(self) -> Counts:
        """[item]: its support count."""
        return np.bincount(self.members, minlength=len(self.items))

    @property
    def sizes(self) -> Counts:
        """[basket]: its number of items."""
        return np.diff(self.starts)

    def rank_items(self) -> Counts:
        """Return the item codes by decreasing support, with ties in code order."""
        return np.argsort(-self.counts, kind="stable")

    def reorder_items(self, order: np.ndarray) -> Self:
        """Return the same baskets, with item `order[i]` renumbered as i."""
        if (np.diff(order) > 0).all():
            return self
        items = tuple(self.items[item] for item in order)
        return type(self)(items, self.starts, np.argsort(order).astype(np.int32)[self.members])

    def get_names(self, itemset: Iterable[int]) -> list[str]:
        """Return the names of the codes in `itemset`, skipping NO_ITEM."""
        return [str(self.items[item]) for item in itemset if item != NO_ITEM]

    def get_basket(self, index: int) -> list[str]:
        """Return the item names of the basket at `index`."""
        return self.get_names(self.members[self.starts[index] : self.starts[index + 1]])


def stack_itemsets(blocks: list[IntArray]) -> IntArray:
    """Concatenate `blocks` of itemsets of different lengths, padding the shorter ones with NO_ITEM."""
    width = max((block.shape[1] for block in blocks), default=1)
    padded = [
        np.pad(block, ((0, 0), (0, width - block.shape[1])), constant_values=NO_ITEM) for block in blocks
    ]
    return np.concatenate([np.empty((0, width), np.int32), *padded])


@kernel
def _drop_duplicates(sizes: Counts, codes: IntArray, n_items: int) -> tuple[Counts, IntArray]:
    starts, members = np.zeros(len(sizes) + 1, np.int64), np.empty(len(codes), np.int32)
    last_basket = np.full(n_items, -1)
    n_read = n_written = 0
    for basket, size in enumerate(sizes):
        for item in codes[n_read : n_read + size]:
            if item != NO_ITEM and last_basket[item] != basket:
                last_basket[item] = basket
                members[n_written] = item
                n_written += 1
        n_read += size
        starts[basket + 1] = n_written
    return starts, members[:n_written]
