import gc
import random
import weakref
from time import monotonic

import pandas as pd
import pytest

from core.data.reading import ReadOptions
from core.setup import Setup
from core.study import workspace
from core.study.source import Source, SourceFile
from core.study.workspace import UndoHistory, Workspace


def create_workspace(seed=1, **tables):
    return Workspace(Setup(seed=seed), frozendict(tables))


def create_source(byte_count):
    return Source("t", pd.DataFrame({"c": [0]}), "c", {}, file=SourceFile("t", bytes(byte_count)))


def test_undo_and_redo_agree_with_two_stacks():
    rng, history = random.Random(0), UndoHistory()
    past, future = [0], []
    history.record(create_workspace(0))
    for _ in range(300):
        action = rng.choice(["record", "undo", "redo"])
        if action == "record":
            history.record(create_workspace(seed := rng.randrange(4)))
            if seed != past[-1]:
                past, future = [*past, seed], []
        elif action == "undo":
            assert (history.move(-1) is not None) == (len(past) > 1)
            future += [past.pop()] if len(past) > 1 else []
        else:
            assert (history.move(1) is not None) == bool(future)
            past += [future.pop()] if future else []
        assert history.peek(0).setup.seed == past[-1]


def test_an_amendment_is_no_step_and_keeps_redo():
    history = UndoHistory()
    for seed in 1, 2:
        history.record(create_workspace(seed))
    history.move(-1)
    history.amend(create_workspace(1), create_workspace(3))
    history.record(create_workspace(3))
    assert (history.peek(-1), history.peek(1)) == (None, create_workspace(2))


def test_the_number_of_steps_is_limited():
    history = UndoHistory()
    for seed in range(250):
        history.record(create_workspace(seed))
    assert (history.peek(-200).setup.seed, history.peek(-201)) == (49, None)


@pytest.mark.parametrize(("byte_count", "is_retained"), [(1_000, True), (21 << 20, False)])
def test_a_large_closed_table_is_freed_after_its_timeout(monkeypatch, byte_count, is_retained):
    history, source = UndoHistory(), create_source(byte_count)
    reference = weakref.ref(source)
    for entry in create_workspace(1), create_workspace(2, t=source), create_workspace(3):
        history.record(entry)
    del source, entry
    workspace.prune_histories()
    assert history.peek(-1).tables["t"] is reference()

    monkeypatch.setattr(workspace, "monotonic", lambda: monotonic() + 121)
    workspace.prune_histories()
    gc.collect()
    assert (reference() is not None) == is_retained
    assert (history.peek(0).setup.seed, history.peek(-1).setup.seed) == (3, 2 if is_retained else 1)


def test_the_edits_of_an_open_table_do_not_count_its_file_again(monkeypatch):
    history, source = UndoHistory(), create_source(21 << 20)
    for version in source, source.with_edited_table(source.table), source.with_edited_table(source.table):
        history.record(create_workspace(t=version))
    monkeypatch.setattr(workspace, "monotonic", lambda: monotonic() + 121)
    history.prune()
    assert history.peek(-2).tables["t"] is source


def test_each_sheet_keeps_its_reading_options():
    file = SourceFile("book.xlsx", b"", ReadOptions(types=(("code", "category"),)))
    second = file.select_sheet("B", "A")
    assert second.options == ReadOptions(sheet="B")
    assert second.select_sheet("A", "B").options == ReadOptions(sheet="A", types=(("code", "category"),))
