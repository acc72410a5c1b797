"""The controls of the Neural network page."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.parameters import list_active, resolve_settings
from core.setup import ModelSetup, Setup
from core.study.network import switch_solver
from pages.widgets.bound_widgets import render_parameter_control, render_settings_menu
from pages.widgets.model_settings import render_agreement_note

VISIBLE_PARAMETERS = ("hidden", "epochs", "learning_rate", "momentum")


def render_network_controls(model: ModelSetup, has_visible_parameters: bool = True) -> DeltaGenerator:
    """Draw the active parameters of `model`: all in a menu, unless `has_visible_parameters`.

    Return the container for the score.
    """
    active = list_active(model.parameters, resolve_settings(model.parameters, dict(model.settings)))

    def render_controls(is_visible: bool) -> None:
        for parameter in active:
            if (has_visible_parameters and parameter.name in VISIBLE_PARAMETERS) == is_visible:
                key, edit = f"{model.kind}.{parameter.name}", partial(_edit_model, model, parameter.name)
                render_parameter_control(parameter, key, model.value(parameter.name), edit)

    render_controls(is_visible=True)
    score_container = st.container()
    render_agreement_note(model)
    label = "More settings" if has_visible_parameters else "Settings"
    render_settings_menu("network settings", lambda: render_controls(is_visible=False), label)
    return score_container


def _edit_model(displayed: ModelSetup, name: str, setup: Setup, value: Any) -> Setup:
    """The first edit stores the `displayed` model, so that its other settings stay as they were shown."""
    model = next((model for model in setup.models if model.kind == displayed.kind), displayed)
    return setup.with_model(
        switch_solver(model, value) if name == "solver" else model.with_settings(**{name: value})
    )
