"""The glossary dialog, which every page can open."""

import streamlit as st

from core.figures.markup import row, table
from core.lessons.glossary import search_terms
from pages.widgets.text import render_note

_IS_OPEN_KEY = "glossary is open"


def open_dialog() -> None:
    """Button callback. The dialog stays open across reruns until it is dismissed."""
    st.session_state[_IS_OPEN_KEY] = True


def render_button() -> None:
    """Render a button that opens the dialog, for a lesson, which hides the sidebar."""
    st.button("Glossary", on_click=open_dialog, icon=":material/dictionary:", type="tertiary")


def render_dialog_if_open() -> None:
    if st.session_state.get(_IS_OPEN_KEY):
        _render_dialog()


def _close_dialog() -> None:
    st.session_state[_IS_OPEN_KEY] = False


@st.dialog("Glossary", width="large", on_dismiss=_close_dialog)
def _render_dialog() -> None:
    query = st.text_input(
        "Search the glossary",
        key="glossary query",
        placeholder="Search by term, meaning or Weka's name",
        icon=":material/search:",
        autocomplete="off",
        label_visibility="collapsed",
        live=True,
    )
    with st.container(height=460, border=False):
        if terms := search_terms(query):
            rows = (row(term.name, term.meaning, term.weka or "—") for term in terms)
            st.html(table(["Term", "Meaning", "In Weka"], rows, ".gm-left.gm-glossary"))
        else:
            render_note("No term matches. Try fewer words.")
