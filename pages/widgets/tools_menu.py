"""The sidebar's Tools menu: Weka lines, glossary, pin, present and reset."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from core.figures.markup import tag
from core.setup import Setup
from core.setup.page_settings import PRESENTING
from pages.widgets import glossary, pin, session, weka_line
from pages.widgets.bound_widgets import close_menu, render_lazy_popover

_MENU = "tools"
_STYLES = {
    name: Path(__file__).with_name(f"{name}.css").read_text(encoding="utf-8")
    for name in ("sidebar", "presenting", "no_sidebar", "hidden_controls")
}


def render_menu() -> None:
    if not (tools := render_lazy_popover("Tools", _MENU, icon=":material/co_present:", width="stretch")):
        return
    with tools:
        _render_item(
            weka_line.TITLE, "content_paste", weka_line.open_dialog, "Any scheme or command, on its page."
        )
        _render_item(
            "Glossary", "dictionary", glossary.open_dialog, "What each term means, and its name in Weka."
        )
        _render_item("Pin this result", "keep", pin.set_pin, "Then change something, and see what it does.")
        _render_item(
            "Present",
            "fullscreen",
            lambda: _set_presenting(True),
            "Larger type, with the controls tucked away.",
        )
        _render_item(
            "Reset to defaults", "restart_alt", _reset_setup, "The dataset stays, and so do your tables."
        )


def apply_style(page: str) -> None:
    names = ["sidebar"]
    if _is_presenting():
        names.append("presenting")
        if not st.session_state.get("all controls"):
            # A lesson already shows only the controls that it needs.
            names += ["no_sidebar"] if page == "lessons" else ["no_sidebar", "hidden_controls"]
    st.html(f"<style>{''.join(_STYLES[name] for name in names)}</style>")


def render_presenting_bar() -> None:
    if not _is_presenting():
        return
    with st.container(horizontal=True, vertical_alignment="center", width="content", key="presenting-bar"):
        st.toggle("Controls", key="all controls")
        st.button("Pin", on_click=pin.set_pin, icon=":material/keep:", type="tertiary")
        st.button(
            "Exit",
            on_click=_set_presenting,
            args=(False,),
            icon=":material/fullscreen_exit:",
            type="tertiary",
        )


def _render_item(label: str, icon: str, action: Callable[[], None], purpose: str) -> None:
    def handle_click() -> None:
        action()
        close_menu(_MENU)

    st.button(label, on_click=handle_click, icon=f":material/{icon}:", type="tertiary")
    st.html(tag("p.gm-note.gm-under-item", purpose))


def _is_presenting() -> bool:
    return session.get_setup().get_setting(PRESENTING)


def _set_presenting(is_on: bool) -> None:
    session.set_setup(session.get_setup().with_setting(PRESENTING, is_on or None))


def _reset_setup() -> None:
    before, is_presenting = session.get_setup(), _is_presenting()
    session.set_setup(Setup(before.dataset))
    _set_presenting(is_presenting)
