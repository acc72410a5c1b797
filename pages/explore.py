"""Explore: plots and summary statistics of the raw or the prepared table, by class."""

import streamlit as st

from core.errors import InputError
from core.setup import explore_settings
from core.study.exploration import Exploration
from pages.views.explore import distributions, pairs, scatter
from pages.widgets import diagnostics, session
from pages.widgets.bound_widgets import render_setting
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_page_headline

page = Page[Exploration](
    "explore",
    [
        Section("scatter", "Scatter plot", scatter.render_scatter_plot),
        Section("matrix", "Plot matrix", pairs.render_matrix),
        Section("boxes", "Box plots", distributions.render_box_plots),
        Section("mosaic", "Mosaic plot", distributions.render_mosaic_plot),
        Section("correlations", "Correlations", pairs.render_correlations),
        Section("statistics", "Statistics", distributions.render_statistics),
    ],
)
page.activate()
study = session.get_study()
if study.source.holds_baskets:
    raise InputError(
        "This dataset holds transactions, which have no attributes to plot. The Data page counts its items."
    )

headline_container = st.container()
diagnostics.show_summary(study, has_score=False)
has_steps = any(step.is_on for step in study.setup.steps)
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    section = page.select_section()
    table = render_setting(
        st.segmented_control,
        "Table",
        explore_settings.TABLE,
        "prepared" if has_steps else "raw",
        required=True,
        label_visibility="collapsed",
    )
headline = section.render(Exploration(study, is_prepared=table == "prepared"))
with headline_container:
    render_page_headline(headline)
