"""Coefficients in the attributes' own units, and for logistic regression their odds ratios."""

import numpy as np
import streamlit as st

from core.evaluation.metrics import AnyScores, NumericScores
from core.figures.regression.terms import format_odds_ratio, format_term_name, render_coefficient_table
from core.figures.style import get_class_colour
from core.formatting import format_number, format_percent, truncate
from core.models.linear.equations import Equations
from core.study.evaluator import fit_model, score_training_set
from core.study.study import Study
from pages.views.regression import common
from pages.widgets import diagnostics, page_shell
from pages.widgets.model_jobs import run_cross_validation
from pages.widgets.model_settings import render_model_settings
from pages.widgets.text import render_note


def describe_result(study: Study) -> str:
    """Return the effect of the strongest term in the model of `study`."""
    equations, output = _get_equations(study)
    if not equations.weights[:, output].any():
        return "Every coefficient is 0, so every instance gets the same prediction."
    index = int(np.abs(equations.weights[:, output]).argmax())
    term, coefficient = equations.terms[index], equations.coefficients[index, output]
    cause = f"One more unit of {format_term_name(term)}" if term.category is None else format_term_name(term)
    if study.is_numeric:
        change = (
            f"adds {format_number(coefficient)} to"
            if coefficient > 0
            else f"subtracts {format_number(-coefficient)} from"
        )
        return f"{cause}, the strongest term, {change} {truncate(study.target_name)}."
    odds = f"the odds of {truncate(study.target_name)} = {truncate(study.classes[output])}"
    return f"{cause}, the strongest term, multiplies {odds} by {format_odds_ratio(coefficient)}."


def render_section(study: Study) -> None:
    """Draw the coefficient table of the model of `study`."""
    equations, output = _get_equations(study)
    if equations.reference is None:
        colours, support = (
            (get_class_colour(1), get_class_colour(0)),
            fit_model(study, common.get_model(study)).support_,
        )
        meaning = (
            "A coefficient is the change for one more unit, "
            "or for a nominal value against its attribute's first."
        )
    else:
        common.render_separation_warning(study)
        colours, support = (get_class_colour(equations.reference), get_class_colour(output)), None
        positive, reference = (truncate(study.classes[label]) for label in (output, equations.reference))
        odds = f"the odds of {positive} against {reference}"
        meaning = f"One more unit, or having the nominal value, multiplies {odds} by the odds ratio."
        if any(len(term.column.categories or ()) > 2 for term in equations.terms):
            meaning += (
                " As in Weka, each of three or more nominal values has a term, "
                "so compare them with each other."
            )
    st.html(
        render_coefficient_table(
            equations, output, common.select_visible_terms(equations, output), colours, support
        )
    )
    render_note(meaning, " Trained on all instances.")


def render_side_column(study: Study) -> None:
    """Draw the settings of the model of `study`, and its training and cross-validated scores."""
    model = common.get_model(study)
    if not study.is_numeric:
        common.render_class_menus(study, common.get_class_pair(study))
    with render_model_settings(model), page_shell.catch_input_errors("held out"):
        _render_score("Training", score_training_set(study, model))
        result = run_cross_validation(study, model)
        _render_score("Cross-validated", result)
        diagnostics.show_weka_score(result)


def _render_score(label: str, scores: AnyScores) -> None:
    if isinstance(scores, NumericScores):
        st.metric(f"{label} MAE", format_number(scores.mean_absolute_error), help="Mean absolute error")
    else:
        st.metric(f"{label} accuracy", format_percent(scores.accuracy))


def _get_equations(study: Study) -> tuple[Equations, int]:
    fitted = fit_model(study, common.get_model(study))
    if study.is_numeric:
        return fitted.equations(), 0
    positive, reference = common.get_class_pair(study)
    return fitted.equations(study.classes[reference]), positive
