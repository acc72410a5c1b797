"""The Scatter plot section, which steps through the iterations."""

import numpy as np
import streamlit as st

from core.clustering.base import K
from core.clustering.projection import Axis, compute_attribute_axis
from core.figures.clusters.descriptions import describe_iteration, describe_result
from core.figures.clusters.scatter import build_scatter_chart
from core.figures.clusters.tables import build_centroid_table
from core.figures.style import escape_plotly
from core.formatting import truncate
from core.setup import Setup
from core.setup.page_settings import CLUSTERS_ITERATION, CLUSTERS_X, CLUSTERS_Y
from core.study.cache import cached
from core.study.clustering import ClusterAnalysis
from pages.widgets import live_control, session
from pages.widgets.bound_widgets import bind_widget, render_setting, resolve_option
from pages.widgets.chart import render_chart
from pages.widgets.text import render_note

type AxisId = int | str  # a principal component's number, or an attribute's name

_COMPONENT_IDS = 1, 2
_DRAWN_RANGE = "drawn iteration range"


def render_scatter_plot(analysis: ClusterAnalysis) -> str:
    """Draw the instances of `analysis` at the selected iteration, and return the headline."""
    clustering, sample = analysis.clustering, analysis.points.sample_indices()
    last_index = len(clustering.iterations) - 1
    selected_index = analysis.study.setup.get_setting(CLUSTERS_ITERATION)
    index = last_index if selected_index is None else min(selected_index, last_index)
    history = clustering.iterations[: index + 1]
    labels = history[-1].labels if history else clustering.labels[sample]
    is_border = clustering.details["role"][sample] == "border" if "role" in clustering.details else None
    x, y = _resolve_axes(analysis)
    hover_texts = _list_hover_texts(analysis)
    chart = build_scatter_chart(x, y, labels, hover_texts, history, is_border, 370 if history else 430)
    render_chart(chart, "cluster map", "The instances in two dimensions, coloured by cluster")

    sentences = []
    if history:
        _render_iteration_controls(index, last_index)
        sentences.append(describe_iteration(analysis, index))
    if len(sample) < len(analysis.points):
        sentences.append(f"The plot shows a random sample of {len(sample):,} instances.")
    if is_border is not None:
        sentences.append("Filled markers are core points, hollow ones border points, and crosses noise.")
    if sentences:
        render_note(" ".join(sentences))
    if history:
        with st.expander("Centroids at this iteration"):
            st.html(build_centroid_table(analysis.points, history[-1], analysis.row_numbers))
    return describe_result(analysis)


def render_axis_controls(analysis: ClusterAnalysis) -> None:
    """Draw a menu of the principal components and attributes of `analysis` for each axis."""
    options = _list_axis_ids(analysis)
    for label, setting, default in zip(
        ("X axis", "Y axis"), (CLUSTERS_X, CLUSTERS_Y), _get_default_axis_ids(options), strict=True
    ):
        render_setting(st.selectbox, label, setting, default, options=options, format_func=_format_axis_id)


@cached
def _list_hover_texts(analysis: ClusterAnalysis) -> np.ndarray:
    sample = analysis.points.sample_indices()
    texts = [f"instance {number}" for number in analysis.row_numbers[sample]]
    if not analysis.study.has_target:
        return np.array(texts)
    values = analysis.table.iloc[sample, -1].astype("str").fillna("missing")
    target = truncate(analysis.unsupervised_study.target_name)
    suffixes = {value: escape_plotly(f", {target} = {truncate(value)}") for value in values.unique()}
    return np.array([text + suffixes[value] for text, value in zip(texts, values, strict=True)])


def _list_axis_ids(analysis: ClusterAnalysis) -> list[AxisId]:
    return [*_COMPONENT_IDS, *(column.name for column in analysis.all_points.table.columns)]


def _format_axis_id(axis_id: AxisId) -> str:
    return f"Principal component {axis_id}" if isinstance(axis_id, int) else axis_id


def _get_default_axis_ids(options: list[AxisId]) -> tuple[AxisId, ...]:
    """Return the attributes themselves if `options` has at most two, and otherwise the components."""
    attributes = options[len(_COMPONENT_IDS) :]
    return _COMPONENT_IDS if len(attributes) > 2 else (*attributes, _COMPONENT_IDS[1])[:2]


def _resolve_axes(analysis: ClusterAnalysis) -> list[Axis]:
    options = _list_axis_ids(analysis)
    indices = (
        options.index(resolve_option(setting, options, default))
        for setting, default in zip((CLUSTERS_X, CLUSTERS_Y), _get_default_axis_ids(options), strict=True)
    )
    return [
        analysis.principal_axes[index]
        if index < len(_COMPONENT_IDS)
        else compute_attribute_axis(analysis.points, index - len(_COMPONENT_IDS))
        for index in indices
    ]


def _render_iteration_controls(index: int, last_index: int) -> None:
    def select_iteration(setup: Setup, new_index: int) -> Setup:
        """Store the last iteration as None, so that it stays selected if their number changes."""
        return setup.with_setting(CLUSTERS_ITERATION, None if new_index == last_index else new_index)

    # A new range would replace the slider, which takes the browser longer than a step of the drag.
    if live_control.is_dragging(f"clusters.{K.name}"):
        index, last_index = st.session_state.get(_DRAWN_RANGE, (index, last_index))
    st.session_state[_DRAWN_RANGE] = index, last_index
    if not last_index:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, icon, new_index in (
            ("Start", "skip_previous", 0),
            ("Back", "chevron_left", index - 1),
            ("Next", "chevron_right", index + 1),
        ):
            st.button(
                label,
                icon=f":material/{icon}:",
                disabled=new_index == index or not 0 <= new_index <= last_index,
                on_click=lambda new_index=new_index: session.set_setup(
                    select_iteration(session.get_setup(), new_index)
                ),
            )
        bind_widget(
            st.slider,
            "Iteration",
            "iteration",
            index,
            select_iteration,
            CLUSTERS_ITERATION.key,
            min_value=0,
            max_value=last_index,
            label_visibility="collapsed",
        )
