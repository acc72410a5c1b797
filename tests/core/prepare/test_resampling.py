"""Resampling, SMOTE and noise change training instances only; an added prediction does not leak."""

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

import core
from core.prepare.catalogue import make_step
from core.prepare.preparation import Preparation
from core.setup import ModelSetup, Setup, StepSetup
from core.study.evaluator import cross_validate_model, evaluate_model
from core.study.source import built_in_source
from core.study.step_scores import compute_leaky_score
from core.study.study import Study

TRAINING_STEPS = {
    "resample": {"percent": 300},
    "smote": {"percent": 300, "neighbours": 1},
    "undersample": {},
    "noise": {"percent": 100},
}


def make_random_table(row_count=200):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(row_count, 4))).add_prefix("x")
    return table.assign(y=rng.permutation(["p", "q"] * (row_count // 2)))


@pytest.mark.parametrize("key", TRAINING_STEPS)
@pytest.mark.parametrize("validation", ["folds", "split", "training"])
def test_the_test_instances_are_the_original_ones(key, validation):
    def evaluate(*steps):
        study = Study(Setup(steps=steps, validation=validation, folds=2), built_in_source("weather"))
        return evaluate_model(study, ModelSetup("NaiveBayes"))

    result = evaluate(StepSetup(key, tuple(TRAINING_STEPS[key].items())))
    np.testing.assert_array_equal(result.actual, evaluate().actual)


def test_class_noise_reaches_the_model_in_folds_in_a_pipeline_and_in_a_filtered_model():
    table = make_random_table().assign(y=lambda table: np.where(table["x0"] > 0, "p", "q"))
    X, y, steps = table.iloc[:, :-1], table["y"], [("noise", {"percent": 100})]
    assert make_pipeline(make_step(*steps[0]), core.J48()).fit(X, y).score(X, y) == 0
    assert core.FilteredClassifier(steps).fit(X, y).score(X, y) == 0
    preparation = Preparation([make_step(*steps[0])], table, "y")
    assert (preparation.in_fold.fit_resample(preparation.X, preparation.y)[1] != preparation.y).all()


@pytest.mark.parametrize("key", ["resample", "shuffle"])
def test_a_filtered_model_keeps_each_class_with_its_row(key):
    table = make_random_table().assign(y=lambda table: np.where(table["x0"] > 0, "p", "q"))
    X, y = table.iloc[:, :-1], table["y"].to_numpy()
    assert core.FilteredClassifier([(key, {})]).fit(X, y).score(X, y) > 0.97


def test_the_demonstration_leaks_and_the_score_does_not():
    setup = Setup(steps=(StepSetup("resample", (("percent", 400),)),), folds=3)
    study, model = Study(setup, built_in_source("diabetes")), ModelSetup("KNN")
    assert compute_leaky_score(study, model, 3, 1).accuracy > 0.9
    assert cross_validate_model(study, model).accuracy < 0.75


def test_smote_interpolates_within_the_rarest_class():
    table = pd.DataFrame(
        {"a": [0, 1, 100, 101, *range(50, 56)], "c": list("uuvv" + "w" * 6), "y": list("pppp" + "q" * 6)}
    ).assign(b=lambda table: 2 * table["a"])
    step = make_step("smote", {"percent": 250, "neighbours": 1})
    result = Preparation([step], table, "y").result.table
    new = result[10:]
    assert result.index.is_unique
    assert list(new["y"]) == ["p"] * 10
    assert ((new["a"] % 100 > 0) & (new["a"] % 100 < 1)).all()
    np.testing.assert_allclose(new["b"], 2 * new["a"])
    assert list(new["c"]) == list(np.where(new["a"] < 50, "u", "v"))


def test_a_training_row_is_predicted_without_itself_or_its_copies():
    table, step = make_random_table(), make_step("add_prediction", {"classifier": "KNN"})
    for steps in [step], [make_step("resample", {"percent": 300}), step]:
        result = Preparation(steps, table, "y").result.table
        assert (result["classification"] == result["y"]).mean() < 0.65
    X, y = table.iloc[:, :-1], table["y"]
    assert (step.fit(X, y).transform(X)["classification"] == y).all()


def test_clusters_come_from_the_training_rows():
    step = make_step("add_cluster").fit(pd.DataFrame({"x": [0, 1, 2, 10, 11]}))
    assert sorted(step.working()["x"]) == [1, 10.5]
    clusters = step.transform(pd.DataFrame({"x": [-50, 5, 6, 99]}))["cluster"].tolist()
    assert clusters[0] == clusters[1] != clusters[2] == clusters[3]
