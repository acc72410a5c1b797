"""The itemset lattice of a few items, with Apriori's outcome for each subset."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.association.apriori import count_support, prune_candidates, select_frequent
from core.association.itemsets import AprioriResult, CandidateStatus, get_statuses
from core.association.support_counting import BasketIndex


@dataclass(frozen=True)
class LatticeNode:
    """One subset of the lattice's items."""

    positions: tuple[int, ...]  # indices into the lattice's items
    status: CandidateStatus | None = None  # None if it was not a candidate
    support_count: int | None = None  # None if it was not counted
    pruned_by: tuple[int, ...] | None = None  # the `positions` of its infrequent subset


def build_lattice(result: AprioriResult, items: Sequence[int]) -> list[LatticeNode]:
    """Return a node for each non-empty subset of `items`, which are increasing codes of `result.baskets`."""
    index = BasketIndex(result.baskets, np.isin(np.arange(len(result.baskets.items)), items))

    def build_node(positions: tuple[int, ...]) -> LatticeNode:
        candidates = np.array([[items[position] for position in positions]], np.int32)
        if not result.is_candidate(candidates[0]):
            return LatticeNode(positions)
        pruned_by = prune_candidates(candidates, result)
        support_counts = count_support(candidates, pruned_by, index)
        is_frequent = select_frequent(candidates, support_counts, result.min_support_counts)
        status, removed = CandidateStatus(get_statuses(pruned_by, is_frequent)[0]), pruned_by[0]
        if status == CandidateStatus.PRUNED:
            return LatticeNode(positions, status, pruned_by=positions[:removed] + positions[removed + 1 :])
        return LatticeNode(positions, status, int(support_counts[0]))

    indices = range(len(items))
    return [build_node(positions) for length in indices for positions in combinations(indices, length + 1)]


def suggest_lattice_items(result: AprioriResult, max_items: int) -> list[int]:
    """Return up to `max_items` codes: those of a pruned candidate in `result`, then the most frequent."""
    first_pruned = [
        level.examples.itemsets[level.examples.statuses == CandidateStatus.PRUNED][:1].ravel()
        for level in result.levels[2:max_items]
    ]
    pruned_items = next((items for items in first_pruned if len(items)), np.empty(0, int))
    frequent_items = result.baskets.rank_items()[:max_items]
    return sorted([*dict.fromkeys([*pruned_items.tolist(), *frequent_items.tolist()])][:max_items])
