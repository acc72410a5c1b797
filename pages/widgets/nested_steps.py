"""Widgets for a parameter that holds steps: a menu for each step, then that step's controls."""

from functools import partial
from typing import Any

import streamlit as st

from core.parameters import Choice, Option
from core.prepare.catalogue import STEPS
from core.prepare.nested import MAX_NESTED_STEPS, NestedStep, NestedSteps, StepListParameter, is_nestable
from core.setup import Setup
from core.study.nested_steps import compute_step_input
from pages.widgets import session
from pages.widgets.text import render_note
lazy from pages.widgets import bound_widgets, step_controls

_NO_STEP = "-"


def render_nested_steps(parameter: StepListParameter, key: str, value: Any, edit: bound_widgets.Edit) -> None:
    """Draw the widgets for `value` of `parameter`. `key` and `edit` are as in `bind_widget`."""
    steps = parameter.validate(value)

    def replace_step(index: int, setup: Setup, kind: str) -> Setup:
        new = [] if kind == _NO_STEP else [NestedStep(kind)]
        return edit(setup, (*steps[:index], *new, *steps[index + 1 :]))

    def edit_settings(index: int, setup: Setup, changes: dict[str, Any]) -> Setup:
        step = NestedStep.from_settings(steps[index].kind, dict(steps[index].settings) | changes)
        return edit(setup, (*steps[:index], step, *steps[index + 1 :]))

    for index, step in enumerate(steps):
        menu = _declare_menu(parameter, f"Step {index + 1}", "Remove this step")
        bound_widgets.render_parameter_control(
            menu, f"{key}.{index}", step.kind, partial(replace_step, index)
        )
        if not step.build().parameters:
            continue
        with st.expander(f"Settings of step {index + 1}", key=f"{key}.{index} settings"):
            if context := compute_step_input(session.get_study(), NestedSteps(steps[:index])):
                prefix = f"{key}.{index}.{step.kind}"
                step_controls.render_controls(step.build(), context, prefix, partial(edit_settings, index))
            else:
                render_note("Its controls come back when the steps above it can run.")
    if (count := len(steps)) < MAX_NESTED_STEPS:
        menu = _declare_menu(parameter, "Add a step", "Choose one")
        bound_widgets.render_parameter_control(menu, f"{key}.{count}", _NO_STEP, partial(replace_step, count))


def _declare_menu(parameter: StepListParameter, label: str, none_label: str) -> Choice:
    options = [Option(key, kind.menu_label) for key, kind in STEPS.items() if is_nestable(key)]
    return Choice(
        name=parameter.name,
        label=label,
        help=parameter.help,
        default=None,
        options=(Option(_NO_STEP, none_label), *options),
    )
