"""Support counting on bitsets, with one bit for each basket, and look-ups in sorted arrays of itemsets."""

import numpy as np

from core.association.baskets import NO_ITEM, Baskets, Counts
from core.association.budget import DEFAULT_BUDGET, Budget
from core.compiled import kernel
from core.data.bitset import RowSet, count_bits, count_intersection
from core.data.encoding import BoolArray, IntArray

_SCAN_COST = 3  # the time to read one item of one basket, in operations on a 64-bit word


class BasketIndex:
    """An inverted index of `baskets`: `bits[slots[item]]` is the bitset of those that contain the item.

    Only the items in the mask `is_indexed` get a bitset. Memory and counting steps are limited by `budget`.
    """

    def __init__(self, baskets: Baskets, is_indexed: BoolArray, budget: Budget = DEFAULT_BUDGET) -> None:
        n_indexed, n_words = int(is_indexed.sum()), (len(baskets) + 63) // 64
        budget.check(megabytes=8 * n_indexed * n_words >> 20)
        self.baskets, self.budget, self.n_steps = baskets, budget, 0
        self.slots = np.where(is_indexed, np.cumsum(is_indexed) - 1, NO_ITEM).astype(np.int32)
        self.bits = np.zeros((n_indexed, n_words), np.uint64)
        _set_bits(self.bits, self.slots, baskets.starts, baskets.members)
        # Bounds the time between two checks of cancellation and of the budget.
        self.batch_size = min(max(100_000_000 // (n_words + 1), 1_000), 100_000)

    def count_baskets(self, itemsets: IntArray) -> Counts:
        """Return the support counts of `itemsets`. It is fastest if those with one prefix are adjacent."""
        counts, starts, members = np.empty(len(itemsets), np.int64), self.baskets.starts, self.baskets.members
        for start in range(0, len(itemsets), self.batch_size):
            rows = slice(start, start + self.batch_size)
            batch = np.ascontiguousarray(itemsets[rows])
            self.n_steps += _count_baskets(batch, self.bits, self.slots, starts, members, counts[rows])
            self.budget.check(steps=self.n_steps)
        return counts


@kernel
def intersect_items(selected: RowSet, itemset: IntArray, bits: RowSet, slots: IntArray) -> None:
    """Clear from `selected` the baskets that lack an item of `itemset`. See BasketIndex for the rest."""
    for item in itemset:
        if item != NO_ITEM:
            item_bits = bits[slots[item]]
            for word in range(len(selected)):
                selected[word] &= item_bits[word]


@kernel
def find_itemset(sorted_itemsets: IntArray, query: IntArray) -> int:
    """Return the row of `query` in the lexicographically `sorted_itemsets`, or -1, by binary search."""
    low, high = 0, len(sorted_itemsets)
    while low < high:
        middle, difference = (low + high) // 2, 0
        for position in range(len(query)):
            difference = sorted_itemsets[middle, position] - query[position]
            if difference:
                break
        if difference == 0:
            return middle
        low, high = (middle + 1, high) if difference < 0 else (low, middle)
    return -1


@kernel
def find_itemsets(sorted_itemsets: IntArray, queries: IntArray) -> Counts:
    """Return the row in `sorted_itemsets` of each row of `queries`, or -1."""
    indices = np.empty(len(queries), np.int64)
    for row in range(len(queries)):
        indices[row] = find_itemset(sorted_itemsets, queries[row])
    return indices


@kernel
def find_prefix_group_ends(itemsets: IntArray) -> Counts:
    """Return for each of `itemsets` the exclusive end of the run that differs only in the last item."""
    ends = np.arange(1, len(itemsets) + 1)
    for row in range(len(itemsets) - 2, -1, -1):
        has_same_prefix = True
        for position in range(itemsets.shape[1] - 1):
            has_same_prefix &= itemsets[row, position] == itemsets[row + 1, position]
        if has_same_prefix:
            ends[row] = ends[row + 1]
    return ends


@kernel
def _set_bits(bits: RowSet, slots: IntArray, starts: Counts, members: IntArray) -> None:
    for basket in range(len(starts) - 1):
        for item in members[starts[basket] : starts[basket + 1]]:
            if slots[item] != NO_ITEM:
                bits[slots[item], basket // 64] |= np.uint64(1) << np.uint64(basket % 64)


@kernel
def _count_baskets(
    itemsets: IntArray, bits: RowSet, slots: IntArray, starts: Counts, members: IntArray, counts: Counts
) -> int:
    """Write the support counts of `itemsets` to `counts`, and return the number of steps taken.

    For each prefix group, find the baskets that contain the prefix. If they are few, scan their items;
    otherwise intersect them with the bitset of each last item.
    """
    n_words, mean_size = bits.shape[1], len(members) // (len(starts) - 1) + 1
    prefix_bits, item_counts = np.empty(n_words, np.uint64), np.zeros(len(slots), np.int64)
    ends, start, n_steps = find_prefix_group_ends(itemsets), 0, 0
    while start < len(itemsets):
        end = ends[start]
        prefix_bits[:] = ~np.uint64(0)
        intersect_items(prefix_bits, itemsets[start, :-1], bits, slots)
        bitset_cost = (end - start) * n_words
        scan_cost = _SCAN_COST * count_intersection(prefix_bits, prefix_bits) * mean_size
        if scan_cost < bitset_cost and itemsets.shape[1] > 1:
            for row in range(start, end):
                item_counts[itemsets[row, -1]] = 0
            _add_item_counts(prefix_bits, starts, members, item_counts)
            for row in range(start, end):
                counts[row] = item_counts[itemsets[row, -1]]
        else:
            for row in range(start, end):
                counts[row] = count_intersection(prefix_bits, bits[slots[itemsets[row, -1]]])
        n_steps += min(bitset_cost, scan_cost) + n_words * itemsets.shape[1]
        start = end
    return n_steps


@kernel
def _add_item_counts(selected: RowSet, starts: Counts, members: IntArray, item_counts: Counts) -> None:
    """Add the items of the `selected` baskets to `item_counts`."""
    for word_index, word in enumerate(selected):
        while word:
            higher_bits = word & (word - np.uint64(1))  # clears the lowest set bit
            basket = 64 * word_index + count_bits((word ^ higher_bits) - np.uint64(1))
            for member in range(starts[basket], starts[basket + 1]):
                item_counts[members[member]] += 1
            word = higher_bits
