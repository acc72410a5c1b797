"""The editor of a cost matrix."""

from string import ascii_letters

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.formatting import truncate
from core.models.meta.cost_matrix import MAX_COST, MAX_COST_CLASSES, CostMatrix, CostMatrixParameter
from core.parameters import describe_error
from pages.widgets import session
from pages.widgets.text import escape_markdown, render_note
lazy from pages.widgets.bound_widgets import Edit


def render_cost_editor(parameter: CostMatrixParameter, key: str, value: CostMatrix, edit: Edit) -> None:
    """Draw `value` as a grid over the study's classes. `key` and `edit` are as in `bind_widget`."""
    names = [truncate(name, 20) for name in session.get_study().classes]
    if not 0 < len(names) <= MAX_COST_CLASSES:
        render_note(f"A cost matrix needs a nominal class with at most {MAX_COST_CLASSES} values.")
        return
    is_applicable = len(value) in (0, len(names))
    costs = (value if is_applicable else CostMatrix()).to_array(len(names))
    columns = [str(label) for label in range(len(names))]
    letters = ascii_letters[: len(names)]  # as in Weka's confusion matrix; names would not fit
    # The editor keeps its edits under its key, so a new value needs a new key.
    editor_key = f"{key} {hash((value, *names))}"

    def apply_edits() -> None:
        edited = costs.copy()
        for actual, cells in st.session_state[editor_key]["edited_rows"].items():
            for predicted, cost in cells.items():
                edited[int(actual), int(predicted)] = cost or 0
        try:
            session.set_setup(edit(session.get_setup(), parameter.validate(edited)))
        except InputError as error:
            st.toast(escape_markdown(describe_error(error)), duration="long")

    st.caption(f"{parameter.label}: actual ↓ predicted →", help=parameter.help)
    st.data_editor(
        pd.DataFrame(
            costs, [f"{letter} = {name}" for letter, name in zip(letters, names, strict=True)], columns
        ),
        key=editor_key,
        on_change=apply_edits,
        disabled=["_index"],
        column_config={
            column: st.column_config.NumberColumn(
                letter, width=56, help=escape_markdown(name), min_value=-MAX_COST, max_value=MAX_COST
            )
            for column, letter, name in zip(columns, letters, names, strict=True)
        },
    )
    if not is_applicable:
        render_note(f"The stored costs are for {len(value)} classes. Edit a cell to replace them.")
