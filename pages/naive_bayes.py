"""Naive Bayes: the posterior calculation for one instance, and the fitted model."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from core.models.bayes.naive_bayes import NUMERIC, SMOOTHING
from core.setup import ModelSetup
from core.study import text as text_study
from core.study.study import Study
from pages.views.bayes import calculation, model_tables, network, numeric_likelihoods, priors, smoothing, text
from pages.views.bayes.common import KIND
from pages.widgets import diagnostics, session
from pages.widgets.bound_widgets import (
    render_model_control,
    render_model_controls,
    render_settings_menu,
)
from pages.widgets.instance_editor import render_instance_editor
from pages.widgets.model_jobs import run_fit
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_page_headline


def render_section(describe: Callable[[Study], str], render: Callable[[Study], None], study: Study) -> None:
    """Show the headline from `describe`, and then call `render` unless it is empty."""
    with headline_area:
        render_page_headline(sentence := describe(study))
    if sentence:
        render(study)


def render_other_settings() -> None:
    """Draw the model's parameters other than SMOOTHING, which is in view."""
    render_model_control(model, NUMERIC)
    render_model_controls(model, is_primary=False)


def render_with_settings(
    describe: Callable[[Study], str], render: Callable[[Study], None], study: Study
) -> None:
    """Draw the estimator and model controls, and then the section."""
    smoothing.render_estimator_controls(study)
    with slider_area:
        render_model_control(model, replace(SMOOTHING, label="Pseudo-count"))
    with side_column:
        render_settings_menu("bayes settings", render_other_settings)
    render_section(describe, render, study)


def select_model(study: Study) -> ModelSetup:
    """Return the multinomial model if the attributes of `study` are words, and otherwise Naive Bayes."""
    return study.setup.model(text_study.KIND if text_study.has_only_words(study) else KIND)


def render_text_page(study: Study) -> None:
    """Draw the selected section of the multinomial model, across the page."""
    text_page = replace(page, sections=TEXT_SECTIONS)
    text_page.activate()
    with main_column:
        section = text_page.select_section()
    with side_column:
        render_settings_menu("bayes settings", lambda: render_model_controls(model), "Smoothing")
    headline = section.render(study)
    with headline_area:
        render_page_headline(headline)


TEXT_SECTIONS = (
    Section("calculation", "Message", text.render_message_section),
    Section("model", "Dictionary", text.render_dictionary_section),
)
page = Page[Study](
    "naive-bayes",
    [
        Section(
            "calculation",
            "Calculation",
            partial(render_with_settings, calculation.describe_result, calculation.render_section),
        ),
        Section(
            "model",
            "Model",
            partial(render_with_settings, model_tables.describe_result, model_tables.render_section),
        ),
        Section(
            "numeric",
            "Numeric attributes",
            partial(render_section, numeric_likelihoods.describe_result, numeric_likelihoods.render_section),
        ),
        Section(
            "smoothing",
            "Smoothing",
            partial(render_section, smoothing.describe_result, smoothing.render_section),
        ),
        Section("priors", "Priors", partial(render_section, priors.describe_result, priors.render_section)),
        Section(
            "network",
            "Bayesian network",
            partial(render_section, network.describe_result, network.render_section),
        ),
    ],
    list_scored_models=lambda study: [select_model(study)],
)
page.activate()
study = session.get_study()
model = select_model(study)
run_fit(study, model)

headline_area = st.container()
diagnostics.show_summary(study)
main_column, side_column = st.columns([3.6, 1], gap="medium")
if model.kind == KIND:
    with main_column:
        section = page.select_section()
    with side_column:
        slider_area = st.container()
        render_instance_editor(study, height=420)
    with main_column:
        section.render(study)
else:
    render_text_page(study)
