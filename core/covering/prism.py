"""Prism (Cendrowska 1987).

for each class:
    start with all the instances
    while some of them have the class:
        until the rule is perfect, or no attribute is left:
            add the condition with the highest p / t; on a tie, with the highest p
        remove the instances that the rule covers

A condition covers t instances, of which p have the class. Here an item is one value of one attribute.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from math import inf

import numpy as np

from core.compiled import kernel
from core.covering.derivation import MAX_CANDIDATES, Candidate, Derivation, Refinement
from core.data.encoding import MISSING_CODE, BoolArray, EncodedTable, IntArray
from core.data.size import ProblemSize
from core.memory import FLOAT_BYTES
from core.progress import iterate_cancellably, progress_section, report_progress
from core.trees.conditions import Condition, build_interval_condition
from core.trees.decision_list import DecisionListClassifier
from core.trees.explaining.rules import Rule
from core.trees.growing.binning import compute_bin_edges
from core.trees.parameters import BINS
from core.trees.training_set import TrainingSet
from core.trees.weka_format import format_condition

PRISM_BINS = replace(BINS, is_primary=True)
NO_ITEM = -1
RULE_BYTES = 1_000  # of the Python objects of one rule


class Prism(DecisionListClassifier):
    """Perfect rules for each class, without pruning. The first rule that covers an instance predicts.

    A rule predicts its class with probability 1, so its `counts` hold no other class. A missing value
    satisfies no condition. An instance that no rule covers gets the class proportions of the training set.

    Parameters
    ----------
    bins : int
        Number of equal-frequency bins for each numeric attribute.
    """

    parameters = (PRISM_BINS,)
    min_cells_for_threads = 20_000

    def __init__(self, bins: int = PRISM_BINS.default) -> None:
        self.bins = bins

    def estimate_memory(self, size: ProblemSize) -> float:
        return FLOAT_BYTES * size.cells + size.rows * (RULE_BYTES + 3 * FLOAT_BYTES * size.classes)

    def to_text(self) -> str:
        lines = (
            f"If {'\n   and '.join(map(format_condition, rule.conditions))} then {rule.answer}\n"
            for rule in self.rules_[:-1]
        )
        return f"Prism rules\n----------\n{''.join(lines)}"

    def explain_rule(self, rule_index: int) -> Derivation:
        """Return how the rule at `rule_index`, which must not be the default rule, was grown."""
        label, selected_items = self._rule_items[rule_index]
        items, is_positive = self._encode_items(), self._training.labels[self._training.rows] == label
        rows = np.arange(len(is_positive), dtype=np.int32)
        for earlier_label, earlier_items in iterate_cancellably(self._rule_items[:rule_index]):
            if earlier_label == label:
                rows = _remove_rows(rows, self._select_covered(items, earlier_items, rows))
        refinements, is_used = [], np.zeros(len(items), bool)
        for item in selected_items.tolist():
            totals, positives = _count_items(items, is_positive, rows, is_used, len(self._conditions)).T
            ranking = np.lexsort((-positives, -positives / np.maximum(totals, 1)))
            candidates = tuple(
                Candidate(self._conditions[i], int(positives[i]), int(totals[i]), positives[i] / totals[i])
                for i in ranking[totals[ranking] > 0][:MAX_CANDIDATES]
            )
            refinements.append(Refinement(int(is_positive[rows].sum()), len(rows), candidates))
            rows, is_used[self._item_columns[item]] = self._select_covered(items, [item], rows), True
        return Derivation(tuple(refinements), len(refinements))

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self._training = training = TrainingSet.from_classes(table, labels, len(self.class_names_), rows)
        self._define_items()
        items, rules = self._encode_items(), []
        self._rule_items: list[tuple[int, IntArray]] = []
        for label, name in enumerate(self.class_names_):
            with progress_section(label, training.n_classes):
                for selected_items, positive, total in self._cover_class(items, labels[rows] == label):
                    conditions = tuple([self._conditions[item] for item in selected_items.tolist()])
                    counts = np.zeros(training.n_classes)
                    counts[label] = positive
                    rules.append(Rule(conditions, name, total, total / len(rows), positive / total, counts))
                    self._rule_items.append((label, selected_items))
        default_rule = Rule.from_counts((), self.class_weights_, self.class_names_, len(rows))
        self._set_rules([*rules, default_rule], training)

    def _cover_class(self, items: IntArray, is_positive: BoolArray) -> Iterator[tuple[IntArray, int, int]]:
        """Yield the selected `items`, p and t of each rule for the instances that are `is_positive`."""
        rows = np.arange(len(is_positive), dtype=np.int32)
        counts = _count_items(items, is_positive, rows, np.zeros(len(items), bool), len(self._conditions))
        remaining = class_count = int(is_positive.sum())
        while remaining:
            report_progress(1 - remaining / class_count)
            selected_items, positive, total, rows = _learn_rule(
                items, self._item_columns, is_positive, rows, counts
            )
            if not len(selected_items):  # the remaining positives have only missing values
                return
            remaining -= positive
            yield selected_items, positive, total

    def _define_items(self) -> None:
        """List an item for each category and for each bin. A numeric column with one bin has none."""
        self._cut_points = [edges[edges < inf] for edges in compute_bin_edges(self._training, self.bins)]
        self._conditions: list[Condition] = []
        item_columns = []
        for index, (column, cuts) in enumerate(zip(self.columns_, self._cut_points, strict=True)):
            if column.categories is not None:
                conditions = [Condition(column.name, "=", category) for category in column.categories]
            else:
                bounds = pairwise([-inf, *cuts.tolist(), inf]) if len(cuts) else ()
                conditions = [build_interval_condition(column.name, low, high) for low, high in bounds]
            self._conditions += conditions
            item_columns += [index] * len(conditions)
        self._item_columns = np.array(item_columns, np.int32)

    def _encode_items(self) -> IntArray:
        """Return the item of each training cell, [column, instance]. A missing value's is the item count."""
        table, missing_item = self._training.table, len(self._conditions)
        items = table.cells.codes.take(self._training.rows, axis=1)
        for index, (column, cuts) in enumerate(zip(self.columns_, self._cut_points, strict=True)):
            values, first_item = table.get_code_values(index), np.searchsorted(self._item_columns, index)
            item_by_code = np.full(len(values) + 1, missing_item)
            if column.is_nominal or len(cuts):
                offsets = values if column.is_nominal else np.searchsorted(cuts, values)
                item_by_code[:MISSING_CODE] = first_item + offsets
            items[index] = item_by_code[items[index]]
        return items

    def _select_covered(self, items: IntArray, selected_items: Iterable[int], rows: IntArray) -> IntArray:
        """Return those of `rows` of `items` that have all of `selected_items`."""
        for item in selected_items:
            rows = _select_rows(items[self._item_columns[item]], int(item), rows)
        return rows


@kernel
def _learn_rule(
    items: IntArray, item_columns: IntArray, is_positive: BoolArray, rows: IntArray, counts: IntArray
) -> tuple[IntArray, int, int, IntArray]:
    """Return one rule's items, its p and t, and the `rows` that it leaves.

    `counts` is `_count_items` of `rows`, and is updated for the rows that are left. `item_columns` holds each
    item's column in `items`.
    """
    selected_items, is_used = np.empty(len(items), np.int32), np.zeros(len(items), np.bool_)
    covered, covered_counts, length, positive = rows, counts, 0, 0
    for _ in range(len(items)):
        item = _select_item(covered_counts)
        if item == NO_ITEM:
            break
        selected_items[length], is_used[item_columns[item]] = item, True
        length, positive = length + 1, covered_counts[item, 1]
        covered = _select_rows(items[item_columns[item]], item, covered)
        if positive == len(covered):
            break
        covered_counts = _count_items(items, is_positive, covered, is_used, len(counts))
    for row in covered:
        for column in range(len(items)):
            if items[column, row] < len(counts):
                counts[items[column, row], 0] -= 1
                counts[items[column, row], 1] -= is_positive[row]
    return selected_items[:length], positive, len(covered), _remove_rows(rows, covered)


@kernel
def _count_items(
    items: IntArray, is_positive: BoolArray, rows: IntArray, is_used: BoolArray, item_count: int
) -> IntArray:
    """Return t and p of `item_count` items, [item, 2], on `rows`. Columns that are `is_used` count 0."""
    counts = np.zeros((item_count + 1, 2), np.int32)
    for index in range(len(rows)):
        row = np.uint32(rows[index])
        increment = np.int32(is_positive[row])
        for column in range(len(items)):
            if not is_used[column]:
                item = np.uint32(items[column, row])
                counts[item, 0] += 1
                counts[item, 1] += increment
    return counts[:item_count]


@kernel
def _select_item(counts: IntArray) -> int:
    """Return the first item of `counts` with the highest p / t and then p, or NO_ITEM if every p is 0."""
    best_item, best_positive, best_total = NO_ITEM, 0, 1
    for item in range(len(counts)):
        total, positive = counts[item, 0], counts[item, 1]
        difference = positive * best_total - best_positive * total
        if difference > 0 or (difference == 0 and positive > best_positive):
            best_item, best_positive, best_total = item, positive, total
    return best_item


@kernel
def _select_rows(column_items: IntArray, item: int, rows: IntArray) -> IntArray:
    """Return those of `rows` whose entry in `column_items` is `item`."""
    selected, count = np.empty_like(rows), 0
    for index in range(len(rows)):
        selected[count] = rows[index]
        count += column_items[np.uint32(rows[index])] == item
    return selected[:count]


@kernel
def _remove_rows(rows: IntArray, removed: IntArray) -> IntArray:
    """Return `rows` without its subsequence `removed`."""
    remaining, count = np.empty(len(rows) - len(removed), np.int32), 0
    for index in range(len(rows)):
        if count < len(removed) and rows[index] == removed[count]:
            count += 1
        else:
            remaining[index - count] = rows[index]
    return remaining
