import re

import numpy as np
import pytest

from core.export.report import render_report
from core.export.results import build_predictions_table
from core.setup import ModelSetup, Setup
from core.study.comparison import Comparison
from core.study.decision import DecisionRule, get_decision_rule
from core.study.source import built_in_source
from core.study.study import Study


def run_comparison(dataset="diabetes", **choices):
    view = tuple((f"compare.{name}", value) for name, value in choices.items())
    return Comparison.run(Study(Setup(view=view), built_in_source(dataset)), [ModelSetup("NaiveBayes")])


def test_costs_reach_the_predictions_and_the_report():
    comparison = run_comparison(decision="costs", false_negative_cost=1237.5, false_positive_cost=412.5)
    table = build_predictions_table(comparison).query("model == 'Naive Bayes'")
    is_flagged, is_positive = table["p(tested_positive)"] >= 0.25, table["actual"] == "tested_positive"
    assert set(table["threshold"]) == {0.25}
    assert (table["predicted at threshold"] == "tested_positive").equals(is_flagged)
    assert (table["predicted at threshold"] != table["predicted"]).any()

    section = render_report(comparison).split("<h2>At the chosen threshold</h2>")[1].split("<h2>")[0]
    assert "412.5 / (412.5 + 1,237.5) = 0.25" in section
    cells = re.findall("<td>(.*?)</td>", section)
    misses, false_alarms = (is_positive & ~is_flagged).sum(), (is_flagged & ~is_positive).sum()
    assert cells[1:3] == [str(false_alarms), str(misses)]
    assert float(cells[8].replace(",", "")) == misses * 1237.5 + false_alarms * 412.5


@pytest.mark.parametrize(("dataset", "choices"), [("diabetes", {}), ("cpu", {"threshold": 0.2})])
def test_exports_have_no_threshold_unless_one_applies(dataset, choices):
    assert "threshold" not in build_predictions_table(run_comparison(dataset, **choices))


def test_below_the_threshold_the_most_probable_other_class_is_predicted():
    proba = np.array([[0.7, 0.1, 0.2], [0.8, 0.15, 0.05]])
    assert DecisionRule(0, 0.8).predict_labels(proba).tolist() == [2, 0]


@pytest.mark.parametrize(("miss", "false_alarm", "expected"), [(0, 0, 0.5), (0, 2, 1), (-1, 3, 0.75)])
def test_zero_and_invalid_costs(miss, false_alarm, expected):
    comparison = run_comparison(decision="costs", false_negative_cost=miss, false_positive_cost=false_alarm)
    assert get_decision_rule(comparison).threshold == expected
