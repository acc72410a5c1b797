"""The Undo and Redo buttons, over every change to the Setup and the tables."""

from contextlib import suppress

import streamlit as st

from core.errors import InputError
from core.formatting import format_list, truncate
from core.sharing.changes import list_changes
from core.study.workspace import Workspace
from pages.widgets import live_control, session
from pages.widgets.text import escape_markdown

_BUTTONS = (("Undo", -1, "Ctrl+Z"), ("Redo", 1, "Ctrl+Shift+Z"))


def record_changes() -> None:
    """Call once per run, after the callbacks. Everything that they changed is one undo step, as is a drag."""
    if not live_control.is_dragging():
        page_session = session.get_session()
        page_session.history.record(page_session.workspace)


def show_buttons() -> None:
    for label, offset, shortcut in _BUTTONS:
        st.button(
            label,
            key=label.lower(),
            on_click=_move_in_history,
            args=(offset,),
            icon=f":material/{label.lower()}:",
            shortcut=shortcut,
            disabled=session.get_session().history.peek(offset) is None,
            type="tertiary",
            width="stretch",
        )


def _move_in_history(offset: int) -> None:
    record_changes()  # the same click may have ended typing in a field
    page_session = session.get_session()
    current = page_session.workspace
    if (target := page_session.history.move(offset)) is None:
        return
    page_session.load_workspace(target)
    description = _describe_change(target, current) if offset < 0 else _describe_change(current, target)
    st.toast(escape_markdown(f"{'Undone' if offset < 0 else 'Redone'}: {description}."), duration=2)


def _describe_change(before: Workspace, after: Workspace) -> str:
    for key in before.tables | after.tables:
        old, new = before.tables.get(key), after.tables.get(key)
        if old is new or (source := new or old) is None:
            continue
        if new and new.unedited:
            action = "editing"
        elif old and old.unedited and (new or old.unedited.is_public) and after.setup.dataset == key:
            action = "resetting the edits of"
        else:
            action = "changing the reading of" if old and new else "opening" if new else "closing"
        return f"{action} {truncate(source.name, 40)}"
    names = []
    with suppress(InputError):  # the lecturer's file was removed
        studies = (
            session.get_session().build_study(workspace.setup, workspace.tables)
            for workspace in (before, after)
        )
        names = list(dict.fromkeys(truncate(change.setting, 50) for change in list_changes(*studies)))
    return format_list(names, 2) or "the last change"
