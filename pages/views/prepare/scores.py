"""The effect of the steps on one model's cross-validated score."""

from functools import partial
from typing import Any

import streamlit as st

from core.errors import InputError
from core.figures.prepare.step_scores import (
    build_leakage_table,
    build_step_score_table,
    describe_leakage,
    describe_score,
    describe_score_change,
    explain_leaks,
)
from core.formatting import format_count
from core.models.catalogue import MODELS, REGRESSORS, get_menu_labels
from core.prepare.comparability import find_mismatches
from core.setup import ModelSetup, page_settings
from core.study.comparison import label_model
from core.study.evaluator import get_cross_validation_key
from core.study.step_scores import compute_leaky_score, compute_step_scores, truncate_steps
from core.study.study import Study
from pages.widgets import diagnostics
from pages.widgets.bound_widgets import render_setting
from pages.widgets.jobs import JobCancelled, run_job
from pages.widgets.model_jobs import run_cross_validation
from pages.widgets.text import render_heading, render_note, render_page_headline


def get_selected_model(study: Study) -> ModelSetup:
    """Return the model that the page scores: the selected one, if it suits the target of `study`."""
    kinds = REGRESSORS if study.is_numeric else MODELS
    kind = study.setup.get_setting(page_settings.PREPARE_MODEL)
    return study.setup.model(kind if kind in kinds else next(iter(kinds)))


def render_model_menu(study: Study) -> None:
    """Draw the menu of the models that suit the target of `study`."""
    titles = get_menu_labels(study.is_numeric)
    options: dict[str, Any] = {
        "options": list(titles),
        "format_func": titles.get,
        "label_visibility": "collapsed",
    }
    render_setting(st.selectbox, "Model", page_settings.PREPARE_MODEL, width=240, **options)


def render_headline(study: Study, model: ModelSetup) -> None:
    """Draw the score of `model` on `study`, and compare it with the score without steps."""
    n_steps = sum(step.is_on for step in study.setup.steps)
    try:
        scores = run_cross_validation(study, model, model.title)
    except JobCancelled:
        render_table_size(study)
        return
    render_page_headline(describe_score(label_model(model), scores, n_steps))
    diagnostics.show_weka_score(scores)
    if not n_steps:
        render_note("Add a step to see what it changes. Every other page uses the prepared table.")
        return
    unprepared = truncate_steps(study, 0)
    try:
        old = run_cross_validation(unprepared, model, f"{model.title} without steps")
    except InputError:
        render_note(describe_score_change(scores, None, ()))
        return
    old = old.on_splits(old.splits.is_grouped or scores.splits.is_grouped)
    render_note(
        describe_score_change(scores, old, find_mismatches(unprepared.preparation.y, study.preparation.y))
    )


def render_table_size(study: Study) -> None:
    """Draw the size of the prepared table of `study` as the headline, in place of a score."""
    n_rows, n_columns = study.table.shape
    render_page_headline(
        f"The prepared table has {format_count(n_rows, 'instance')} and "
        f"{format_count(n_columns, 'attribute')}."
    )


def render_step_scores(study: Study, model: ModelSetup) -> None:
    """Draw the score of `model` after each step of `study`."""
    key = "step scores", get_cross_validation_key(study, model)
    try:
        step_scores = run_job(
            f"{model.title} after each step", key, partial(compute_step_scores, study, model)
        )
    except JobCancelled:
        return
    st.html(build_step_score_table(step_scores, study.is_numeric))
    prediction = "mean" if study.is_numeric else "majority class"
    render_note(
        f"{label_model(model)}, by {study.setup.folds}-fold cross-validation with seed {study.setup.seed}. "
        f"ZeroR is the baseline: it always predicts the {prediction}."
    )
    if any(step_score.mismatches for step_score in step_scores):
        render_note(
            "A score on other instances or for another target is not comparable with the one above it."
        )
    render_note("If you try many lists of steps, the best one's score is optimistic.")


def render_leakage(study: Study, model: ModelSetup) -> None:
    """Draw the score of `model` beside its score if the steps of `study` were fitted before the split."""
    if not (leaks := explain_leaks(study.preparation.stages)):
        render_note(
            "No step here learns from the data, so none can leak. To see leakage, add one that does, such as "
            "Resample training or Select attributes."
        )
        return
    st.warning(
        "**Demonstration of a mistake.** The second score fits the steps on all instances and then "
        "cross-validates, as filtering in Weka's Preprocess tab does. No other page uses it."
    )
    key = "leaky score", get_cross_validation_key(study, model)
    compute = partial(compute_leaky_score, study, model, study.setup.folds, study.setup.seed)
    try:
        honest = run_cross_validation(study, model, model.title, key="leakage")
        leaky = run_job(f"{model.title} with leakage", key, compute)
    except JobCancelled:
        return
    render_heading(describe_leakage(honest, leaky))
    st.html(build_leakage_table(honest, leaky))
    for sentence in leaks:
        render_note(sentence)
