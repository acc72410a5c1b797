"""The bar of model and validation controls, and the menus that several sections share."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from core.data.target_detection import fits_both_types
from core.errors import InputError
from core.formatting import truncate
from core.models.catalogue import REGRESSORS, get_menu_labels
from core.models.weka_schemes import from_weka
from core.setup import ModelSetup, Setup, list_comparable_kinds, page_settings
from core.study.comparison import Comparison, Entry, index_by_label
from core.study.decision import get_positive_label
from core.study.study import Study
from pages.widgets import session
from pages.widgets.bound_widgets import (
    popover,
    render_model_controls,
    render_setting,
    render_single_click_button,
)
from pages.widgets.model_settings import render_inactive_note
from pages.widgets.text import escape_markdown
from pages.widgets.validation_controls import format_validation_label, render_validation_controls

MAX_MODELS = 24
_BASELINE_MESSAGE = "ZeroR is the baseline, so it is always in the comparison."


def render_model_bar(study: Study) -> None:
    """Draw a settings menu for each compared model of `study`, then the Add and validation menus."""
    compared = study.setup.get_compared_models(study.is_numeric)
    with st.container(horizontal=True, gap="xsmall"):
        for name, (index, model) in zip(
            index_by_label(list(compared.values())), compared.items(), strict=True
        ):
            with popover(
                escape_markdown(truncate(name, 32)), icon=":material/tune:", key=f"model {index} {model.kind}"
            ):
                render_model_controls(model, index=index)
                render_inactive_note(model)
                render_single_click_button(
                    "Remove",
                    f"remove {index}",
                    partial(_remove_model, index),
                    icon=":material/close:",
                    disabled=len(compared) == 1,
                    help="Add another model first." if len(compared) == 1 else None,
                )
        with popover("Add", icon=":material/add:", key="adding", disabled=len(compared) >= MAX_MODELS):
            _render_add_controls(study.is_numeric)
        with popover(format_validation_label(study.setup), key="testing"):
            render_validation_controls()


def select_model_name(comparison: Comparison, names: Sequence[str]) -> str:
    """Draw a menu of the models of `comparison` that are in `names`, and return the selected name."""
    by_key = {comparison.view_keys[name]: name for name in names}
    return by_key[
        render_setting(
            st.selectbox,
            "Model",
            page_settings.COMPARE_MODEL,
            options=list(by_key),
            format_func=by_key.get,
            width=230,
        )
    ]


def select_entry(comparison: Comparison) -> Entry:
    """Draw a menu of the finished models of `comparison`, and return the selected entry."""
    entries = {entry.name: entry for entry in comparison.all_entries}
    return entries[select_model_name(comparison, list(entries))]


def select_positive_class(comparison: Comparison) -> int:
    """Draw a menu of the classes of `comparison`, and return the index of the positive class."""
    names, label = (
        list(map(str, comparison.baseline.result.as_classification().classes)),
        get_positive_label(comparison),
    )
    render_setting(
        st.selectbox, "Positive class", page_settings.POSITIVE_CLASS, names[label], options=names, width=190
    )
    return label


def render_add_button(label: str, model: ModelSetup) -> None:
    """Draw the button `label`, which adds `model` to the comparison unless it is there already."""
    compared = session.get_setup().get_compared_models(model.kind in REGRESSORS).values()
    render_single_click_button(
        escape_markdown(label),
        f"add {model.kind}",
        lambda: session.set_setup(session.get_setup().with_compared_model(model)),
        icon=":material/add:",
        disabled=len(compared) >= MAX_MODELS or replace(model, is_compared=True) in compared,
    )


def _render_add_controls(is_numeric: bool) -> None:
    labels = get_menu_labels(is_numeric)
    st.selectbox(
        "A model",
        labels,
        None,
        labels.__getitem__,
        key="added kind",
        on_change=_add_kind,
        args=(is_numeric,),
        placeholder="Choose one, or the same again",
        width=370,
    )
    if st.session_state.pop("added baseline", False):
        st.info(_BASELINE_MESSAGE)
    st.text_input(
        "Or a scheme line from Weka",
        key="added scheme",
        on_change=_add_scheme,
        args=(is_numeric,),
        placeholder="functions.LinearRegression -S 1" if is_numeric else "trees.J48 -C 0.1 -M 5",
        max_chars=1000,
    )
    if st.session_state["added scheme"] and (error_message := st.session_state.get("scheme error")):
        st.error(escape_markdown(error_message))


def _remove_model(index: int) -> None:
    session.set_setup(session.get_setup().without_compared_model(index))


def _add_kind(is_numeric: bool) -> None:
    kind = st.session_state["added kind"]
    if kind in list_comparable_kinds(is_numeric):
        session.set_setup(session.get_setup().with_compared_model(session.get_setup().model(kind)))
    elif kind:
        st.session_state["added baseline"] = True
    st.session_state["added kind"] = None


def _add_scheme(is_numeric: bool) -> None:
    try:
        model = ModelSetup.from_estimator(from_weka(st.session_state["added scheme"], is_numeric))
        setup = session.get_setup()
        if model.kind in list_comparable_kinds(not is_numeric):
            setup = _switch_target_type(session.get_study(), model)
        elif model.kind not in list_comparable_kinds(is_numeric):
            raise InputError(f"{_BASELINE_MESSAGE} Choose another model.")
    except InputError as error:
        st.session_state["scheme error"] = str(error)
    else:
        session.set_setup(setup.with_compared_model(model))
        st.session_state["added scheme"] = ""


def _switch_target_type(study: Study, model: ModelSetup) -> Setup:
    """The Setup with the target type that `model` needs. Raises InputError if the target cannot have it."""
    if not fits_both_types(study.preparation.y):
        required_type = "classes" if study.is_numeric else "numbers"
        raise InputError(f"{model.title} predicts {required_type}. Choose another model, or another target.")
    return replace(study.setup, target_type="nominal" if study.is_numeric else "numeric")
