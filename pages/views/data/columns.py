"""The distribution of each attribute, as a card or as a full-size chart."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.data.dates import list_date_columns
from core.data.encoding import Target
from core.data.histogram import Histogram, compute_histogram
from core.data.weights import WEIGHT_COLUMN, get_weights
from core.figures.distributions import (
    CARDS_PER_PAGE,
    build_attribute_card,
    create_classless_target,
    encode_display_classes,
    get_target_role,
    plot_distribution,
)
from core.figures.explore.statistics import build_statistics_table
from core.figures.markup import Html, build_class_legend, tag
from core.formatting import format_list
from core.setup import page_settings
from core.study.cache import cached
from core.study.exploration import Exploration
from core.study.study import Study
from pages.widgets.bound_widgets import (
    paginate,
    render_setting,
)
from pages.widgets.text import render_note


def render_legend(study: Study) -> None:
    """Draw the colour legend of the classes of `study`, if it has any."""
    if classes := _encode_classes(study).classes:
        st.html(build_class_legend(classes, f"{study.target}:", max_classes=8), width="content")


def select_attribute(study: Study) -> str | None:
    """Draw a menu of the attributes of `study`, and return the selected name or None."""
    active_names = [*study.target_columns, *study.columns]
    widget_options: dict[str, Any] = {
        "placeholder": "Inspect an attribute",
        "label_visibility": "collapsed",
        "width": 240,
    }
    return render_setting(
        st.selectbox,
        "Inspect an attribute",
        page_settings.DATA_COLUMN,
        None,
        options=active_names,
        index=None,
        **widget_options,
    )


def render_cards(study: Study) -> None:
    """Draw a page of cards, one for each column of `study`. The attributes in use come first."""
    table, active_names = study.source.table, [*study.target_columns, *study.columns]
    names = paginate(
        [*active_names, *table.columns.drop(active_names)], CARDS_PER_PAGE, page_settings.DATA_OFFSET
    )
    st.html(_build_cards(study, names))
    if dates := _list_date_columns(study):
        render_note(f"Models see {format_list(dates)} as year, month and weekday.")


def render_distribution(study: Study, name: str) -> None:
    """Draw the full-size chart of the attribute `name` of `study`, and its statistics."""
    st.html(plot_distribution(_compute_distribution(study, name), name, _encode_classes(study).classes))
    st.html(build_statistics_table(Exploration(study), [name], is_by_class=True))


def _build_card(study: Study, name: str) -> Html:
    values = study.source.table[name]
    if name in study.target_columns or name in study.columns:
        return build_attribute_card(values, _compute_distribution(study, name), _get_role(study, name))
    if name == WEIGHT_COLUMN:
        return build_attribute_card(values, "It is each instance's weight in charts, training and scores.")
    return build_attribute_card(values, study.source.left_out.get(name, "Add it in the sidebar."))


def _get_role(study: Study, name: str) -> str:
    if name not in study.target_columns:
        return ""
    return get_target_role(study.source.table[name], study.setup.target_type)


@cached
def _build_cards(study: Study, names: Sequence[str]) -> Html:
    return tag("div.gm-cards", *(_build_card(study, name) for name in names))


@cached
def _list_date_columns(study: Study) -> list[str]:
    return list_date_columns(study.source.table[list(study.columns)])


@cached
def _compute_distribution(study: Study, name: str) -> Histogram:
    table = study.source.table
    return compute_histogram(table[name], _encode_classes(study), get_weights(table))


@cached
def _encode_classes(study: Study) -> Target:
    """Return the classes of `study` before preprocessing."""
    table = study.source.table
    if not study.has_target:
        return create_classless_target(len(table))
    return encode_display_classes(table[study.target], study.setup.target_type)
