"""The posterior calculation for one instance."""

import streamlit as st

from core.figures.bayes import descriptions
from core.figures.bayes.calculation_table import MAX_FACTORS, render_calculation_table
from core.figures.bayes.densities import describe_numeric_method
from core.figures.bayes.odds import render_odds_chart
from core.figures.markup import tag
from core.models.bayes.explanation import Breakdown
from core.setup import page_settings
from core.study.instance import get_instance
from core.study.study import Study
from pages.views.bayes.common import get_explanation, select_visible_classes
from pages.views.bayes.counted_rows import render_factors
from pages.widgets.bound_widgets import (
    render_parameter,
)
from pages.widgets.text import render_note


def describe_result(study: Study) -> str:
    """Return the predicted class and its posterior for the instance of `study`."""
    return descriptions.describe_prediction(get_explanation(study), study.target_name)


def render_section(study: Study) -> None:
    """Draw the calculation and the likelihood ratios for the instance of `study`."""
    explanation, instance = get_explanation(study), get_instance(study)
    render_calculation(study, explanation)
    st.html(render_odds_chart(explanation))
    if instance.actual is not None and study.setup.case_row:
        render_note(
            f"Row {instance.row:,} has the actual class {instance.actual}. It is in the training set."
        )


def render_calculation(study: Study, explanation: Breakdown) -> None:
    """Draw the calculation in `explanation`, with a warning for any zero frequency."""
    container = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        labels = select_visible_classes(explanation)
        switch = page_settings.BAYES_ALL_FACTORS.with_parameter(
            label=f"All {len(explanation.factors):,} likelihoods"
        )
        show_all = len(explanation.factors) > MAX_FACTORS and render_parameter(switch)
        render_note(
            describe_numeric_method(explanation), " Click a prior or likelihood to see its instances."
        )
    zeros = descriptions.describe_zero_frequencies(explanation)
    with container:
        render_factors(
            study,
            explanation,
            tag(
                "div",
                tag("p.gm-callout", zeros) if zeros else "",
                render_calculation_table(explanation, labels, show_all),
            ),
        )
