import io
import json
import warnings

import numpy as np
import pandas as pd
import pytest

import core
from core.cli import main
from core.setup import Setup
from core.study.diagnostics import collect_diagnostics
from core.study.source import built_in_source
from core.study.study import Study
from tests.sweeps import DATASETS_WITHOUT_COPIES

pytestmark = pytest.mark.filterwarnings("ignore::core.DataWarning")

RNG = np.random.default_rng(0)
SUMMED = pd.DataFrame(RNG.integers(200, size=(60, 3)), columns=["warmth", "walk_ins", "members"]).eval(
    "visitors = walk_ins + members"
)
IRIS = core.load_dataset("iris")
INCONSISTENT_CSV = "height,group\n" + "".join(
    f"{'tall' if row == 7 else 150.5 + row},{'Day' if row == 4 else ['day', 'night'][row * row % 7 % 2]}\n"
    for row in range(60)
)


def get_kinds(diagnostics, severity):
    return [diagnostic.kind for diagnostic in diagnostics if diagnostic.severity == severity]


@pytest.mark.parametrize("name", DATASETS_WITHOUT_COPIES)
def test_a_built_in_dataset_has_only_hints(name):
    diagnostics = collect_diagnostics(Study(Setup(name), built_in_source(name)))
    assert [diagnostic for diagnostic in diagnostics if diagnostic.severity != "hint"] == []


def test_reading_warns_once_and_its_notes_reach_the_results():
    with pytest.warns(core.ReadingWarning, match="'tall'"):
        table = core.read_table(io.BytesIO(INCONSISTENT_CSV.encode()))
    with warnings.catch_warnings(action="error", category=core.DataWarning):
        comparison = core.compare(table, [core.ZeroR()])
        result = core.cross_validate(core.ZeroR(), table.iloc[:, :-1], table.iloc[:, -1])
    assert issubclass(core.ReadingWarning, core.DataWarning)
    assert comparison.diagnostics == result.diagnostics
    assert get_kinds(result.diagnostics, "warning") == ["stray_words"]
    assert get_kinds(result.diagnostics, "info") == ["spellings"]


def test_the_library_warns_of_a_summed_target():
    with pytest.warns(core.DataWarning, match=r"'visitors' = 'walk_ins' \+ 'members'"):
        comparison = core.compare(SUMMED, [core.LinearRegression()])
    assert comparison.diagnostics[0].columns == ("walk_ins", "members")
    with pytest.warns(core.DataWarning, match="Target leakage"):
        core.cross_validate(core.LinearRegression(), SUMMED.to_numpy()[:, :-1], SUMMED.to_numpy()[:, -1])


def test_a_warning_ends_with_its_cause():
    models = [core.LinearRegression()]
    assert core.compare(SUMMED, models, left_out=["members"]).diagnostics == ()
    for first_steps in [], [("normalise", {})]:
        steps = [*first_steps, ("choose_columns", {"columns": ["members"]})]
        assert core.compare(SUMMED, models, steps=steps).diagnostics == ()


def test_rare_classes_identifiers_and_rows_without_a_target():
    labels = IRIS["class"].astype(object).mask(IRIS.index == 0, "typo").mask(IRIS.index > 147)
    table = IRIS.assign(**{"id": range(150), "class": labels}).sample(frac=1, random_state=0)
    diagnostics = core.compare(table, [core.ZeroR()], "class").diagnostics
    assert {"rare_classes", "identifier"} <= set(get_kinds(diagnostics, "warning"))
    assert any(diagnostic.message.endswith("nor scored: 2 of 150.") for diagnostic in diagnostics)


@pytest.mark.parametrize(
    ("name", "shared_count", "is_warned"),
    [("diabetes", 0, False), ("diabetes", 40, True), ("vote", 0, False), ("titanic-study", 0, False)],
)
def test_test_rows_that_are_training_rows(name, shared_count, is_warned):
    table = core.load_dataset(name).sample(frac=1, random_state=0)
    comparison = core.compare(table.iloc[100:], [core.ZeroR()], test=table.iloc[: 100 + shared_count])
    messages = [diagnostic.message for diagnostic in comparison.diagnostics if diagnostic.is_warning]
    assert [message.startswith("40 of 140 ") for message in messages] == [True] * is_warned


def test_a_second_table_reports_merged_values_and_unmatched_rows():
    table = pd.DataFrame({"name": ["Ada", "Bob", "Cem", "Dua"], "y": list("pqpq")})
    grants = pd.DataFrame({"name": ["ada", "Bob", "Cem"], "grant": [1, 2, 3]})
    steps = [("join", {"keys": ["name"]})]
    diagnostics = core.compare(
        table, [core.ZeroR()], steps=steps, others={"grants": grants}, folds=2
    ).diagnostics
    assert [(item.kind, item.table) for item in diagnostics] == [
        ("merged_values", "grants"),
        ("unmatched_rows", "grants"),
    ]


def test_the_command_line_lists_both_files_notes_in_text_json_and_the_report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_text(INCONSISTENT_CSV)
    (tmp_path / "test.csv").write_text("height,group\n100,day\n\n300,night\nheight,group\n120,day\n")
    main(
        ["compare", "train.csv", "--test", "test.csv", "--model", "OneR", "--json", "--report", "report.html"]
    )
    output, errors = capsys.readouterr()
    records = json.loads(output)["diagnostics"]
    assert {("stray_words", None), ("repeated_header", "test.csv")} <= {
        (item["kind"], item["table"]) for item in records
    }
    assert (
        "train.csv: warning: 'height' holds numbers" in errors
        and "test.csv: note: Skipped 1 repeat" in errors
    )
    assert "test.csv: Skipped 1 repeat" in (tmp_path / "report.html").read_text(encoding="utf-8")
