"""Apriori (Agrawal and Srikant, 1994) and MS-Apriori (Liu, Hsu and Ma, 1999).

    for k = 1, 2, ... while there are candidates:
        C[k] = every item if k = 1, else L[k-1] joined with itself      generate_candidates
        remove each c from C[k] that has a (k-1)-subset not in L[k-1]   prune_candidates
        σ(c) = the number of transactions that contain c                count_support
        L[k] = {c in C[k] with σ(c) ≥ minsup}                           select_frequent

    Symbol   Meaning                       In the code
    k        itemset length                `Level.length`
    C[k]     candidate k-itemsets          `candidates`, one row each, in batches
    L[k]     frequent k-itemsets           `result.levels[k - 1].itemsets`
    σ(c)     support count of c            `support_counts`
    minsup   minimum support, as a count   `min_support_counts`, one for each item

MS-Apriori gives each item its own minimum support, and an itemset must reach the lowest among its items.
Items are numbered by increasing minimum support, so that is the minimum of the itemset's first item.
Apriori is the special case in which all minimums are equal.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.association.baskets import Baskets, Counts
from core.association.budget import DEFAULT_BUDGET, Budget, BudgetExceededError
from core.association.itemsets import NOT_PRUNED, AprioriResult, LevelRecorder
from core.association.support_counting import BasketIndex, find_itemset, find_prefix_group_ends
from core.compiled import kernel
from core.data.encoding import BoolArray, IntArray
from core.progress import report_progress


def apriori(
    baskets: Baskets,
    min_support_counts: Counts,
    max_length: int | None = None,
    budget: Budget = DEFAULT_BUDGET,
) -> AprioriResult:
    """Find the frequent itemsets of `baskets` that have at most `max_length` items.

    `min_support_counts` holds each item's minimum support count, which is at least 1. If `budget` is
    exceeded, the result holds the completed levels and names the limit in `exceeded_limit`.
    """
    item_order = np.argsort(min_support_counts, kind="stable")
    result = AprioriResult(baskets.reorder_items(item_order), min_support_counts[item_order], levels=[])
    try:
        index = BasketIndex(result.baskets, result.is_seed & (max_length != 1), budget)
        while len(result.levels) != max_length:
            recorder = LevelRecorder()
            for candidates in generate_candidates(result, index.batch_size, budget):
                pruned_by = prune_candidates(candidates, result)
                support_counts = count_support(candidates, pruned_by, index)
                is_frequent = select_frequent(candidates, support_counts, result.min_support_counts)
                recorder.add_batch(candidates, pruned_by, support_counts, is_frequent)
                budget.check(itemsets=result.n_itemsets + recorder.n_frequent)
            if recorder.is_empty:
                break
            result.levels.append(recorder.build_level())
    except BudgetExceededError as error:
        return replace(result, exceeded_limit=error.limit)
    return result


def generate_candidates(result: AprioriResult, batch_size: int, budget: Budget) -> Iterator[IntArray]:
    """Yield the candidates of the level after those in `result`, in lexicographic order.

    The first level has every item. After that, each two frequent itemsets that differ only in their last
    item are joined. The total is checked against `budget` first, and then yielded `batch_size` at a time.
    """
    if not result.levels:
        yield np.arange(len(result.baskets.items), dtype=np.int32)[:, np.newaxis]
        return
    parents, join_counts = _plan_joins(result)
    offsets, n_candidates = np.cumsum(join_counts) - join_counts, int(join_counts.sum())
    budget.check(candidates=n_candidates + sum(level.n_candidates for level in result.levels[1:]))
    for start in range(0, n_candidates, batch_size):
        report_progress(start / n_candidates)
        parent = int(np.searchsorted(offsets, start, "right")) - 1
        size = min(batch_size, n_candidates - start)
        yield _join_parents(parents, join_counts, parent, start - offsets[parent], size)


def prune_candidates(candidates: IntArray, result: AprioriResult) -> IntArray:
    """Apply the Apriori principle: every subset of a frequent itemset is frequent.

    For each of `candidates`, return the position of an item whose removal leaves a subset that is
    infrequent in `result`, or NOT_PRUNED if there is none.
    """
    length = candidates.shape[1]
    if length == 1:
        return np.full(len(candidates), NOT_PRUNED, np.int32)
    if length == 2:  # only MS-Apriori joins a second item whose support can be below the pair's minimum
        is_pruned = result.baskets.counts[candidates[:, 1]] < result.min_support_counts[candidates[:, 0]]
        return np.where(is_pruned, 0, NOT_PRUNED).astype(np.int32)
    return _find_infrequent_subsets(candidates, result.levels[length - 2].itemsets, result.min_support_counts)


def count_support(candidates: IntArray, pruned_by: IntArray, index: BasketIndex) -> Counts:
    """Count the baskets in `index` that contain each of `candidates`. Those in `pruned_by` get 0."""
    if candidates.shape[1] == 1:
        return index.baskets.counts[candidates[:, 0]]
    is_retained, support_counts = pruned_by == NOT_PRUNED, np.zeros(len(candidates), np.int64)
    support_counts[is_retained] = index.count_baskets(candidates[is_retained])
    return support_counts


def select_frequent(candidates: IntArray, support_counts: Counts, min_support_counts: Counts) -> BoolArray:
    """Return a mask of the `candidates` whose `support_counts` reach their first item's minimum."""
    return support_counts >= min_support_counts[candidates[:, 0]]


def _plan_joins(result: AprioriResult) -> tuple[IntArray, Counts]:
    """Return the parent itemsets, and for each the number of following parents that it is joined with."""
    if len(result.levels) > 1:
        parents, can_be_first = result.levels[-1].itemsets, np.ones(1, bool)
    else:
        seeds = np.flatnonzero(result.is_seed).astype(np.int32)
        parents, can_be_first = seeds[:, np.newaxis], result.is_frequent_item[seeds]
    return parents, (find_prefix_group_ends(parents) - np.arange(1, len(parents) + 1)) * can_be_first


@kernel
def _join_parents(parents: IntArray, join_counts: Counts, parent: int, n_joined: int, size: int) -> IntArray:
    """Return `size` candidates, resuming at row `parent` of `parents` after its first `n_joined` joins."""
    candidates = np.empty((size, parents.shape[1] + 1), np.int32)
    for row in range(size):
        while n_joined == join_counts[parent]:
            parent, n_joined = parent + 1, 0
        n_joined += 1
        for position in range(parents.shape[1]):
            candidates[row, position] = parents[parent, position]
        candidates[row, -1] = parents[parent + n_joined, -1]
    return candidates


@kernel
def _find_infrequent_subsets(
    candidates: IntArray, frequent_itemsets: IntArray, min_support_counts: Counts
) -> IntArray:
    """Return for each candidate the first position whose removal gives none of `frequent_itemsets`."""
    pruned_by = np.full(len(candidates), NOT_PRUNED, np.int32)
    subset = np.empty(frequent_itemsets.shape[1], np.int32)
    for row, items in enumerate(candidates):
        # Without its first item an itemset can have a higher minimum, and then its absence proves nothing.
        start = 0 if min_support_counts[items[0]] == min_support_counts[items[1]] else 1
        for removed in range(start, len(items) - 2):  # removing either of the last two gives a parent
            for position in range(len(subset)):
                subset[position] = items[position + (position >= removed)]
            if find_itemset(frequent_itemsets, subset) < 0:
                pruned_by[row] = removed
                break
    return pruned_by
