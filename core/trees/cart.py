"""CART: classification and regression trees (Breiman, Friedman, Olshen and Stone 1984)."""

from dataclasses import replace
from typing import ClassVar

from core.parameters import Choice, Number, Option, Parameter
from core.trees.base import TreeClassifier, TreeModel, TreeRegressor
from core.trees.growing.builder import TreeBuilder
from core.trees.growing.gini import create_gini_criterion
from core.trees.impurity import ImpurityMeasure
from core.trees.parameters import MAX_DEPTH, MIN_LEAF, PRUNING_FOLDS, PRUNING_SEED, Sweep
from core.trees.pruning.cost_complexity import PruningPath
from core.trees.pruning.log import PruningLog
from core.trees.structure import Tree
from core.trees.training_set import TrainingSet
from core.trees.weka_format import format_tree

COMPLEXITY = Number(
    name="complexity",
    label="Cost-complexity α",
    help="Each additional leaf must remove more than this fraction of the error at the root.",
    default=0.0,
    low=0,
    high=1,
    slider_values=(0.0, 0.0001, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
    is_primary=True,
    active_when={"pruning": ("one_standard_error", "validated", "fixed")},
)
BINARY_MIN_LEAF = replace(MIN_LEAF, help="Both branches of a split need at least this many instances.")
PRUNING = Choice(
    name="pruning",
    label="Pruning",
    help="Whether cross-validation within the training set may select a larger α.",
    default="one_standard_error",
    options=(
        Option("one_standard_error", "Cross-validated, 1-SE rule", "-A"),
        Option("validated", "Cross-validated, lowest error"),
        Option("fixed", "Fixed α"),
        Option("none", "None", "-U"),
    ),
)
PRUNING_AS_IN_WEKA = replace(PRUNING, default="validated")
WHEN_VALIDATED = {"pruning": ("one_standard_error", "validated")}
FOLDS = replace(PRUNING_FOLDS, default=5, active_when=WHEN_VALIDATED)
SEED = replace(PRUNING_SEED, flag="-S", active_when=WHEN_VALIDATED)
COST = Choice(
    name="cost",
    label="Cost measure",
    help="The cost that pruning sums over the leaves.",
    default="errors",
    options=(
        Option("errors", "Misclassifications, as in Breiman et al."),
        Option("gini", "Gini, as in scikit-learn"),
    ),
)


class CostComplexityTree(TreeModel):
    """A tree of binary splits, fully grown and then pruned by cost-complexity."""

    parameters: ClassVar[tuple[Parameter, ...]] = (
        COMPLEXITY,
        BINARY_MIN_LEAF,
        PRUNING,
        MAX_DEPTH,
        FOLDS,
        SEED,
    )
    sweep = Sweep(COMPLEXITY, (0.2, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0001, 0.0), {"pruning": "fixed"})

    def __init__(
        self,
        complexity: float = COMPLEXITY.default,
        min_leaf: int = BINARY_MIN_LEAF.default,
        pruning: str = PRUNING.default,
        max_depth: int = MAX_DEPTH.default,
        pruning_folds: int = FOLDS.default,
        seed: int = SEED.default,
    ) -> None:
        self.complexity = complexity
        self.min_leaf = min_leaf
        self.pruning = pruning
        self.max_depth = max_depth
        self.pruning_folds = pruning_folds
        self.seed = seed

    def _growth(self, training: TrainingSet) -> TreeBuilder:
        return TreeBuilder(training, create_gini_criterion(training, self.min_leaf), self.max_depth)

    def _get_cost_measure(self) -> ImpurityMeasure:
        return ImpurityMeasure.ERRORS

    def _pruned(self, tree: Tree, training: TrainingSet, log: PruningLog) -> Tree:
        if self.pruning == "none" or len(tree.nodes) == 1:
            return tree
        path = PruningPath.from_tree(tree, training, self._get_cost_measure())
        alpha, validation = float(self.complexity), None
        if self.pruning != "fixed":
            validation = path.cross_validate(
                training, self._build_fold_path, int(self.pruning_folds), int(self.seed)
            )
            alpha = max(alpha, validation.select_alpha(self.pruning == "one_standard_error"))
        return path.prune(alpha, validation, training.squared_range, log)

    def _build_fold_path(self, training: TrainingSet) -> PruningPath:
        return PruningPath.from_tree(self._growth(training).build_tree(), training, self._get_cost_measure())


class CART(TreeClassifier, CostComplexityTree):
    """A CART classification tree: Gini impurity, binary splits and cost-complexity pruning.

    Parameters
    ----------
    complexity : float
        Minimum cost-complexity alpha, as a fraction of the root's cost.
    min_leaf : int
        Minimum instances per leaf: two branches of a split need at least this weight.
    pruning : {"one_standard_error", "validated", "fixed", "none"}
        Select alpha by cross-validation, with or without the 1-SE rule; use `complexity`; or do not prune.
    max_depth : int
        Maximum number of tests on a path to a leaf; 0 means no limit.
    pruning_folds : int
        Number of folds for pruning (-N).
    seed : int
        Seed of the shuffle that assigns the pruning folds.
    cost : {"errors", "gini"}
        The cost of a leaf during pruning.
    """

    parameters = (COMPLEXITY, BINARY_MIN_LEAF, PRUNING_AS_IN_WEKA, MAX_DEPTH, FOLDS, SEED, COST)
    measure = ImpurityMeasure.GINI

    def __init__(
        self,
        complexity: float = COMPLEXITY.default,
        min_leaf: int = BINARY_MIN_LEAF.default,
        pruning: str = PRUNING_AS_IN_WEKA.default,
        max_depth: int = MAX_DEPTH.default,
        pruning_folds: int = FOLDS.default,
        seed: int = SEED.default,
        cost: str = COST.default,
    ) -> None:
        super().__init__(complexity, min_leaf, pruning, max_depth, pruning_folds, seed)
        self.cost = cost

    def to_text(self) -> str:
        return format_tree(self.tree_, "CART decision tree")

    def _get_cost_measure(self) -> ImpurityMeasure:
        return ImpurityMeasure(self.cost)


class CARTRegressor(TreeRegressor, CostComplexityTree):
    """A CART regression tree: a split reduces the variance, and a leaf predicts its mean.

    Parameters
    ----------
    complexity : float
        Minimum cost-complexity alpha, as a fraction of the root's cost.
    min_leaf : int
        Minimum instances per leaf: two branches of a split need at least this weight.
    pruning : {"one_standard_error", "validated", "fixed", "none"}
        Select alpha by cross-validation, with or without the 1-SE rule; use `complexity`; or do not prune.
    max_depth : int
        Maximum number of tests on a path to a leaf; 0 means no limit.
    pruning_folds : int
        Number of folds for pruning (-N).
    seed : int
        Seed of the shuffle that assigns the pruning folds.
    """

    def to_text(self) -> str:
        return format_tree(self.tree_, "CART regression tree")

    def _get_cost_measure(self) -> ImpurityMeasure:
        return ImpurityMeasure.VARIANCE
