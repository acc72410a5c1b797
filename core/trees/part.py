"""PART: a decision list from partial C4.5 trees (Frank and Witten 1998).

while instances are left:
    grow a partial tree on them                      growing/partial_tree.py
    make the path to its largest leaf a rule
    remove the weight that the rule covers           decision_list.py
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.formatting import format_decimal
from core.progress import report_progress
from core.trees.base import estimate_tree_memory
from core.trees.cancellation import allow_cancellation
from core.trees.conditions import Condition, build_interval_condition
from core.trees.decision_list import CoveringDetail, DecisionListClassifier, remove_covered
from core.trees.explaining.rules import Rule
from core.trees.growing.builder import NO_DEPTH_LIMIT, TreeBuilder
from core.trees.growing.gain_ratio import create_gain_ratio_criterion
from core.trees.growing.partial_tree import grow_partial_tree
from core.trees.j48 import BINARY_SPLITS, J48
from core.trees.labelled_tree import LabelledTree
from core.trees.parameters import CONFIDENCE, MIN_LEAF, PRUNED, Sweep
from core.trees.pruning.error_estimate import create_confidence
from core.trees.structure import Records, Tree, compact_tree
from core.trees.training_set import TrainingSet

TreeGrower = Callable[[IntArray, FloatArray], tuple[Tree, int, Records]]


class PART(DecisionListClassifier):
    """A decision list in which each rule is the largest leaf of a partial C4.5 tree.

    Parameters
    ----------
    confidence : float
        Confidence factor of the error estimates (-C). Lower values give fewer and shorter rules.
    min_leaf : int
        Minimum instances per rule (-M): two branches of a split need at least this weight.
    pruned : bool
        Whether a subtree may be replaced by a leaf. False is Weka's -U.
    binary_splits : bool
        Test one category against all others (-B).
    """

    parameters = (replace(CONFIDENCE, active_when={"pruned": (True,)}), MIN_LEAF, PRUNED, BINARY_SPLITS)
    uses_weights = True
    min_cells_for_threads = 20_000
    sweep = Sweep(CONFIDENCE, J48.sweep.values, {"pruned": True})

    def __init__(
        self,
        confidence: float = CONFIDENCE.default,
        min_leaf: int = MIN_LEAF.default,
        pruned: bool = PRUNED.default,
        binary_splits: bool = BINARY_SPLITS.default,
    ) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.pruned = pruned
        self.binary_splits = binary_splits

    def to_text(self) -> str:
        return self._format_rules(
            "PART decision list", "", str if self.binary_splits else format_decimal
        )  # as Weka does

    def estimate_memory(self, size: ProblemSize) -> float:
        return estimate_tree_memory(size, self.min_leaf)

    def explain_covering_step(self, rule_index: int) -> CoveringDetail:
        """Return the instances left for the rule at `rule_index`, and grow its partial tree again."""
        detail = super().explain_covering_step(rule_index)
        tree, leaf, _ = type(self)(**self._settings)._create_grower(self._training)(
            detail.rows, detail.weights
        )
        tree = compact_tree(tree)
        leaf = int(np.argmax(tree.nodes["origin"] == leaf))
        return replace(detail, tree=LabelledTree(tree, self.columns_, self.class_names_), leaf=leaf)

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self._settings = {parameter.name: getattr(self, parameter.name) for parameter in self.parameters}
        training = TrainingSet.from_classes(table, labels, len(self.class_names_), rows)
        grow_tree, rules = self._create_grower(training), []
        weights, total_weight = training.weights, float(training.weights.sum())
        while len(rows):
            report_progress(1 - len(rows) / len(training.rows))
            tree, leaf, conditions = grow_tree(rows, weights)
            rules.append(self._build_rule(conditions, tree.counts[leaf].copy(), total_weight))
            rows, weights = remove_covered(conditions, table.cells, rows, weights)
        self._set_rules(rules, training)

    def _create_grower(self, training: TrainingSet) -> TreeGrower:
        """Return a function that grows a partial tree on some rows of `training`, with their weights."""
        criterion = create_gain_ratio_criterion(training, self.min_leaf, self.binary_splits)
        buffers = TreeBuilder(training, criterion, NO_DEPTH_LIMIT).allocate_buffers()
        confidence, is_pruned = create_confidence(self.confidence), bool(self.pruned)

        def grow_tree(rows: IntArray, weights: FloatArray) -> tuple[Tree, int, Records]:
            with allow_cancellation():
                return grow_partial_tree(
                    criterion, training.cells, training.labels, rows, weights, confidence, is_pruned, *buffers
                )

        return grow_tree

    def _build_rule(self, records: Records, counts: FloatArray, total_weight: float) -> Rule:
        """Return the rule with the CONDITION `records` and the class weights `counts`, of `total_weight`."""
        conditions = []
        for low, high, _, column_index, is_negated in records.tolist():
            column = self.columns_[column_index]
            conditions.append(
                build_interval_condition(column.name, low, high)
                if column.categories is None
                else Condition(column.name, "!=" if is_negated else "=", column.categories[int(high)])
            )
        fractions = tuple(records["missing_fraction"].tolist())
        return Rule.from_counts(
            tuple(conditions), counts, self.class_names_, total_weight, missing_fractions=fractions
        )
