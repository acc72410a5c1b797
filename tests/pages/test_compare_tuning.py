"""Base models, cost matrices and parameter searches on the Compare page."""

from dataclasses import replace

import pytest

import core
from core.setup import ModelSetup, page_settings


def open_compare(visit, dataset, model, section="scores", **settings):
    page = visit("home", dataset)
    setup = replace(page.setup, models=(replace(ModelSetup.from_estimator(model), is_compared=True),))
    for name, value in settings.items():
        setup = setup.with_setting(getattr(page_settings, name), value)
    page.session.setup = setup.with_setting(page_settings.SECTION.at("compare"), section)
    return page.go("compare")


@pytest.mark.slow
def test_a_base_model_and_its_settings_are_edited(visit):
    page = open_compare(visit, "weather", core.CostSensitiveClassifier(costs=[[0, 1], [5, 0]]))
    assert "Total cost" in page.text
    page.set("CostSensitiveClassifier0.base", "KNN").set(
        "CostSensitiveClassifier0.base.KNN.weighting", "inverse"
    )
    assert page.setup.models[0].value("base") == ("KNN", (("weighting", "inverse"),))


def test_the_total_cost_has_a_calculation(visit):
    page = open_compare(
        visit, "weather", core.J48(), "threshold", DECIDE_BY="matrix", COST_MATRIX="[0 1; 5 0]"
    )
    assert "4 × 1 + 3 × 5 = 19" in page.text  # Weka's confusion matrix is [5 4; 3 2]
    page.app.get_by_key(page.resolve_key("add CostSensitiveClassifier")).click()
    assert page.run().setup.models[1].value("costs") == ((0, 1), (5, 0))


@pytest.mark.slow
def test_a_model_is_tuned_over_a_chosen_grid(visit):
    page = open_compare(visit, "iris", core.OneR(), "charts", COMPARE_CHART="search")
    assert "repeated inside each training set" in page.text
    page.open("search grid").set("view.compare.grid.OneR.OneR.min_bucket.values", [3])
    page.app.get_by_key(page.resolve_key("add CVParameterSelection")).click()
    assert page.run().setup.models[1].value("grid") == (("min_bucket", (3,)),)
