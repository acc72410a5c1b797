"""A slider for one numeric attribute of the instance."""

import streamlit as st

from core.data.encoding import is_numeric
from core.setup import page_settings
from core.study.cache import cached
from core.study.instance import Instance
from core.study.study import Study
from core.what_if.feature_ranges import list_round_values
from pages.views.what_if.sweeps import rank_columns
from pages.widgets.bound_widgets import bind_widget, render_setting
from pages.widgets.text import escape_markdown

_MISSING = "missing"


def render_value_slider(study: Study, instance: Instance) -> None:
    """Draw a menu of the numeric attributes, and a slider for the selected one's value in `instance`."""
    if not (names := _list_numeric_names(study)):
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        name = render_setting(st.selectbox, "Vary", page_settings.WHAT_IF_SLIDER, options=names, width=200)
        value = instance.values[name]
        values = _list_values(study, name)
        bind_widget(
            st.select_slider,
            escape_markdown(name),
            f"slider {study.source.fingerprint} {name}",
            _MISSING if value is None else value,
            lambda setup, selected: setup.with_case({name: None if selected == _MISSING else selected}),
            options=[_MISSING, *values] if value is None else sorted({*values, value}),
            format_func=lambda option: option if option == _MISSING else f"{option:,.15g}",
            label_visibility="collapsed",
        )


@cached
def _list_numeric_names(study: Study) -> list[str]:
    return [str(name) for name in rank_columns(study) if is_numeric(study.encoded_dataset.X[name])]


@cached
def _list_values(study: Study, name: str) -> list[float]:
    return list_round_values(study.encoded_dataset.X[name])
