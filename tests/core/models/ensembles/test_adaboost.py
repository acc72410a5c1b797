import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

import core
from core.models.agreement import find_agreement
from core.models.catalogue import Agreement
from core.models.nested import NestedModel


@pytest.mark.parametrize(
    ("dataset_id", "options", "n_correct"),
    [
        ("weather", "", 9),
        ("labor", "", 50),
        ("glass", "", 96),
        ("iris", "-I 50", 141),
        ("diabetes", "-W weka.classifiers.bayes.NaiveBayes", 585),
    ],
)
def test_matches_weka(dataset, dataset_id, options, n_correct):
    model = core.from_weka(f"meta.AdaBoostM1 {options}")
    assert core.cross_validate(model, *dataset(dataset_id)).n_correct == n_correct


def test_prints_wekas_weights(dataset):
    text = core.from_weka("AdaBoostM1").fit(*dataset("weather")).to_text()
    assert text.startswith("AdaBoostM1: Base classifiers and their weights: \n\nDecision Stump\n")
    weights = [line for line in text.splitlines() if line.startswith("Weight")]
    assert weights[:2] + weights[-1:] == ["Weight: 0.59", "Weight: 0.96", "Weight: 0.36"]


def test_a_round_gives_the_misclassified_rows_half_of_the_weight(dataset):
    first, second = core.AdaBoost(2).fit(*dataset("weather")).rounds_
    assert (first.error, first.vote) == pytest.approx((5 / 14, np.log(9 / 5)))
    assert second.weights == pytest.approx(np.where(first.is_misclassified, 7 / 5, 7 / 9))


@pytest.mark.parametrize("depth", [1, 2])
def test_the_default_is_scikit_learns_samme(depth):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 4, 400)
    X = rng.normal(size=(400, 3)) + np.c_[y, y % 2, y // 2]
    reference = AdaBoostClassifier(
        DecisionTreeClassifier(criterion="entropy", max_depth=depth), n_estimators=10
    )
    model = core.AdaBoost(depth=depth).fit(X, y)
    assert [item.vote for item in model.rounds_] == pytest.approx(reference.fit(X, y).estimator_weights_)
    assert model.predict(X).tolist() == reference.predict(X).tolist()


def test_a_first_member_that_cannot_be_boosted_answers_alone(dataset):
    X, y = dataset("glass")
    model = core.AdaBoost(algorithm="m1").fit(X, y)
    assert model.stopping_error_ > 0.5
    assert "No boosting possible" in model.to_text()
    assert model.predict_proba(X) == pytest.approx(core.DecisionStump().fit(X, y).predict_proba(X))


def test_predicts_class_proportions_if_no_stump_is_better_than_random():
    X = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    assert core.AdaBoost().fit(X, [0, 1, 1, 0]).predict_proba(X) == pytest.approx(0.5)


@pytest.mark.parametrize("settings", [{"base": core.CART(max_depth=1, pruning="none")}, {"resample": True}])
def test_resampling_boosts_and_follows_the_seed(dataset, settings):
    X, y = dataset("iris")
    models = [core.AdaBoost(20, seed=seed, **settings).fit(X, y) for seed in (1, 1, 2)]
    first, repeated, other = ([item.error for item in model.rounds_] for model in models)
    assert models[0].is_resampled_
    assert first == repeated != other
    assert models[0].score(X, y) > 0.93  # a single binary test cannot exceed two thirds


@pytest.mark.parametrize(
    ("base", "expected"),
    [("J48", Agreement.CLOSE), ("OneR", Agreement.RANDOM), ("REPTree", Agreement.RANDOM)],
)
def test_agreement_with_weka_depends_on_whether_random_numbers_are_drawn(base, expected):
    assert (
        find_agreement(NestedModel("AdaBoost", (("base", NestedModel(base)), ("algorithm", "m1"))))
        == expected
    )
