from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import core


def split_target(table):
    return table.iloc[:, :-1], table.iloc[:, -1]


@pytest.fixture(scope="session")
def dataset():
    return lambda dataset_id: split_target(core.load_dataset(dataset_id))


@pytest.fixture(scope="session")
def edge_case_dataset():
    return split_target(core.read_table(Path(__file__).with_name("awkward.arff")))


@pytest.fixture(params=range(12))
def mixed_dataset(request):
    """X, y and queries, with mixed types, ties, missing values, an empty class and an empty category."""
    rng = np.random.default_rng(request.param)
    n_rows = int(rng.choice([12, 40, 300]))
    labels = rng.integers(0, rng.integers(2, 4), n_rows)
    X = pd.DataFrame(
        {
            "size": labels + rng.normal(size=n_rows),
            "colour": pd.Categorical.from_codes((labels + rng.integers(0, 2, n_rows)) % 3, list("rgbk")),
            "count": rng.integers(0, 5, n_rows) * 10.0,
            "flag": pd.Categorical.from_codes(rng.integers(0, 2, n_rows), ["on", "off"]),
        }
    )
    X = X.mask(rng.random(X.shape) < rng.choice([0, 0.2]))
    y = pd.Series(pd.Categorical.from_codes(labels, ["z", "a", "m", "never"]))
    return X.iloc[4:], y.iloc[4:], X.iloc[:4]


@pytest.fixture
def explain_queries(mixed_dataset):
    """A function that fits a model, and returns each query's explanation and class probabilities."""

    def fit_and_explain(model):
        X, y, queries = mixed_dataset
        model.fit(X, y)
        proba = model.declared_proba(queries)
        return [(model.explain(queries.iloc[[row]]), proba[row]) for row in range(len(queries))]

    return fit_and_explain
