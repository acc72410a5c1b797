"""Encoding a table as the numeric matrix that scikit-learn's trees need."""

from typing import Any

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE
from core.prepare.dataframe_utils import get_arrays
from core.progress import iterate_cancellably
from core.worker import run_cancellable

MAX_INDICATORS = 20
MAX_MAGNITUDE = float(np.finfo(np.float32).max) / 1e10  # the trees sum values in single precision


class TreeEncoder:
    """Passes numeric columns through, and one-hot encodes the most frequent categories in `table`."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.frequent_categories: dict[str, pd.Index | None] = {}  # None for a numeric column
        self.source_columns: list[str] = []  # the table column of each matrix column
        for name, values in get_arrays(table, table.columns.tolist()).items():
            common = _find_frequent_categories(values) if isinstance(values, pd.Categorical) else None
            self.frequent_categories[name] = common
            self.source_columns += [name] * (1 if common is None else len(common))

    def encode(self, table: pd.DataFrame) -> np.ndarray:
        """Return `table` as a float32 matrix. Missing numbers stay NaN."""
        parts = []
        for name, values in iterate_cancellably(get_arrays(table, list(self.frequent_categories)).items()):
            if isinstance(values, pd.Categorical):
                codes = values.categories.get_indexer(self.frequent_categories[name])[:, None]
                parts.append((values.codes == codes) & (codes != MISSING_CODE))
            else:
                parts.append(values.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE).astype(np.float32))
        return np.vstack(parts, dtype=np.float32).T


def fit_tree(tree: Any, matrix: np.ndarray, y: Any) -> Any:
    """Fit the scikit-learn `tree`, which must have a `max_depth`, on `encode` and `y`, cancellably."""
    return run_cancellable(6e-8 * matrix.size * tree.max_depth, tree.fit, matrix, y)


def _find_frequent_categories(values: pd.Categorical) -> pd.Index:
    counts = np.bincount(values.codes[values.codes != MISSING_CODE], minlength=len(values.categories))
    return values.categories[np.argsort(-counts, kind="stable")[:MAX_INDICATORS]]
