"""The details of one step: its toolbar, what it changed, its formula and what it learned."""

from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from core.figures.markup import Html, build_class_legend, tag
from core.figures.prepare.before_after import get_stage_classes
from core.figures.prepare.descriptions import describe_change
from core.figures.prepare.step_plots import get_step_plot
from core.figures.prepare.tables import build_fitted_table
from core.prepare.catalogue import STEPS, get_step_kind
from core.prepare.context import Context
from core.prepare.stage import Stage, StepError
from core.setup import Setup, page_settings
from core.study.cache import cached
from core.study.study import Study
from pages.views.prepare import edits
from pages.widgets import step_controls
from pages.widgets.bound_widgets import (
    bind_widget,
    render_setting,
    render_single_click_button,
)
from pages.widgets.chart import render_chart
from pages.widgets.text import render_heading, render_note


def render_toolbar(setup: Setup, index: int) -> None:
    """Draw the title of the step at `index` of `setup`, and the buttons that disable, move and remove it."""

    def set_enabled(current: Setup, is_on: bool) -> Setup:
        return edits.set_step_enabled(current, index, is_on)

    step = setup.steps[index]
    kind = STEPS[step.kind]
    weka_filter = kind.get_weka_filter(step.build())
    weka_label = tag("small", f"Weka: {weka_filter}") if weka_filter else ""
    actions: dict[str, tuple[str, bool, tuple[Any, ...]]] = {
        "Up": ("arrow_upward", index == 0, (edits.move_step, index, index - 1)),
        "Down": ("arrow_downward", index == len(setup.steps) - 1, (edits.move_step, index, index + 1)),
        "Remove": ("delete", False, (edits.remove_step, index)),
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(tag("h3.gm-step", f"{index + 1}. {kind.title}", weka_label))
        bind_widget(st.toggle, "On", "step is on", step.is_on, set_enabled)
        for label, (icon, is_disabled, edit) in actions.items():
            options: dict[str, Any] = {
                "icon": f":material/{icon}:",
                "type": "tertiary",
                "disabled": is_disabled,
            }
            render_single_click_button(label, f"step {label}", partial(edits.apply_edit, *edit), **options)


def render_controls(setup: Setup, index: int, context: Context) -> None:
    """Draw the controls of the step at `index` of `setup`, whose input is `context`."""

    def edit(current: Setup, changes: dict[str, Any]) -> Setup:
        return edits.replace_step(current, index, current.steps[index].with_settings(**changes))

    step = setup.steps[index]
    step_controls.render_controls(step.build(), context, f"{step.kind}{index}", edit)


def render_effect(study: Study, index: int, stage: Stage, is_brief: bool = False) -> None:
    """Draw what `stage`, the step at `index` of `study`, did to all rows. If `is_brief`, only its plot."""
    if stage.step is None:
        render_note("This step is switched off, so the table passes through unchanged.")
        return
    plot, column = get_step_plot(stage), ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(tag("b", describe_change(stage.change, len(stage.before.table))))
        if plot.columns:
            column = plot.columns[0]
        if len(plot.columns) > 1 and not is_brief:
            options: dict[str, Any] = {"options": plot.columns, "width": 170, "label_visibility": "collapsed"}
            setting = page_settings.PREPARE_COLUMN.at(get_step_kind(stage.step).key)
            column = render_setting(st.selectbox, "Attribute to plot", setting, column, **options)
    drawing = _draw_step(study, index, column)
    if isinstance(drawing, Html):
        st.html(drawing)
    else:
        render_chart(drawing, "step picture", "What this step does to the table")
    if plot.by_class and (classes := get_stage_classes(stage)[0].classes):
        st.html(build_class_legend(classes, f"{stage.after.target}:"))
    if is_brief:
        return

    with st.container(key="formula"):
        st.latex(get_step_kind(stage.step).get_formula(stage.step))
    render_note(_describe_fit_scope(stage))
    summary = stage.step.working()
    if summary is not None and not summary.empty:
        render_heading("Learned from all instances" if stage.step.learns else "Details")
        st.html(build_fitted_table(summary))


def _describe_fit_scope(stage: Stage) -> str:
    assert stage.step
    if stage.step.chooses_rows:
        return "It selects the instances that are used, so it runs once, before the split into folds."
    if stage.step.learns and not stage.in_fold:
        return "It runs once, on all instances, because the class or a later step depends on it."
    if not stage.in_fold:
        return "It learns nothing from the data, so it runs once, before the split into folds."
    if not stage.step.learns:
        return "It follows a step that learns, so it runs inside each fold too."
    if stage.step.is_training_only:
        return "Shown on all instances. In any validation, it changes training instances only."
    if stage.change.rows_removed:
        return "Shown on all instances. In cross-validation, it drops training instances only."
    return "Shown on all instances. In cross-validation, it is fitted on each fold's training set alone."


@cached
def _draw_step(study: Study, step_index: int, column: str) -> Html | go.Figure:
    try:
        stages = study.preparation.stages
    except StepError as error:  # a later step fails
        stages = error.stages
    return get_step_plot(stages[step_index]).draw(column)
