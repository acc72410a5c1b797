"""Rule learners: a decision list, the rule that fires for an instance, and covering step by step."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.setup import ModelSetup
from core.study.cache import get_cache_key
from core.study.evaluator import check_model_supports_target
from core.study.rule_learners import estimate_fit_seconds, get_selected_learner, list_covering_steps
from core.study.study import Study
from pages.views.rule_learners import analysis, controls, covering, rule_list
from pages.widgets import diagnostics, page_shell, session
from pages.widgets.instance_editor import render_instance_editor
from pages.widgets.jobs import JobCancelled, run_job
from pages.widgets.model_score import render_score
from pages.widgets.model_settings import render_discretisation_note, render_model_settings
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_page_headline

type Renderer = Callable[[Study, ModelSetup], str]


def render_result(render: Renderer, study: Study, model: ModelSetup) -> bool:
    """Fit `model` on `study`, and draw it and its headline with `render`. Return whether that succeeded."""
    with page_shell.catch_input_errors("rules"):
        key, seconds = get_cache_key(list_covering_steps, study, model), estimate_fit_seconds(study, model)
        try:
            run_job(model.title, key, partial(list_covering_steps, study, model), seconds)
        except JobCancelled:
            with headline_container:
                render_page_headline(f"Run {model.title} to learn rules from {len(study.table):,} instances.")
            raise
        headline = render(study, model)
        with headline_container:
            render_page_headline(headline)
        return True
    return False


def render_with_controls(render: Renderer, study: Study) -> None:
    """Draw a section with `render`, beside the parameters and the score of the learner in `study`."""
    model = get_selected_learner(study)
    with side_column:
        score_container = render_model_settings(model)
        render_discretisation_note(study, model)
    with main_column:
        has_result = render_result(render, study, model)
    if has_result:
        with score_container:  # last, as it can be slow
            render_score(study, model)


def render_prediction(study: Study) -> None:
    """Draw the rule that fires for the instance of `study`, beside the instance editor."""
    with side_column:
        render_instance_editor(study, height=400)
    with main_column:
        render_result(rule_list.render_prediction, study, get_selected_learner(study))


page = Page[Study](
    "rule-learners",
    [
        Section("list", "Rules", partial(render_with_controls, rule_list.render_list)),
        Section("instance", "Prediction", render_prediction),
        Section("covering", "Step by step", partial(render_with_controls, covering.render_step)),
        Section("tree", "Source tree", partial(render_with_controls, analysis.render_source_tree)),
        Section("overfitting", "Overfitting", partial(render_with_controls, analysis.render_overfitting)),
        Section("text", "Text", partial(render_with_controls, rule_list.render_text)),
    ],
    list_scored_models=lambda study: [] if study.is_numeric else [get_selected_learner(study)],
)
page.activate()
study = session.get_study()
learner = get_selected_learner(study)
check_model_supports_target(study, learner)
is_available = {"tree": learner.kind == "RuleSet", "overfitting": hasattr(learner.spec.estimator, "sweep")}

# The headline's height varies, so it is beside the sliders: above them, it would move them during a drag.
main_column, side_column = st.columns([3.3, 1], gap="medium")
with main_column:
    headline_container = st.container()
    diagnostics.show_summary(study)
    section = page.select_section(hidden_ids=[id for id in is_available if not is_available[id]])
with side_column:
    controls.select_learner()
section.render(study)
