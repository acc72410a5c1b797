"""Subtree raising: replacing a node with its largest child, which then receives all of the node's rows."""

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import MISSING_CODE, Cells, IntArray
from core.trees.partition import Partition, create_root_partition, find_branch, get_child_rows, partition_rows
from core.trees.pruning.error_estimate import Confidence, estimate_leaf_errors
from core.trees.structure import (
    NO_BRANCH,
    NO_NODE,
    TOLERANCE,
    Tree,
    add_class_weights,
    compute_weight_and_errors,
    copy_node,
    find_child,
    get_children,
)


@inline_kernel
def find_largest_child(tree: Tree, node: int) -> int:
    """Return the child of `node` in `tree` with the most training weight. The last one wins a tie."""
    largest_child, max_weight = NO_NODE, 0.0
    for child in get_children(tree.nodes, node):
        weight, _ = compute_weight_and_errors(tree.counts[child])
        if weight > max_weight - TOLERANCE:
            largest_child, max_weight = child, weight
    return largest_child


@kernel
def raise_subtree(tree: Tree, node: int, child: int) -> None:
    """Replace `node` with `child` in `tree`. The caller must recount the subtree's class weights."""
    branch = tree.nodes[node]["branch"]
    copy_node(tree, child, tree, node)
    tree.nodes[node]["branch"] = branch


@kernel
def estimate_raised_errors(
    tree: Tree,
    estimates: list[float],
    parent: int,
    child: int,
    cells: Cells,
    labels: IntArray,
    parent_partition: Partition,
    has_fractional_rows: bool,
    confidence: Confidence,
) -> float:
    """Return the estimated errors of the subtree at `child` if it received all rows of `parent_partition`.

    `estimates` holds each node's current estimate. Without fractional rows, the subtree's own rows stay in
    their leaves and only its siblings' rows are routed. With them the fractions change, so all are routed.
    """
    if has_fractional_rows:
        routed = create_root_partition(parent_partition.rows, parent_partition.weights)
    else:
        routed = _collect_sibling_rows(parent_partition, child - tree.nodes[parent]["first_child"])
    errors = estimates[child]
    counts = np.empty(tree.counts.shape[1])
    stack = [(child, routed, 0)]
    while stack:
        node, partition, child_index = stack.pop()
        rows, weights = get_child_rows(partition, child_index)
        node = _follow_common_path(tree, node, cells, rows)
        if node != NO_NODE and tree.nodes[node]["n_children"]:
            partition = partition_rows(cells, tree.nodes[node], tree.keys, rows, weights)
            for child_index in range(len(partition.branches)):
                branch = partition.branches[child_index]
                stack.append((find_child(tree.nodes, node, branch), partition, child_index))
            continue
        for label in range(len(counts)):
            counts[label] = 0.0 if has_fractional_rows or node == NO_NODE else tree.counts[node, label]
        add_class_weights(counts, labels, rows, weights)
        errors += estimate_leaf_errors(counts, confidence) - (0.0 if node == NO_NODE else estimates[node])
    return errors


@kernel
def _collect_sibling_rows(partition: Partition, child_index: int) -> Partition:
    """Return the rows of `partition` outside the subset `child_index`, as a single subset."""
    start = partition.starts[child_index]
    n_skipped = partition.starts[child_index + 1] - start
    n_rows = len(partition.rows) - n_skipped
    rows, weights = np.empty(n_rows, np.int32), np.empty(n_rows)
    for index in range(n_rows):
        source = index if index < start else index + n_skipped
        rows[index], weights[index] = partition.rows[source], partition.weights[source]
    return create_root_partition(rows, weights)


@inline_kernel
def _follow_common_path(tree: Tree, node: int, cells: Cells, rows: IntArray) -> int:
    """Descend from `node` while all `rows` take the same branch, which saves partitioning them."""
    nodes, _, keys = tree
    codes, is_nominal, starts, values = cells
    while node != NO_NODE and nodes[node]["n_children"]:
        column, common_branch = nodes[node]["column"], NO_BRANCH
        for index in range(len(rows)):
            code = codes[column, rows[index]]
            if code == MISSING_CODE:
                return node
            branch = find_branch(nodes[node], keys, is_nominal[column], values[starts[column] + code])
            if index and branch != common_branch:
                return node
            common_branch = branch
        node = find_child(nodes, node, common_branch)
    return node
