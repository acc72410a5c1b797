"""The expected lines are from Weka 3.9.7."""

import shlex

import pytest

from core.cli import main


@pytest.fixture
def run_weka(capsys):
    def run(line):
        exit_code = main(["weka", *shlex.split(line)])
        output = capsys.readouterr()
        assert bool(exit_code) != bool(output.out)
        return output.out or output.err

    return run


def list_counts(output):
    return [int(line.split()[3]) for line in output.splitlines() if line.startswith("Correctly")]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("weka.classifiers.trees.J48 -t iris", [147, 144]),
        ("'Scheme:  weka.classifiers.trees.J48 -C 0.25 -M 2' -t iris -i -v", [144]),
        ("J48 -t iris -no-cv", [147]),
        ("J48 -t weather -T weather -v", [14]),
        ("J48 -t weather -split-percentage 66 -v", [2]),
        ("J48 -t weather -split-percentage 66 -preserve-order -v", [3]),
        ('CVParameterSelection -t glass -v -o -split-percentage 66 -P "M 2 20 10" -W trees.J48', [47]),
    ],
)
def test_correct_counts_are_wekas(run_weka, line, expected):
    assert list_counts(run_weka(line)) == expected


def test_the_model_is_printed_unless_omitted(run_weka):
    assert "Number of Leaves" in run_weka("J48 -t weather")
    assert "Number of Leaves" not in run_weka("J48 -t weather -o")


def test_a_numeric_class_selects_the_regressor(run_weka):
    assert "Correlation coefficient                 -0.1469" in run_weka("rules.ZeroR -t cpu")


def test_another_attribute_can_be_the_class(run_weka):
    assert "a = sunny" in run_weka("ZeroR -t weather -c first")


def test_predictions_are_in_wekas_order(run_weka):
    assert run_weka("J48 -t weather -p 0").splitlines()[4:8] == [
        "    inst#     actual  predicted error prediction",
        "        1       2:no      1:yes   +   1 ",
        "        2      1:yes      1:yes       1 ",
        "        1       2:no      1:yes   +   0.75 ",
    ]
    assert "0,*1 (sunny,high)" in run_weka("J48 -t weather -T weather -p 1,3 -distribution")
    numeric_line = "        4     12        -18.171    -30.171 (84,1000)"
    assert numeric_line in run_weka("LinearRegression -t cpu -split-percentage 98 -p 1-2")


def test_a_cost_file_adds_the_total_cost(run_weka, tmp_path):
    (tmp_path / "a.cost").write_text("2 2\n0 1\n5 0\n")
    assert "Total Cost                              25\n" in run_weka(
        f"ZeroR -t weather -m '{tmp_path}/a.cost'"
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("weka.classifiers.trees.J84 -t iris", "nearest is trees.J48"),
        ("functions.SimpleLogistic -t iris", "nearest is functions.Logistic"),
        ("weka.classifier.trees.J48 -t iris", "nearest is weka.classifiers"),
        ("J48 -t iris -Z 3", "flag '-Z'"),
        ("J48 -t iris -u", "nearest is -U"),
        ("J48 -t iris -split-percentge 66", "nearest is -split-percentage"),
        ("J48", "-t FILE"),
        ("J48 -t", "needs a value"),
        ("J48 -t iris -t iris", "twice"),
        ("J48 -t iris -c 6", "1 to 5"),
        ("J48 -t iris -x 1", "-x: folds must be"),
        ("J48 -t iris -s x", "needs a number"),
        ("J48 -t iris -d a.model", "not saved"),
        ("J48 -t cpu", "J48"),
        ("CVParameterSelection -W J48 -- -t iris", "before --"),
    ],
)
def test_errors_name_the_cause(run_weka, line, message):
    assert message in run_weka(line)
