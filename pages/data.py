"""Data: the dataset's attributes and instances, its reading options and its source."""

import streamlit as st

from core.data.weights import get_variable_names
from core.formatting import format_count, truncate
from core.study.exploration import Exploration
from core.study.study import Study
from pages.views.data import columns, file_reading, rows
from pages.views.rules import items
from pages.widgets import diagnostics, session
from pages.widgets.bound_widgets import render_single_click_button
from pages.widgets.sections import Page, Section
from pages.widgets.summary_statistics import render_summary_statistics
from pages.widgets.text import render_note, render_page_headline


def render_columns(study: Study) -> None:
    """Draw the distribution of each attribute of `study`."""
    with toolbar:
        column = columns.select_attribute(study)
        columns.render_legend(study)
    if column is not None:
        columns.render_distribution(study, column)
    columns.render_cards(study)
    diagnostics.show_hints(study)


def render_statistics(study: Study) -> None:
    """Draw the summary statistics of the attributes of `study`, before any preparation."""
    render_summary_statistics(Exploration(study))


def render_rows(study: Study) -> None:
    """Draw the table of `study`, with its download buttons."""
    with toolbar:
        rows.render_toolbar(study.source)
    rows.render_table(study.source)


def render_file(study: Study) -> None:
    """Draw the reading options of the file of `study`."""
    with toolbar:
        render_single_click_button(
            "Close this table", "close table", session.get_session().close_table, icon=":material/close:"
        )
    file_reading.render_section(study.source)


page = Page[Study](
    "data",
    [
        Section("columns", "Attributes", render_columns),
        Section("statistics", "Statistics", render_statistics),
        Section("items", "Items", items.render_tables),
        Section("rows", "Instances", render_rows),
        Section("file", "File", render_file),
    ],
)
page.activate()
study = session.get_study()
source, dataset = study.source, study.source.dataset

if source.holds_baskets:
    render_page_headline(items.describe_transactions(study))
else:
    instances = format_count(len(source.table), "instance")
    attributes = format_count(len(get_variable_names(source.table)), "attribute")
    purpose = f"to predict {truncate(study.target)}" if study.has_target else "and no class"
    render_page_headline(f"{truncate(source.title, 40)} has {instances} and {attributes}, {purpose}.")
if dataset:
    render_note(f"Source: {dataset.source}. Credit: {dataset.credit}. Licence: {dataset.licence}.")
elif source.reading and len(source.reading.sheets) > 1:
    render_note(f"From the sheet “{source.reading.options.sheet}”. Choose another under File.")
with st.container():  # so that a warning coming or going does not move the editor
    diagnostics.show_list(study)

hidden_ids = ["columns", "statistics"] if source.holds_baskets else ["items"]
if source.reading is None and source.dataset is not None:
    hidden_ids.append("file")
toolbar = st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute")
with toolbar:
    section = page.select_section(hidden_ids)
section.render(study)
