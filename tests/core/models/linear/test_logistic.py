import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import core
from core.progress import progress_callback


def test_coefficients_and_odds_ratios_are_wekas(dataset):
    model = core.Logistic().fit(*dataset("diabetes"))
    coefficients = [-0.1232, -0.0352, 0.0133, -0.0006, 0.0012, -0.0897, -0.9452, -0.0149, 8.4047]
    odds = [0.8841, 0.9654, 1.0134, 0.9994, 1.0012, 0.9142, 0.3886, 0.9852]
    assert model.equations().table()["tested_negative"].tolist() == pytest.approx(coefficients, abs=1e-4)
    assert model.equations().odds_ratios()["tested_negative"].tolist() == pytest.approx(odds, abs=1e-4)
    assert ["pedi", "0.3886"] in [line.split() for line in model.to_text().splitlines()]
    assert not model.separation_


def test_a_two_by_two_table_gives_its_cross_product_ratio():
    X = pd.DataFrame({"smokes": ["no"] * 10 + ["yes"] * 10})
    model = core.Logistic().fit(X, ["ill"] * 2 + ["well"] * 8 + ["ill"] * 6 + ["well"] * 4)
    assert model.equations().odds_ratios().loc["smokes=yes", "ill"] == pytest.approx(6, rel=1e-4)
    assert model.equations("ill").odds_ratios().loc["smokes=yes", "well"] == pytest.approx(1 / 6, rel=1e-4)
    with pytest.raises(core.InputError, match="'dead'"):
        model.equations("dead")


def test_separated_classes_are_named(dataset):
    assert core.Logistic().fit(*dataset("iris")).separation_.pairs == (
        ("Iris-setosa", "Iris-versicolor"),
        ("Iris-setosa", "Iris-virginica"),
    )


def test_a_category_that_a_class_never_has_is_named(dataset):
    (category,) = core.Logistic().fit(*dataset("weather")).separation_.categories
    assert (category.column.name, category.category, category.n_rows, category.absent) == (
        "outlook",
        "overcast",
        4,
        ("no",),
    )


def test_a_missing_number_is_imputed_with_the_mean(dataset):
    X, y = dataset("diabetes")
    explanation = core.Logistic().fit(X, y).explain(X.assign(plas=np.nan))
    assert explanation.values == pytest.approx(X.assign(plas=X.plas.mean()).iloc[0].to_numpy(float))
    assert np.flatnonzero(explanation.is_imputed).tolist() == [1]


def test_the_terms_add_up_to_predict_proba(explain_queries):
    for explanation, proba in explain_queries(core.Logistic()):
        log_odds = explanation.equations.intercepts + explanation.values @ explanation.equations.coefficients
        assert softmax(log_odds) == pytest.approx(proba, abs=1e-9)
        assert explanation.totals == pytest.approx(log_odds)


@pytest.mark.parametrize("highest_power", [1, 4])
def test_a_large_table_is_fitted_as_exactly_as_a_small_one(monkeypatch, highest_power):
    rng = np.random.default_rng(0)
    x = rng.uniform(10, 20, 1000)
    X = pd.DataFrame({f"x{power}": x**power for power in range(1, highest_power + 1)})
    y = (np.vander((x - 15) / 3, 5) + rng.gumbel(size=(1000, 5))).argmax(axis=1)
    expected, progress_values = core.Logistic().fit(X, y).predict_proba(X), []
    monkeypatch.setattr("core.models.linear.logistic_solver.MAX_NEWTON_WORK", 0)
    with progress_callback(progress_values.append):
        assert core.Logistic().fit(X, y).predict_proba(X) == pytest.approx(expected, abs=1e-4)
    assert len(progress_values) > 5


def test_a_large_sparse_fit_reports_progress_and_matches_category_proportions(monkeypatch):
    rng, progress_values = np.random.default_rng(0), []
    shop = pd.Series(rng.integers(20, size=2000))
    bought = pd.Series(rng.random(2000) < 0.2 + shop / 40)
    X = shop.astype("category").to_frame("shop")
    monkeypatch.setattr("core.models.linear.logistic_solver.MAX_SPARSE_NEWTON_CELLS", 1000)
    with progress_callback(progress_values.append):
        model = core.Logistic().fit(X, bought)
    assert progress_values
    assert model.predict_proba(X)[:, 1] == pytest.approx(bought.groupby(shop).transform("mean"), abs=1e-4)


def test_the_ridge_with_three_classes_gives_wekas_coefficients_and_count(dataset):
    X, y = dataset("iris")
    expected = [[-0.6932, -0.201], [1.057, -0.9735], [-0.4465, -0.0754], [-0.985, -0.4387], [3.3464, 5.1083]]
    coefficients = core.Logistic(ridge=10).fit(X, y).equations().table().iloc[:, :2]
    np.testing.assert_allclose(coefficients, expected, atol=2e-4)
    assert core.cross_validate(core.Logistic(ridge=10), X, y).n_correct == 127


def test_a_huge_ridge_leaves_the_class_proportions(dataset):
    X, y = dataset("iris")
    proba = core.Logistic(ridge=1e12).fit(X[30:], y[30:]).predict_proba(X)
    np.testing.assert_allclose(proba, np.tile([20 / 120, 50 / 120, 50 / 120], (150, 1)), atol=1e-5)
