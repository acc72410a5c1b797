"""Controls for the validation method and its parameters."""

from dataclasses import replace

import streamlit as st

from core.data.catalogue import datasets
from core.evaluation.splits import METHOD, list_method_parameters
from core.parameters import Parameter
from core.setup import Setup
from core.study.source import UPLOAD_PREFIX
from pages.widgets import file_upload, session
from pages.widgets.bound_widgets import bind_widget, render_parameter_control


def render_fold_controls() -> None:
    """Draw the controls for the folds and the seed, for pages that always use cross-validation."""
    for parameter in list_method_parameters("folds"):
        _render_control(parameter)


def render_holdout_controls() -> None:
    """Draw the controls for the training percentage and the seed, for a section that always holds out."""
    for parameter in list_method_parameters("split"):
        _render_control(parameter)


def render_validation_controls() -> None:
    """Draw the menu of validation methods, and the selected method's parameters."""
    for parameter in (METHOD, *list_method_parameters(session.get_setup().validation)):
        _render_control(parameter)
    if session.get_setup().validation == "test_table":
        _render_test_set_controls()


def format_validation_label(setup: Setup) -> str:
    """Return a short name for the validation method of `setup`, such as "10-fold cross-validation"."""
    return {
        "folds": f"{setup.folds:,}-fold cross-validation",
        "repeated": f"{setup.repeats} × {setup.folds:,}-fold cross-validation",
        "leave_one_out": "Leave-one-out",
        "split": f"{setup.train_percent:g}% split",
        "test_table": "Supplied test set",
        "training": "Training set",
    }[setup.validation]


def _render_control(parameter: Parameter) -> None:
    name = parameter.name
    render_parameter_control(
        parameter,
        name,
        getattr(session.get_setup(), name),
        lambda setup, value: _with_default_test_set(replace(setup, **{name: value})),
    )


def _with_default_test_set(setup: Setup) -> Setup:
    """Select the test set that is supplied with the dataset, if `setup` needs one and has none."""
    dataset = datasets().get(setup.dataset)
    if dataset and setup.validation == "test_table" and setup.test_table is None:
        return replace(setup, test_table=dataset.test_set)
    return setup


def _render_test_set_controls() -> None:
    setup, tables = session.get_setup(), session.get_session().tables
    file_upload.render_second_table_uploader(
        "A test set with the same attributes, in any order",
        "test upload",
        lambda setup, title: replace(setup, test_table=UPLOAD_PREFIX + title),
    )
    titles = {
        key: source.title
        for key, source in tables.items()
        if key != setup.dataset and not source.holds_baskets
    }
    dataset = session.get_source().dataset
    if dataset and dataset.test_set:
        titles = {dataset.test_set: datasets()[dataset.test_set].title} | titles
    if titles:
        bind_widget(
            st.selectbox,
            "Or a table that is open",
            "test table",
            setup.test_table if setup.test_table in titles else None,
            lambda setup, key: replace(setup, test_table=key),
            options=titles,
            format_func=titles.get,
        )
