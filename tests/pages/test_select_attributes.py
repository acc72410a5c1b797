import pytest

from core.evaluation.splits import Validation
from core.models.nested import NestedModel
from core.setup import ModelSetup, Setup, StepSetup
from core.study.attribute_selection import append_selection_step, compute_selection_curve
from core.study.evaluator import cross_validate_model
from core.study.source import built_in_source
from core.study.study import Study

SECTION = "view.section.select-attributes"


def test_opens_on_five_rankings_with_wekas_numbers(visit):
    dashboard = visit("select-attributes", "diabetes")
    assert dashboard.headline == "plas ranks first by all 5 measures."
    assert all(text in dashboard.text for text in ("0.190", "0.467", "Chi-square", "ReliefF"))


def test_the_search_can_be_stepped_through(visit):
    dashboard = visit("select-attributes", "diabetes").set(SECTION, "cfs")
    assert dashboard.headline == "CFS selects 4 of 8 attributes: plas, mass, pedi and age."
    assert "Step 1 starts from the empty subset" in dashboard.set("view.selection.cfs_step", 1).text
    assert "8 of 10" in dashboard.set(SECTION, "folds").text


def test_one_click_adds_the_method_as_a_step_and_the_page_keeps_every_attribute(visit):
    dashboard = visit("select-attributes", "iris").click("Add as a step")
    assert dashboard.setup.steps == (StepSetup("select_columns", (("count", 2),)),)
    assert "0.376" in dashboard.text
    dashboard.set(SECTION, "cfs").click("Replace the step")
    assert dashboard.setup.steps == (StepSetup("select_columns", (("method", "cfs"),)),)
    assert dashboard.click("Remove the step").setup.steps == ()


@pytest.mark.parametrize("steps", [(), (StepSetup("discretise"),)])
def test_a_point_of_the_curve_equals_the_cross_validated_step(steps):
    study = Study(Setup("labor", steps=steps, folds=4), built_in_source("labor"))
    curve = compute_selection_curve(study, (), NestedModel("NaiveBayes"), Validation(folds=4))
    selected = study.with_setup(append_selection_step(study.setup, (("count", 3),)))
    assert curve.scores[2] == pytest.approx(cross_validate_model(selected, ModelSetup("NaiveBayes")).accuracy)


@pytest.mark.slow
@pytest.mark.parametrize("dataset_id", ["weather", "labor", "cpu"])
def test_every_section_has_a_result(visit, dataset_id):
    dashboard = visit("select-attributes", dataset_id)
    for section_id in dashboard.list_section_ids("select-attributes"):
        assert dashboard.set(SECTION, section_id).headline, section_id
        assert not dashboard.messages


@pytest.mark.slow
def test_selection_of_words_follows_the_word_vectors(visit):
    dashboard = visit("select-attributes", "spam").click("Add as a step")
    assert [step.kind for step in dashboard.setup.steps] == ["word_vector", "select_columns"]
    assert dashboard.set(SECTION, "cfs").headline.startswith("CFS selects")
