import numpy as np
import pandas as pd
import pytest

from core.data.dependencies import find_attribute_dependencies, find_target_dependency
from core.data.table_diagnostics import diagnose_leakage

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.integers(20, 100, (200, 6)), columns=list("abcdef"))
NOISE = RNG.normal(size=200)
a, b, c = TABLE.a, TABLE.b, TABLE.c


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        (a + b, "'y' = 'a' + 'b'."),
        (b - a + 5, "'y' = 'b' − 'a' + 5."),
        (1.8 * c + 32, "'y' = 1.8 × 'c' + 32."),
        ((0.4 * a + 0.6 * c).round(1), "'y' = 0.4 × 'a' + 0.6 × 'c'."),
        (((a + b + c) / 3).round(1), "'y' ≈ 0.333 × 'a' + 0.333 × 'b' + 0.333 × 'c'."),
        (200 - 2 * a, "'y' = −2 × 'a' + 200."),
        (a * b, "'y' = 'a' × 'b'."),
        (a / b**2, "'y' = 'a' / 'b'^2."),
        ((a + b).mask(TABLE.index == 3, 5000), "'y' = 'a' + 'b'."),
        (a + b > 120, "'y' follows from a weighted sum of 'a', 'b'."),
    ],
)
def test_a_derived_target_is_reported_with_its_formula(y, expected):
    (diagnostic,) = diagnose_leakage(TABLE.assign(y=y), "y", None)
    assert expected in diagnostic.message and diagnostic.is_warning


def test_missing_values_and_an_empty_column_do_not_hide_a_sum():
    table = TABLE.assign(y=a + b, a=a.mask(NOISE > 1), c=c.where(NOISE > 2), d=np.nan)
    assert find_target_dependency(table, "y").determinants == ("a", "b")


def test_a_small_difference_of_large_columns():
    start = np.random.default_rng(1).uniform(0, 1e6, 200)
    table = TABLE.drop(columns="a").assign(start=start, end=start + a, y=a)
    assert find_target_dependency(table, "y").coefficients == pytest.approx((-1, 1))


def test_two_nominal_columns_that_decide_the_class_only_together():
    table = (TABLE % 2).assign(y=(a + c) % 2).astype("category")
    dependency = find_target_dependency(table, "y")
    assert (dependency.form, dependency.determinants) == ("lookup", ("a", "c"))


@pytest.mark.parametrize("y", [a + b + 5 * NOISE, a + b + 10 * NOISE > 120, NOISE, NOISE > 0])
def test_a_good_predictor_is_no_leak(y):
    assert find_target_dependency(TABLE.assign(y=y), "y") is None


def test_shared_extreme_rows_are_no_formula():
    scale = np.where(TABLE.index < 10, 1e6 * (TABLE.index + 1), 0)
    assert find_target_dependency(TABLE.assign(a=a + scale, y=30 * NOISE + scale), "y") is None


@pytest.mark.parametrize("seed", range(10))
def test_many_columns_and_few_rows_give_only_the_true_formula(seed):
    table = pd.DataFrame(np.random.default_rng(seed).normal(size=(40, 300))).rename(columns=str)
    assert find_target_dependency(table, "0") is None
    assert find_target_dependency(table.assign(y=table["7"] + table["250"]), "y").determinants == ("7", "250")


@pytest.mark.parametrize("seed", range(20))
def test_degenerate_tables_raise_nothing(seed):
    rng = np.random.default_rng(seed)
    values = [0, 0, 1, -1, 2.5, 1e300, 1e-300, np.nan, 7]
    table = pd.DataFrame(rng.choice(values[: rng.integers(1, 10)], (rng.integers(1, 150), 4)))
    table = table.rename(columns=str).assign(copy=lambda table: table["0"], constant=1)
    assert find_target_dependency(table, "3") is None
    assert all(
        {diagnostic.column, *diagnostic.determinants} == {"0", "copy"}
        for diagnostic in find_attribute_dependencies(table)
    )


def test_a_derived_attribute_is_reported_once():
    (dependency,) = find_attribute_dependencies(TABLE.assign(total=a + b))
    assert (dependency.column, dependency.determinants) == ("total", ("a", "b"))
    assert find_attribute_dependencies(TABLE) == []
