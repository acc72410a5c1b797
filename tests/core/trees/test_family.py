"""Properties of every tree algorithm."""

import numpy as np
import pandas as pd
import pytest

import core
from core.trees.boosted import BoostedTrees
from core.trees.cart import CART, CARTRegressor
from core.trees.chaid import CHAID
from core.trees.id3 import ID3
from core.trees.quest import QUEST
from core.trees.rule_set import RuleSet
from core.trees.sliq import SLIQ

CLASSIFIERS = [core.J48, ID3, CART, CHAID, QUEST, SLIQ, BoostedTrees, RuleSet]


@pytest.mark.parametrize("model_class", [*CLASSIFIERS, CARTRegressor, core.REPTree, core.M5P, core.PART])
def test_declares_every_parameter_and_two_primary_ones(model_class):
    assert model_class().get_params() == {
        parameter.name: parameter.default for parameter in model_class.parameters
    }
    assert sum(parameter.is_primary for parameter in model_class.parameters) == 2


@pytest.mark.parametrize("model_class", [*CLASSIFIERS, CARTRegressor])
def test_the_sweep_runs_from_a_small_model_to_a_large_one(load_data, model_class):
    X, y = load_data("cpu" if model_class is CARTRegressor else "credit-g")
    small, *_, large = (model.fit(X, y) for model in model_class.sweep.models(model_class()))
    assert small.n_leaves * 3 < large.n_leaves
    assert small.score(X, y) < large.score(X, y)


@pytest.mark.parametrize("model_class", CLASSIFIERS)
def test_learns_nineteen_classes_with_missing_values(load_data, model_class):
    assert core.cross_validate(model_class(), *load_data("soybean"), folds=4).accuracy > 0.8


@pytest.mark.parametrize("model_class", CLASSIFIERS)
def test_learns_from_a_column_of_three_hundred_categories(model_class):
    codes = np.random.default_rng(0).integers(0, 300, 6000)
    X = pd.DataFrame({"town": pd.Categorical(codes)})
    assert core.cross_validate(model_class(), X, codes % 3, folds=3).accuracy > 0.95


@pytest.mark.parametrize("model_class", [core.J48, CART, CHAID, QUEST, SLIQ, RuleSet])
def test_does_not_overfit_an_identifier(load_data, model_class):
    X, y = load_data("titanic-study")
    assert (
        core.cross_validate(model_class(), X.assign(name=[f"p{row}" for row in X.index]), y).accuracy > 0.75
    )


def test_test_rows_do_not_affect_a_folds_model(any_tree, make_mixed_table):
    X, y = make_mixed_table(1)
    result = core.cross_validate(any_tree, X, y, folds=3)
    held_out = result.fold_of_row == 0
    alone = any_tree.fit(X[~held_out], y[~held_out])
    np.testing.assert_allclose(result.proba[held_out], alone.declared_proba(X[held_out]))


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        ([1.0], "a"),
        ([np.nan] * 8, "abababab"),
        (["u"] * 8, "abababab"),
        (list("abcdefgh"), "abcdefgh"),
        ([1e300, -1e300, 1e299, 0, 1e-300, 5, 5, 5], "aabbabab"),
        ([1, 1 + 2e-16] * 4, "abababab"),
    ],
)
def test_degenerate_tables_are_fitted_and_explained(any_tree, cells, classes):
    X = pd.DataFrame({"x": cells})
    explanation = any_tree.fit(X, list(classes)).explain()
    np.testing.assert_allclose(any_tree.predict_proba(X).sum(axis=1), 1)
    assert sum(rule.coverage for rule in explanation.rules()) == pytest.approx(1)
    assert explanation.node(0).group.weight == explanation.frame(0).tree.get_weight(0)
