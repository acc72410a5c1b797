import numpy as np
import pandas as pd
import pytest

from core.data.checks import RareClass, duplicate_rows, giveaway_columns, identifier_columns, rare_classes
from core.data.reading import read_table
from core.paths import DATA_DIRECTORY


def load_full_dataset(name):
    return read_table(DATA_DIRECTORY / f"{name}.arff")


def test_titanic_identifiers():
    findings = [
        (i.column, i.reason, i.distinct, i.known) for i in identifier_columns(load_full_dataset("titanic"))
    ]
    assert findings == [
        ("PassengerId", "row_number", 891, 891),
        ("Name", "unique_text", 891, 891),
        ("Ticket", "unique_text", 681, 891),
        ("Cabin", "unique_text", 147, 204),
    ]


def test_a_number_needs_more_than_being_unique():
    unique = np.random.default_rng(0).permutation(100) * 37
    names = ["income", "paid", "number of visits", "customer_id", "Öğrenci No"]
    findings = identifier_columns(pd.DataFrame(dict.fromkeys(names, unique)))
    assert [(i.column, i.reason) for i in findings] == [("customer_id", "id"), ("Öğrenci No", "id")]


def test_teaching_tables_have_no_identifiers():
    assert identifier_columns(pd.DataFrame({"x": range(256), "c": list("aaaabbbb") * 32})) == []
    assert identifier_columns(load_full_dataset("weather").assign(day=[f"D{i}" for i in range(14)])) == []


@pytest.mark.parametrize(
    "name", ["iris", "vote", "weather", "diabetes", "credit-g", "glass", "soybean", "cpu"]
)
def test_tables_without_leakage_give_no_warning(name):
    table = load_full_dataset(name)
    assert identifier_columns(table) == []
    assert giveaway_columns(table, table.columns[-1]) == []


def test_a_good_predictor_is_no_leak_in_any_row_order():
    table = load_full_dataset("iris")
    assert not any(giveaway_columns(table.sample(frac=1, random_state=seed), "class") for seed in range(50))


def test_duplicates():
    table = pd.DataFrame({"x": [*np.linspace(0, 1, 200), 0, np.nan, np.nan], "y": [*range(200), 0, 5, 5]})
    findings = duplicate_rows(table)
    assert (findings.count, findings.rows.tolist()) == (2, [200, 202])
    assert not duplicate_rows(pd.concat([load_full_dataset("diabetes")] * 2)).by_chance
    assert duplicate_rows(load_full_dataset("titanic-study")).by_chance


def test_rare_classes():
    status = pd.Categorical(
        ["alive"] * 150 + ["dead"] * 48 + ["not dead"] * 2, ["alive", "dead", "not dead", "x"]
    )
    assert rare_classes(pd.DataFrame({"status": status}), "status") == [RareClass("not dead", 2, 0.01)]
    assert rare_classes(load_full_dataset("contact-lenses"), "contact-lenses") == []
    assert rare_classes(load_full_dataset("cpu"), "class") == []


def test_only_a_copy_is_certain():
    rng = np.random.default_rng(0)
    score = rng.uniform(0, 100, 2000)
    passed = score >= 50
    table = pd.DataFrame({"noise": rng.normal(size=2000), "score": score, "flag": passed * 1})
    table = table.assign(name=[f"n{i}" for i in range(2000)], passed=np.where(passed, "yes", "no"))
    findings = {(g.column, g.reason, g.certain) for g in giveaway_columns(table, "passed")}
    assert findings == {("flag", "copy", True), ("score", "predicts", False)}


def test_a_survival_time_needs_both_its_name_and_its_strength():
    rng = np.random.default_rng(0)
    dead = rng.random(4000) < 0.2
    months = np.where(dead, rng.integers(1, 80, 4000), rng.integers(48, 108, 4000))

    def get_reasons(name, values):
        return [g.reason for g in giveaway_columns(pd.DataFrame({name: values, "dead": dead}), "dead")]

    assert get_reasons("Survival Months", months) == ["aftermath"]
    assert get_reasons("Weight", months) == []
    assert get_reasons("Survival Months", rng.permutation(months)) == []


def test_a_copy_is_judged_on_all_rows_even_when_a_sample_is_scored(monkeypatch):
    monkeypatch.setattr("core.data.checks.MAX_SAMPLE_ROWS", 100)
    classes = np.arange(2000) % 2
    table = pd.DataFrame({"copy": 1 - classes, "nearly": np.r_[1, classes[1:]], "y": classes})
    findings = {finding.column: finding.reason for finding in giveaway_columns(table, "y")}
    assert findings == {"copy": "copy", "nearly": "predicts"}


@pytest.mark.parametrize("seed", range(8))
def test_a_number_that_determines_the_class_is_detected_in_a_small_table(seed):
    marks = np.random.default_rng(seed).permutation(np.linspace(0, 100, 121))
    table = pd.DataFrame({"mark": marks, "passed": pd.Categorical(marks >= 50)})
    assert [findings.column for findings in giveaway_columns(table, "passed")] == ["mark"]
