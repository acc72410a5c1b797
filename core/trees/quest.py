"""QUEST: quick, unbiased, efficient statistical tree (Loh and Shih 1997)."""

from core.parameters import Number
from core.trees.base import TreeClassifier
from core.trees.cart import BINARY_MIN_LEAF, COMPLEXITY, FOLDS, PRUNING, SEED, CostComplexityTree
from core.trees.growing.builder import TreeBuilder
from core.trees.growing.category_ordering import find_identifier_columns
from core.trees.growing.discriminant import Discriminant
from core.trees.impurity import ImpurityMeasure
from core.trees.parameters import MAX_DEPTH
from core.trees.training_set import TrainingSet
from core.trees.weka_format import format_tree

SIGNIFICANCE = Number(
    name="significance",
    label="Significance level",
    help="If no attribute's test reaches this level, Levene's test compares the class variances as well.",
    default=0.05,
    low=1e-9,
    high=1,
    slider_values=(0.001, 0.005, 0.01, 0.05, 0.1, 0.2),
)


class QUEST(TreeClassifier, CostComplexityTree):
    """A QUEST tree: selects attributes by significance tests, without bias towards many-valued ones.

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
    significance : float
        If no attribute's test reaches this level, Levene's test is applied as well.
    """

    parameters = (*CostComplexityTree.parameters, SIGNIFICANCE)
    measure = ImpurityMeasure.GINI

    def __init__(
        self,
        complexity: float = COMPLEXITY.default,
        min_leaf: int = BINARY_MIN_LEAF.default,
        pruning: str = PRUNING.default,
        max_depth: int = MAX_DEPTH.default,
        pruning_folds: int = FOLDS.default,
        seed: int = SEED.default,
        significance: float = SIGNIFICANCE.default,
    ) -> None:
        super().__init__(complexity, min_leaf, pruning, max_depth, pruning_folds, seed)
        self.significance = significance

    def to_text(self) -> str:
        return format_tree(self.tree_, "QUEST tree")

    def _growth(self, training: TrainingSet) -> TreeBuilder:
        criterion = Discriminant(
            float(self.min_leaf), float(self.significance), find_identifier_columns(training)
        )
        return TreeBuilder(training, criterion, self.max_depth)
