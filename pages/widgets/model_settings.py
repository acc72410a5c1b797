"""A model's settings, as several pages show them."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.data.encoding import is_numeric
from core.figures.agreement import label_agreement
from core.formatting import format_list
from core.parameters import Choice, Parameter, resolve_settings
from core.setup import ModelSetup
from core.study.study import Study
from core.trees.parameters import BINS
from pages.widgets.bound_widgets import (
    render_model_controls,
    render_settings_menu,
)
from pages.widgets.text import render_note
from pages.widgets.validation_controls import render_fold_controls


def render_inactive_note(model: ModelSetup, is_primary: bool | None = None) -> Parameter | None:
    """Name the inactive parameters of `model`, and return the parameter that deactivates them.

    `is_primary` restricts the note to the primary parameters, or to the others.
    """
    parameters = {parameter.name: parameter for parameter in model.parameters}
    settings = resolve_settings(model.parameters, dict(model.settings))
    labels_by_cause: dict[str, list[str]] = {}
    for parameter in model.parameters:
        if is_primary in (None, parameter.is_primary) and (name := parameter.find_deactivator(settings)):
            labels_by_cause.setdefault(name, []).append(parameter.label)
    for name, labels in labels_by_cause.items():
        cause, verb = parameters[name], "has" if len(labels) == 1 else "have"
        value = cause.format_value(settings[name])
        value = f"“{value}”" if isinstance(cause, Choice) else value
        render_note(f"{format_list(labels, max_items=5)} {verb} no effect while “{cause.label}” is {value}.")
    return next((parameters[name] for name in labels_by_cause), None)


def render_agreement_note(model: ModelSetup) -> None:
    """Draw a note on how the results of `model` compare with Weka's."""
    render_note(f"{label_agreement(model)}.")


def render_model_settings(model: ModelSetup) -> DeltaGenerator:
    """Draw the primary parameters and a menu of the advanced ones. Return a container between them."""
    render_model_controls(model, is_primary=True)
    container = st.container()
    render_agreement_note(model)

    def render_controls() -> None:
        render_model_controls(model, is_primary=False)
        render_fold_controls()

    render_settings_menu("model settings", render_controls)
    return container


def render_discretisation_note(study: Study, model: ModelSetup) -> None:
    """Draw a note if `model` discretises numeric attributes of `study`."""
    has_bins = any(parameter.name == BINS.name for parameter in model.parameters)
    if has_bins and any(is_numeric(values) for _, values in study.table.iloc[:, :-1].items()):
        render_note(
            f"Numeric attributes are first discretised into {model.value(BINS.name)} equal-frequency bins."
        )
