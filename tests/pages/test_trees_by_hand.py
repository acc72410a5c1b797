import pytest

from core.setup.page_settings import MANUAL_TREE, MANUAL_TREE_NODE, MAX_MANUAL_SPLITS


def open_section(visit, dataset, records=(), node="r"):
    dashboard = visit("trees", dataset).set("view.section.trees", "by_hand")
    return dashboard.change(
        lambda setup: setup.with_setting(MANUAL_TREE, records).with_setting(MANUAL_TREE_NODE, node)
    )


def test_the_hint_can_be_applied_moved_pruned_and_undone(visit):
    dashboard = open_section(visit, "iris")
    assert "Can you beat J48's 96.1%" in dashboard.headline  # Weka's 66% split: 49 of 51
    assert "J48 would split on petal" in dashboard.set("view.trees.manual_hint", True).text
    assert "Your tree of 2 leaves" in dashboard.click("Use this split").headline
    dashboard.app.main.select_slider[0].set_value(1.5)
    assert dashboard.run().setup.get_setting(MANUAL_TREE)[0][2].endswith(" <= 1.5")
    assert "Can you beat" in dashboard.click("Prune").headline
    assert "≤ 1.5 gains" in dashboard.click("Undo").text


@pytest.mark.slow
def test_a_split_that_helps_only_the_training_set_is_called_overfitting(visit):
    dashboard = open_section(visit, "titanic", [(0, 0, "Sex"), (1, "male", "Age <= 14")], "r-0")
    assert "Overfitting." in dashboard.text and "Missing values (89) go down both branches" in dashboard.text


def test_splits_on_an_absent_attribute_are_hidden_and_return_with_it(visit):
    dashboard = open_section(visit, "weather", [(0, 0, "outlook"), (1, "sunny", "humidity")], "r-0")
    assert "4 leaves" in dashboard.headline
    assert "Hidden: 1 split" in dashboard.use_attributes(["outlook", "windy"]).text
    assert "4 leaves" in dashboard.use_attributes(["outlook", "humidity"]).headline


@pytest.mark.slow
def test_a_split_beyond_the_limit_is_rejected_with_a_message(visit):
    records = [(depth, 1, "petalwidth <= -1") for depth in range(MAX_MANUAL_SPLITS)]
    dashboard = open_section(visit, "iris", records, "r" + "-1" * MAX_MANUAL_SPLITS)
    dashboard.set("view.trees.manual_hint", True).click("Use this split")
    assert "60 splits" in dashboard.app.toast[0].value
    assert len(dashboard.setup.get_setting(MANUAL_TREE)) == MAX_MANUAL_SPLITS


@pytest.mark.slow
def test_a_numeric_target_gets_a_message_with_the_fix(visit):
    dashboard = open_section(visit, "cpu")
    assert "predicts classes" in dashboard.messages
    assert "Can you beat" in dashboard.click("Group class into 3 ranges").headline
