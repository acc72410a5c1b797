"""Box plots of numeric attributes by class, side by side."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.explore.attributes import Attribute
from core.explore.statistics import Box
from core.figures.explore.style import build_axis, get_group_colour, get_group_name
from core.figures.style import create_figure, escape_plotly
from core.figures.what_if.axes import to_rgba
from core.formatting import format_count, truncate

MAX_OUTLIERS = 60  # distinct values that are drawn for one box
PANEL_GAP = 0.075  # of the figure's width, for a panel's tick labels


def build_box_plots(
    boxes: Mapping[Attribute, Mapping[int, Box]], groups: Attribute, height: int = 440
) -> go.Figure:
    """Plot a panel of `height` pixels for each attribute in `boxes`, with a box by label of `groups`."""
    traces: list[dict[str, Any]] = []
    axes: dict[str, Any] = {}
    labels = sorted({label for by_label in boxes.values() for label in by_label})
    names = {
        str(index): escape_plotly(truncate(get_group_name(groups, label), 18))
        for index, label in enumerate(labels)
    }
    width = (1 + PANEL_GAP) / len(boxes)
    for panel, (attribute, by_label) in enumerate(boxes.items()):
        suffix = str(panel + 1) if panel else ""
        value_axis = build_axis(attribute)
        axes[f"xaxis{suffix}"] = {
            "title": value_axis.pop("title"),
            "domain": [panel * width, min((panel + 1) * width - PANEL_GAP, 1)],
            "anchor": f"y{suffix}",
            "range": [-0.6, len(labels) - 0.4],
            "dtick": 1,
            "labelalias": names,
            "zeroline": False,
            "showticklabels": len(boxes)
            == 1,  # otherwise they would overlap, and the legend names the colours
        }
        axes[f"yaxis{suffix}"] = value_axis | {"anchor": f"x{suffix}"}
        panel_traces = [
            _build_box_trace(box, labels.index(label), get_group_colour(groups, label))
            for label, box in by_label.items()
        ]
        panel_traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": f"Median of {escape_plotly(truncate(attribute.name))}",
                "x": np.array([labels.index(label) for label in by_label]),
                "y": np.array([box.quartiles[1] for box in by_label.values()]),
                "text": [
                    _describe_box(attribute, get_group_name(groups, label), box)
                    for label, box in by_label.items()
                ],
                "hovertemplate": "%{text}<extra></extra>",
                "marker": {"opacity": 0, "color": [get_group_colour(groups, label) for label in by_label]},
            }
        )
        traces += [trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in panel_traces]
    return create_figure(
        traces, height, showlegend=False, hovermode="x", hoverdistance=-1, margin={"t": 6}, **axes
    )


def are_outliers_thinned(box: Box) -> bool:
    """Return whether `box` has more distinct outliers than are drawn."""
    return len(np.unique(box.outliers)) > MAX_OUTLIERS


def _build_box_trace(box: Box, position: int, colour: str) -> dict[str, Any]:
    outliers = np.unique(box.outliers)
    if len(outliers) > MAX_OUTLIERS:  # the nearest above evenly spaced values, so that isolated ones remain
        outliers = outliers[
            np.unique(np.searchsorted(outliers, np.linspace(outliers[0], outliers[-1], MAX_OUTLIERS)))
        ]
    statistics = zip(
        ("q1", "median", "q3", "lowerfence", "upperfence"), (*box.quartiles, *box.whiskers), strict=True
    )
    return {
        "type": "box",
        "x": [position],
        "y": [outliers.tolist() or [box.quartiles[1]]],  # Plotly omits a box with an empty sample
        **{name: [float(value)] for name, value in statistics},
        "boxpoints": "outliers",
        "width": 0.7,
        "marker": {"color": colour, "size": 6, "opacity": 0.8},
        "fillcolor": to_rgba(colour, 0.35),
        "hoverinfo": "skip",
    }


def _describe_box(attribute: Attribute, group_name: str, box: Box) -> str:
    first, median, third, low, high = map(attribute.format_value, (*box.quartiles, *box.whiskers))
    return (
        f"<b>{escape_plotly(truncate(group_name, 40))}</b>: {format_count(box.row_count, 'instance')}<br>"
        f"Median: {median}<br>Quartiles: {first} and {third}<br>Whiskers: {low} to {high}<br>"
        f"{format_count(len(box.outliers), 'outlier')}"
    )
