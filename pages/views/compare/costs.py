"""The Threshold section under a full cost matrix: its editor, and each model's total cost."""

import streamlit as st

from core.figures.compare.conclusion import describe_validation
from core.figures.compare.costs import format_cost_sum, render_cost_table
from core.formatting import format_exact, truncate
from core.models.meta.cost_matrix import COSTS, CostMatrix
from core.setup import ModelSetup, page_settings
from core.study.comparison import Comparison, Entry
from core.study.decision import COST_SENSITIVE_KIND, get_cost_matrix
from pages.views.compare.controls import render_add_button
from pages.widgets.bound_widgets import create_edit, render_parameter_control
from pages.widgets.text import render_note


def render_costs(comparison: Comparison, entry: Entry) -> None:
    """Draw the cost matrix and the costs of `comparison`, with the calculation for the model `entry`."""
    study, setting = comparison.study, page_settings.COST_MATRIX
    matrix = get_cost_matrix(comparison) or CostMatrix()
    costs, scores = matrix.to_array(len(study.classes)), entry.result.as_classification()
    editor_column, table_column = st.columns([1, 1.8], gap="medium")
    with editor_column:
        render_parameter_control(COSTS, f"view.{setting.key}", matrix, create_edit(setting))
        if matrix and entry.model.kind != COST_SENSITIVE_KIND:
            base = entry.model.kind, entry.model.settings
            model = ModelSetup(COST_SENSITIVE_KIND, (("base", base), ("costs", matrix)))
            render_add_button(f"Add {truncate(entry.model.title, 24)}, trained with these costs", model)
    with table_column:
        st.html(render_cost_table(comparison, costs))
        total_cost = format_exact(scores.compute_total_cost(costs))
        render_note(f"Total cost of {entry.name}: {format_cost_sum(scores, costs)} = {total_cost}.")
    render_note(
        f"From {describe_validation(study, comparison.is_grouped)}. The last column predicts the class with "
        "the lowest sum of probability × cost, instead of the most probable one."
    )
