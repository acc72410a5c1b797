"""M5P: a regression tree with a linear model in each leaf (Quinlan 1992; Wang and Witten 1997).

1. order the categories, and replace missing values             model_trees/preprocessing.py
2. grow a binary tree that reduces the target's spread           growing/variance_root.py
3. fit a linear model at every node, and prune                  model_trees/node_models.py
4. smooth each prediction with the models above its leaf        model_trees/model_tree.py
"""

from dataclasses import replace
from math import sqrt

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.memory import FLOAT_BYTES
from core.parameters import Switch
from core.trees.base import TreeRegressor, estimate_tree_memory
from core.trees.cancellation import allow_cancellation
from core.trees.growing.builder import NO_DEPTH_LIMIT, TreeBuilder
from core.trees.growing.category_ordering import find_identifier_columns
from core.trees.growing.variance_root import VarianceRoot
from core.trees.impurity import ImpurityMeasure
from core.trees.model_trees.explanation import ModelTreeExplanation
from core.trees.model_trees.model_tree import ModelTree
from core.trees.model_trees.node_models import NODE_MODEL, fit_node_models
from core.trees.model_trees.preprocessing import Preprocessor
from core.trees.model_trees.weka_format import format_model_tree
from core.trees.parameters import MIN_LEAF, PRUNED, Sweep
from core.trees.pruning.log import PruningAction, PruningLog, PruningMethod, PruningStep, replace_with_leaves
from core.trees.structure import Stop, Tree
from core.trees.training_set import TrainingSet

MIN_DEVIATION_FRACTION = 0.05  # a node is a leaf if its standard deviation is below this much of the root's

MIN_INSTANCES = replace(
    MIN_LEAF,
    name="min_instances",
    label="Minimum instances (-M)",
    help="A node with fewer instances than this is not split.",
    default=4,
    slider_values=tuple(value for value in MIN_LEAF.slider_values if value >= 4),
)
M5_PRUNED = replace(
    PRUNED,
    help="Replace a subtree with its node's model if that has a lower estimated error. Off is -N.",
    flag="-N",
)
SMOOTHED = Switch(
    name="smoothed",
    label="Smoothed",
    help="Combine a leaf's prediction with those of the models above it. Off is unsmoothed (-U).",
    default=True,
    flag="-U",
    is_primary=True,
)
LINEAR_MODELS = Switch(
    name="linear_models",
    label="Linear models",
    help="Off builds a regression tree (-R), in which each node predicts its mean.",
    default=True,
    flag="-R",
)


class M5P(TreeRegressor):
    """A model tree: splits reduce the target's spread, and each leaf holds a linear model.

    Parameters
    ----------
    min_instances : int
        A node with a lower weight is not split (-M).
    smoothed : bool
        Whether a prediction is combined with those of the models above its leaf. False is Weka's -U.
    pruned : bool
        Whether to prune. False is -N, and leaves a mean in every leaf.
    linear_models : bool
        Whether the models have terms. False is -R, a regression tree.
    """

    parameters = (MIN_INSTANCES, SMOOTHED, M5_PRUNED, LINEAR_MODELS)
    uses_weights = True
    measure = ImpurityMeasure.VARIANCE_ROOT
    sweep = Sweep(MIN_INSTANCES, (1000, 200, 100, 50, 25, 15, 8, 4), {"pruned": False})
    tree_: ModelTree

    def __init__(
        self,
        min_instances: int = MIN_INSTANCES.default,
        smoothed: bool = SMOOTHED.default,
        pruned: bool = M5_PRUNED.default,
        linear_models: bool = LINEAR_MODELS.default,
    ) -> None:
        self.min_instances = min_instances
        self.smoothed = smoothed
        self.pruned = pruned
        self.linear_models = linear_models

    def predict_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self.tree_.predict(self._preprocessor.transform(table, rows))

    def to_text(self) -> str:
        return format_model_tree(
            self.tree_, self._settings["pruned"], self._settings["linear_models"], self._root_deviation
        )

    def estimate_memory(self, size: ProblemSize) -> float:
        # A node has at most one term for each test below it. An identifier is never tested.
        term_count = min(
            size.numeric + sum(count for count in size.category_counts if count <= size.rows / 2),
            size.rows / 2,
        )
        model_bytes = size.rows * (NODE_MODEL.itemsize + 4 * FLOAT_BYTES) + 3 * FLOAT_BYTES * term_count**2
        return (
            estimate_tree_memory(size, self.min_instances / 2)
            + FLOAT_BYTES * (size.cells + sum(size.numbers))
            + model_bytes
        )

    def explain(self) -> ModelTreeExplanation:
        """Grow and prune the tree again, and return its explanation, with its models and their smoothing."""
        replay = self._replay_fit()
        return ModelTreeExplanation(self.tree_, *replay, self.measure, self.encode, self._preprocessor)

    def _fit_training_set(self, training: TrainingSet) -> None:
        self._preprocessor = Preprocessor.from_training_set(training)
        table = self._preprocessor.transform(training.table, training.table.get_all_rows())
        training = replace(training, table=table)
        assert training.target_range is not None
        self.tree_ = ModelTree(
            self._build_tree(training),
            table.columns,
            (),
            target_range=training.target_range,
            models=self._models,
            is_smoothed=self.smoothed,
        )

    def _growth(self, training: TrainingSet) -> TreeBuilder:
        is_ordinal = np.array([column.is_nominal for column in training.table.columns])
        nominal_table = replace(training.table, cells=training.cells._replace(is_nominal=is_ordinal))
        is_identifier = find_identifier_columns(replace(training, table=nominal_table))
        criterion = VarianceRoot(self.min_instances / 2, training.squared_range, is_ordinal, is_identifier)
        self._root_deviation = sqrt(training.compute_label_variance())
        min_variance = (MIN_DEVIATION_FRACTION * self._root_deviation) ** 2
        return TreeBuilder(
            training, criterion, NO_DEPTH_LIMIT, min_variance=min_variance, counts_squares=True
        )

    def _pruned(self, tree: Tree, training: TrainingSet, log: PruningLog) -> Tree:
        with allow_cancellation():
            self._models = fit_node_models(
                tree.nodes,
                training.cells,
                training.labels,
                training.rows,
                training.weights,
                self._root_deviation,
                bool(self.linear_models),
            )
        if not self.pruned:
            return tree
        records = self._models.records
        if log is not None:
            span = sqrt(training.squared_range)
            for node in np.flatnonzero(tree.nodes["n_children"])[::-1].tolist():
                record = records[node]
                estimates = {
                    name: span * float(record[name])
                    for name in ("as_leaf", "as_subtree", "model_rmse", "subtree_rmse")
                }
                estimates |= {
                    name: float(record[name]) for name in ("weight", "model_parameters", "subtree_parameters")
                }
                action = PruningAction.CUT if record["is_pruned"] else PruningAction.KEEP
                log.append(PruningStep(PruningMethod.LINEAR_MODEL, node, action, estimates))
        return replace_with_leaves(tree, records["is_pruned"].copy(), Stop.PRUNED.value)
