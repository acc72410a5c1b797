"""Ensembles: the members, their vote, boosting's weights, and the score against the number of members."""

from collections.abc import Callable
from functools import partial
from typing import cast

import streamlit as st

from core.ensembles.base import Ensemble
from core.ensembles.boosting import BoostedEnsemble
from core.setup import ModelSetup
from core.study.ensembles import get_selected_ensemble
from core.study.study import Study
from pages.views.ensembles import controls, members, results
from pages.widgets import diagnostics, page_shell, session
from pages.widgets.instance_editor import render_instance_editor
from pages.widgets.model_jobs import run_fit
from pages.widgets.model_score import render_score
from pages.widgets.model_settings import render_agreement_note
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_note, render_page_headline

type Renderer = Callable[[Study, ModelSetup, Ensemble], str]


def render_result(render: Renderer, study: Study, model: ModelSetup) -> bool:
    """Fit `model` on `study`, and draw it and its headline with `render`. Return whether that succeeded."""
    with page_shell.catch_input_errors("ensemble"):
        headline = render(study, model, cast(Ensemble, run_fit(study, model)))
        with headline_container:
            render_page_headline(headline)
        return True
    return False


def render_with_controls(render: Renderer, study: Study, needs_boosting: bool = False) -> None:
    """Draw a section with `render`, beside the controls. With `needs_boosting`, AdaBoost stands in."""
    model = get_selected_ensemble(study)
    main_column, side_column = st.columns([3.2, 1], gap="medium")
    with side_column:
        if needs_boosting and not issubclass(model.spec.estimator, BoostedEnsemble):
            render_note(f"This section shows AdaBoost, as {model.title} does not reweight instances.")
            model = study.setup.model("AdaBoost")
        else:
            controls.select_ensemble(study)
        with st.container():
            controls.render_parameters(model, is_primary=True)
        score_container = st.container()
        render_agreement_note(model)
        controls.render_advanced_settings(model)
    with main_column:
        has_result = render_result(render, study, model)
    if has_result:
        with score_container:  # last, as it can be slow
            render_score(study, model, "It is the score of the whole ensemble.")


def render_prediction(study: Study) -> None:
    """Draw the vote for the instance of `study`, beside the instance editor."""
    main_column, side_column = st.columns([3.2, 1], gap="medium")
    with side_column:
        controls.select_ensemble(study)
        render_instance_editor(study, height=330)
    with main_column:
        render_result(results.render_vote, study, get_selected_ensemble(study))


page = Page[Study](
    "ensembles",
    [
        Section("members", "Members", partial(render_with_controls, members.render_member)),
        Section("vote", "Prediction", render_prediction),
        Section(
            "boosting",
            "Boosting",
            partial(render_with_controls, results.render_boosting, needs_boosting=True),
        ),
        Section("size", "Number of members", partial(render_with_controls, results.render_scores)),
        Section("text", "Text", partial(render_with_controls, members.render_text)),
    ],
    list_scored_models=lambda study: [get_selected_ensemble(study)],
)
page.activate()
study = session.get_study()
headline_container = st.container()
diagnostics.show_summary(study)
page.select_section(hidden_ids=["boosting"] if study.is_numeric else []).render(study)
