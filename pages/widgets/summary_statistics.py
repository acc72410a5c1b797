"""The table of summary statistics, which the Data and Explore pages share."""

import streamlit as st

from core.figures.explore.statistics import DEFINITIONS, build_statistics_table
from core.setup import explore_settings
from core.study.exploration import Exploration
from pages.widgets.bound_widgets import paginate, render_parameter
from pages.widgets.text import render_note

ATTRIBUTES_PER_PAGE = 40


def render_summary_statistics(exploration: Exploration) -> None:
    """Draw a page of the statistics of `exploration`, under a switch that adds those of each class."""
    groups, is_by_class = exploration.groups, False
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if groups.categories:
            label = "By quartile of the target" if groups.is_binned else "By class"
            is_by_class = render_parameter(explore_settings.STATISTICS_BY_CLASS.with_parameter(label=label))
        names = paginate(
            exploration.names, ATTRIBUTES_PER_PAGE, explore_settings.STATISTICS_OFFSET, "Attributes"
        )
    st.html(build_statistics_table(exploration, names, is_by_class))
    is_weighted = exploration.weights is not None
    render_note(DEFINITIONS, " Instance weights apply to all but the four counts." * is_weighted)
