"""C4.5's error-based pruning, with subtree raising (Quinlan 1993, chapter 4).

    prune(node, D):
        1. as_leaf = the estimated errors of a leaf that holds D
        2. partition D by the node's test, and prune(child, D_j) for each child
        3. as_subtree = the sum of the children's estimated errors
           if_raised = the estimated errors of the largest child's subtree if it received all of D
        4. if as_leaf is lowest: replace the subtree with a leaf
           else if if_raised is lowest: replace the node with its largest child, and prune(node, D) again
           else: keep the subtree

`error_estimate.py` defines the estimate. `_prune_tree` keeps the recursive calls on a stack, and visits
an internal node twice: for steps 1 and 2 before its children, and for steps 3 and 4 after them.
"""

from typing import NamedTuple

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import MISSING_CODE, Cells, IntArray
from core.numba_internals import disable_refcount
from core.trees.cancellation import allow_cancellation, is_cancelled
from core.trees.partition import Partition, create_root_partition, get_child_rows, partition_rows
from core.trees.pruning.error_estimate import Confidence, create_confidence, estimate_leaf_errors
from core.trees.pruning.log import PruningAction, PruningLog, PruningMethod, PruningStep
from core.trees.pruning.subtree_raising import estimate_raised_errors, find_largest_child, raise_subtree
from core.trees.structure import (
    TOLERANCE,
    Stop,
    Tree,
    add_class_weights,
    add_missing_branches,
    compact_tree,
    compute_weight_and_errors,
    get_children,
)
from core.trees.training_set import TrainingSet

PRUNING_TOLERANCE = 0.1 + TOLERANCE  # the smaller tree is preferred even with this many more estimated errors
_ESTIMATE_NAMES = ("weight", "errors", "as_leaf", "as_subtree", "if_raised")


class _Visit(NamedTuple):
    node: int
    partition: Partition  # the parent's; after the children, the node's own
    child_index: int  # of the node in its parent's partition
    was_raised: bool  # the node lies in a raised subtree, so its class weights are outdated
    is_after_children: bool


def prune_by_estimated_errors(
    tree: Tree, training: TrainingSet, confidence: float, subtree_raising: bool, log: PruningLog
) -> Tree:
    """Return a pruned copy of `tree`, which was grown on `training`, and append each decision to `log`.

    `confidence` and `subtree_raising` are J48's parameters.
    """
    cells = training.cells
    is_tested = np.bincount(tree.nodes["column"], tree.nodes["n_children"], len(cells.codes)) > 0
    has_fractional_rows = bool((is_tested & (cells.codes.min(axis=1) == MISSING_CODE)).any())
    with allow_cancellation():
        pruned, decisions = _prune_tree(
            Tree(tree.nodes.copy(), tree.counts.copy(), tree.keys),
            cells,
            training.labels,
            create_root_partition(training.rows, training.weights),
            create_confidence(confidence),
            bool(subtree_raising),
            has_fractional_rows,
            log is not None,
        )
    if log is not None:
        for node, action, largest_child, values in decisions:
            estimates = {
                name: value for name, value in zip(_ESTIMATE_NAMES, values, strict=True) if value != np.inf
            }
            raised = largest_child if action == PruningAction.RAISE else None
            log.append(PruningStep(PruningMethod.ERROR_BASED, node, PruningAction(action), estimates, raised))
    return pruned


@kernel
def _prune_tree(
    tree: Tree,
    cells: Cells,
    labels: IntArray,
    root_partition: Partition,
    confidence: Confidence,
    subtree_raising: bool,
    has_fractional_rows: bool,
    is_logged: bool,
) -> tuple[Tree, list[tuple]]:
    """Run the module's pseudocode on `tree`, in place. Return the result and, if logged, the decisions."""
    cells, labels = disable_refcount((cells, labels))
    estimates = [0.0] * len(tree.nodes)  # [node]: the estimated errors of its subtree as pruned so far
    decisions, cells_read = [], 0
    stack = [_Visit(0, root_partition, 0, False, False)]
    while stack:
        node, partition, child_index, was_raised, is_after_children = stack.pop()
        if not is_after_children:
            rows, weights = get_child_rows(partition, child_index)
            if is_cancelled(cells_read, len(rows)):
                break
            cells_read += len(rows)

            # 1. The node as a leaf
            if was_raised:
                tree.counts[node] = 0.0
                add_class_weights(tree.counts[node], labels, rows, weights)
            estimates[node] = estimate_leaf_errors(tree.counts[node], confidence)
            if not tree.nodes[node]["n_children"]:
                continue

            # 2. Recursion
            partition = partition_rows(cells, tree.nodes[node], tree.keys, rows, weights)
            n_children = len(partition.branches)
            if n_children > tree.nodes[node]["n_children"]:  # raising sent rows down an empty branch
                tree = add_missing_branches(tree, len(estimates), node, partition.branches)
                estimates.extend([0.0] * n_children)
            stack.append(_Visit(node, partition, 0, was_raised, True))
            for child_index in range(n_children - 1, -1, -1):
                child = tree.nodes[node]["first_child"] + child_index
                stack.append(_Visit(child, partition, child_index, was_raised, False))
            continue

        # 3. The alternatives. Raising a leaf would equal `as_leaf`.
        as_leaf, as_subtree, if_raised = estimates[node], 0.0, np.inf
        for child in get_children(tree.nodes, node):
            as_subtree += estimates[child]
        largest_child = find_largest_child(tree, node)
        if subtree_raising and tree.nodes[largest_child]["n_children"]:
            if_raised = estimate_raised_errors(
                tree,
                estimates,
                node,
                largest_child,
                cells,
                labels,
                partition,
                has_fractional_rows,
                confidence,
            )

        # 4. The decision
        action = _choose_action(as_leaf, as_subtree, if_raised)
        if is_logged:
            weight, errors = compute_weight_and_errors(tree.counts[node])
            origin, child_origin = tree.nodes[node]["origin"], tree.nodes[largest_child]["origin"]
            decisions.append((origin, action, child_origin, (weight, errors, as_leaf, as_subtree, if_raised)))
        if action == PruningAction.CUT.value:
            tree.nodes[node]["n_children"], tree.nodes[node]["stop"] = 0, Stop.PRUNED.value
        elif action == PruningAction.RAISE.value:
            raise_subtree(tree, node, largest_child)
            stack.append(
                _Visit(node, create_root_partition(partition.rows, partition.weights), 0, True, False)
            )
        else:
            estimates[node] = as_subtree
    return compact_tree(tree), decisions


@inline_kernel
def _choose_action(as_leaf: float, as_subtree: float, if_raised: float) -> int:
    """Return the value of the `PruningAction` with the fewest estimated errors; ties prune more."""
    if as_leaf <= min(as_subtree, if_raised) + PRUNING_TOLERANCE:
        return PruningAction.CUT.value
    if if_raised <= as_subtree + PRUNING_TOLERANCE:
        return PruningAction.RAISE.value
    return PruningAction.KEEP.value
