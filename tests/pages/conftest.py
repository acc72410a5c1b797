import json
from contextlib import suppress
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from pages.widgets import site_map


class TextExtractor(HTMLParser):
    """Collect the text nodes of `markup`."""

    def __init__(self, markup):
        super().__init__()
        self.parts = []
        if not markup.startswith(("<style>", "<script>")):
            self.feed(markup)

    def handle_data(self, data):
        self.parts.append(data)


class Dashboard:
    """One visitor's session, without a browser. Any uncaught exception fails the test."""

    def __init__(self, page, dataset):
        self.app = AppTest.from_string("import app; app.main()", default_timeout=120)
        self.menus = []
        if dataset:
            self.app.query_params["data"] = dataset
        self.run()
        if page != "home":
            self.go(page)

    def run(self):
        for key in self.menus:  # AppTest does not persist a popover's open state
            self.app.session_state[key] = True
        self.app.run()
        assert not self.app.exception, "\n".join(
            [*self.app.exception[0].stack_trace, self.app.exception[0].message]
        )
        return self

    def go(self, page):
        self.app.switch_page(str(next(entry.file for entry in site_map.PAGES if entry.url_path == page)))
        return self.run()

    def follow_link(self, query):
        """Open `query` as a page load would, with the tables and the Setup that the tab has."""
        self.app.query_params.clear()
        self.app.query_params.update(query)
        del self.app.session_state["url state"]
        return self.run()

    def open(self, menu):
        self.menus = [self.resolve_key(menu)]
        return self.run()

    def set(self, key, value):
        if key.startswith("view.section."):
            return self.select_section(key, value)
        self.app.get_by_key(self.resolve_key(key)).set_value(value)
        return self.run()

    def select_section(self, key, section_id):
        """Choose a section in the page's menu and, if it is in a group, in the second menu."""
        groups = {
            section.id: section.group or section.id
            for section in self.app.session_state["active page"].sections
        }
        first_id = next(other for other in groups if groups[other] == groups[section_id])
        self.app.get_by_key(key).set_value(first_id)
        if first_id != section_id or any(menu.key == f"{key}.member" for menu in self.app.pills):
            self.run()
            for menu in (menu for menu in self.app.pills if menu.key == f"{key}.member"):
                menu.set_value(section_id)
        return self.run()

    def use_attributes(self, names):
        """Leave out all attributes but `names`, as the sidebar's list does."""
        data = self.attribute_list
        left_out = tuple(
            name for index, name in enumerate(data["names"]) if name not in names and index != data["target"]
        )
        return self.change(lambda setup: replace(setup, left_out=left_out))

    @property
    def attribute_list(self):
        """The data that the sidebar's list gets."""
        (element,) = (
            element
            for element in self.app.sidebar.get("bidi_component")
            if element.proto.component_name == "attribute_list"
        )
        return json.loads(element.proto.json)

    @property
    def checked_attributes(self):
        data = self.attribute_list
        return [
            name
            for index, name in enumerate(data["names"])
            if index not in (*data["leftOut"], data["target"])
        ]

    def resolve_key(self, key):
        regenerated = (
            self.app.session_state["regenerated keys"] if "regenerated keys" in self.app.session_state else {}
        )
        buttons = (
            button.key for button in self.app.button if str(button.key).startswith(f"{key} single-click ")
        )
        return next(buttons, regenerated.get(key, key))

    def list_section_ids(self, url_path):
        """Return the ids of the sections that the page's menu offers, if it has a menu."""
        menus = [menu for menu in self.app.main.segmented_control if menu.key == f"view.section.{url_path}"]
        titles = menus[0].options if menus else []
        sections = self.app.session_state["active page"].sections
        return [section.id for section in sections if (section.group or section.title) in titles]

    def has_option(self, key, value):
        """Whether the menu of the page setting `key` has an option with `value`."""
        if key.startswith("section."):
            return value in self.list_section_ids(key.removeprefix("section."))
        menu = self.app.get_by_key(self.resolve_key(f"view.{key}"))
        with suppress(KeyError):
            return menu.format_func(value) in menu.options
        return False

    def click(self, label):
        next(button for button in self.app.button if button.label.replace("\\", "") == label).click()
        return self.run()

    def upload(self, name, content):
        self.app.sidebar.file_uploader[0].upload(
            name, content.encode() if isinstance(content, str) else content
        )
        return self.run()

    def change(self, edit):
        """Edit the Setup directly, as a link would."""
        self.session.setup = edit(self.setup)
        return self.run()

    @property
    def session(self):
        return self.app.session_state["page_session"]

    @property
    def setup(self):
        return self.session.setup

    @property
    def text(self):
        return " ".join(
            " ".join(part for html in self.app.html for part in TextExtractor(html.value).parts).split()
        )

    @property
    def headline(self):
        return next(
            (
                "".join(TextExtractor(html.value).parts)
                for html in self.app.html
                if '"gm-headline' in html.value
            ),
            "",
        )

    @property
    def charts(self):
        """Each chart's `figure`, as JSON text, and its `alt` text."""
        components = (element.proto for element in self.app.get("bidi_component"))
        return [json.loads(proto.json) for proto in components if proto.component_name == "chart"]

    @property
    def metrics(self):
        return {metric.label: metric.value for metric in self.app.metric}

    @property
    def messages(self):
        alerts = [*self.app.warning, *self.app.error, *self.app.info]
        return " ".join(alert.value.replace("\\", "") for alert in alerts)


@pytest.fixture
def visit():
    config.set_option("client.showErrorDetails", "full")
    return lambda page="home", dataset=None: Dashboard(page, dataset)
