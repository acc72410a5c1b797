"""The fitted Naive Bayes model: a likelihood table for each attribute."""

import streamlit as st

from core.figures.bayes.tables import MAX_VALUES, render_model_tables
from core.formatting import format_count
from core.models.bayes.likelihoods import Frequencies
from core.setup import page_settings
from core.study.study import Study
from pages.views.bayes.common import get_explanation, select_visible_classes
from pages.views.bayes.counted_rows import render_factors
from pages.widgets.bound_widgets import (
    paginate,
)
from pages.widgets.text import render_note

MAX_TABLES = 20


def describe_result(study: Study) -> str:
    """Return the size of the model fitted on `study`."""
    explanation = get_explanation(study)
    tables, rows = (
        format_count(len(explanation.factors), "likelihood table"),
        format_count(explanation.class_frequencies.counts.sum(), "training instance"),
    )
    return f"The model is the prior and {tables}, estimated from {rows}."


def render_section(study: Study) -> None:
    """Draw one page of the likelihood tables of `study`."""
    explanation = get_explanation(study)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        labels = select_visible_classes(explanation)
        indices = paginate(range(len(explanation.factors)), MAX_TABLES, page_settings.BAYES_TABLES_OFFSET)
        models = (explanation.factors[index].model for index in indices)
        max_value_count = max(
            (len(model.counts) for model in models if isinstance(model, Frequencies)), default=0
        )
        value_indices = paginate(
            range(max_value_count), MAX_VALUES, page_settings.BAYES_VALUES_OFFSET, "Attribute values"
        )
    render_factors(study, explanation, render_model_tables(explanation, indices, labels, value_indices))
    render_note("The instance's values are shaded. Click a count to see its instances.")
