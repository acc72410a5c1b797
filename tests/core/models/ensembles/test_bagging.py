import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import core
from core.memory import BUDGET_VARIABLE, MemoryBudgetError
from core.models.catalogue import MODELS, REGRESSORS
from core.progress import progress_callback


@pytest.mark.parametrize(
    ("line", "dataset_id", "weka_accuracy"),
    [("meta.Bagging", "diabetes", 582 / 768), ("trees.RandomForest -I 30", "vote", 418 / 435)],
)
def test_accuracy_is_near_wekas(dataset, line, dataset_id, weka_accuracy):
    result = core.cross_validate(core.from_weka(line), *dataset(dataset_id))
    assert result.accuracy == pytest.approx(weka_accuracy, abs=0.025)


def test_a_numeric_forest_is_near_wekas_correlation(dataset):
    model = core.from_weka("trees.RandomForest -I 30", is_numeric=True)
    assert core.cross_validate(model, *dataset("cpu")).correlation == pytest.approx(0.9532, abs=0.03)


def test_a_weka_line_gets_wekas_defaults_and_the_constructor_its_own():
    assert type(core.from_weka("meta.Bagging").create_base()) is core.REPTree
    assert core.from_weka("sklearn.Bagging -M 5").create_base().get_params() == (
        core.CART(min_leaf=5, pruning="none").get_params()
    )
    line = "weka.classifiers.trees.RandomForest -P 100 -I 7 -num-slots 1 -K 2 -M 1.0 -V 0.001 -S 1 -depth 3"
    assert (
        core.from_weka(line).get_params() == core.RandomForest(7, attribute_count=2, max_depth=3).get_params()
    )


def test_the_probabilities_are_the_mean_of_the_members(dataset):
    X, y = dataset("labor")
    model = core.Bagging(5, base=core.NaiveBayes()).fit(X, y)
    expected = np.mean([member.declared_proba(X) for member in model.members_], axis=0)
    assert model.declared_proba(X) == pytest.approx(expected)


@pytest.mark.parametrize(("percent", "expected"), [(100, 1 - np.exp(-1)), (50, 1 - np.exp(-0.5))])
def test_a_sample_holds_the_expected_fraction_of_the_rows(dataset, percent, expected):
    model = core.Bagging(20, base="ZeroR", bag_percent=percent).fit(*dataset("diabetes"))
    assert {member.class_weights_.sum() for member in model.members_} == {768 * percent // 100}
    assert np.mean(model.distinct_counts_) / 768 == pytest.approx(expected, abs=0.01)


def test_the_out_of_bag_error_does_not_reward_memorising():
    rng = np.random.default_rng(0)
    X, y = rng.random((300, 3)), rng.integers(0, 2, 300)
    model = core.RandomForest(30, out_of_bag=True).fit(X, y)
    assert model.score(X, y) > 0.98
    assert model.out_of_bag_error_ == pytest.approx(0.5, abs=0.08)
    assert f"Out-of-bag error: {model.out_of_bag_error_:.1%}, on 300 instances." in model.to_text()


@pytest.mark.parametrize(
    "model",
    [core.RandomForest(4), core.Bagging(4, base="REPTree"), core.AdaBoost(4, resample=True)],
    ids=repr,
)
def test_each_stage_equals_a_smaller_ensemble_and_reports_progress(dataset, model):
    X, y = dataset("vote")
    progress_values = []
    with progress_callback(progress_values.append):
        table = model.fit(X, y).encode(X)
    assert sorted(set(progress_values)) == [0, 0.25, 0.5, 0.75]
    for count, stage in enumerate(model.predict_stages(table, table.get_all_rows()), 1):
        assert stage == pytest.approx(clone(model).set_params(n_trees=count).fit(X, y).declared_proba(X))


def test_a_node_draws_the_requested_attributes_and_its_explanation_draws_the_same(dataset):
    forest = core.RandomForest(20, attribute_count=2, max_depth=2).fit(*dataset("diabetes"))
    root_attributes = set()
    for member in forest.members_:
        explanation, nodes = member.explain(), member.tree_.arrays.nodes
        assert member.n_leaves <= 4
        for node in np.flatnonzero(nodes["n_children"]):
            candidates = explanation.node(node).rivals
            assert len({candidate.column for candidate in candidates}) == 2
            assert candidates[0].column == forest.columns_[nodes["column"][node]].name
        root_attributes.add(int(nodes["column"][0]))
    assert len(root_attributes) >= 5


def test_a_node_draws_more_attributes_until_one_has_a_gain():
    X = pd.DataFrame(np.zeros((8, 9))).assign(signal=np.arange(8) * 1e-9).rename(columns=str)
    y = np.arange(8) // 4
    assert all(core.RandomTree(1, seed=seed).fit(X, y).score(X, y) == 1 for seed in range(5))


def test_a_random_tree_on_all_attributes_is_wekas(dataset):
    X, y = dataset("cpu")
    predictions = core.RandomTreeRegressor(attribute_count=6, max_depth=1).fit(X, y).predict(X)
    assert predictions[X["MMAX"] > 48000] == pytest.approx((636 + 3 * 1069.67) / 4, abs=0.01)


@pytest.mark.parametrize("forest_type", [core.RandomForest, core.RandomForestRegressor])
def test_importance_finds_the_informative_attribute(forest_type):
    X = pd.DataFrame(np.random.default_rng(0).random((200, 3)), columns=["a", "signal", "b"])
    importance = forest_type(10).fit(X, (X["signal"] > 0.5).astype(int)).importance()
    assert importance["signal"] > 0.9
    assert importance.sum() == pytest.approx(1)


def test_a_forest_over_the_memory_budget_is_rejected_after_one_tree(monkeypatch):
    monkeypatch.setenv(BUDGET_VARIABLE, "100")
    X = pd.DataFrame(np.random.default_rng(0).random((1000, 5)))
    with pytest.raises(MemoryBudgetError, match=r"2,000 trees would take.*Use fewer"):
        core.RandomForest(2000).fit(X, np.arange(1000) % 50)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("key", MODELS | REGRESSORS)
def test_every_model_can_be_a_member(dataset, key):
    if key in MODELS:
        (X, y), baseline = dataset("labor"), 0.35
        models = [core.Bagging(2, base=key), core.AdaBoost(2, base=key), core.Stacking([key], "J48", folds=2)]
        models.append(core.Stacking(meta=key, folds=2))
    else:
        (X, y), baseline = dataset("cpu"), -1
        models = [core.BaggingRegressor(2, base=key), core.StackingRegressor([key], key, folds=2)]
    for model in models:
        assert model.fit(X, y).score(X, y) > baseline, model
        assert model.to_text().strip()
