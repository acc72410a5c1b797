import numpy as np
import pandas as pd
import pytest

import core
from core.data.duplicates import duplicate_rows, find_copies, may_have_copies
from core.data.encoding import encode_table
from tests.sweeps import TABLES_WITHOUT_COPIES


def make_table(seed, row_count, column_count, value_count):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.integers(value_count, size=(row_count, column_count))).rename(columns=str)
    return table.assign(y=rng.integers(2, size=row_count))


@pytest.mark.parametrize("seed", range(5))
def test_repeats_are_those_of_pandas(seed):
    table = make_table(seed, 300, 4, 3).astype(float).replace(2, np.nan)
    assert duplicate_rows(table).rows.tolist() == np.flatnonzero(table.duplicated()).tolist()


@pytest.mark.parametrize("name", TABLES_WITHOUT_COPIES)
def test_no_built_in_dataset_has_copies(name):
    table = core.load_dataset(name)
    assert find_copies(table, table.columns[-1]) is None


@pytest.mark.parametrize("shape", [(4, 1, 2), (30, 3, 3), (200, 2, 2), (200, 5, 3), (1000, 8, 2)])
def test_independent_rows_of_few_values_are_equal_by_chance(shape):
    tables = [make_table(seed, *shape) for seed in range(10)]
    assert not any(find_copies(table, "y") for table in tables)
    assert not any(find_copies(table.assign(hours=range(len(table))), "y") for table in tables)


@pytest.mark.parametrize("seed", range(5))
def test_correlated_answers_are_equal_by_chance(seed):
    rng = np.random.default_rng(seed)
    mood = rng.normal(size=(300, 1))
    table = pd.DataFrame(np.clip(np.round(mood + rng.normal(2, 0.5, (300, 6))), 0, 4))
    assert table.duplicated().mean() > 0.15
    assert find_copies(table.assign(y=mood[:, 0] > 0), "y") is None


def test_one_hot_columns_do_not_make_equal_rows_copies():
    table = core.load_dataset("titanic-study").sample(150, random_state=0)
    assert find_copies(pd.get_dummies(table.iloc[:, :-1]).assign(y=table.iloc[:, -1]), "y") is None


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_copies_are_grouped_with_their_originals(seed):
    originals = np.random.default_rng(seed).integers(60, size=150)
    table = make_table(seed, 60, 8, 5).iloc[originals]
    assert find_copies(table, "y").groups.tolist() == pd.factorize(originals)[0].tolist()


def test_copies_may_differ_in_identifiers_but_not_in_the_target():
    table = pd.concat([make_table(0, 40, 8, 5)] * 2)
    labelled = table.assign(ref=range(500, 580), name=[f"n{number}" for number in range(80)])
    copies = find_copies(labelled, "y")
    assert (copies.count, copies.ignored_columns) == (40, ("ref", "name"))
    assert find_copies(table.assign(y=range(80)), "y") is None


def test_blank_rows_are_no_copies():
    table = make_table(0, 60, 8, 5).astype(float)
    table.iloc[::5, :-1] = np.nan
    assert find_copies(table, "y") is None


def test_one_continuous_attribute_is_enough():
    table = make_table(0, 100, 1, 2).assign(x=np.random.default_rng(0).normal(size=100))
    assert find_copies(pd.concat([table, table.iloc[::4]]), "y").count == 25


def test_a_repeated_table_of_few_values_groups_only_the_copies():
    table = make_table(0, 200, 4, 2)
    copies = find_copies(pd.concat([table] * 3).sample(frac=1, random_state=0), "y")
    assert np.bincount(copies.groups).tolist() == [3] * 200


def test_a_pasted_block_is_found_among_rows_that_are_equal_by_chance():
    table = make_table(0, 200, 4, 3)
    copies = find_copies(pd.concat([table, table.iloc[50:120]]), "y")
    assert copies.groups.tolist() == [*range(200), *range(50, 120)]


def test_a_few_copies_cannot_inflate_a_score():
    table = make_table(0, 200, 8, 5)
    assert find_copies(pd.concat([table, table.iloc[:5]]), "y") is None  # 10 of 205 rows
    assert find_copies(pd.concat([table, table.iloc[:6]]), "y").count == 6  # 12 of 206 rows


def test_the_quick_screen_clears_only_tables_without_copies():
    rng, outcomes = np.random.default_rng(0), set()
    for copy_count in range(0, 60, 3):
        table = pd.DataFrame(rng.integers(0, 30, (200, 5)), columns=[*"abcde"]).mask(
            rng.random((200, 5)) < 0.05
        )
        table = pd.concat([table, table.head(copy_count)], ignore_index=True).assign(
            id=lambda rows: rows.index
        )
        is_possible = may_have_copies(encode_table(table.drop(columns="e")).cells.codes)
        outcomes.add((is_possible, find_copies(table, "e") is not None))
    assert (False, True) not in outcomes
    assert {(False, False), (True, True)} <= outcomes
