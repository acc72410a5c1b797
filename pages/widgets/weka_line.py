"""The dialog that applies a pasted Weka line, and opens the page that shows it."""

import streamlit as st

from core.errors import InputError
from core.parameters import describe_error
from core.schemes import MAX_LINE_LENGTH
from pages.widgets import session, site_map
from pages.widgets.text import escape_markdown, render_note
lazy from core.cli.weka import routing

TITLE = "Paste a Weka line"
_IS_OPEN_KEY = "weka line is open"
_PAGE_KEY = "weka line page"


def open_dialog() -> None:
    """Button callback. The dialog stays open across reruns until it is dismissed or its line is applied."""
    st.session_state[_IS_OPEN_KEY] = True


def render_dialog_if_open() -> None:
    """Draw the dialog, or switch to the page of the line that it has just applied."""
    if url_path := st.session_state.pop(_PAGE_KEY, None):
        st.switch_page(site_map.get_page(url_path))
    if st.session_state.get(_IS_OPEN_KEY):
        _render_dialog()


def _close_dialog() -> None:
    st.session_state[_IS_OPEN_KEY] = False


@st.dialog(TITLE, width="medium", on_dismiss=_close_dialog)
def _render_dialog() -> None:
    render_note(
        "A classifier, filter, attribute evaluator, clusterer or associator, with its options. "
        "It applies to the selected dataset, unless -t or -i names another."
    )
    with st.form("weka line form", border=False):
        line = st.text_input(
            "Weka line",
            key="weka line",
            max_chars=MAX_LINE_LENGTH,
            placeholder="weka.clusterers.SimpleKMeans -N 3 -S 10",
            autocomplete="off",
            label_visibility="collapsed",
        )
        is_submitted = st.form_submit_button("Apply and show", key="single-click-weka-line", type="primary")
    if is_submitted:
        try:
            st.session_state[_PAGE_KEY] = routing.apply_weka_line(session.get_session(), line)
        except InputError as error:
            st.error(escape_markdown(describe_error(error)))
        else:
            _close_dialog()
            st.rerun()
