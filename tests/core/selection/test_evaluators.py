import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

import core
from core.data.encoding import encode_table, encode_target
from core.prepare.feature_selection import SelectColumns
from core.progress import progress_callback
from core.selection.cfs import CfsEvaluator
from core.selection.parameters import METHODS
from core.selection.search import toggle_attribute
from core.selection.training_data import TrainingData


def select(dataset_id, method, **settings):
    table = core.load_dataset(dataset_id)
    return core.select_attributes(table.iloc[:, :-1], table.iloc[:, -1], method, **settings)


@pytest.mark.parametrize(
    ("method", "settings", "expected"),
    [
        ("gain", {"separate_missing": True}, {7: "0.472", 2: "0.311", 10: "0.133"}),
        ("gain_ratio", {}, {2: "0.3516", 7: "0.0376", 1: "0.0000"}),
        ("uncertainty", {}, {2: "0.3325", 14: "0.1078"}),
        ("correlation", {}, {7: "0.6103", 2: "0.6054", 10: "0.0492"}),
        ("relief", {}, {14: "0.16550", 2: "0.16449", 1: "-0.02895"}),
        (
            "relief",
            {"sample_size": 20, "neighbours": 5, "weights_by_rank": True},
            {3: "0.1530", 2: "0.0991"},
        ),
        ("one_r", {}, {7: "80.702", 2: "77.193", 8: "57.895"}),
    ],
)
def test_scores_with_missing_values_equal_wekas(method, settings, expected):
    scores = select("labor", method, **settings).scores
    for number, text in expected.items():
        assert f"{scores[number - 1]:.{len(text.partition('.')[2])}f}" == text


def test_symmetrical_uncertainty_equals_its_definition():
    table = core.load_dataset("weather")
    counts = pd.crosstab(table["outlook"], table.iloc[:, -1]).to_numpy()
    marginal = entropy(counts.sum(axis=0)) + entropy(counts.sum(axis=1))
    expected = 2 * (marginal - entropy(counts.ravel())) / marginal
    assert select("weather", "uncertainty").scores[0] == pytest.approx(expected)


def test_correlation_with_a_numeric_target_is_pearsons():
    expected = core.load_dataset("cpu").corr().iloc[:-1, -1]
    assert select("cpu", "correlation").scores == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize("is_numeric", [False, True])
def test_relief_finds_an_interaction_that_no_single_attribute_shows(is_numeric):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(-1, 1, (300, 5)), columns=list("abcde"))
    y = X["b"] * X["d"] if is_numeric else np.where(X["b"] * X["d"] > 0, "same", "different")
    assert sorted(core.select_attributes(X, y, "relief", count=2).selected) == ["b", "d"]


def test_cfs_equals_wekas_with_and_without_locally_predictive_attributes():
    selection = select("diabetes", "cfs")
    assert selection.selected == ["plas", "mass", "pedi", "age"]
    assert (round(selection.search.merit, 3), selection.search.evaluation_count) == (0.164, 37)
    assert select("diabetes", "cfs", locally_predictive=False).selected == ["plas", "mass", "age"]


def test_incremental_merits_equal_the_explained_ones():
    table = core.load_dataset("labor")
    data = TrainingData.from_rows(encode_table(table.iloc[:, :-1]), encode_target(table.iloc[:, -1]))
    evaluator, rng = CfsEvaluator(data), np.random.default_rng(0)
    for size in (0, 1, 2, 7, 16):
        subset = tuple(sorted(rng.choice(16, size, replace=False).tolist()))
        expected = [evaluator.explain_merit(toggle_attribute(subset, index)).merit for index in range(16)]
        assert evaluator.compute_toggled_merits(subset, range(16)) == pytest.approx(expected)


def test_wrapper_equals_wekas():
    selection = select("iris", "wrapper", classifier=core.J48())
    assert (selection.selected, round(selection.search.merit, 3)) == (["petalwidth"], 0.947)


@pytest.mark.parametrize("method", METHODS)
def test_constant_and_empty_attributes_are_not_preferred(method):
    y = ["a", "b"] * 15
    X = pd.DataFrame({"constant": 1.0, "empty": np.nan, "signal": y, "one value": "x"})
    assert core.select_attributes(X, y, method, count=1).selected == ["signal"]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_can_be_cancelled(method):
    def cancel(_):
        raise InterruptedError

    table = core.load_dataset("iris")
    with pytest.raises(InterruptedError), progress_callback(cancel):
        core.select_attributes(table.iloc[:, :-1], table.iloc[:, -1], method)


def test_cfs_rejects_two_identifiers_at_once():
    identifiers = [f"id{index}" for index in range(8000)]
    X = pd.DataFrame({"first": identifiers, "second": identifiers})
    with pytest.raises(core.InputError, match="'first' has 8,000 values"):
        core.select_attributes(X, ["a", "b"] * 4000)


@pytest.mark.parametrize(
    "settings", [{"method": "wrapper", "classifier": "ZeroR"}, {"limit": "threshold", "threshold": 9}]
)
def test_the_step_keeps_one_attribute_if_none_is_selected(settings):
    table = core.load_dataset("weather")
    step = SelectColumns(**settings)
    assert list(step.fit_transform(table.iloc[:, :-1], table.iloc[:, -1])) == ["outlook"]
    assert step.selection_.selected == []
