"""Generated tables, in shapes that no built-in dataset has."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from core.export.tables import to_arff, to_csv, to_excel


def continuous(n_rows: int, missing: float = 0, n_columns: int = 12, n_classes: int = 5) -> pd.DataFrame:
    X, y = make_classification(
        n_rows, n_columns, n_informative=8, n_classes=n_classes, flip_y=0.05, random_state=0
    )
    X[np.random.default_rng(0).random(X.shape) < missing] = np.nan
    return pd.DataFrame(X).add_prefix("x").assign(kind=pd.Categorical(y.astype(str)))


def mixed(n_rows: int, n_categories: int = 12) -> pd.DataFrame:
    """Six rounded numbers and six nominal columns, the last with `n_categories`."""
    table = continuous(n_rows, n_classes=2).round(1)
    for name, size in zip(table.columns[6:12], (2, 3, 5, 8, 12, n_categories), strict=True):
        noise = np.random.default_rng(1).random(n_rows) / 10
        bin_indices = pd.cut(table[name] + noise, size, labels=False)
        table[name] = pd.Categorical.from_codes(bin_indices, [f"v{code}" for code in range(size)])
    return table


SHAPES: dict[str, Callable[[int], pd.DataFrame]] = {
    "mixed": mixed,
    "continuous": continuous,
    "50 classes": partial(continuous, n_classes=50),
    "30% missing": partial(continuous, missing=0.3),
    "5,000 categories": partial(mixed, n_categories=5000),
    "1,000 columns": lambda n_rows: continuous(n_rows // 100, n_columns=1000),  # as many cells as the others
}
WRITERS: dict[str, tuple[str, Callable[[pd.DataFrame], bytes]]] = {  # with the file extension
    "CSV": ("csv", to_csv),
    "ARFF": ("arff", to_arff),
    "Parquet": ("parquet", pd.DataFrame.to_parquet),
    "Excel": ("xlsx", to_excel),
}
