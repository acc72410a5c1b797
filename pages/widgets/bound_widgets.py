"""Widgets that edit the Setup. The Setup is the single source of truth, and a widget only displays it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.models.bayes.priors import ClassWeights
from core.models.meta.cost_matrix import CostMatrixParameter
from core.models.meta.parameter_grid import GridParameter
from core.models.nested import ModelListParameter, ModelParameter
from core.models.network.parameters import HiddenLayers
from core.parameters import Choice, Number, Parameter, Switch, describe_error
from core.prepare.nested import StepListParameter
from core.setup import ModelSetup, Setup
from core.setup.registry import PageSetting
from pages.widgets import live_control, session
from pages.widgets.cost_matrix import render_cost_editor
from pages.widgets.drawn_choices import DrawnChoice, record_choice
from pages.widgets.nested_models import render_nested_models
from pages.widgets.nested_steps import render_nested_steps
from pages.widgets.parameter_grid import render_grid_controls
from pages.widgets.streamlit_internals import get_page_id
from pages.widgets.text import escape_markdown

Edit = Callable[[Setup, Any], Setup]
"""Returns the Setup updated with a widget's new value."""


SETTINGS_MENU_WIDTH = 230  # narrow, so that the result stays in view

_SLIDER_RANGE_OPTIONS = frozenset({"options", "min_value", "max_value"})
_UNSET = sentinel("_UNSET")
_is_in_popover = ContextVar("is_in_popover", default=False)


def bind_widget(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    edit: Edit,
    setting_key: str = "",
    /,
    **options: Any,
) -> None:
    """Show `value` in a widget, and edit the Setup when the visitor changes it.

    `setting_key` names the page setting that `edit` sets, if a pin should list its changes under `label`.
    """
    if setting_key:
        record_choice(setting_key, DrawnChoice(label, value, options.get("format_func")))
    if _is_in_popover.get():
        key = _resolve_key(key, value)

    def apply() -> None:
        try:
            session.set_setup(edit(session.get_setup(), st.session_state[key]))
        except InputError as error:
            st.toast(escape_markdown(describe_error(error)), duration="long")

    if widget in (st.slider, st.select_slider):
        value, options = _follow_slider(key, value, edit, options)
    # Writing only a differing value lets a visitor go on moving a slider while the page catches up.
    is_clearable = "value" in options or "index" in options
    starts_empty = is_clearable and (_has_changed_page(key) or _is_in_popover.get())
    if starts_empty or st.session_state.get(key, _UNSET) != value:
        st.session_state[key] = value
    widget(
        label,
        key=key,
        on_change=apply,
        **options,
        **({} if is_clearable else _get_default_options(widget, value, options)),
    )


def _follow_slider(key: str, value: Any, edit: Edit, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Apply `edit` while the slider `key` is dragged, and return the `value` and `options` to draw it with.

    A dragged slider keeps those with which the drag began, as new ones would move it under the pointer.
    """
    ranges = st.session_state.setdefault("slider ranges", {})
    if live_control.is_dragging(key) and key in st.session_state and key in ranges:
        value, options = st.session_state[key], options | ranges[key]
    ranges[key] = {name: options[name] for name in options.keys() & _SLIDER_RANGE_OPTIONS}
    values = options.get("options") or range(options["min_value"], options["max_value"] + 1)
    offset = options.get("min_value", 0)

    def apply(position: Any) -> None:
        if isinstance(position, int) and 0 <= position - offset < len(values):
            session.set_setup(edit(session.get_setup(), values[position - offset]))

    live_control.follow_drag(key, apply)
    return value, options


def render_single_click_button(label: str, key: str, on_click: Callable[[], None], **options: Any) -> None:
    """A button whose action must not repeat on a double click, such as removing the item at an index.

    input_guards.js drops a double click's second click. A later click that arrives before the page has been
    redrawn is dropped here, because the list is no longer the one that the button was drawn for.
    """
    setup = session.get_setup()

    def apply() -> None:
        if _count_items(session.get_setup()) == _count_items(setup):
            on_click()

    st.button(label, f"{key} single-click {hash(_count_items(setup))}", on_click=apply, **options)


def _count_items(setup: Setup) -> tuple[str, int, int]:
    """Return what adding or removing a table, step or model changes, and editing a setting does not."""
    return setup.dataset, len(setup.steps), sum(model.is_compared for model in setup.models)


def render_lazy_popover(label: str, key: str, **options: Any) -> DeltaGenerator | None:
    """Draw the popover button `label`, and return its container, or None while it is closed."""
    menu = st.popover(label, key=_get_regenerated_keys().get(key, key), on_change="rerun", **options)
    return menu if menu.open else None


def close_menu(key: str) -> None:
    """Close the popover `key` from a callback, by giving it a new widget key.

    Setting its state is unreliable: a popover that also moves can miss the update and reopen later.
    """
    _regenerate_key(key)


@contextmanager
def popover(label: str, **options: Any) -> Iterator[None]:
    """`st.popover`, for bound controls that must also be drawn while it is closed."""
    token = _is_in_popover.set(True)
    try:
        with st.popover(label, **options):
            yield
    finally:
        _is_in_popover.reset(token)


def _has_changed_page(key: str) -> bool:
    """On another page the same key makes a new widget, although the key still holds the old one's value."""
    pages = st.session_state.setdefault("page of key", {})
    previous_page_id, pages[key] = pages.get(key), get_page_id()
    return previous_page_id != pages[key]


def _resolve_key(key: str, value: Any) -> str:
    """Return the widget key for `key`, which is regenerated if `value` has changed.

    A widget in a closed popover misses a new value and later resends its old one. A new key prevents that.
    """
    current = _get_regenerated_keys().get(key, key)
    return current if st.session_state.get(current, value) == value else _regenerate_key(key)


def _regenerate_key(key: str) -> str:
    _get_regenerated_keys()[key] = f"{key} {uuid4().hex}"
    return _get_regenerated_keys()[key]


def _get_regenerated_keys() -> dict[str, str]:
    return st.session_state.setdefault("regenerated keys", {})


def _get_default_options(widget: Callable[..., Any], value: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Return the keyword that makes `value` the default. A hidden widget starts from it when it is shown."""
    if widget in (st.selectbox, st.radio):
        values = list(options["options"])
        return {"index": values.index(value) if value in values else None}
    return {"default" if widget in (st.segmented_control, st.pills, st.multiselect) else "value": value}


def render_parameter_control(
    parameter: Parameter, key: str, value: Any, edit: Edit, setting_key: str = ""
) -> None:
    """Draw the widget for the type of `parameter`. See `bind_widget` for the other arguments."""
    if isinstance(parameter, ModelParameter | ModelListParameter):
        render_nested_models(parameter, key, value, edit)
        return
    if isinstance(parameter, StepListParameter):
        render_nested_steps(parameter, key, value, edit)
        return
    if isinstance(parameter, CostMatrixParameter):
        render_cost_editor(parameter, key, value, edit)
        return
    options: dict[str, Any] = {"help": parameter.help}
    widget: Callable[..., Any]
    if isinstance(parameter, Switch):
        widget = st.toggle
    elif isinstance(parameter, Choice):
        labels = {option.value: option.label for option in parameter.options}
        widget, options = st.selectbox, options | {"options": list(labels), "format_func": labels.get}
    elif isinstance(parameter, HiddenLayers):
        widget, value = st.text_input, str(value)
    elif isinstance(parameter, Number) and parameter.slider_values:
        slider_values = sorted({parameter.validate(stop) for stop in (*parameter.slider_values, value)})
        widget = st.select_slider
        options |= {"options": slider_values, "format_func": parameter.format_slider_value}
    elif isinstance(parameter, Number):
        number_type = int if parameter.is_integer else float
        widget = st.number_input
        options |= {"min_value": number_type(parameter.low), "max_value": number_type(parameter.high)}
        options |= {"format": "%d" if parameter.is_integer else "%g"}
    else:
        raise TypeError(f"{type(parameter).__name__} has no widget.")
    bind_widget(widget, parameter.label, key, value, edit, setting_key, **options)


def render_model_controls(
    model: ModelSetup, is_primary: bool | None = None, index: int | None = None
) -> None:
    """Draw the primary parameters of `model` if `is_primary`, the advanced ones if False, or all if None.

    `index` is the model's index in `Setup.models`, and defaults to the first model of its kind.
    """
    for parameter in model.parameters:
        if isinstance(parameter, ClassWeights):  # editing needs the classes, so the model's own page does it
            if (priors := model.value(parameter.name)) and not is_primary:
                st.caption(escape_markdown(f"Own priors, set on the Naive Bayes page: {priors}."))
        elif is_primary in (None, parameter.is_primary):
            render_model_control(model, parameter, index)


def render_model_control(model: ModelSetup, parameter: Parameter, index: int | None = None) -> None:
    """Draw the widget for one `parameter` of `model`. `index` is as in `render_model_controls`."""

    def edit(setup: Setup, value: Any) -> Setup:
        current = setup.model(model.kind) if index is None else setup.models[index]
        return setup.with_model(current.with_settings(**{parameter.name: value}), index)

    key = f"{model.kind}{'' if index is None else index}.{parameter.name}"
    if isinstance(parameter, GridParameter):
        render_grid_controls(parameter, key, model.value(parameter.name), edit, model.value("base"))
    else:
        render_parameter_control(parameter, key, model.value(parameter.name), edit)


def render_settings_menu(key: str, render: Callable[[], object], label: str = "More settings") -> None:
    """Draw the menu of a page's less common settings. `render` draws its content, only while it is open."""
    if menu := render_lazy_popover(label, key):
        with menu, st.container(width=SETTINGS_MENU_WIDTH):
            render()


def render_setting(
    widget: Callable[..., Any],
    label: str,
    setting: PageSetting,
    default: Any = None,
    /,
    is_navigation: bool = False,
    **options: Any,
) -> Any:
    """Draw `widget` for a page setting, and return its value. A pin does not list one with `is_navigation`.

    A Choice supplies its own `options` and their labels. See `resolve_option` for `default`.
    """
    if isinstance(setting.parameter, Choice):
        labels = {option.value: option.label for option in setting.parameter.options}
        options = {"options": list(labels), "format_func": labels.get} | options
    if "options" in options:
        value = resolve_option(setting, options["options"], default, is_optional="index" in options)
    else:
        value = session.get_setup().get_setting(setting)
    setting_key = "" if is_navigation else setting.key
    bind_widget(widget, label, f"view.{setting.key}", value, create_edit(setting), setting_key, **options)
    return value


def render_parameter(setting: PageSetting) -> Any:
    """Draw the widget that suits the setting's Number, Switch or Choice, and return its value."""
    value = _record_rejection(setting, session.get_setup().get_setting(setting))
    render_parameter_control(
        setting.parameter, f"view.{setting.key}", value, create_edit(setting), setting.key
    )
    return value


def create_edit(setting: PageSetting) -> Edit:
    """Return the Edit that stores a widget's value in `setting`."""
    return lambda setup, value: setup.with_setting(setting, value)


def resolve_option(
    setting: PageSetting, options: Iterable[Any], default: Any = None, is_optional: bool = False
) -> Any:
    """Return the setting's value if it is one of `options`, and otherwise `default`.

    Without a `default`, that is the first option, or None if `is_optional`.
    """
    setup, values = session.get_setup(), list(options)
    value = setup.get_setting(setting) if setup.has_setting(setting) else None
    if value not in values:
        value = default if default is not None or is_optional else values[0]
    return _record_rejection(setting, value)


def _record_rejection(setting: PageSetting, used_value: Any) -> Any:
    """Record whether the page uses another value than the Setup's, and return `used_value`."""
    rejected = session.get_session().rejected_settings
    stored_value = dict(session.get_setup().view).get(setting.key)
    rejected.pop(setting.key, None)
    if stored_value not in (None, used_value):
        rejected[setting.key] = stored_value
    return used_value


def paginate[Item](
    items: Sequence[Item], page_size: int, setting: PageSetting, label: str = "Attributes"
) -> Sequence[Item]:
    """Return all `items` if they fit in `page_size`, or else the page of them that a menu selects."""
    if len(items) <= page_size:
        return items
    offset = render_setting(
        st.selectbox,
        label,
        setting,
        options=range(0, len(items), page_size),
        format_func=lambda start: f"{start + 1} to {min(start + page_size, len(items))}",
        width=200,
    )
    return items[offset : offset + page_size]
