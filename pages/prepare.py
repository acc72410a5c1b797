"""Prepare: an ordered list of steps, what each one changes, and what they do to a model's score."""

import streamlit as st

from core.prepare.stage import StepError
from core.study.preconditions import RecoverableInputError
from core.study.study import Study
from pages.views.prepare import edits, result, scores, step_detail, step_list
from pages.widgets import diagnostics, page_shell, session
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_note


def render_step(study: Study) -> None:
    """Draw the selected step: its toolbar, its controls and, if it ran, its effect on `study`."""
    step_detail.render_toolbar(setup, step_index)
    if step_index < len(stages):
        step_detail.render_controls(setup, step_index, stages[step_index].before)
        step_detail.render_effect(study, step_index, stages[step_index])
    elif failure and step_index == failure.place:
        step_detail.render_controls(setup, step_index, failure.context)
    else:
        render_note("Its controls come back when the steps above it can run.")


page = Page[Study](
    "prepare",
    [
        Section("step", "Step", render_step),
        Section(
            "scores",
            "Scores",
            lambda study: scores.render_step_scores(study, scores.get_selected_model(study)),
        ),
        Section(
            "leakage",
            "Leakage",
            lambda study: scores.render_leakage(study, scores.get_selected_model(study)),
        ),
        Section("columns", "Attributes", result.render_columns),
        Section("rows", "Instances", result.render_rows),
    ],
    list_scored_models=lambda study: [scores.get_selected_model(study)],
)
page.activate()
study = session.get_study()
setup, step_index = study.setup, edits.get_selected_index(study.setup)
try:
    stages, failure = study.preparation.stages, None
except StepError as error:
    stages, failure = error.stages, error

headline_area = st.container()
diagnostics.show_summary(study)
list_area, detail_area = st.columns([1, 2.3], gap="medium")

with detail_area, st.container(horizontal=True, horizontal_alignment="distribute"):
    if not setup.steps:
        hidden_ids = ["step", "scores", "leakage"]
    elif failure:
        hidden_ids = ["scores", "leakage", "columns", "rows"]
    else:
        hidden_ids = [] if study.has_target else ["scores", "leakage"]
    section = page.select_section(hidden_ids)
    if not failure and study.has_target:
        scores.render_model_menu(study)

with list_area, st.container(key="steps"):
    step_list.render_step_list(study, stages, failure, step_index if section.id == "step" else None)

with detail_area:
    section.render(study)

# The headline is placed first but computed last, so that the list can be edited while a slow model runs.
with headline_area, page_shell.catch_input_errors("answer"):
    try:
        if failure:
            raise failure
        if study.has_target:
            scores.render_headline(study, scores.get_selected_model(study))
        else:
            scores.render_table_size(study)
    except StepError as error:
        raise RecoverableInputError(str(error), edits.list_fixes(study, error)) from error
