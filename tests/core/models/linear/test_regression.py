import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore
from sklearn import linear_model

import core


@pytest.mark.parametrize(
    ("scheme", "equation", "error"),
    [
        ("LinearRegression", [0.0491, 0.0152, 0.0056, 0.6298, 0, 1.4599, -56.075], 69.556),
        ("LinearRegression -S 1 -C", [0.0489, 0.0153, 0.0056, 0.6414, -0.2704, 1.4825, -55.8939], 70.0825),
    ],
)
def test_the_cpu_equation_and_its_cross_validated_error_match_weka(dataset, scheme, equation, error):
    model, (X, y) = core.from_weka(scheme), dataset("cpu")
    assert model.fit(X, y).equations().table()["target"].tolist() == pytest.approx(equation, abs=1e-4)
    assert ("CHMIN" in model.to_text()) == (equation[4] != 0)
    assert core.cross_validate(model, X, y).root_mean_squared_error == pytest.approx(error, abs=1e-3)


def test_categories_are_measured_against_the_first():
    X = pd.DataFrame({"town": list("aabbcc")})
    table = core.LinearRegression("all").fit(X, [1, 3, 6, 8, 0, 2]).equations().table()["target"]
    assert table.to_dict() == pytest.approx({"town=b": 5, "town=c": -1, "Intercept": 2})


def test_collinear_columns_share_their_weight():
    X = pd.DataFrame({"a": np.arange(9.0), "b": np.arange(9.0)})
    model = core.LinearRegression("all", ridge=0).fit(X, 2 * X.a + 1)
    assert model.equations().table()["target"].tolist() == pytest.approx([1, 1, 1])


def test_too_many_terms_are_rejected():
    with pytest.raises(core.InputError, match="2,001 numbers and categories"):
        core.LinearRegression().fit(np.random.default_rng(0).random((3, 2001)), [1, 2, 3])


def test_multi_response_outputs_are_least_squares_and_leave_the_unit_range(dataset):
    X, y = dataset("iris")
    outputs = core.MultiResponse().fit(X, y).raw_outputs(X)
    assert outputs == pytest.approx(
        linear_model.LinearRegression().fit(X, pd.get_dummies(y)).predict(X), abs=1e-6
    )
    assert outputs.min() < 0
    assert outputs.max() > 1


def test_multi_response_terms_add_up_to_predict_proba(explain_queries):
    for explanation, proba in explain_queries(core.MultiResponse()):
        positive = explanation.totals.clip(0)
        assert positive / positive.sum() == pytest.approx(proba, abs=1e-9)


def test_regression_terms_add_up_to_the_prediction(mixed_dataset):
    X, y, queries = mixed_dataset
    model = core.LinearRegression().fit(X, y.cat.codes)
    totals = [model.explain(queries.iloc[[row]]).totals[0] for row in range(len(queries))]
    assert totals == pytest.approx(model.predict(queries))


def test_selection_drops_the_terms_that_refitting_each_time_would(monkeypatch):
    monkeypatch.setattr("core.models.linear.least_squares.MAX_BATCH_CELLS", 500)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 10))
    X = np.column_stack([X, X[:, :4].sum(axis=1)])  # makes the matrix singular
    y = X[:, 0] - X[:, 5] + rng.normal(size=200)

    def refit(selected):
        terms, centred = zscore(X[:, selected]), y - y.mean()
        weights = np.linalg.pinv(terms, 1e-9) @ centred
        return weights, np.square(terms @ weights - centred).sum()

    selected = np.arange(11)
    noise = refit(selected)[1] / (200 - 12)
    while (
        refit(reduced := np.delete(selected, np.abs(refit(selected)[0]).argmin()))[1] - refit(selected)[1]
        < 2 * noise
    ):
        selected = reduced
    assert len(selected) < 8
    assert np.flatnonzero(core.LinearRegression().fit(X, y).support_).tolist() == selected.tolist()
