"""J48: Weka's name for C4.5, release 8 (Quinlan 1993).

growing/builder.py        the recursive growth of the tree
growing/gain_ratio.py     attribute selection
growing/entropy.py        entropy, gain, split information and gain ratio
pruning/error_based.py    error-based pruning and subtree raising
"""

from dataclasses import replace

from core.data.encoding import BoolArray
from core.formatting import format_decimal
from core.parameters import Switch
from core.trees.base import TreeClassifier
from core.trees.growing.builder import TreeBuilder
from core.trees.growing.gain_ratio import create_gain_ratio_criterion
from core.trees.impurity import ImpurityMeasure
from core.trees.parameters import (
    CONFIDENCE,
    MAX_DEPTH,
    MIN_LEAF,
    PRUNED,
    PRUNING_FOLDS,
    PRUNING_SEED,
    Sweep,
)
from core.trees.pruning.bottom_up import collapse_tree, prune_by_reduced_error
from core.trees.pruning.error_based import prune_by_estimated_errors
from core.trees.pruning.log import PruningLog
from core.trees.structure import Tree
from core.trees.training_set import TrainingSet
from core.trees.weka_format import format_tree

WHEN_ERROR_BASED = {"pruned": (True,), "reduced_error": (False,)}
WHEN_REDUCED_ERROR = {"pruned": (True,), "reduced_error": (True,)}

SUBTREE_RAISING = Switch(
    name="subtree_raising",
    label="Subtree raising",
    help="During pruning, a node's largest subtree may replace the node. Off is Weka's -S.",
    default=True,
    flag="-S",
)
BINARY_SPLITS = Switch(
    name="binary_splits",
    label="Binary splits (-B)",
    help="Test one value of a nominal attribute against all the others, instead of giving each a branch.",
    default=False,
    flag="-B",
)
REDUCED_ERROR = Switch(
    name="reduced_error",
    label="Reduced-error pruning (-R)",
    help="Hold out one pruning fold, and prune by the errors on it instead of by the confidence factor.",
    default=False,
    flag="-R",
)
LAPLACE = Switch(
    name="laplace",
    label="Laplace smoothing (-A)",
    help="Add one to each class's count in a leaf, so that no probability is 0 or 1.",
    default=False,
    flag="-A",
)


class J48(TreeClassifier):
    """A C4.5 decision tree: gain ratio, a branch for each category, and error-based pruning.

    Parameters
    ----------
    confidence : float
        Confidence factor of the error estimates (-C). Lower values prune more.
    min_leaf : int
        Minimum instances per leaf: two branches of a split need at least this weight.
    pruned : bool
        Whether to prune. False is Weka's -U.
    subtree_raising : bool
        Whether a node's largest child may replace it during pruning. False is -S.
    binary_splits : bool
        Test one category against all others (-B).
    max_depth : int
        Maximum number of tests on a path to a leaf; 0 means no limit.
    laplace : bool
        Add one to each class count at a leaf (-A).
    reduced_error : bool
        Use reduced-error pruning on a held-out fold (-R).
    pruning_folds : int
        Number of folds for pruning (-N).
    seed : int
        Seed of the shuffle that assigns the pruning folds.
    """

    parameters = (
        replace(CONFIDENCE, active_when=WHEN_ERROR_BASED),
        MIN_LEAF,
        PRUNED,
        replace(SUBTREE_RAISING, active_when=WHEN_ERROR_BASED),
        BINARY_SPLITS,
        MAX_DEPTH,
        LAPLACE,
        replace(REDUCED_ERROR, active_when={"pruned": (True,)}),
        replace(PRUNING_FOLDS, active_when=WHEN_REDUCED_ERROR),
        replace(PRUNING_SEED, active_when=WHEN_REDUCED_ERROR),
    )
    uses_weights = True
    measure = ImpurityMeasure.ENTROPY
    sweep = Sweep(
        CONFIDENCE,
        (1e-6, 1e-4, 0.001, 0.01, 0.05, 0.1, 0.25, 0.35, 0.5),
        {"pruned": True, "reduced_error": False},
    )

    def __init__(
        self,
        confidence: float = CONFIDENCE.default,
        min_leaf: int = MIN_LEAF.default,
        pruned: bool = PRUNED.default,
        subtree_raising: bool = SUBTREE_RAISING.default,
        binary_splits: bool = BINARY_SPLITS.default,
        max_depth: int = MAX_DEPTH.default,
        laplace: bool = LAPLACE.default,
        reduced_error: bool = REDUCED_ERROR.default,
        pruning_folds: int = PRUNING_FOLDS.default,
        seed: int = PRUNING_SEED.default,
    ) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.pruned = pruned
        self.subtree_raising = subtree_raising
        self.binary_splits = binary_splits
        self.max_depth = max_depth
        self.laplace = laplace
        self.reduced_error = reduced_error
        self.pruning_folds = pruning_folds
        self.seed = seed

    def to_text(self) -> str:
        title = "J48 pruned tree" if self.pruned else "J48 unpruned tree"
        return format_tree(self.tree_, title, str if self.binary_splits else format_decimal)  # as Weka does

    def _fit_training_set(self, training: TrainingSet) -> None:
        super()._fit_training_set(training)
        if self.laplace:
            self.tree_ = replace(self.tree_, laplace=1.0)

    def _growth(self, training: TrainingSet) -> TreeBuilder:
        criterion = create_gain_ratio_criterion(training, self.min_leaf, self.binary_splits)
        if self.pruned and self.reduced_error:
            training = training.select_rows(~self._select_pruning_rows(training))
        return TreeBuilder(training, criterion, self.max_depth)

    def _pruned(self, tree: Tree, training: TrainingSet, log: PruningLog) -> Tree:
        if self.pruned and self.reduced_error:
            return prune_by_reduced_error(
                tree, training.select_rows(self._select_pruning_rows(training)), log
            )
        tree = collapse_tree(tree, log)
        if self.pruned:
            tree = prune_by_estimated_errors(tree, training, self.confidence, self.subtree_raising, log)
        return tree

    def _select_pruning_rows(self, training: TrainingSet) -> BoolArray:
        """Return a mask of the rows of `training` that reduced-error pruning holds out."""
        return training.assign_folds(int(self.pruning_folds), int(self.seed)) == self.pruning_folds - 1
