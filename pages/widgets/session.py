"""The current visitor's `Session`, which Streamlit's session state holds."""

from dataclasses import dataclass, field

import streamlit as st

from core.setup import Setup
from core.sharing.serialisation import list_datasets
from core.study.session import Session
from core.study.source import Source
from core.study.study import Study


@dataclass(eq=False)
class PageSession(Session):
    """A session, with the state that only the pages use."""

    headline: str = ""  # as plain text, from the current run
    rejected_settings: dict[str, object] = field(default_factory=dict)  # stored values, by key
    accepted: set[str] = field(default_factory=set)  # the messages of dismissed warnings


def get_session() -> PageSession:
    """Return the current session, creating it on first use."""
    if "page_session" not in st.session_state:
        st.session_state.page_session = PageSession()
    return st.session_state.page_session


def get_setup() -> Setup:
    return get_session().setup


def set_setup(new_setup: Setup) -> None:
    """Replace the session's Setup with `new_setup`."""
    get_session().setup = new_setup


def amend_setup(new_setup: Setup) -> None:
    get_session().amend_setup(new_setup)


def list_titles() -> dict[str, str]:
    """Return the titles of the selectable datasets, by key."""
    return get_session().list_titles(list_datasets(get_setup(), get_session().setups_by_dataset.values()))


def get_source() -> Source:
    """Return the selected dataset."""
    return get_session().get_source(get_setup().dataset)


def get_study() -> Study:
    """Return the Study of the session's Setup and tables, and store any default step that it adds."""
    study = get_session().build_study(get_setup(), get_session().tables)
    if study.setup.steps != get_setup().steps:
        amend_setup(study.setup)
    return study
