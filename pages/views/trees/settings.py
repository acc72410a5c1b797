"""The parameter controls of a tree model."""

import streamlit as st

from core.setup import ModelSetup
from pages.widgets import session
from pages.widgets.bound_widgets import render_model_controls
from pages.widgets.model_settings import render_inactive_note


def render_controls(model: ModelSetup, is_primary: bool | None = None) -> None:
    """Draw the parameters of `model`: the basic ones if `is_primary`, the advanced if False, all if None.

    If an advanced parameter makes a basic one inactive, add a button that resets it.
    """
    render_model_controls(model, is_primary)
    controlling_parameter = render_inactive_note(model, is_primary)
    if controlling_parameter and is_primary:
        reset_model = model.with_settings(**{controlling_parameter.name: controlling_parameter.default})
        st.button(
            "Use default pruning",
            on_click=lambda: session.set_setup(session.get_setup().with_model(reset_model)),
            width="stretch",
        )
