"""Classification based on associations (Liu, Hsu and Ma, 1998), with the paper's M1 classifier builder."""

from dataclasses import replace

import numpy as np

from core.association.apriori import apriori
from core.association.baskets import Counts, stack_itemsets
from core.association.budget import Budget
from core.association.rule_list import RuleListClassifier
from core.association.support_counting import BasketIndex, intersect_items
from core.association.thresholds import MAX_LENGTH, MIN_CONFIDENCE, MIN_SUPPORT, compute_min_count
from core.compiled import kernel
from core.data.bitset import RowSet, count_intersection
from core.data.encoding import IntArray
from core.progress import report_progress

RULE_SUPPORT = replace(
    MIN_SUPPORT, default=0.01, help="The fraction of all instances that a rule must classify correctly."
)
RULE_CONFIDENCE = replace(MIN_CONFIDENCE, default=0.5)
MAX_CONDITIONS = replace(
    MAX_LENGTH,
    name="max_conditions",
    label="Maximum conditions",
    help="The maximum number of conditions in a rule's antecedent.",
    default=3,
    high=10,
    slider_values=tuple(range(1, 7)),
)
MAX_ITEMSETS = 300_000  # divided equally among the classes


class CBA(RuleListClassifier):
    """Mine the class association rules, rank them, and select a decision list by database coverage.

    Parameters
    ----------
    min_support : float
        The minimum fraction of the training rows that a rule classifies correctly.
    min_confidence : float
        The minimum accuracy of a rule on the training rows that it covers.
    max_conditions : int
        The maximum number of conditions in a rule.

    Attributes
    ----------
    rules_ : tuple of Rule
        The decision list, which ends with the default rule.
    n_mined_ : int
        The number of rules before the selection.
    max_conditions_ : int
        The limit that was applied. It is below `max_conditions` if longer rules exceeded the budget.
    exceeded_limit_ : str or None
        Describes that limit of the budget.
    """

    parameters = (RULE_SUPPORT, RULE_CONFIDENCE, MAX_CONDITIONS)

    def __init__(
        self,
        min_support: float = RULE_SUPPORT.default,
        min_confidence: float = RULE_CONFIDENCE.default,
        max_conditions: int = MAX_CONDITIONS.default,
    ) -> None:
        self.min_support = min_support
        self.min_confidence = min_confidence
        self.max_conditions = max_conditions

    def _find_rules(self, row_items: IntArray, labels: IntArray) -> tuple[IntArray, Counts]:
        baskets = self.item_encoder_.build_baskets(row_items)
        min_count = int(compute_min_count(self.min_support, len(row_items)))
        index = BasketIndex(baskets, baskets.counts >= min_count)
        conditions, rule_labels = self._mine_ranked_rules(row_items, labels, index, min_count)
        self.n_mined_ = len(rule_labels)
        return _select_by_coverage(conditions, rule_labels, index, self._build_class_bits(labels))

    def _mine_ranked_rules(
        self, row_items: IntArray, labels: IntArray, index: BasketIndex, min_count: int
    ) -> tuple[IntArray, Counts]:
        """Return the rules' conditions and labels. An antecedent is frequent among the rows of its class."""
        classes, min_counts = np.unique(labels), np.full(len(self.item_encoder_.names), min_count)
        budget = Budget(itemsets=max(MAX_ITEMSETS // len(classes), len(min_counts)))
        self.max_conditions_, self.exceeded_limit_ = int(self.max_conditions), None
        levels = []
        for label in classes:
            baskets = self.item_encoder_.build_baskets(row_items[labels == label])
            result = apriori(baskets, min_counts, self.max_conditions_, budget)
            if result.exceeded_limit:
                self.max_conditions_, self.exceeded_limit_ = len(result.levels), result.exceeded_limit
            levels += [(label, level) for level in result.levels]
        levels = [(label, level) for label, level in levels if level.length <= self.max_conditions_]

        conditions = stack_itemsets([level.itemsets for _, level in levels])
        rule_labels = np.concatenate(
            [np.full(len(level.itemsets), label, np.int64) for label, level in levels]
        )
        n_correct = np.concatenate([level.support_counts for _, level in levels])
        confidence = n_correct / np.concatenate([index.count_baskets(level.itemsets) for _, level in levels])
        # By confidence, then support, then the order in which Apriori generates them.
        order = np.lexsort((*conditions.T[::-1], (conditions >= 0).sum(axis=1), -n_correct, -confidence))
        order = order[confidence[order] >= self.min_confidence]
        return conditions[order], rule_labels[order]


def _select_by_coverage(
    conditions: IntArray, rule_labels: Counts, index: BasketIndex, class_bits: RowSet
) -> tuple[IntArray, Counts]:
    """Select each rule that classifies an uncovered row correctly, then truncate at the fewest errors."""
    uncovered = class_bits.copy()
    selected, class_counts, n_rule_errors = [], [], 0
    total_errors = [_count_default_errors(uncovered)]
    rule = -1
    while (
        rule := _find_next_rule(conditions, rule_labels, rule + 1, index.bits, index.slots, uncovered)
    ) >= 0:
        report_progress(rule / len(rule_labels))
        covered = np.full(class_bits.shape[1], ~np.uint64(0))
        intersect_items(covered, conditions[rule], index.bits, index.slots)
        all_counts, new_counts = _count_by_class(class_bits & covered), _count_by_class(uncovered & covered)
        if all_counts.argmax() != rule_labels[rule]:  # the same antecedent predicts another class better
            continue
        uncovered &= ~covered
        n_rule_errors += new_counts.sum() - new_counts[rule_labels[rule]]
        selected.append(rule)
        class_counts.append(all_counts)
        total_errors.append(n_rule_errors + _count_default_errors(uncovered))
    n_rules = int(np.argmin(total_errors))
    counts = np.array(class_counts[:n_rules], np.int64).reshape(-1, len(class_bits))
    return conditions[selected[:n_rules]], counts


def _count_by_class(class_bits: RowSet) -> Counts:
    return np.bitwise_count(class_bits).sum(axis=1, dtype=np.int64)


def _count_default_errors(uncovered: RowSet) -> int:
    """Return the errors of predicting the majority class for the `uncovered` rows."""
    class_counts = _count_by_class(uncovered)
    return int(class_counts.sum() - class_counts.max())


@kernel
def _find_next_rule(
    conditions: IntArray, rule_labels: Counts, start: int, bits: RowSet, slots: IntArray, uncovered: RowSet
) -> int:
    """Return the first rule from `start` that classifies an `uncovered` row correctly, or -1."""
    covered = np.empty(uncovered.shape[1], np.uint64)
    for rule in range(start, len(rule_labels)):
        covered[:] = ~np.uint64(0)
        intersect_items(covered, conditions[rule], bits, slots)
        if count_intersection(covered, uncovered[rule_labels[rule]]):
            return rule
    return -1
