"""Top-down induction of a decision tree (Quinlan 1993, chapter 2). Only the criterion differs by algorithm.

    grow(node, D):
        1. if D is pure, has fewer than 2 × min_leaf instances, or lies at max_depth: make node a leaf
        2. A = the best attribute for D by the criterion; if there is none: make node a leaf
        3. label node with the test on A, and partition D into a subset D_j for each outcome j
        4. for each non-empty D_j: grow(a new child of node, D_j)

D, the training instances at a node, is `rows` with `weights`. `_grow_tree` keeps the recursive calls on a
stack, so the depth is unlimited.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import Cells, FloatArray, IntArray
from core.numba_internals import disable_refcount
from core.trees.cancellation import allow_cancellation, is_cancelled
from core.trees.growing.contingency import Workspace, create_workspace
from core.trees.growing.splitter import NO_COLUMN, Criterion, Verdict, choose_split, create_candidate_dtype
from core.trees.partition import Partition, create_root_partition, get_child_rows, partition_rows
from core.trees.structure import (
    KEY,
    TOLERANCE,
    Labels,
    Records,
    Stop,
    Tree,
    add_class_weights,
    compact_tree,
    compute_weight_and_errors,
    create_tree,
    ensure_capacity,
)
from core.trees.training_set import TrainingSet
from core.worker import run_cancellable

NO_DEPTH_LIMIT = 0
SECONDS_PER_CELL = 1.5e-8
MIN_VALUES = 2  # of a column at a node, for a split
NO_STOP = 0


class NodeCost(NamedTuple):
    """The cost of splitting a node, in cells of a table with few classes."""

    per_row: int
    per_pair: int  # of categories that the criterion compares
    max_compared: int  # categories of one column


@kernel
def _grow_tree(
    criterion: Criterion,
    cells: Cells,
    labels: Labels,
    root_partition: Partition,
    max_depth: int,
    min_variance: float,
    cost: NodeCost,
    workspace: Workspace,
    candidates: Records,
    candidate_keys: Records,
) -> Tree:
    """Run the module's pseudocode. Nodes are numbered in order of creation."""
    criterion, cells, labels, workspace, candidates, candidate_keys = disable_refcount(
        (criterion, cells, labels, workspace, candidates, candidate_keys)
    )
    tree = create_tree(64, workspace.counts.shape[1], np.zeros(16, KEY))
    n_nodes, n_keys, cells_read = 1, 0, 0
    stack = [(0, 0, root_partition, 0)]
    while stack:
        node, depth, parent_partition, child_index = stack.pop()
        rows, weights = get_child_rows(parent_partition, child_index)
        n_cells = _estimate_node_cost(cost, len(rows))
        if is_cancelled(cells_read, n_cells):
            break
        cells_read += n_cells

        # 1. Stopping rules
        counts = tree.counts[node]
        add_class_weights(counts, labels, rows, weights)
        is_at_max_depth = NO_DEPTH_LIMIT < max_depth <= depth
        stop = check_stopping_rules(
            counts, labels, rows, weights, criterion.min_leaf, min_variance, is_at_max_depth
        )
        if stop != NO_STOP:
            tree.nodes[node]["stop"] = stop
            continue

        # 2. Attribute selection
        column = choose_split(
            criterion, cells, labels, rows, weights, counts, MIN_VALUES, workspace, candidates, candidate_keys
        )
        if column == NO_COLUMN:
            tree.nodes[node]["stop"] = get_no_split_reason(candidates)
            continue

        # 3. Partitioning
        split = candidates[column]
        set_test(tree.nodes[node], split, n_keys)
        if split["n_keys"]:
            tree = append_keys(tree, n_keys, split, candidate_keys)
            n_keys += split["n_keys"]
        partition = partition_rows(cells, tree.nodes[node], tree.keys, rows, weights)

        # 4. Recursion, pushed in reverse so that the first child is grown first
        n_children = len(partition.branches)
        if n_nodes + n_children > len(tree.nodes):
            tree = ensure_capacity(tree, n_nodes + n_children)
        add_children(tree.nodes, node, n_nodes, partition.branches)
        for child_index in range(n_children - 1, -1, -1):
            stack.append((n_nodes + child_index, depth + 1, partition, child_index))
        n_nodes += n_children
    return Tree(tree.nodes[:n_nodes], tree.counts[:n_nodes], tree.keys[:n_keys])


@dataclass(frozen=True, eq=False)
class TreeBuilder:
    """Grows an unpruned tree on `training`, with splits selected by `criterion`, down to `max_depth`."""

    training: TrainingSet
    criterion: Criterion
    max_depth: int
    by_level: bool = False  # number the nodes in breadth-first order
    max_compared_categories: int = 0  # of one column, for a criterion that compares every pair
    min_variance: float = 0.0  # regression: a node whose labels have a lower variance is a leaf
    scores_missing_rows: bool = False  # whether the criterion counts them in every branch, in proportion
    counts_squares: bool = False  # see `create_workspace`
    min_values: ClassVar[int] = MIN_VALUES

    def build_tree(self) -> Tree:
        """Grow the tree. Cancellation is checked between nodes, so a slow root runs in a worker process."""
        cells, class_count = self.training.cells, self.training.n_classes
        cost = NodeCost(len(cells.codes) * (1 + int(class_count) // 5), 0, 0)
        if self.max_compared_categories:
            counts = np.minimum(np.diff(cells.starts)[cells.is_nominal], self.max_compared_categories)
            largest = int(counts.max(initial=1))
            cost = NodeCost(cost.per_row, int(counts @ counts * (5.0 + class_count) / largest**2), largest)
        seconds = SECONDS_PER_CELL * _estimate_node_cost(cost, len(self.training.rows))
        return run_cancellable(seconds, self._run_kernel, cost)

    def score_candidates(self, rows: IntArray, weights: FloatArray) -> tuple[Records, Records]:
        """Repeat the split selection for a node's `rows` and `weights`. Return the candidates and keys."""
        workspace, candidates, keys = self.allocate_buffers()
        for name in self.criterion.score_names:
            candidates[name] = np.nan  # a score that does not apply to a column stays NaN
        cells, labels = self.training.cells, self.training.labels
        counts = np.zeros(self.training.n_classes)
        add_class_weights(counts, labels, rows, weights)
        choose_split(
            self.criterion, cells, labels, rows, weights, counts, self.min_values, workspace, candidates, keys
        )
        return candidates, keys

    def _run_kernel(self, cost: NodeCost) -> Tree:
        training = self.training
        with allow_cancellation():
            tree = _grow_tree(
                self.criterion,
                training.cells,
                training.labels,
                create_root_partition(training.rows, training.weights),
                int(self.max_depth),
                float(self.min_variance),
                cost,
                *self.allocate_buffers(),
            )
        if self.counts_squares:
            tree = tree._replace(counts=tree.counts[:, : training.n_classes].copy())
        if self.by_level:  # the order changes no split, and depth-first growth holds far fewer rows at once
            tree = compact_tree(tree)
            tree.nodes["origin"] = np.arange(len(tree.nodes))
        return tree

    def allocate_buffers(self) -> tuple[Workspace, Records, Records]:
        cells = self.training.cells
        candidates = np.zeros(len(cells.codes), create_candidate_dtype(self.criterion.score_names))
        return (
            create_workspace(self.training, self.counts_squares),
            candidates,
            np.empty(len(cells.values), KEY),
        )


@kernel
def check_stopping_rules(
    counts: FloatArray,
    labels: Labels,
    rows: IntArray,
    weights: FloatArray,
    min_leaf: float,
    min_variance: float,
    is_at_max_depth: bool,
) -> int:
    """Return the value of the first `Stop` that applies to a node, or NO_STOP."""
    weight, errors = compute_weight_and_errors(counts)
    is_pure = errors < TOLERANCE
    if isinstance(labels[rows[0]], float):  # regression; resolved at compile time
        n_equal = 1
        while n_equal < len(rows) and labels[rows[n_equal]] == labels[rows[0]]:
            n_equal += 1
        is_pure = n_equal == len(rows)
        if min_variance and not is_pure:
            mean, squares = counts[1] / weight, 0.0
            for index in range(len(rows)):
                squares += weights[index] * (labels[rows[index]] - mean) ** 2
            if squares < min_variance * weight:
                return Stop.LOW_VARIANCE.value
    if is_pure:
        return Stop.PURE.value
    if weight < 2 * min_leaf - TOLERANCE:
        return Stop.TOO_FEW_ROWS.value
    return Stop.DEPTH_LIMIT.value if is_at_max_depth else NO_STOP


@kernel
def get_no_split_reason(candidates: Records) -> int:
    """Return the value of the `Stop` that matches the best verdict among the rejected `candidates`."""
    best_verdict = Verdict.ONE_VALUE.value
    for column in range(len(candidates)):
        best_verdict = min(best_verdict, candidates[column]["verdict"])
    if best_verdict >= Verdict.TOO_MANY_VALUES.value:
        return Stop.NO_COLUMN_LEFT.value
    if best_verdict == Verdict.SMALL_BRANCHES.value or best_verdict == Verdict.BEST_BUT_SMALL.value:
        return Stop.TOO_FEW_ROWS.value
    return Stop.NOT_SIGNIFICANT.value if best_verdict == Verdict.NOT_SIGNIFICANT.value else Stop.NO_GAIN.value


@inline_kernel
def set_test(test: np.void, split: np.void, first_key: int) -> None:
    test["column"], test["threshold"] = split["column"], split["threshold"]
    test["default_branch"], test["kind"] = split["default_branch"], split["kind"]
    if split["n_keys"]:
        test["first_key"], test["n_keys"] = first_key, split["n_keys"]


@kernel
def append_keys(tree: Tree, n_keys: int, split: np.void, candidate_keys: Records) -> Tree:
    """Return `tree` with the keys of `split` after the `n_keys` that are in use."""
    keys = tree.keys
    if n_keys + split["n_keys"] > len(keys):
        keys = np.zeros(2 * (n_keys + split["n_keys"]), KEY)
        for index in range(n_keys):
            keys[index] = tree.keys[index]
    for index in range(split["n_keys"]):
        keys[n_keys + index] = candidate_keys[split["first_key"] + index]
    return Tree(tree.nodes, tree.counts, keys)


@inline_kernel
def add_children(nodes: Records, node: int, first_child: int, branches: IntArray) -> None:
    nodes[node]["first_child"], nodes[node]["n_children"] = first_child, len(branches)
    for child_index in range(len(branches)):
        child = nodes[first_child + child_index]
        child["branch"], child["origin"] = branches[child_index], first_child + child_index


@kernel
def _estimate_node_cost(cost: NodeCost, row_count: int) -> int:
    return row_count * cost.per_row + min(row_count, cost.max_compared) ** 2 * cost.per_pair
