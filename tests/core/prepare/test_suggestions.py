import pandas as pd
import pytest

import core
from core.prepare.catalogue import make_step
from core.prepare.preparation import Preparation
from core.prepare.suggestions import suggest_steps


def suggest_for_table(table):
    return suggest_steps(Preparation([], table, table.columns[-1]).result, table)


@pytest.mark.parametrize("name", ["titanic", "labor", "cpu", "credit-g", "weather"])
def test_every_suggested_step_runs_and_changes_the_table(name):
    table = core.load_dataset(name)
    candidates = suggest_for_table(table)
    assert candidates
    for suggestion in candidates:
        stage = Preparation(
            [make_step(suggestion.key, suggestion.settings)], table, table.columns[-1]
        ).stages[0]
        assert not stage.after.table.equals(stage.before.table), suggestion


def test_cleaning_is_suggested_first():
    table = pd.DataFrame({"same": 1, "x": [n**1.5 for n in range(200)], "y": ["p", "q"] * 100})
    table.loc[:2, "x"] = None
    first, second, *_ = suggest_for_table(table)
    assert (first.key, first.settings) == ("choose_columns", {"columns": ("same",)})
    assert (second.key, second.column, second.count) == ("drop_missing", "x", 3)
