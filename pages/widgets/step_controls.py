"""A widget for each kind of parameter that a step can declare."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.formatting import format_list, truncate
from core.parameters import SEED
from core.prepare.base import Control, Step
from core.prepare.context import Context
from core.prepare.list_parsing import format_names, format_numbers, parse_names, parse_numbers
from core.prepare.parameters import Amount, Numbers, PickOne, PickSeveral, Renaming, SecondTable, Text, Texts
from core.setup import Setup
from pages.widgets import file_upload, session
from pages.widgets.bound_widgets import Edit, bind_widget, render_parameter_control
from pages.widgets.text import escape_markdown, render_note

MAX_TEXT_FIELDS = 12  # longer lists are edited in a grid
MAX_OPTIONS = 5_000


def render_controls(step: Step, context: Context, key: str, edit: Edit) -> None:
    """Draw the controls of `step`, whose input is `context`. `edit` gets the changed settings by name."""

    def edit_setting(name: str, setup: Setup, value: Any) -> Setup:
        return edit(setup, step.compute_changes(name, value, context))

    with st.container(horizontal=True, key=f"step-controls-{key}"):
        for control in sorted(step.controls(context), key=lambda item: isinstance(item.parameter, Renaming)):
            name = control.parameter.name
            with st.container(key=f"control-{_get_width_class(control)}-{key}.{name}"):
                _render_widget(control, f"{key}.{name}", partial(edit_setting, name))


def _get_width_class(control: Control) -> str:
    if isinstance(control.parameter, Renaming | SecondTable):
        return "whole"
    if isinstance(control.parameter, Amount) or control.parameter.name == SEED.name:
        return "narrow"
    return (
        "wide"
        if isinstance(control.parameter, PickSeveral) or control.parameter.name == "expression"
        else "usual"
    )


def _render_widget(control: Control, key: str, edit: Edit) -> None:
    parameter, value = control.parameter, control.value

    def draw(
        widget: Callable[..., Any], widget_value: Any, parse: Callable[[Any], Any], **options: Any
    ) -> None:
        def apply(setup: Setup, new: Any) -> Setup:
            return edit(setup, parse(new))

        bind_widget(widget, parameter.label, key, widget_value, apply, help=parameter.help, **options)

    # A selected value that the table no longer has stays among the options, so that it can be removed.
    def list_options(*selected: str) -> list[str]:
        return list(dict.fromkeys([*control.options[:MAX_OPTIONS], *filter(None, selected)]))

    if isinstance(parameter, SecondTable):
        _render_second_table(control, key, edit)
    elif isinstance(parameter, PickOne):
        draw(st.selectbox, value, str, options=list_options(value), placeholder="None available")
    elif isinstance(parameter, PickSeveral):
        selected, placeholder = (
            ([], _describe_default(control)) if control.is_automatic else (list(value), None)
        )
        draw(st.multiselect, selected, tuple, options=list_options(*selected), placeholder=placeholder)
    elif isinstance(parameter, Renaming):
        _render_renaming(control, key, edit)
    elif isinstance(parameter, Numbers) and control.is_automatic and value:
        draw(st.text_input, "", parse_numbers, placeholder=f"{format_numbers(value)}, or enter your own")
    elif isinstance(parameter, Numbers):
        draw(st.text_input, format_numbers(value), parse_numbers, placeholder="numbers, with commas")
    elif isinstance(parameter, Texts):
        draw(st.text_input, format_names(value), parse_names, placeholder="names, with commas")
    elif isinstance(parameter, Text):
        draw(st.text_input, value, str)
    else:
        render_parameter_control(parameter, key, value, edit)


def _describe_default(control: Control) -> str:
    if len(control.value) == len(control.options) > 2:
        return f"All {len(control.options):,}"
    return format_list([truncate(name, 16) for name in control.value], 3) or "None"


def _render_renaming(control: Control, key: str, edit: Edit) -> None:
    old_names, available = control.options[:MAX_OPTIONS], set(control.options)
    names = {old: new for old, new in control.value if old in available}

    def rename(old: str, setup: Setup, new: str) -> Setup:
        names[old] = new
        return edit(setup, names)

    def apply_grid() -> None:
        changed = st.session_state[key]["edited_rows"].items()
        session.set_setup(
            edit(
                session.get_setup(),
                names | {old_names[int(row)]: cells["new"] or "" for row, cells in changed},
            )
        )

    if len(old_names) <= MAX_TEXT_FIELDS:
        with st.container(horizontal=True):
            for old in old_names:
                new = "" if names.get(old, old) == old else names[old]
                label = f"{escape_markdown(truncate(old, 16))} becomes"
                options = {"placeholder": old, "width": 140}
                bind_widget(st.text_input, label, f"{key}.{old}", new, partial(rename, old), **options)
    else:
        grid = pd.DataFrame({"old": old_names, "new": [names.get(old, old) for old in old_names]})
        headings = {"old": "Now", "new": control.parameter.label}
        options = {"disabled": ["old"], "column_config": headings, "hide_index": True, "height": 280}
        with st.expander(
            f"{control.parameter.label}: {sum(old != new for old, new in names.items()):,} given",
            key=f"{key} fold",
        ):
            st.data_editor(grid, key=key, on_change=apply_grid, **options)  # type: ignore[call-overload]
    if len(old_names) < len(control.options):
        render_note(f"These are the first {len(old_names):,} of {len(control.options):,}.")


def _render_second_table(control: Control, key: str, edit: Edit) -> None:
    with st.container(horizontal=True):
        with st.container():
            file_upload.render_second_table_uploader("Open a second file", f"{key} file", edit)
        if control.options:
            options = list(dict.fromkeys([*control.options, control.value]))
            bind_widget(
                st.selectbox, control.parameter.label, key, control.value, edit, options=options, width=220
            )
