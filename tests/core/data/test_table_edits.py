import numpy as np
import pandas as pd
import pytest

from core import InputError
from core.data.table_edits import edit_table, format_numbers

TABLE = pd.DataFrame({"x": [1, 2, 3], "c": pd.Categorical(["b", "a", "b"], ["b", "a"])})


def test_changes_additions_and_deletions_apply_together():
    edited = edit_table(TABLE, {2: {"x": 3.5}}, [{"x": 9, "c": " new "}, {}], [0])
    assert edited.to_dict("list") == {"x": [2, 3.5, 9], "c": ["a", "b", "new"]}
    assert list(edited.c.cat.categories) == ["b", "a", "new"]
    assert TABLE.x.tolist() == [1, 2, 3]


def test_an_emptied_cell_is_missing():
    edited = edit_table(TABLE, {0: {"x": None, "c": ""}, 1: {"c": "?", "x": np.inf}}, [], [])
    assert edited.isna().sum().tolist() == [2, 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("3,25", 3.25), (" 3.25 ", 3.25), ("1.234", 1.234), ("0,125", 0.125), ("1.234,5", 1234.5), ("−2", -2)],
)
def test_an_entered_number_may_use_either_decimal_mark(text, expected):
    assert edit_table(TABLE, {0: {"x": text}}, [{"x": text}], []).x.tolist() == [expected, 2, 3, expected]


@pytest.mark.parametrize(("text", "message"), [("abc", "not a number"), ("1,234", "1234 or 1.234")])
def test_an_entered_number_is_never_dropped_or_guessed(text, message):
    with pytest.raises(InputError, match=message):
        edit_table(TABLE, {0: {"x": text}}, [], [])


def test_formatted_numbers_parse_back_exactly():
    rng = np.random.default_rng(0)
    numbers = pd.Series([*rng.normal(size=30) * 10.0 ** rng.integers(-30, 30, 30), 1.234, 5, np.nan])
    changed = {row: {"x": text} for row, text in enumerate(format_numbers(numbers))}
    edited = edit_table(pd.DataFrame({"x": np.zeros(len(numbers))}), changed, [], [])
    np.testing.assert_array_equal(edited.x, numbers)


def test_the_last_row_cannot_be_deleted():
    with pytest.raises(InputError, match="at least one row"):
        edit_table(TABLE, {}, [], [0, 1, 2])


def test_a_corrected_typo_is_no_longer_a_category():
    assert list(edit_table(TABLE, {1: {"c": "b"}}, [], []).c.cat.categories) == ["b"]
