"""Apriori's result: the frequent itemsets of each length, and a sample of the candidates for explanations."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from core.association.baskets import Baskets, Counts
from core.association.support_counting import find_itemset
from core.data.encoding import BoolArray, IntArray

MAX_EXAMPLES = 200  # candidates of each status that a level retains
NOT_PRUNED = -1


class CandidateStatus(IntEnum):
    """The outcome for one candidate itemset."""

    FREQUENT = 0
    INFREQUENT = 1  # counted, and below the minimum support
    PRUNED = 2  # not counted, because a subset is infrequent


@dataclass(frozen=True)
class Candidates:
    """Candidate itemsets of one length, with the outcome of each. Indexing selects rows."""

    itemsets: IntArray  # [candidate, position]
    pruned_by: IntArray  # the position of the item whose removal gives an infrequent subset, or NOT_PRUNED
    support_counts: Counts  # 0 if pruned
    statuses: IntArray

    def __len__(self) -> int:
        return len(self.statuses)

    def __getitem__(self, rows: np.ndarray) -> Candidates:
        return Candidates(*(values[rows] for values in vars(self).values()))

    @staticmethod
    def concatenate(batches: list[Candidates]) -> Candidates:
        """Return the rows of all `batches`, in order."""
        fields = zip(*(vars(batch).values() for batch in batches), strict=True)
        return Candidates(*map(np.concatenate, fields))


@dataclass(frozen=True)
class Level:
    """The frequent itemsets of one length, in lexicographic order, and a summary of their candidates."""

    itemsets: IntArray  # [itemset, position]
    support_counts: Counts
    status_counts: Counts  # [CandidateStatus]: the number of candidates
    examples: Candidates  # the first MAX_EXAMPLES of each status

    @property
    def length(self) -> int:
        return self.itemsets.shape[1]

    @property
    def n_candidates(self) -> int:
        return int(self.status_counts.sum())


@dataclass(frozen=True)
class AprioriResult:
    """The levels that `apriori` completed."""

    baskets: Baskets  # with the items numbered by increasing minimum support
    min_support_counts: Counts  # [item]
    levels: list[Level]
    exceeded_limit: str | None = None  # describes the limit of the Budget that ended the search early

    @property
    def n_itemsets(self) -> int:
        return sum(len(level.itemsets) for level in self.levels)

    @property
    def is_frequent_item(self) -> BoolArray:
        """[item]: whether it reaches its own minimum support."""
        return self.baskets.counts >= self.min_support_counts

    @property
    def is_seed(self) -> BoolArray:
        """[item]: whether it reaches the minimum of a frequent item up to itself, and so can be joined."""
        minimums = np.where(self.is_frequent_item, self.min_support_counts, np.inf)
        return self.baskets.counts >= np.minimum.accumulate(minimums)

    def is_candidate(self, itemset: IntArray) -> bool:
        """Return whether `generate_candidates` produced `itemset` in a completed level."""
        if len(itemset) > len(self.levels):
            return False
        if len(itemset) <= 2:
            first, last = itemset[0], itemset[-1]
            return bool(first == last or (self.is_frequent_item[first] and self.is_seed[last]))
        parents = self.levels[len(itemset) - 2].itemsets
        return all(find_itemset(parents, np.delete(itemset, position)) >= 0 for position in (-1, -2))


def get_statuses(pruned_by: IntArray, is_frequent: BoolArray) -> IntArray:
    """Combine `pruned_by` and `is_frequent` into one CandidateStatus for each candidate."""
    counted_statuses = np.where(is_frequent, CandidateStatus.FREQUENT, CandidateStatus.INFREQUENT)
    return np.where(pruned_by == NOT_PRUNED, counted_statuses, CandidateStatus.PRUNED)


class LevelRecorder:
    """Accumulates the batches of one level, retaining only the frequent itemsets and the examples."""

    def __init__(self) -> None:
        self._frequent: list[Candidates] = []
        self._examples: list[Candidates] = []
        self._status_counts = np.zeros(len(CandidateStatus), np.int64)

    @property
    def is_empty(self) -> bool:
        return not self._frequent

    @property
    def n_frequent(self) -> int:
        return int(self._status_counts[CandidateStatus.FREQUENT])

    def add_batch(
        self, itemsets: IntArray, pruned_by: IntArray, support_counts: Counts, is_frequent: BoolArray
    ) -> None:
        """Record candidate `itemsets`, with the outputs of the prune, count and select steps."""
        batch = Candidates(itemsets, pruned_by, support_counts, get_statuses(pruned_by, is_frequent))
        rows_by_status = [np.flatnonzero(batch.statuses == status) for status in CandidateStatus]
        capacities = np.maximum(MAX_EXAMPLES - self._status_counts, 0)
        example_rows = [rows[:capacity] for rows, capacity in zip(rows_by_status, capacities, strict=True)]
        self._examples.append(batch[np.sort(np.concatenate(example_rows))])
        self._frequent.append(batch[rows_by_status[CandidateStatus.FREQUENT]])
        self._status_counts += [len(rows) for rows in rows_by_status]

    def build_level(self) -> Level:
        """Return the Level of the recorded batches, of which there must be at least one."""
        frequent, examples = Candidates.concatenate(self._frequent), Candidates.concatenate(self._examples)
        return Level(frequent.itemsets, frequent.support_counts, self._status_counts, examples)
