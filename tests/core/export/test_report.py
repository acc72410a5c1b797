import re

from plotly.offline import get_plotlyjs

import core
from core.export.report import render_report
from core.study.api import compare


def build_report(table, models, **options):
    report = render_report(compare(table, models, **options))
    assert get_plotlyjs() in report
    return report.replace(get_plotlyjs(), "")


def test_the_report_holds_data_steps_settings_seed_tree_charts_and_conclusion():
    steps = [("discretise", {"bins": 3})]
    report = build_report(core.load_dataset("iris"), [core.J48(min_leaf=4)], steps=steps, seed=7, folds=3)
    for expected in "150 instances", "training set only", "min leaf 4", "seed 7", "4) leads the baseline":
        assert expected in report
    assert "petalwidth?" in report[report.index("<svg") :]
    assert report.count("Plotly.newPlot") == 6
    assert not re.search(r"(src|href)=", report)


def test_every_image_has_alt_text_and_target_leakage_is_reported():
    table = core.load_dataset("iris")
    table.insert(0, "code", table["class"].cat.rename_categories(["p", "q", "r"]))
    report = build_report(table, [core.J48()])
    alternatives = re.findall(r'role="img" aria-label="([^"]+)"', report)
    assert len(alternatives) == report.count("Plotly.newPlot") + report.count("<svg") == 7
    assert "J48: 1 at Accuracy" in alternatives[0]
    assert "code = p: Iris-setosa" in report[report.index("<details>") :]
    assert "&#x27;code&#x27; is &#x27;class&#x27; under other labels" in report
    assert "<button" not in report


def test_users_text_stays_text():
    table = core.load_dataset("weather").rename(columns={"play": "</script><img>", "outlook": "<u>x"})
    table["</script><img>"] = table["</script><img>"].cat.rename_categories(["<u>y", "<u>z"])
    report = build_report(table, [core.J48()])
    assert "&lt;u&gt;z" in report
    assert "<u>" not in report and "<img" not in report


def test_a_numeric_target_has_a_report():
    assert "41.09" in build_report(core.load_dataset("cpu"), [core.LinearRegression()])
