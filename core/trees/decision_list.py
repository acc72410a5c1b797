"""Decision lists: ordered rules, of which the first that covers an instance predicts.

A condition on a missing value passes the fraction of the instance in the rule's `missing_fractions`, by
default none. What a rule does not cover goes on down the list.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf, nextafter
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from core.compiled import inline_kernel, kernel
from core.data.encoding import MISSING_CODE, Cells, Column, EncodedTable, FloatArray, IntArray
from core.estimator import Classifier, predict_in_batches
from core.formatting import format_decimal
from core.progress import iterate_batches
from core.trees.conditions import Condition
from core.trees.explaining.rules import Rule
from core.trees.impurity import compute_class_proportions
from core.trees.labelled_tree import LabelledTree
from core.trees.structure import TOLERANCE, Records, find_majority_class
from core.trees.training_set import TrainingSet
from core.trees.weka_format import format_condition, format_leaf_weights

MAX_TESTS_PER_BATCH = 20_000_000  # rows × rules

# A condition holds if low < value <= high, or if `is_negated`, otherwise. A category's value is its code.
CONDITION = np.dtype(
    [
        ("low", np.float64),
        ("high", np.float64),
        ("missing_fraction", np.float64),
        ("column", np.int32),
        ("is_negated", np.bool_),
    ],
    align=True,
)


class EncodedRules(NamedTuple):
    """The conditions of a list's rules as CONDITION records, which kernels can test."""

    conditions: Records
    starts: IntArray  # rule i has conditions[starts[i]:starts[i + 1]]

    @classmethod
    def from_rules(cls, rules: Sequence[Rule], columns: Sequence[Column]) -> Self:
        """Encode `rules`, which test `columns`. A nominal condition must be "=" or "!="."""
        indices = {column.name: index for index, column in enumerate(columns)}
        records = []
        for rule in rules:
            fractions = rule.missing_fractions or (0.0,) * len(rule.conditions)
            for condition, fraction in zip(rule.conditions, fractions, strict=True):
                index = indices[condition.column]
                records.append(
                    (*_encode_bounds(condition, columns[index]), fraction, index, condition.is_negated)
                )
        starts = np.cumsum([0, *(len(rule.conditions) for rule in rules)], dtype=np.int32)
        return cls(np.array(records, CONDITION), starts)


@dataclass(frozen=True, eq=False)
class CoveringStep:
    """What one rule removes from the training set."""

    rule: Rule
    covered: FloatArray  # [class]: the weight that it is the first to cover
    remaining: FloatArray  # [class]: the weight that is left for later rules

    @property
    def label(self) -> int:
        """The index of the class that the rule predicts."""
        assert self.rule.counts is not None
        return int(find_majority_class(self.rule.counts))

    @property
    def errors(self) -> float:
        """The part of the covered weight that the rule misclassifies."""
        return float(self.covered.sum() - self.covered[self.label])


@dataclass(frozen=True, eq=False)
class CoveringDetail:
    """The training instances that were left before one rule, and how the rule was found."""

    rows: IntArray  # indices into the table that the model was fitted on
    weights: FloatArray
    covered_fractions: FloatArray  # of each row, by the rule
    tree: LabelledTree | None = None  # the partial tree that the rule was read from
    leaf: int | None = None  # the rule's node in `tree`


class DecisionListClassifier(Classifier):
    """The base of the rule learners. `_learn` must call `_set_rules`. The last rule has no conditions."""

    rules_: tuple[Rule, ...]

    @property
    def n_leaves(self) -> int:
        """The number of rules, which correspond to a tree's leaves."""
        return len(self.rules_)

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return predict_in_batches(
            lambda batch: self._match_batch(table, batch) @ self._rule_proba, rows, self._batch_size
        )

    def match_rules(self, table: EncodedTable, rows: IntArray) -> sparse.csr_array:
        """Return the fraction of each of `rows` of `table` that each rule predicts, [row, rule]."""
        return sparse.csr_array(sparse.vstack([matches for _, matches in self._iterate_matches(table, rows)]))

    def rule_of_rows(self, table: EncodedTable, rows: IntArray) -> IntArray:
        """Return the index in `rules_` of the rule that predicts most of each of `rows` of `table`."""
        return self.match_rules(table, rows).argmax(axis=1).astype(np.int32)

    def list_covering_steps(self) -> list[CoveringStep]:
        """Return the training weight that each rule covers, and the weight that it leaves."""
        training = self._training
        covered = np.zeros((len(self.rules_), training.n_classes))
        for batch, matches in self._iterate_matches(training.table, training.rows):
            row_indices, rule_indices, fractions = sparse.find(matches)
            labels = training.labels[training.rows[batch]][row_indices]
            np.add.at(covered, (rule_indices, labels), fractions * training.weights[batch][row_indices])
        remaining = np.cumsum(covered[::-1], axis=0)[::-1] - covered
        return list(map(CoveringStep, self.rules_, covered, remaining, strict=True))

    def explain_covering_step(self, rule_index: int) -> CoveringDetail:
        """Return the training instances that the rules before `rule_index` leave."""
        cells, rows, weights = self._training.cells, self._training.rows, self._training.weights
        conditions, starts = self._encoded_rules
        rule_index = range(len(self.rules_))[rule_index]
        for index in range(rule_index):
            rows, weights = remove_covered(
                conditions[starts[index] : starts[index + 1]], cells, rows, weights
            )
        own_conditions = conditions[starts[rule_index] : starts[rule_index + 1]]
        return CoveringDetail(rows, weights, compute_covered_fractions(own_conditions, cells, rows))

    @property
    def _batch_size(self) -> int:
        return MAX_TESTS_PER_BATCH // len(self.rules_)

    def _set_rules(self, rules: Sequence[Rule], training: TrainingSet) -> None:
        """Store `rules`, learned from `training`. A rule predicts the proportions of its counts."""
        self.rules_, self._training = tuple(rules), training
        self._encoded_rules = EncodedRules.from_rules(rules, self.columns_)
        self._rule_proba = compute_class_proportions(np.array([rule.counts for rule in rules], dtype=float))

    def _format_rules(
        self, title: str, default_antecedent: str, format_number: Callable[[float], str] = format_decimal
    ) -> str:
        """Return the list in PART's format, under `title`, with thresholds formatted by `format_number`.

        The last rule reads `default_antecedent`.
        """
        lines = [f"{title}\n------------------\n"]
        for rule in self.rules_:
            antecedent = (
                " AND\n".join(format_condition(condition, format_number) for condition in rule.conditions)
                or default_antecedent
            )
            lines.append(f"{antecedent}: {rule.answer} {format_leaf_weights(rule.weight, rule.errors)}\n")
        return "\n".join([*lines, f"Number of Rules  : \t{len(self.rules_)}\n"])

    def _iterate_matches(
        self, table: EncodedTable, rows: IntArray
    ) -> Iterator[tuple[slice, sparse.csr_array]]:
        for batch in iterate_batches(max(len(rows), 1), self._batch_size):
            yield batch, self._match_batch(table, rows[batch])

    def _match_batch(self, table: EncodedTable, rows: IntArray) -> sparse.csr_array:
        arrays = _match_rules(*self._encoded_rules, table.cells, rows)
        return sparse.csr_array(arrays, shape=(len(rows), len(self.rules_)))


def _encode_bounds(condition: Condition, column: Column) -> tuple[float, float]:
    if condition.relation == "known":
        return -inf, inf
    if column.categories is not None:
        code = column.categories.index(condition.value)
        return code - 1, code
    low, high = condition.bounds
    if condition.is_strict:
        return nextafter(low, -inf), nextafter(high, -inf) if high < inf else inf
    return low, high


@inline_kernel
def _compute_covered_fraction(conditions: Records, start: int, end: int, cells: Cells, row: int) -> float:
    """Return the fraction of `row` of `cells` that satisfies `conditions[start:end]`."""
    fraction = 1.0
    for index in range(start, end):
        condition = conditions[index]
        code = cells.codes[condition["column"], row]
        if code == MISSING_CODE:
            fraction *= condition["missing_fraction"]
        else:
            value = cells.values[cells.starts[condition["column"]] + code]
            if (condition["low"] < value <= condition["high"]) == condition["is_negated"]:
                return 0.0
    return fraction


@kernel
def compute_covered_fractions(conditions: Records, cells: Cells, rows: IntArray) -> FloatArray:
    """Return the fraction of each of `rows` of `cells` that satisfies all of `conditions`."""
    fractions = np.empty(len(rows))
    for index in range(len(rows)):
        fractions[index] = _compute_covered_fraction(conditions, 0, len(conditions), cells, rows[index])
    return fractions


@kernel
def remove_covered(
    conditions: Records, cells: Cells, rows: IntArray, weights: FloatArray
) -> tuple[IntArray, FloatArray]:
    """Return `rows` of `cells` and their `weights`, less the weight that satisfies all of `conditions`."""
    fractions = compute_covered_fractions(conditions, cells, rows)
    remaining_rows, remaining_weights, count = np.empty_like(rows), np.empty_like(weights), 0
    for index in range(len(rows)):
        if fractions[index] < 1 - TOLERANCE:
            remaining_rows[count], remaining_weights[count] = (
                rows[index],
                weights[index] * (1 - fractions[index]),
            )
            count += 1
    return remaining_rows[:count], remaining_weights[:count]


@kernel
def _match_rules(
    conditions: Records, starts: IntArray, cells: Cells, rows: IntArray
) -> tuple[FloatArray, np.ndarray, np.ndarray]:
    """Return the fractions, their rules and each row's first index: a CSR [row, rule] matrix."""
    fractions, rules, row_starts = [0.0], [0], np.zeros(len(rows) + 1, np.int64)
    for index in range(len(rows)):
        remaining = 1.0
        for rule in range(len(starts) - 1):
            covered = _compute_covered_fraction(
                conditions, starts[rule], starts[rule + 1], cells, rows[index]
            )
            if covered > 0:
                is_last = remaining * (1 - covered) <= TOLERANCE
                fractions.append(remaining if is_last else remaining * covered)
                rules.append(rule)
                if is_last:
                    break
                remaining *= 1 - covered
        row_starts[index + 1] = len(rules) - 1
    return np.array(fractions)[1:], np.array(rules)[1:], row_starts  # the first elements only typed the lists
