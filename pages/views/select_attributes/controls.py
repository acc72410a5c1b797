"""The controls of the Select attributes page. Each returns what it sets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from core.models.nested import NestedModel
from core.parameters import Number
from core.selection.parameters import METHODS, RANKING_METHODS
from core.setup import Pairs, StepSetup, selection_settings
from core.setup.registry import PageSetting
from core.study.attribute_selection import (
    STEP_KIND,
    append_selection_step,
    list_applicable_methods,
    remove_selection_step,
)
from core.study.study import Study
from pages.widgets import session
from pages.widgets.bound_widgets import (
    create_edit,
    render_parameter,
    render_parameter_control,
    render_setting,
    render_single_click_button,
)
from pages.widgets.text import render_note


def render_method_menu(study: Study, setting: PageSetting, methods: Sequence[str]) -> str:
    """Draw the menu `setting` with those of `methods` that suit the target."""
    options = list_applicable_methods(study, tuple(methods))
    default = setting.parameter.default if setting.parameter.default in options else options[0]
    label, help = setting.parameter.label, setting.parameter.help
    return str(render_setting(st.selectbox, label, setting, default, options=options, help=help))


def render_bounded_slider(setting: PageSetting, high: int, default: int) -> int:
    """Draw the integer `setting` from 1 to `high`. Its value is `default` until the visitor sets one."""
    if high < 2:
        return 1
    setup = session.get_setup()
    value = min(int(setup.get_setting(setting)), high) if setup.has_setting(setting) else default
    parameter = Number(
        name=setting.parameter.name,
        label=setting.parameter.label,
        help=setting.parameter.help,
        default=default,
        low=1,
        high=high,
        is_integer=True,
        slider_values=(*range(1, min(high, 100)), *range(100, high, max(high // 100, 1)), high),
    )
    render_parameter_control(parameter, f"view.{setting.key}", value, create_edit(setting), setting.key)
    return value


def render_count_slider(study: Study) -> int:
    """Draw the number of attributes to keep. The default is half of them."""
    attribute_count = len(study.encoded_dataset.table.columns)
    return render_bounded_slider(selection_settings.COUNT, attribute_count, (attribute_count + 1) // 2)


def render_model_menu(study: Study) -> NestedModel:
    """Draw the classifier or the regressor, with its settings."""
    setting = selection_settings.REGRESSOR if study.is_numeric else selection_settings.CLASSIFIER
    return NestedModel(*setting.parameter.validate(render_parameter(setting)))


def render_method_settings(study: Study, method: str) -> Pairs:
    """Draw the search and the model of `method`, if it has any, and return them with the method."""
    settings: dict[str, Any] = {"method": method}
    if method == "wrapper":
        settings["regressor" if study.is_numeric else "classifier"] = render_model_menu(study)
    if method not in RANKING_METHODS:
        settings["search"] = render_parameter(selection_settings.SEARCH)
        settings["direction"] = render_parameter(selection_settings.DIRECTION)
    if method == "cfs":
        settings["locally_predictive"] = render_parameter(selection_settings.LOCALLY_PREDICTIVE)
    return StepSetup(STEP_KIND, tuple(settings.items())).settings


def render_step_button(study: Study, settings: Pairs, count: int | None = None) -> None:
    """Draw the button that makes selection by `settings`, of `count` attributes, the last step."""
    settings = settings if count is None else (*settings, ("count", count))
    setup = session.get_setup()
    preceding = study.setup.steps  # these include the word vectors that a study adds for free text
    is_applied = append_selection_step(study.setup, settings).steps == setup.steps
    steps = preceding if is_applied else append_selection_step(study.setup, settings).steps

    def toggle_step() -> None:
        session.set_setup(replace(session.get_setup(), steps=steps))

    has_step = remove_selection_step(setup) != setup
    label = "Remove the step" if is_applied else "Replace the step" if has_step else "Add as a step"
    kind: Any = "secondary" if is_applied else "primary"
    render_single_click_button(
        label,
        f"selection step {is_applied}",
        toggle_step,
        type=kind,
        width="stretch",
    )
    if is_applied:
        render_note(f"{METHODS[dict(settings).get('method', 'gain')]} is now the last step on Prepare.")
    else:
        render_note("The step selects anew in each fold, so test instances never inform it.")
