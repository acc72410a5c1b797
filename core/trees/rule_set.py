"""Simplified rule sets, in the manner of C4.5rules (Quinlan 1993, chapter 5)."""

from functools import reduce
from math import inf, log2
from operator import or_

import numpy as np

from core.data.bitset import RowSet, count_intersection, pack_mask
from core.data.encoding import EncodedTable, IntArray
from core.data.size import ProblemSize
from core.errors import InputError
from core.progress import report_progress
from core.trees.base import estimate_tree_memory
from core.trees.conditions import Condition, build_interval_condition
from core.trees.decision_list import DecisionListClassifier
from core.trees.explaining.rules import Rule, extract_leaf_rules, merge_condition
from core.trees.j48 import J48
from core.trees.parameters import CONFIDENCE, MIN_LEAF, Sweep
from core.trees.pruning.error_estimate import create_confidence
from core.trees.rule_sets.coverage import Coverage
from core.trees.rule_sets.simplify import CandidateRule, generalise_rule, select_rules
from core.trees.structure import NO_NODE
from core.trees.training_set import TrainingSet

MAX_LEAVES_TIMES_ROWS = 2_000_000_000  # each leaf's rule stores a bit for each row


class RuleSet(DecisionListClassifier):
    """The paths of a C4.5 tree as simplified, ordered rules. The first matching rule predicts.

    `rules_` ends with the default rule, which has no conditions. `source_` is the J48 model.

    Parameters
    ----------
    confidence : float
        Confidence factor of the error estimates (-C). Lower values prune more.
    min_leaf : int
        Minimum instances per leaf: two branches of a split need at least this weight.
    """

    parameters = (CONFIDENCE, MIN_LEAF)
    sweep = Sweep(CONFIDENCE, J48.sweep.values)

    def __init__(self, confidence: float = CONFIDENCE.default, min_leaf: int = MIN_LEAF.default) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf

    def to_text(self) -> str:
        return self._format_rules("C4.5 rule set", "otherwise")

    def estimate_memory(self, size: ProblemSize) -> float:
        coverage_bytes = min(size.rows**2, MAX_LEAVES_TIMES_ROWS) / 8
        return estimate_tree_memory(size, self.min_leaf) + coverage_bytes

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        training = TrainingSet.from_classes(table, labels, len(self.class_names_), rows)
        self.source_ = J48(self.confidence, self.min_leaf).fit_weighted(training, self.class_names_)
        n_leaves = np.count_nonzero(self.source_.tree_.arrays.nodes["n_children"] == 0)  # non-empty
        if n_leaves * len(rows) > MAX_LEAVES_TIMES_ROWS:
            raise InputError(
                f"A tree of {n_leaves:,} leaves is too large to simplify on {len(rows):,} instances. "
                f"Increase min_leaf (-M) from {self.min_leaf}, or use a sample of the instances."
            )
        coverage = Coverage(table, rows)
        rows_by_class = [pack_mask(labels[rows] == label) for label in range(training.n_classes)]
        bits = _compute_condition_bits(training)
        groups = [
            select_rules(rules, rows_by_class[label], len(rows), lambda condition: bits[condition.column])
            for label, rules in self._generalise_leaf_rules(coverage, rows_by_class).items()
        ]

        rules: list[Rule] = []
        uncovered = coverage.all_rows
        groups = [group for group in groups if group]
        false_positives = [_merge_covered_rows(group) & ~rows_by_class[group[0].label] for group in groups]
        while groups:
            # The next class is the one whose rules have the fewest false positives among uncovered rows.
            group_index = int(np.argmin([count_intersection(uncovered, rows) for rows in false_positives]))
            false_positives.pop(group_index)
            for candidate in groups.pop(group_index):
                rule = self._build_rule(candidate.conditions, candidate.rows, rows_by_class, candidate.leaf)
                if (
                    count_intersection(uncovered, candidate.rows)
                    and rule.answer == self.class_names_[candidate.label]
                ):
                    rules.append(rule)
                    uncovered = uncovered & ~candidate.rows
        rules.append(
            self._build_rule((), uncovered if uncovered.any() else coverage.all_rows, rows_by_class, NO_NODE)
        )
        self._set_rules(rules, training)

    def _generalise_leaf_rules(
        self, coverage: Coverage, rows_by_class: list[RowSet]
    ) -> dict[int, list[CandidateRule]]:
        """Return each leaf's generalised rule, grouped by class and without duplicates."""
        tree, confidence = self.source_.tree_, create_confidence(self.confidence)
        rules_by_class: dict[int, dict[frozenset[Condition], CandidateRule]] = {}
        paths = [] if tree.is_leaf(0) else extract_leaf_rules(tree)
        for path_index, path in enumerate(paths):
            report_progress(path_index / len(paths))
            label, conditions = tree.get_majority_class(path.leaf), _split_intervals(path.conditions)
            rule = generalise_rule(conditions, label, path.leaf, coverage, rows_by_class[label], confidence)
            rules_by_class.setdefault(label, {}).setdefault(frozenset(rule.conditions), rule)
        return {label: list(rules_by_class[label].values()) for label in sorted(rules_by_class)}

    def _build_rule(
        self, conditions: tuple[Condition, ...], rows: RowSet, rows_by_class: list[RowSet], leaf: int
    ) -> Rule:
        counts = np.array([count_intersection(rows, class_rows) for class_rows in rows_by_class], dtype=float)
        merged = tuple(reduce(merge_condition, conditions, dict[str, Condition]()).values())
        return Rule.from_counts(merged, counts, self.class_names_, self.source_.tree_.get_weight(0), leaf)


def _split_intervals(conditions: tuple[Condition, ...]) -> list[Condition]:
    """Replace each interval in `conditions` with its two bounds, so that either can be dropped."""
    one_sided = []
    for condition in conditions:
        if condition.relation == "between":
            low, high = condition.bounds
            one_sided += [
                build_interval_condition(condition.column, low, inf),
                build_interval_condition(condition.column, -inf, high),
            ]
        else:
            one_sided.append(condition)
    return one_sided


def _merge_covered_rows(rules: list[CandidateRule]) -> RowSet:
    return reduce(or_, (rule.rows for rule in rules))


def _compute_condition_bits(training: TrainingSet) -> dict[str, float]:
    """Return the bits that encode a condition on each column: the column, then a training value.

    A numeric value's bits count half, since nearby thresholds are almost equivalent.
    """
    bits, columns = {}, training.table.columns
    for column, codes in zip(columns, training.cells.codes, strict=True):
        value_bits = log2(np.count_nonzero(np.bincount(codes[training.rows] + 1)[1:]) or 1)
        bits[column.name] = log2(len(columns)) + (value_bits if column.is_nominal else 1 + value_bits / 2)
    return bits
