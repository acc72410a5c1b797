"""REPTree, DecisionStump and M5P on the Trees page."""

import pytest

from core.setup import page_settings


def select_node(dashboard, path):
    return dashboard.change(lambda setup: setup.with_setting(page_settings.TREE_NODE, path))


def test_a_model_tree_shows_its_equations_and_its_smoothing(visit):
    dashboard = visit("trees", "cpu").set("view.trees.algorithm", "M5P")
    assert "LM1 = 11.1 − 0.005" in select_node(dashboard, "r-0").text  # Weka: 11.0971 and -0.0055
    assert "At the root:" in dashboard.set("view.section.trees", "instance").text


def test_a_backfitted_node_reports_what_the_pruning_set_adds(visit):
    dashboard = visit("trees", "labor").set("view.trees.algorithm", "REPTree")
    assert "the pruning set adds 19 instances" in select_node(dashboard, "r").text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dataset", "algorithm"),
    [
        ("labor", "REPTree"),
        ("labor", "DecisionStump"),
        ("cpu", "REPTreeRegressor"),
        ("cpu", "DecisionStumpRegressor"),
        ("cpu", "M5P"),
    ],
)
def test_every_section_has_a_headline(visit, dataset, algorithm):
    dashboard = visit("trees", dataset).set("view.trees.algorithm", algorithm)
    assert select_node(dashboard, "r").headline
    for section in "steps", "instance", "side_by_side", "overfitting", "rules", "importance", "text":
        assert dashboard.set("view.section.trees", section).headline
