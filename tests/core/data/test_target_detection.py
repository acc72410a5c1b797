import numpy as np
import pandas as pd
import pytest

from core.data.target_detection import find_default_target


def test_the_default_target_is_the_last_column_that_could_be_predicted():
    day = pd.to_datetime(["2024-01-01", "2024-01-02"])
    table = pd.DataFrame(
        {"a": [1, 2], "b": ["y", "n"], "year": 2024, "id": [7, 8], "day": day, "gap": np.nan}
    )
    assert find_default_target(table, {"id"}) == "b"
    assert find_default_target(table[:1], {"id"}) == "year"
    assert find_default_target(table[["day", "gap"]], ()) == "gap"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Survived", "Pclass", "Port"], "Survived"),
        (["survived", "class", "alone"], "survived"),
        (["class", "cap", "habitat"], "class"),
        (["is_fraud", "amount", "shop"], "is_fraud"),
        (["SINIF", "boy", "kilo"], "SINIF"),
        (["y", "x1", "x2"], "y"),
        (["x", "y", "price"], "price"),
        (["work class", "classroom", "income"], "income"),
    ],
)
def test_a_column_named_like_a_target_comes_before_the_last(names, expected):
    assert find_default_target(pd.DataFrame({name: [0, 1] for name in names}), ()) == expected


def test_an_arff_files_last_attribute_is_overridden_only_by_one_named_class():
    table = pd.DataFrame({"outcome": [0, 1], "lesion": [0, 1]})
    assert find_default_target(table, (), is_arff=True) == "lesion"
    assert find_default_target(table.rename(columns={"outcome": "Class"}), (), is_arff=True) == "Class"


@pytest.mark.parametrize("name", ["remark", "label"])
def test_an_almost_empty_column_is_never_the_default_target(name):
    table = pd.DataFrame({"size": range(20), "kind": ["a", "b"] * 10, name: ["x", "y", *[None] * 18]})
    assert find_default_target(table, ()) == "kind"
