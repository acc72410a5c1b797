from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import core
from core.prepare.fold_pipeline import FoldSteps
from core.setup import ModelSetup, Setup, StepSetup, page_settings
from core.study.api import compare
from core.study.evaluator import (
    cross_validate_model,
    estimate_evaluation_seconds,
    evaluate_model,
    get_cross_validation_key,
    score_training_set,
)
from core.study.preconditions import RecoverableInputError
from core.study.source import built_in_source
from core.study.study import Study

J48, BAYES = ModelSetup("J48"), ModelSetup("NaiveBayes")


def create_study(dataset, **settings):
    return Study(Setup(dataset, **settings), built_in_source(dataset))


def test_cross_validation_uses_the_folds_whatever_compare_uses():
    study = create_study("iris", validation="split")
    assert (cross_validate_model(study, J48).n_correct, evaluate_model(study, J48).n_correct) == (144, 49)
    assert score_training_set(study, J48).n_correct == 147


def test_changing_one_model_or_the_view_recomputes_nothing_else():
    study = create_study("iris")
    first, changed = evaluate_model(study, BAYES), J48.with_settings(min_leaf=9)
    later = study.with_setup(
        study.setup.with_model(changed).with_setting(page_settings.SECTION.at("data"), "rows")
    )
    assert evaluate_model(later, BAYES) is first is cross_validate_model(later, BAYES)
    assert (
        estimate_evaluation_seconds(later, BAYES),
        get_cross_validation_key(later, changed) in later.cache,
    ) == (0, False)


@pytest.mark.parametrize(
    "change", [{"seed": 2}, {"folds": 5}, {"left_out": ("petalwidth",)}, {"steps": (StepSetup("pca"),)}]
)
def test_other_work_has_another_cache_key(change):
    study = create_study("iris")
    assert get_cross_validation_key(
        study.with_setup(replace(study.setup, **change)), J48
    ) != get_cross_validation_key(study, J48)


def test_each_fold_is_prepared_once_for_all_models(monkeypatch):
    calls, fit = [], FoldSteps.fit_transform
    monkeypatch.setattr(FoldSteps, "fit_transform", lambda *arguments: calls.append(1) or fit(*arguments))
    study = create_study("labor", folds=4, steps=(StepSetup("fill_missing"),))
    evaluate_model(study, J48), evaluate_model(study, BAYES)
    assert len(calls) == 4


@pytest.mark.parametrize("step", ["outliers", "discretise", "select_columns"])
def test_shared_folds_give_what_a_pipeline_gives(step):
    study = create_study("diabetes", folds=3, steps=(StepSetup(step),))
    result, X, y = evaluate_model(study, BAYES), study.preparation.X, study.preparation.y
    for fold in range(3):
        is_test, steps = result.fold_of_row == fold, clone(study.preparation.in_fold)
        training_X = steps.fit_transform(X[~is_test], y[~is_test])
        model = core.NaiveBayes().fit(training_X, y.loc[training_X.index])
        indices = result.splits.get_test_indices(fold)
        expected = model.declared_proba(steps.transform(X.iloc[result.splits.rows[indices]]))
        assert result.proba[indices] == pytest.approx(expected)


@pytest.mark.parametrize("validation", ["folds", "split"])
def test_choosing_columns_from_noise_scores_no_better_than_chance(validation):
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.choice(["p", "q"], (60, 301))).astype("category")
    steps, models = [("select_columns", {"count": 15})], [core.NaiveBayes()]
    assert compare(table, models, steps=steps, validation="training").entries[0].result.accuracy > 0.8
    assert (
        compare(table, models, steps=steps, validation=validation, folds=3).entries[0].result.accuracy < 0.7
    )


@pytest.mark.parametrize(
    ("dataset", "settings"), [("weather", {"folds": 20}), ("iris", {"validation": "test_table"}), ("cpu", {})]
)
def test_a_recoverable_error_has_a_fix_that_works(dataset, settings):
    study = create_study(dataset, **settings)
    with pytest.raises(RecoverableInputError) as caught:
        evaluate_model(study, J48)
    fixed = study.with_setup(next(iter(caught.value.fixes.values())))
    assert evaluate_model(fixed, J48).n_rows == len(study.source.table)
