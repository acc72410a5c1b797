import re

import numpy as np
import pandas as pd
import pytest

RNG = np.random.default_rng(0)
ATTRIBUTES = pd.DataFrame(RNG.integers(1, 200, size=(60, 3)), columns=["warmth", "<b>", "members"])
SUMMED = ATTRIBUTES.assign(visitors=ATTRIBUTES["<b>"] + ATTRIBUTES.members).to_csv(index=False)
COPIED = pd.concat([ATTRIBUTES.assign(y=RNG.choice(["p", "q"], 60))] * 5).to_csv(index=False)


@pytest.mark.parametrize(
    "page", ["prepare", "trees", "naive-bayes", "regression", "neighbours", "compare", "what-if"]
)
def test_a_page_warns_of_copies_and_is_silent_on_a_built_in_dataset(visit, page):
    dashboard = visit(page, "iris")
    assert "warning" not in dashboard.text and "on the data" not in dashboard.text
    assert "240 of 300 instances are copies" in dashboard.upload("copied.csv", COPIED).text


def test_trees_compare_and_prepare_show_the_same_primary_score(visit):
    dashboard = visit("trees").upload("copied.csv", COPIED)
    leading = next(value for label, value in dashboard.metrics.items() if "Cross-validated" in label)
    weka = re.search(r"On Weka's folds: ([\d.]+%)", dashboard.text)[1]
    assert float(leading[:-1]) < 65 < 85 < float(weka[:-1])
    assert "Duplicate instances share a fold" in dashboard.set("view.section.trees", "overfitting").text
    assert leading in dashboard.go("prepare").headline and weka in dashboard.text
    assert f"{leading} {weka}" in dashboard.go("compare").text
    dashboard.set("view.section.compare", "charts")
    for chart in "learning", "parameter":
        assert "duplicate instances kept together" in dashboard.set("view.compare.chart", chart).text


def test_a_summed_target_is_shown_literally_and_can_be_fixed(visit):
    dashboard = visit("regression").upload("summed.csv", SUMMED)
    assert "'visitors' = '<b>' + 'members'" in dashboard.text
    assert "leakage" not in dashboard.go("data").click("Leave them out").text
    assert dashboard.setup.left_out == ("<b>", "members")


def test_a_code_for_missing_values_is_fixed_with_one_click(visit):
    rows = "".join(
        f"{-200 if row % 9 == 0 else 20 + row / 10},{'ab'[row * row % 7 % 2]}\n" for row in range(60)
    )
    dashboard = visit("clusters").upload("air.csv", "level,y\n" + rows)
    assert "looks like a code for a missing value" in dashboard.text
    dashboard.go("data").click("Read as missing")
    assert dashboard.session.tables[dashboard.setup.dataset].table.level.isna().sum() == 7
