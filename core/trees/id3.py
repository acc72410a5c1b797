"""ID3 (Quinlan 1986)."""

from dataclasses import replace

from core.trees.base import TreeClassifier
from core.trees.growing.binning import compute_bin_edges
from core.trees.growing.builder import TreeBuilder
from core.trees.growing.information_gain import InformationGain
from core.trees.impurity import ImpurityMeasure
from core.trees.parameters import BINS, MAX_DEPTH, MIN_LEAF, Sweep
from core.trees.training_set import TrainingSet
from core.trees.weka_format import format_id3_tree

ID3_MAX_DEPTH = replace(MAX_DEPTH, is_primary=True)
ID3_MIN_LEAF = replace(MIN_LEAF, label="Minimum instances per leaf", default=1, flag="")


class ID3(TreeClassifier):
    """An ID3 decision tree: information gain, a branch for each category, and no pruning.

    Parameters
    ----------
    max_depth : int
        Maximum number of tests on a path to a leaf; 0 means no limit.
    min_leaf : int
        Minimum instances per leaf: two branches of a split need at least this weight.
    bins : int
        Number of equal-frequency bins for each numeric attribute.
    """

    parameters = (ID3_MAX_DEPTH, ID3_MIN_LEAF, BINS)
    measure = ImpurityMeasure.ENTROPY
    sweep = Sweep(ID3_MAX_DEPTH, (1, 2, 3, 4, 5, 6, 8, 10, 0))

    def __init__(
        self,
        max_depth: int = ID3_MAX_DEPTH.default,
        min_leaf: int = ID3_MIN_LEAF.default,
        bins: int = BINS.default,
    ) -> None:
        self.max_depth = max_depth
        self.min_leaf = min_leaf
        self.bins = bins

    def to_text(self) -> str:
        return format_id3_tree(self.tree_)

    def _growth(self, training: TrainingSet) -> TreeBuilder:
        criterion = InformationGain(float(self.min_leaf), compute_bin_edges(training, self.bins))
        return TreeBuilder(training, criterion, self.max_depth)
