"""Select attributes: rankings, the searches of CFS and the wrapper, and selection inside cross-validation."""

from functools import partial

import streamlit as st

from core.setup.selection_settings import PAGE
from core.study.attribute_selection import remove_selection_step
from pages.views.select_attributes import sections
from pages.widgets import diagnostics, page_shell, session
from pages.widgets.jobs import JobCancelled
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_page_headline

page = Page[sections.Context](
    PAGE,
    [
        Section("rankings", "Rankings", sections.render_rankings),
        Section("cfs", "Search", partial(sections.render_search, "cfs"), group="CFS"),
        Section("merit", "Merit", sections.render_merit, group="CFS"),
        Section("wrapper", "Wrapper", partial(sections.render_search, "wrapper")),
        Section("folds", "Across folds", sections.render_frequencies),
        Section("curve", "Number kept", sections.render_curve),
    ],
)
page.activate()
study = session.get_study()
study = study.with_setup(remove_selection_step(study.setup))  # this page edits that step
study.check_has_target()

headline_area = st.container()
diagnostics.show_summary(study)
main_column, side_column = st.columns([3.6, 1], gap="medium")
with main_column:
    section = page.select_section()
with main_column, page_shell.catch_input_errors("section"):
    try:
        headline = section.render(sections.Context(study, side_column))
    except JobCancelled:
        with headline_area:
            render_page_headline("Run the search to see which attributes it selects.")
        raise
    with headline_area:
        render_page_headline(headline)
