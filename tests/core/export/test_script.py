import ast
import runpy
from pathlib import Path

import numpy as np
import pytest

import core
from core.data.reading import ReadOptions
from core.export.python_script import generate_python_script, list_tables_to_save
from core.export.tables import to_arff, to_csv
from core.setup import ModelSetup, Setup, StepSetup, list_comparable_kinds
from core.study.comparison import Comparison
from core.study.source import SourceFile, built_in_source, read_file_source
from core.study.study import Study

MODELS = [ModelSetup("J48", (("min_leaf", 3),)), ModelSetup("NaiveBayes", (("smoothing", 0.5),))]


@pytest.fixture(autouse=True)
def temporary_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save_source(name, content, **options):
    Path(name).write_bytes(content)
    return read_file_source(SourceFile(name, content, ReadOptions(**options)))


def check_script(study, models=MODELS):
    """Run the script, and compare every prediction."""
    comparison = Comparison.run(study, models)
    for name, source in list_tables_to_save(study).items():
        Path(name).write_bytes(to_arff(source.table))
    Path("script.py").write_text(script := generate_python_script(comparison), encoding="utf-8")
    again = runpy.run_path("script.py")["comparison"]
    assert len(comparison.entries) == len(models)
    for first, second in zip(comparison.all_entries, again.all_entries, strict=True):
        assert first.name == second.name
        assert np.array_equal(first.result.predicted, second.result.predicted)
        assert first.result.mean_absolute_error == second.result.mean_absolute_error
    return script


@pytest.mark.parametrize(
    "settings",
    [
        {"validation": "repeated", "folds": 3, "repeats": 2, "seed": 5, "left_out": ("Name", "Sex")},
        {"validation": "split", "train_percent": 80, "target": "Embarked"},
        {"folds": 3, "steps": (StepSetup("pca", is_on=False), StepSetup("discretise", (("bins", 3),)))},
    ],
)
def test_the_script_repeats_a_built_in_study(settings, capsys):
    check_script(Study(Setup(**settings), built_in_source("titanic")))
    assert "ZeroR" in capsys.readouterr().out


def test_the_script_repeats_every_regression_model():
    models = [ModelSetup(kind) for kind in list_comparable_kinds(numeric=True)]
    check_script(Study(Setup(folds=3), built_in_source("cpu")), models)


def test_the_script_repeats_an_edited_table():
    iris = built_in_source("iris")
    assert "Iris-flowers-edited.arff" in check_script(
        Study(Setup(), iris.with_edited_table(iris.table.iloc[::2]))
    )


def test_the_script_repeats_reading_options_a_second_table_and_a_test_file():
    table = core.load_dataset("iris")
    first, second, test = (
        save_source(f"{part}.csv", to_csv(table.iloc[part::3]), missing=("0.2",)) for part in range(3)
    )
    setup = Setup(validation="test_table", steps=(StepSetup("append", (("repeats", "add"),)),))
    check_script(Study(setup, first, others={"1.csv": second}, test=test))


@pytest.mark.parametrize("other_name", ["data.csv", "DATA.csv"])
def test_the_script_distinguishes_files_of_one_name(other_name):
    table = core.load_dataset("iris")
    training = save_source("data.csv", to_csv(table.iloc[::3]))
    second, test = (
        read_file_source(SourceFile(other_name, to_csv(table.iloc[start::3]))) for start in (1, 2)
    )
    setup = Setup(validation="test_table", steps=(StepSetup("append", (("repeats", "add"),)),))
    study = Study(setup, training, others={other_name: second}, test=test)
    assert list(list_tables_to_save(study).values()) == [second, test]
    check_script(study)


def test_the_script_distinguishes_two_edits_of_one_table():
    iris = built_in_source("iris")
    training, test = (iris.with_edited_table(iris.table.iloc[start::3]) for start in (0, 1))
    check_script(Study(Setup(validation="test_table"), training, test=test))


def test_users_names_are_only_literals():
    name = "a'''\"\"\"); print(1) # \\"
    table = core.load_dataset("weather").rename(columns={"play": name, "windy": f"{name}2"})
    source = save_source("it's.csv", to_csv(table))
    script = check_script(Study(Setup(left_out=(f"{name}2",)), source))
    literals = {node.value for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Constant)}
    assert {name, f"{name}2", "it's.csv"} <= literals
