"""A partial C4.5 tree, from which PART reads one rule (Frank and Witten 1998, figure 2).

    expand(node, D):
        1. choose a split of D as C4.5 does; if there is none, node is a leaf
        2. while a branch of at least min_leaf is unexpanded, and all expanded ones are leaves:
               expand the one with the lowest entropy
        3. if all are leaves, and node's estimated errors as a leaf are no higher than theirs:
               undo the split, and make node a leaf

So the first split that stays ends the growth. `grow_partial_tree` keeps the recursive calls on a stack.
"""

from math import inf

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import Cells, FloatArray, IntArray
from core.numba_internals import disable_refcount
from core.trees.cancellation import is_cancelled
from core.trees.decision_list import CONDITION
from core.trees.growing.builder import (
    MIN_VALUES,
    NO_STOP,
    add_children,
    append_keys,
    check_stopping_rules,
    get_no_split_reason,
    set_test,
)
from core.trees.growing.contingency import Workspace
from core.trees.growing.entropy import compute_entropy
from core.trees.growing.gain_ratio import GainRatio
from core.trees.growing.splitter import NO_COLUMN, choose_split
from core.trees.partition import create_root_partition, get_child_rows, partition_rows
from core.trees.pruning.error_based import PRUNING_TOLERANCE
from core.trees.pruning.error_estimate import Confidence, estimate_leaf_errors
from core.trees.structure import (
    KEY,
    NO_NODE,
    TOLERANCE,
    Records,
    Stop,
    Tree,
    add_class_weights,
    create_tree,
    ensure_capacity,
    get_children,
)


@kernel
def grow_partial_tree(
    criterion: GainRatio,
    cells: Cells,
    labels: IntArray,
    root_rows: IntArray,
    root_weights: FloatArray,
    confidence: Confidence,
    is_pruned: bool,
    workspace: Workspace,
    candidates: Records,
    candidate_keys: Records,
) -> tuple[Tree, int, Records]:
    """Run the module's pseudocode. Return the tree, its largest leaf, and that leaf's CONDITION records.

    The nodes below a split that was undone stay in the arrays, unreachable.
    """
    criterion, cells, labels, workspace, candidates, candidate_keys = disable_refcount(
        (criterion, cells, labels, workspace, candidates, candidate_keys)
    )
    tree = create_tree(32, workspace.counts.shape[1], np.zeros(16, KEY))
    add_class_weights(tree.counts[0], labels, root_rows, root_weights)
    node, n_nodes, n_keys, cells_read = 0, 1, 0, 0
    rows, weights = root_rows, root_weights
    stack = [(NO_NODE, create_root_partition(rows, weights))]  # the splits above `node`
    while node != NO_NODE and not is_cancelled(cells_read, len(rows) * len(candidates)):
        cells_read += len(rows) * len(candidates)

        # 1. Split the node
        counts = tree.counts[node]
        stop = check_stopping_rules(counts, labels, rows, weights, criterion.min_leaf, 0.0, False)
        if stop == NO_STOP:
            column = choose_split(
                criterion,
                cells,
                labels,
                rows,
                weights,
                counts,
                MIN_VALUES,
                workspace,
                candidates,
                candidate_keys,
            )
            if column == NO_COLUMN:
                stop = get_no_split_reason(candidates)
            else:
                set_test(tree.nodes[node], candidates[column], n_keys)
                tree = append_keys(tree, n_keys, candidates[column], candidate_keys)
                n_keys += candidates[column]["n_keys"]
                partition = partition_rows(cells, tree.nodes[node], tree.keys, rows, weights)
                tree = ensure_capacity(tree, n_nodes + len(partition.branches))
                add_children(tree.nodes, node, n_nodes, partition.branches)
                for child_index in range(len(partition.branches)):
                    child_rows, child_weights = get_child_rows(partition, child_index)
                    add_class_weights(tree.counts[n_nodes], labels, child_rows, child_weights)
                    tree.nodes[n_nodes]["stop"] = Stop.NOT_EXPANDED.value
                    n_nodes += 1
                stack.append((node, partition))
        tree.nodes[node]["stop"] = stop

        node = NO_NODE
        while len(stack) > 1:
            # 2. Select the next branch
            parent, partition = stack[-1]
            node = _select_next_branch(tree, parent, criterion.min_leaf)
            if node != NO_NODE:
                rows, weights = get_child_rows(partition, node - tree.nodes[parent]["first_child"])
                break

            # 3. Replace the subtree, or stop
            if not (is_pruned and _is_no_better_than_leaf(tree, parent, confidence)):
                break
            tree.nodes[parent]["n_children"], tree.nodes[parent]["stop"] = 0, Stop.PRUNED.value
            stack.pop()

    tree = Tree(tree.nodes[:n_nodes], tree.counts[:n_nodes], tree.keys[:n_keys])
    leaf, conditions = _read_largest_leaf(tree, cells)
    return tree, leaf, conditions


@inline_kernel
def _select_next_branch(tree: Tree, node: int, min_leaf: float) -> int:
    """Return the unexpanded child of `node` with the lowest entropy and `min_leaf` weight, or NO_NODE."""
    best_child, best_entropy = NO_NODE, inf
    for child in get_children(tree.nodes, node):
        if (
            tree.nodes[child]["stop"] == Stop.NOT_EXPANDED.value
            and tree.counts[child].sum() > min_leaf - TOLERANCE
        ):
            entropy = compute_entropy(tree.counts[child])
            if entropy < best_entropy - TOLERANCE:
                best_child, best_entropy = child, entropy
    return best_child


@inline_kernel
def _is_no_better_than_leaf(tree: Tree, node: int, confidence: Confidence) -> bool:
    """Return whether `node`, whose children are leaves, is pruned by J48's estimate at `confidence`."""
    as_subtree = 0.0
    for child in get_children(tree.nodes, node):
        as_subtree += estimate_leaf_errors(tree.counts[child], confidence)
    return estimate_leaf_errors(tree.counts[node], confidence) < as_subtree + PRUNING_TOLERANCE


@kernel
def _read_largest_leaf(tree: Tree, cells: Cells) -> tuple[int, Records]:
    """Return the first largest expanded leaf of `tree`, and the conditions on the path to it."""
    nodes = tree.nodes
    leaf_weights, best_children = np.zeros(len(nodes)), np.zeros(len(nodes), np.int64)
    for node in range(len(nodes) - 1, -1, -1):  # children come after their parents
        best_children[node] = nodes[node]["first_child"]
        if not nodes[node]["n_children"] and nodes[node]["stop"] != Stop.NOT_EXPANDED.value:
            leaf_weights[node] = tree.counts[node].sum()
        for child in get_children(nodes, node):
            if leaf_weights[child] > leaf_weights[node] + TOLERANCE:
                leaf_weights[node], best_children[node] = leaf_weights[child], child

    conditions, node, depth = np.zeros(len(nodes), CONDITION), 0, 0
    while nodes[node]["n_children"]:
        test, child, condition = nodes[node], best_children[node], conditions[depth]
        branch = nodes[child]["branch"]
        condition["column"] = test["column"]
        condition["missing_fraction"] = tree.counts[child].sum() / tree.counts[node].sum()
        if cells.is_nominal[test["column"]]:
            code = tree.keys[test["first_key"]]["value"] if test["n_keys"] else float(branch)
            condition["low"], condition["high"] = code - 1, code
            condition["is_negated"] = test["n_keys"] > 0 and branch == 1
        elif branch == 0:
            condition["low"], condition["high"] = -inf, test["threshold"]
        else:
            condition["low"], condition["high"] = test["threshold"], inf
        node, depth = child, depth + 1
    return node, conditions[:depth]
