"""The decision path of one instance through a tree."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from core.data.encoding import MISSING_CODE, EncodedTable, FloatArray
from core.trees.labelled_tree import LabelledTree
from core.trees.partition import sum_at_terminal_nodes
from core.trees.structure import SplitKind, sum_over_subtrees


class Turn(Enum):
    """The routing decision at one node."""

    FOLLOWS = auto()  # the value selects one branch
    FORKS = auto()  # the value is missing, so the instance is split among the branches
    REACHES_LEAF = auto()
    FINDS_NO_BRANCH = auto()  # no training row had its value here, so this node predicts


@dataclass(frozen=True, eq=False)
class Visit:
    """A node that the instance, or a fraction of it, reaches."""

    node: int
    share: float  # the fraction of the instance that reaches the node
    turn: Turn
    answer: FloatArray | None  # at a terminal node: class probabilities, or the mean alone


@dataclass(frozen=True, eq=False)
class DecisionPath:
    """The nodes that one instance visits, and the prediction that results."""

    visits: tuple[Visit, ...]  # a parent comes before its children
    unseen: tuple[str, ...]  # the columns whose category is unseen, and so treated as missing

    @property
    def answer(self) -> FloatArray:
        """The class probabilities in the tree's class order, or the predicted value alone."""
        return np.sum(
            [visit.share * visit.answer for visit in self.visits if visit.answer is not None], axis=0
        )


def trace_instance(labelled_tree: LabelledTree, instance: EncodedTable) -> tuple[Visit, ...]:
    """Return the visits to the nodes of `labelled_tree` by `instance`, a table with one row."""
    tree = labelled_tree.arrays
    terminal_fractions = sum_at_terminal_nodes(
        tree, instance.cells, instance.get_all_rows(), np.ones((1, 1)), labelled_tree.growing_counts
    )
    fractions = sum_over_subtrees(tree.nodes, terminal_fractions)[:, 0]
    visits = []
    for node in np.flatnonzero(fractions).tolist():
        prediction = (
            labelled_tree.predict_from_counts(tree.counts[node]) if terminal_fractions[node, 0] else None
        )
        if prediction is not None:
            turn = Turn.REACHES_LEAF if labelled_tree.is_leaf(node) else Turn.FINDS_NO_BRANCH
        else:
            turn = (
                Turn.FORKS
                if instance.cells.codes[tree.nodes["column"][node], 0] == MISSING_CODE
                and tree.nodes["kind"][node] != SplitKind.THREE_WAY
                else Turn.FOLLOWS
            )
        visits.append(Visit(node, float(fractions[node]), turn, prediction))
    return tuple(visits)
