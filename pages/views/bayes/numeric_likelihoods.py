"""Likelihoods of a numeric attribute: normal densities, kernel densities or bins."""

import streamlit as st

from core.figures.bayes.cells import format_condition
from core.figures.bayes.curves import plot_densities
from core.figures.bayes.densities import TEXTBOOK_METHOD
from core.formatting import format_from_log, format_number, truncate
from core.models.bayes.explanation import Breakdown
from core.models.bayes.likelihoods import Bins, Frequencies
from core.models.bayes.naive_bayes import NUMERIC
from core.models.bayes.textbook import TextbookDensities
from core.setup import page_settings
from core.study.study import Study
from pages.views.bayes.common import KIND, get_explanation, select_visible_classes, update_model_settings
from pages.widgets.bound_widgets import (
    bind_widget,
    render_setting,
    resolve_option,
)
from pages.widgets.chart import render_chart
from pages.widgets.text import render_note

MAX_CURVES = 7
_METHOD_LABELS = {
    "normal": "Normal (Weka)",
    "textbook": "Normal (textbook)",
    "kernel": "Kernel densities",
    "bins": "Discretised",
}


def describe_result(study: Study) -> str:
    """Return the likelihood ratio of the selected numeric attribute of `study`."""
    if not (index_by_name := _list_numeric_columns(study)):
        return "No attribute is numeric, so every likelihood is a relative frequency."
    explanation, index = (
        get_explanation(study),
        index_by_name[resolve_option(page_settings.BAYES_COLUMN, index_by_name)],
    )
    factor, logs = explanation.factors[index], explanation.log_likelihoods[index]
    if factor.likelihoods is None:
        return f"This instance's {truncate(factor.column.name)} is missing, so the attribute is skipped."
    high, low = sorted(explanation.ranked[:2], key=lambda label: -logs[label])
    first, second = (truncate(explanation.classes[label]) for label in (high, low))
    if logs[high] == logs[low]:
        return f"{format_condition(factor)} is just as likely for {first} as for {second}."
    if not factor.likelihoods[low]:
        return f"{format_condition(factor)} occurs with {first}, and never with {second}."
    ratio = format_from_log(logs[high] - logs[low])
    return f"{format_condition(factor)} is {ratio} times as likely for {first} as for {second}."


def render_section(study: Study) -> None:
    """Plot the class-conditional densities of the selected numeric attribute of `study`."""
    if not (index_by_name := _list_numeric_columns(study)):
        render_note("To see densities and bins, select a dataset with numeric attributes, such as Iris.")
        return
    explanation = get_explanation(study)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        index = index_by_name[
            render_setting(
                st.selectbox, "Attribute", page_settings.BAYES_COLUMN, options=list(index_by_name), width=220
            )
        ]
        bind_widget(
            st.segmented_control,
            NUMERIC.label,
            "bayes.numeric",
            study.setup.model(KIND).value("numeric"),
            lambda setup, method: update_model_settings(setup, numeric=method),
            options=list(_METHOD_LABELS),
            format_func=_METHOD_LABELS.get,
            required=True,
            help=f"{NUMERIC.help} In Weka, kernels are -K and bins -D.",
        )
    container, n_classes = st.container(), len(explanation.classes)
    labels = range(n_classes) if n_classes <= MAX_CURVES else select_visible_classes(explanation)
    with container:
        chart = plot_densities(
            explanation,
            explanation.factors[index],
            labels,
            study.encoded_dataset.table.get_code_values(index),
        )
        render_chart(
            chart, "curves", "The attribute's likelihood in each class, with the instance's value marked"
        )
        render_note(_describe_method(explanation, index))


def _describe_method(explanation: Breakdown, index: int) -> str:
    model = explanation.factors[index].model
    if isinstance(model, Frequencies):
        if isinstance(model, Bins) and len(model.cuts):
            return "Fayyad and Irani's MDL method sets the cut points. Each bin is then a nominal value."
        return (
            "Fayyad and Irani's MDL method accepts no cut point, so the attribute has one bin and no effect."
        )
    if isinstance(model, TextbookDensities):
        return f"A dot is the instance's likelihood. {TEXTBOOK_METHOD}"
    return (
        f"A dot is the instance's likelihood. As in Weka, the value is rounded to a step of "
        f"{format_number(model.precision)} and "
        "the density is averaged over that step, so the dot can lie a little off the curve."
    )


def _list_numeric_columns(study: Study) -> dict[str, int]:
    table = study.encoded_dataset.table
    numeric = ((index, column) for index, column in enumerate(table.columns) if not column.is_nominal)
    # Attributes with many values come first, since they draw the clearest curves.
    ordered = sorted(numeric, key=lambda entry: len(table.get_code_values(entry[0])) < 10)
    return {column.name: index for index, column in ordered if len(table.get_code_values(index))}
