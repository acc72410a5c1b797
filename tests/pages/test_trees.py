from dataclasses import replace

import pytest

from core.setup import ModelSetup, page_settings

SECTIONS = ["tree", "steps", "instance", "side_by_side", "overfitting", "rules", "importance", "text"]
ALGORITHMS = ["J48", "ID3", "CART", "CHAID", "QUEST", "SLIQ", "BoostedTrees"]


def click_node(dashboard, path):
    return dashboard.change(lambda setup: setup.with_setting(page_settings.TREE_NODE, path))


def test_the_titanic_study_gives_wekas_tree_and_scores(visit):
    dashboard = visit("trees", "titanic-study")
    assert all(value in dashboard.headline for value in ("survived", "sex first", "9 leaves"))
    assert dashboard.metrics == {
        "Leaves": "9",
        "Training accuracy": "80.8%",  # 577 of 714
        "Cross-validated accuracy": "78.2%",  # 558
    }
    assert "|   age = young: no (212.0/31.0)" in dashboard.set("view.section.trees", "text").app.code[0].value


def test_the_sliders_give_wekas_answer_for_their_settings(visit):
    dashboard = visit("trees", "labor").set("J48.confidence", 0.1).set("J48.min_leaf", 5)
    assert dashboard.metrics["Cross-validated accuracy"] == "75.4%"  # 43 of 57


def test_the_loan_root_shows_the_textbook_values(visit):
    text = click_node(visit("trees", "loan"), "r").text
    assert "Entropy = − 6 / 15 log₂ 6 / 15 − 9 / 15 log₂ 9 / 15 = 0.971" in text
    assert "Gain = 0.971 − 0.551 = 0.420" in text
    assert "Gain = 0.971 − 0.888 = 0.083" in text
    assert "Why owns a house wins." in text


def test_a_threshold_at_an_observed_value_is_explained(visit):
    dashboard = visit("trees").upload("t.csv", "saat,gecti\n1,0\n2,0\n3,0\n7,1\n8,1\n9,1\n")
    assert "is 3, not the midpoint 5" in click_node(dashboard, "r").text
    assert "falls from 1.000 to 0.736" in dashboard.text  # log2(3 cuts) / 6 rows


def test_fractions_are_explained_before_any_click(visit):
    assert "Why fractions?" in visit("trees", "titanic").text
    assert "Why fractions?" not in visit("trees", "weather").text


def test_a_later_boosting_round_reports_that_it_counts_weights(visit):
    dashboard = visit("trees", "iris").set("view.trees.algorithm", "BoostedTrees")
    assert "Counts are weights" not in dashboard.text
    assert "Counts are weights" in dashboard.set("view.trees.round", 2).text
    assert "Counts are weights" in click_node(dashboard, "r").text


def test_a_rule_set_is_offered_only_beside_a_tree(visit):
    dashboard = visit("trees", "weather")
    assert "Equal to Weka's result" in dashboard.text
    assert not dashboard.has_option("trees.algorithm", "RuleSet")
    dashboard.set("view.section.trees", "side_by_side").set("view.trees.algorithm", "RuleSet")
    assert "Rules" in dashboard.metrics


def test_an_inactive_parameter_has_a_note_and_a_reset_button(visit):
    dashboard = visit("trees", "labor").open("tree settings").set("J48.pruned", False)
    assert "Confidence factor (-C) has no effect while “Pruned” is off." in dashboard.text
    assert "Confidence factor (-C) has no effect" not in dashboard.click("Use default pruning").text
    assert dashboard.metrics["Cross-validated accuracy"] == "73.7%"  # Weka: 42 of 57
    dashboard.set("view.trees.algorithm", "CART").set("CART.pruning", "none")
    assert "Cost-complexity α has no effect while “Pruning” is “None”." in dashboard.text


def test_id3_notes_that_it_discretises_numeric_attributes(visit):
    assert "4 equal-frequency bins" in visit("trees", "iris").set("view.trees.algorithm", "ID3").text
    assert "bins" not in visit("trees", "weather").set("view.trees.algorithm", "ID3").text


def test_fractional_counts_are_explained(visit):
    rows = "mavi,evet\n" * 4 + "sari,hayir\n" * 2 + "?,hayir\n"
    text = click_node(visit("trees").upload("t.csv", "renk,al\n" + rows), "r-0").text
    assert "4.67 instances 4 evet 0.67 hayir" in text
    assert "1 instance here had no value for renk" in text
    assert "divided 4:2" in text


@pytest.mark.parametrize(
    ("dataset", "path", "reason"),
    [("weather", "r-1", "It is pure"), ("titanic-study", "r-1-0", "then pruned")],
)
def test_a_leaf_shows_its_stopping_rule(visit, dataset, path, reason):
    assert reason in click_node(visit("trees", dataset), path).text


def test_chaid_shows_its_chi_square(visit):
    dashboard = (
        visit("trees").upload("t.csv", "g,c\n" + "u,evet\nv,hayir\n" * 6).set("view.trees.algorithm", "CHAID")
    )
    assert "12, with 1 degree of freedom p = 0.00053" in click_node(dashboard, "r").text


def test_growth_and_pruning_go_step_by_step(visit):
    dashboard = visit("trees", "weather").set("view.section.trees", "steps")
    assert "1 of 3: 14 instances split on outlook" in dashboard.headline
    assert "2 of 3: 5 instances split on humidity" in dashboard.click("Next").headline
    assert "Pruning changes nothing" in dashboard.set("view.trees.phase", "pruning").text
    # As a leaf, 2 errors in 5 rows are estimated at 3.22; two pure leaves of 3 and 2 at 1.11 + 1.00.
    assert "2.11 with the split, 3.22 as a leaf" in dashboard.set("view.trees.retained_splits", True).text


def test_a_missing_value_divides_the_instance_among_branches(visit):
    dashboard = visit("trees", "weather").set("view.section.trees", "instance")
    assert "play = no" in dashboard.headline and dashboard.headline.endswith(" 1.")
    dashboard.change(lambda setup: setup.with_case({"outlook": None}))
    assert "play = no" in dashboard.headline and dashboard.headline.endswith(
        " 0.7143."
    )  # sunny and rainy: 10/14
    assert "With outlook missing" in dashboard.text


def test_rules_have_coverage_and_accuracy(visit):
    dashboard = visit("trees", "weather").set("view.section.trees", "rules")
    assert "outlook is overcast yes 4 28.6% 100.0%" in dashboard.text


def test_two_trees_can_differ_in_settings_alone(visit):
    dashboard = (
        visit("trees", "labor")
        .set("view.section.trees", "side_by_side")
        .set("view.trees.second_algorithm", "J48")
    )
    dashboard.open("second settings").set("view.trees.second.J48.pruned", False)
    accuracies = [metric.value for metric in dashboard.app.metric if "Cross-validated" in metric.label]
    assert accuracies == ["73.7%", "78.9%"]  # Weka: 42 and 45 of 57


def test_overfitting_shows_on_noisy_data(visit):
    assert (
        "does not help" in visit("trees", "breast-cancer").set("view.section.trees", "overfitting").headline
    )


def test_a_numeric_target_gets_a_regression_tree(visit):
    dashboard = visit("trees", "cpu")
    assert "Cross-validated RMSE" in dashboard.metrics
    assert "209 instances with a mean of 105.6" in click_node(dashboard, "r").text
    for section in SECTIONS:
        assert dashboard.set("view.section.trees", section).headline


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.slow
def test_every_algorithm_fills_every_section(visit, algorithm):
    dashboard = visit("trees", "labor").change(lambda setup: replace(setup, folds=2))
    dashboard.set("view.trees.algorithm", algorithm).set("view.section.trees", "tree")
    assert "Why " in click_node(dashboard, "r").text
    for section in SECTIONS:
        assert dashboard.set("view.section.trees", section).headline
        assert not dashboard.messages
    assert dashboard.set("view.section.trees", "steps").set("view.trees.phase", "pruning").headline


def test_unfolding_never_changes_the_model(visit):
    rows = "".join(f"{row},{'ab'[row // 4 % 2]}\n" for row in range(256))
    dashboard = visit("trees").upload("big.csv", "x,c\n" + rows).set("view.trees.algorithm", "CART")
    dashboard.change(lambda setup: setup.with_model(ModelSetup("CART").with_settings(pruning="none")))
    assert dashboard.metrics["Leaves"] == "64"
    assert dashboard.open("tree tools").set("view.trees.unfold", True).metrics["Leaves"] == "64"


def test_rounding_shows_no_false_tie_and_is_explained(visit):
    text = click_node(visit("trees", "titanic-study"), "r-0").text
    assert "age wins 0.0429" in text
    assert "0.732 − 0.690 = 0.043 The last digit differs" in text


def test_a_computed_threshold_is_rounded_and_an_observed_one_is_not(visit):
    dashboard = visit("trees").set("view.section.trees", "rules")
    assert "Fare ≤ 23.25" in dashboard.text
    assert "Pclass ≤ 2.732 " in dashboard.set("view.trees.algorithm", "QUEST").text


def test_the_legend_never_omits_a_single_class(visit):
    assert "class: Iris-setosa Iris-versicolor Iris-virginica" in visit("trees", "iris").text
