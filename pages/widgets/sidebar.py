"""The sidebar: the dataset, the class and the attributes in use."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from core.data.encoding import is_numeric
from core.data.target_detection import TARGET_TYPE, fits_both_types, is_quantity
from core.data.weights import get_variable_names
from core.formatting import format_count
from core.setup import Setup
from core.study.cache import cached
from core.study.study import Study
from pages.widgets import file_upload, page_shell, session, share_menu, tools_menu, undo, url_state
from pages.widgets.attribute_list import render_attribute_list
from pages.widgets.bound_widgets import bind_widget
from pages.widgets.text import render_note

_NO_TARGET = ""  # no column has an empty name
_LOGO = str(Path(__file__).with_name("logo.svg"))


def render_sidebar(page: str) -> None:
    """Draw the sidebar. `page` is the URL path of the current page, for links."""
    st.logo(_LOGO, icon_image=page_shell.ICON, size="large")
    with st.sidebar, st.container(key="sidebar"):
        _render_data_controls(session.get_study())
        with st.container(horizontal=True, key="sidebar-undo"):
            undo.show_buttons()
        with st.container(horizontal=True, key="sidebar-menus"):
            share_menu.render_share_menu(page)
            tools_menu.render_menu()
        if link_warning := url_state.build_link(page)[1]:
            render_note(link_warning, " Save it under Share.")


def _render_data_controls(study: Study) -> None:
    source, setup, titles = study.source, study.setup, session.list_titles()
    # A selectbox keeps showing its old label, so one whose titles change needs a new key.
    key = "dataset" if source.unedited is None else "edited dataset"
    bind_widget(
        st.selectbox,
        "Dataset",
        key,
        setup.dataset,
        session.get_session().switch_dataset,
        options=titles,
        format_func=titles.get,
    )
    if source.dataset:
        render_note(source.dataset.teaches)
    file_upload.render_upload_menu()
    if source.holds_baskets:
        file_upload.render_layout_controls(source)
        render_note("Transactions have no class. They are for the Association rules page.")
        return

    _render_target_controls(study)
    render_attribute_list(study)
    if n_steps := sum(step.is_on for step in setup.steps):
        render_note(f"Every page uses the table after {format_count(n_steps, 'preparation step')}.")


def _render_target_controls(study: Study) -> None:
    def choose_target(setup: Setup, name: str) -> Setup:
        return setup.with_target(setup.target, "none") if name == _NO_TARGET else setup.with_target(name)

    bind_widget(
        st.selectbox,
        "Target" if _is_numeric_target(study) else "Class (target)",
        "target",
        study.target if study.has_target else _NO_TARGET,
        choose_target,
        options=[_NO_TARGET, *get_variable_names(study.source.table)],
        format_func=lambda name: name or "None (clusters and rules)",
        help="The attribute to predict. Clusters and association rules need none.",
    )
    if target_type := _get_switchable_type(study):
        labels = {option.value: option.label for option in TARGET_TYPE.options}
        bind_widget(
            st.segmented_control,
            TARGET_TYPE.label,
            "target type",
            target_type,
            lambda setup, selection: replace(setup, target_type=selection),
            options=["nominal", "numeric"],
            format_func=labels.get,
            required=True,
            label_visibility="collapsed",
            width="stretch",
        )


@cached
def _is_numeric_target(study: Study) -> bool:
    """Return whether the target is numeric before preprocessing."""
    return study.has_target and is_quantity(study.source.table[study.target], study.setup.target_type)


@cached
def _get_switchable_type(study: Study) -> str | None:
    """Return the type of the target of `study`, or None unless the other type can be selected."""
    if not study.has_target:
        return None
    values, selection = study.source.table[study.target], study.setup.target_type
    is_switchable = fits_both_types(values) and values.nunique() > 2  # 0 and 1 are always classes
    if not (is_switchable or (selection != "auto" and is_numeric(values))):
        return None
    return "numeric" if is_quantity(values, selection) else "nominal"
