"""A widget for each reading option."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from core.data.reading import ENCODINGS, NO_HEADER, SEPARATORS, ReadOptions
from core.data.reading.missing_codes import format_code
from core.data.reading.options import DEFAULT_CENTURY_START, MAX_HEADER_ROWS
from core.errors import InputError
from core.study.source import SourceFile

_MENUS: dict[str, tuple[str, dict[str, str], int]] = {  # the label, the choices and the width
    "encoding": ("Encoding", ENCODINGS, 180),
    "separator": ("Separator", SEPARATORS, 150),
    "decimal": ("Decimal mark", {".": "point: 1,234.5", ",": "comma: 1.234,5"}, 170),
    "date_order": ("Dates", {"day-first": "day first", "month-first": "month first"}, 140),
}
_INTEGERS = {  # the label, the minimum, the maximum and the help
    "header_row": ("Header line", NO_HEADER, None, f"Where the header starts, or {NO_HEADER} for no header."),
    "header_row_count": ("Header rows", 1, MAX_HEADER_ROWS, "Including rows of units, types or questions."),
    "century_start": ("Years from", 1000, 9900, "Two-digit years fall in the 100 years from this one."),
}
_LISTS = {
    "missing": ("Read as missing", "An empty cell is always missing. Type a marker to add it."),
    "missing_codes": ("Missing-value codes", "A number that means missing in one column. Type age = -1."),
}
_TOGGLES = {"tidy": "Tidy spellings, repeated headers and totals", "skip_bad_lines": "Skip malformed lines"}


def render_reading_options(
    file: SourceFile,
    used_options: ReadOptions,
    key: str,
    reopen: Callable[[SourceFile], None],
    names: Sequence[str],
) -> None:
    """Draw a widget for each option in `names`, showing its value in `used_options`.

    A change calls `reopen` with the updated `file`. `key` is the prefix of the widget keys.
    """

    def handle_change(name: str, widget_key: str) -> None:
        changes = {name: st.session_state[widget_key]}
        if name == "missing_codes":
            changes[name] = [[part.strip() for part in text.rsplit("=", 1)] for text in changes[name]]
        elif name == "header_row_count":  # counted from the line in view, and not from a new guess
            changes["header_row"] = used_options.header_row or None
        try:
            options = replace(file.options, **changes)
        except InputError:  # only the codes are typed freely
            st.toast("That change was not made. Type a column name, = and a number.", duration="long")
        else:
            reopen(replace(file, options=options))

    for name in names:
        widget_key = f"{key} {name}"
        value = st.session_state[widget_key] = _get_widget_value(used_options, name)
        widget_options: dict[str, Any] = {
            "key": widget_key,
            "on_change": handle_change,
            "args": (name, widget_key),
        }
        if name in _MENUS:
            label, labels, width = _MENUS[name]
            labels = labels | ({} if value is None or value in labels else {value: value})
            st.selectbox(
                label, labels, None, labels.__getitem__, placeholder="guess", width=width, **widget_options
            )
        elif name in _INTEGERS:
            label, minimum, maximum, help = _INTEGERS[name]
            placeholder = str(DEFAULT_CENTURY_START) if name == "century_start" else "guess"
            st.number_input(
                label, minimum, maximum, None, placeholder=placeholder, help=help, width=120, **widget_options
            )
        elif name in _LISTS:
            label, help = _LISTS[name]
            st.multiselect(
                label, value, accept_new_options=True, placeholder="none", help=help, **widget_options
            )
        else:
            st.toggle(_TOGGLES[name], **widget_options)


def _get_widget_value(used_options: ReadOptions, name: str) -> Any:
    if name == "missing_codes":
        return [f"{column} = {format_code(code)}" for column, code in used_options.missing_codes or ()]
    value = getattr(used_options, name)
    return list(value or ()) if name in _LISTS else bool(value) if name in _TOGGLES else value
