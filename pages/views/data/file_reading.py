"""A file's reading options, its attribute types, and the cleaning that was applied to it."""

from dataclasses import replace
from typing import get_args

import streamlit as st

from core.data.reading import Reading, ReadOptions
from core.data.reading.options import ColumnType
from core.errors import InputError
from core.figures.markup import tag
from core.setup import page_settings
from core.study.source import Source, SourceFile
from pages.widgets import session
from pages.widgets.bound_widgets import (
    paginate,
)
from pages.widgets.reading_options import render_reading_options
from pages.widgets.text import escape_markdown, render_heading, render_note

_HEADER_OPTIONS = ["header_row", "header_row_count"]
_CELL_OPTIONS = ["decimal", "date_order", "century_start", "missing", "missing_codes", "tidy"]
_OPTIONS = {
    "text": ["encoding", "separator", *_HEADER_OPTIONS, *_CELL_OPTIONS, "skip_bad_lines"],
    "workbook": [*_HEADER_OPTIONS, *_CELL_OPTIONS],
    "json": ["encoding", *_CELL_OPTIONS],
    "arff": ["encoding", "missing_codes"],
    **{format: ["missing_codes"] for format in ("parquet", "spss", "stata")},
}
_TYPE_LABELS = {"number": "numeric", "category": "nominal"}
_BASKET_OPTIONS = {"encoding", "separator", "header_row", "missing", "tidy"}
_SECONDARY_OPTION_GROUPS = (("missing", "missing_codes"), ("tidy", "skip_bad_lines"))


def render_section(source: Source) -> None:
    """Draw the reading options of `source`. Changing one reads the file again."""
    file, reading = source.file, source.reading
    if file is None or reading is None:
        render_note("This table came in a setup file, which holds its cells but not the original file.")
        return
    if source.unedited:
        st.info("Reading the file again would lose your edits. Download or reset them under Instances first.")
        return
    if error_message := st.session_state.pop("reading problem", None):
        st.error(f"That change was not made. {escape_markdown(error_message)}")

    option_names = _list_options(file, reading)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(reading.members) > 1:
            st.session_state.member = reading.options.member
            st.selectbox(
                "Archive member",
                reading.members,
                key="member",
                on_change=_change_member,
                args=(file,),
                width=210,
            )
        if len(reading.sheets) > 1:
            st.session_state.sheet = reading.options.sheet
            st.selectbox(
                "Sheet",
                reading.sheets,
                key="sheet",
                on_change=_change_sheet,
                args=(file, reading.options.sheet),
                width=210,
            )
        primary_names = [
            name for name in option_names if not any(name in group for group in _SECONDARY_OPTION_GROUPS)
        ]
        render_reading_options(file, reading.options, "reading", _reread_file, primary_names)
    for group in _SECONDARY_OPTION_GROUPS:
        with st.container(horizontal=True):
            names = [name for name in group if name in option_names]
            render_reading_options(file, reading.options, "reading", _reread_file, names)

    accepted = session.get_session().accepted  # the other warnings are at the top of the page
    if cleaning_messages := [
        reading_note.sentence
        for reading_note in reading.notes
        if not reading_note.doubtful or reading_note.sentence in accepted
    ]:
        render_heading("What was tidied")
        st.html(tag("ul.gm-list", *(tag("li", sentence) for sentence in cleaning_messages[:50])))

    render_heading("Attribute types")
    types = dict(reading.options.types or ())
    visible_names = paginate(list(types), 40, page_settings.DATA_TYPES_OFFSET)
    with st.container(horizontal=True):
        for name in visible_names:
            st.session_state[key := f"type of {name}"] = types[name]
            st.selectbox(
                escape_markdown(name),
                get_args(ColumnType),
                format_func=lambda column_type: _TYPE_LABELS.get(column_type, column_type),
                key=key,
                on_change=_change_type,
                args=(file, name),
                width=145,
            )


def _list_options(file: SourceFile, reading: Reading) -> list[str]:
    names = _OPTIONS[reading.format]
    if file.layout == "lines":
        return [name for name in names if name in _BASKET_OPTIONS]
    has_short_years = any(note.kind in ("century", "two_digit_years") for note in reading.notes)
    return [name for name in names if name != "century_start" or has_short_years]


def _change_member(file: SourceFile) -> None:
    """Read the selected archive member of `file`, without the previous member's options."""
    _reread_file(replace(file, options=ReadOptions(member=st.session_state.member), other_sheets=()))


def _change_sheet(file: SourceFile, current_sheet: str | None) -> None:
    _reread_file(file.select_sheet(st.session_state.sheet, current_sheet))


def _change_type(file: SourceFile, name: str) -> None:
    types = dict(file.options.types or ()) | {name: st.session_state[f"type of {name}"]}
    _reread_file(replace(file, options=replace(file.options, types=tuple(types.items()))))


def _reread_file(file: SourceFile) -> None:
    try:
        session.get_session().reread_table(file)
    except InputError as error:
        st.session_state["reading problem"] = str(error)
