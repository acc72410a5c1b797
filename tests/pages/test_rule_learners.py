"""The Rule learners page."""

from dataclasses import replace

import pytest

from core.study.rule_learners import LEARNER_KINDS

MODEL, SECTION = "view.rule_learners.model", "view.section.rule-learners"


def test_the_page_opens_on_a_list_with_its_accuracy_and_agreement(visit):
    dashboard = visit("rule-learners", "weather")
    assert dashboard.headline.startswith("JRip")
    assert "Weka's algorithm with other random numbers" in dashboard.text
    dashboard.set(MODEL, "OneR")
    assert dashboard.headline == "OneR tests only outlook. Training accuracy on play is 71.4%."
    assert dashboard.metrics["Cross-validated accuracy"] == "42.9%"  # Weka: 6 of 14
    assert dashboard.set(SECTION, "instance").headline.startswith("Rule 1 predicts play = no")


def test_covering_shows_the_fractions_of_the_textbook(visit):
    dashboard = visit("rule-learners", "contact-lenses").set(MODEL, "Prism").set(SECTION, "covering")
    dashboard.set("covering rule", 4)
    assert dashboard.headline == "Rule 4 covers 3 instances, misclassifies 0, and leaves 16."
    assert all(ratio in dashboard.text for ratio in ("4/24", "4/12", "4/6", "3/3"))


@pytest.mark.parametrize(
    ("page", "query", "expected"),
    [
        ("rules", {"view.section.rules": "cba"}, "CBA keeps 5 of 104 rules."),
        ("trees", {"view.trees.algorithm": "RuleSet"}, "A tree of 5 leaves is simplified"),
    ],
)
def test_a_link_of_version_2_opens_the_moved_model(visit, page, query, expected):
    dashboard = visit(page, "weather").follow_link({"data": "weather", "v": "2", **query})
    assert dashboard.headline.startswith(expected)
    assert not dashboard.messages


def test_a_numeric_target_gets_a_fix(visit):
    dashboard = visit("rule-learners", "cpu")
    assert "predicts classes" in dashboard.messages
    assert dashboard.click("Group class into 3 ranges").headline.startswith("JRip learns")


@pytest.mark.slow
@pytest.mark.parametrize("kind", LEARNER_KINDS)
def test_every_learner_fills_every_section(visit, kind):
    dashboard = visit("rule-learners", "labor").change(lambda setup: replace(setup, folds=2)).set(MODEL, kind)
    for section in dashboard.list_section_ids("rule-learners"):
        assert dashboard.set(SECTION, section).headline, section
        assert not dashboard.messages, section


@pytest.mark.slow
def test_a_rule_set_opens_its_source_tree_on_trees(visit):
    dashboard = visit("rule-learners", "iris").set(MODEL, "RuleSet").set("RuleSet.min_leaf", 20)
    dashboard.set(SECTION, "tree").click("Open this tree on Trees")
    assert dashboard.setup.model("J48").value("min_leaf") == 20
    assert dashboard.headline.endswith("has 3 leaves.")
