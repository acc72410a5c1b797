"""The prepared table: the distribution of each attribute, and the instances."""

from collections.abc import Sequence
from pathlib import PurePath

import streamlit as st

from core.data.histogram import compute_histogram
from core.figures.distributions import (
    CARDS_PER_PAGE,
    build_attribute_card,
    get_context_classes,
    get_target_role,
)
from core.figures.markup import Html, build_class_legend, join_html, tag
from core.setup import page_settings
from core.study.cache import cached
from core.study.study import Study
from pages.widgets.bound_widgets import (
    paginate,
)
from pages.widgets.dataframe import render_dataframe
from pages.widgets.downloads import MAX_VISIBLE_CELLS, render_table_downloads
from pages.widgets.text import render_note


def render_columns(study: Study) -> None:
    """Draw a page of cards, one for each prepared attribute of `study`."""
    result = study.preparation.result
    names = paginate(
        [*filter(None, [result.target]), *result.columns()], CARDS_PER_PAGE, page_settings.PREPARE_OFFSET
    )
    st.html(_draw_cards(study, names))


@cached
def _draw_cards(study: Study, names: Sequence[str]) -> Html:
    result, table = study.preparation.result, study.table
    target, weights = get_context_classes(result), result.weight_array
    roles = {} if result.target is None else {result.target: get_target_role(result.y, result.target_type)}
    cards = (
        build_attribute_card(
            table[name], compute_histogram(table[name], target, weights), roles.get(name, "")
        )
        for name in names
    )
    key = build_class_legend(target.classes, f"{result.target}:") if target.classes else ""
    return join_html([tag("div.gm-cards.gm-prepared", *cards), key])


def render_rows(study: Study) -> None:
    """Draw the prepared table of `study`, with its downloads."""
    table = study.preparation.result.weighted_table
    visible = table.head(MAX_VISIBLE_CELLS // table.shape[1])
    render_dataframe(visible, 400)
    with st.container(horizontal=True, vertical_alignment="center"):
        render_table_downloads(table.reset_index(drop=True), f"{PurePath(study.source.title).stem} prepared")
        if len(visible) < len(table):
            render_note(f"The first {len(visible):,} of {len(table):,} rows are shown.")
    if study.preparation.in_fold:
        render_note(
            "Some steps learned from all these instances, so an evaluation on this file is optimistic."
        )
