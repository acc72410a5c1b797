"""Every page gives a result or a helpful message, whatever the table. An exception fails `Dashboard.run`."""

import random
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
import streamlit as st

from core.data.catalogue import datasets
from pages.widgets.site_map import PAGES
from tests.sweeps import SWEPT_DATASETS

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

URL_PATHS = [entry.url_path for entry in PAGES]
TRANSACTION_PAGES = {"home", "lessons", "data", "rules", "playground"}
CLASSIFICATION_PAGES = {"naive-bayes", "neighbours", "rule-learners", "svm"}  # on their default models


def build_csv(header, row, n_rows=24):
    return "\n".join([header, *(row(number) for number in range(n_rows))])


EDGE_CASE_TABLES = {
    "one row": "x,g,c\n1,u,a",
    "two rows": "x,g,c\n1,u,a\n2,v,b",
    "one class": build_csv("x,g,c", lambda n: f"{n * 1.5},{'uv'[n % 2]},a"),
    "one column": build_csv("c", lambda n: "ab"[n % 2]),
    "an all-missing column": build_csv("x,gone,c", lambda n: f"{n % 7},,{'ab'[n % 2]}"),
    "only constant columns": build_csv("x,g,c", lambda n: f"5,u,{'ab'[n % 2]}"),
    "infinities and huge numbers": build_csv(
        "x,y,c", lambda n: f"{'inf' if n % 5 else n},{n}e200,{'ab'[n % 2]}"
    ),
    "50 classes": build_csv("x,g,c", lambda n: f"{n % 50 + n / 500},{'uvw'[n % 3]},k{n % 50}", 100),
    "duplicate and empty headers": build_csv(
        "x,x,,c", lambda n: f"{n % 3},{n % 4},{'uv'[n % 2]},{'ab'[n // 12]}"
    ),
    "markup": build_csv(
        "<b>x</b>,%{y} \\N,*c*", lambda n: f"{n % 5},{['<18', 'a&b]'][n % 2]},{['<i>', '$x$'][n % 2]}"
    ),
    "a numeric target with missing values": build_csv(
        "x,g,y", lambda n: f"{n},{'uv'[n % 2]},{'' if n % 7 == 0 else n * 1.3}"
    ),
    "a date as the only target": build_csv("day", lambda n: f"2024-03-{n + 1:02}"),
}


class AltTextCollector(HTMLParser):
    """Collect the alt text of each image in `markup`."""

    def __init__(self, markup):
        super().__init__()
        self.alternatives = []
        self.feed(markup)

    def handle_starttag(self, name, attributes):
        values = dict(attributes)
        if (name in ("img", "svg") or values.get("role") == "img") and values.get("aria-hidden") != "true":
            self.alternatives.append(values.get("alt") or values.get("aria-label") or "")


def get_expected_error(dataset, url_path):
    """Return text from the error of a page that cannot use the built-in `dataset`, or None if it can."""
    if datasets()[dataset].kind == "baskets":
        return None if url_path in TRANSACTION_PAGES else "holds transactions"
    return "predicts classes" if dataset == "cpu" and url_path in CLASSIFICATION_PAGES else None


def assert_page_is_rendered(dashboard, location, has_numbers=False):
    """Assert a headline or a message, and alt text for every image, with numbers if `has_numbers`."""
    assert dashboard.headline or dashboard.messages, location
    for chart in dashboard.charts:
        assert len(chart["alt"].split()) > 3, (location, chart["alt"])
        assert re.search(r"\d", chart["alt"]) or not has_numbers, (location, chart["alt"])
    for html in dashboard.app.html:
        assert all(len(text.split()) > 1 for text in AltTextCollector(html.value).alternatives), location


def assert_every_section_is_rendered(dashboard, url_path, has_numbers=False):
    assert_page_is_rendered(dashboard.go(url_path), url_path, has_numbers)
    for section_id in dashboard.list_section_ids(url_path)[1:]:
        assert_page_is_rendered(
            dashboard.set(f"view.section.{url_path}", section_id), (url_path, section_id), has_numbers
        )


@pytest.mark.parametrize("dataset", [id for id in SWEPT_DATASETS if id != "flights"])
def test_every_page_opens_on_every_dataset(visit, dataset):
    dashboard = visit("home", dataset)
    for url_path in URL_PATHS:
        assert_page_is_rendered(dashboard.go(url_path), url_path)
        if expected_error := get_expected_error(dataset, url_path):
            assert expected_error in dashboard.messages, url_path
        else:
            assert dashboard.headline, (url_path, dashboard.messages)


@pytest.mark.parametrize("dataset", ["titanic", "cpu"])
def test_every_chart_has_alt_text(visit, dataset):
    dashboard = visit("home", dataset)
    for url_path in URL_PATHS:
        assert_every_section_is_rendered(dashboard, url_path, has_numbers=True)


@pytest.mark.parametrize("url_path", URL_PATHS)
def test_every_section_renders_on_flights(visit, monkeypatch, url_path):
    """Use all rows and two folds. A job estimated at over a second is not started, if it needs approval."""
    monkeypatch.setattr("pages.widgets.jobs.LONG_JOB_SECONDS", 1)
    dashboard = visit("lessons", "flights").change(lambda setup: replace(setup, folds=2))
    assert_every_section_is_rendered(dashboard, url_path)


@pytest.mark.parametrize("name", EDGE_CASE_TABLES)
def test_every_section_renders_on_an_edge_case_table(visit, name):
    dashboard = visit().upload("awkward.csv", EDGE_CASE_TABLES[name])
    assert dashboard.setup.dataset == "own:awkward.csv"
    if name == "one class":  # a constant column is the target only by choice
        dashboard.change(lambda setup: replace(setup, target="c"))
    for url_path in URL_PATHS:
        assert_every_section_is_rendered(dashboard, url_path)


@pytest.fixture
def menu_options(monkeypatch):
    """Each menu's option values by its key, since AppTest exposes only their labels."""
    options_by_key = {}

    def wrap_widget(widget):
        def record_options(label, options=(), *arguments, **settings):
            options_by_key[settings.get("key")] = list(options)
            return widget(label, options, *arguments, **settings)

        return record_options

    for name in "selectbox", "select_slider", "segmented_control":
        monkeypatch.setattr(st, name, wrap_widget(getattr(st, name)))
    return options_by_key


@pytest.mark.parametrize("url_path", URL_PATHS)
def test_a_random_walk_over_the_widgets_finds_no_exception(visit, menu_options, monkeypatch, url_path):
    if url_path == "select-attributes":  # a wrapper around an ensemble takes minutes, so it awaits approval
        monkeypatch.setattr("pages.widgets.jobs.LONG_JOB_SECONDS", 1)
    rng, dashboard = random.Random(url_path), visit(url_path, "weather-numeric")
    for _ in range(30):
        main = dashboard.app.main
        menus = [
            dashboard.app.selectbox("target"),
            *main.selectbox,
            *main.select_slider,
            *main.segmented_control,
        ]
        widget = rng.choice([widget for widget in (*menus, *main.toggle) if not widget.disabled])
        widget.set_value(
            not widget.value if widget.type == "toggle" else rng.choice(menu_options[widget.key] or [None])
        )
        assert_page_is_rendered(dashboard.run(), (url_path, widget.key))
