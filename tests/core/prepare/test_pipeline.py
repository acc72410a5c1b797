"""Steps as scikit-learn transformers."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import core
from core.prepare.catalogue import STEPS, make_step

TABLE = core.load_dataset("titanic")
X, y = TABLE.iloc[:, :-1], TABLE.iloc[:, -1]
SINGLE_TABLE_STEPS = [key for key in STEPS if key not in ("append", "join")]
REORDERING_STEPS = ["shuffle", "resample"]


@pytest.mark.parametrize("key", REORDERING_STEPS)
def test_a_pipeline_rejects_a_step_that_would_misalign_the_targets(key):
    with pytest.raises(core.InputError, match="wrong targets"):
        make_pipeline(make_step(key), LogisticRegression()).fit(X[["Pclass", "Fare"]], y)


@pytest.mark.parametrize("key", [key for key in SINGLE_TABLE_STEPS if key not in REORDERING_STEPS])
def test_a_pipeline_equals_the_steps_by_hand(key):
    pipeline = make_pipeline(make_step(key), core.NaiveBayes()).set_output(transform="pandas").fit(X, y)
    step = make_step(key)
    training = step.fit_transform(X, y)
    expected = core.NaiveBayes().fit(training, y.loc[training.index]).predict_proba(step.transform(X))
    np.testing.assert_allclose(pipeline.predict_proba(X), expected)
    assert pipeline[:-1].get_feature_names_out().tolist() == training.columns.tolist()
    assert pipeline[:-1].transform(X).columns.tolist() == training.columns.tolist()


def test_targets_and_weights_follow_rows_through_several_steps_that_drop_some():
    steps = [make_step("drop_missing"), make_step("outliers"), make_step("discretise", {"method": "mdl"})]
    weights, training = np.arange(len(X)) % 3 + 1.0, X
    for step in steps:
        training = clone(step).fit_transform(training, y.loc[training.index])
    expected = core.NaiveBayes().fit(training, y.loc[training.index], weights[training.index])
    unlabelled = X.set_axis([0] * len(X))
    pipeline = make_pipeline(*steps, core.NaiveBayes())
    pipeline.fit(unlabelled, y.to_numpy(), naivebayes__sample_weight=weights)
    assert pipeline[-1].class_weights_.sum() == expected.class_weights_.sum()
    np.testing.assert_allclose(pipeline[-1].predict_proba(training), expected.predict_proba(training))


def test_reordered_rows_are_not_matched_with_the_original_target():
    training = make_step("drop_missing").fit_transform(X, y)
    with pytest.raises(core.InputError, match="891 target values"):
        core.J48().fit(training[::-1], y)


def test_feature_names_of_an_array_come_from_the_previous_step():
    numbers = X[["Age", "Fare"]]
    pipeline = make_pipeline(SimpleImputer(), make_step("normalise"), LogisticRegression()).fit(numbers, y)
    assert pipeline[:-1].get_feature_names_out().tolist() == ["Age", "Fare"]
    with pytest.raises(ValueError, match="input_features"):
        pipeline[1].get_feature_names_out(["Age"])


def test_a_column_transformer_and_polars_output():
    transformer = make_column_transformer((make_step("pca"), ["SibSp", "Parch"])).set_output(
        transform="pandas"
    )
    assert transformer.fit_transform(X).columns[0] == "principalcomponents__PC1"
    output = make_step("fill_missing").set_output(transform="polars").fit_transform(X, y)
    assert isinstance(output, pl.DataFrame)
    pd.testing.assert_series_equal(output["Age"].to_pandas(), X["Age"].fillna(X["Age"].mean()))


def test_a_grid_search_tunes_a_step():
    pipeline = make_pipeline(make_step("discretise"), core.NaiveBayes())
    search = GridSearchCV(pipeline, {"discretise__bins": [2, 5]}, cv=2).fit(X, y)
    assert len(set(search.cv_results_["mean_test_score"])) == 2
