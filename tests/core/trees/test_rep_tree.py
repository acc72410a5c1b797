"""REPTree and DecisionStump. The expected figures are Weka 3.9.7's, or hand arithmetic."""

import numpy as np
import pandas as pd
import pytest

import core
from core.figures.trees.conditions import format_condition
from core.figures.trees.node import explain_node
from core.trees.structure import Stop

LABOR_TREE = """
REPTree
============

wage-increase-first-year < 2.9
|   working-hours < 36 : good (2.18/1) [1/0]
|   working-hours >= 36 : bad (9.82/0.82) [4.32/0.32]
wage-increase-first-year >= 2.9
|   statutory-holidays < 10.5
|   |   wage-increase-first-year < 4.25 : bad (3.5/0.5) [1/0]
|   |   wage-increase-first-year >= 4.25 : good (3/0) [2.25/1]
|   statutory-holidays >= 10.5 : good (19.5/0) [10.43/1]

Size of the tree : 9"""


@pytest.mark.parametrize(
    ("dataset", "stump_correct", "tree_correct"),
    [("labor", 46, 45), ("glass", 96, 142), ("vote", 416, 415), ("credit-g", 700, 718), ("iris", 100, 141)],
)
def test_cross_validation_equals_wekas(load_data, dataset, stump_correct, tree_correct):
    assert core.cross_validate(core.DecisionStump(), *load_data(dataset)).n_correct == stump_correct
    assert core.cross_validate(core.REPTree(), *load_data(dataset)).n_correct == tree_correct


def test_the_text_equals_wekas(load_data):
    assert core.REPTree().fit(*load_data("labor")).to_text() == LABOR_TREE
    stump_text = core.DecisionStump().fit(*load_data("labor")).to_text()
    assert "pension = none : bad\npension != none : good\npension is missing : good\n" in stump_text
    assert "pension != none\nbad\tgood\t\n0.4375\t0.5625\t\n" in stump_text


def test_regression_equals_wekas(load_data):
    X, y = load_data("cpu")
    assert core.cross_validate(core.REPTreeRegressor(), X, y).mean_absolute_error == pytest.approx(
        41.3626, abs=1e-4
    )
    predictions = core.DecisionStumpRegressor().fit(X, y).predict(X.head(3).assign(MMAX=[48000, 48001, None]))
    np.testing.assert_allclose(predictions, [88.92682926829268, 961.25, 105.622009569378])


def test_wekas_default_line_parses():
    model = core.from_weka("weka.classifiers.trees.REPTree -M 2 -V 0.001 -N 3 -S 1 -L -1 -I 0.0")
    assert model.get_params() == core.REPTree().get_params()


def test_a_value_at_the_midpoint_takes_the_upper_branch():
    model = core.REPTree(pruned=False).fit(pd.DataFrame({"x": [1, 1, 3, 3, 5, 5]}), list("aabbcc"))
    assert model.predict(pd.DataFrame({"x": [1.999, 2, 4]})).tolist() == ["a", "b", "c"]
    assert format_condition(model.explain().rules()[1].conditions[0]) == "2 ≤ x < 4"


def test_depth_zero_is_a_leaf_with_the_initial_count():
    X = pd.DataFrame({"x": [1, 2, 3, 4]})
    model = core.REPTree(min_leaf=1, max_depth=0, pruned=False, initial_count=2).fit(X, list("aaab"))
    np.testing.assert_allclose(model.predict_proba(X)[0], [5 / 8, 3 / 8])
    model.set_params(spread_initial_count=True).fit(X, list("aaab"))
    np.testing.assert_allclose(model.predict_proba(X)[0], [4 / 6, 2 / 6])


def test_a_stump_splits_on_whether_a_value_is_missing():
    X = pd.DataFrame({"item": pd.Categorical(["t", "t", None, None, None], categories=["t", "f"])})
    model = core.DecisionStump().fit(X, list("aabbb"))
    assert model.predict(X).tolist() == list("aabbb")
    np.testing.assert_allclose(
        model.predict_proba(pd.DataFrame({"item": ["f"]})), [[0, 1]]
    )  # an empty branch


@pytest.mark.parametrize(
    "model",
    [
        core.DecisionStump(),
        core.DecisionStumpRegressor(),
        core.REPTree(pruned=False),
        core.REPTreeRegressor(pruned=False),
    ],
)
def test_an_integer_weight_equals_repeated_rows(make_mixed_table, model):
    X, y = make_mixed_table(3)
    weights = np.random.default_rng(0).integers(1, 4, len(y))
    repeated = np.repeat(X.index, weights)
    predict = getattr(model, "predict_proba", model.predict)
    model.fit(X.loc[repeated], y[repeated])
    expected = predict(X)
    model.fit(X, y, sample_weight=weights)
    np.testing.assert_allclose(predict(X), expected, atol=1e-9)


@pytest.mark.parametrize("model", [core.REPTree(), core.DecisionStump(), core.REPTreeRegressor()])
def test_the_explanation_reproduces_scores_and_predictions(load_data, make_mixed_table, model):
    X, y = load_data("soybean") if isinstance(model, core.REPTree) else make_mixed_table(2)
    explanation = model.fit(X, y).explain()
    nodes = [explanation.node(node) for node in range(len(explanation.tree.arrays.nodes))]
    assert (Stop.HELD_OUT_BRANCH in {node.stop for node in nodes}) >= isinstance(model, core.REPTree)
    for node in nodes:
        assert "nan" not in explain_node(node, explanation.tree.classes).split()
        if winner := node.winner:
            after = sum(group.weight * group.impurity for _, group in winner.branches) / node.group.weight
            score = winner.scores.get("gain") or winner.scores.get("variance_reduction", 0)
            assert score == pytest.approx(node.group.impurity - after, abs=1e-5)
    instances = X[X.isna().any(axis=1)].head(8)
    expected = getattr(model, "declared_proba", model.predict)(instances)
    for index in range(len(instances)):
        np.testing.assert_allclose(explanation.path(instances.iloc[[index]]).answer, expected[index])
