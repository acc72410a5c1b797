"""A new page takes its own file and one entry in the site map."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

from pages.widgets import site_map

SCRIPT = """
from pages.widgets import session
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_page_headline

page = Page(
    "census",
    [
        Section("rows", "Instances", lambda study: f"{len(study.table)} instances"),
        Section("columns", "Attributes", lambda study: f"{len(study.columns)} attributes"),
    ],
    list_scored_models=lambda study: [study.setup.model("OneR")],
)
page.activate()
render_page_headline(page.select_section().render(session.get_study()))
"""


def test_a_new_page_has_sections_links_and_pinned_scores(visit, tmp_path, monkeypatch):
    (tmp_path / "census.py").write_text(SCRIPT)
    monkeypatch.setattr(site_map, "PAGE_DIRECTORY", tmp_path)
    monkeypatch.setattr(site_map, "PAGES", (*site_map.PAGES, site_map.PageEntry("census", "Census")))
    for script in Path(site_map.__file__).parents[1].glob("*.py"):
        (tmp_path / script.name).write_text(script.read_text(encoding="utf-8"), encoding="utf-8")

    dashboard = visit("census", "weather")
    assert dashboard.headline == "14 instances"
    assert dashboard.set("view.section.census", "columns").headline == "4 attributes"
    query = dict(dashboard.app.query_params)
    assert urlencode(query, doseq=True) == "data=weather&view.section.census=columns&v=3"
    assert visit("census").follow_link(query).headline == "4 attributes"
    dashboard.open("tools").click("Pin this result").change(lambda setup: replace(setup, case_row=2))
    assert "OneR 42.9%" in dashboard.text  # Weka's 6 of 14
