"""The layout and the attribute menus that the sections share."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.setup import explore_settings
from core.setup.registry import PageSetting
from core.study.exploration import Exploration
from pages.widgets import session
from pages.widgets.bound_widgets import bind_widget, render_setting


def create_columns() -> Sequence[DeltaGenerator]:
    """Return the column of a section's chart, and that of its controls."""
    return st.columns([3.2, 1], gap="medium")


def select_axes(exploration: Exploration) -> tuple[str, str]:
    """Draw the menus of the two axes, and return their attributes. The default is the best pair."""
    default_x, default_y = exploration.get_default_pair()
    return (
        render_setting(st.selectbox, "X axis", explore_settings.X_AXIS, default_x, options=exploration.names),
        render_setting(st.selectbox, "Y axis", explore_settings.Y_AXIS, default_y, options=exploration.names),
    )


def select_attributes(
    setting: PageSetting, options: Sequence[str], default_names: Sequence[str], max_count: int
) -> list[str]:
    """Draw a menu of up to `max_count` of `options` for `setting`, and return them, or `default_names`."""
    available = set(options)
    names = [name for name in dict.fromkeys(session.get_setup().get_setting(setting)) if name in available]
    names = names[:max_count] or list(default_names)
    bind_widget(
        st.multiselect,
        "Attributes",
        f"view.{setting.key}",
        names,
        lambda setup, selected: setup.with_setting(setting, selected or None),
        options=options,
        wrap=True,
        max_selections=max_count,
        help=f"Up to {max_count}. Clear the list to return to those that separate the classes best.",
    )
    return names
