"""Steps that learn nothing: rows, columns, categories and second tables."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, load_dataset
from core.prepare.catalogue import make_step
from core.prepare.preparation import Preparation

TABLE = pd.DataFrame(
    {"a": [1, 2, 2, None], "b": [4, 0, 0, 8], "il": ["x", "y", "y", None], "class": ["p", "q", "q", "p"]}
)


def apply_step(key, second=None, table=TABLE, **settings):
    tables = {} if second is None else {"more": pd.DataFrame(second)}
    return Preparation([make_step(key, settings)], table, table.columns[-1], tables).result.table


def to_list(values):
    return [None if pd.isna(value) else value for value in values]


@pytest.mark.parametrize(
    ("key", "settings", "rows"),
    [
        ("drop_missing", {}, [0, 1, 2]),
        ("drop_missing", {"columns": ["b"]}, [0, 1, 2, 3]),
        ("duplicates", {}, [0, 1, 3]),
        ("duplicates", {"columns": ["class"]}, [0, 1]),
        ("filter", {"column": "a", "comparison": "ne", "number": 1}, [1, 2]),
        ("filter", {"column": "b", "comparison": "le", "number": 0}, [1, 2]),
        ("filter", {"column": "class", "categories": ["p"]}, [0, 3]),
        ("filter", {"column": "il", "match": "not_in", "categories": ["y"]}, [0]),
    ],
)
def test_retained_rows(key, settings, rows):
    assert apply_step(key, **settings).index.tolist() == rows


def test_a_stratified_sample_keeps_the_class_distribution_and_the_row_order():
    table = load_dataset("credit-g")
    sample = apply_step("sample", table=table, method="stratified", percent=10)
    assert sample["class"].value_counts().tolist() == [70, 30]
    assert sample.index.is_monotonic_increasing and sample.index.is_unique
    assert not sample.equals(apply_step("sample", table=table, method="stratified", percent=10, seed=2))


def test_dividing_by_zero_gives_a_missing_value():
    assert to_list(apply_step("new_column", method="truediv")["a ÷ b"]) == [0.25, None, None, None]


@pytest.mark.parametrize(
    ("method", "columns", "merged"),
    [
        ("sum", ["a", "b"], [5, 2, 2, None]),
        ("mean", ["a", "b"], [2.5, 1, 1, None]),
        ("first", ["a", "b"], [1, 2, 2, 8]),
        ("first", ["il", "b"], ["x", "y", "y", "8"]),
        ("combination", ["il", "b"], ["x & 4", "y & 0", "y & 0", None]),
    ],
)
def test_merged_columns(method, columns, merged):
    table = apply_step("merge_columns", method=method, columns=columns, name="m")
    assert to_list(table["m"]) == merged
    assert not set(columns) & set(table)


def test_categories_with_one_name_become_one():
    grouped = apply_step("group_categories", column="b", names={"4": "some", "8": "some"})["b"]
    assert grouped.tolist() == ["some", "0", "0", "some"]
    assert grouped.cat.categories.tolist() == ["0", "some"]


def test_identifiers_are_dropped_by_default():
    table = apply_step("choose_columns", table=load_dataset("titanic", all_columns=True))
    assert list(table) == list(load_dataset("titanic"))


def test_append_matches_columns_by_name():
    table = apply_step("append", {"class": ["r"], "İL": ["z"], "a": ["7"], "extra": [1]})
    assert list(table) == list(TABLE)
    assert to_list(table.loc[4]) == [7, None, "z", "r"]
    assert table["class"].cat.categories.tolist() == ["p", "q", "r"]
    assert to_list(apply_step("append", {"a": [7], "extra": ["e"]}, add_columns=True)["extra"]) == [
        None
    ] * 4 + ["e"]


def test_appending_the_same_rows_is_rejected_but_different_rows_that_look_alike_are_not():
    titanic = load_dataset("titanic")
    with pytest.raises(InputError, match="891 of the 891 rows"):
        apply_step("append", titanic, table=titanic)
    assert len(apply_step("append", titanic, table=titanic, repeats="skip")) == 891
    assert len(apply_step("append", titanic, table=titanic, repeats="add")) == 1782
    for table in titanic, load_dataset("titanic-study"), load_dataset("vote"):
        assert len(apply_step("append", table[300:], table=table[:300])) == len(table)


def test_join_brings_no_copy_of_a_renamed_target():
    steps = [make_step("rename", {"names": {"class": "outcome"}}), make_step("normalise"), make_step("join")]
    preparation = Preparation(steps, TABLE, "class", {"more": pd.DataFrame({"il": ["x"], "class": ["p"]})})
    assert list(preparation.result.X) == ["a", "b", "il"]
    assert list(preparation.in_fold.fit_transform(preparation.X, preparation.y)) == ["a", "b", "il"]


def test_join_matches_no_missing_key_and_brings_no_copy_of_the_target():
    second = {"il": ["y", "w", None], "size": [5, 6, 7], "b": [1, 2, 3], "Class": ["q", "p", "p"]}
    table = apply_step("join", second, keys=["il"])
    assert list(table) == ["a", "b", "il", "size", "b (more)", "class"]
    assert to_list(table["size"]) == [None, 5, 5, None]
    assert apply_step("join", second, keys=["il"], method="drop").index.tolist() == [1, 2]


def test_join_matches_numbers_to_categories_and_on_several_keys():
    table = apply_step("join", {"a": ["2", "2"], "il": ["x", "y"], "n": [1, 2]}, keys=["a", "il"])
    assert table["n"].tolist() == pytest.approx([np.nan, 2, 2, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("key", "settings", "cause"),
    [
        ("join", {"second": {"il": ["x", "x"], "n": [1, 2]}}, "several rows for il = x"),
        ("join", {"second": {"class": ["p"], "n": [1]}, "keys": ["class"]}, "is the target"),
        ("append", {"second": {"a": ["n/a"]}}, "'n/a' in the second table"),
        ("append", {"second": {"other": [1]}}, "shares no column"),
        ("append", {}, "no second table"),
        ("merge_columns", {"columns": ["il", "class"]}, "is the target"),
        ("merge_columns", {"method": "sum", "columns": ["a", "il"]}, "is nominal"),
        ("new_column", {"name": "class"}, "already an attribute"),
        ("rename", {"names": {"a": "b"}}, "would be named 'b'"),
        ("choose_columns", {"columns": ["class"]}, "is the target"),
        ("choose_columns", {"columns": ["a", "b", "il"]}, "no attribute to predict from"),
        ("filter", {"column": "a", "number": 9}, "no instances"),
        ("filter", {"column": "il", "categories": ["z"]}, "no value 'z'"),
        ("normalise", {"columns": ["il"]}, "not numeric"),
    ],
)
def test_an_error_names_the_step_and_the_cause(key, settings, cause):
    with pytest.raises(InputError, match=f"^Step 1 .*{cause}"):
        apply_step(key, **settings)


def test_long_numeric_keys_stay_apart():
    ids = [1234567890123451, 1234567890123452]
    second = pd.DataFrame({"id": ids[::-1], "size": [2, 1]})
    joined = make_step("join").fit_transform(pd.DataFrame({"id": ids}), tables={"sizes": second})
    assert joined["size"].tolist() == [1, 2]
