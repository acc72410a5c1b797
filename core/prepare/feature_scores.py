"""Scores of the association between an attribute and the class, or another attribute."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc
from sklearn.tree import DecisionTreeClassifier

from core.data.encoding import FloatArray, IntArray
from core.prepare.tree_encoder import TreeEncoder, fit_tree


def build_contingency_table(
    rows: np.ndarray, columns: np.ndarray, weights: FloatArray | None = None
) -> FloatArray:
    """Return the total of `weights` for each pair of codes in `rows` and `columns`. Codes start at 0."""
    n_rows, n_columns = int(rows.max(initial=0)) + 1, int(columns.max(initial=0)) + 1
    pairs = rows.astype(np.int64) * n_columns + columns
    return np.bincount(pairs, weights, n_rows * n_columns).reshape(n_rows, n_columns).astype(float)


def compute_chi_square(counts: FloatArray) -> float:
    """Return Pearson's chi-square statistic of the contingency table `counts`."""
    return run_chi_square_test(counts)[0]


def run_chi_square_test(counts: FloatArray) -> tuple[float, float, float]:
    """Return Pearson's statistic, its p-value and Cramér's V (0 to 1) for the contingency table `counts`."""
    if min((counts := _drop_empty_margins(counts)).shape) < 2:
        return 0.0, 1.0, 0.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    statistic = ((counts - expected) ** 2 / expected).sum()
    p_value = chdtrc((counts.shape[0] - 1) * (counts.shape[1] - 1), statistic)
    return (
        float(statistic),
        float(p_value),
        float(np.sqrt(statistic / counts.sum() / (min(counts.shape) - 1))),
    )


def compute_tree_importances(X: pd.DataFrame, labels: IntArray) -> pd.Series:
    """Return each column of `X`'s fraction of the entropy of `labels` that a decision tree removes."""
    encoder = TreeEncoder(X)
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=8, min_samples_leaf=2, random_state=0)
    importances = (
        fit_tree(tree, encoder.encode(X), labels).feature_importances_ if encoder.source_columns else []
    )
    return (
        pd.Series(importances, dtype=float)
        .groupby(pd.Series(encoder.source_columns))
        .sum()
        .reindex(X.columns, fill_value=0.0)
    )


def _drop_empty_margins(counts: FloatArray) -> FloatArray:
    return counts[counts.any(axis=1)][:, counts.any(axis=0)]
