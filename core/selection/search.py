"""Best-first and greedy search over subsets of attributes (Kohavi and John, 1997)."""

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from core.data.encoding import FloatArray
from core.progress import check_cancelled

MIN_GAIN = 1e-5  # by which best-first search requires an added attribute to raise the merit
MERIT_DECIMALS = 12  # merits that differ by rounding error are tied

type Subset = tuple[int, ...]  # attribute indices, in ascending order


class SubsetEvaluator(Protocol):
    """Scores subsets of attributes. A higher merit is better."""

    def compute_merit(self, subset: Subset) -> float:
        """Return the merit of `subset`."""

    def compute_toggled_merits(self, subset: Subset, attributes: Sequence[int]) -> FloatArray:
        """Return the merit of `toggle_attribute(subset, attribute)` for each of `attributes`."""


@dataclass(frozen=True)
class SearchStep:
    """One expansion: each of `attributes` was added to `subset` or removed from it, which gave `merits`."""

    subset: Subset
    merit: float
    attributes: np.ndarray
    merits: FloatArray
    best_subset: Subset  # after this step
    best_merit: float
    stale_count: int  # consecutive steps, up to this one, that found no better subset


@dataclass(frozen=True)
class SearchResult:
    """The best `subset`, its `merit`, and the `steps` that found it."""

    subset: Subset
    merit: float
    steps: tuple[SearchStep, ...]
    evaluation_count: int


def toggle_attribute(subset: Subset, attribute: int) -> Subset:
    """Return `subset` without `attribute` if it has it, and otherwise with it."""
    return tuple(sorted(set(subset) ^ {attribute}))


def search_best_first(
    evaluator: SubsetEvaluator, attribute_count: int, direction: str, max_stale: int
) -> SearchResult:
    """Expand the best open subset until `max_stale` consecutive expansions find no better one.

    `direction` is "forward", "backward" or "both". At most `max_stale` subsets stay open.
    """
    best, best_merit = _evaluate_start(evaluator, attribute_count, direction)
    open_subsets, steps, stale_count = [(best_merit, best)], list[SearchStep](), 0
    counter = _EvaluationCounter(best, attribute_count + 1)
    while open_subsets and stale_count < max_stale:
        merit, subset = open_subsets.pop(0)
        attributes, merits = _expand_subset(evaluator, subset, attribute_count, direction)
        counter.count_expansion(subset, attributes)
        members, stale_count = set(subset), stale_count + 1
        for attribute, new_merit in zip(attributes, merits.tolist(), strict=True):
            if len(open_subsets) < max_stale or new_merit > open_subsets[-1][0]:
                insort(
                    open_subsets, (new_merit, toggle_attribute(subset, attribute)), key=lambda pair: -pair[0]
                )
                del open_subsets[max_stale:]
            if attribute in members:
                is_better = (new_merit, len(best)) > (best_merit, len(subset) - 1)
            else:
                is_better = new_merit - best_merit > MIN_GAIN
            if is_better:
                best, best_merit, stale_count = toggle_attribute(subset, attribute), new_merit, 0
        steps.append(
            SearchStep(subset, merit, np.array(attributes, int), merits, best, best_merit, stale_count)
        )
    return SearchResult(best, best_merit, tuple(steps), counter.count)


def search_greedily(evaluator: SubsetEvaluator, attribute_count: int, direction: str) -> SearchResult:
    """Make the best single change in `direction` until none helps. In a tie, the smaller subset wins."""
    best, best_merit = _evaluate_start(evaluator, attribute_count, direction)
    steps = list[SearchStep]()
    while not steps or not steps[-1].stale_count:
        subset, merit = best, best_merit
        attributes, merits = _expand_subset(evaluator, subset, attribute_count, direction)
        members = set(subset)
        for attribute, new_merit in zip(attributes, merits.tolist(), strict=True):
            if new_merit > best_merit or (new_merit == best_merit and attribute in members):
                best, best_merit = toggle_attribute(subset, attribute), new_merit
        steps.append(
            SearchStep(
                subset, merit, np.array(attributes, int), merits, best, best_merit, int(best == subset)
            )
        )
    return SearchResult(best, best_merit, tuple(steps), sum(len(step.merits) for step in steps))


def _evaluate_start(evaluator: SubsetEvaluator, attribute_count: int, direction: str) -> tuple[Subset, float]:
    subset = tuple(range(attribute_count)) if direction == "backward" else ()
    return subset, float(np.round(evaluator.compute_merit(subset), MERIT_DECIMALS))


def _expand_subset(
    evaluator: SubsetEvaluator, subset: Subset, attribute_count: int, direction: str
) -> tuple[list[int], FloatArray]:
    """Return the attributes that `direction` allows to be toggled in `subset`, and the resulting merits."""
    check_cancelled()
    additions = [] if direction == "backward" else sorted(set(range(attribute_count)) - set(subset))
    attributes = additions if direction == "forward" else [*additions, *subset]
    return attributes, np.round(evaluator.compute_toggled_merits(subset, attributes), MERIT_DECIMALS)


class _EvaluationCounter:
    """Counts as Weka reports it: the misses of a lookup cache that is cleared when it exceeds `capacity`."""

    def __init__(self, start: Subset, capacity: int) -> None:
        self.count, self._insert_count, self._capacity = int(bool(start)), 0, capacity
        self._cached_masks = {self._to_mask(start)}

    def count_expansion(self, subset: Subset, attributes: Sequence[int]) -> None:
        parent_mask = self._to_mask(subset)
        for attribute in attributes:
            if (mask := parent_mask ^ (1 << attribute)) not in self._cached_masks:
                if self._insert_count > self._capacity:
                    self._cached_masks, self._insert_count = set(), 0
                self._cached_masks.add(mask)
                self.count, self._insert_count = self.count + 1, self._insert_count + 1

    @staticmethod
    def _to_mask(subset: Subset) -> int:
        return sum(1 << attribute for attribute in subset)
