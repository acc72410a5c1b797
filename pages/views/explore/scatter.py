"""The scatter plot section, with a model's errors."""

from functools import partial

import streamlit as st

from core.evaluation.results import AnyEvaluation
from core.figures.explore.descriptions import describe_error_marker, describe_errors, describe_pair
from core.figures.explore.scatter import build_scatter_plot
from core.figures.explore.style import build_group_legend
from core.figures.markup import tag
from core.models.catalogue import get_menu_labels
from core.setup import ModelSetup, explore_settings
from core.study.exploration import Exploration
from pages.views.explore import selection
from pages.views.explore.controls import create_columns, select_axes
from pages.widgets import page_shell
from pages.widgets.bound_widgets import render_model_controls, render_setting, render_settings_menu
from pages.widgets.chart import render_chart
from pages.widgets.model_jobs import run_cross_validation
from pages.widgets.text import render_note


def render_scatter_plot(exploration: Exploration) -> str:
    """Draw the scatter plot of `exploration` with its controls and selection, and return its headline."""
    main_column, side_column = create_columns()
    with side_column:
        x, y = map(exploration.get_attribute, select_axes(exploration))
        model = _select_model(exploration)
    evaluation: AnyEvaluation | None = None
    with main_column, st.container(), page_shell.catch_input_errors("explore errors"):
        evaluation = run_cross_validation(exploration.study, model) if model else None
    predictions = exploration.align_predictions(evaluation) if evaluation else None
    conditions = selection.get_conditions(x, y)
    is_error = predictions.is_error if predictions else None
    plot = build_scatter_plot(x, y, exploration.groups, exploration.row_numbers, is_error, conditions)
    with side_column:
        selection.render_controls(exploration, x, y, conditions)
    with main_column:
        marker_entries = [tag("span.gm-key", describe_error_marker(evaluation))] if evaluation else []
        st.html(build_group_legend(exploration.groups, *marker_entries))
        render_chart(
            plot.figure,
            "explore scatter",
            f"A scatter plot of {plot.drawn_count:,} instances",
            on_select=partial(selection.store_dragged_box, exploration.is_prepared, x.name, y.name),
        )
        render_note(
            plot.describe_omissions(), "Discrete values are jittered." * (x.is_discrete or y.is_discrete)
        )
    if conditions:
        selection.render_instances(exploration, conditions, predictions)
    if model and evaluation:
        return describe_errors(model.title, evaluation)
    return describe_pair(exploration, x.name, y.name)


def _select_model(exploration: Exploration) -> ModelSetup | None:
    """Draw the menu of the model whose errors are marked, and return that model, if any."""
    study = exploration.study
    if not study.has_target:
        return None
    titles = get_menu_labels(study.is_numeric if study.setup.steps else exploration.groups.is_binned)
    kind = render_setting(
        st.selectbox,
        "Mark the errors of",
        explore_settings.MODEL,
        options=list(titles),
        format_func=titles.get,
        index=None,
        placeholder="No model",
    )
    if kind is None:
        return None
    model = study.setup.model(kind)
    if model.parameters:
        render_settings_menu("explore model", partial(render_model_controls, model), "Model settings")
    return model
