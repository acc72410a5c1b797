"""The registry of pages, in menu order."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

import streamlit as st

PAGE_DIRECTORY = Path(__file__).parent.parent


class Menu(StrEnum):
    """The menus of the navigation bar. Streamlit puts the pages that are in none before the menus."""

    NONE = ""
    DATA = "Data"
    MODELS = "More models"
    UNSUPERVISED = "Unsupervised"
    EXPERIMENT = "Experiment"


@dataclass(frozen=True)
class PageEntry:
    """A page's `url_path` and `title`, and the `menu` that lists it."""

    url_path: str
    title: str
    menu: Menu = Menu.NONE

    @property
    def file(self) -> Path:
        """The path of the page's script."""
        return PAGE_DIRECTORY / f"{self.url_path.replace('-', '_')}.py"

    def create_page(self) -> Any:
        """Create the Streamlit page."""
        return st.Page(self.file, title=self.title, url_path=self.url_path, default=self.url_path == "home")


PAGES = (
    PageEntry("home", "Home"),
    PageEntry("trees", "Trees"),
    PageEntry("naive-bayes", "Naive Bayes"),
    PageEntry("compare", "Compare"),
    PageEntry("lessons", "Lessons"),
    PageEntry("data", "Data", Menu.DATA),
    PageEntry("explore", "Explore", Menu.DATA),
    PageEntry("prepare", "Prepare", Menu.DATA),
    PageEntry("select-attributes", "Select attributes", Menu.DATA),
    PageEntry("regression", "Regression", Menu.MODELS),
    PageEntry("neighbours", "Neighbours", Menu.MODELS),
    PageEntry("rule-learners", "Rule learners", Menu.MODELS),
    PageEntry("ensembles", "Ensembles", Menu.MODELS),
    PageEntry("svm", "Support vector machine", Menu.MODELS),
    PageEntry("neural-network", "Neural network", Menu.MODELS),
    PageEntry("rules", "Association rules", Menu.UNSUPERVISED),
    PageEntry("clusters", "Clusters", Menu.UNSUPERVISED),
    PageEntry("what-if", "What-if", Menu.EXPERIMENT),
    PageEntry("playground", "Playground", Menu.EXPERIMENT),
)


def create_navigation() -> dict[str, list[Any]]:
    """Return the Streamlit pages by the title of their menu, as `st.navigation` takes them."""
    return {menu.value: [entry.create_page() for entry in PAGES if entry.menu == menu] for menu in Menu}


def get_page(url_path: str) -> Any:
    """Return the Streamlit page at `url_path`."""
    return next(entry for entry in PAGES if entry.url_path == url_path).create_page()
