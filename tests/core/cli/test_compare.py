import json
import shlex
import sys
from pathlib import Path

import pandas as pd
import pytest

import core
from core.cli import main
from core.data.reading.limits import MAX_BYTES
from core.export.tables import to_csv


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("iris.csv").write_bytes(to_csv(core.load_dataset("iris")))

    def run_command(line):
        try:
            code = main(["compare", *shlex.split(line)])
        except SystemExit as exit:
            code = exit.code
        return code, *capsys.readouterr()

    return run_command


def test_by_default_four_models_and_the_baseline_predict_the_last_column(run):
    code, out, err = run("iris.csv")
    assert (code, err) == (0, "")
    assert [line.split("  ")[0] for line in out.splitlines()[3:8]] == [
        *("J48", "Naive Bayes", "Logistic", "KStar", "ZeroR")
    ]
    assert out.splitlines()[3].split()[:3] == ["J48", "144", "96.0%"]


def test_an_integer_target_is_nominal_or_numeric(run):
    Path("marks.csv").write_text("midterm,final\n" + "".join(f"{n % 8},{2 * (n % 8)}\n" for n in range(40)))

    def get_classes(options):
        return json.loads(run(f"marks.csv --json {options}")[1])["classes"]

    assert len(get_classes("--model OneR")) == 8
    assert get_classes("--model LinearRegression") is None
    assert get_classes("--target-type numeric") is None
    assert "treated as classes" in run("marks.csv --model LinearRegression --target-type nominal")[2]


@pytest.mark.parametrize(
    "text",
    [
        "tea,jam,rice\njam,,\nrice,tea,\ntea,,\njam,rice,tea\nrice,jam,\n",
        "jam,tea,oats\ntea,rice,jam\noats,jam,tea\nrice,oats,tea\ntea,jam,rice\n",
    ],
)
def test_baskets_are_rejected_unless_read_as_a_table(run, text):
    Path("shop.csv").write_text(text)
    code, _, err = run("shop.csv")
    assert code == 1 and "holds baskets" in err and "--as-table" in err
    assert run("shop.csv --as-table --model ZeroR --training")[0] == 0


def test_the_baseline_alone_is_a_result(run):
    code, out, _ = run("iris.csv --model ZeroR")
    assert code == 0 and "ZeroR" in out.splitlines()[-1] and "33.3%" in out.splitlines()[-1]


def test_a_column_with_target_leakage_is_named_and_can_be_left_out(run):
    table = core.load_dataset("iris")
    table.insert(0, "code", table["class"].cat.rename_categories(["p", "q", "r"]))
    Path("leaky.csv").write_bytes(to_csv(table))
    _, out, err = run("leaky.csv --model J48")
    assert "100.0%" in out and "'code' is 'class' under other labels" in err
    code, out, err = run("leaky.csv --model J48 --leave-out code")
    assert (code, err) == (0, "") and "96.0%" in out
    assert "no column 'cod'" in run("leaky.csv --leave-out cod")[2]
    assert "'class' is the target" in run("leaky.csv --leave-out class")[2]


def test_the_json_has_its_documented_shape(run):
    record = json.loads(run("iris --model J48 --split 66 --json")[1])
    assert (
        " ".join(record)
        == "dataset target classes columns rows validation models failures differences verdict "
        "copies_kept_together diagnostics"
    )
    assert record["validation"] == {"method": "split", "train_percent": 66, "seed": 1}
    tree, baseline = record["models"]
    assert (tree["scheme"], tree["correct"], tree["tested"], tree["baseline"]) == ("trees.J48", 49, 51, False)
    assert tree["confusion"] == [[15, 0, 0], [0, 19, 0], [0, 2, 15]]
    assert tree["by_class"][1] == pytest.approx(
        {
            "class": "Iris-versicolor",
            "rows": 19,
            "precision": 0.905,
            "recall": 1,
            "f_measure": 0.95,
            "roc_area": 0.969,
        },
        abs=5e-4,
    )
    assert (baseline["baseline"], baseline["precision"], baseline["f_measure"]) == (True, None, None)
    assert (record["differences"][0]["test"], record["differences"][0]["significant"]) == ("mcnemar", True)
    manual = (Path(core.__file__).parents[1] / "docs/command-line.md").read_text(encoding="utf-8")
    assert [key for key in (*record, *tree, *record["differences"][0]) if f"`{key}`" not in manual] == []


@pytest.mark.parametrize(
    ("flags", "expected"),
    [("--leave-one-out", 143), ("--training", 147), ("--test iris.csv", 147), ("--repeats 1", 144)],
)
def test_each_validation(run, flags, expected):
    assert json.loads(run(f"iris --model J48 --json {flags}")[1])["models"][0]["correct"] == expected


def test_a_numeric_target_gets_the_regression_models(run):
    record = json.loads(run("cpu --json")[1])
    line = next(model for model in record["models"] if model["kind"] == "LinearRegression")
    assert (record["classes"], line["relative_absolute_error"]) == (None, pytest.approx(0.426943, abs=1e-6))


def test_several_datasets_are_ranked(run):
    record = json.loads(run("iris vote --model J48 --model NaiveBayes --json --report r.html")[1])
    assert record["scores"][1] == pytest.approx([419 / 435, 392 / 435])
    assert record["ranking"]["wins"] == [[0, 1], [0, 0]]
    assert "J48 ranks best over 2 datasets" in Path("r.html").read_text(encoding="utf-8")


def test_the_exports_are_written(run):
    out = run("iris --model J48 --format latex --report r.html --predictions p.csv --fold-scores f.csv")[1]
    assert r"J48 & 144 & 96.0\%" in out
    assert "J48 leads the baseline by 62.7 points" in Path("r.html").read_text(encoding="utf-8")
    assert (len(pd.read_csv("p.csv")), len(pd.read_csv("f.csv"))) == (300, 20)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("absent.csv", "Cannot open absent.csv"),
        ("irs", "use one of: titanic"),
        (".", "Cannot open ."),
        ("groceries", "holds baskets"),
        ("iris --target colour", "no column 'colour'"),
        ("iris --model 'J48 -Z'", "flag '-Z'"),
        ("iris --folds 500", "150 folds or fewer"),
        ("iris --folds many", "--folds"),
        ("iris --split 66 --training", "not allowed with"),
        ("iris --split 66 --folds 5", "--folds goes only"),
        ("iris --test weather", "has no column 'sepallength'"),
        ("iris vote --test iris", "single FILE"),
        ("cpu --model J48", "J48 predicts classes"),
        ("iris.csv --predictions ./iris.csv", "would overwrite"),
        ("iris --report nowhere/r.html", "no folder"),
    ],
)
def test_invalid_input_prints_one_line_and_exits_with_an_error(run, line, message):
    code, out, err = run(line)
    assert (bool(code), out, err.count("\n")) == (True, "", 1)
    assert message in err


def test_a_model_that_cannot_run_fails_the_command_but_not_the_others(run):
    code, out, err = run("iris --model LinearRegression --model J48 --json")
    assert (code, json.loads(out)["models"][0]["correct"]) == (1, 144)
    assert "Linear regression could not run" in err


def test_an_oversize_file_is_rejected_unread(run, monkeypatch):
    with Path("big.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    monkeypatch.setattr(Path, "open", None)
    assert "larger than the limit" in run("big.csv")[2]


def test_warnings_go_to_stderr(run):
    Path("doubt.csv").write_text("x,y\n" + "1,a\n2,b\n" * 30 + "oops,a\n")
    _, out, err = run("doubt.csv --model J48 --json")
    assert "'oops'" in err
    assert json.loads(out)["rows"] == 61


@pytest.mark.parametrize("flags", ["", "--format weka", "--json", "--target absent"])
def test_control_characters_do_not_reach_the_terminal(run, flags):
    table = pd.DataFrame({"x": [1, 2] * 6, "y\x1b[2J": ["a\x1b[31m", "b\x9b"] * 6})
    table.to_parquet("odd.parquet")
    _, out, err = run(f"odd.parquet --model J48 {flags}")
    assert "[2J" in out + err or "[31m" in out
    assert "\x1b" not in out + err and "\x9b" not in out + err


def test_progress_is_written_to_a_terminal(run, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    err = run("iris --model J48 --model OneR")[2]
    assert "2 of 2" in err and "OneR" in err and "\n" not in err
