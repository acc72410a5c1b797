"""The region that is selected on the scatter plot: its controls, its instances, and filtering by it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core.errors import InputError
from core.explore.attributes import Attribute
from core.explore.selection import Condition, compute_region_mask
from core.figures.explore.descriptions import describe_conditions
from core.figures.explore.scatter import parse_selected_box
from core.figures.explore.style import build_group_counts
from core.figures.markup import tag
from core.formatting import format_count, truncate
from core.prepare.dataframe_utils import make_unique_name
from core.setup import Setup, explore_settings
from core.study.error_analysis import select_labelled_row_as_instance
from core.study.exploration import Exploration, Predictions
from pages.widgets import session
from pages.widgets.bound_widgets import bind_widget, render_settings_menu, render_single_click_button
from pages.widgets.dataframe import get_display_options, render_dataframe
from pages.widgets.instance_table import MAX_VISIBLE_ROWS, render_openable_instances
from pages.widgets.text import escape_markdown, render_note

MAX_VISIBLE_COLUMNS = 60
MAX_OPTIONS = 5_000


def get_conditions(x: Attribute, y: Attribute) -> tuple[Condition, ...]:
    """Return the selected conditions on `x` and `y`, or none if the selection was made on other axes."""
    stored = session.get_setup().get_setting(explore_settings.SELECTION)
    if not stored or stored[:2] != (x.name, y.name):
        return ()
    first, second = map(Condition.from_stored_values, (x, y), stored[2:], strict=True)
    return (first, second) if first and second else ()


def store_dragged_box(is_prepared: bool, x_name: str, y_name: str, box: dict[str, Any]) -> None:
    """Select the `box` that was dragged on a chart whose axes are `x_name` and `y_name`."""
    exploration = Exploration(session.get_study(), is_prepared)
    if {x_name, y_name} <= {*exploration.names}:
        x, y = map(exploration.get_attribute, (x_name, y_name))
        session.set_setup(_with_selection(session.get_setup(), parse_selected_box(x, y, box)))


def render_controls(
    exploration: Exploration, x: Attribute, y: Attribute, conditions: Sequence[Condition]
) -> None:
    """Draw the size of the selection `conditions` on `x` and `y`, and the controls that edit and apply it."""
    with st.container():
        if conditions:
            _render_actions(exploration, conditions)
        else:
            render_note("Drag a box on the plot to list its instances or filter by them.")
    bounds = conditions or [Condition(axis, axis.categories or axis.extent) for axis in (x, y)]
    render_settings_menu("explore bounds", partial(_render_bounds, bounds), "Select by value")


def _render_actions(exploration: Exploration, conditions: Sequence[Condition]) -> None:
    mask = compute_region_mask(conditions)
    heading = tag("b", f"{format_count(int(mask.sum()), 'instance')} selected")
    st.html(tag("div", heading, build_group_counts(exploration.groups.select_rows(mask))))
    try:
        exploration.add_filter(conditions, "keep")
        reason = ""
    except InputError as error:
        reason = str(error)
    with st.container(horizontal=True, gap="xsmall"):
        for action, label, is_possible in ("keep", "Keep", mask.any()), ("drop", "Drop", not mask.all()):
            render_single_click_button(
                label,
                f"explore {action}",
                partial(
                    _apply_filter,
                    exploration.is_prepared,
                    [condition.attribute.name for condition in conditions],
                    action,
                ),
                disabled=bool(reason) or not (is_possible and mask.any()),
                help=f"Add a preparation step to {action} the selected instances.",
            )
        st.button(
            "Clear",
            on_click=lambda: session.set_setup(_with_selection(session.get_setup(), ())),
            type="tertiary",
        )
    if reason:
        render_note(reason)


def _apply_filter(is_prepared: bool, names: Sequence[str], action: str) -> None:
    """Add the filter step for the selection on the axes `names`, and plot its result on the same axes."""
    exploration = Exploration(session.get_study(), is_prepared)
    if not (
        {*names} <= {*exploration.names}
        and (conditions := get_conditions(*map(exploration.get_attribute, names)))
    ):
        return
    setup = _with_selection(exploration.add_filter(conditions, action), ())
    for setting, name in zip((explore_settings.X_AXIS, explore_settings.Y_AXIS), names, strict=True):
        setup = setup.with_setting(setting, name)
    session.set_setup(setup.with_setting(explore_settings.TABLE, None))
    st.toast("Added the step “Filter instances” on the Prepare page. Undo removes it.")


def _render_bounds(conditions: Sequence[Condition]) -> None:
    """Draw the inputs that edit `conditions` without a pointer."""

    def edit(index: int, values: Sequence[Any], setup: Setup) -> Setup:
        edited = [*conditions]
        edited[index] = Condition(conditions[index].attribute, tuple(values))
        return _with_selection(setup, edited)

    def edit_bound(index: int, other_bound: float, setup: Setup, bound: Any) -> Setup:
        number = bound if isinstance(bound, int | float) else pd.Timestamp(bound).timestamp() * 1000
        return edit(index, sorted((number, other_bound)), setup)

    def edit_categories(index: int, setup: Setup, categories: Sequence[str]) -> Setup:
        return edit(index, categories, setup)

    for index, condition in enumerate(conditions):
        attribute, key = condition.attribute, f"explore bound {index} {condition.attribute.name}"
        name = escape_markdown(truncate(attribute.name))
        if attribute.categories is not None:
            options = list(dict.fromkeys([*attribute.categories[:MAX_OPTIONS], *condition.values]))
            bind_widget(
                st.multiselect,
                name,
                key,
                list(condition.values),
                partial(edit_categories, index),
                options=options,
            )
            continue
        for word, bound, other_bound in zip(
            ("from", "to"), condition.values, condition.values[::-1], strict=True
        ):
            edit_value = partial(edit_bound, index, other_bound)
            if attribute.is_date:
                date = pd.Timestamp(bound, unit="ms").date()
                limits = {"min_value": date.min, "max_value": date.max}
                bind_widget(st.date_input, f"{name} {word}", f"{key} {word}", date, edit_value, **limits)
            else:
                bind_widget(
                    st.number_input, f"{name} {word}", f"{key} {word}", float(bound), edit_value, format="%g"
                )


def render_instances(
    exploration: Exploration, conditions: Sequence[Condition], predictions: Predictions | None
) -> None:
    """List the instances that meet `conditions`. With `predictions`, the errors come first."""
    rows = np.flatnonzero(compute_region_mask(conditions))
    heading = st.container(horizontal=True, vertical_alignment="center")
    with heading:
        render_note(
            f"{format_count(len(rows), 'instance')} with {describe_conditions(conditions)}.",
            f" Errors come first: {predictions.is_error[rows].sum():,} in all." if predictions else "",
            f" The first {MAX_VISIBLE_ROWS} are shown." * (len(rows) > MAX_VISIBLE_ROWS),
        )
    if not len(rows):
        return
    if predictions:
        rows = rows[np.argsort(~predictions.is_error[rows], kind="stable")]
    rows = rows[:MAX_VISIBLE_ROWS]
    first_names = [
        *filter(None, [exploration.target]),
        *(condition.attribute.name for condition in conditions),
    ]
    names = list(dict.fromkeys([*first_names, *exploration.names]))[:MAX_VISIBLE_COLUMNS]
    table = exploration.table[names].take(rows)
    if exploration.target is None:  # What-if needs a target
        render_dataframe(table, 300)
        return
    columns: dict[str, Any] = {"Row": exploration.row_numbers[rows], "Open": ""}
    if predictions:
        columns["Predicted"] = predictions.predicted.array[rows]
    for name, values in table.items():
        columns[make_unique_name(str(name), columns)] = values.array
    render_openable_instances(
        pd.DataFrame(columns),
        lambda index: select_labelled_row_as_instance(exploration.study, table.index[index]),
        heading,
        get_display_options(table)["column_config"],
        f"{format_count(len(rows), 'selected instance')}, with their attribute values",
    )


def _with_selection(setup: Setup, conditions: Sequence[Condition]) -> Setup:
    names, values = (
        [condition.attribute.name for condition in conditions],
        [condition.values for condition in conditions],
    )
    return setup.with_setting(explore_settings.SELECTION, (*names, *values) or None)
