from dataclasses import replace

import pytest

import core
from core.setup import ModelSetup, Setup, StepSetup


def list_compared_kinds(setup, numeric=False):
    return [model.kind for model in setup.get_compared_models(numeric).values()]


def test_equal_settings_make_equal_values():
    spelled_out = ModelSetup("J48", (("min_leaf", 5.0), ("confidence", 0.25)))
    assert spelled_out == ModelSetup.from_estimator(core.J48(min_leaf=5))
    assert hash(Setup(models=(spelled_out,))) == hash(Setup(models=(ModelSetup("J48", (("min_leaf", 5),)),)))
    assert spelled_out.build().get_params() == core.J48(min_leaf=5).get_params()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ModelSetup("C50"), "no model named 'C50'"),
        (lambda: ModelSetup("J48", (("depth", 3),)), "no setting named 'depth'"),
        (lambda: ModelSetup("J48", (("confidence", 7),)), "confidence must be .*; got 7"),
        (lambda: StepSetup("polish"), "no preparation step"),
        (lambda: Setup(folds=1), "folds must be .*; got 1"),
        (lambda: Setup(validation="bootstrap"), "validation must be .*; got 'bootstrap'"),
        (lambda: Setup(train_percent=100), "from 1 to 99"),
    ],
)
def test_bad_values_are_rejected_by_name(make, message):
    with pytest.raises(core.InputError, match=message):
        make()


def test_a_model_can_be_compared_twice_and_its_page_keeps_the_first():
    setup = Setup().with_compared_model(ModelSetup("J48", (("min_leaf", 9),)))
    assert list_compared_kinds(setup) == ["J48", "NaiveBayes", "Logistic", "KStar", "J48"]
    assert setup.model("J48").settings == ()
    assert setup.without_compared_model(4) == Setup()


def test_a_removed_model_is_restored_with_its_settings_and_index():
    setup = Setup().with_model(ModelSetup("J48", (("min_leaf", 9),), is_compared=True))
    without = setup.without_compared_model(0)
    assert list_compared_kinds(without) == ["NaiveBayes", "Logistic", "KStar"]
    assert without.with_compared_model(without.model("J48")) == setup


def test_regressors_and_classifiers_are_compared_apart():
    setup = Setup().with_default_comparison(numeric=True)
    assert "LinearRegression" in list_compared_kinds(setup, numeric=True)
    assert list_compared_kinds(setup) == list_compared_kinds(Setup())
    assert setup.with_default_comparison(numeric=True) == setup


def test_switching_data_replaces_the_test_table_and_keeps_the_validation():
    setup = replace(Setup(), validation="split", test_table="own:test.csv").with_data_of(Setup("iris"))
    assert (setup.dataset, setup.validation, setup.test_table) == ("iris", "split", None)


def test_priors_are_restored_for_each_naive_bayes_model():
    first, second = (ModelSetup("NaiveBayes").with_settings(priors=[{"a": 1, "b": n}]) for n in (2, 3))
    setup = Setup("course", models=(first, ModelSetup("J48"), second))
    switched = replace(setup, target="student")
    assert [model.settings for model in switched.models] == [()] * 3
    assert replace(switched, target=None) == setup
    elsewhere = setup.with_data_of(Setup("iris"))
    assert ([model.settings for model in elsewhere.models], elsewhere.view) == ([()] * 3, ())
    assert elsewhere.with_data_of(setup) == setup


@pytest.mark.parametrize("damaged", [7, "x", [[1]], [[[None], 0, [["a", -1]]]], [[[None], 0, 5]]])
def test_invalid_inactive_priors_are_dropped(damaged):
    assert Setup(view=(("bayes.priors_aside", damaged), ("bayes.priors_for", damaged))) == Setup()
