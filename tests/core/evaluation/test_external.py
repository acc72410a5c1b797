"""cross_validate and compare take a scikit-learn estimator as it is."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

import core
from core.export.json_output import export_comparison_json
from core.export.results import build_predictions_table, summary
from core.export.weka_text import format_weka_output

TABLE = core.load_dataset("diabetes")
X, y = TABLE.iloc[:, :-1], TABLE.iloc[:, -1]
LOGISTIC = LogisticRegression(solver="newton-cholesky")


def get_predictions(result):
    return np.array(result.classes)[result.predicted]


def predict_on_same_folds(model, X, y, result, **params):
    return cross_val_predict(model, X, y, cv=PredefinedSplit(result.fold_of_row), params=params)


@pytest.mark.parametrize("model", [SVC(), FixedThresholdClassifier(LOGISTIC, threshold=0.2)], ids=repr)
def test_predict_decides_the_class(model):
    for result in core.cross_validate(model, X, y), core.compare(TABLE, [model]).entries[0].result:
        expected = predict_on_same_folds(model, X, y, result)
        np.testing.assert_array_equal(get_predictions(result), expected)
        assert sum(fold.n_correct for fold in result.by_split()) == (expected == y).sum()


def test_an_estimator_named_like_a_catalogue_model_is_not_replaced():
    table = core.load_dataset("cpu")
    models = [LinearRegression(fit_intercept=False), LinearRegression(), core.LinearRegression()]
    entries = core.compare(table, models).entries
    names = ["LinearRegression(fit_intercept=False)", "LinearRegression()", "Linear regression"]
    assert [entry.name for entry in entries] == names
    for model, entry in zip(models, entries, strict=True):
        expected = predict_on_same_folds(model, table.iloc[:, :-1], table.iloc[:, -1], entry.result)
        np.testing.assert_allclose(entry.result.predicted, expected)


def test_numbered_classes_and_learned_steps_reach_the_estimator():
    table = X.assign(label=(y == "tested_positive").astype(int))
    model = SVC(class_weight={0: 1, 1: 5})
    comparison = core.compare(table, [core.J48(), model], steps=[("normalise", {})])
    result = comparison.entries[1].result
    expected = predict_on_same_folds(make_pipeline(MinMaxScaler(), model), X, table["label"], result)
    np.testing.assert_array_equal(get_predictions(result).astype(int), expected)
    for export in summary, export_comparison_json, format_weka_output:
        assert "SVC(class_weight" in export(comparison)
    assert len(build_predictions_table(comparison)) == 3 * len(table)


def test_a_failing_estimator_reports_its_own_error():
    comparison = core.compare(core.load_dataset("vote"), [SVC(), core.ZeroR()])
    assert "could not convert string to float" in comparison.failures["SVC()"]


def test_a_prediction_that_is_no_class_is_rejected():
    with pytest.raises(core.InputError, match="not a class of the target"):
        core.cross_validate(KMeans(2), X, y)


def test_documents_and_sparse_matrices_pass_through():
    documents, labels = ["good fine"] * 10 + ["bad poor"] * 10, [1] * 10 + [0] * 10
    assert (
        core.cross_validate(make_pipeline(CountVectorizer(), MultinomialNB()), documents, labels).accuracy
        == 1
    )
    matrix = sparse.coo_array(CountVectorizer().fit_transform(documents))
    assert core.cross_validate(MultinomialNB(), matrix, labels).accuracy == 1


def test_weights_reach_the_last_step_of_a_pipeline():
    model, weights = make_pipeline(MinMaxScaler(), LOGISTIC), np.where(y == "tested_positive", 4.0, 1.0)
    result = core.cross_validate(model, X, y, sample_weight=weights)
    expected = predict_on_same_folds(model, X, y, result, logisticregression__sample_weight=weights)
    assert result.accuracy == pytest.approx(np.average(expected == y, weights=weights))


def test_an_estimator_without_sample_weight_is_rejected_by_name():
    with pytest.raises(core.InputError, match=r"KNeighborsClassifier\.fit takes no sample_weight"):
        core.cross_validate(KNeighborsClassifier(), X, y, sample_weight=np.arange(len(y)))
