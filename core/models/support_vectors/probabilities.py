"""Class probabilities from the decision values of pairwise machines.

`decisions` is [row, machine], and `pairs` is [machine, 2] with labels below `class_count`.
"""

import numpy as np
from scipy import sparse
from scipy.special import softmax
lazy from sklearn.linear_model import LogisticRegression

from core.data.encoding import FloatArray, IntArray

CALIBRATION_RIDGE = 1e-8
COUPLING_TOLERANCE = 1e-6
MAX_COUPLING_ITERATIONS = 1000


def count_votes(decisions: FloatArray, pairs: IntArray, class_count: int) -> FloatArray:
    """Return the number of machines, [row, class], that decide for each class."""
    return _sum_by_class(decisions <= 0, decisions > 0, pairs, class_count)


def compute_vote_shares(decisions: FloatArray, pairs: IntArray, class_count: int) -> FloatArray:
    """Return each class's share of the votes. As in Weka, a class also beats each class without rows."""
    votes, labels = count_votes(decisions, pairs, class_count), np.unique(pairs)
    votes[:, labels] += class_count - len(labels)
    return votes / votes.sum(axis=1, keepdims=True)


def compute_softmax(decisions: FloatArray, pairs: IntArray, class_count: int) -> FloatArray:
    """Return the softmax of scikit-learn's scores: the votes, with the decision values to break ties."""
    scores = _sum_by_class(-decisions, decisions, pairs, class_count)
    if len(pairs) > 1:
        scores = count_votes(decisions, pairs, class_count) + scores / (3 * (np.abs(scores) + 1))
    return softmax(np.where(np.isin(range(class_count), pairs), scores, -np.inf), axis=1)


def fit_logistic_curve(values: FloatArray, is_second: FloatArray, weights: FloatArray) -> tuple[float, float]:
    """Return the slope and intercept of the log-odds of `is_second` on one machine's decision `values`."""
    spread = values.std() or 1.0
    model = LogisticRegression(alpha=2 * CALIBRATION_RIDGE, tol=1e-8, max_iter=1000)
    model.fit(values[:, np.newaxis] / spread, is_second, weights)
    return model.coef_.item() / spread, model.intercept_.item()


def couple_pairwise(second_proba: FloatArray, pairs: IntArray, class_weights: FloatArray) -> FloatArray:
    """Return the distribution that best fits each machine's `second_proba` (Hastie and Tibshirani 1998).

    A pair counts in proportion to its classes' `class_weights`.
    """
    pair_weights, class_count = class_weights[pairs].sum(axis=1), len(class_weights)

    def sum_wins(second_shares: FloatArray) -> FloatArray:
        return _sum_by_class(
            pair_weights * (1 - second_shares), pair_weights * second_shares, pairs, class_count
        )

    observed_wins = sum_wins(second_proba)
    proba = observed_wins / observed_wins.sum(axis=1, keepdims=True)
    pending = np.arange(len(proba))  # each row converges alone, so its result is independent of the others
    for _ in range(MAX_COUPLING_ITERATIONS):
        previous = proba[pending]
        first, second = previous[:, pairs[:, 0]], previous[:, pairs[:, 1]]
        expected_wins = sum_wins(second / np.maximum(first + second, 1e-300))
        updated = previous * observed_wins[pending] / np.maximum(expected_wins, 1e-300)
        proba[pending] = updated / updated.sum(axis=1, keepdims=True)
        pending = pending[np.abs(proba[pending] - previous).max(axis=1) > COUPLING_TOLERANCE]
        if not len(pending):
            break
    return proba


def _sum_by_class(
    first_values: np.ndarray, second_values: np.ndarray, pairs: IntArray, class_count: int
) -> FloatArray:
    """Add each machine's `first_values` to its first class, and its `second_values` to its second."""
    identity = sparse.eye_array(class_count, format="csr")
    return first_values @ identity[pairs[:, 0]] + second_values @ identity[pairs[:, 1]]
