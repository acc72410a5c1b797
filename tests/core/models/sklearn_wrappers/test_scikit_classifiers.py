import numpy as np
import pandas as pd
import pytest
from sklearn import discriminant_analysis, neural_network, preprocessing

import core
from core.progress import progress_callback

MODELS = [
    core.SVM(),
    core.NeuralNetwork(),
    core.LDA(),
    core.QDA(),
    core.Bagging(),
    core.AdaBoost(),
    core.RandomForest(10),
]


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_each_model_learns_nominal_attributes_with_missing_values(dataset, model):
    assert core.cross_validate(model, *dataset("vote"), folds=3).accuracy > 0.92


@pytest.mark.parametrize("model", MODELS[:4], ids=repr)
def test_units_do_not_matter(dataset, model):
    X, y = dataset("iris")
    rescaled = X * [1e6, 1, 1e-6, 1] + [0, 500, 0, 0]
    assert model.fit(X, y).predict_proba(X) == pytest.approx(
        model.fit(rescaled, y).predict_proba(rescaled), abs=0.01
    )


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_class_of_one_row_or_none_keeps_its_column(model):
    X = pd.DataFrame({"x": [0, 1, 2, 3, 10, 11, 12, 13, 30]})
    y = pd.Categorical(list("zzzzmmmmb"), ["z", "empty", "m", "b"])
    model.fit(X, y)
    assert model.predict(X.iloc[[0]]).tolist() == ["z"]
    assert model.declared_proba(X)[:, 1].max() == 0


@pytest.mark.parametrize(("dataset_id", "n_correct"), [("diabetes", 594), ("credit-g", 751), ("iris", 144)])
def test_the_svm_comes_close_to_wekas_smo(dataset, dataset_id, n_correct):
    assert core.cross_validate(core.SVM(), *dataset(dataset_id)).n_correct == pytest.approx(n_correct, abs=3)


def test_lda_is_scikit_learns_on_clean_numbers(dataset):
    X, y = dataset("iris")
    reference = discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    assert core.LDA().fit(X, y).predict_proba(X) == pytest.approx(reference.predict_proba(X), abs=1e-3)


def test_the_network_is_scikit_learns_on_standardised_numbers(dataset):
    X, y = dataset("iris")
    model, scaled = core.NeuralNetwork(seed=3).fit(X, y), preprocessing.scale(X) * np.sqrt(149 / 150)
    reference = neural_network.MLPClassifier(
        [16], learning_rate_init=0.01, max_iter=100, tol=1e-3, random_state=3
    )
    assert model.predict_proba(X) == pytest.approx(reference.fit(scaled, y).predict_proba(scaled), abs=1e-6)


def test_an_identifier_column_is_limited_to_200_terms():
    X = pd.DataFrame({"id": np.arange(500).astype(str)})
    assert len(core.LDA().fit(X, np.arange(500) % 2).indicators_.terms) == 200


@pytest.mark.parametrize("model", [core.NeuralNetwork(epochs=4), core.Bagging(4), core.AdaBoost(4)], ids=repr)
def test_long_fits_report_progress_without_changing_the_result(dataset, model):
    X, y = dataset("diabetes")
    expected, progress_values = model.fit(X, y).predict_proba(X), []
    with progress_callback(progress_values.append):
        model.fit(X, y)
    assert list(dict.fromkeys(progress_values)) == [0, 0.25, 0.5, 0.75]
    assert model.predict_proba(X) == pytest.approx(expected)
