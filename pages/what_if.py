"""What-if: one instance, or a file of them, predicted by every selected model."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.study.instance import Instance
from pages.views.what_if import predictions, scoring, sweeps
from pages.views.what_if.model_selection import render_model_menu
from pages.views.what_if.scheduler import ModelScheduler
from pages.widgets import diagnostics, page_shell, session
from pages.widgets.instance_editor import render_instance_editor
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_page_headline


def render_with_editor(
    render: Callable[[ModelScheduler, Instance], str | None], scheduler: ModelScheduler
) -> str | None:
    """Draw the instance editor, and return the headline from `render`."""
    with side_column:
        instance = render_instance_editor(scheduler.study, height=440)
    return render(scheduler, instance)


page = Page[ModelScheduler](
    "what-if",
    [
        Section("predictions", "Predictions", partial(render_with_editor, predictions.render_predictions)),
        Section("sweep", "Sensitivity", partial(render_with_editor, sweeps.render_sweep)),
        Section(
            "counterfactuals",
            "Counterfactuals",
            partial(render_with_editor, predictions.render_counterfactuals),
        ),
        Section("boundaries", "Decision boundaries", partial(render_with_editor, sweeps.render_regions)),
        Section("scoring", "New instances", scoring.render_section),
    ],
    list_scored_models=lambda study: list(study.setup.get_compared_models(study.is_numeric).values()),
    adds_default_models=True,
)
page.activate()
study = session.get_study()
scheduler = ModelScheduler(study)

headline_area = st.container()
diagnostics.show_summary(study)
main_column, side_column = st.columns([3.2, 1], gap="medium")
with main_column:
    section = page.select_section()
with side_column:
    render_model_menu(study)

with main_column:
    with page_shell.catch_input_errors("what-if"):
        sentence = section.render(scheduler)
        with headline_area:
            render_page_headline(sentence or "No model has a prediction yet.")
    scheduler.finish()
