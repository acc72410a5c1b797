"""Links and files of earlier versions select what they selected, and show the numbers that they showed."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qs

import pandas as pd
import pytest

from core.data.dataset_directory import ENVIRONMENT_VARIABLE
from core.sharing import v2
from core.sharing.links import read_link

SAMPLES = Path(__file__).parents[1] / "core/sharing/samples"
MENUS = json.loads((SAMPLES / "views-v1.json").read_text(encoding="utf-8"))
RESULTS = json.loads((SAMPLES / "results-v1.json").read_text(encoding="utf-8"))
RESULTS_V2 = json.loads((SAMPLES / "results-v2.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def dataset_directory(tmp_path, monkeypatch):
    rows = [[*(row * n % 7 for n in range(1, 45)), f"k{row % 21}", f"y{row % 25}"] for row in range(75)]
    header = [*(f"c{n}" for n in range(44)), "kind", "class"]
    pd.DataFrame(rows, columns=header).to_csv(tmp_path / "wide.csv", index=False)
    for name, text in RESULTS["files"].items():
        (tmp_path / name).write_text(text)
    monkeypatch.setenv(ENVIRONMENT_VARIABLE, str(tmp_path))


def check_result(dashboard, expected):
    tokens = re.findall(r"\d+(?:\.\d+)?|[^\W\d]+", dashboard.headline)
    assert [value for value in expected["values"] if value not in tokens] == [], dashboard.headline
    assert [value for value in expected.get("page_values", ()) if value not in dashboard.text] == []
    if "row_count" in expected:
        assert len(dashboard.app.dataframe[0].value) == expected["row_count"]
    assert not dashboard.messages


@pytest.mark.parametrize("link", RESULTS["links"])
def test_a_link_and_its_rewritten_form_show_the_recorded_numbers(visit, link):
    page, _, query = link.partition("?")
    dashboard = visit("data", "weather").follow_link(parse_qs(query)).go(page)
    check_result(dashboard, RESULTS["links"][link])
    rewritten = dict(dashboard.app.query_params)
    assert rewritten["v"] in ("3", ["3"])
    check_result(visit("data", "weather").follow_link(rewritten).go(page), RESULTS["links"][link])


@pytest.mark.slow
@pytest.mark.parametrize("link", RESULTS_V2["links"])
def test_a_link_of_version_2_and_its_rewritten_form_show_the_recorded_numbers(visit, link):
    page, _, query = link.partition("?")
    page = read_link(parse_qs(query)).moved_pages.get(page, page)
    dashboard = visit("data", "weather").follow_link(parse_qs(query)).go(page)
    check_result(dashboard, RESULTS_V2["links"][link])
    assert not dashboard.session.rejected_settings
    rewritten = dict(dashboard.app.query_params)
    check_result(visit("data", "weather").follow_link(rewritten).go(page), RESULTS_V2["links"][link])


def test_a_setup_file_of_version_2_shows_the_recorded_numbers(visit):
    dashboard = visit("neighbours", "weather").open("share")
    dashboard.app.sidebar.file_uploader[-1].upload("setup.json", (SAMPLES / "setup-v2.json").read_bytes())
    dashboard.menus = []
    dashboard.run()
    for page, expected in RESULTS_V2["setup_file"].items():
        check_result(dashboard.go(page), expected)


def test_a_link_to_a_moved_section_opens_its_new_page(visit, monkeypatch):
    monkeypatch.setitem(v2.MOVED_SECTIONS, ("data", "rows"), "prepare")
    dashboard = visit("data", "weather").follow_link({"data": "iris", "view.section.data": "rows", "v": "2"})
    assert (dashboard.app.session_state["active page"].url_path, dashboard.setup.dataset) == (
        "prepare",
        "iris",
    )


@pytest.mark.parametrize("link", MENUS)
@pytest.mark.slow
def test_each_recorded_menu_value_is_read_as_a_distinct_value_that_the_page_offers(visit, link):
    page, _, text = link.partition("?")
    query = parse_qs(text)
    dashboard = visit("data", "weather").follow_link(query)
    dashboard.menus = ["second settings", "sheet", "what-if models", "rules.item_supports", "clusters menu"]
    dashboard.go(page)
    for name, values in MENUS[link].items():
        opened = [read_link(query | {f"view.{name}": [json.dumps(value)]}) for value in values]
        assert [shared.dropped for shared in opened if shared.dropped] == [], name
        assert len({shared.setup for shared in opened}) == len(values), name
        without = dict(read_link({key: query[key] for key in query if key != f"view.{name}"}).setup.view)
        for shared in opened:
            current = dashboard
            if new_page := shared.moved_pages.get(page):
                current = visit(new_page, "weather")
            for key in dict(shared.setup.view).keys() - without.keys():
                assert current.has_option(key, dict(shared.setup.view)[key]), (name, key)


def test_every_recorded_name_is_still_a_setting():
    candidates = [
        "true",
        "1",
        "2",
        "0.5",
        "200",
        "x",
        "true positives",
        '["J48","accuracy"]',
        '["a","b",0,0,0]',
    ]
    candidates += ['[["a",0.5]]', "left", "lift"]
    for link, menus in MENUS.items():
        query = parse_qs(link.partition("?")[2])
        for name in (name for name, values in menus.items() if not values):
            assert any(not read_link(query | {f"view.{name}": [value]}).dropped for value in candidates), name
