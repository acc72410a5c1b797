"""Widgets for a parameter that holds models: a menu for each model, then that model's settings."""

from functools import partial
from typing import Any

import streamlit as st

from core.models.meta.parameter_grid import GridParameter
from core.models.nested import MAX_LISTED_MODELS, ModelListParameter, ModelParameter, NestedModel
from core.parameters import Choice, Option, list_active, resolve_settings
from core.setup import Setup
from core.setup.components import merge_pairs
from pages.widgets.parameter_grid import render_grid_controls
lazy from pages.widgets import bound_widgets

_NO_MODEL = "-"


def render_nested_models(
    parameter: ModelParameter | ModelListParameter, key: str, value: Any, edit: bound_widgets.Edit
) -> None:
    """Draw the widgets for `value` of `parameter`. `key` and `edit` are as in `bind_widget`."""
    if isinstance(parameter, ModelParameter):
        none_label = parameter.none_label if parameter.default is None else ""
        _render_model(parameter, parameter.label, none_label, key, parameter.validate(value), edit)
        return
    models = parameter.validate(value)

    def edit_item(index: int, setup: Setup, model: NestedModel | None) -> Setup:
        return edit(setup, (*models[:index], *([model] if model else []), *models[index + 1 :]))

    for index, model in enumerate(models):
        label, none_label = f"{parameter.label} {index + 1}", "Remove this model" * (len(models) > 1)
        _render_model(parameter, label, none_label, f"{key}.{index}", model, partial(edit_item, index))
    if (count := len(models)) < MAX_LISTED_MODELS:
        _render_model(
            parameter, "Add a model", "Choose one", f"{key}.{count}", None, partial(edit_item, count)
        )


def _render_model(
    parameter: ModelParameter | ModelListParameter,
    label: str,
    none_label: str,
    key: str,
    model: NestedModel | None,
    edit: bound_widgets.Edit,
) -> None:
    """Draw the menu `label`, which offers no model as `none_label` unless that is empty, and the settings."""
    options = [Option(_NO_MODEL, none_label)] if none_label else []
    options += [Option(kind.key, kind.menu_label) for kind in parameter.get_kinds().values()]
    bound_widgets.render_parameter_control(
        Choice(name=parameter.name, label=label, help=parameter.help, default=None, options=tuple(options)),
        key,
        model.kind if model else _NO_MODEL,
        lambda setup, kind: edit(setup, None if kind == _NO_MODEL else NestedModel(kind)),
    )
    if model is None:
        return

    def edit_setting(name: str, setup: Setup, value: Any) -> Setup:
        return edit(setup, model._replace(settings=merge_pairs(model.settings, {name: value})))

    settings = resolve_settings(model.spec.estimator.parameters, dict(model.settings))
    active = list_active(model.spec.estimator.parameters, settings)
    if editable := [item for item in active if item.has_widget]:
        with st.expander(f"Settings of {model.spec.title}", key=f"{key} settings"):
            for item in editable:
                item_key, edit_item = f"{key}.{model.kind}.{item.name}", partial(edit_setting, item.name)
                if isinstance(item, GridParameter):
                    render_grid_controls(item, item_key, settings[item.name], edit_item, settings["base"])
                else:
                    bound_widgets.render_parameter_control(item, item_key, settings[item.name], edit_item)
