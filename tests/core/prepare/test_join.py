"""The default key of a join, keys that are not in use, and values that are spelled differently."""

import numpy as np
import pandas as pd
import pytest

import core
from core.prepare.catalogue import make_step
from core.prepare.preparation import Preparation

PUPILS = pd.DataFrame(
    {
        "pupil no": range(1001, 1041),
        "average": [55, 60, 65, 70] * 10,
        "city": ["Van", "Van", "Muş", "Bolu"] * 10,
        "passed": ["no", "no", "yes", "yes"] * 10,
    }
)
GRANTS = pd.DataFrame({"pupil no": [1003, 1001, 1040], "average": [65, 55, 70], "grant": [100, 200, 300]})
JOIN = ("join", {})


def prepare(table, second, *steps, unused=(), **other_tables):
    built = [make_step(*step) for step in steps or [JOIN]]
    tables = {"second": pd.DataFrame(second), **other_tables}
    table = pd.DataFrame(table)
    return Preparation(
        built, table.drop(columns=list(unused)), table.columns[-1], tables, unused=table[list(unused)]
    )


def get_grants(table):
    return table["grant"].dropna().to_dict()


@pytest.mark.parametrize("unused", [(), ["pupil no"]])
def test_the_identifier_is_preferred_to_a_mark_that_matches_more_rows(unused):
    table = prepare(PUPILS, GRANTS, unused=unused).result.table
    assert get_grants(table) == {0: 200, 2: 100, 39: 300}
    assert ("pupil no" in table) == (not unused)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (PUPILS, GRANTS.rename(columns={"pupil no": "recipient"})),
        (PUPILS, GRANTS.drop(columns="pupil no")),
        (PUPILS, {"student id": [1, 2], "city": ["Van", "Muş"], "grant": [5, 6]}),
        (PUPILS, {"city": ["Van", "Muş"], "student id": [1, 2], "grant": [5, 6]}),
        (PUPILS.rename(columns={"average": "post code"}), {"who": ["a"], "post code": [55], "grant": [5]}),
        ({"row": [1, 2, 3], "y": list("aba")}, {"row": [1, 2], "grant": [5, 6]}),
        (
            {"no": [1, 2, 3], "age": [7, 8, 9], "y": list("aba")},
            {"no": [1, 2], "age": [9, 7], "grant": [5, 6]},
        ),
        ({"name": ["Ali", "Ali", "Ece", "Can"], "y": list("abab")}, {"name": ["Ali"], "grant": [5]}),
    ],
)
def test_no_default_key_pairs_unrelated_rows(first, second):
    with pytest.raises(core.InputError, match="shares no identifier"):
        prepare(first, second)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (PUPILS, {"city": ["Van", "Muş"], "size": [5, 6]}, ("city",)),
        ({"year": [2020, 2021] * 3, "y": list("ababab")}, {"year": [2020, 2021], "rate": [5, 6]}, ("year",)),
        ({"shop id": [7, 7, 9], "y": list("aba")}, {"shop id": [7, 9], "post code": [5, 6]}, ("shop id",)),
        (
            {"no": [1, 2, 3], "name": ["Ali", "Ece", "Can"], "y": list("aba")},
            {"no": [1, 2], "name": ["Can", "Ali"], "grant": [5, 6]},
            ("name",),
        ),
        (
            {"name": ["Ali", "Ali", "Ece"], "surname": ["Ak", "Su", "Ak"], "y": list("aba")},
            {"name": ["Ali"], "surname": ["Su"], "grant": [5]},
            ("name", "surname"),
        ),
    ],
)
def test_default_key(first, second, expected):
    assert prepare(first, second).stages[0].step.settings_.keys == expected


def test_keys_match_in_any_spelling_and_the_matches_are_recorded():
    first, second = {"code": ["001", "002", "Ali"], "y": list("aba")}, {"code": ["1", "ALI"], "grant": [5, 6]}
    preparation = prepare(first, second)
    assert get_grants(preparation.result.table) == {0: 5, 2: 6}
    merged = preparation.stages[0].step.merged_
    assert [(value.second_value, value.first_value) for value in merged] == [("1", "001"), ("ALI", "Ali")]
    assert get_grants(prepare(first, second, ("join", {"matching": "exact"})).result.table) == {}


def test_two_identifiers_that_look_alike_do_not_share_a_row():
    preparation = prepare({"id": ["01", "1", "x"], "y": list("aba")}, {"id": ["1"], "grant": [5]})
    assert get_grants(preparation.result.table) == {1: 5}


def test_a_join_inside_the_folds_finds_the_keys_of_held_out_rows():
    preparation = prepare(PUPILS, GRANTS, ("normalise", {}), JOIN, unused=["pupil no"])
    steps = preparation.in_fold.fit(preparation.X[5:20], preparation.y[5:20])
    assert get_grants(steps.transform(preparation.X.iloc[[39, 2, 1]])) == {39: 300, 2: 100}


def test_appended_rows_bring_their_keys():
    more = pd.DataFrame({"Pupil No": [2000], "average": [60], "city": ["VAN"], "passed": ["Yes."]})
    steps = ("append", {"table": "more", "add_columns": True}), JOIN
    grants = {"pupil no": [2000, 1002], "grant": [7, 8]}
    table = prepare(PUPILS, grants, *steps, unused=["pupil no"], more=more).result.table
    assert get_grants(table) == {1: 8, 40: 7}
    assert table.loc[40].to_dict() == {"average": 60, "city": "Van", "grant": 7, "passed": "yes"}


def test_a_test_set_is_joined_on_its_own_keys():
    def get_test_grants(test):
        options = {"left_out": ["pupil no"], "steps": [JOIN], "others": {"grants": GRANTS}, "test": test}
        return core.compare(PUPILS, [core.ZeroR()], **options).study.test_table.encoded_dataset.X["grant"]

    np.testing.assert_array_equal(get_test_grants(PUPILS.iloc[[39, 5, 0]]), [300, np.nan, 200])
    with pytest.raises(core.InputError, match="no column 'pupil no'"):
        get_test_grants(PUPILS.drop(columns="pupil no"))


def test_a_join_agrees_with_pandas_merge():
    generator = np.random.default_rng(1)
    for _ in range(10):
        first = pd.DataFrame(
            {"a": generator.choice([1, 2, 3, np.nan], 30), "b": generator.choice(list("pqr"), 30)}
        )
        second = first.dropna().drop_duplicates().sample(frac=0.6, random_state=1)
        second["grant"] = generator.random(len(second))
        joined = prepare(first.assign(y=0), second, ("join", {"keys": ["a", "b"]})).result.table
        np.testing.assert_array_equal(joined["grant"], first.merge(second, how="left")["grant"])
