"""REPTree's use of its pruning set: reduced-error pruning, and then backfitting."""

from dataclasses import replace

import numpy as np

from core.compiled import kernel
from core.data.encoding import MISSING_CODE, Cells, FloatArray, IntArray
from core.trees.impurity import count_classes_at_terminal_nodes
from core.trees.labelled_tree import LabelledTree
from core.trees.partition import Partition, create_root_partition, find_branch, get_child_rows, partition_rows
from core.trees.pruning.bottom_up import prune_bottom_up
from core.trees.pruning.log import PruningLog, PruningMethod
from core.trees.structure import (
    NO_NODE,
    NODE,
    Labels,
    Stop,
    Tree,
    compact_tree,
    find_child,
    find_majority_class,
    find_parents,
    get_children,
    sum_over_subtrees,
)
from core.trees.training_set import TrainingSet


def prune_in_row_order(
    tree: Tree, growing_set: TrainingSet, pruning_set: TrainingSet, log: PruningLog
) -> Tree:
    """Keep a subtree of `tree` only if it has fewer errors than a leaf on `pruning_set`, with no tolerance.

    Fractional errors are added up row by row, with the fractions of the known values in `growing_set`.
    Where a subtree ties with a leaf, rounding error then decides, nearly always as it does in Weka.
    """
    cells, fractions = pruning_set.cells, np.ones(len(tree.nodes))
    if (np.take(cells.codes, pruning_set.rows, axis=1) == MISSING_CODE).any():
        fractions = _compute_branch_fractions(
            tree, cells, create_root_partition(growing_set.rows, growing_set.weights)
        )
    errors, empty_branch_errors, _ = _route_pruning_set(
        tree,
        fractions,
        cells,
        pruning_set.labels,
        pruning_set.rows,
        pruning_set.weights,
        find_majority_class(tree.counts),
    )
    return prune_bottom_up(tree, errors, empty_branch_errors, PruningMethod.REDUCED_ERROR, log, tolerance=0.0)


def backfit_tree(labelled_tree: LabelledTree, pruning_set: TrainingSet) -> LabelledTree:
    """Return `labelled_tree` with the rows of `pruning_set` in its counts. Its tests do not change."""
    tree = labelled_tree.arrays
    majorities = find_majority_class(tree.counts)
    *_, branches = _route_pruning_set(
        tree,
        np.ones(len(tree.nodes)),
        pruning_set.cells,
        pruning_set.labels,
        pruning_set.rows,
        pruning_set.weights,
        majorities,
    )
    if branches:
        tree = _add_leaves(tree, np.unique(branches, axis=0))
    # A new leaf gets a count of 1, since no row is routed to an empty node.
    open_tree = tree._replace(counts=tree.counts + (tree.nodes["origin"] == NO_NODE)[:, np.newaxis])
    held_out = sum_over_subtrees(
        tree.nodes, count_classes_at_terminal_nodes(open_tree, pruning_set, tree.counts)
    )
    return replace(
        labelled_tree, arrays=tree._replace(counts=tree.counts + held_out), growing_counts=tree.counts
    )


@kernel
def _compute_branch_fractions(tree: Tree, cells: Cells, root_partition: Partition) -> FloatArray:
    """Return each node's fraction of its parent's weight with a known value, in `root_partition`."""
    fractions, pending = np.ones(len(tree.nodes)), [(0, root_partition, 0)]
    while pending:
        node, parent_partition, child_index = pending.pop()
        if tree.nodes[node]["n_children"]:
            rows, weights = get_child_rows(parent_partition, child_index)
            partition = partition_rows(cells, tree.nodes[node], tree.keys, rows, weights)
            children = fractions[tree.nodes[node]["first_child"] :][: len(partition.branches)]
            for index in range(len(children)):
                children[index] = partition.weights[
                    partition.starts[index] : partition.starts[index + 1]
                ].sum()
                pending.append((tree.nodes[node]["first_child"] + index, partition, index))
            known_weight = children.sum()
            for index in range(len(children)):
                children[index] /= known_weight
    return fractions


@kernel
def _route_pruning_set(
    tree: Tree,
    fractions: FloatArray,
    cells: Cells,
    labels: Labels,
    rows: IntArray,
    weights: FloatArray,
    majorities: np.ndarray,
) -> tuple[FloatArray, FloatArray, list[tuple[int, int]]]:
    """Return each node's errors on `rows` with its class in `majorities`, and those on its empty branches.

    The third result lists the node and the branch, with repeats, wherever a row takes an empty branch.
    A row with a missing value goes to each child with the child's entry in `fractions`.
    """
    nodes, branches, pending = tree.nodes, [(0, 0)], [(0, 0.0)]  # the first elements give numba the types
    errors, empty_branch_errors = np.zeros(len(nodes)), np.zeros(len(nodes))
    for index in range(len(rows)):
        row = rows[index]
        pending.append((0, weights[index]))
        while len(pending) > 1:
            node, weight = pending.pop()
            error = 0.0 if labels[row] == majorities[node] else weight
            errors[node] += error
            if not nodes[node]["n_children"]:
                continue
            column = nodes[node]["column"]
            code = cells.codes[column, row]
            if code == MISSING_CODE:
                for child in get_children(nodes, node):
                    pending.append((np.int64(child), fractions[child] * weight))  # type: ignore[arg-type]
                continue
            value = cells.values[cells.starts[column] + code]
            branch = find_branch(nodes[node], tree.keys, cells.is_nominal[column], value)
            child = find_child(nodes, node, branch)
            if child == NO_NODE:
                empty_branch_errors[node] += error
                branches.append((node, branch))
            else:
                pending.append((child, weight))
    return errors, empty_branch_errors, branches[1:]


def _add_leaves(tree: Tree, branches: IntArray) -> Tree:
    """Return `tree` with an empty leaf on each of `branches`, [leaf, (parent, branch)]."""
    leaves = np.zeros(len(branches), NODE)
    leaves["branch"], leaves["origin"], leaves["stop"] = branches[:, 1], NO_NODE, Stop.HELD_OUT_BRANCH
    nodes = np.concatenate([tree.nodes, leaves], dtype=NODE)
    counts = np.vstack([tree.counts, np.zeros((len(leaves), tree.counts.shape[1]))])
    parents = np.concatenate([find_parents(tree.nodes), branches[:, 0]])
    nodes["n_children"] = np.bincount(parents[1:], minlength=len(nodes))
    nodes["first_child"] = 1 + np.cumsum(nodes["n_children"]) - nodes["n_children"]
    order = np.lexsort((nodes["branch"], parents))  # siblings become contiguous
    return compact_tree(Tree(nodes[order], counts[order], tree.keys))
