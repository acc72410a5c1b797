"""On random labels nothing can be learned, so any accuracy above chance is a leak."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from core import J48, NaiveBayes
from core.prepare.catalogue import STEPS, make_step
from core.prepare.preparation import Preparation, place_for
from core.prepare.stage import StepError


def make_noise_table(n_rows, n_columns, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(n_rows, n_columns))).add_prefix("x")
    table["x0"] = table["x0"].mask(rng.random(n_rows) < 0.7)
    table["colour"] = rng.choice(["red", "green", "blue"], n_rows)
    return table.assign(y=rng.permutation(["p", "q"] * (n_rows // 2)))


def beats_chance(model, X, y, in_fold=None):
    """Whether cross-validated accuracy is over three standard errors above ZeroR's."""
    n_correct = 0
    for fold in range(3):
        is_test = np.arange(len(X)) % 3 == fold
        training, testing = X[~is_test], X[is_test]
        if in_fold is not None:
            steps = clone(in_fold)
            training, testing = steps.fit_transform(training, y[~is_test]), steps.transform(testing)
        n_correct += (model.fit(training, y.loc[training.index]).predict(testing) == y[is_test]).sum()
    return n_correct / len(X) > y.value_counts(normalize=True).max() + 3 * 0.5 / np.sqrt(len(X))


def has_leakage(steps, table):
    """The second table has the first one's classes, which a careless join would bring in."""
    table = table.assign(key=table.index)
    second = {"second": table[["key", "y"]].assign(extra=make_noise_table(len(table), 2, seed=1)["x1"])}
    if any(type(step) is STEPS["append"].step for step in steps):
        second = {"second": make_noise_table(len(table), 3, seed=1).assign(key=table.index + len(table))}
    preparation = Preparation(steps, table, "y", second)
    return beats_chance(J48(), preparation.X, preparation.y, preparation.in_fold)


def test_no_step_beats_chance(any_step):
    assert not has_leakage([any_step], make_noise_table(300, 3))


@settings(max_examples=25)
@given(st.lists(st.sampled_from(list(STEPS)), min_size=2, max_size=5), st.data())
def test_no_list_of_steps_beats_chance(keys, data):
    steps = [make_step("fill_missing", {"method": "class_mean"})]
    for key in keys:
        methods = STEPS[key].formulas
        step = make_step(
            key, {} if isinstance(methods, str) else {"method": data.draw(st.sampled_from(list(methods)))}
        )
        steps.insert(place_for(step, steps), step)
    try:
        assert not has_leakage(steps, make_noise_table(300, 3))
    except StepError:
        assume(False)


def test_a_blank_cut_is_the_median_of_the_training_rows():
    table = pd.DataFrame({"x": [1, 2, 3, 100, 200, 300, 400], "y": list("pqpqpqp")})
    preparation = Preparation([make_step("own_cuts")], table, "y")
    fold = preparation.in_fold.fit(preparation.X[:3], preparation.y[:3])
    assert preparation.stages[0].step.get_cut_points("x") == (100,)
    assert fold.steps_[0].get_cut_points("x") == (2,)


@pytest.mark.parametrize(
    "later",
    [
        make_step("drop_missing"),
        make_step("filter", {"column": "z", "number": 1}),
        make_step("filter", {"column": "x", "match": "not_in", "categories": ["over 100"]}),
        make_step("sample", {"percent": 100}),
        make_step("append", {"repeats": "add"}),
        make_step("join", {"keys": ["z"], "method": "drop"}),
        make_step("group_categories", {"column": "x", "names": {"up to 100": "low"}}),
    ],
    ids=repr,
)
def test_a_blank_cut_stays_in_the_folds_whatever_follows_it(later):
    table = pd.DataFrame(
        {"x": [1, 2, 3, 100, 200, 300, 400], "z": [1, 2, 3, 4, 5, 6, None], "y": list("pqpqpqp")}
    )
    second = {"second": table.dropna().assign(extra=1)}
    preparation = Preparation([make_step("own_cuts", {"column": "x"}), later], table, "y", second)
    assert preparation.X.index.equals(preparation.result.table.index)
    assert preparation.y.equals(preparation.result.y)
    fold = clone(preparation.in_fold)
    training = fold.fit_transform(preparation.X[:3], preparation.y[:3])
    assert fold.steps_[0].get_cut_points("x") == (2,)
    assert training.dtypes.equals(preparation.result.X.dtypes)


def test_a_fold_may_lack_a_group_that_a_later_step_renames():
    table = pd.DataFrame({"x": list("a" * 40 + "bc" + "b" * 18 + "d"), "y": list("pq" * 30 + "p")})
    renaming = make_step("group_categories", {"column": "x", "names": {"b": "B"}})
    preparation = Preparation(
        [make_step("group_categories"), make_step("drop_missing"), renaming], table, "y"
    )
    fold = preparation.in_fold.fit(preparation.X[:42], preparation.y[:42])
    assert set(preparation.result.X["x"]) == {"a", "B", "other"}
    assert set(fold.transform(preparation.X[42:])["x"]) == {"other"}


def test_categories_are_rare_by_the_training_rows():
    table = pd.DataFrame({"x": list("a" * 40 + "bc" + "b" * 18), "y": list("pq" * 30)})
    preparation = Preparation([make_step("group_categories")], table, "y")
    fold = preparation.in_fold.fit(preparation.X[:42], preparation.y[:42])
    assert set(preparation.result.X["x"]) == {"a", "b", "c"}
    assert set(fold.transform(preparation.X[42:])["x"]) == {"other"}


@pytest.mark.parametrize(
    ("step", "model", "shape"),
    [
        (make_step("fill_missing", {"method": "class_mean"}), J48(), (300, 3)),
        (make_step("select_columns", {"count": 15}), NaiveBayes(), (90, 400)),
    ],
)
def test_the_same_check_catches_a_step_fitted_on_all_rows(step, model, shape):
    table = make_noise_table(*shape)
    if shape[1] > 3:
        table = pd.concat([table.iloc[:, :-2].gt(0), table["y"]], axis=1)
    preparation = Preparation([step], table, "y")
    assert beats_chance(model, preparation.result.X, preparation.result.y)
    assert not beats_chance(model, preparation.X, preparation.y, preparation.in_fold)
