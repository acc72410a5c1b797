"""M5P. The expected figures are Weka 3.9.7's, NumPy's least squares, or hand arithmetic."""

import numpy as np
import pandas as pd
import pytest

import core
from core.figures.trees.linear_models import explain_smoothed_prediction
from core.figures.trees.node import explain_node


@pytest.fixture(scope="module")
def mixed_data(make_mixed_table):
    X, _ = make_mixed_table(5, 300)
    x, noise = X["x"].fillna(0), np.random.default_rng(0).normal(0, 0.2, len(X))
    return X, 3 * x.abs() + 2 * (X["few"] == 1) + X["many"].cat.codes % 3 + noise


def test_the_tree_and_its_equations_equal_wekas(load_data):
    text = core.from_weka("trees.M5P -M 4.0").fit(*load_data("cpu")).to_text()
    assert "CHMIN <= 7.5 : LM1 (165/12.903%)\nCHMIN >  7.5 : \n|   MMAX <= 28000 : \n" in text
    assert "\t-0.0055 * MYCT \n\t+ 0.0013 * MMIN \n\t+ 0.0029 * MMAX \n\t+ 0.8007 * CACH \n" in text
    assert text.endswith("+ 3.3671 * CHMAX \n\t- 51.8474\n\nNumber of Rules : 5")


def test_cross_validation_equals_wekas(load_data):
    assert core.cross_validate(core.M5P(), *load_data("cpu")).mean_absolute_error == pytest.approx(
        29.8309, abs=1e-3
    )


def test_a_linear_target_gives_one_exact_equation():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=["a", "b"]) + 1e6
    model = core.M5P().fit(X, 3 * X["a"] - 2 * X["b"] + 7)
    assert model.n_leaves == 1
    assert [term.coefficient for term in model.explain().node(0).model.terms] == pytest.approx([3, -2])


def test_each_model_is_the_weighted_least_squares_fit_of_its_terms(mixed_data):
    X, y = mixed_data
    X, y = X.dropna().reset_index(drop=True), y[X.notna().all(axis=1)].to_numpy()
    explanation = core.M5P().fit(X, y, np.random.default_rng(1).uniform(0.5, 2, len(y))).explain()
    assert any(term.categories for term in explanation.node(0).model.terms)
    for index in range(len(explanation.tree.arrays.nodes)):
        node = explanation.node(index)
        rows, scales = node.group.rows, np.sqrt(node.group.weights)
        columns = [
            X[term.column].isin(term.categories) if term.categories else X[term.column]
            for term in node.model.terms
        ]
        design = np.column_stack([*columns, np.ones(len(X))])[rows]
        expected = np.linalg.lstsq(design * scales[:, np.newaxis], y[rows] * scales)[0]
        actual = [*(term.coefficient for term in node.model.terms), node.model.intercept]
        np.testing.assert_allclose(design @ actual, design @ expected, atol=1e-5)


def test_the_smoothing_steps_and_the_smoothed_equation_give_the_prediction(mixed_data):
    X, y = mixed_data
    model = core.M5P().fit(X, y)
    explanation = model.explain()
    for index, expected in enumerate(model.predict(X.head(15))):
        path = explanation.path(X.iloc[[index]])
        prediction = path.model.intercept + np.dot(
            [term.coefficient for term in path.model.terms], path.term_values
        )
        for step in path.smoothing:
            prediction = (step.branch_weight * prediction + 15 * step.output) / (step.branch_weight + 15)
        assert path.smoothing
        assert prediction == pytest.approx(expected) == path.answer[0]

        values, leaf = X.iloc[index].to_dict() | dict(path.imputed), explanation.node(path.visits[-1].node)
        assert leaf.smoothed_model.intercept + sum(
            term.coefficient
            * (values[term.column] in term.categories if term.categories else values[term.column])
            for term in leaf.smoothed_model.terms
        ) == pytest.approx(expected)
        assert f"LM{leaf.model_number}" in explain_node(leaf, ())
        assert f"LM{leaf.model_number}" in explain_smoothed_prediction(path, explanation.tree)


def test_a_missing_value_takes_the_training_mean(load_data):
    X, y = load_data("cpu")
    model = core.M5P().fit(X, y)
    np.testing.assert_allclose(
        model.predict(X.assign(MMAX=np.nan)), model.predict(X.assign(MMAX=X["MMAX"].mean()))
    )


def test_test_rows_do_not_affect_a_folds_model(mixed_data):
    X, y = mixed_data
    result = core.cross_validate(core.M5P(), X, y, folds=3)
    held_out = result.fold_of_row == 0
    expected = core.M5P().fit(X[~held_out], y[~held_out]).predict(X[held_out])
    np.testing.assert_allclose(result.predicted[held_out], expected)


@pytest.mark.parametrize("model_class", [core.M5P, core.REPTreeRegressor, core.DecisionStumpRegressor])
@pytest.mark.parametrize("cells", [[1.0], [np.nan] * 8, ["u"] * 8, list("abcdefgh"), [1, 1 + 2e-16] * 4])
@pytest.mark.parametrize("slope", [0, 1])
def test_degenerate_tables_are_fitted_and_explained(model_class, cells, slope):
    X = pd.DataFrame({"x": cells})
    model = model_class().fit(X, 5.0 + slope * np.arange(len(X)))
    assert model.explain().path(X.head(1)).answer[0] == pytest.approx(model.predict(X)[0])
    assert 4 < model.predict(X).mean() < 13
    assert model.to_text()
