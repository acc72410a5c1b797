"""SLIQ: supervised learning in Quest (Mehta, Agrawal and Rissanen 1996)."""

from dataclasses import replace

from core.parameters import Number
from core.trees.base import TreeClassifier
from core.trees.cart import BINARY_MIN_LEAF
from core.trees.growing.builder import TreeBuilder
from core.trees.growing.gini import create_gini_criterion
from core.trees.impurity import ImpurityMeasure
from core.trees.parameters import MAX_DEPTH, PRUNED, Sweep
from core.trees.pruning.bottom_up import prune_by_description_length
from core.trees.pruning.log import PruningLog
from core.trees.structure import Tree
from core.trees.training_set import TrainingSet
from core.trees.weka_format import format_tree

TREE_WEIGHT = Number(
    name="tree_weight",
    label="Model cost weight (MDL)",
    help="The description length of a node or a test, relative to one error. The paper uses 1.",
    default=1.0,
    low=0,
    high=1000,
    slider_values=(0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0),
    is_primary=True,
    active_when={"pruned": (True,)},
)
SLIQ_MIN_LEAF = replace(BINARY_MIN_LEAF, default=1)


class SLIQ(TreeClassifier):
    """A SLIQ tree: breadth-first Gini splits on presorted columns, and MDL pruning.

    Parameters
    ----------
    tree_weight : float
        Description length of a node or a test, relative to one error.
    min_leaf : int
        Minimum instances per leaf: two branches of a split need at least this weight.
    pruned : bool
        Whether to prune. False is Weka's -U.
    max_depth : int
        Maximum number of tests on a path to a leaf; 0 means no limit.
    """

    parameters = (TREE_WEIGHT, SLIQ_MIN_LEAF, PRUNED, MAX_DEPTH)
    uses_weights = True
    measure = ImpurityMeasure.GINI
    sweep = Sweep(TREE_WEIGHT, (10.0, 3.0, 1.5, 1.0, 0.75, 0.5, 0.25, 0.1, 0.0), {"pruned": True})

    def __init__(
        self,
        tree_weight: float = TREE_WEIGHT.default,
        min_leaf: int = SLIQ_MIN_LEAF.default,
        pruned: bool = PRUNED.default,
        max_depth: int = MAX_DEPTH.default,
    ) -> None:
        self.tree_weight = tree_weight
        self.min_leaf = min_leaf
        self.pruned = pruned
        self.max_depth = max_depth

    def to_text(self) -> str:
        return format_tree(self.tree_, "SLIQ tree")

    def _growth(self, training: TrainingSet) -> TreeBuilder:
        return TreeBuilder(
            training, create_gini_criterion(training, self.min_leaf), self.max_depth, by_level=True
        )

    def _pruned(self, tree: Tree, training: TrainingSet, log: PruningLog) -> Tree:
        if not self.pruned:
            return tree
        return prune_by_description_length(tree, training.cells, float(self.tree_weight), log)
