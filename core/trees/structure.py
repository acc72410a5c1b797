"""A decision tree as flat arrays, which kernels can build and traverse.

Node 0 is the root. A node's children are contiguous, in branch order. A branch that no training row took has
no node, so a column with thousands of categories does not enlarge the tree.

A test without keys has a branch for each category, or one on either side of its threshold. With keys, a
nominal test has a branch for each group of categories, and a numeric test one for each bin.

A regression tree has two pseudo-classes, the minimum and the maximum target, and each row is a convex
combination of them. The proportion of the second is then a node's scaled mean, so the same code counts,
partitions and predicts.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.compiled import inline_kernel, kernel
from core.data.encoding import FloatArray, IntArray

TOLERANCE = 1e-6  # as in Weka, quantities this close count as equal
NO_NODE = NO_BRANCH = -1
MISSING_BRANCH = 2  # of a test whose kind is SplitKind.THREE_WAY


class Stop(IntEnum):
    """Why a node is a leaf."""

    PURE = 1
    TOO_FEW_ROWS = 2
    DEPTH_LIMIT = 3
    NO_GAIN = 4
    NOT_SIGNIFICANT = 5
    NO_COLUMN_LEFT = 6  # the rows agree in every column that could be tested
    COLLAPSED = 7
    PRUNED = 8
    NEW_BRANCH = 9  # empty in the unpruned tree, and populated by subtree raising
    LOW_VARIANCE = 10
    HELD_OUT_BRANCH = 11  # empty while growing, and populated by the pruning set
    NOT_EXPANDED = 12  # in a partial tree


class SplitKind(IntEnum):
    """How a test differs from the plain one that the module describes."""

    PLAIN = 0
    STRICT = 1  # reads "< t" and ">= t", where t is the next float above the threshold
    THREE_WAY = 2  # a binary test; MISSING_BRANCH takes missing values, and rows whose branch is empty
    ORDINAL = 3  # a threshold on the codes of a nominal column, which its cells declare as numeric


TEST_FIELDS = [
    ("threshold", np.float64),  # branch 0 takes values up to this, branch 1 the rest
    ("column", np.int32),
    ("first_key", np.int32),
    ("n_keys", np.int32),
    ("default_branch", np.int32),  # the branch for a category that has no key, or NO_BRANCH
    ("kind", np.int32),  # a SplitKind
]
NODE = np.dtype(
    [
        *TEST_FIELDS,
        ("first_child", np.int32),
        ("n_children", np.int32),  # 0 at a leaf
        ("branch", np.int32),  # which of its parent's branches leads here
        ("origin", np.int32),  # its index in the unpruned tree, or NO_NODE
        ("stop", np.int32),
    ],
    align=True,
)
# A category's code, or a bin's upper edge. A test's keys are in ascending order.
KEY = np.dtype([("value", np.float64), ("branch", np.int32)], align=True)

Records = NDArray[np.void]
Labels = NDArray[Any]  # each row's class, or for regression its target as a number from 0 to 1


class Tree(NamedTuple):
    """A tree's nodes (NODE records), their class weights, and the keys (KEY records) of their tests."""

    nodes: Records
    counts: FloatArray  # [node, class]: the weight of the training rows that reach the node
    keys: Records


@kernel
def create_tree(capacity: int, n_classes: int, keys: Records) -> Tree:
    """Return a zeroed tree with `keys`, and arrays for `capacity` nodes and `n_classes` classes."""
    return Tree(np.zeros(capacity, NODE), np.zeros((capacity, n_classes)), keys)


@kernel
def ensure_capacity(tree: Tree, n_nodes: int) -> Tree:
    """Return `tree`, copied to larger arrays if it cannot hold `n_nodes` nodes."""
    if n_nodes <= len(tree.nodes):
        return tree
    larger = create_tree(2 * n_nodes, tree.counts.shape[1], tree.keys)
    for node in range(len(tree.nodes)):
        copy_node(tree, node, larger, node)
    return larger


@kernel
def copy_node(source: Tree, node: int, destination: Tree, destination_node: int) -> None:
    """Copy `node` of `source`, with its class weights, to `destination_node` of `destination`."""
    destination.nodes[destination_node] = source.nodes[node]
    for label in range(source.counts.shape[1]):
        destination.counts[destination_node, label] = source.counts[node, label]


@kernel
def get_children(nodes: Records, node: int) -> range:
    """Return the indices in `nodes` of the children of `node`."""
    first = nodes[node]["first_child"]
    return range(first, first + nodes[node]["n_children"])


@inline_kernel
def find_child(nodes: Records, node: int, branch: int) -> int:
    """Return the child of `node` on `branch`, or NO_NODE, by binary search in `nodes`."""
    low = nodes[node]["first_child"]
    high = low + nodes[node]["n_children"]
    while low < high:
        middle = (low + high) // 2
        if nodes[middle]["branch"] == branch:
            return middle
        if nodes[middle]["branch"] < branch:
            low = middle + 1
        else:
            high = middle
    return NO_NODE


@kernel
def compact_tree(tree: Tree) -> Tree:
    """Return the nodes of `tree` that are reachable from the root, renumbered breadth first."""
    order = [0]
    index = 0
    while index < len(order):
        for child in get_children(tree.nodes, order[index]):
            order.append(child)
        index += 1
    compacted = create_tree(len(order), tree.counts.shape[1], tree.keys)
    next_child = 1
    for index, node in enumerate(order):
        copy_node(tree, node, compacted, index)
        compacted.nodes[index]["first_child"] = next_child
        next_child += compacted.nodes[index]["n_children"]
    return compacted


@kernel
def add_missing_branches(tree: Tree, n_nodes: int, node: int, branches: IntArray) -> Tree:
    """Return `tree` with a child of `node` on each of `branches`, adding a leaf where there was none.

    The children move to the end of the arrays, after the `n_nodes` that are in use.
    """
    tree = ensure_capacity(tree, n_nodes + len(branches))
    for child_index, branch in enumerate(branches):
        child = find_child(tree.nodes, node, branch)
        if child == NO_NODE:
            leaf = tree.nodes[n_nodes + child_index]
            leaf["branch"], leaf["origin"], leaf["stop"] = branch, NO_NODE, Stop.NEW_BRANCH.value
        else:
            copy_node(tree, child, tree, n_nodes + child_index)
    tree.nodes[node]["first_child"], tree.nodes[node]["n_children"] = n_nodes, len(branches)
    return tree


@kernel
def find_parents(nodes: Records) -> IntArray:
    """Return the parent of each of `nodes`; NO_NODE for the root."""
    parents = np.full(len(nodes), NO_NODE, np.int32)
    for node in range(len(nodes)):
        for child in get_children(nodes, node):
            parents[child] = node
    return parents


@kernel
def sum_over_subtrees(nodes: Records, node_values: FloatArray) -> FloatArray:
    """Return `node_values`, [node, quantity], summed over the subtree of each of `nodes`."""
    totals = node_values.copy()
    for node in range(len(nodes) - 1, -1, -1):  # children come after their parents
        for child in get_children(nodes, node):
            for quantity in range(totals.shape[1]):
                totals[node, quantity] += totals[child, quantity]
    return totals


def compute_split_reductions(nodes: Records, node_values: FloatArray) -> FloatArray:
    """Return each of `node_values` minus those of the node's children; 0 for the leaves in `nodes`."""
    child_sums = np.bincount(find_parents(nodes)[1:], node_values[1:], len(nodes))
    return np.where(nodes["n_children"] > 0, node_values - child_sums, 0.0)


@inline_kernel
def add_class_weights(counts: FloatArray, labels: Labels, rows: IntArray, weights: FloatArray) -> None:
    """Add the `weights` of `rows` to `counts`, by their `labels`."""
    for index in range(len(rows)):
        label = labels[np.uint32(rows[index])]
        if isinstance(label, float):  # regression; resolved at compile time
            counts[0] += weights[index] * (1 - label)
            counts[1] += weights[index] * label
        else:
            counts[np.uint32(label)] += weights[index]


def find_majority_class(counts: FloatArray) -> NDArray[np.intp]:
    """Return the index of the largest of `counts` along the last axis. The first wins a tie."""
    return np.argmax(counts > counts.max(axis=-1, keepdims=True) - TOLERANCE, axis=-1)


@inline_kernel
def compute_weight_and_errors(counts: FloatArray) -> tuple[float, float]:
    """Return the sum of the class weights in `counts`, and the weight outside the majority class."""
    weight = largest = 0.0
    for count in counts:
        weight += count
        largest = max(largest, count)
    return weight, weight - largest
