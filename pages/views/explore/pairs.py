"""The sections with a cell for each pair of attributes: the scatter plot matrix and the correlations."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from core.errors import InputError
from core.figures.explore.descriptions import describe_pair, describe_strongest_association
from core.figures.explore.matrix import MAX_CELL_POINTS, build_heat_map, build_scatter_matrix
from core.figures.explore.style import build_group_legend
from core.setup import explore_settings, page_settings
from core.study.exploration import Exploration
from pages.views.explore.controls import create_columns, select_attributes
from pages.widgets import session
from pages.widgets.clickable import render_clickable_html
from pages.widgets.text import render_note

DEFAULT_MATRIX_SIZE, MAX_MATRIX_SIZE = 5, 8
DEFAULT_HEAT_MAP_SIZE, MAX_HEAT_MAP_SIZE = 10, 25
_CLICK_HINT = "Click a cell to open its scatter plot."


def render_matrix(exploration: Exploration) -> str:
    """Draw the scatter plot matrix of `exploration`, and return its headline."""
    main_column, side_column = create_columns()
    predictors = exploration.rank_attributes().names
    default_names = exploration.list_best_names(
        DEFAULT_MATRIX_SIZE, predictors if len(predictors) > 1 else exploration.names
    )
    row_count = len(exploration.table)
    rows = np.random.default_rng(0).choice(row_count, min(row_count, MAX_CELL_POINTS), replace=False)
    with side_column:
        names = select_attributes(
            explore_settings.MATRIX_ATTRIBUTES, exploration.names, default_names, MAX_MATRIX_SIZE
        )
        render_note(
            _CLICK_HINT,
            f" Thinned to a random sample of {len(rows):,} of {row_count:,} instances."
            * (len(rows) < row_count),
        )
    with main_column:
        _check_has_pair(names)
        st.html(build_group_legend(exploration.groups))
        matrix = build_scatter_matrix(list(map(exploration.get_attribute, names)), exploration.groups, rows)
        render_clickable_html(matrix, "explore matrix", partial(open_scatter_plot, names))
    best_pair = exploration.get_default_pair()
    x, y = best_pair if {*best_pair} <= {*names} else names[:2]
    return describe_pair(exploration, x, y)


def render_correlations(exploration: Exploration) -> str:
    """Draw the correlation heat map of `exploration`, and return its headline."""
    main_column, side_column = create_columns()
    default_names = exploration.list_best_names(DEFAULT_HEAT_MAP_SIZE - 1, exploration.names)
    if exploration.target and exploration.target not in default_names:
        default_names.append(exploration.target)
    with side_column:
        names = select_attributes(
            explore_settings.CORRELATED_ATTRIBUTES, exploration.names, default_names, MAX_HEAT_MAP_SIZE
        )
        render_note(_CLICK_HINT)
    with main_column:
        _check_has_pair(names)
        associations = exploration.measure_associations(names)
        render_clickable_html(
            build_heat_map(names, associations), "explore heat map", partial(open_scatter_plot, names)
        )
        render_note(
            "Two numeric attributes have Pearson's r, from −1 to 1. Two nominal ones have Cramér's V, and a "
            "mixed pair has the correlation ratio η, both from 0 to 1. Each uses all instances that have "
            "both values."
        )
    return describe_strongest_association(associations)


def open_scatter_plot(names: Sequence[str], x_index: int, y_index: int) -> None:
    """Open the scatter plot of the attributes at `x_index` and `y_index` of `names`."""
    if max(x_index, y_index) < len(names):
        session.set_setup(
            session.get_setup()
            .with_setting(page_settings.SECTION.at("explore"), "scatter")
            .with_setting(explore_settings.X_AXIS, names[x_index])
            .with_setting(explore_settings.Y_AXIS, names[y_index])
        )


def _check_has_pair(names: Sequence[str]) -> None:
    if len(names) < 2:
        raise InputError("This needs at least two attributes. Add one to the list, or in the sidebar.")
