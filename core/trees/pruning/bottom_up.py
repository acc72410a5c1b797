"""Bottom-up pruning methods that differ only in the cost of a leaf and of a test.

    for each internal node, children first:
        as_subtree = the cost of its test + Σ over its children of min(as_leaf, as_subtree)
        if as_leaf <= as_subtree: replace the subtree with a leaf

Each method returns a pruned copy of `tree`, and appends its decisions to `log`.
"""

import numpy as np

from core.compiled import kernel
from core.data.encoding import BoolArray, Cells, FloatArray
from core.trees.impurity import (
    compute_class_proportions,
    count_classes_at_terminal_nodes,
    count_leaf_errors,
    count_majority_errors,
    sum_moments_at_terminal_nodes,
    sum_squared_errors,
)
from core.trees.pruning.log import PruningAction, PruningLog, PruningMethod, PruningStep, replace_with_leaves
from core.trees.structure import TOLERANCE, Records, Stop, Tree, get_children, sum_over_subtrees
from core.trees.training_set import TrainingSet

COLLAPSE_TOLERANCE = 1e-3
SQUARED_LABEL_TOLERANCE = 1e-12


def collapse_tree(tree: Tree, log: PruningLog) -> Tree:
    """Replace each subtree of `tree` with a leaf if that adds no training errors."""
    errors = count_leaf_errors(tree.counts)
    return prune_bottom_up(
        tree, errors, np.zeros(len(errors)), PruningMethod.COLLAPSE, log, COLLAPSE_TOLERANCE
    )


def prune_by_reduced_error(tree: Tree, pruning_set: TrainingSet, log: PruningLog) -> Tree:
    """Keep a subtree of `tree` only if it has fewer errors than a leaf on `pruning_set` (Quinlan 1987)."""
    terminal_counts = count_classes_at_terminal_nodes(tree, pruning_set)
    as_leaf = count_majority_errors(tree, sum_over_subtrees(tree.nodes, terminal_counts))
    empty_branch_errors = count_majority_errors(tree, terminal_counts)
    return prune_bottom_up(tree, as_leaf, empty_branch_errors, PruningMethod.REDUCED_ERROR, log)


def prune_by_reduced_squared_error(tree: Tree, pruning_set: TrainingSet, log: PruningLog) -> Tree:
    """Keep a subtree of the regression `tree` only if it lowers the squared error on `pruning_set`."""
    moments, means = (
        sum_moments_at_terminal_nodes(tree, pruning_set),
        compute_class_proportions(tree.counts)[:, 1],
    )
    scale = pruning_set.squared_range
    as_leaf = scale * sum_squared_errors(sum_over_subtrees(tree.nodes, moments), means)
    empty_branch_errors = scale * sum_squared_errors(moments, means)
    method = PruningMethod.REDUCED_SQUARED_ERROR
    return prune_bottom_up(tree, as_leaf, empty_branch_errors, method, log, scale * SQUARED_LABEL_TOLERANCE)


def prune_by_description_length(tree: Tree, cells: Cells, tree_weight: float, log: PruningLog) -> Tree:
    """Prune `tree` by SLIQ's "full" MDL strategy (Mehta, Agrawal and Rissanen 1996).

    A node, an error and a numeric test cost 1 each. A test on a nominal column of `cells` costs the natural
    logarithm of the number of tests on that column. `tree_weight` scales all costs except the errors.
    """
    columns = tree.nodes["column"]
    n_tests = np.bincount(columns[tree.nodes["n_children"] > 0], minlength=len(cells.codes))
    test_costs = np.where(cells.is_nominal, np.log(np.maximum(n_tests, 1)), 1.0)
    as_leaf = tree_weight + count_leaf_errors(tree.counts)
    return prune_bottom_up(
        tree, as_leaf, tree_weight * (1 + test_costs[columns]), PruningMethod.DESCRIPTION_LENGTH, log
    )


def prune_bottom_up(
    tree: Tree,
    as_leaf: FloatArray,
    test_costs: FloatArray,
    method: PruningMethod,
    log: PruningLog,
    tolerance: float = TOLERANCE,
) -> Tree:
    """Run the module's pseudocode on `tree` for `method`. A leaf wins if it is within `tolerance`."""
    is_collapse = method == PruningMethod.COLLAPSE
    as_subtree, is_pruned = _compare_leaf_and_subtree(tree.nodes, as_leaf, test_costs, tolerance)
    if log is not None:
        is_logged = is_pruned if is_collapse else tree.nodes["n_children"] > 0
        for node in np.flatnonzero(is_logged)[::-1]:
            estimates = {"as_leaf": float(as_leaf[node]), "as_subtree": float(as_subtree[node])}
            action = PruningAction.CUT if is_pruned[node] else PruningAction.KEEP
            log.append(PruningStep(method, int(tree.nodes["origin"][node]), action, estimates))
    return replace_with_leaves(tree, is_pruned, (Stop.COLLAPSED if is_collapse else Stop.PRUNED).value)


@kernel
def _compare_leaf_and_subtree(
    nodes: Records, as_leaf: FloatArray, test_costs: FloatArray, tolerance: float
) -> tuple[FloatArray, BoolArray]:
    as_subtree, is_pruned = as_leaf.copy(), np.zeros(len(nodes), np.bool_)
    for node in range(len(nodes) - 1, -1, -1):  # children come after their parents
        if nodes[node]["n_children"]:
            as_subtree[node] = test_costs[node]
            for child in get_children(nodes, node):
                as_subtree[node] += min(as_leaf[child], as_subtree[child])
            is_pruned[node] = as_subtree[node] >= as_leaf[node] - tolerance
    return as_subtree, is_pruned
