"""Snapshots of a tree at each step of its growth and pruning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from core.compiled import kernel
from core.data.encoding import Cells, IntArray
from core.trees.labelled_tree import LabelledTree
from core.trees.partition import Partition, create_root_partition, get_child_rows, partition_rows
from core.trees.pruning.log import PruningAction, PruningStep
from core.trees.structure import (
    NO_NODE,
    Tree,
    add_class_weights,
    add_missing_branches,
    compact_tree,
    find_parents,
    get_children,
)
from core.trees.training_set import TrainingSet


class State(IntEnum):
    """The state of a node of the unpruned tree in a snapshot."""

    NOT_GROWN = 0  # not drawn
    LEAF = 1
    SPLIT = 2
    CUT = 3  # pruned
    BYPASSED = 4  # replaced by a subtree that was raised from below it


@dataclass(frozen=True)
class SplitStep:
    """The step of growth that splits `node`."""

    node: int  # in the unpruned tree


@dataclass(frozen=True, eq=False)
class Frame:
    """A snapshot: the whole unpruned tree, with each node's state after some steps."""

    tree: LabelledTree  # the counts of unpruned nodes are those at this step
    states: IntArray  # a State for each of its nodes
    origins: IntArray  # each node's index in the unpruned tree; NO_NODE for a leaf that raising has added
    step: SplitStep | PruningStep | None  # the last one taken

    @property
    def focus(self) -> int:
        """The index in `tree` of the last step's node."""
        return 0 if self.step is None else int(np.argmax(self.origins == self.step.node))

    def get_partial_tree(self) -> LabelledTree:
        """Return `tree` with a leaf at each node that has not been split yet."""
        nodes = self.tree.arrays.nodes.copy()
        inner = np.flatnonzero(nodes["n_children"])
        nodes["n_children"][inner[self.states[nodes["first_child"][inner]] == State.NOT_GROWN]] = 0
        return replace(self.tree, arrays=self.tree.arrays._replace(nodes=nodes))


def list_split_steps(grown: Tree) -> list[SplitStep]:
    """Return the splits of the unpruned tree `grown`, in order of growth."""
    inner = np.flatnonzero(grown.nodes["n_children"])
    return [SplitStep(node) for node in inner[np.argsort(grown.nodes["first_child"][inner])].tolist()]


def replay_steps(
    steps: Sequence[SplitStep | PruningStep], grown: LabelledTree, training: TrainingSet
) -> Frame:
    """Return the snapshot of `grown` after `steps`. Raised subtrees are recounted on `training`."""
    tree = grown.arrays
    is_split, is_pruned = np.zeros(len(tree.nodes), bool), np.zeros(len(tree.nodes), bool)
    replacements = np.arange(len(tree.nodes))
    for step in steps:
        if isinstance(step, SplitStep):
            is_split[step.node] = True
        elif step.action == PruningAction.CUT:
            is_pruned[step.node] = True
        elif step.raised is not None:
            replacements[step.node] = step.raised
    while (replacements != replacements[replacements]).any():  # a raised node can itself be replaced
        replacements = replacements[replacements]

    nodes = tree.nodes[replacements]
    nodes["branch"] = tree.nodes["branch"]
    nodes["n_children"] *= (is_split & ~is_pruned)[replacements]
    current = compact_tree(Tree(nodes, tree.counts, tree.keys))

    states = np.where(is_split[find_parents(tree.nodes)], State.CUT, State.NOT_GROWN).astype(np.int32)
    states[np.isin(replacements, current.nodes["origin"])] = State.BYPASSED
    states[current.nodes["origin"]] = np.where(current.nodes["n_children"], State.SPLIT, State.LEAF)
    if (states == State.BYPASSED).any():
        root_partition = create_root_partition(training.rows, training.weights)
        tree = _merge_counts(_recount_classes(current, training.cells, training.labels, root_partition), tree)
    origins = tree.nodes["origin"]
    states = np.where(origins == NO_NODE, State.LEAF, states[origins]).astype(np.int32)
    return Frame(replace(grown, arrays=tree), states, origins, steps[-1] if steps else None)


@kernel
def _recount_classes(tree: Tree, cells: Cells, labels: IntArray, root_partition: Partition) -> Tree:
    n_nodes = len(tree.nodes)
    pending = [(0, root_partition, 0)]
    while pending:
        node, partition, child_index = pending.pop()
        rows, weights = get_child_rows(partition, child_index)
        tree.counts[node] = 0.0
        add_class_weights(tree.counts[node], labels, rows, weights)
        if tree.nodes[node]["n_children"]:
            child_partition = partition_rows(cells, tree.nodes[node], tree.keys, rows, weights)
            tree = add_missing_branches(tree, n_nodes, node, child_partition.branches)
            n_nodes += len(child_partition.branches)
            for child_index, child in enumerate(get_children(tree.nodes, node)):
                pending.append((child, child_partition, child_index))
    return compact_tree(tree)


def _merge_counts(current: Tree, grown: Tree) -> Tree:
    """Return `grown` with the class weights of `current`, and with the leaves that raising has added."""
    tree, n_nodes = Tree(grown.nodes.copy(), grown.counts.copy(), grown.keys), len(grown.nodes)
    origins = current.nodes["origin"]
    is_new = origins == NO_NODE
    tree.counts[origins[~is_new]] = current.counts[~is_new]
    if not is_new.any():
        return tree
    for parent in np.unique(find_parents(current.nodes)[is_new])[::-1]:  # deepest first: children get moved
        first, n_children = current.nodes[parent][["first_child", "n_children"]].tolist()
        branches = current.nodes["branch"][first : first + n_children].copy()
        tree = add_missing_branches(tree, n_nodes, int(origins[parent]), branches)
        added = np.flatnonzero(is_new[first : first + n_children])
        tree.counts[n_nodes + added] = current.counts[first + added]
        n_nodes += n_children
    return compact_tree(tree)
