"""The margin and the support vectors of a machine on two attributes."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.figures.boundaries import create_boundary_traces
from core.figures.style import create_figure, escape_plotly, get_class_colour
from core.figures.what_if.axes import create_axis_layout, to_rgba
from core.formatting import format_count, format_list, format_number, truncate
from core.study.support_vectors import Margin

LINE_COLOUR = "#7D8590"  # legible on both themes
NOMINAL_JITTER = 0.12
MAX_LARGE_MARKERS = 200
BEYOND_MARGIN_OPACITY = 0.12  # added to a region's, so that the margin is the paler band


def plot_margin(margin: Margin, classes: Sequence[Hashable]) -> go.Figure:
    """Plot the boundary, the margin and the instances of `margin`, with the support vectors circled."""
    colours = [get_class_colour(label) for label in margin.labels]
    is_nominal = np.array([column.is_nominal for column in margin.columns])
    jitter = np.random.default_rng(0).uniform(-NOMINAL_JITTER, NOMINAL_JITTER, margin.points.shape)
    points, size = margin.points + jitter * is_nominal, 8 if len(margin.rows) <= MAX_LARGE_MARKERS else 6
    traces = [*_create_contours(margin, colours), *_create_regions(margin)]
    for label, colour, mask in zip(
        margin.labels, colours, (~margin.is_second, margin.is_second), strict=True
    ):
        details = np.column_stack([margin.rows + 1, margin.decisions, margin.alphas])[mask]
        traces.append(
            _create_markers(
                points[mask], escape_plotly(truncate(classes[label], 22)), {"color": colour, "size": size}
            )
            | {
                "customdata": details.astype(np.float32),
                "hovertemplate": "Row %{customdata[0]}<br>f(x) = %{customdata[1]:.3f}<br>"
                "α = %{customdata[2]:.3~g}<extra></extra>",
            }
        )
    ring = {"symbol": "circle-open", "size": 1.9 * size, "color": LINE_COLOUR, "line": {"width": size / 5}}
    traces.append(_create_markers(points[margin.alphas > 0], "support vector", ring) | {"hoverinfo": "skip"})
    x_axis, y_axis = (
        create_axis_layout(pd.Index(column.categories or (), name=column.name), not column.is_nominal, 12, 14)
        | {"range": [axis.low, axis.high], "showgrid": False}
        for column, axis in zip(margin.columns, (margin.boundaries.x, margin.boundaries.y), strict=True)
    )
    return create_figure(traces, 415, xaxis=x_axis, yaxis=y_axis, legend={"itemclick": False})


def describe_margin(margin: Margin, classes: Sequence[Hashable]) -> str:
    """Return the headline for `margin`."""
    first, second = (truncate(classes[label]) for label in margin.labels)
    count = int(np.count_nonzero(margin.alphas))
    return f"The boundary between {first} and {second} rests on {format_count(count, 'support vector')}."


def describe_margin_fit(margin: Margin) -> str:
    """Return what the machine of `margin` was fitted on, and how well it fits."""
    x_name, y_name = (truncate(column.name) for column in margin.columns)
    count = len(margin.rows)
    instances = (
        f"the {count:,} instances"
        if count == margin.available_count
        else f"a sample of {count:,} of the {margin.available_count:,} instances"
    )
    sentences = [
        f"This machine is fitted on {x_name} and {y_name} only, to {instances} of these two classes that "
        f"have both values. It misclassifies {margin.error_count:,} of them."
    ]
    if margin.width is not None:
        sentences.append(f"The margin is 2 / ‖w‖ = {format_number(margin.width, 3)} wide, in scaled units.")
    if names := [truncate(column.name) for column in margin.columns if column.is_nominal]:
        sentences.append(f"The values of {format_list(names)} count as 0, 1, 2 and so on, and are jittered.")
    return " ".join(sentences)


def _create_markers(points: np.ndarray, name: str, marker: dict[str, Any]) -> dict[str, Any]:
    x, y = points.T
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker}


def _create_regions(margin: Margin) -> list[dict[str, Any]]:
    """Return the two regions and their boundary, without the tooltips that would hide the instances'."""
    _, *fills, outline = create_boundary_traces(margin.boundaries)
    return [
        *fills,
        outline | {"name": "boundary", "showlegend": True, "line": {"color": LINE_COLOUR, "width": 3}},
    ]


def _create_contours(margin: Margin, colours: Sequence[str]) -> list[dict[str, Any]]:
    """Return the shading beyond the margin, and its dashed edges at f(x) = ±1."""
    x, y = margin.boundaries.grid.x.to_numpy(), margin.boundaries.grid.y.to_numpy()
    values = np.clip(margin.grid_decisions, -1e6, 1e6).astype(np.float32)
    base = {"type": "contour", "x": x, "y": y, "z": values, "hoverinfo": "skip", "showscale": False}
    line = {"color": LINE_COLOUR, "width": 1.5, "dash": "dash"}
    return [  # Plotly shades the side that violates a constraint
        base
        | {"contours": {"type": "constraint", "operation": operation, "value": level}, "line": line}
        | {"fillcolor": to_rgba(colour, BEYOND_MARGIN_OPACITY), "name": "margin", "showlegend": level > 0}
        for operation, level, colour in zip("><", (-1, 1), colours, strict=True)
    ]
