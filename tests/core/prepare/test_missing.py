import numpy as np
import pandas as pd
import pytest

from core.prepare.imputation import FillMissing

X = pd.DataFrame({"n": [1, 1, 4, None, 10, None], "c": pd.Categorical(["a", "b", "b", None, "a", "b"])})
y = pd.Series(["p", "p", "p", "p", "q", "q"])


@pytest.mark.parametrize(
    ("method", "number", "category"),
    [("mean", 4, "b"), ("median", 2.5, "b"), ("mode", 1, "b"), ("constant", 0, "unknown")],
)
def test_one_value_is_imputed_everywhere(method, number, category):
    filled = FillMissing(method=method).fit_transform(X)
    assert filled["n"].tolist() == [1, 1, 4, number, 10, number]
    assert filled["c"].tolist() == ["a", "b", "b", category, "a", "b"]


def test_the_class_mean_is_for_training_rows_only():
    step = FillMissing(method="class_mean")
    assert step.fit_transform(X, y)["n"].tolist() == [1, 1, 4, 2, 10, 10]
    assert step.transform(X)["n"].tolist() == [1, 1, 4, 4, 10, 4]
    assert step.working().loc["n"].tolist() == [2, 4, 2, 10]


def test_a_class_with_no_known_value_and_a_row_with_no_class_take_the_overall_mean():
    filled = FillMissing(method="class_mean").fit_transform(X, ["p", "p", "p", None, "p", "q"])
    assert filled["n"].tolist() == [1, 1, 4, 4, 10, 4]


def test_random_values_come_from_the_training_rows():
    step = FillMissing(method="random").fit(X)
    filled = step.transform(pd.DataFrame({"n": [99] + [None] * 200, "c": None}))
    assert set(filled["n"][1:]) == {1, 4, 10}
    assert set(filled["c"]) == {"a", "b"}


@pytest.mark.parametrize("column", ["kind", "weight"])
def test_a_tree_imputes_from_the_other_columns(column):
    table = pd.DataFrame({"kind": ["cat", "cow"] * 20, "weight": [4.0, 600.0] * 20})
    incomplete = table.copy()
    incomplete.loc[[0, 1], column] = np.nan
    assert FillMissing(method="model").fit_transform(incomplete)[column].tolist() == table[column].tolist()
