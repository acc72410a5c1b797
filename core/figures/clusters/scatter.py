"""A scatter plot of clustered instances, with the centroids and their trajectories."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.clustering.projection import Axis
from core.clustering.result import NOISE, Iteration, format_cluster_name
from core.data.encoding import BoolArray, FloatArray, IntArray
from core.figures.clusters.style import MAX_VISIBLE_CLUSTERS, get_cluster_colour, get_cluster_symbol
from core.figures.point_thinning import thin_points
from core.figures.style import NEUTRAL, create_axis, create_figure, escape_plotly
from core.formatting import truncate

Trace = dict[str, Any]

MAX_NOMINAL_TICKS = 25


def build_scatter_chart(
    x: Axis,
    y: Axis,
    labels: IntArray,
    hover_texts: Sequence[str] | np.ndarray,
    history: Sequence[Iteration] = (),
    is_border: BoolArray | None = None,
    height: int = 400,
) -> go.Figure:
    """Plot instances on the axes `x` and `y`, in `height` pixels.

    `labels`, `hover_texts` (escaped for Plotly) and `is_border` (a hollow marker) have an entry for each
    instance. `history` runs from the initial state to the selected iteration.
    """
    groups = np.minimum(labels, MAX_VISIBLE_CLUSTERS)
    is_border = np.zeros(len(labels), bool) if is_border is None else is_border
    visible = thin_points(x.positions, y.positions, 2 * groups + is_border, len(labels))
    texts = np.asarray(hover_texts)
    size = 13 if len(labels) < 60 else 8 if len(labels) < 600 else 6
    traces = []
    # Grey groups are drawn first, so that they lie underneath.
    for label in sorted(np.unique(groups), key=lambda label: 0 <= label < MAX_VISIBLE_CLUSTERS):
        members = visible[groups[visible] == label]
        name = "others" if label == MAX_VISIBLE_CLUSTERS else format_cluster_name(label)
        marker = {"color": get_cluster_colour(label), "size": size, "opacity": 0.75}
        for indices, suffix in (members[~is_border[members]], ""), (members[is_border[members]], "-open"):
            if len(indices):
                traces.append(
                    {
                        "type": "scatter",
                        "mode": "markers",
                        "name": f"{name}, border" if suffix else name,
                        "legendgroup": name,
                        "showlegend": not suffix,
                        "x": x.positions[indices],
                        "y": y.positions[indices],
                        "marker": marker | {"symbol": get_cluster_symbol(label) + suffix},
                        "text": texts[indices],
                        "hovertemplate": "%{text}",
                        "legendrank": MAX_VISIBLE_CLUSTERS + 1 if label == NOISE else label,
                    }
                )
    has_legend = True
    if history and x.weights is not None and y.weights is not None:
        has_legend = False  # the centroids are lettered, and a legend is slow to redraw
        weights, offsets = np.array([x.weights, y.weights]), np.array([x.offset, y.offset])
        traces += _build_centroid_traces(weights, offsets, history)
    xaxis, yaxis = _build_axis_layout(x), _build_axis_layout(y)
    return create_figure(
        traces, height, xaxis=xaxis, yaxis=yaxis, showlegend=has_legend, legend={"itemsizing": "constant"}
    )


def _build_centroid_traces(
    weights: FloatArray, offsets: FloatArray, history: Sequence[Iteration]
) -> list[Trace]:
    trajectories = np.array([iteration.centroids @ weights.T + offsets for iteration in history])
    centroids, covariances = trajectories[-1], history[-1].covariances
    common = {"type": "scatter", "showlegend": False, "hoverinfo": "skip"}
    gaps = np.full((1, *centroids.shape), np.nan)  # one trace holds all trajectories, separated by these
    xs, ys = np.vstack([trajectories, gaps]).transpose(2, 1, 0).reshape(2, -1)
    traces: list[Trace] = [
        common | {"mode": "lines", "x": xs, "y": ys, "line": {"color": NEUTRAL, "width": 2}}
    ]
    for label, covariance in enumerate(() if covariances is None else covariances):
        xs, ys = (centroids[label] + _compute_ellipse(weights @ covariance @ weights.T)).T
        line = {"color": get_cluster_colour(label), "width": 2}
        traces.append(common | {"mode": "lines", "x": xs, "y": ys, "line": line})
    labels = range(len(centroids))
    colours = list(map(get_cluster_colour, labels))
    markers = {
        "mode": "markers+text",
        "x": centroids[:, 0],
        "y": centroids[:, 1],
        "marker": {"size": 26, "color": colours, "line": {"color": "white", "width": 2}},
        "text": list(map(format_cluster_name, labels)),
        "textfont": {"color": "white", "size": 15, "weight": 700},
    }
    return [*traces, common | markers]


def _compute_ellipse(covariance: FloatArray) -> FloatArray:
    """Return the contour at two standard deviations of a normal distribution with mean 0."""
    variances, directions = np.linalg.eigh(covariance)
    angles = np.linspace(0, 2 * np.pi, 61)
    return 2 * np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(variances.clip(0)) @ directions.T


def _build_axis_layout(axis: Axis) -> dict[str, Any]:
    """Fix the range to that of the instances, so that it is the same in every iteration."""
    variance = "" if axis.explained_variance is None else f" ({axis.explained_variance:.0%} of variance)"
    low, high = np.nan_to_num([np.fmin.reduce(axis.positions), np.fmax.reduce(axis.positions)])
    margin = 0.08 * (high - low) or 1
    layout = create_axis(
        truncate(axis.name, 40) + variance, range=[low - margin, high + margin], zeroline=False
    )
    if axis.categories is None:
        return layout
    codes = list(range(0, len(axis.categories), 1 + len(axis.categories) // MAX_NOMINAL_TICKS))
    ticks = [escape_plotly(truncate(axis.categories[code], 14)) for code in codes]
    return layout | {"tickvals": codes, "ticktext": ticks}
