from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import core
from core.trees.cart import CART, CARTRegressor
from core.trees.pruning.log import PruningAction


def make_numeric_table(seed, n_rows=400):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 4)).astype(np.float32).astype(float)
    return X, X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=n_rows) / 2


@pytest.mark.parametrize("seed", [0, 1, 2, 4])  # with 3, two thresholds of one column tie exactly
@pytest.mark.parametrize("complexity", [0, 0.02])
def test_classifies_as_scikit_learn_does(seed, complexity):
    X, targets = make_numeric_table(seed)
    y, X_test = np.digitize(targets, [-0.5, 0.5]), make_numeric_table(99)[0]
    alpha = complexity * (1 - np.square(np.bincount(y) / len(y)).sum())
    actual = CART(complexity, min_leaf=25, pruning="fixed", cost="gini").fit(X, y)
    # scikit-learn breaks a tie between columns at random.
    fits = (
        DecisionTreeClassifier(min_samples_leaf=25, ccp_alpha=alpha, random_state=state).fit(X, y)
        for state in range(60)
    )
    expected = next(
        fit for fit in fits if np.allclose(actual.predict_proba(X_test), fit.predict_proba(X_test))
    )
    np.testing.assert_allclose(actual.explain().importance(), expected.feature_importances_, atol=1e-9)


@pytest.mark.parametrize(("seed", "scale", "offset"), [(0, 1, 0), (1, 1e-4, 0), (2, 1e6, 1e7)])
@pytest.mark.parametrize("complexity", [0, 0.01])
def test_regresses_as_scikit_learn_does_in_any_unit(seed, scale, offset, complexity):
    X, y = make_numeric_table(seed)
    y, X_test = y * scale + offset, make_numeric_table(99)[0]
    expected = DecisionTreeRegressor(min_samples_leaf=8, ccp_alpha=complexity * y.var(), random_state=0).fit(
        X, y
    )
    actual = CARTRegressor(complexity, min_leaf=8, pruning="fixed").fit(X, y)
    np.testing.assert_allclose(actual.predict(X_test), expected.predict(X_test))
    explanation = actual.explain()
    np.testing.assert_allclose(explanation.importance(), expected.feature_importances_, atol=1e-9)
    root = explanation.node(0)
    after = sum(group.weight * group.impurity for _, group in root.winner.branches) / len(y)
    assert (root.group.mean, root.group.impurity) == pytest.approx((y.mean(), y.var()))
    assert root.winner.scores == pytest.approx({"variance_reduction": y.var() - after})


def test_the_weakest_links_are_scikit_learns():
    X, y = make_numeric_table(5)
    expected = DecisionTreeRegressor(min_samples_leaf=8).cost_complexity_pruning_path(X, y).ccp_alphas[1:]
    steps = CARTRegressor(1, min_leaf=8, pruning="fixed").fit(X, y).explain().pruning_steps
    np.testing.assert_allclose([step.estimates["alpha"] * y.var() for step in steps], expected, atol=1e-9)


def test_prunes_to_the_trees_of_wekas_simple_cart(load_data):
    diabetes = core.from_weka("SimpleCart").fit(*load_data("diabetes")).to_text()
    assert diabetes.splitlines()[3:8] == [
        "plas <= 127.5: tested_negative (485.0/94.0)",
        "plas > 127.5",
        "|   mass <= 29.95: tested_negative (76.0/24.0)",
        "|   mass > 29.95: tested_positive (207.0/57.0)",
        "",
    ]
    iris = CART().fit(*load_data("iris")).explain()
    assert [rule.weight for rule in iris.rules()] == [50, 48, 3, 3, 46]


@pytest.mark.parametrize(("n_classes", "n_categories"), [(2, 7), (2, 12), (4, 7)])
@pytest.mark.parametrize("seed", range(3))
def test_no_subset_of_categories_beats_the_selected_subset(
    make_table_from_counts, n_classes, n_categories, seed
):
    counts = np.random.default_rng(seed).integers(1, 9, (n_categories, n_classes))

    def compute_impurity(row):
        return (row.sum() - np.square(row).sum() / row.sum()) / counts.sum()

    sides = (np.sum(side, axis=0) for size in range(1, n_categories) for side in combinations(counts, size))
    best = min(compute_impurity(left) + compute_impurity(counts.sum(axis=0) - left) for left in sides)
    X, y = make_table_from_counts({f"v{index}": row for index, row in enumerate(counts)})
    winner = CART(pruning="none").fit(X, y).explain().node(0).winner
    assert winner.scores["gini_after"] == pytest.approx(best)
    assert sum(group.weight * group.impurity for _, group in winner.branches) / len(y) == pytest.approx(best)


@pytest.mark.parametrize("model", [CART(pruning="none"), core.J48(binary_splits=True)])
def test_the_other_branch_of_a_two_valued_column_has_its_own_name(model, make_table_from_counts):
    tree = model.fit(*make_table_from_counts({"female": [5, 0], "male": [0, 7]})).tree_
    assert [(branch.relation, branch.value) for branch in tree.get_branches(0)] == [
        ("=", "female"),
        ("=", "male"),
    ]
    assert "v != female" in model.to_text()  # as Weka prints it


def test_a_category_without_rows_is_routed_to_the_heavier_branch():
    X = pd.DataFrame({"v": pd.Categorical(list("aaaaabb"), list("abc"))})
    assert CART(pruning="none").fit(X, list("xxxxxyy")).predict(pd.DataFrame({"v": ["c"]})) == ["x"]


@pytest.mark.parametrize("model", [CART, CARTRegressor])
def test_held_out_losses_are_those_of_trees_grown_without_the_fold(model):
    X, y = make_numeric_table(3, 200)
    y = y if model is CARTRegressor else y > 0
    fitted = model(min_leaf=5, pruning="validated").fit(X, y)
    *_, last_cut, retained = fitted.explain().pruning_steps
    assert (last_cut.action, retained.action) == (PruningAction.CUT, PruningAction.KEEP)
    alpha = np.sqrt(last_cut.estimates["alpha"] * retained.estimates["alpha"])
    fold, losses = fitted._training.assign_folds(5, 1), np.empty(200)
    for held_out in (fold == index for index in range(5)):
        fold_model = model(alpha, min_leaf=5, pruning="fixed").fit(X[~held_out], y[~held_out])
        losses[held_out] = np.square(fold_model.predict(X[held_out]) - 1.0 * y[held_out])
    assert last_cut.estimates["held_out_loss"] == pytest.approx(losses.mean())
    assert last_cut.estimates["standard_error"] == pytest.approx(losses.std() / np.sqrt(200))
    assert model(min_leaf=5, pruning="one_standard_error").fit(X, y).n_leaves <= fitted.n_leaves


def test_predicts_cpu_performance(load_data):
    assert core.cross_validate(CARTRegressor(), *load_data("cpu")).correlation > 0.75


def test_a_regression_path_and_its_rules_give_means(make_mixed_table):
    X, classes = make_mixed_table(0)
    y = classes * 10.0 + 3
    model = CARTRegressor(0.01, pruning="fixed").fit(X, y)
    explanation = model.explain()
    assert [explanation.path(X.iloc[[row]]).answer[0] for row in range(30)] == pytest.approx(
        model.predict(X)[:30]
    )
    assert sum(rule.coverage * rule.answer for rule in explanation.rules()) == pytest.approx(y.mean())


def test_a_constant_target_gives_one_leaf():
    assert CARTRegressor().fit([[1], [2], [3], [4]], [7.5] * 4).predict([[9]]) == [7.5]
