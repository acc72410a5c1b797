"""The member of a random forest: an unpruned tree on random subsets of the attributes (Breiman 2001)."""

from dataclasses import replace
from math import log2
from typing import ClassVar

import numpy as np

from core.data.encoding import FloatArray
from core.parameters import SEED, Number, Parameter
from core.trees.base import TreeClassifier, TreeModel, TreeRegressor
from core.trees.growing.impurity_reduction import MultiwaySplit
from core.trees.growing.random_subset import RandomSubset, RandomTreeBuilder
from core.trees.impurity import ImpurityMeasure, compute_weighted_impurity
from core.trees.parameters import MAX_DEPTH, MIN_LEAF, Sweep
from core.trees.structure import compute_split_reductions
from core.trees.training_set import TrainingSet
from core.trees.weka_format import format_tree

MIN_VARIANCE_FRACTION = 1e-3  # of the training variance, below which a regression node is a leaf

ATTRIBUTE_COUNT = Number(
    name="attribute_count",
    label="Attributes per split (-K)",
    help="Each node selects among this many random attributes. Auto, or 0, is ⌊log₂(attributes)⌋ + 1.",
    default=0,
    low=0,
    high=1_000_000,
    is_integer=True,
    slider_values=(*range(11), 15, 20, 30, 50, 100),
    zero_label="auto",
    flag="-K",
    is_primary=True,
)
RANDOM_MAX_DEPTH = replace(MAX_DEPTH, label="Maximum depth (-depth)", flag="-depth", is_primary=True)
RANDOM_MIN_LEAF = replace(
    MIN_LEAF, help="A node with fewer than twice this many instances is a leaf.", default=1, is_primary=False
)
RANDOM_SEED = replace(SEED, flag="-S")


def resolve_attribute_count(attribute_count: int, column_count: int) -> int:
    """Return the number of attributes that a node draws from `column_count`, given `attribute_count`."""
    return min(int(attribute_count) or int(log2(max(column_count, 1))) + 1, column_count)


class _RandomTreeModel(TreeModel):
    parameters: ClassVar[tuple[Parameter, ...]] = (
        ATTRIBUTE_COUNT,
        RANDOM_MAX_DEPTH,
        RANDOM_MIN_LEAF,
        RANDOM_SEED,
    )
    sweep = Sweep(RANDOM_MAX_DEPTH, (1, 2, 3, 4, 6, 8, 12, 20))
    uses_weights = True

    def __init__(
        self,
        attribute_count: int = ATTRIBUTE_COUNT.default,
        max_depth: int = RANDOM_MAX_DEPTH.default,
        min_leaf: int = RANDOM_MIN_LEAF.default,
        seed: int = RANDOM_SEED.default,
    ) -> None:
        self.attribute_count = attribute_count
        self.max_depth = max_depth
        self.min_leaf = min_leaf
        self.seed = seed

    def to_text(self) -> str:
        return format_tree(self.tree_, "RandomTree")

    def sum_impurity_reductions(self) -> FloatArray:
        """Return the weighted impurity that the splits on each column remove, from the counts alone."""
        nodes, counts, _ = self.tree_.arrays
        if self.tree_.target_range is None:
            costs = compute_weighted_impurity(counts, self.measure)
        else:  # Σ label² cancels between a node and its children, which leaves −(Σ label)² / weight
            costs = -np.square(counts[:, 1]) / counts.sum(axis=1) * self._training.squared_range
        reductions = np.maximum(compute_split_reductions(nodes, costs), 0)
        return np.bincount(nodes["column"], reductions, len(self.columns_))

    def _growth(self, training: TrainingSet) -> RandomTreeBuilder:
        is_regression = training.target_range is not None
        attribute_count = resolve_attribute_count(self.attribute_count, len(training.table.columns))
        return RandomTreeBuilder(
            training,
            MultiwaySplit(is_regression, training.squared_range, min_leaf=0.0),
            self.max_depth,
            min_variance=MIN_VARIANCE_FRACTION * training.compute_label_variance() if is_regression else 0.0,
            scores_missing_rows=True,
            subset=RandomSubset(attribute_count, int(self.seed), float(self.min_leaf)),
        )


class RandomTree(TreeClassifier, _RandomTreeModel):
    """An unpruned tree in which each node takes the highest information gain among random attributes.

    Parameters
    ----------
    attribute_count : int
        Number of attributes that each node draws (-K); 0 means ⌊log₂(attributes)⌋ + 1.
    max_depth : int
        Maximum number of tests on a path to a leaf (-depth); 0 means no limit.
    min_leaf : int
        A node that weighs less than twice this is a leaf (-M).
    seed : int
        Seed of the random draws (-S).
    """

    measure = ImpurityMeasure.ENTROPY


class RandomTreeRegressor(TreeRegressor, _RandomTreeModel):
    """RandomTree for a numeric target: a split reduces the variance, and a leaf predicts its mean.

    Parameters
    ----------
    attribute_count : int
        Number of attributes that each node draws (-K); 0 means ⌊log₂(attributes)⌋ + 1.
    max_depth : int
        Maximum number of tests on a path to a leaf (-depth); 0 means no limit.
    min_leaf : int
        A node that weighs less than twice this is a leaf (-M).
    seed : int
        Seed of the random draws (-S).
    """
