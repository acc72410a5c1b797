from dataclasses import replace

import pytest

from core.setup import explore_settings

SECTION_IDS = ["scatter", "matrix", "boxes", "mosaic", "correlations", "statistics"]
SETOSA = ("petallength", "petalwidth", (0, 2), (0, 1))


def select_region(dashboard, region):
    return dashboard.change(lambda setup: setup.with_setting(explore_settings.SELECTION, region))


def test_a_selection_is_listed_and_becomes_an_undoable_step(visit):
    dashboard = visit("explore", "iris")
    assert "petallength and petalwidth" in dashboard.headline
    assert "50 instances selected" in select_region(dashboard, SETOSA).text
    assert dashboard.app.dataframe[0].value["Row"].tolist() == list(range(1, 51))
    dashboard.click("Drop").set("view.section.explore", "statistics")
    assert dashboard.headline == "100 instances and 5 attributes, with no missing values."
    assert dashboard.click("Undo").click("Undo").setup.steps == ()


@pytest.mark.slow
def test_a_selected_instance_opens_in_what_if(visit):
    dashboard = select_region(visit("explore", "iris"), SETOSA)
    assert dashboard.set("row to open", "Row 7").setup.case_row == 7


@pytest.mark.slow
def test_errors_equal_wekas_count(visit):
    dashboard = visit("explore", "iris").set("view.explore.model", "J48")
    assert dashboard.headline.endswith("misclassifies 6 instances (4.0%) in 10-fold cross-validation.")


def test_data_shows_the_statistics(visit):
    dashboard = visit("data", "iris").set("view.section.data", "statistics")
    assert "sepallength 4.3 5.1 5.8 6.4 7.9 5.843 0.828 150 0 35 9" in dashboard.text


@pytest.mark.slow
@pytest.mark.parametrize("target_type", ["auto", "none"])
@pytest.mark.parametrize("table", ["raw", "prepared"])
def test_every_section_plots_dates_and_many_categories(visit, table, target_type):
    rows = (f"2024-03-{row % 20 + 1:02},k{row % 40},{row % 7 or ''},c{row % 35}" for row in range(200))
    dashboard = visit().upload("dates.csv", "\n".join(["day,kind,x,class", *rows])).go("explore")
    dashboard.change(lambda setup: replace(setup, left_out=(), target_type=target_type))
    dashboard.set("view.explore.table", table).set("view.explore.y", "kind")
    if table == "raw":
        select_region(dashboard.set("view.explore.x", "day"), ("day", "kind", (0, 2e12), ("k1",)))
        assert "5 instances selected" in dashboard.open("explore bounds").text
        assert "Steps see day as year, month and weekday" in dashboard.text
        dashboard.menus = []
    for section_id in SECTION_IDS:
        assert dashboard.set("view.section.explore", section_id).headline, section_id
