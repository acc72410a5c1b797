"""Rule generation: each split of a frequent itemset into an antecedent and a consequent."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Literal, Self

import numpy as np

from core.association.baskets import NO_ITEM, Baskets, Counts, stack_itemsets
from core.association.budget import DEFAULT_BUDGET, Budget, BudgetExceededError
from core.association.itemsets import AprioriResult, Level
from core.association.support_counting import BasketIndex, find_itemsets
from core.association.thresholds import MIN_CONFIDENCE, MIN_LIFT
from core.data.encoding import BoolArray, FloatArray, IntArray
from core.progress import iterate_batches, report_progress

Side = Literal["either", "left", "right"]
MEASURES = ("support", "confidence", "lift", "leverage", "conviction")

_BATCH_SIZE = 2_000  # itemsets


@dataclass(frozen=True)
class Rules:
    """Association rules antecedent → consequent, as parallel arrays. Indexing selects rules."""

    baskets: Baskets
    antecedent: IntArray  # [rule, position], padded with NO_ITEM
    consequent: IntArray
    count: Counts  # the support count of both sides together
    antecedent_count: Counts
    consequent_count: Counts
    exceeded_limit: str | None = None  # describes the limit of the Budget that ended the search early
    complete_length: int = 0  # every rule with at most this many items is included

    def __len__(self) -> int:
        return len(self.count)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return replace(
            self,
            antecedent=self.antecedent[rows],
            consequent=self.consequent[rows],
            count=self.count[rows],
            antecedent_count=self.antecedent_count[rows],
            consequent_count=self.consequent_count[rows],
        )

    @property
    def support(self) -> FloatArray:
        return self.count / len(self.baskets)

    @property
    def confidence(self) -> FloatArray:
        return self.count / self.antecedent_count

    @property
    def lift(self) -> FloatArray:
        return self.count * len(self.baskets) / (self.antecedent_count * self.consequent_count)

    @property
    def leverage(self) -> FloatArray:
        return self.support - self.antecedent_count * self.consequent_count / len(self.baskets) ** 2

    @property
    def n_counterexamples(self) -> Counts:
        """[rule]: the baskets that contain its antecedent but not its consequent."""
        return self.antecedent_count - self.count

    @property
    def expected_counterexamples(self) -> FloatArray:
        """`n_counterexamples` if the two sides were independent."""
        return self.antecedent_count * (1 - self.consequent_count / len(self.baskets))

    @property
    def conviction(self) -> FloatArray:
        """Infinite for a rule without counterexamples."""
        observed, infinite = self.n_counterexamples, np.full(len(self), np.inf)
        return np.divide(self.expected_counterexamples, observed, out=infinite, where=observed > 0)

    @property
    def weka_conviction(self) -> FloatArray:
        """Conviction as Weka prints it, with 1 added to the counterexamples."""
        return self.expected_counterexamples / (self.n_counterexamples + 1)

    def sort_by(self, measure: str = "confidence") -> Self:
        """Return the rules by decreasing `measure`, then confidence, then support. The sort is stable."""
        return self[np.lexsort((-self.count, -self.confidence, -getattr(self, measure)))]

    def match_items(self, items: Collection[Hashable], side: Side = "either") -> BoolArray:
        """Return a mask of the rules that have any of `items` on `side`."""
        is_match = np.array([item in items for item in self.baskets.items] + [False])  # the last is NO_ITEM
        on_left, on_right = is_match[self.antecedent].any(axis=1), is_match[self.consequent].any(axis=1)
        return np.asarray({"left": on_left, "right": on_right, "either": on_left | on_right}[side])

    def find_redundant(self) -> BoolArray:
        """Return a mask of the rules for which a more general one is at least as confident.

        A more general rule has the same consequent and a proper subset of the antecedent.
        """
        keys, confidence, width = (
            np.hstack([self.consequent, self.antecedent]),
            self.confidence,
            self.antecedent.shape[1],
        )
        order = np.lexsort(keys.T[::-1])
        sorted_keys, sorted_confidence = keys[order], confidence[order]
        lengths, is_redundant = (self.antecedent != NO_ITEM).sum(axis=1), np.zeros(len(self), bool)
        for length in range(2, width + 1):
            rows = np.flatnonzero(lengths == length)
            subsets = (subset for size in range(1, length) for subset in combinations(range(length), size))
            for positions in subsets:
                if not len(rows):
                    break
                report_progress((length - 2) / width)
                general = np.full((len(rows), width), NO_ITEM, np.int32)
                general[:, : len(positions)] = self.antecedent[rows][:, positions]
                matches = find_itemsets(sorted_keys, np.hstack([self.consequent[rows], general]))
                is_redundant[rows] = (matches >= 0) & (sorted_confidence[matches] >= confidence[rows])
                rows = rows[~is_redundant[rows]]
        return is_redundant


def find_rules(
    result: AprioriResult,
    min_confidence: float,
    min_lift: float = 0,
    consequent_items: Collection[Hashable] | None = None,
    budget: Budget = DEFAULT_BUDGET,
) -> Rules:
    """Generate the rules from the itemsets in `result` that reach `min_confidence` and `min_lift`.

    With `consequent_items`, each consequent is exactly one of those items. If `budget` is exceeded, the
    rules of the completed levels are returned, with `exceeded_limit` set.
    """
    thresholds = MIN_CONFIDENCE.validate(min_confidence), MIN_LIFT.validate(min_lift)
    generator = _RuleGenerator(result, *thresholds, consequent_items, budget)
    parts: list[Rules] = []
    exceeded_limit, complete_length = result.exceeded_limit, len(result.levels)
    for level in result.levels[1:]:
        try:
            parts += list(generator.generate_rules(level))
        except BudgetExceededError as error:
            exceeded_limit, complete_length = error.limit, level.length - 1
            break
    rules = _concatenate_rules(result.baskets, parts)
    return replace(rules, exceeded_limit=exceeded_limit, complete_length=complete_length)


def _concatenate_rules(baskets: Baskets, parts: list[Rules]) -> Rules:
    parts, empty = [part for part in parts if len(part)], np.empty(0, np.int64)
    return Rules(
        baskets,
        stack_itemsets([part.antecedent for part in parts]),
        stack_itemsets([part.consequent for part in parts]),
        np.concatenate([empty, *(part.count for part in parts)]),
        np.concatenate([empty, *(part.antecedent_count for part in parts)]),
        np.concatenate([empty, *(part.consequent_count for part in parts)]),
    )


@dataclass
class _RuleGenerator:
    result: AprioriResult
    min_confidence: float
    min_lift: float
    consequent_items: Collection[Hashable] | None
    budget: Budget
    n_candidates: int = 0
    n_rules: int = 0

    def generate_rules(self, level: Level) -> Iterator[Rules]:
        """Yield the rules of `level` in batches, in the order of their itemsets."""
        batch_size = _BATCH_SIZE >> max(level.length - 6, 0)  # each further item doubles the splits
        for batch in iterate_batches(len(level.itemsets), batch_size):
            itemset_rows, parts = zip(*self._split_itemsets(level, batch), strict=True)
            order = np.argsort(np.concatenate(itemset_rows), kind="stable")
            yield _concatenate_rules(self.result.baskets, list(parts))[order]

    def _split_itemsets(self, level: Level, batch: slice) -> Iterator[tuple[Counts, Rules]]:
        """Yield for each consequent length the rules of `batch`, and the row of each rule's itemset.

        Moving an item to the consequent cannot raise the confidence, so only confident rules are extended.
        """
        itemsets, counts = level.itemsets[batch], level.support_counts[batch]
        rows, positions = np.arange(len(counts)), np.arange(level.length)
        in_consequent, is_movable = np.zeros(itemsets.shape, bool), self._is_consequent_item[itemsets]
        for consequent_length in range(1, level.length if self.consequent_items is None else 2):
            extended, moved = np.nonzero(is_movable)
            self.n_candidates += len(moved)
            rows, in_consequent = (
                rows[extended],
                in_consequent[extended] | (positions == moved[:, np.newaxis]),
            )
            antecedents = itemsets[rows][~in_consequent].reshape(-1, level.length - consequent_length)
            antecedent_counts = self._get_support_counts(antecedents)

            is_confident = counts[rows] / antecedent_counts >= self.min_confidence
            rows, in_consequent = rows[is_confident], in_consequent[is_confident]
            is_movable = positions > moved[is_confident, np.newaxis]
            consequents = itemsets[rows][in_consequent].reshape(-1, consequent_length)
            rules = Rules(
                self.result.baskets,
                antecedents[is_confident],
                consequents,
                counts[rows],
                antecedent_counts[is_confident],
                self._get_support_counts(consequents),
            )
            has_min_lift = rules.lift >= self.min_lift
            self.n_rules += int(has_min_lift.sum())
            self.budget.check(rules=self.n_rules, candidates=self.n_candidates)
            yield rows[has_min_lift], rules[has_min_lift]

    def _get_support_counts(self, itemsets: IntArray) -> Counts:
        if itemsets.shape[1] == 1:
            return self.result.baskets.counts[itemsets[:, 0]]
        level = self.result.levels[itemsets.shape[1] - 1]
        indices = find_itemsets(level.itemsets, itemsets)
        counts = level.support_counts[indices]
        # MS-Apriori's head-item problem: without the rarest item, one side of a rule may not be frequent.
        if (is_missing := indices < 0).any():
            counts[is_missing] = self._index.count_baskets(itemsets[is_missing])
        return counts

    @cached_property
    def _index(self) -> BasketIndex:
        return BasketIndex(self.result.baskets, self.result.is_seed, self.budget)

    @cached_property
    def _is_consequent_item(self) -> BoolArray:
        allowed = self.consequent_items
        return np.array([allowed is None or item in allowed for item in self.result.baskets.items])
