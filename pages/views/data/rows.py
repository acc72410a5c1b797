"""The data grid, which is editable for a small table, and its downloads."""

from dataclasses import dataclass, field
from pathlib import PurePath
from uuid import uuid4

import pandas as pd
import streamlit as st

from core.data.table_edits import MAX_EDITABLE_CELLS, edit_table, format_numbers
from core.errors import InputError
from core.study.source import Source
from pages.widgets import session
from pages.widgets.dataframe import get_display_options, render_dataframe
from pages.widgets.downloads import MAX_VISIBLE_CELLS, render_table_downloads
from pages.widgets.text import escape_markdown, render_note

HEIGHT = 460


@dataclass
class _Editor:
    """The editor's state. Streamlit reports cumulative edits, so they apply to `initial_table`."""

    initial_table: pd.DataFrame
    fingerprint: str  # of the source that the grid shows with its changes; any other needs a new grid
    key: str = field(default_factory=lambda: f"editor {uuid4().hex}")


def render_toolbar(source: Source) -> None:
    """Draw the download buttons for `source`, and a reset button if it has edits."""
    with st.container(horizontal=True, width="content"):
        if source.unedited:
            st.button(
                "Reset the edits",
                on_click=session.get_session().replace_table,
                args=(source.unedited,),
                icon=":material/restart_alt:",
            )
        render_table_downloads(source.table, PurePath(source.title).stem)


def render_table(source: Source) -> None:
    """Draw the table of `source`: in an editor, or read-only if it has too many cells."""
    table = source.table
    if table.size > MAX_EDITABLE_CELLS:
        visible_rows = table.head(MAX_VISIBLE_CELLS // table.shape[1])
        render_dataframe(visible_rows, HEIGHT)
        render_note(
            f"Rows 1 to {len(visible_rows):,} of {len(table):,}. "
            f"Tables of up to {MAX_EDITABLE_CELLS:,} cells can be edited."
        )
        return

    # No argument may follow the edited table, not even the height: Streamlit would start a new editor.
    editor = st.session_state.get("row editor")
    if editor is None or editor.fingerprint != source.fingerprint or editor.key not in st.session_state:
        editor = st.session_state["row editor"] = _Editor(table, source.fingerprint)
    initial = editor.initial_table
    editable, options = (
        initial.astype(dict.fromkeys(initial.select_dtypes("category"), "str")),
        get_display_options(initial),
    )
    # A number cell accepts only the decimal mark of the browser's locale, and silently drops any other.
    for name, values in initial.select_dtypes("number").items():
        editable[name] = format_numbers(values)
        options["column_config"][name] = st.column_config.TextColumn(alignment="right")
    with st.container(key="row-editor"):
        st.data_editor(
            editable,
            key=editor.key,
            height=HEIGHT,
            num_rows="dynamic",
            on_change=_apply_edits,
            args=(editor,),
            **options,
        )
    render_note(
        "Double-click a cell, or press Enter, to change it. Add a row at the bottom; "
        "to delete one, tick it and press Delete."
    )


def _apply_edits(editor: _Editor) -> None:
    edits = st.session_state[editor.key]
    try:
        table = edit_table(
            editor.initial_table, edits["edited_rows"], edits["added_rows"], edits["deleted_rows"]
        )
    except InputError as error:
        st.toast(f"That change was not made. {escape_markdown(error)}", duration="long")
        editor.fingerprint = ""  # the grid still shows the rejected change
    else:
        session.get_session().replace_table(edited := session.get_source().with_edited_table(table))
        editor.fingerprint = edited.fingerprint
