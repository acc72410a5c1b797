"""Widgets for the grid of a parameter search: a menu for each parameter, and its candidate values."""

from functools import partial
from typing import Any

import streamlit as st

from core.errors import InputError
from core.models.meta.parameter_grid import (
    Axis,
    GridParameter,
    list_candidate_values,
    list_tunable_parameters,
    resolve_axes,
    suggest_values,
)
from core.models.nested import NestedModel
from core.parameters import Choice, Number, Option
from core.setup import Setup
lazy from pages.widgets import bound_widgets

MIN_AXIS_MENUS = 2
_NO_PARAMETER = "-"


def render_grid_controls(
    parameter: GridParameter, key: str, value: Any, edit: bound_widgets.Edit, base: NestedModel
) -> None:
    """Draw the grid `value` over the parameters of `base`. `key` and `edit` are as in `bind_widget`."""
    parameters, settings = base.spec.estimator.parameters, dict(base.settings)
    try:
        axes = resolve_axes(value, parameters, settings, base.spec.title)
    except InputError:  # the grid belongs to an earlier base model; the result says so
        axes = []
    tunable = {item.name: item for item in (*list_tunable_parameters(parameters, settings), *dict(axes))}

    def replace_axis(index: int, setup: Setup, axis: Axis | None) -> Setup:
        edited = [*axes[:index], *([axis] if axis else []), *axes[index + 1 :]]
        return edit(setup, [(item.name, values) for item, values in edited])

    def select_parameter(index: int, setup: Setup, name: str) -> Setup:
        item = tunable.get(name)
        return replace_axis(index, setup, (item, suggest_values(item)) if item else None)

    def select_values(index: int, setup: Setup, values: list[Any]) -> Setup:
        item = axes[index][0]
        if isinstance(item, Number):
            values = sorted(item.validate(_parse_number(entry)) for entry in values)
        return replace_axis(index, setup, (item, tuple(values)) if values else None)

    for index in range(max(len(axes), min(len(axes) + 1, MIN_AXIS_MENUS))):
        others = {item.name for position, (item, _) in enumerate(axes) if position != index}
        options = [Option(name, item.label) for name, item in tunable.items() if name not in others]
        menu = Choice(
            name=parameter.name,
            label=f"{parameter.label}: {index + 1}",
            help=parameter.help,
            default=None,
            options=(Option(_NO_PARAMETER, "None"), *options),
        )
        name = axes[index][0].name if index < len(axes) else _NO_PARAMETER
        bound_widgets.render_parameter_control(menu, f"{key}.{index}", name, partial(select_parameter, index))
        if index < len(axes):
            item, values = axes[index]
            bound_widgets.bind_widget(
                st.multiselect,
                f"Values of {item.label}",
                f"{key}.{base.kind}.{name}.values",
                list(values),
                partial(select_values, index),
                options=sorted({*list_candidate_values(item), *values}),
                format_func=item.format_value,
                accept_new_options=isinstance(item, Number),
                label_visibility="collapsed",
            )


def _parse_number(entry: Any) -> Any:
    """A value that the visitor has typed is a string. If it is no number, validation rejects it."""
    try:
        return float(entry)
    except ValueError:
        return entry
