"""Regression: logistic for a nominal class, and linear for a numeric target."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.study.study import Study
from pages.views.regression import coefficients, common, equation, fit, log_odds, multi_response
from pages.widgets import diagnostics, page_shell, session
from pages.widgets.instance_editor import render_instance_editor
from pages.widgets.model_jobs import run_fit
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_page_headline


def render_section(
    describe: Callable[[Study], str],
    render: Callable[[Study], None],
    render_controls: Callable[[Study], object],
    study: Study,
) -> None:
    """Call `render_controls` in the side column, show the headline from `describe`, and call `render`."""
    with side_column:
        render_controls(study)
    sentence = ""
    with headline_area, page_shell.catch_input_errors("section"):
        render_page_headline(sentence := describe(study))
    if sentence:
        render(study)


page = Page[Study](
    "regression",
    [
        Section(
            "instance",
            "Calculation",
            partial(
                render_section, log_odds.describe_result, log_odds.render_section, log_odds.render_side_column
            ),
        ),
        Section(
            "equation",
            "Equation",
            partial(
                render_section, equation.describe_result, equation.render_section, render_instance_editor
            ),
        ),
        Section(
            "coefficients",
            "Coefficients",
            partial(
                render_section,
                coefficients.describe_result,
                coefficients.render_section,
                coefficients.render_side_column,
            ),
        ),
        Section(
            "multi_response",
            "Linear vs logistic",
            partial(
                render_section,
                multi_response.describe_result,
                multi_response.render_section,
                multi_response.render_side_column,
            ),
        ),
        Section(
            "fit",
            "Fit",
            partial(render_section, fit.describe_result, fit.render_section, fit.render_side_column),
        ),
        Section(
            "residuals",
            "Residuals",
            partial(render_section, fit.describe_residuals, fit.render_residuals, fit.render_side_column),
        ),
    ],
    list_scored_models=lambda study: [common.get_model(study)],
)
page.activate()
study = session.get_study()
run_fit(study, common.get_model(study))

headline_area = st.container()
diagnostics.show_summary(study)
main_column, side_column = st.columns([3.6, 1], gap="medium")
with main_column:
    hidden_ids = ("instance", "multi_response") if study.is_numeric else ("equation", "fit", "residuals")
    page.select_section(hidden_ids).render(study)
