"""Where the points come from: a shape, two attributes of the dataset, or the visitor's strokes."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.figures.playground import describe_import
from core.parameters import Choice
from core.playground.painting import MAX_LINK_POINTS, MAX_POINTS, Painting
from core.playground.shapes import SHAPES
from core.setup import ModelSetup
from core.setup.playground import (
    FROM_DATASET,
    NOISE,
    PAINTED_KEY,
    POINTS,
    SHAPE_SEED,
    SIZE,
    START,
    X_ATTRIBUTE,
    Y_ATTRIBUTE,
    get_painting,
)
from core.study.playground import (
    find_main_parameter,
    import_attributes,
    import_edited_table,
    list_paintable_attributes,
    resolve_start,
    select_start,
    store_painting,
)
from core.study.study import Study
from pages.widgets import page_shell, session
from pages.widgets.bound_widgets import (
    bind_widget,
    render_model_control,
    render_parameter,
    render_setting,
    render_settings_menu,
)
from pages.widgets.text import render_heading, render_note
from pages.widgets.validation_controls import render_fold_controls


def render_start_controls(study: Study) -> Painting:
    """Draw the menu of starting points and the controls of the selected one, and return its points."""
    start, painting = resolve_start(study), get_painting(study.setup)
    assert isinstance(START.parameter, Choice)
    labels = {option.value: option.label for option in START.parameter.options}
    if start != PAINTED_KEY and not study.setup.has_setting(POINTS):
        del labels[PAINTED_KEY]
    bind_widget(
        st.pills,
        START.parameter.label,
        "playground start",
        start,
        partial(select_start, session.get_session()),
        options=list(labels),
        format_func=labels.get,
        required=True,
        label_visibility="collapsed",
        wrap=True,
    )
    with st.container(key="playground source"), page_shell.catch_input_errors("start"):
        if start in SHAPES:
            with st.container(horizontal=True):
                render_parameter(SIZE)
                render_parameter(NOISE)
        elif start == FROM_DATASET:
            painting = _render_attribute_menus(study)
        else:
            if study.setup.dataset == PAINTED_KEY and study.source.unedited:
                painting = import_edited_table(study)
            render_note(
                f"You can paint up to {MAX_POINTS:,} points. A link holds {MAX_LINK_POINTS}, ",
                "and a setup file holds them all. Ctrl+Z undoes a stroke.",
            )
    return painting


def render_use_button(study: Study, painting: Painting) -> None:
    """Draw a button that makes `painting` the dataset of every page, unless it is that of `study`."""

    start = resolve_start(study)  # Streamlit retains the callback, which must not hold the study's table

    def use_points() -> None:
        if start in SHAPES:
            session.set_setup(select_start(session.get_session(), session.get_setup(), start))
        else:
            store_painting(session.get_session(), painting)

    if study.setup.dataset != PAINTED_KEY:
        st.button("Use on every page", on_click=use_points, icon=":material/table:", type="tertiary")


def render_more_settings(models: Sequence[ModelSetup]) -> None:
    """Draw the menu of the seeds, the folds, and the primary parameters that the panels do not show."""

    def render_controls() -> None:
        render_parameter(SHAPE_SEED)
        render_fold_controls()
        for model in models:
            main = find_main_parameter(model)
            if parameters := [item for item in model.parameters if item.is_primary and item != main]:
                render_heading(model.title)
                for parameter in parameters:
                    render_model_control(model, parameter)

    render_settings_menu("playground settings", render_controls)


def _render_attribute_menus(study: Study) -> Painting:
    ranked = list_paintable_attributes(study)
    names = list(study.encoded_dataset.X.columns.intersection(ranked))
    with st.container(horizontal=True):
        x = render_setting(st.selectbox, "X axis", X_ATTRIBUTE, ranked[0], options=names)
        others = [name for name in names if name != x]
        y = render_setting(st.selectbox, "Y axis", Y_ATTRIBUTE, ranked[ranked[0] == x], options=others)
    imported = import_attributes(study, x, y)
    render_note(describe_import(imported))
    return imported.painting
