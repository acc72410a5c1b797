"""The Threshold section: a binary confusion matrix at a decision threshold or at misclassification costs."""

import numpy as np
import streamlit as st

from core.evaluation.binary_metrics import BinaryConfusion, apply_threshold
from core.figures.compare import threshold as figures
from core.figures.compare.conclusion import describe_validation
from core.figures.compare.scores import describe_cell
from core.formatting import truncate
from core.setup import page_settings
from core.study.decision import get_decision_rule
from core.study.study import Study
from pages.views.compare.controls import select_entry, select_positive_class
from pages.views.compare.costs import render_costs
from pages.views.compare.instances import render_instance_table
from pages.views.compare.scheduler import get_comparison
from pages.widgets import session
from pages.widgets.bound_widgets import (
    render_parameter,
    render_setting,
)
from pages.widgets.chart import render_chart
from pages.widgets.clickable import render_clickable_html
from pages.widgets.text import render_heading, render_note

_OUTCOMES = ("tp", "fn", "fp", "tn")  # the cells of the confusion matrix, row by row


def render_threshold(study: Study) -> None:
    """Draw the threshold controls for `study`, and the selected model's outcomes at that threshold."""
    comparison = get_comparison(study)
    with st.container(horizontal=True):
        entry = select_entry(comparison)
        method = render_setting(st.segmented_control, "Decide by", page_settings.DECIDE_BY, required=True)
        if method != "matrix":
            label = select_positive_class(comparison)
            costs = [page_settings.FALSE_NEGATIVE_COST, page_settings.FALSE_POSITIVE_COST]
            for setting in costs if method == "costs" else [page_settings.THRESHOLD]:
                render_parameter(setting)
    if method == "matrix":
        render_costs(comparison, entry)
        return

    rule = get_decision_rule(comparison)
    threshold = rule.threshold
    result = entry.result.as_classification()
    names = figures.get_binary_class_names(result.classes, label)
    scores, is_positive = result.proba[:, label], result.actual == label
    is_predicted_positive = apply_threshold(scores, threshold)
    outcomes = BinaryConfusion.from_masks(is_positive, is_predicted_positive, result.weights)

    chart_column, formula_column = st.columns([1, 1.45], gap="medium")
    with chart_column:
        chart = figures.plot_probabilities(scores, is_positive, threshold, names, label, len(result.classes))
        render_chart(chart, "probabilities", "The instances' probabilities, and the threshold")
        render_clickable_html(
            figures.render_outcomes_matrix(outcomes, names, entry.name), "outcomes", _open_outcome
        )
    with formula_column:
        st.html(figures.render_formula_table(outcomes))
        if rule.costs:
            render_note(
                figures.describe_cost_threshold(rule.costs), " ", figures.describe_total_cost(rule, result)
            )
    render_note(
        f"From {describe_validation(study, comparison.is_grouped)}. "
        "Chance is the accuracy of the same predictions assigned at random. "
        "Scores are optimistic if the threshold was picked by looking at them. "
        "Click a cell to see its instances. "
        "Once changed, the threshold also goes into the report and the predictions."
    )
    if study.setup.has_setting(page_settings.COMPARE_OUTCOME):
        outcome = study.setup.get_setting(page_settings.COMPARE_OUTCOME)
        title = page_settings.COMPARE_OUTCOME.parameter.format_value(outcome)
        actual, predicted = divmod(_OUTCOMES.index(outcome), 2)
        render_heading(f"The {title}: {describe_cell(truncate(names[actual]), truncate(names[predicted]))}")
        indices = np.flatnonzero((is_positive != actual) & (is_predicted_positive != predicted))
        render_instance_table(study, result, indices, {f"Probability of {names[0]}": scores[indices]})


def _open_outcome(_: str, actual: int, predicted: int) -> None:
    session.set_setup(
        session.get_setup().with_setting(page_settings.COMPARE_OUTCOME, _OUTCOMES[2 * actual + predicted])
    )
