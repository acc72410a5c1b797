from dataclasses import replace

import pytest

from core.models.catalogue import MODELS
from core.setup import ModelSetup, StepSetup, page_settings
from core.study.session import PUBLIC_CACHE

TRAIN = "renk,al\n" + "mavi,evet\n" * 4 + "sari,hayir\n" * 2
HOURS = "hours,group,passed\n" + "".join(
    f"{n},{'ab'[n % 2 :][:1]}x,{'yes' if n > 5 else 'no'}\n" for n in range(1, 12)
)


def set_models(*kinds, **changes):
    return lambda setup: replace(
        setup, models=tuple(ModelSetup(kind, is_compared=True) for kind in kinds), **changes
    )


def open_section(visit, table, section, *kinds, **changes):
    page = (
        visit("what-if")
        .upload("train.csv", table)
        .change(set_models(*kinds or ["J48"], left_out=(), **changes))
    )
    return page.set("view.section.what-if", section)


def upload_instances(page, cases):
    page.set("view.section.what-if", "scoring").app.main.file_uploader[0].upload("new.csv", cases.encode())
    return page.run()


def get_predictions(page):
    return page.app.dataframe[0].value


def test_every_model_gives_its_prediction_for_the_textbook_instance(visit):
    page = visit("what-if", "weather")
    assert "J48 no 1 " in page.text  # sunny and humid is a pure leaf
    assert "Naive Bayes no 0.7353" in page.text  # Weka's figure
    assert "ZeroR yes 0.625" in page.text


def test_the_headline_names_who_disagrees(visit):
    page = visit("what-if", "weather").change(set_models("J48", "NaiveBayes", "OneR"))
    assert "All 3" in page.headline and "play = no" in page.headline
    page.change(lambda setup: setup.with_case({"humidity": "normal"}))
    assert all(value in page.headline for value in ("2 of 3", "play = yes", "OneR"))


def test_models_are_added_and_removed_in_the_shared_list(visit):
    page = visit("what-if", "weather")
    for kinds in ["J48", "OneR"], []:
        page.app.session_state["what-if models"] = True
        page.run().app.session_state["what-if models"] = True
        page.set("what-if kinds", kinds)
        assert [model.kind for model in page.setup.get_compared_models().values()] == ["J48", "OneR"]
    assert "Both" in page.headline and "play = no" in page.headline


def test_the_nearest_counterfactual_can_be_tried(visit):
    page = open_section(visit, HOURS, "counterfactuals")
    assert "hours from 1 to 6" in page.headline and page.headline.endswith("yes.")
    assert "50% of its range" in page.text
    assert "hours from 6 to 5" in page.click("Try hours = 6").headline and page.headline.endswith("no.")


def test_sweeps_and_boundaries_name_the_models_whose_prediction_changes(visit):
    page = open_section(visit, HOURS, "sweep")
    assert "hours changes" in page.headline and "J48" in page.headline
    assert page.set("view.what-if.sweep", "group").headline.startswith("Varying group changes no model's")
    assert (
        page.set("view.section.what-if", "boundaries").headline
        == "Varying hours and group changes the prediction of J48."
    )


def test_decision_boundaries_need_two_attributes(visit):
    assert "2 attributes" in open_section(visit, TRAIN, "boundaries").messages


def test_a_numeric_target_uses_the_regressors(visit):
    table = "x,y\n" + "".join(f"{n},{2 * n + 0.5}\n" for n in range(30))
    page = open_section(visit, table, "predictions", "LinearRegression", case_row=11)
    assert page.headline == "Linear regression predicts y = 20.5."
    page.set("view.section.what-if", "counterfactuals").click("Show sensitivity instead")
    assert page.headline == "Varying x takes the predicted y from 0.5 to 58.5."
    assert upload_instances(page, "y,x\n201.5,100\n0.5,1\n").headline.count(" 1.5 ") == 1


def test_a_slow_model_waits_for_a_click(visit, monkeypatch):
    monkeypatch.setitem(MODELS, "OneR", replace(MODELS["OneR"], estimate_runtime=lambda size, model: 600.0))
    page = open_section(visit, HOURS, "predictions", "J48", "OneR")
    assert page.headline.startswith("J48 predicts")
    assert "would take roughly 10 min" in page.text
    assert " 2 models" in page.click("Run OneR").headline
    assert "would take" not in page.set("view.section.what-if", "sweep").text


def test_a_failing_model_does_not_affect_the_others(visit, monkeypatch):
    monkeypatch.setattr(MODELS["OneR"].estimator, "_learn", lambda *_: 1 / 0)
    page = open_section(visit, HOURS, "predictions", "OneR", "J48")
    assert page.headline.startswith("J48 predicts")
    assert "OneR cannot predict" in page.messages


def test_new_instances_are_matched_by_name(visit):
    page = upload_instances(open_section(visit, TRAIN, "predictions"), "AL,renk\nhayir,sari\nevet,Mavi\n")
    assert "2 of 2" in page.headline


def test_new_instances_are_also_predicted_at_the_threshold_from_compare(visit):
    page = open_section(visit, TRAIN, "predictions", folds=2)
    page.change(
        lambda setup: setup.with_setting(page_settings.THRESHOLD, 0.3).with_setting(
            page_settings.POSITIVE_CLASS, "hayir"
        )
    )
    table = get_predictions(upload_instances(page, "renk\nyesil\n"))  # P(hayir) is 1/3
    assert (table["J48 prediction"].tolist(), table["J48 at P(hayir) ≥ 0.3"].tolist()) == (
        ["evet"],
        ["hayir"],
    )


def test_an_unseen_value_counts_as_missing_and_is_reported(visit):
    page = upload_instances(open_section(visit, TRAIN, "predictions"), "renk\nyesil\n")
    assert get_predictions(page)["J48 P(evet)"].tolist() == pytest.approx([2 / 3])
    assert "renk = yesil (1 instance). Such a value counts as missing." in page.messages


def test_new_instances_go_through_the_steps_and_none_is_dropped(visit):
    steps = (
        StepSetup("drop_missing"),
        StepSetup("filter", (("column", "hours"), ("number", 2))),
        StepSetup("normalise"),
    )
    page = upload_instances(
        open_section(visit, HOURS, "predictions", steps=steps), "hours,group\n1,ax\n4,\n9,bx\n"
    )
    assert get_predictions(page)["J48 prediction"].tolist() == ["no", "no", "yes"]
    assert get_predictions(page)["hours"].tolist() == [1, 4, 9]


def test_an_unclear_date_is_read_as_the_training_file_was(visit):
    table = "day,sold\n" + "".join(f"{n}/01/2024,few\n{n}/02/2024,many\n" for n in range(13, 27))
    page = upload_instances(open_section(visit, table, "predictions"), "day\n01/02/2024\n02/01/2024\n")
    assert get_predictions(page)["J48 prediction"].tolist() == ["many", "few"]


def test_a_file_that_lacks_a_column_is_rejected_and_can_be_closed(visit):
    page = upload_instances(open_section(visit, HOURS, "predictions"), "hour,group\n1,ax\n")
    assert "If 'hour' is meant, rename it." in page.messages
    assert page.click("Close new.csv").headline.startswith("Open a file")
    assert "own:new.csv" not in page.session.tables
    assert "If 'hour' is meant, rename it." in page.click("Undo").messages


def test_new_instances_are_private_to_their_session(visit):
    page = visit("what-if", "weather")
    shared = set(PUBLIC_CACHE._results)
    assert upload_instances(
        page, "outlook,temperature,humidity,windy\nsecret,hot,high,TRUE\n"
    ).headline.startswith("1 new instance")
    assert set(PUBLIC_CACHE._results) <= shared
    assert (
        visit("what-if", "weather").set("view.section.what-if", "scoring").headline.startswith("Open a file")
    )


@pytest.mark.parametrize("dataset", ["labor", "iris", "titanic-study"])
def test_every_section_renders_with_invalid_settings(visit, dataset):
    view = tuple((f"what-if.{name}", "gone") for name in ("sweep", "x", "y", "class", "rows", "outliers"))
    page = visit("what-if", dataset).change(lambda setup: replace(setup, view=view))
    for section in "predictions", "sweep", "counterfactuals", "boundaries":
        assert "No model has a prediction" not in page.set("view.section.what-if", section).headline
        assert page.messages == ""


def test_an_overflowing_number_is_rejected_and_the_instance_is_unchanged(visit):
    page = visit("what-if", "iris")
    before, field = page.text, next(one for one in page.app.number_input if one.label == "petalwidth")
    page.set(field.key, 1e300)
    assert "too far beyond" in page.app.toast[0].value
    assert page.setup.case == ()
    assert page.change(lambda setup: setup.with_case({"petalwidth": 1e300})).text == before


def test_the_slider_edits_the_instance(visit):
    dashboard = visit("what-if", "iris").set("view.what-if.slider", "petalwidth")
    (slider,) = dashboard.app.main.select_slider
    dashboard.set(slider.key, 2.0)
    assert dict(dashboard.setup.case) == {"petalwidth": 2.0}


def test_the_boundary_legend_names_the_missing_value_that_hides_the_instance(visit):
    page = open_section(visit, HOURS, "boundaries")
    assert "★ is the instance" in page.text
    page.change(lambda setup: replace(setup, case=(("hours", None),)))
    assert "the instance lacks hours" in page.text and "★" not in page.text
