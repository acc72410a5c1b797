import json
import shlex
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from core.cli import main

ROWS = [f"{20 + 3 * index},{'no' if index < 6 else 'yes'}" for index in range(12)]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run_command(line):
        try:
            code = main(["compare", "--model", "OneR", "--json", *shlex.split(line)])
        except SystemExit as exit:
            code = exit.code
        out, err = capsys.readouterr()
        return code, json.loads(out) if code == 0 else None, err

    return run_command


def write_lines(name, *lines):
    Path(name).write_text("\n".join(lines) + "\n")


def test_a_truncated_line_is_rejected_with_the_flag_that_skips_it(run):
    write_lines("t.csv", "age,c", *ROWS[:4], "61", *ROWS[4:])
    code, _, err = run("t.csv")
    assert code == 1 and "Line 6 " in err and "--skip-bad-lines" in err
    _, result, err = run("t.csv --skip-bad-lines --test t.csv")
    assert result["rows"] == result["models"][0]["tested"] == 12 and "from line 6" in err


def test_a_missing_code_warning_gives_the_flags_that_apply_it(run):
    write_lines("t.csv", "my age,c", *ROWS, "-200,no", "-200,yes")
    flags = run("t.csv")[2].partition("pass ")[2].splitlines()[0]
    assert flags == "--missing-code 'my age=-200'"
    for options in flags, "--missing -200":
        err = run(f"t.csv {options}")[2]
        assert "Read '-200' as missing in 2 cells" in err and "looks like a code" not in err


def test_layout_and_type_flags(run):
    rows = (f"{index},5:{index % 2}" for index in range(12))
    Path("t.txt").write_bytes("\n".join(["x:y", "yaş:sınıf", "0:1", *rows]).encode("cp857"))
    flags = "--encoding cp857 --separator : --decimal , --header-row 2 --header-row-count 2"
    _, result, _ = run(
        f"t.txt {flags} --type sınıf=category --date-order day-first --century-start 1900 --no-tidy"
    )
    assert (result["rows"], result["columns"], result["target"], result["classes"]) == (
        12,
        ["yaş"],
        "sınıf",
        ["0", "1"],
    )


def test_sheets_and_members_of_the_training_and_test_files(run):
    with xlsxwriter.Workbook("book.xlsx") as book:
        for name, rows in {"all": ROWS * 2, "train": ROWS, "test": ROWS[:3]}.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(["age,c", *rows]):
                sheet.write_row(index, 0, row.split(","))
    with zipfile.ZipFile("data.zip", "w") as archive:
        archive.write("book.xlsx")
        archive.writestr("other.csv", "x,y\n" * 9000)
    for line in (
        "book.xlsx --sheet train --test book.xlsx --test-sheet test",
        "data.zip --member book.xlsx --sheet train --test data.zip --test-member book.xlsx --test-sheet test",
    ):
        result = run(line)[1]
        assert (result["rows"], result["models"][0]["tested"]) == (12, 3)


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        ("--type age", 2, "must be a column name"),
        ("--type age=int", 1, "cannot be 'int'"),
        ("--missing-code age=x", 1, "missing_codes"),
        ("--separator ab", 1, "separator cannot be"),
        ("--test-sheet a", 1, "only with --test"),
        ("--separator tab", 0, "do not apply to a built-in dataset"),
    ],
)
def test_unusable_flags_are_reported(run, flags, code, message):
    actual_code, _, err = run(f"iris {flags}")
    assert actual_code == code and message in err
