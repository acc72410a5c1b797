"""Routing rows through a tree. A row with a missing value takes every branch, with a fractional weight."""

from typing import NamedTuple

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import MISSING_CODE, Cells, FloatArray, IntArray
from core.trees.structure import (
    MISSING_BRANCH,
    NO_NODE,
    TOLERANCE,
    Records,
    SplitKind,
    Tree,
    find_child,
    get_children,
)


class Partition(NamedTuple):
    """A node's rows, sorted into one subset for each non-empty branch, and so for each child."""

    branches: IntArray
    fractions: FloatArray  # each subset's fraction of the non-missing weight
    starts: IntArray  # subset i is rows[starts[i]:starts[i + 1]]; rows with a missing value come last
    rows: IntArray
    weights: FloatArray


@inline_kernel
def find_branch(test: np.void, keys: Records, is_nominal: bool, value: float) -> int:
    """Return the branch that `value` takes at `test`. With `is_nominal`, `value` is a category's code.

    `keys` holds the keys of the whole tree.
    """
    if test["n_keys"] == 0:
        return int(value) if is_nominal else int(value > test["threshold"])
    low, high = np.int64(test["first_key"]), np.int64(test["first_key"] + test["n_keys"])
    end = high
    while low < high:
        middle = (low + high) // 2
        if keys[middle]["value"] < value:
            low = middle + 1
        else:
            high = middle
    if low < end and (keys[low]["value"] == value or not is_nominal):
        return keys[low]["branch"]
    return test["default_branch"]


@kernel
def partition_rows(
    cells: Cells, test: np.void, keys: Records, rows: IntArray, weights: FloatArray
) -> Partition:
    """Partition `rows` of `cells`, with their `weights`, by `test` and its `keys`, with a counting sort."""
    column = test["column"]
    codes, is_nominal = cells.codes[column], cells.is_nominal[column]
    values = cells.values[cells.starts[column] : cells.starts[column + 1]]
    n_branches = test["n_keys"] + 1 if test["n_keys"] else len(values) if is_nominal else 2
    missing_branch = n_branches  # past the last branch, unless missing values have their own
    n_branches += test["kind"] == SplitKind.THREE_WAY.value
    # Where the rows outnumber the keyed values, each value's branch is looked up once.
    lookup_size = len(values) if test["n_keys"] and len(values) < len(rows) else 0
    # One allocation for all temporary arrays, since most nodes are small.
    scratch = np.zeros(len(rows) + 2 * (n_branches + 1) + lookup_size, np.int32)
    row_branches, branch_sizes = scratch[: len(rows)], scratch[len(rows) : len(rows) + n_branches + 1]
    next_index, branch_of_code = (
        scratch[len(rows) + len(branch_sizes) :],
        scratch[len(scratch) - lookup_size :],
    )
    for code in range(len(branch_of_code)):
        branch_of_code[code] = find_branch(test, keys, is_nominal, values[code])
    for index in range(len(rows)):
        code = codes[np.uint32(rows[index])]
        if code == MISSING_CODE:
            branch = missing_branch
        elif lookup_size:
            branch = branch_of_code[np.uint32(code)]
        else:
            branch = find_branch(test, keys, is_nominal, values[np.uint32(code)])
        row_branches[index] = branch
        branch_sizes[np.uint32(branch)] += 1

    branches = np.empty(n_branches + 1, np.int32)
    starts = np.zeros(n_branches + 2, np.int32)
    n_children = 0
    for branch in range(n_branches + 1):
        next_index[branch] = starts[n_children]
        if branch_sizes[branch] and branch < n_branches:
            branches[n_children] = branch
            starts[n_children + 1] = starts[n_children] + branch_sizes[branch]
            n_children += 1

    sorted_rows, sorted_weights = np.empty_like(rows), np.empty_like(weights)
    for index in range(len(rows)):
        destination = np.uint32(next_index[np.uint32(row_branches[index])])
        sorted_rows[destination], sorted_weights[destination] = rows[index], weights[index]
        next_index[np.uint32(row_branches[index])] = destination + 1

    fractions = np.zeros(n_children)
    if starts[n_children] < len(rows):
        known_weight = sorted_weights[: starts[n_children]].sum()
        for child_index in range(n_children):
            fractions[child_index] = (
                sorted_weights[starts[child_index] : starts[child_index + 1]].sum() / known_weight
            )
    return Partition(branches[:n_children], fractions, starts[: n_children + 1], sorted_rows, sorted_weights)


@kernel
def create_root_partition(rows: IntArray, weights: FloatArray) -> Partition:
    """Return a partition with `rows` and their `weights` as its only subset."""
    starts = np.zeros(2, np.int32)
    starts[1] = len(rows)
    return Partition(starts[:1], np.zeros(1), starts, rows, weights)


@kernel
def get_child_rows(partition: Partition, child_index: int) -> tuple[IntArray, FloatArray]:
    """Return the rows and weights of subset `child_index` of `partition`.

    Rows with a missing value follow, with their weights scaled by the subset's fraction.
    """
    start, end, missing_start = (
        partition.starts[child_index],
        partition.starts[child_index + 1],
        partition.starts[-1],
    )
    n_known, n_missing = end - start, len(partition.rows) - missing_start
    if n_missing == 0:
        return partition.rows[start:end], partition.weights[start:end]
    rows, weights = np.empty(n_known + n_missing, np.int32), np.empty(n_known + n_missing)
    for index in range(n_known):
        rows[index], weights[index] = partition.rows[start + index], partition.weights[start + index]
    for index in range(n_missing):
        rows[n_known + index] = partition.rows[missing_start + index]
        weights[n_known + index] = partition.weights[missing_start + index] * partition.fractions[child_index]
    return rows, weights


def compute_predictions(
    tree: Tree,
    cells: Cells,
    rows: IntArray,
    node_predictions: FloatArray,
    fork_counts: FloatArray | None = None,
) -> FloatArray:
    """Return a prediction for each of `rows` of `cells`.

    It is the weighted mean of `node_predictions` over the nodes of `tree` where the row terminates.
    `fork_counts` replaces the tree's counts in dividing a row with a missing value among the branches.
    """
    predictions = np.zeros((len(rows), node_predictions.shape[1]))
    fork_counts = tree.counts if fork_counts is None else fork_counts
    _route_rows(tree, fork_counts, cells, rows, node_predictions, predictions, True)
    return predictions


def sum_at_terminal_nodes(
    tree: Tree, cells: Cells, rows: IntArray, row_values: FloatArray, fork_counts: FloatArray | None = None
) -> FloatArray:
    """Return, for each node of `tree`, the weighted sum of the `row_values` of the rows that end there.

    `row_values` has an entry for each of `rows` of `cells`. `fork_counts` is as in `compute_predictions`.
    """
    node_values = np.zeros((len(tree.nodes), row_values.shape[1]))
    fork_counts = tree.counts if fork_counts is None else fork_counts
    _route_rows(tree, fork_counts, cells, rows, node_values, row_values, False)
    return node_values


@kernel
def _route_rows(
    tree: Tree,
    fork_counts: FloatArray,
    cells: Cells,
    rows: IntArray,
    node_values: FloatArray,
    row_values: FloatArray,
    to_rows: bool,
) -> None:
    """Route each row to its terminal nodes. Add their values to the row's if `to_rows`, else the reverse."""
    nodes, counts, keys = tree
    codes, is_nominal, starts, values = cells
    node_weights, fork_weights = np.empty(len(nodes)), np.empty(len(nodes))
    for node in range(len(nodes)):
        node_weights[node], fork_weights[node] = counts[node].sum(), fork_counts[node].sum()
    pending_nodes, fractions = np.empty(len(nodes), np.int32), np.empty(len(nodes))
    for index in range(len(rows)):
        pending_nodes[0], fractions[0], n_pending = 0, 1.0, 1
        while n_pending:
            n_pending -= 1
            node, fraction = pending_nodes[n_pending], fractions[n_pending]
            if nodes[node]["n_children"]:
                column = nodes[node]["column"]
                code = codes[column, rows[index]]
                child = NO_NODE
                if code != MISSING_CODE:
                    branch = find_branch(nodes[node], keys, is_nominal[column], values[starts[column] + code])
                    child = find_child(nodes, node, branch)
                elif nodes[node]["kind"] != SplitKind.THREE_WAY.value:
                    for child in get_children(nodes, node):
                        pending_nodes[n_pending] = child
                        fractions[n_pending] = fraction * fork_weights[child] / fork_weights[node]
                        n_pending += 1
                    continue
                if child == NO_NODE and nodes[node]["kind"] == SplitKind.THREE_WAY.value:
                    child = find_child(nodes, node, MISSING_BRANCH)
                if child != NO_NODE and node_weights[child] > TOLERANCE:
                    pending_nodes[n_pending] = child
                    n_pending += 1
                    continue
            # A row terminates at a leaf, and also at a node whose branch for it is empty.
            for quantity in range(node_values.shape[1]):
                if to_rows:
                    row_values[index, quantity] += fraction * node_values[node, quantity]
                else:
                    node_values[node, quantity] += fraction * row_values[index, quantity]
