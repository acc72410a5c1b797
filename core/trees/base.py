"""The base classes of single-tree models. A subclass supplies the builder and the pruning method."""

from abc import abstractmethod
from collections.abc import Hashable
from typing import ClassVar, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.estimator import Classifier, Estimator, Regressor
from core.memory import FLOAT_BYTES
from core.trees.explaining.explanation import TreeExplanation
from core.trees.growing.builder import TreeBuilder
from core.trees.impurity import ImpurityMeasure
from core.trees.labelled_tree import LabelledTree
from core.trees.parameters import Sweep
from core.trees.partition import compute_predictions
from core.trees.pruning.log import PruningLog, PruningStep
from core.trees.structure import NODE, Tree
from core.trees.training_set import TrainingSet


def estimate_tree_memory(size: ProblemSize, min_leaf: float) -> float:
    """Return the peak bytes for one tree with `min_leaf` on a table of `size`, if the classes are random."""
    node_count = size.rows / max(min_leaf / 2, 1)
    node_bytes = NODE.itemsize + FLOAT_BYTES * size.classes
    value_count = max(size.category_counts, default=0)
    return 3 * node_count * node_bytes + FLOAT_BYTES * (12 * size.rows + value_count * size.classes)


class TreeModel(Estimator):
    """An estimator whose fitted model is one tree, `tree_`."""

    measure: ClassVar[ImpurityMeasure]  # the impurity shown at a node
    sweep: ClassVar[Sweep]
    tree_: LabelledTree
    min_cells_for_threads = 4_000

    @property
    def n_leaves(self) -> int:
        return self.tree_.n_leaves

    def estimate_memory(self, size: ProblemSize) -> float:
        return estimate_tree_memory(size, getattr(self, "min_leaf", 1))

    def explain(self) -> TreeExplanation:
        """Grow and prune the tree again, and return its explanation. `fit` records none, to stay fast."""
        replay = self._replay_fit()
        return TreeExplanation(self.tree_, *replay, self.measure, self.encode)

    def _replay_fit(self) -> tuple[TreeBuilder, Tree, list[PruningStep]]:
        """Return the builder, the unpruned tree and the pruning decisions of the fit."""
        check_is_fitted(self)
        fitted_copy = type(self)(**self._settings)
        builder = fitted_copy._growth(self._training)
        grown = builder.build_tree()
        log: list[PruningStep] = []
        fitted_copy._pruned(grown, self._training, log)
        return builder, grown, log

    @abstractmethod
    def _growth(self, training: TrainingSet) -> TreeBuilder: ...

    def _pruned(self, tree: Tree, training: TrainingSet, log: PruningLog) -> Tree:
        """Return `tree`, grown on `training`, after pruning, and append each decision to `log`."""
        return tree

    def _build_tree(self, training: TrainingSet) -> Tree:
        self._training = training
        self._settings = {parameter.name: getattr(self, parameter.name) for parameter in self.parameters}
        return self._pruned(self._growth(training).build_tree(), training, None)

    def _compute_predictions(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        tree = self.tree_
        node_predictions = tree.predict_from_counts(tree.arrays.counts)
        return compute_predictions(tree.arrays, table.cells, rows, node_predictions, tree.growing_counts)


class TreeClassifier(Classifier, TreeModel):
    """A single-tree model for a nominal class."""

    def fit_weighted(self, training: TrainingSet, classes: tuple[Hashable, ...]) -> Self:
        """Fit on the weighted rows of `training`, whose labels index `classes`, as boosting requires."""
        self._begin_fit(training.table)
        self.class_names_ = classes
        self.class_weights_ = np.bincount(training.labels[training.rows], training.weights, len(classes))
        self._fit_training_set(training)
        return self

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self._fit_training_set(TrainingSet.from_classes(table, labels, len(self.class_names_), rows))

    def _fit_training_set(self, training: TrainingSet) -> None:
        self.tree_ = LabelledTree(self._build_tree(training), self.columns_, self.class_names_)

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self._compute_predictions(table, rows)


class TreeRegressor(Regressor, TreeModel):
    """A single-tree model for a numeric target."""

    measure = ImpurityMeasure.VARIANCE

    def predict_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self._compute_predictions(table, rows)[:, 0]

    def _learn(self, table: EncodedTable, targets: FloatArray, rows: IntArray) -> None:
        self._fit_training_set(TrainingSet.from_numeric_target(table, targets, rows))

    def _fit_training_set(self, training: TrainingSet) -> None:
        self.tree_ = LabelledTree(self._build_tree(training), self.columns_, (), training.target_range)
