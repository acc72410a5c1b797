import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import core
from core.what_if.answers import ask
from core.what_if.cost_estimates import PredictionCost
from core.what_if.flips import smallest_flips
from core.what_if.sweeps import decision_regions, sweep


def load(id):
    table = core.load_dataset(id)
    return table.iloc[:, :-1], table.iloc[:, -1]


def test_a_sweep_of_categories_matches_hand_arithmetic():
    X, y = load("course")
    case = pd.DataFrame({"gender": ["male"], "age": ["18-25"], "student": ["yes"]})
    answers = sweep(core.NaiveBayes(0).fit(X, y), case, X, "student")
    assert answers.proba["yes"].to_dict() == pytest.approx({"yes": 0.8, "no": 0.4})
    assert answers.verdicts.to_dict() == {"yes": "yes", "no": "no"}


def test_a_numeric_sweep_covers_the_range_and_the_instance():
    X, y = load("iris")
    model, case = core.Logistic().fit(X, y), X.iloc[[70]].assign(petalwidth=1.234)
    proba = sweep(model, case, X, "petalwidth").proba
    assert (proba.index.min(), proba.index.max(), proba.index.name) == (0.1, 2.5, "petalwidth")
    assert proba.loc[1.234].to_numpy() == pytest.approx(model.predict_proba(case)[0])


def test_a_regressor_sweeps_along_its_slope():
    X, y = load("cpu")
    model = core.LinearRegression().fit(X, y)
    numbers = sweep(model, X, X, "CACH").verdicts
    assert np.diff(numbers) / np.diff(numbers.index) == pytest.approx(0.6298, abs=1e-4)
    assert decision_regions(model, X, X, "CACH", "MMAX", 5).verdicts.shape == (5, 5)
    with pytest.raises(core.InputError, match="must be a classifier; got"):
        smallest_flips(model, X, X)


def test_regions_agree_with_predicting_each_cell():
    X, y = load("titanic")
    model, case = make_pipeline("passthrough", core.J48()).fit(X, y), X.iloc[[1]]
    regions = decision_regions(model, case, X, "Age", "Sex", n_points=7)
    assert len(np.unique(regions.verdicts)) == 2
    for (row, column), prediction in np.ndenumerate(regions.verdicts):
        cell = case.assign(Age=regions.x[column], Sex=regions.y[row])
        assert regions.answers.classes[prediction] == model.predict(cell)[0]
        assert regions.proba[row, column].max() == pytest.approx(model.predict_proba(cell).max())


def test_a_tie_is_broken_as_in_predict():
    X, y = pd.DataFrame({"x": [1, 1]}), pd.Categorical(["z", "a"], ["z", "a"])
    assert ask(make_pipeline(core.ZeroR()).fit(X, y), X).verdicts.tolist() == ["z", "z"]


def test_a_counterfactual_is_the_first_rounded_value_past_the_trees_threshold():
    X, y = load("iris")
    (flip,) = smallest_flips(core.J48().fit(X, y), X.iloc[[0]], X)
    assert (flip.column, flip.before, flip.after, flip.verdict) == ("petalwidth", 0.2, 0.7, "Iris-versicolor")
    assert flip.size == pytest.approx(0.5 / 2.4)


@pytest.mark.parametrize("row", range(0, 60, 10))
def test_counterfactuals_match_an_exhaustive_integer_search(row):
    X, y = load("diabetes")
    X = X[["plas", "insu", "age"]]
    model, case = core.NaiveBayes().fit(X, y), X.iloc[[row]]
    expected = {}
    for name in X:
        values = np.arange(X[name].min(), X[name].max() + 1)
        flipped = values[
            model.predict(case.iloc[[0] * len(values)].assign(**{name: values})) != model.predict(case)
        ]
        if len(flipped):
            expected[name] = abs(flipped - case[name].iloc[0]).min()
    flips = smallest_flips(model, case, X)
    assert {flip.column: abs(flip.after - flip.before) for flip in flips} == expected
    assert [flip.size for flip in flips] == sorted(flip.size for flip in flips)


def test_counterfactuals_work_for_a_pipeline_without_probabilities():
    X, y = load("weather-numeric")
    steps = make_column_transformer((OneHotEncoder(), ["outlook", "windy"]), remainder=StandardScaler())
    model, case = make_pipeline(steps, LinearSVC()).fit(X, y), X.iloc[[0]]
    flips = smallest_flips(model, case, X)
    assert "outlook" in [flip.column for flip in flips]
    for flip in flips:
        assert (
            model.predict(case.assign(**{flip.column: flip.after}))[0]
            == flip.verdict
            != model.predict(case)[0]
        )


def test_a_missing_value_can_be_set_and_a_baseline_has_no_counterfactual():
    X, y = load("iris")
    case = X.iloc[[0]].assign(petalwidth=np.nan)
    (flip,) = smallest_flips(core.OneR().fit(X, y), case, X)
    assert (flip.column, flip.size) == ("petalwidth", 1)
    assert smallest_flips(core.ZeroR().fit(X, y), case, X) == []


def test_impossible_questions_are_rejected():
    X, y = load("iris")
    model = core.ZeroR().fit(X, y)
    with pytest.raises(core.InputError, match="no attribute 'height'"):
        sweep(model, X, X, "height")
    with pytest.raises(core.InputError, match="only missing values"):
        sweep(model, X, X.assign(petalwidth=np.nan), "petalwidth")
    with pytest.raises(core.InputError, match="two different"):
        decision_regions(model, X, X, "petalwidth", "petalwidth")
    with pytest.raises(core.InputError, match="case has no column 'sepalwidth'"):
        smallest_flips(model, X.drop(columns="sepalwidth"), X)


def test_a_slow_model_gets_a_coarser_search_that_still_ends_at_the_boundary():
    X = pd.DataFrame({"x": np.arange(1000.0)})
    assert [PredictionCost(0, per_case).choose_counterfactual_points(X) for per_case in (0, 1)] == [40, 6]
    (flip,) = smallest_flips(core.KNN().fit(X, X.x >= 637), X.iloc[[10]], X, n_points=6)
    assert flip.after == 637
