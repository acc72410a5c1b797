"""The sections that compare the classes' distributions: box plots, the mosaic plot and the statistics."""

import streamlit as st

from core.errors import InputError
from core.figures.explore.boxes import are_outliers_thinned, build_box_plots
from core.figures.explore.descriptions import describe_medians, describe_table
from core.figures.explore.mosaic import Mosaic, build_mosaic_plot, describe_mosaic
from core.figures.explore.style import build_group_legend
from core.formatting import format_count
from core.setup import explore_settings, page_settings
from core.study.exploration import Exploration
from core.study.preconditions import RecoverableInputError
from pages.views.explore.controls import create_columns, select_attributes, select_axes
from pages.widgets.bound_widgets import render_parameter
from pages.widgets.chart import render_chart
from pages.widgets.summary_statistics import render_summary_statistics
from pages.widgets.text import render_note

DEFAULT_PANEL_COUNT, MAX_PANEL_COUNT = 4, 6
MAX_DEFAULT_BOX_COUNT = 20


def render_box_plots(exploration: Exploration) -> str:
    """Draw box plots of the numeric attributes of `exploration` by class, and return the headline."""
    if not (numeric_names := exploration.list_numeric_names()):
        fix = exploration.study.setup.with_setting(page_settings.SECTION.at("explore"), "mosaic")
        raise RecoverableInputError(
            "A box plot needs a numeric attribute, and this table has none.", {"Show the mosaic plot": fix}
        )
    groups = exploration.groups
    panel_count = min(DEFAULT_PANEL_COUNT, MAX_DEFAULT_BOX_COUNT // len(groups.categories or [""]) or 1)
    main_column, side_column = create_columns()
    with side_column:
        default_names = exploration.list_best_names(panel_count, numeric_names)
        names = select_attributes(
            explore_settings.BOX_ATTRIBUTES, numeric_names, default_names, MAX_PANEL_COUNT
        )
        boxes = {exploration.get_attribute(name): exploration.compute_boxes(name) for name in names}
        is_thinned = any(
            are_outliers_thinned(box) for by_label in boxes.values() for box in by_label.values()
        )
        render_note(
            "A box spans the quartiles, with a line at the median. Whiskers reach the furthest values "
            "within 1.5 interquartile ranges of it, and dots beyond them are outliers.",
            " The outliers are thinned." * is_thinned,
        )
    with main_column:
        st.html(build_group_legend(groups))
        render_chart(build_box_plots(boxes, groups), "explore boxes", "Box plots for each class")
    best_name = next((name for name in exploration.rank_attributes().names if name in names), names[0])
    return describe_medians(exploration, best_name)


def render_mosaic_plot(exploration: Exploration) -> str:
    """Draw the mosaic plot of `exploration`, and return its headline."""
    main_column, side_column = create_columns()
    with side_column:
        x_name, y_name = select_axes(exploration)
        is_one_way = render_parameter(explore_settings.IS_ONE_WAY) or y_name in (x_name, exploration.target)
        x, y = exploration.get_attribute(x_name), None if is_one_way else exploration.get_attribute(y_name)
        mosaic = Mosaic.from_attributes(x, y, exploration.groups, exploration.weights)
        render_note(
            "A tile's area is proportional to its number of instances.",
            " Numeric attributes are discretised at their quartiles."
            * any(axis and not axis.is_nominal for axis in (x, y)),
            f" Not drawn: {format_count(mosaic.missing_count, 'instance')} with a missing value."
            * bool(mosaic.missing_count),
        )
    with main_column:
        if not mosaic.counts.any():
            raise InputError("No instance has a value for these attributes. Choose others.")
        st.html(build_group_legend(exploration.groups))
        st.html(build_mosaic_plot(mosaic))
    return describe_mosaic(mosaic)


def render_statistics(exploration: Exploration) -> str:
    """Draw the summary statistics of `exploration`, and return the headline."""
    render_summary_statistics(exploration)
    return describe_table(exploration)
