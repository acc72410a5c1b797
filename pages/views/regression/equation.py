"""Linear regression: the equation, and its evaluation for one instance."""

import streamlit as st

from core.figures.markup import row
from core.figures.regression.terms import format_prediction, format_total, render_equation
from core.formatting import format_count, format_number, truncate
from core.study.evaluator import fit_model
from core.study.instance import get_instance
from core.study.study import Study
from pages.views.regression import common
from pages.widgets.text import render_note


def describe_result(study: Study) -> str:
    """Return the prediction for the instance of `study`."""
    instance = get_instance(study)
    predicted = format_prediction(fit_model(study, common.get_model(study)).explain(instance.frame()))
    actual = (
        ""
        if instance.actual is None
        else f"; row {instance.row:,} has the actual value {format_number(instance.actual)}"
    )
    return f"Linear regression predicts {truncate(study.target_name)} = {predicted}{actual}."


def render_section(study: Study) -> None:
    """Draw the equation, and each term's contribution for the instance of `study`."""
    fitted = fit_model(study, common.get_model(study))
    explanation = fitted.explain(get_instance(study).frame())
    st.html(render_equation(explanation.equations, study.target_name))
    result = row(
        f"Predicted {truncate(study.target_name)}", "", format_total(explanation, 0), classes=".gm-result"
    )
    common.render_terms(study, explanation, 0, [result])
    n_dropped = (~fitted.support_).sum()
    dropped = (
        f" The Akaike information criterion dropped {format_count(n_dropped, 'term')}." if n_dropped else ""
    )
    render_note(
        "Trained on all instances. The equation is rounded as in Weka; "
        "the table has the digits that it needs.",
        dropped,
    )
