import re

import pytest

from core.setup.ensemble_settings import MEMBER_NODE
from core.study.ensembles import list_ensemble_kinds

SECTION = "view.section.ensembles"


def test_opens_on_a_forest_whose_trees_and_nodes_can_be_selected(visit):
    dashboard = visit("ensembles", "weather")
    assert dashboard.headline.startswith("Tree 1 of 100 splits on")
    assert "Each node draws 3 of the 4 attributes" in dashboard.text
    assert dashboard.set("ensemble member", 70).headline.startswith("Tree 70 of 100")
    assert dashboard.set("RandomForest.n_trees", 5).headline.startswith("Tree 5 of 5")
    assert "Candidate split" in dashboard.change(lambda setup: setup.with_setting(MEMBER_NODE, "r")).text


def test_boosting_shows_wekas_rounds_on_weather(visit):
    dashboard = visit("ensembles", "weather").set(SECTION, "boosting")
    assert re.findall(r"\d+(?:\.\d+)?", dashboard.headline) == ["1", "10", "35.7", "0.588"]
    assert dashboard.metrics["Cross-validated accuracy"] == "64.3%"
    assert "0.956" in dashboard.set("ensemble member", 2).headline


def test_a_member_that_is_not_a_tree_shows_its_text(visit):
    dashboard = visit("ensembles", "weather").set("view.ensembles.model", "Vote")
    assert "Naive Bayes" in dashboard.set("view.ensembles.member", 2).app.code[0].value


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dataset_id", "kind"),
    [
        (dataset_id, kind)
        for dataset_id, is_numeric in (("labor", False), ("glass", False), ("cpu", True))
        for kind in list_ensemble_kinds(is_numeric)
    ],
)
def test_every_ensemble_has_a_result_in_every_section(visit, dataset_id, kind):
    dashboard = visit("ensembles", dataset_id).set("view.ensembles.model", kind)
    for section_id in dashboard.list_section_ids("ensembles"):
        assert dashboard.set(SECTION, section_id).headline, section_id
        assert not dashboard.messages
