"""Every second table is read as the first was, on every interface."""

import io
import runpy

import pytest

import core
from core.cli import main
from core.data.reading import ReadingWarning
from core.export.python_script import generate_python_script, list_tables_to_save
from core.export.tables import to_arff
from core.setup import ModelSetup, Setup, StepSetup
from core.sharing.setup_file import read_setup_file, write_setup_file
from core.study.comparison import Comparison
from core.study.diagnostics import collect_diagnostics
from core.study.evaluator import evaluate_model
from core.study.source import SourceFile, read_file_source
from core.study.study import Study

TRAINING = "income,rich\n1.200.300,yes\n" + "".join(
    f"{n}1.500,{'yes' if n > 50 else 'no'}\n" for n in range(10, 90)
)
TEST = "income,rich\n96.769,no\n828.753,Yes.\n986.823,Yes.\n227.273,no\n"


def open_text(name, text):
    return read_file_source(SourceFile(name, text.encode()))


def create_study(**choices):
    second = open_text("test.csv", TEST)
    setup = Setup("own:train.csv", test_table="own:test.csv", **choices)
    return Study(setup, open_text("train.csv", TRAINING), others={"test.csv": second}, test=second)


def get_accuracy(study):
    return evaluate_model(study, ModelSetup("OneR")).accuracy


def test_a_test_file_is_read_as_the_training_file_and_only_its_merges_are_reported():
    study = create_study(validation="test_table")
    assert get_accuracy(study) == 1
    messages = [diagnostic.message for diagnostic in collect_diagnostics(study)]
    assert any("'Yes.' to 'yes'" in message for message in messages)
    assert not any("thousands" in message for message in messages)


def test_an_appended_file_is_read_as_the_first():
    study = create_study(steps=(StepSetup("append"),))
    assert study.table[-2:].to_numpy().tolist() == [[986_823, "yes"], [227_273, "no"]]
    assert not any("thousands" in diagnostic.message for diagnostic in collect_diagnostics(study))
    exact = create_study(steps=(StepSetup("append", (("matching", "exact"),)),))
    assert exact.table[-2:].to_numpy().tolist() == [[986.823, "Yes."], [227.273, "no"]]


def test_the_command_line_reads_the_test_file_as_the_training_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_text(TRAINING)
    (tmp_path / "test.csv").write_text(TEST)
    assert main(["compare", "train.csv", "--test", "test.csv", "--model", "OneR", "--json"]) == 0
    output = capsys.readouterr()
    assert '"correct": 4' in output.out and "thousands" not in output.err


def test_the_library_rejects_a_test_table_whose_decimal_mark_was_guessed_otherwise():
    table = core.read_table(io.BytesIO(TRAINING.encode()))
    with pytest.warns(ReadingWarning):
        guessed = core.read_table(io.BytesIO(TEST.encode()))
    with pytest.raises(core.InputError, match="like=table"):
        core.compare(table, [core.OneR()], test=guessed)
    test = core.read_table(io.BytesIO(TEST.encode()), like=table)
    assert core.compare(table, [core.OneR()], test=test).entries[0].result.accuracy == 1


@pytest.mark.parametrize("is_edited", [False, True])
def test_the_exported_script_reads_the_test_file_alike(is_edited, tmp_path, monkeypatch):
    study = create_study(validation="test_table")
    if is_edited:
        study = Study(study.setup, study.source.with_edited_table(study.source.table[1:]), test=study.test)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_text(TRAINING)
    (tmp_path / "test.csv").write_text(TEST)
    for name, source in list_tables_to_save(study).items():
        (tmp_path / name).write_bytes(to_arff(source.table))
    (tmp_path / "script.py").write_text(generate_python_script(Comparison.run(study, [ModelSetup("OneR")])))
    assert runpy.run_path("script.py")["comparison"].entries[0].result.accuracy == 1


def test_a_setup_file_stores_the_test_table_as_it_was_used():
    study = create_study(validation="test_table")
    opened = read_setup_file(
        write_setup_file(study.setup, {"own:train.csv": study.source, "own:test.csv": study.test})
    )
    training, test = opened.tables.values()
    assert get_accuracy(Study(opened.shared.setup, training, test=test)) == 1
