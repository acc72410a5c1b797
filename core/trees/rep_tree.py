"""REPTree: a tree with reduced-error pruning (Quinlan 1987) and backfitting.

1. hold out one fold of the training set: the pruning set
2. grow a tree on the rest, by information gain or variance reduction    growing/impurity_reduction.py
3. replace each subtree that is no better than a leaf on the pruning set  pruning/bottom_up.py
4. add the pruning set to the counts of the nodes                         pruning/backfitting.py
"""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from math import inf

import numpy as np

from core.data.encoding import FloatArray
from core.data.weka_shuffle import FoldOrder
from core.formatting import format_half_up
from core.parameters import Number, Switch
from core.trees.base import TreeClassifier, TreeModel, TreeRegressor
from core.trees.growing.builder import NO_DEPTH_LIMIT, TreeBuilder
from core.trees.growing.impurity_reduction import MultiwaySplit
from core.trees.impurity import (
    ImpurityMeasure,
    compute_class_proportions,
    sum_moments_at_terminal_nodes,
    sum_squared_errors,
)
from core.trees.parameters import MAX_DEPTH, MIN_LEAF, PRUNED, PRUNING_FOLDS, PRUNING_SEED, Sweep
from core.trees.pruning.backfitting import backfit_tree, prune_in_row_order
from core.trees.pruning.bottom_up import prune_by_reduced_squared_error
from core.trees.pruning.log import PruningLog
from core.trees.structure import NO_NODE, Tree, find_parents
from core.trees.training_set import TrainingSet
from core.trees.weka_format import format_body

WHEN_PRUNED = {"pruned": (True,)}
REP_MIN_LEAF = replace(
    MIN_LEAF, low=0, help="The best split needs two branches with this many instances each."
)
DEPTH = replace(
    MAX_DEPTH,
    label="Maximum depth (-L)",
    help="The maximum number of tests on a path from the root to a leaf. As in Weka, −1 sets no limit.",
    default=-1,
    low=-1,
    slider_values=(-1, *MAX_DEPTH.slider_values),
    flag="-L",
    is_primary=True,
)
REP_PRUNED = replace(
    PRUNED,
    help="Hold out one fold, and remove the subtrees that do not beat a leaf on it. Off is -P.",
    flag="-P",
)
FOLDS = replace(PRUNING_FOLDS, active_when=WHEN_PRUNED)
SEED = replace(PRUNING_SEED, flag="-S", active_when=WHEN_PRUNED)
MIN_VARIANCE = Number(
    name="min_variance",
    label="Minimum variance proportion (-V)",
    help="With a numeric target, a node is a leaf if its variance is below this fraction of the root's.",
    default=0.001,
    low=0,
    high=1,
    flag="-V",
)
INITIAL_COUNT = Number(
    name="initial_count",
    label="Initial count (-I)",
    help="With a nominal class, this is added to each class's count in a leaf. 1 is Laplace smoothing.",
    default=0.0,
    low=0,
    high=1_000_000,
    flag="-I",
)
SPREAD_INITIAL_COUNT = Switch(
    name="spread_initial_count",
    label="Spread the initial count (-R)",
    help="Divide the initial count among the classes, instead of giving each all of it.",
    default=False,
    flag="-R",
)

LeafFormatter = Callable[[int], str]


class ReducedErrorTree(TreeModel):
    """The parameters and steps that are the same for a class and for a numeric target."""

    # Weka accepts every flag for either type of target, so both models do.
    parameters = (
        REP_MIN_LEAF,
        DEPTH,
        REP_PRUNED,
        FOLDS,
        SEED,
        MIN_VARIANCE,
        INITIAL_COUNT,
        SPREAD_INITIAL_COUNT,
    )
    uses_weights = True
    sweep = Sweep(DEPTH, (1, 2, 3, 4, 5, 6, 8, 10, -1), {"pruned": False})

    def __init__(
        self,
        min_leaf: int = REP_MIN_LEAF.default,
        max_depth: int = DEPTH.default,
        pruned: bool = REP_PRUNED.default,
        pruning_folds: int = FOLDS.default,
        seed: int = SEED.default,
        min_variance: float = MIN_VARIANCE.default,
        initial_count: float = INITIAL_COUNT.default,
        spread_initial_count: bool = SPREAD_INITIAL_COUNT.default,
    ) -> None:
        self.min_leaf = min_leaf
        self.max_depth = max_depth
        self.pruned = pruned
        self.pruning_folds = pruning_folds
        self.seed = seed
        self.min_variance = min_variance
        self.initial_count = initial_count
        self.spread_initial_count = spread_initial_count

    @property
    def depends_on_row_order(self) -> bool:
        return self.pruned

    def to_text(self) -> str:
        tree, format_statistics = self.tree_, self._create_leaf_formatter()

        def format_leaf(node: int, is_empty: bool) -> str:
            prediction = (
                tree.classes[tree.get_majority_class(node)]
                if tree.classes
                else _format_number(tree.get_mean(node))
            )
            return f"{prediction} {'(0/0) [0/0]' if is_empty else format_statistics(node)}"

        body = format_body(tree, "|   ", format_leaf, _format_number, " : ")
        return f"\nREPTree\n============\n{body}\n\nSize of the tree : {tree.size}"

    @abstractmethod
    def _create_leaf_formatter(self) -> LeafFormatter:
        """Return a function that formats a leaf's weight and error on the growing set and the pruning set."""

    def _growth(self, training: TrainingSet) -> TreeBuilder:
        growing_set, self._pruning_set = self._divide_rows(training)
        self._growing_set, is_regression = growing_set, training.target_range is not None
        min_leaf = inf if self.max_depth == 0 else float(self.min_leaf)  # to the builder, depth 0 is no limit
        return TreeBuilder(
            growing_set,
            MultiwaySplit(is_regression, training.squared_range, min_leaf),
            max(self.max_depth, NO_DEPTH_LIMIT),
            min_variance=self.min_variance * growing_set.compute_label_variance() if is_regression else 0.0,
            scores_missing_rows=True,
        )

    def _pruned(self, tree: Tree, training: TrainingSet, log: PruningLog) -> Tree:
        if not len(self._pruning_set.rows):
            return tree
        if training.target_range:
            return prune_by_reduced_squared_error(tree, self._pruning_set, log)
        return prune_in_row_order(tree, self._growing_set, self._pruning_set, log)

    def _backfit(self) -> None:
        if len(self._pruning_set.rows):
            self.tree_ = backfit_tree(self.tree_, self._pruning_set)

    def _divide_rows(self, training: TrainingSet) -> tuple[TrainingSet, TrainingSet]:
        """Return the growing set, and the first fold of `training` unless it has fewer rows than folds."""
        is_growing, held_out = np.ones(len(training.rows), bool), np.empty(0, np.int32)
        if self.pruned and len(training.rows) >= self.pruning_folds:
            labels = None if training.target_range else training.labels[training.rows]
            held_out = FoldOrder(
                len(training.rows), labels, int(self.pruning_folds), int(self.seed)
            ).get_test_rows(0)
            is_growing[held_out] = False
        return training.select_rows(is_growing), replace(
            training, rows=training.rows[held_out], weights=training.weights[held_out]
        )

    def _get_growing_counts(self) -> FloatArray:
        return self.tree_.arrays.counts if self.tree_.growing_counts is None else self.tree_.growing_counts


class REPTree(TreeClassifier, ReducedErrorTree):
    """A decision tree that splits by information gain, and is pruned on a held-out fold.

    Parameters
    ----------
    min_leaf : int
        Minimum instances per leaf (-M): two branches of the best split need at least this weight.
    max_depth : int
        Maximum number of tests on a path to a leaf (-L); -1 means no limit.
    pruned : bool
        Whether to hold out a fold and prune. False is Weka's -P.
    pruning_folds : int
        Number of folds (-N), of which one is the pruning set.
    seed : int
        Seed of the shuffle that assigns the pruning folds (-S).
    min_variance : float
        Has no effect with a nominal class (-V).
    initial_count : float
        Added to each class count at a leaf (-I).
    spread_initial_count : bool
        Divide `initial_count` by the number of classes (-R).
    """

    measure = ImpurityMeasure.ENTROPY

    def _fit_training_set(self, training: TrainingSet) -> None:
        super()._fit_training_set(training)
        self._backfit()
        if self.initial_count:
            divisor = training.n_classes if self.spread_initial_count else 1
            self.tree_ = replace(self.tree_, laplace=self.initial_count / divisor)

    def _create_leaf_formatter(self) -> LeafFormatter:
        tree, growing = self.tree_, self._get_growing_counts()

        def format_statistics(node: int) -> str:
            label, parts = (
                tree.get_majority_class(node),
                (growing[node], tree.get_counts(node) - growing[node]),
            )
            return _format_statistics(
                *(value for counts in parts for value in (counts.sum(), counts.sum() - counts[label]))
            )

        return format_statistics


class REPTreeRegressor(TreeRegressor, ReducedErrorTree):
    """A regression tree that splits by variance reduction, and is pruned on a held-out fold.

    Parameters
    ----------
    min_leaf : int
        Minimum instances per leaf (-M): two branches of the best split need at least this weight.
    max_depth : int
        Maximum number of tests on a path to a leaf (-L); -1 means no limit.
    pruned : bool
        Whether to hold out a fold and prune. False is Weka's -P.
    pruning_folds : int
        Number of folds (-N), of which one is the pruning set.
    seed : int
        Seed of the shuffle that assigns the pruning folds (-S).
    min_variance : float
        A node is a leaf if its variance is below this fraction of the root's (-V).
    initial_count : float
        Has no effect with a numeric target (-I).
    spread_initial_count : bool
        Has no effect with a numeric target (-R).
    """

    def _fit_training_set(self, training: TrainingSet) -> None:
        super()._fit_training_set(training)
        self._backfit()

    def _create_leaf_formatter(self) -> LeafFormatter:
        tree, growing, training = self.tree_.arrays, self._get_growing_counts(), self._training
        means = compute_class_proportions(growing)[:, 1]
        means = np.where(tree.nodes["origin"] == NO_NODE, means[find_parents(tree.nodes)], means)
        columns = []
        for sample in (self._growing_set, self._pruning_set):
            moments = sum_moments_at_terminal_nodes(tree, sample, growing)
            weights, errors = moments[:, 0], training.squared_range * sum_squared_errors(moments, means)
            columns += [weights, errors / np.where(weights > 0, weights, 1)]
        return lambda node: _format_statistics(*(column[node] for column in columns))


def _format_statistics(*values: float) -> str:
    """Format the weight and the error on the growing set, and then on the pruning set, in `values`."""
    return "({}/{}) [{}/{}]".format(*map(_format_number, values))


def _format_number(value: float) -> str:
    return format_half_up(value, 2)
