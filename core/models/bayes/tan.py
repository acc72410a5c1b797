"""Structure learning for tree-augmented Naive Bayes: a maximum spanning tree over the attributes."""

from math import lgamma, log

import numpy as np

from core.compiled import kernel
from core.data.encoding import BoolArray, FloatArray, IntArray
from core.progress import report_progress

NO_PARENT = -1
PRIOR_COUNT = 0.5  # the Dirichlet pseudo-count of the Bayesian score
SCORE_TOLERANCE = 1e-6


def compute_edge_gains(
    value_indices: IntArray,
    sizes: IntArray,
    labels: IntArray,
    n_classes: int,
    bayesian: bool,
    weights: FloatArray | None = None,
) -> FloatArray:
    """Return the increase in each child's score from each parent besides the class, [child, parent].

    `value_indices`, [column, row], holds each value's category or bin, and `sizes` each column's cardinality.
    `labels` and `weights` are per row. If `bayesian`, the score is the log marginal likelihood. Otherwise it
    is the log-likelihood, and a gain is the conditional mutual information times the number of rows.
    """

    def compute_scores(groups: np.ndarray) -> FloatArray:
        order = np.argsort(groups.astype(np.min_scalar_type(groups.max())), kind="stable")
        ends = np.append(np.flatnonzero(np.diff(groups[order])) + 1, len(order))
        return _compute_family_scores(value_indices, sizes, order, ends, bayesian, weights)

    gains, class_only_scores = np.zeros((len(value_indices), len(value_indices))), compute_scores(labels)
    for parent in np.flatnonzero(sizes[: len(value_indices)] > 1):  # a constant column has no gain
        report_progress(parent / len(value_indices))
        gains[:, parent] = (
            compute_scores(value_indices[parent].astype(np.int64) * n_classes + labels) - class_only_scores
        )
    return gains


def find_maximum_spanning_tree(gains: FloatArray) -> IntArray:
    """Return each column's parent, by Prim's algorithm on `gains`, starting from the best edge.

    An edge's two directions have nearly equal gains. The parent is the column that would gain more as the
    child, which gives the same graphs as Weka.
    """
    parents = np.full(len(gains), NO_PARENT, np.int32)
    edge_gains = np.where(np.eye(len(gains), dtype=bool), -np.inf, gains)
    new_node = int(np.argmax(edge_gains >= edge_gains.max() - SCORE_TOLERANCE)) // len(gains)
    is_in_tree, best_gains = np.zeros(len(gains), bool), np.full(len(gains), -np.inf)  # gain to the tree
    for _ in range(len(gains) - 1):
        is_in_tree[new_node] = True
        best_gains = np.maximum(best_gains, np.maximum(gains[new_node], gains[:, new_node]))
        best_gains[is_in_tree] = -np.inf
        min_gain = best_gains.max() - SCORE_TOLERANCE
        parent, child = _find_first_edge(gains, is_in_tree, best_gains >= min_gain, min_gain)
        new_node = parent if is_in_tree[child] else child
        if parents[child] != NO_PARENT:  # a column has at most one parent, so reverse the edge
            child, parent = parent, child
        parents[child] = parent
    return parents


@kernel
def _find_first_edge(
    gains: FloatArray, is_in_tree: BoolArray, is_candidate: BoolArray, min_gain: float
) -> tuple[int, int]:
    """Return the first edge in row-major order from the tree to a candidate with at least `min_gain`."""
    tree_nodes, candidates = np.flatnonzero(is_in_tree), np.flatnonzero(is_candidate)
    for source in np.flatnonzero(is_in_tree | is_candidate):
        for target in candidates if is_in_tree[source] else tree_nodes:
            if gains[source, target] >= min_gain:
                return int(source), int(target)
    raise AssertionError


@kernel
def _compute_family_scores(
    value_indices: IntArray,
    sizes: IntArray,
    order: np.ndarray,
    ends: np.ndarray,
    bayesian: bool,
    weights: FloatArray | None,
) -> FloatArray:
    """Return each column's score given the groups of rows in `order` that end at `ends`, skipping empty
    cells.
    """
    scores = np.zeros(len(value_indices))
    counts = np.zeros(sizes.max())
    for column in range(len(value_indices)):
        if sizes[column] == 1:
            continue
        start = 0
        for end in ends:
            for index in range(start, end):
                counts[value_indices[column, order[index]]] += (
                    1.0 if weights is None else weights[order[index]]
                )
            iterates_values, group_weight = sizes[column] < end - start, 0.0
            for index in range(sizes[column] if iterates_values else end - start):
                value_index = index if iterates_values else value_indices[column, order[start + index]]
                if counts[value_index]:
                    scores[column] += _compute_score_term(counts[value_index], PRIOR_COUNT, bayesian)
                    group_weight += counts[value_index]
                    counts[value_index] = 0
            scores[column] -= _compute_score_term(group_weight, PRIOR_COUNT * sizes[column], bayesian)
            start = end
    return scores


@kernel
def _compute_score_term(count: float, prior: float, bayesian: bool) -> float:
    return lgamma(prior + count) - lgamma(prior) if bayesian else count * log(count)
