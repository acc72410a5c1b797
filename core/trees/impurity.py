"""The impurity, errors and loss of each node if it were a leaf."""

from enum import StrEnum

import numpy as np

from core.compiled import kernel
from core.data.encoding import FloatArray
from core.trees.partition import sum_at_terminal_nodes
from core.trees.structure import Tree, compute_weight_and_errors, find_majority_class, sum_over_subtrees
from core.trees.training_set import TrainingSet

VARIANCE_EXPONENT = 0.2
_TINY = np.finfo(float).tiny


class ImpurityMeasure(StrEnum):
    """A measure of a node's impurity."""

    ERRORS = "errors"
    ENTROPY = "entropy"
    GINI = "gini"
    VARIANCE = "variance"
    VARIANCE_ROOT = "impurity"  # the variance to the power of VARIANCE_EXPONENT


def compute_class_proportions(counts: FloatArray) -> FloatArray:
    """Return `counts` normalised along the last axis. All-zero counts stay zero."""
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), _TINY)


@kernel
def count_leaf_errors(counts: FloatArray) -> FloatArray:
    """Return the weight outside the majority class for each node in `counts`, [node, class]."""
    errors = np.empty(len(counts))
    for node in range(len(counts)):
        _, errors[node] = compute_weight_and_errors(counts[node])
    return errors


def compute_weighted_impurity(counts: FloatArray, measure: ImpurityMeasure) -> FloatArray:
    """Return the impurity by `measure`, times the weight, for each node in `counts`.

    Variance cannot be derived from counts: use `compute_losses`.
    """
    if measure == ImpurityMeasure.ERRORS:
        return count_leaf_errors(counts)
    proportions = compute_class_proportions(counts)
    class_impurities = (
        0.0 - np.log2(np.maximum(proportions, _TINY))
        if measure == ImpurityMeasure.ENTROPY
        else 1 - proportions
    )
    return (counts * class_impurities).sum(axis=-1)


def compute_training_costs(tree: Tree, training: TrainingSet, measure: ImpurityMeasure) -> FloatArray:
    """Return the cost by `measure` on `training` of each node of `tree` as a leaf.

    For either measure of a numeric target, it is the squared error.
    """
    return (
        compute_losses(tree, training)[0]
        if measure in (ImpurityMeasure.VARIANCE, ImpurityMeasure.VARIANCE_ROOT)
        else compute_weighted_impurity(tree.counts, measure)
    )


def count_classes_at_terminal_nodes(
    tree: Tree, sample: TrainingSet, fork_counts: FloatArray | None = None
) -> FloatArray:
    """Return the class weights, [node, class], of the rows of `sample` that end at each node of `tree`.

    `fork_counts` is as in `compute_predictions`.
    """
    labels, row_class_weights = sample.labels[sample.rows], np.zeros((len(sample.rows), sample.n_classes))
    if sample.target_range:
        row_class_weights[:, 0], row_class_weights[:, 1] = (
            sample.weights * (1 - labels),
            sample.weights * labels,
        )
    else:
        row_class_weights[np.arange(len(labels)), labels] = sample.weights
    return sum_at_terminal_nodes(tree, sample.cells, sample.rows, row_class_weights, fork_counts)


def count_majority_errors(tree: Tree, counts: FloatArray) -> FloatArray:
    """Return the weight in `counts`, [node, class], outside each node's majority class in `tree`."""
    return counts.sum(axis=1) - counts[np.arange(len(counts)), find_majority_class(tree.counts)]


def sum_moments_at_terminal_nodes(
    tree: Tree, sample: TrainingSet, fork_counts: FloatArray | None = None
) -> FloatArray:
    """Return Σ w, Σ w y and Σ w y², [node, power], of the labels y of `sample` by terminal node of `tree`.

    `fork_counts` is as in `compute_predictions`.
    """
    powers = np.vander(sample.labels[sample.rows], 3, increasing=True) * sample.weights[:, np.newaxis]
    return sum_at_terminal_nodes(tree, sample.cells, sample.rows, powers, fork_counts)


def sum_squared_errors(moments: FloatArray, predictions: FloatArray) -> FloatArray:
    """Return Σ w (y − prediction)² for each node, from its `moments` and its entry in `predictions`."""
    weights, sums, squares = moments.T
    return np.maximum(squares + predictions * (predictions * weights - 2 * sums), 0)


def compute_losses(tree: Tree, sample: TrainingSet) -> tuple[FloatArray, FloatArray]:
    """Return the sums of losses and of squared losses on `sample`, for each node of `tree` as a leaf.

    The loss is 0-1 loss, or for regression the squared error of the label.
    """
    if sample.target_range is None:
        errors = count_majority_errors(
            tree, sum_over_subtrees(tree.nodes, count_classes_at_terminal_nodes(tree, sample))
        )
        return errors, errors
    powers = np.vander(sample.labels[sample.rows], 5, increasing=True) * sample.weights[:, np.newaxis]
    s0, s1, s2, s3, s4 = sum_over_subtrees(
        tree.nodes, sum_at_terminal_nodes(tree, sample.cells, sample.rows, powers)
    ).T
    mean = compute_class_proportions(tree.counts)[:, 1]
    squares = s2 + mean * (mean * s0 - 2 * s1)  # Σ (label − mean)², expanded
    fourth_powers = s4 + mean * (mean * (6 * s2 + mean * (mean * s0 - 4 * s1)) - 4 * s3)
    return np.maximum(squares, 0), np.maximum(fourth_powers, 0)
