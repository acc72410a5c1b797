"""The trees of a random forest: each node selects among a random subset of the attributes (Breiman 2001).

The subset is a function of the seed and the node's class weights, so an explanation can draw it again.
Attributes are drawn beyond `attribute_count` until one has a gain. They are scored as REPTree scores them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import Cells, FloatArray, IntArray
from core.numba_internals import disable_refcount
from core.trees.cancellation import allow_cancellation, is_cancelled
from core.trees.growing.builder import (
    MIN_VALUES,
    NO_DEPTH_LIMIT,
    NO_STOP,
    NodeCost,
    TreeBuilder,
    add_children,
    check_stopping_rules,
    get_no_split_reason,
    set_test,
)
from core.trees.growing.contingency import Workspace
from core.trees.growing.splitter import NO_COLUMN, Criterion, Verdict, choose_split
from core.trees.partition import Partition, create_root_partition, get_child_rows, partition_rows
from core.trees.structure import KEY, Labels, Records, Tree, add_class_weights, create_tree, ensure_capacity

_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)  # Knuth's MMIX


class RandomSubset(NamedTuple):
    """Each node that weighs at least twice `min_leaf` draws `attribute_count` attributes, with `seed`."""

    attribute_count: int
    seed: int
    min_leaf: float


@dataclass(frozen=True, eq=False, kw_only=True)
class RandomTreeBuilder(TreeBuilder):
    """A TreeBuilder that counts only the attributes in `subset`. Its criterion must not use keys."""

    subset: RandomSubset

    def score_candidates(self, rows: IntArray, weights: FloatArray) -> tuple[Records, Records]:
        """Return the candidates that the node with `rows` and `weights` draws, and no keys."""
        training, (workspace, candidates, keys) = self.training, self.allocate_buffers()
        for name in self.criterion.score_names:
            candidates[name] = np.nan
        counts, columns = np.zeros(training.n_classes), np.empty(len(candidates), np.int32)
        add_class_weights(counts, training.labels, rows, weights)
        node = training.cells, training.labels, rows, weights, counts
        _, drawn_count = _choose_random_split(
            self.criterion, self.subset, *node, workspace, candidates, keys, columns
        )
        return candidates[:drawn_count], keys[:0]

    def _run_kernel(self, cost: NodeCost) -> Tree:
        training = self.training
        with allow_cancellation():
            nodes, counts, keys = _grow_random_tree(
                self.criterion,
                self.subset,
                training.cells,
                training.labels,
                create_root_partition(training.rows, training.weights),
                int(self.max_depth),
                float(self.min_variance),
                *self.allocate_buffers(),
            )
        return Tree(nodes.copy(), counts.copy(), keys)  # a slice would retain the unused capacity


@kernel
def _grow_random_tree(
    criterion: Criterion,
    subset: RandomSubset,
    cells: Cells,
    labels: Labels,
    root_partition: Partition,
    max_depth: int,
    min_variance: float,
    workspace: Workspace,
    candidates: Records,
    keys: Records,
) -> Tree:
    """Run the pseudocode of builder.py, with `_choose_random_split` as the attribute selection."""
    cells, labels, workspace, candidates, keys = disable_refcount(
        (cells, labels, workspace, candidates, keys)
    )
    tree = create_tree(256, workspace.counts.shape[1], np.zeros(0, KEY))
    columns = np.empty(len(candidates), np.int32)
    node_count, cells_read = 1, 0
    stack = [(0, 0, root_partition, 0)]
    while stack:
        node, depth, parent_partition, child_index = stack.pop()
        rows, weights = get_child_rows(parent_partition, child_index)
        if is_cancelled(cells_read, len(rows) * subset.attribute_count):
            break
        cells_read += len(rows) * subset.attribute_count

        test, counts = tree.nodes[node], tree.counts[node]
        add_class_weights(counts, labels, rows, weights)
        test["stop"] = check_stopping_rules(
            counts, labels, rows, weights, subset.min_leaf, min_variance, NO_DEPTH_LIMIT < max_depth <= depth
        )
        if test["stop"] != NO_STOP:
            continue

        best, drawn_count = _choose_random_split(
            criterion, subset, cells, labels, rows, weights, counts, workspace, candidates, keys, columns
        )
        if best == NO_COLUMN:
            test["stop"] = get_no_split_reason(candidates[:drawn_count])
            continue

        set_test(test, candidates[best], 0)
        partition = partition_rows(cells, test, tree.keys, rows, weights)
        child_count = len(partition.branches)
        if node_count + child_count > len(tree.nodes):
            tree = ensure_capacity(tree, node_count + child_count)
        add_children(tree.nodes, node, node_count, partition.branches)
        for child_index in range(child_count - 1, -1, -1):
            stack.append((node_count + child_index, depth + 1, partition, child_index))
        node_count += child_count
    return Tree(tree.nodes[:node_count], tree.counts[:node_count], tree.keys)


@inline_kernel
def _choose_random_split(
    criterion: Criterion,
    subset: RandomSubset,
    cells: Cells,
    labels: Labels,
    rows: IntArray,
    weights: FloatArray,
    counts: FloatArray,
    workspace: Workspace,
    candidates: Records,
    keys: Records,
    columns: IntArray,
) -> tuple[int, int]:
    """Return the index of the best of `candidates`, or NO_COLUMN, and the number of attributes drawn.

    The candidates are in the order drawn, which breaks ties. `columns` is a buffer for the permutation.
    """
    state = _mix_bits(np.uint64(subset.seed))
    for count in counts:  # rounded, so that the order of the rows has no effect
        state = _mix_bits(state ^ np.uint64(count * 1009 + 0.3))
    for column in range(len(columns)):
        columns[column] = column

    drawn_count, has_gain = 0, False
    while drawn_count < len(columns) and (drawn_count < subset.attribute_count or not has_gain):
        state = _mix_bits(state)
        drawn = drawn_count + np.int64(state >> np.uint64(1)) % (len(columns) - drawn_count)
        column = columns[drawn]
        columns[drawn] = columns[drawn_count]
        end, candidate = column + 1, candidates[drawn_count : drawn_count + 1]
        view = Cells(
            cells.codes[column:end], cells.is_nominal[column:end], cells.starts[column:], cells.values
        )
        best = choose_split(
            criterion, view, labels, rows, weights, counts, MIN_VALUES, workspace, candidate, keys
        )
        candidate[0]["column"] = column
        if best != NO_COLUMN:
            candidate[0]["verdict"], has_gain = (
                Verdict.LOWER_SCORE.value,
                True,
            )  # eligible for the final choice
        drawn_count += 1
    return criterion.choose(candidates[:drawn_count], cells), drawn_count


@kernel
def _mix_bits(state: np.uint64) -> np.uint64:
    """Return the generator state after `state`: a linear congruential step and an xorshift."""
    state = state * _MULTIPLIER + _INCREMENT
    return state ^ (state >> np.uint64(32))
