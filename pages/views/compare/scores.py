"""The conclusion, and the Scores and Significance sections."""

import streamlit as st

from core.figures.agreement import describe_agreement
from core.figures.compare import scores, significance
from core.figures.compare.conclusion import describe_conclusion, describe_evidence, describe_validation
from core.figures.compare.measures import describe_measures, get_measures
from core.setup import page_settings
from core.study.study import Study
from pages.views.compare.instances import open_cell
from pages.views.compare.scheduler import get_comparison
from pages.widgets import session
from pages.widgets.bound_widgets import (
    render_setting,
)
from pages.widgets.chart import render_chart
from pages.widgets.clickable import render_clickable_html
from pages.widgets.text import escape_markdown, render_heading, render_note, render_page_headline


def render_conclusion(study: Study) -> None:
    """Draw the conclusion for `study`, its evidence, and a warning for each model that failed."""
    comparison = get_comparison(study)
    render_page_headline(describe_conclusion(comparison))
    render_note(describe_evidence(comparison))
    for name, reason in comparison.failures.items():
        st.warning(escape_markdown(f"{name} could not run. {reason}"), icon=":material/info:")


def render_scores(study: Study) -> None:
    """Draw the measures and, for a nominal class, the confusion matrices of `study`."""
    comparison = get_comparison(study)
    render_chart(scores.plot_measures(comparison), "measures", "Each model's scores")
    render_clickable_html(
        scores.render_expandable_measures_table(
            comparison, study.setup.get_setting(page_settings.COMPARE_CALCULATION)
        ),
        "figures",
        _toggle_calculation,
    )
    validation = describe_validation(study, comparison.is_grouped)
    render_note(
        f"Click a value for its calculation. All are from {validation}. {describe_measures(comparison)}"
    )
    render_note(describe_agreement(comparison.models))
    if study.is_numeric:
        return
    render_heading("Confusion matrices")
    render_note("Click a cell to see its instances.")
    render_clickable_html(scores.render_confusion_matrices(comparison), "matrices", open_cell)
    with st.expander("Detailed accuracy by class", key="class by class", on_change="rerun"):
        if st.session_state["class by class"]:
            st.html(scores.render_class_table(comparison))


def _toggle_calculation(model: str, measure: str) -> None:
    is_open = session.get_setup().get_setting(page_settings.COMPARE_CALCULATION) == (model, measure)
    session.set_setup(
        session.get_setup().with_setting(
            page_settings.COMPARE_CALCULATION, None if is_open else (model, measure)
        )
    )


def render_significance(study: Study) -> None:
    """Draw the scores by fold and the pairwise significance tests of `study`."""
    comparison = get_comparison(study)
    if significance.has_spread(comparison):
        chart_column, side_column = st.columns([4.4, 1])
        measures = get_measures(comparison)
        with side_column:
            measure = render_setting(
                st.selectbox,
                "Measure",
                page_settings.COMPARE_MEASURE,
                options=[*measures],
                format_func=measures.get,
            )
            render_note(
                "A dot for each fold. The tests below are of ", "MAE." if study.is_numeric else "accuracy."
            )
        with chart_column:
            render_chart(significance.plot_fold_scores(comparison, measure), "spread", "Scores fold by fold")
    if comparison.differences:
        st.html(significance.render_differences_table(comparison))
    if comparison.entries:
        render_note(significance.describe_tests(comparison))
