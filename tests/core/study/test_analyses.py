import pytest

import core
from core.setup import ModelSetup, Setup, StepSetup
from core.study.evaluator import cross_validate_model, fit_without_row
from core.study.independence import evaluate_independence
from core.study.source import built_in_source
from core.study.step_scores import compute_step_scores
from core.study.study import Study
from core.study.tree_analysis import compute_overfitting_curve, list_tree_kinds

J48 = ModelSetup("J48")


def create_study(dataset, **settings):
    return Study(Setup(dataset, **settings), built_in_source(dataset))


def test_tree_kinds_include_single_trees_and_boosted_j48_but_no_other_ensemble():
    assert {"J48", "BoostedTrees", "RuleSet"} <= set(list_tree_kinds(is_numeric=False))
    assert not {"RandomForest", "OneR", "CARTRegressor"} & set(list_tree_kinds(is_numeric=False))
    regressors = set(list_tree_kinds(is_numeric=True))
    assert {"CARTRegressor", "RandomTreeRegressor"} <= regressors
    assert not {"RandomForestRegressor", "J48"} & regressors


def test_the_overfitting_curve_has_wekas_scores_at_the_current_settings():
    curve = compute_overfitting_curve(create_study("iris"), J48)
    assert (curve.current.n_leaves, curve.is_grouped) == (5, False)
    assert (curve.current.training_score, curve.current.validation_score) == pytest.approx((0.98, 0.96))
    assert curve.best.validation_score == max(point.validation_score for point in curve.points)


def test_step_scores_start_without_steps_and_skip_a_disabled_step():
    steps = StepSetup("discretise", is_on=False), StepSetup("normalise")
    step_scores = compute_step_scores(create_study("iris", steps=steps), J48)
    assert [score.title.split()[0] for score in step_scores] == ["No", "2."]
    assert (step_scores[0].scores.n_correct, step_scores[0].baseline.n_correct) == (144, 50)


def test_a_fit_without_a_row_equals_a_fit_on_the_other_rows():
    study = create_study("weather")
    X, y = study.table.iloc[:, :-1], study.table.iloc[:, -1]
    expected = core.NaiveBayes().fit(X.drop(index=2), y.drop(index=2)).predict_proba(X)
    assert fit_without_row(study, ModelSetup("NaiveBayes"), 2).predict_proba(X) == pytest.approx(expected)


def test_links_gain_instances_on_strongly_dependent_attributes():
    test = evaluate_independence(create_study("vote"))
    assert test.results[2].n_correct == 392  # Weka's Naive Bayes
    assert test.gained_count > 10


def test_a_result_narrows_only_to_its_own_type():
    classification = cross_validate_model(create_study("iris"), J48)
    regression = cross_validate_model(create_study("cpu"), ModelSetup("LinearRegression"))
    assert classification.as_classification().primary_metric == pytest.approx(0.96)
    assert regression.as_regression().primary_metric == pytest.approx(41.09, abs=0.01)
    for narrow in classification.as_regression, regression.as_classification:
        with pytest.raises(TypeError):
            narrow()
