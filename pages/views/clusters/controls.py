"""The widgets of the clusterer and its parameters."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.clustering.base import SCALED, DistanceParameter
from core.clustering.catalogue import get_method_parameter
from core.parameters import Parameter
from core.setup import Setup
from core.setup.clustering import SAMPLE_SIZE
from core.study.clustering import ClusterAnalysis
from pages.widgets.bound_widgets import render_parameter_control, render_settings_menu


def render_control(analysis: ClusterAnalysis, parameter: Parameter) -> None:
    """Draw the widget of `parameter`, which edits the clustering part of the Setup of `analysis`."""

    def edit(setup: Setup, value: Any) -> Setup:
        return setup.with_clustering(**{parameter.name: value})

    render_parameter_control(
        parameter, f"clusters.{parameter.name}", analysis.setup.get_value(parameter), edit
    )


def render_controls(analysis: ClusterAnalysis, render_extra: Callable[[], None]) -> DeltaGenerator:
    """Draw the controls of `analysis`, with `render_extra` last among the advanced ones.

    Return the container for `render_thresholds`, whose sliders have to wait for the distances.
    """
    parameters = [
        parameter
        for parameter in analysis.clusterer.list_active_parameters()
        if not isinstance(parameter, DistanceParameter) and parameter.name != SCALED.name
    ]

    def render_advanced() -> None:
        for parameter in parameters:
            if not parameter.is_primary:
                render_control(analysis, parameter)
        render_control(analysis, SCALED)
        if analysis.study.has_target:
            _render_target_switch(analysis)
        render_extra()

    render_control(analysis, get_method_parameter())
    threshold_container = st.container()
    for parameter in parameters:
        if parameter.is_primary:
            render_control(analysis, parameter)
    if analysis.is_sampled:
        render_control(analysis, SAMPLE_SIZE)
    render_settings_menu("clusters menu", render_advanced)
    return threshold_container


def render_thresholds(analysis: ClusterAnalysis, container: DeltaGenerator) -> None:
    """Draw a slider in `container` for each distance threshold of `analysis`."""
    for parameter in analysis.threshold_parameters:

        def edit(setup: Setup, value: float, name: str = parameter.name) -> Setup:
            return replace(setup, clustering=setup.clustering.with_threshold(name, value, setup.data_key))

        with container:
            render_parameter_control(
                parameter, f"clusters.{parameter.name}", analysis.settings[parameter.name], edit
            )


def _render_target_switch(analysis: ClusterAnalysis) -> None:
    parameter = analysis.with_target_parameter

    def edit(setup: Setup, value: bool) -> Setup:
        """Store the default as None, so that switching back restores its distance thresholds."""
        return setup.with_clustering(with_target=None if value == parameter.default else value)

    render_parameter_control(parameter, f"clusters.{parameter.name}", analysis.uses_target, edit)
