import numpy as np
import pytest
from sklearn.base import clone
from sklearn.neighbors import KNeighborsRegressor

import core


def test_a_scheme_follows_a_numeric_target(dataset):
    X, y = dataset("cpu")
    model = clone(core.from_weka("lazy.IBk")).set_params(k=3)
    assert core.cross_validate(model, X, y).correlation == pytest.approx(0.9101, abs=2e-3)  # Weka's
    assert core.compare(core.load_dataset("cpu"), [model]).entries[0].model.kind == "KNNRegressor"
    model.fit(X, y)
    assert model.predict(X) == pytest.approx(core.KNNRegressor(3).fit(X, y).predict(X))
    assert core.from_weka("ZeroR").fit(X, y).predict(X[:1]) == pytest.approx([105.622009569378])


def test_numbered_classes_stay_classes(dataset):
    X, y = dataset("iris")
    assert core.from_weka("IBk").fit(X, y.cat.codes.to_numpy()).classes_.tolist() == [0, 1, 2]


def test_a_numeric_base_selects_the_regressor():
    model = core.from_weka("CVParameterSelection -W LinearRegression")
    assert isinstance(model, core.CVParameterSelectionRegressor)


def test_knn_regression_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, y, queries = rng.normal(size=(300, 3)), rng.normal(size=300), rng.normal(size=(30, 3))
    expected = KNeighborsRegressor(4).fit(X, y).predict(queries)
    assert core.KNNRegressor(4, scaled=False).fit(X, y).predict(queries) == pytest.approx(expected)
