import numpy as np
import pandas as pd
import pytest

import core


@pytest.mark.parametrize("missing", ["average", "ignore", "farthest", "neutral"])
def test_instance_weights_sum_to_predict_proba(explain_queries, missing):
    for influence, proba in explain_queries(core.KStar(missing=missing)):
        assert influence.proba == pytest.approx(proba, abs=1e-6)


def test_an_instance_weight_is_the_product_of_its_factors(mixed_dataset):
    X, y, queries = mixed_dataset
    model = core.KStar().fit(X, y)
    influence = model.explain(queries, n_shown=len(X))
    products = np.exp(influence.log_factors.sum(axis=1))
    assert influence.weight_fractions == pytest.approx(products / products.sum())
    assert influence.labels.tolist() == y.cat.codes.iloc[influence.rows].tolist()
    assert np.bincount(influence.labels, influence.weight_fractions, 4) == pytest.approx(
        model.declared_proba(queries)[0], abs=1e-6
    )


def test_factors_are_in_the_columns_order(dataset):
    X, y = dataset("weather")
    influence = core.KStar().fit(X, y).explain(X, n_shown=14)
    assert influence.rows[0] == 0
    assert ((influence.log_factors == 0) == (X.iloc[influence.rows] == X.iloc[0]).to_numpy()).all()


def test_the_blend_moves_from_the_nearest_row_to_all_rows(dataset):
    X, y = dataset("weather")
    effective_counts = [core.KStar(blend).fit(X, y).explain(X).effective_count for blend in (0, 20, 60, 100)]
    assert effective_counts == sorted(effective_counts)
    assert [effective_counts[0], effective_counts[-1]] == pytest.approx([1, 14], abs=0.05)


def test_it_does_not_underflow_where_weka_does(dataset):
    assert core.cross_validate(core.KStar(), *dataset("soybean")).n_correct >= 601


def test_an_attribute_of_tiny_numbers_is_not_treated_as_constant():
    X, y = pd.DataFrame({"metres": np.array([1, 2, 3, 4, 11, 12, 13, 14]) * 1e-9}), list("aaaabbbb")
    assert core.KStar().fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize("dataset_id", ["labor", "iris"])
def test_the_vectorised_kernel_matches_the_definition(dataset, monkeypatch, dataset_id):
    X, y = dataset(dataset_id)
    vectorised = core.KStar().fit(X, y).predict_proba(X)
    monkeypatch.setattr("core.models.neighbours.kstar.MAX_TABLE_ENTRIES", 500)
    assert core.KStar().fit(X, y).predict_proba(X) == pytest.approx(vectorised, abs=1e-8)
