"""The log of pruning decisions, and the replacement of subtrees with leaves."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from core.compiled import kernel
from core.data.encoding import BoolArray
from core.trees.structure import Tree, compact_tree


class PruningMethod(Enum):
    """A pruning method."""

    COLLAPSE = auto()
    ERROR_BASED = auto()
    REDUCED_ERROR = auto()
    COST_COMPLEXITY = auto()
    DESCRIPTION_LENGTH = auto()
    REDUCED_SQUARED_ERROR = auto()
    LINEAR_MODEL = auto()


class PruningAction(IntEnum):
    """The outcome of a pruning decision."""

    KEEP = 1
    CUT = 2  # the node becomes a leaf
    RAISE = 3  # its largest child replaces it


@dataclass(frozen=True)
class PruningStep:
    """The `action` that `method` took at `node`, and the `estimates` that it compared."""

    method: PruningMethod
    node: int  # in the unpruned tree
    action: PruningAction
    estimates: Mapping[str, float]  # always with "as_leaf" and "as_subtree"
    raised: int | None = None  # the node that replaced this one


PruningLog = list[PruningStep] | None  # None disables logging, as in cross-validation


@kernel
def replace_with_leaves(tree: Tree, is_pruned: BoolArray, stop: int) -> Tree:
    """Return `tree` with a leaf, whose reason is `stop`, at each node in the mask `is_pruned`."""
    nodes = tree.nodes.copy()
    for node in range(len(nodes)):
        if is_pruned[node] and nodes[node]["n_children"]:
            nodes[node]["n_children"], nodes[node]["stop"] = 0, stop
    return compact_tree(Tree(nodes, tree.counts, tree.keys))
