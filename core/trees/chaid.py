"""CHAID: chi-square automatic interaction detection (Kass 1980)."""

from dataclasses import replace

from core.parameters import Number, Switch
from core.trees.base import TreeClassifier
from core.trees.growing.binning import compute_bin_edges
from core.trees.growing.builder import TreeBuilder
from core.trees.growing.chi_square import MAX_MERGED_CATEGORIES, ChiSquare
from core.trees.impurity import ImpurityMeasure
from core.trees.parameters import BINS, MAX_DEPTH, MIN_LEAF, Sweep
from core.trees.training_set import TrainingSet
from core.trees.weka_format import format_tree

SPLIT_LEVEL = Number(
    name="split_level",
    label="Significance level for splitting",
    help="A node splits only if its best attribute's adjusted p-value is no more than this.",
    default=0.1,
    low=1e-12,
    high=1,
    slider_values=(0.0001, 0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0),
    is_primary=True,
)
MERGE_LEVEL = replace(
    SPLIT_LEVEL,
    name="merge_level",
    label="Significance level for merging",
    help="Two categories are merged if the p-value of their difference is above this.",
    default=0.05,
    is_primary=False,
)
CHAID_MIN_LEAF = replace(
    MIN_LEAF,
    label="Minimum instances per leaf",
    help="A group with fewer instances is merged with the most similar group.",
    flag="",
)
CHAID_BINS = replace(BINS, default=10)
BONFERRONI = Switch(
    name="bonferroni",
    label="Bonferroni adjustment",
    help="Multiply a p-value by the number of ways in which the categories could have been merged.",
    default=True,
)


class CHAID(TreeClassifier):
    """A CHAID tree: merges similar categories, and splits while a chi-square test is significant.

    Parameters
    ----------
    split_level : float
        Largest adjusted p-value at which a node is split.
    min_leaf : int
        Minimum instances per leaf: two branches of a split need at least this weight.
    merge_level : float
        Two categories are merged if the p-value of their difference exceeds this.
    max_depth : int
        Maximum number of tests on a path to a leaf; 0 means no limit.
    bins : int
        Number of equal-frequency bins for each numeric attribute.
    bonferroni : bool
        Multiply each p-value by the number of possible merges.
    """

    parameters = (SPLIT_LEVEL, CHAID_MIN_LEAF, MERGE_LEVEL, MAX_DEPTH, CHAID_BINS, BONFERRONI)
    measure = ImpurityMeasure.GINI
    sweep = Sweep(SPLIT_LEVEL, (1e-12, 1e-6, 0.001, 0.01, 0.05, 0.1, 0.3, 0.6, 1.0))

    def __init__(
        self,
        split_level: float = SPLIT_LEVEL.default,
        min_leaf: int = CHAID_MIN_LEAF.default,
        merge_level: float = MERGE_LEVEL.default,
        max_depth: int = MAX_DEPTH.default,
        bins: int = CHAID_BINS.default,
        bonferroni: bool = BONFERRONI.default,
    ) -> None:
        self.split_level = split_level
        self.min_leaf = min_leaf
        self.merge_level = merge_level
        self.max_depth = max_depth
        self.bins = bins
        self.bonferroni = bonferroni

    def to_text(self) -> str:
        return format_tree(self.tree_, "CHAID tree")

    def _growth(self, training: TrainingSet) -> TreeBuilder:
        criterion = ChiSquare(
            float(self.min_leaf),
            float(self.split_level),
            float(self.merge_level),
            bool(self.bonferroni),
            compute_bin_edges(training, self.bins),
        )
        return TreeBuilder(training, criterion, self.max_depth, max_compared_categories=MAX_MERGED_CATEGORIES)
