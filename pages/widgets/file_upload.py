"""Opening an uploaded file or pasted text. A rejected file leaves the current dataset selected."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace

import streamlit as st
from streamlit.typing import UploadedFile

from core.data.reading import FILE_TYPES, MalformedLineError, ReadOptions
from core.errors import InputError
from core.prepare.dataframe_utils import make_unique_name
from core.setup import Setup
from core.sharing.setup_file import is_setup_file
from core.study.source import Source, SourceFile, read_file_source
from pages.widgets import session
from pages.widgets.reading_options import render_reading_options
from pages.widgets.streamlit_internals import release_upload
from pages.widgets.text import escape_markdown

_UPLOAD_LABEL = "CSV, Excel, ARFF, SPSS, zip and more"
_EXAMPLE = "hours, group, passed\n1, day, no\n7, evening, yes"
_LAYOUTS = {"table": "A table", "lines": "One transaction a line", "pairs": "Transaction-and-item pairs"}


def render_upload_menu() -> None:
    """Draw the sidebar's menu for uploading or pasting a table."""
    with st.popover(
        "Open your own data",
        icon=":material/upload:",
        width="stretch",
        key=_get_widget_key("opening"),
        on_change="rerun",
    ):
        render_uploader(_UPLOAD_LABEL, "upload", _open_new_file)
        with st.container():  # always there, so that the paste box keeps its position and its text
            if failure := st.session_state.get("upload_error"):
                _render_upload_error(*failure)
        with st.form("typed table", border=False):
            st.text_area(
                "Or paste or type a table, names first",
                key=_get_widget_key("typed"),
                placeholder=_EXAMPLE,
                height=130,
            )
            st.form_submit_button("Use this table", on_click=_open_pasted_table)


def render_inline_uploader(name: str) -> bool:
    """Draw an uploader outside the sidebar's menu. Return whether it has just opened a table."""

    def handle_upload(file: SourceFile) -> None:
        _open_new_file(file)
        st.session_state[f"{name} result"] = st.session_state.upload_error or True

    render_uploader(_UPLOAD_LABEL, name, handle_upload)
    result = st.session_state.pop(f"{name} result", None)
    if isinstance(result, tuple):
        file, message, _ = result
        text = f"{file.name} was not opened. {message} “Open your own data” has more options."
        st.error(escape_markdown(text))
    return result is True


def render_uploader(
    label: str, name: str, on_upload: Callable[[SourceFile], object], extensions: Collection[str] = FILE_TYPES
) -> None:
    """Draw a file uploader that calls `on_upload` once per file. `name` is the prefix of its widget key.

    `extensions` is only a hint, since the content determines the format.
    """
    upload_counts = st.session_state.setdefault("upload counts", Counter())
    key = f"{name} {upload_counts[name]}"

    def handle_upload() -> None:
        if isinstance(upload := st.session_state[key], UploadedFile):
            upload_counts[name] += 1  # a new key empties the widget
            release_upload(upload)
            on_upload(SourceFile(upload.name, upload.getvalue()))

    st.file_uploader(label, key=key, on_change=handle_upload, help=f"Usual endings: {', '.join(extensions)}.")


def render_second_table_uploader(label: str, name: str, edit: Callable[[Setup, str], Setup]) -> None:
    """Draw an uploader for a second table. `edit` takes the Setup and the name of the opened table."""

    def add_table(file: SourceFile) -> None:
        try:
            key = session.get_session().add_table(
                read_file_source(file), excluded_key=session.get_setup().dataset
            )
        except InputError as error:
            st.session_state[f"{name} error"] = file, str(error), isinstance(error, MalformedLineError)
        else:
            session.set_setup(edit(session.get_setup(), session.get_session().get_source(key).name))

    render_uploader(label, name, add_table)
    if failure := st.session_state.pop(f"{name} error", None):
        file, message, is_line_malformed = failure
        st.error(escape_markdown(f"{file.name} was not opened. {message}"))
        if is_line_malformed:
            _render_skip_button(file, add_table, name)


def open_file(file: SourceFile) -> None:
    """Read `file` and select it as the dataset, or store the error for display."""
    try:
        if is_setup_file(file.content):
            raise InputError("It is a setup file. Open it under Share, at the foot of the sidebar.")
        key = session.get_session().add_table(read_file_source(file))
    except InputError as error:
        st.session_state.upload_error = file, str(error), isinstance(error, MalformedLineError)
        return
    _inherit_setup(key)
    session.set_setup(session.get_session().switch_dataset(session.get_setup(), key))
    st.session_state.upload_error = None
    st.session_state.openings = st.session_state.get("openings", 0) + 1


def _inherit_setup(key: str) -> None:
    """A new version of the file in use starts with that file's target, columns and steps."""
    current, opened, setups_by_dataset = (
        session.get_source(),
        session.get_session().get_source(key),
        session.get_session().setups_by_dataset,
    )
    is_same_name = current.file and opened.file and current.file.name == opened.file.name
    if is_same_name and key not in setups_by_dataset and current.table.columns.equals(opened.table.columns):
        setups_by_dataset[key] = replace(session.get_setup(), dataset=key, case_row=None, case=())


def reread_file(file: SourceFile, key: str | None = None) -> None:
    """Read `file` again as the table `key`, or show the error in a toast."""
    try:
        session.get_session().reread_table(file, key)
    except InputError as error:
        st.toast(f"That change was not made. {escape_markdown(error)}", duration="long")


def render_layout_controls(source: Source) -> None:
    """Draw the menus for the layout of `source`: a table or baskets, and for pairs, their two columns."""
    file, reading = source.file, source.reading
    if file is None or reading is None or source.unedited:
        return

    def reopen() -> None:
        pair = tuple(st.session_state[key] for key in pair_keys) or None
        reread_file(replace(file, layout=st.session_state.layout, pair=pair))

    st.session_state.layout = file.layout
    st.selectbox("The file holds", _LAYOUTS, format_func=_LAYOUTS.__getitem__, key="layout", on_change=reopen)
    pair_keys = ["Transaction column", "Item column"] if file.layout == "pairs" else []
    for key, column in zip(pair_keys, file.pair or (), strict=False):
        st.session_state[key] = column
        st.selectbox(key, list(reading.table.columns), key=key, on_change=reopen)


def _render_upload_error(file: SourceFile, message: str, is_line_malformed: bool) -> None:
    st.error(f"**{escape_markdown(file.name)}** was not opened. {escape_markdown(message)}")
    if is_line_malformed and file.layout != "lines":
        with st.container(horizontal=True):
            _render_skip_button(file, open_file, "upload")
            as_baskets = replace(file, layout="lines")
            st.button("Open it as transactions, one a line", on_click=open_file, args=(as_baskets,))
    with st.expander("Try other settings"):
        render_reading_options(
            file, file.options, "rejected", open_file, ["encoding", "separator", "header_row"]
        )


def _render_skip_button(file: SourceFile, reopen: Callable[[SourceFile], None], key: str) -> None:
    if not file.options.skip_bad_lines:
        skipping_file = replace(file, options=replace(file.options, skip_bad_lines=True))
        st.button("Skip such lines", f"{key} skip lines", on_click=reopen, args=(skipping_file,))


def _open_new_file(file: SourceFile) -> None:
    open_file(replace(file, layout="guess"))


def _open_pasted_table() -> None:
    used_names = set(session.list_titles().values())
    name = make_unique_name("Typed table", used_names)
    _open_new_file(
        SourceFile(name, st.session_state[_get_widget_key("typed")].encode(), ReadOptions(encoding="utf-8"))
    )


def _get_widget_key(name: str) -> str:
    """A new key after each success empties the widgets, and closes the popover."""
    return f"{name} {st.session_state.get('openings', 0)}"
