import random
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs, urlencode

import pytest
import streamlit as st

from core.data.dataset_directory import ENVIRONMENT_VARIABLE
from core.data.table_edits import edit_table
from core.setup import ModelSetup, Setup, StepSetup, page_settings
from core.setup.registry import REGISTRY
from pages.widgets.site_map import PAGES

SAMPLES = Path(__file__).parents[1] / "core/sharing/samples"
LINKS = (SAMPLES / "links-v1.txt").read_text(encoding="utf-8").split()
PATIENTS = "Dose,Ward,Outcome\n" + "1,Secret wing,lived\n9,North,died\n" * 6


@pytest.fixture
def follow(visit):
    def follow_link(link):
        page, _, query = link.partition("?")
        return visit(page).follow_link(parse_qs(query))

    return follow_link


def get_query(dashboard):
    return urlencode(dashboard.app.query_params, doseq=True)


def click_tool(dashboard, label):
    return dashboard.open("tools").click(label)


def open_setup_file(dashboard, content):
    dashboard.open("share").app.get_by_key("setup file 0").upload("setup.json", content)
    return dashboard.run()


def test_the_links_of_version_1_show_their_numbers(follow):
    bayes, trees = map(follow, LINKS)
    assert "0.192" in bayes.text  # 5/10 × 4/5 × 3/5 × 4/5, against 0.048
    assert "0.8" in bayes.headline
    assert "petalwidth <= 0.6: Iris-setosa (50.0)" in trees.app.main.code[0].value
    assert trees.checked_attributes == ["sepallength", "petallength", "petalwidth"]
    assert trees.setup.steps == (
        StepSetup("discretise", (("columns", ("sepallength",)), ("bins", 3)), False),
    )
    assert [(one.kind, one.settings) for one in trees.setup.get_compared_models().values()] == [
        ("J48", ()),
        ("J48", (("min_leaf", 5),)),
        ("OneR", ()),
    ]
    assert not bayes.messages + trees.messages


def test_the_setup_file_of_version_1_shows_its_numbers(visit):
    dashboard = open_setup_file(visit("data"), (SAMPLES / "setup-v1.json").read_bytes())
    # With the edit and the two appended rows: yes 5/6 × 4/6 × 5/6 against no 1/6 × 2/6 × 4/6, or 100 to 8.
    assert "0.9259" in dashboard.headline
    assert not dashboard.messages
    assert "66.7%" in dashboard.go("compare").text  # two of the test file's three rows


def test_a_setup_file_keeps_an_uploaded_table_of_the_same_name(visit):
    dashboard = visit("data").upload("more.csv", PATIENTS)
    open_setup_file(dashboard, (SAMPLES / "setup-v1.json").read_bytes())
    assert "Dose" in dashboard.session.tables["own:more.csv (earlier)"].table
    assert "0.9259" in dashboard.headline


def test_the_url_reflects_widgets_navigation_and_changes_made_by_a_page(visit, follow):
    dashboard = visit("trees", "iris").set("J48.min_leaf", 5)
    assert get_query(dashboard) == get_query(dashboard.go("data")) == "data=iris&J48.min_leaf=5&v=3"
    assert "4 leaves" in follow(f"trees?{get_query(dashboard)}").headline
    assert "compare=LinearRegression" in get_query(visit("compare", "cpu"))


def test_a_stale_url_of_the_same_session_does_not_overwrite_the_setup(visit):
    dashboard = visit("trees", "iris").set("J48.min_leaf", 5)
    del dashboard.app.query_params["J48.min_leaf"]
    assert "4 leaves" in dashboard.run().headline


def test_an_invalid_link_reports_its_dropped_fields(follow):
    dashboard = follow("trees?data=iris&J48.min_leaf=5&folds=many")
    assert "4 leaves" in dashboard.headline
    assert "folds" in dashboard.messages
    assert not dashboard.click("Dismiss").messages


def test_a_choice_that_the_page_does_not_offer_is_named(follow):
    dashboard = follow(
        "trees?data=iris&view.section.trees=leaves&view.trees.algorithm=CART&view.section.rules=plot"
    )
    assert dashboard.messages.endswith("and shows its own: view.section.trees.")
    assert get_query(dashboard) == "data=iris&view.trees.algorithm=CART&view.section.rules=plot&v=3"


def test_a_setting_from_another_dataset_is_omitted_from_the_link(visit):
    dashboard = visit("data", "titanic").set("view.data.column", "Age").set("dataset", "iris")
    assert (get_query(dashboard), dashboard.messages) == ("data=iris&v=3", "")
    assert "column=Age" in get_query(dashboard.set("dataset", "titanic"))


def test_uploaded_data_is_excluded_from_the_url_even_after_it_is_closed(visit, follow):
    dashboard = visit("data").upload("patients.csv", PATIENTS).set("target", "Ward").set("target", "Outcome")
    priors = ModelSetup("NaiveBayes", (("priors", {"lived": 1, "died": 3}), ("smoothing", 2)), True)
    dashboard.change(
        lambda setup: (
            setup.with_case({"Ward": "Secret wing"})
            .with_model(priors)
            .with_setting(page_settings.WHAT_IF_X, "Dose")
            .with_setting(page_settings.COMPARE_ROWS, ("cell", "lived", "died"))
            .with_setting(page_settings.COMPARE_DATASETS, ("own:patients.csv",))
            .with_setting(page_settings.SECTION.at("data"), "file")
        )
    )
    assert (
        get_query(dashboard)
        == "data=titanic&NaiveBayes.smoothing=2.0&view.section.data=file&partial=true&v=3"
    )
    assert "cannot travel in a link" in dashboard.text
    assert "stays in the tab where it was opened" in follow(f"data?{get_query(dashboard)}").messages
    assert get_query(dashboard.click("Close this table")) == "data=titanic&NaiveBayes.smoothing=2.0&v=3"


def test_a_second_table_is_excluded_from_the_url(visit):
    join = StepSetup("join", (("table", "patients.csv"), ("keys", ("Ward",))))
    dashboard = visit("data", "course").change(lambda _: Setup("course", steps=(join,)))
    assert get_query(dashboard) == "data=course&partial=true&v=3"


def test_a_link_distinguishes_an_edited_dataset_from_the_original(visit):
    dashboard = visit("data", "course")
    source = dashboard.session.public_sources["course"]
    dashboard.session.tables["course"] = source.with_edited_table(edit_table(source.table, {}, [], [0]))
    assert get_query(dashboard.run()) == "data=course&partial=true&v=3"


def test_a_derived_name_from_a_removed_join_is_excluded_from_the_url(visit):
    join = StepSetup("join", (("table", "patients.csv"), ("keys", ("Ward",))))
    setup = Setup("course").with_setting(page_settings.WHAT_IF_X, "Ward=Secret wing")
    setup = setup.with_setting(page_settings.WHAT_IF_Y, "age")
    dashboard = visit("data", "course").change(lambda _: replace(setup, steps=(join,)))
    assert get_query(dashboard.change(lambda _: setup)) == "data=course&view.what-if.y=age&v=3"


def test_an_undeclared_or_mistyped_setting_is_dropped_and_named(follow):
    dashboard = follow("data?data=iris&view.fragile=1&view.data.offset=x&view.section.data=rows&v=3")
    assert "view.fragile" in dashboard.messages
    assert "view.data.offset" in dashboard.messages
    assert dashboard.setup.view == (("section.data", "rows"),)


@pytest.mark.parametrize("page", [entry.url_path for entry in PAGES])
@pytest.mark.slow
def test_every_section_survives_settings_of_any_type_and_size(follow, page):
    invalid_values = [
        "null",
        "true",
        "-1",
        "0",
        "999999",
        "2.5",
        "<b>",
        "x",
        "[]",
        '["cell"]',
        '["J48","x"]',
        "{}",
    ]
    keys = [key for key, setting in REGISTRY.items() if setting.page in (page, "") and not setting.is_family]
    dashboard, rng = follow(f"{page}?data=weather-numeric"), random.Random(1)
    for section_id in dashboard.list_section_ids(page) or ["none"]:
        query = {f"view.{key}": rng.choice(invalid_values) for key in keys} | {
            f"view.section.{page}": section_id
        }
        query |= {"data": "weather-numeric", "compare": "J48", "view.compare.datasets": "weather", "v": "3"}
        assert dashboard.follow_link(query).headline


def test_directory_datasets_work_in_links_and_an_invalid_file_is_isolated(follow, tmp_path, monkeypatch):
    monkeypatch.setenv(ENVIRONMENT_VARIABLE, str(tmp_path))
    (tmp_path / "ward.csv").write_text(PATIENTS)
    (tmp_path / "bad.csv").write_bytes(b"\0\1\2\xff")
    dashboard = follow("data?data=ward.csv&target=Ward")
    assert all(value in dashboard.headline for value in ("ward.csv", "12 instances", "3 attributes", "Ward"))
    assert get_query(dashboard) == "data=ward.csv&target=Ward&v=3"
    (tmp_path / "ward.csv").write_text(PATIENTS + "5,North,died\n")
    assert "13 instances" in dashboard.set("dataset", "bad.csv").headline
    assert "'bad.csv' cannot be opened" in dashboard.messages
    assert str(tmp_path) not in dashboard.messages
    (tmp_path / "ward.csv").unlink()
    assert "891 instances" in dashboard.run().headline


def test_a_pin_shows_the_setting_the_scores_and_the_pinned_headline(visit):
    dashboard = click_tool(visit("trees", "iris"), "Pin this result").set("J48.min_leaf", 5)
    assert "Minimum instances per leaf (-M) 2 → 5" in dashboard.text
    assert "J48 96.0% → 95.3% (−0.7 points)" in dashboard.text
    assert "has 5 leaves" in dashboard.text
    assert "4 leaves" in dashboard.headline
    assert "Naive Bayes 96.0% (same)" in dashboard.go("compare").text
    assert "→ 5" not in dashboard.click("Unpin").text


def test_a_pin_lists_changed_steps_attributes_and_instance(visit):
    dashboard = click_tool(visit("naive-bayes", "course"), "Pin this result").use_attributes(
        ["student", "age"]
    )
    dashboard.change(lambda setup: setup.with_case({"student": "no"}))
    assert "Attribute gender in use → left out" in dashboard.text
    assert "Instance's student yes → no" in dashboard.text
    dashboard.change(lambda _: Setup("course", steps=(StepSetup("duplicates"),)))
    assert "no step → on" in dashboard.text


def test_a_reset_keeps_the_dataset_and_can_be_undone(follow):
    dashboard = follow("trees?data=iris&J48.min_leaf=5&left_out=sepalwidth")
    before = dashboard.setup
    assert click_tool(dashboard, "Reset to defaults").setup == Setup("iris")
    assert dashboard.click("Undo").setup == before


def test_the_url_is_rewritten_if_undo_is_requested_before_the_last_write_arrives(visit, monkeypatch):
    dashboard = visit("data", "iris")
    original_query = dict(dashboard.app.query_params)
    dashboard.set("target", "sepallength")
    dashboard.app.query_params = original_query
    written_queries = []
    monkeypatch.setattr(type(st.query_params), "from_dict", written_queries.append)
    dashboard.click("Undo")
    assert written_queries and "target" not in written_queries[-1]
