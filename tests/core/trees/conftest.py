from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import core
from core.trees.cart import CART
from core.trees.chaid import CHAID
from core.trees.id3 import ID3
from core.trees.quest import QUEST
from core.trees.sliq import SLIQ

SAMPLES = Path(__file__).parent / "samples"
TREES = {
    "J48": core.J48(),
    "J48 binary": core.J48(binary_splits=True, laplace=True),
    "J48 reduced error": core.J48(reduced_error=True),
    "ID3": ID3(),
    "CART": CART(pruning="fixed", complexity=0.01),
    "CHAID": CHAID(),
    "QUEST": QUEST(pruning="validated"),
    "SLIQ": SLIQ(tree_weight=0.5),
}


@pytest.fixture(params=TREES)
def any_tree(request):
    return clone(TREES[request.param])


@pytest.fixture(scope="session")
def samples():
    return SAMPLES


@pytest.fixture(scope="session")
def load_data():
    """A dataset or a sample file, as columns and a target."""

    @cache
    def load_table(name):
        table = core.read_table(SAMPLES / name) if name.endswith(".csv") else core.load_dataset(name)
        return table.iloc[:, :-1], table.iloc[:, -1]

    return load_table


@pytest.fixture(scope="session")
def make_mixed_table():
    """A seeded table of mixed columns with missing values, and three noisy classes."""

    def build_table(seed, n_rows=160, missing=0.1):
        rng = np.random.default_rng(seed)
        x, n = rng.normal(size=n_rows).round(2), rng.integers(0, 5, n_rows)
        few, many = rng.integers(0, 3, n_rows), rng.integers(0, 13, n_rows)
        score = x + (few == 1) * n / 2 + many % 3 + rng.normal(size=n_rows)
        X = pd.DataFrame({"x": x, "n": n * 1.0, "few": pd.Categorical(few), "many": pd.Categorical(many)})
        return X.mask(rng.random(X.shape) < missing), pd.Series(np.digitize(score, [0.7, 2]))

    return build_table


@pytest.fixture(scope="session")
def make_table_from_counts():
    """A table of one column, from each value's count of each class."""

    def build_table(counts):
        rows = [
            (value, label) for value, row in counts.items() for label, n in enumerate(row) for _ in range(n)
        ]
        table = pd.DataFrame(rows, columns=["v", "class"])
        return table[["v"]], table["class"]

    return build_table
