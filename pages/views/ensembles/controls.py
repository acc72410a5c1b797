"""The controls beside every section: the ensemble, its parameters and the member."""

import streamlit as st

from core.ensembles.base import Ensemble, IteratedEnsemble
from core.figures.ensembles.members import list_member_names
from core.parameters import list_active, resolve_settings
from core.setup import ModelSetup
from core.setup.ensemble_settings import ENSEMBLE, MEMBER
from core.study.ensembles import list_ensemble_kinds
from core.study.study import Study
from pages.widgets.bound_widgets import (
    create_edit,
    render_model_control,
    render_parameter_control,
    render_setting,
    render_settings_menu,
)
from pages.widgets.validation_controls import render_fold_controls


def select_ensemble(study: Study) -> None:
    """Draw the menu of the ensembles that suit the target of `study`."""
    labels = {kind: ModelSetup(kind).spec.menu_label for kind in list_ensemble_kinds(study.is_numeric)}
    render_setting(st.selectbox, "Ensemble", ENSEMBLE, options=list(labels), format_func=labels.get)


def render_parameters(model: ModelSetup, is_primary: bool) -> None:
    """Draw the parameters of `model` that have an effect: the primary ones if `is_primary`, else the rest."""
    for parameter in list_active(model.parameters, resolve_settings(model.parameters, dict(model.settings))):
        if parameter.is_primary == is_primary:
            render_model_control(model, parameter)


def render_advanced_settings(model: ModelSetup) -> None:
    """Draw the menu of the less common parameters of `model`, and of the folds."""

    def render_controls() -> None:
        render_parameters(model, is_primary=False)
        render_fold_controls()

    render_settings_menu("ensemble settings", render_controls)


def select_member(study: Study, ensemble: Ensemble, label: str) -> int:
    """Draw the control `label` for a member of `ensemble`, and return the index that `study` selects."""
    names = list_member_names(ensemble)
    numbers = range(1, len(names) + 1)
    if not isinstance(ensemble, IteratedEnsemble):
        labels = dict(zip(numbers, names, strict=True))
        return render_setting(st.selectbox, label, MEMBER, options=numbers, format_func=labels.get) - 1
    number = min(study.setup.get_setting(MEMBER), len(names))
    if len(names) > 1:
        parameter = MEMBER.with_parameter(label=label, slider_values=tuple(numbers)).parameter
        render_parameter_control(parameter, "ensemble member", number, create_edit(MEMBER), MEMBER.key)
    return number - 1
