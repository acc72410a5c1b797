"""Home: one live example, the visitor's own file, and the first lesson. Nothing here needs a kernel."""

import streamlit as st

from core.figures.home.split import build_gain_calculation, build_split_plot, describe_split
from core.figures.markup import build_class_legend
from core.formatting import truncate
from core.lessons.navigation import go_to_step
from core.setup.page_settings import HOME_THRESHOLD, PETAL_LENGTH_RANGE, SECTION
from core.study.source import built_in_source
from core.study.split_example import ThresholdSplit
from pages.widgets import file_upload, session, site_map
from pages.widgets.bound_widgets import render_parameter
from pages.widgets.sections import Page
from pages.widgets.text import (
    escape_markdown,
    record_headline,
    render_heading,
    render_note,
    render_page_headline,
)

FIRST_LESSON = "naive-bayes"


def render_example() -> None:
    """Draw a threshold on the iris flowers' petal length, with its slider and its information gain."""
    table = built_in_source("iris").table
    lengths, widths, species = table["petallength"], table["petalwidth"], table["class"]
    split = ThresholdSplit.from_columns(lengths, species, session.get_setup().get_setting(HOME_THRESHOLD))
    render_heading("Where would you split these flowers?")
    render_note("Drag the slider. A decision tree looks for the split with the highest information gain.")
    st.html(build_class_legend(list(species.cat.categories)))
    st.html(build_split_plot(lengths, widths, species, split, PETAL_LENGTH_RANGE))
    render_parameter(HOME_THRESHOLD)
    st.html(build_gain_calculation(split))
    record_headline(describe_split(split))


def render_lesson_entry() -> None:
    """Draw the button that opens the first lesson."""
    render_heading("New to data mining?")
    render_note("Work out a prediction by hand, on ten instances.")
    if st.button("Start the first lesson", type="primary", icon=":material/school:"):
        session.set_setup(
            go_to_step(session.get_setup(), FIRST_LESSON).with_setting(SECTION.at("lessons"), None)
        )
        st.switch_page(site_map.get_page("lessons"))


def render_data_entry() -> None:
    """Draw the uploader, which leads to the Data page, and a link to a model of the selected dataset."""
    render_heading("Bring your own data")
    if file_upload.render_inline_uploader("home upload"):
        st.switch_page(site_map.get_page("data"))
    source = session.get_source()
    title = escape_markdown(truncate(source.title, 20))
    label, url_path = (
        (f"Or find rules in {title}", "rules")
        if source.holds_baskets
        else (f"Or grow a tree on {title}", "trees")
    )
    st.page_link(site_map.get_page(url_path), label=label, icon=":material/arrow_forward:")


Page("home", has_fixed_headline=True).activate()
with st.container(key="home-title"):
    render_page_headline("Data mining that shows its calculations.")
    render_note(
        "Move a slider and watch the result change. "
        "Coming from Weka? For its models and numbers, choose Tools → Paste a Weka line."
    )
example_column, entry_column = st.columns([2.1, 1], gap="medium")
with example_column, st.container(border=True, height="stretch", key="home-card-example"):
    render_example()
with entry_column:
    with st.container(border=True, key="home-card-lesson"):
        render_lesson_entry()
    with st.container(border=True, height="stretch", key="home-card-data"):
        render_data_entry()
