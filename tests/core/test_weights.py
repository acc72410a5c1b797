"""Instance weights, from a file to the scores."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.base import clone

import core
from core.data.table_edits import edit_table
from core.data.weights import WEIGHT_COLUMN, insert_weights
from core.evaluation.metrics import NumericScores, Scores
from core.export.tables import to_arff, to_csv, to_excel
from core.export.weka_text import format_weka_output
from core.models.catalogue import MODELS, REGRESSORS
from core.prepare.catalogue import make_step
from core.prepare.preparation import Preparation
from core.setup import ModelSetup, Setup
from core.sharing import setup_file
from core.study.evaluator import score_training_set
from core.study.source import SourceFile, read_file_source
from core.study.study import Study

HEADER = "@relation t\n@attribute sex {m,f}\n@attribute survived {no,yes}\n@data\n"
COUNTS = HEADER + "m,no,{1364}\nm,yes,{367}\nf,no,{126}\nf,yes,{344}\n"
# These draw random rows, so a weight and repeated rows agree only in distribution.
STOCHASTIC = (
    "JRip",
    "REPTree",
    "REPTreeRegressor",
    "Bagging",
    "BaggingRegressor",
    "RandomForestRegressor",
    "Stacking",
    "StackingRegressor",
    "VoteRegressor",
    "RandomForest",
    "NeuralNetwork",
    "NeuralNetworkRegressor",
    "CVParameterSelection",
    "CVParameterSelectionRegressor",
)
VARIANTS = [
    *(kind.estimator() for name, kind in MODELS.items() if name not in STOCHASTIC),
    core.NaiveBayes(numeric="kernel"),
    core.NaiveBayes(numeric="bins"),
    core.Logistic(ridge=10),
]


def read_arff(text):
    return core.read_table(io.BytesIO(text.encode()))


def split(table):
    return table.iloc[:, :-1], table.iloc[:, -1]


def make_weighted_sample(model=None):
    """Three classes, both kinds of attribute, missing values, and weights from 0 to 3."""
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 3, 150)
    colours = pd.Categorical.from_codes((labels + rng.integers(0, 2, 150)) % 3, list("rgb"))
    X = pd.DataFrame({"a": labels + rng.normal(size=150), "b": rng.normal(size=150), "colour": colours})
    if isinstance(model, core.NaiveBayesMultinomial):  # it rejects negative numbers
        X[["a", "b"]] = X[["a", "b"]].abs()
    return X.mask(rng.random(X.shape) < 0.05), labels, rng.integers(0, 4, 150)


@pytest.mark.parametrize("model", VARIANTS, ids=repr)
def test_integer_weights_equal_repeated_rows(model):
    X, y, weights = make_weighted_sample(model)
    rows = np.repeat(np.arange(len(y)), weights)
    expected = clone(model).fit(X.iloc[rows], y[rows]).predict_proba(X)
    tolerance = 0.02 if isinstance(model, core.SVM) else 1e-4
    np.testing.assert_allclose(clone(model).fit(X, y, weights).predict_proba(X), expected, atol=tolerance)


@pytest.mark.parametrize("name", [name for name in REGRESSORS if name not in STOCHASTIC])
def test_integer_weights_equal_repeated_rows_in_regression(name):
    X, y, weights = make_weighted_sample()
    rows, model = np.repeat(np.arange(len(y)), weights), REGRESSORS[name].estimator()
    expected = clone(model).fit(X.iloc[rows], y[rows]).predict(X)
    np.testing.assert_allclose(model.fit(X, y, weights).predict(X), expected)


# On two distinct instances, a meta model learns only how the inner folds differ.
@pytest.mark.parametrize("name", [name for name in STOCHASTIC if not name.startswith("Stacking")])
def test_weights_outvote_rows_in_stochastic_models(name):
    X, y = pd.DataFrame({"x": list("uuuvvv" * 5)}), list("aabbba" * 5)
    labels = (np.array(y) == "b").astype(int)
    model = (MODELS | REGRESSORS)[name].estimator().fit(X, labels, [0.5, 0.5, 9.5] * 10)
    assert model.predict(X[2:4]).round().tolist() == [1, 0]


@pytest.mark.parametrize("name", MODELS | REGRESSORS)
def test_fractional_weights_are_used_or_rejected_by_name(name):
    model = (MODELS | REGRESSORS)[name].estimator()
    X, y, weights = make_weighted_sample(model)
    if model.uses_weights:
        assert np.isfinite(model.fit(X, y, weights / weights.sum()).predict(X)).all()
    else:
        with pytest.raises(core.InputError, match=f"{name} takes instance weights .sample_weight"):
            model.fit(X, y, weights / 7)


@pytest.mark.parametrize(
    ("weights", "cause"),
    [([1, -2], "-2 in row 2"), ([np.nan, 1], "nan in row 1"), ([1], "for 2 rows"), ([0, 0], "is zero")],
)
def test_invalid_weights_are_rejected(weights, cause):
    with pytest.raises(core.InputError, match=cause):
        core.J48().fit([[1], [2]], ["a", "b"], weights)


@pytest.mark.parametrize("weight", ["-1", "many", "Infinity", "NaN"])
def test_an_invalid_weight_in_a_file_names_its_line(weight):
    with pytest.raises(core.InputError, match="Line 6: the weight"):
        read_arff(HEADER + f"m,no\nf,no,{{{weight}}}\n")


def test_dense_and_sparse_rows_have_weights_and_the_default_is_1():
    table = read_arff(HEADER + "m,no\n% comment\n{0 f},{0.5}\nf,yes {2}\n")
    assert table.to_numpy().tolist() == [[1, "m", "no"], [0.5, "f", "no"], [2, "f", "yes"]]
    assert WEIGHT_COLUMN not in read_arff(HEADER + "m,no,{1}\n")


@pytest.mark.parametrize("write", [to_arff, to_csv, to_excel])
def test_downloads_keep_the_weights(write):
    table = read_arff(COUNTS)
    pd.testing.assert_frame_equal(core.read_table(io.BytesIO(write(table))), table, check_dtype=False)
    assert b"m,no,{1364}\n" in to_arff(table)


def test_a_setup_file_keeps_the_weights():
    source = read_file_source(SourceFile("counts.arff", COUNTS.encode()))
    opened = setup_file.read_setup_file(setup_file.write_setup_file(Setup("own:t"), {"own:t": source}))
    study = Study(opened.shared.setup, opened.tables["own:t"])
    assert (study.columns, study.target) == (("sex",), "survived")
    assert score_training_set(study, ModelSetup("J48")).n_correct == 1364 + 344


def test_a_table_of_counts_has_the_scores_of_its_expanded_instances():
    table = read_arff(COUNTS)
    model = core.J48().fit(*split(table))
    assert "sex = m: no (1731.0/367.0)" in model.to_text()
    assert model.score(*split(table)) == pytest.approx((1364 + 344) / 2201)
    comparison = core.compare(table, [core.J48(), core.KStar()], validation="training")
    for entry in comparison.entries:
        assert entry.result.confusion.to_numpy().tolist() == [[1364, 126], [367, 344]]
    assert "Total Number of Instances             2201" in format_weka_output(comparison)


def test_a_test_set_is_scored_by_its_own_weights():
    test = read_arff(HEADER + "m,no,{3}\nf,no,{0.5}\n")
    result = core.compare(read_arff(COUNTS), [core.J48()], test=test).entries[0].result
    assert (result.n_correct, result.n_rows) == (3, 3.5)
    result = core.compare(read_arff(COUNTS), [core.J48()], test=test.iloc[:, 1:]).entries[0].result
    assert (result.n_correct, result.n_rows) == (1, 2)


def test_weights_follow_their_rows_through_steps_and_folds():
    X, y, weights = make_weighted_sample()
    table = insert_weights(X.assign(label=pd.Categorical(y)), weights)
    steps = [("drop_missing", {}), ("outliers", {}), ("normalise", {})]
    result = core.compare(table, [core.NaiveBayes()], steps=steps, folds=3).entries[0].result
    complete = table.dropna()
    np.testing.assert_array_equal(result.weights, complete[WEIGHT_COLUMN])
    is_test = result.fold_of_row == 0
    fold = Preparation([make_step(*step) for step in steps], table, "label").in_fold
    training = fold.fit_transform(*split(complete[~is_test]))
    pd.testing.assert_series_equal(training[WEIGHT_COLUMN], table[WEIGHT_COLUMN][training.index])
    model = core.NaiveBayes().fit(training.iloc[:, 1:], y[training.index], weights[training.index])
    assert [column.name for column in model.columns_] == ["a", "b", "colour"]
    np.testing.assert_allclose(result.proba[is_test], model.predict_proba(fold.transform(complete[is_test])))


@pytest.mark.parametrize(
    ("key", "method"),
    [
        *(("fill_missing", method) for method in ("mean", "median", "mode", "class_mean")),
        ("normalise", "z_score"),
        ("discretise", "mdl"),
        ("select_columns", "gain_ratio"),
    ],
)
def test_steps_learn_from_weights_as_from_repeated_rows(key, method):
    X, y, weights = make_weighted_sample()
    rows, step = np.repeat(np.arange(len(y)), weights), make_step(key, {"method": method})
    repeated, weighted = clone(step).fit(X.iloc[rows], y[rows]), step.fit(insert_weights(X, weights), y)
    ignored = ["missing"]  # a number of cells
    pd.testing.assert_frame_equal(
        *(fit.working().drop(columns=ignored, errors="ignore") for fit in (weighted, repeated))
    )


def test_an_edit_keeps_each_rows_weight_and_a_new_row_weighs_1():
    edited = edit_table(read_arff(COUNTS), {1: {WEIGHT_COLUMN: "2"}}, [{"sex": "f"}], [0])
    assert edited[WEIGHT_COLUMN].tolist() == [2, 126, 344, 1]
    with pytest.raises(core.InputError, match="-1 in row 1"):
        edit_table(edited, {0: {WEIGHT_COLUMN: "-1"}}, [], [])


def test_appended_rows_bring_their_own_weights():
    weighted, plain = read_arff(COUNTS), read_arff(HEADER + "m,no\n")
    for first, second, expected in (
        (weighted, plain, [1364, 367, 126, 344, 1]),
        (plain, weighted, [1, 1364, 367, 126, 344]),
    ):
        preparation = Preparation(
            [make_step("append", {"add_columns": True})], first, "survived", {"b": second}
        )
        assert preparation.X.to_dict("list").keys() == {WEIGHT_COLUMN, "sex"}
        assert preparation.X[WEIGHT_COLUMN].tolist() == expected


def test_weighted_scores_equal_those_of_repeated_rows():
    rng = np.random.default_rng(1)
    actual, proba, weights = rng.integers(0, 3, 60), rng.dirichlet([1, 1, 1], 60), rng.integers(0, 4, 60)
    weighted = Scores(tuple("abc"), actual, proba, weights=weights / 8)
    repeated = weighted.select_rows(np.repeat(np.arange(60), weights))
    repeated = Scores(repeated.classes, repeated.actual, repeated.proba)
    for name in (
        "accuracy",
        "kappa",
        "f_measure",
        "roc_area",
        "mean_absolute_error",
        "root_mean_squared_error",
    ):
        assert getattr(weighted, name) == pytest.approx(getattr(repeated, name)), name
    numeric = NumericScores(proba[:, 0], proba[:, 1], weights=weights / 8)
    assert numeric.correlation == pytest.approx(np.corrcoef(np.repeat(proba, weights, axis=0).T)[0, 1])
    expected = metrics.root_mean_squared_error(proba[:, 0], proba[:, 1], sample_weight=weights)
    assert numeric.root_mean_squared_error == pytest.approx(expected)
