"""Scaling, discretisation, smoothing and outliers. PRICES is Han, Kamber and Pei's example."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore
from sklearn.preprocessing import MinMaxScaler

from core import InputError, load_dataset
from core.prepare.catalogue import make_step

PRICES = [4, 8, 15, 21, 21, 24, 25, 28, 34]


def apply_step(key, values, **settings):
    return make_step(key, settings).fit_transform(pd.DataFrame({"x": values}))["x"].tolist()


def test_min_max_and_z_scores_agree_with_other_libraries():
    X = load_dataset("iris").iloc[:, :-1]
    step = make_step("normalise", {"low": -1, "high": 3}).fit(X[:50])
    assert np.allclose(step.transform(X), MinMaxScaler((-1, 3)).fit(X[:50]).transform(X))
    assert np.allclose(make_step("normalise", {"method": "z_score"}).fit_transform(X), zscore(X, ddof=1))


@pytest.mark.parametrize(
    ("values", "scaled"), [([-986, 917], [-0.986, 0.917]), ([1000, 5], [0.1, 0.0005]), ([0, 0.02], [0, 0.02])]
)
def test_decimal_scaling(values, scaled):
    assert apply_step("normalise", values, method="decimal") == pytest.approx(scaled)


@pytest.mark.parametrize("method", ["min_max", "z_score"])
def test_a_constant_column_becomes_zero(method):
    assert apply_step("normalise", [0.1] * 3, method=method) == pytest.approx([0, 0, 0])


def test_units():
    assert apply_step("convert_units", [32, 212], method="f_c") == pytest.approx([0, 100])
    assert apply_step("convert_units", [1, 2], method="own", factor=3, offset=1) == [4, 7]


@pytest.mark.parametrize(
    ("method", "smooth"),
    [
        ("mean", [9, 9, 9, 22, 22, 22, 29, 29, 29]),
        ("median", [8, 8, 8, 21, 21, 21, 28, 28, 28]),
        ("boundary", [4, 4, 15, 21, 21, 24, 25, 25, 34]),
    ],
)
def test_smoothing_by_bins(method, smooth):
    *values, missing = apply_step("smooth_bins", [*PRICES, np.nan], method=method, bins=3)
    assert values == smooth
    assert np.isnan(missing)


def test_regression_moves_values_onto_the_line_and_skips_incomplete_rows():
    X = pd.DataFrame({"x": [1, 3, 2, 7, None], "z": [0, 1, 2, None, 3]})
    smooth = make_step("smooth_regression", {"column": "x"}).fit_transform(X)
    assert smooth["x"].tolist() == pytest.approx([1.5, 2, 2.5, 7, np.nan], nan_ok=True)


def test_regression_by_default_leaves_out_predictors_with_many_missing_values():
    step = make_step("smooth_regression").fit(load_dataset("labor"))
    assert step.working().index.tolist() == ["(intercept)", "duration", "statutory-holidays"]


@pytest.mark.parametrize(
    ("method", "values", "bins", "cuts"),
    [
        ("width", PRICES, 3, [14, 24]),
        ("frequency", PRICES, 3, [18, 24.5]),
        ("frequency", [0, 1, 1, 1, 1], 2, [0.5]),
        ("clusters", [1, 2, 3, 11, 12, 13, 30, 32], 3, [7, 21.5]),
    ],
)
def test_cut_points(method, values, bins, cuts):
    step = make_step("discretise", {"method": method, "bins": bins}).fit(pd.DataFrame({"x": values}))
    assert step.working().loc["x"].tolist() == pytest.approx(cuts)


def test_a_value_on_a_learned_cut_goes_below():
    assert apply_step("discretise", [0, 1, 2, 3], bins=3) == [
        "up to 1",
        "up to 1",
        "over 1, up to 2",
        "over 2",
    ]


def test_close_cuts_still_get_different_names():
    assert len(set(apply_step("discretise", [1e9 + step for step in range(8)], bins=4))) == 4


@pytest.mark.parametrize(("method", "expected"), [("below", "aabbc"), ("above", "abbcc"), ("mixed", "abbbc")])
def test_custom_cuts_take_either_side(method, expected):
    settings = {"cuts": [30, 15], "labels": ["a", "b", "c"], "method": method, "going_up": [15]}
    assert apply_step("own_cuts", [14, 15, 20, 30, 31], **settings) == list(expected)


def test_custom_cuts_need_a_label_for_each_bin():
    with pytest.raises(InputError, match="3 bins, and the labels name 2"):
        apply_step("own_cuts", PRICES, cuts=[10, 20], labels=["low", "high"])


@pytest.mark.parametrize("method", ["deviation", "quartiles", "clusters"])
def test_outliers_are_dropped_from_training_rows_only(method):
    X = pd.DataFrame({"x": [*range(40), 1000, np.nan]})
    step = make_step("outliers", {"method": method})
    assert X.index.difference(step.fit_transform(X).index).tolist() == [40]
    assert len(step.transform(X)) == 42


def test_only_clustering_finds_an_outlier_between_groups():
    values = [0, 1, 2] * 10 + [100, 101, 102] * 10 + [50]
    assert 50 in apply_step("outliers", values, method="deviation")
    assert apply_step("outliers", values, method="clusters", clusters=2) == values[:-1]


def test_a_column_whose_quartiles_are_equal_has_no_outliers():
    assert len(apply_step("outliers", [0] * 9 + [1], method="quartiles")) == 10
