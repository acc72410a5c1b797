"""The base of the classifiers whose decision list is made of items: CBA and the evolved rules."""

from abc import abstractmethod
from math import inf

import numpy as np
import pandas as pd

from core.association.baskets import NO_ITEM, Counts
from core.association.table_encoding import Bins, ItemEncoder
from core.data.bitset import RowSet, pack_mask
from core.data.encoding import EncodedTable, IntArray
from core.data.size import ProblemSize
from core.memory import FLOAT_BYTES
from core.prepare.mdl import find_mdl_cuts
from core.progress import report_progress
from core.trees.conditions import Condition, build_interval_condition
from core.trees.decision_list import DecisionListClassifier
from core.trees.explaining.rules import Rule
from core.trees.training_set import TrainingSet


class RuleListClassifier(DecisionListClassifier):
    """Numeric columns are discretised by MDL on the training rows. A missing value satisfies no condition."""

    @abstractmethod
    def _find_rules(self, row_items: IntArray, labels: IntArray) -> tuple[IntArray, Counts]:
        """Return the conditions, [rule, position], and the class counts, [rule, class], of the list."""

    def estimate_memory(self, size: ProblemSize) -> float:
        """Return the bytes for a table of `size`, as items and as baskets. A Budget bounds the search."""
        return FLOAT_BYTES * (3 * size.cells + 10 * size.rows + size.categories * size.classes)

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        training, labels = TrainingSet.from_classes(table, labels, len(self.class_names_), rows), labels[rows]

        def find_bins(column: int) -> Bins:
            report_progress(0)
            return Bins.from_cuts(find_mdl_cuts(table.numbers(column, rows), labels))

        def build_rule(conditions: tuple[Condition, ...], counts: np.ndarray) -> Rule:
            return Rule.from_counts(conditions, counts.astype(float), self.class_names_, len(rows))

        self.item_encoder_ = ItemEncoder.from_table(table, find_bins)
        itemsets, class_counts = self._find_rules(self.item_encoder_.encode_rows(table, rows), labels)
        rules = list(map(build_rule, map(self._decode_conditions, itemsets), class_counts, strict=True))
        self._set_rules([*rules, build_rule((), self.class_weights_)], training)
        if (uncovered := self.list_covering_steps()[-1].covered).any():
            self._set_rules([*rules, build_rule((), uncovered)], training)

    def explain(self, case: pd.DataFrame) -> int:
        """Return the index in `rules_` of the rule that predicts the first row of `case`."""
        table = self.encode(case.iloc[:1])
        return int(self.rule_of_rows(table, table.get_all_rows())[0])

    def to_text(self) -> str:
        """Return the decision list, with each rule's (covered/misclassified) training rows."""
        lines = (
            f"{' and '.join(map(format_item, step.rule.conditions)) or 'otherwise'} => {step.rule.answer} "
            f"({step.covered.sum():.0f}/{step.errors:.0f})\n"
            for step in self.list_covering_steps()
        )
        return f"{''.join(lines)}\nNumber of Rules : {len(self.rules_)}\n"

    def _build_class_bits(self, labels: IntArray) -> RowSet:
        """Return for each class the bitset of its rows in `labels`."""
        return np.array([pack_mask(labels == label) for label in range(len(self.class_names_))])

    def _decode_conditions(self, items: IntArray) -> tuple[Condition, ...]:
        """Return the conditions that `items` stand for, in column order. Those on one column are merged."""
        encoder, conditions = self.item_encoder_, []
        first_items, last_items = encoder.get_item_ranges(items[items != NO_ITEM])
        indices = encoder.get_columns(first_items)
        for index in np.unique(indices).tolist():
            column, offset = self.columns_[index], encoder.offsets[index]
            first, last = (
                first_items[indices == index].max() - offset,
                last_items[indices == index].min() - offset,
            )
            if column.categories is not None:
                conditions.append(Condition(column.name, "=", column.categories[first]))
                continue
            edges = [-inf, *encoder.bins[index].cuts.tolist(), inf]
            is_unbounded = (edges[first], edges[last + 1]) == (-inf, inf)
            conditions.append(
                Condition(column.name, "known", None)
                if is_unbounded
                else build_interval_condition(column.name, edges[first], edges[last + 1])
            )
        return tuple(conditions)


def format_item(condition: Condition) -> str:
    """Return `condition` in the words of an association rule's items, as in "age over 15, up to 30"."""
    if condition.relation == "known":
        return f"{condition.column} is known"
    if not condition.is_numeric:
        return f"{condition.column} = {condition.value}"
    cuts = np.array([bound for bound in condition.bounds if abs(bound) < inf])
    return f"{condition.column} {Bins.from_cuts(cuts).names[condition.bounds[0] > -inf]}"
