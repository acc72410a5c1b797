"""The query at the centre, with each neighbour at its distance and a circle around those that vote."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.figures.style import NEUTRAL, create_figure, escape_plotly, get_class_colour
from core.formatting import format_number, truncate
from core.models.neighbours.knn import Vote

MAX_PLOTTED_NEIGHBOURS = 200
ZERO_RADIUS = 0.12  # of distance 0, so that identical instances do not cover the query

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))  # between consecutive ranks, which spreads any number evenly


def plot_neighbourhood(vote: Vote, height: int = 300) -> go.Figure:
    """Plot the nearest neighbours in `vote`. A radius is linear in the distance; an angle has no meaning."""
    distances = vote.distances[:MAX_PLOTTED_NEIGHBOURS]
    ranks = np.arange(len(distances))
    radii = ZERO_RADIUS + (1 - ZERO_RADIUS) * distances / (distances.max() or 1)
    x, y = radii * np.cos(ranks * _GOLDEN_ANGLE), radii * np.sin(ranks * _GOLDEN_ANGLE)
    is_voter = ranks < vote.n_voters
    spokes = {
        "x": [coordinate for end in x[is_voter] for coordinate in (0, end, None)],
        "y": [coordinate for end in y[is_voter] for coordinate in (0, end, None)],
        "mode": "lines",
        "line": {"color": NEUTRAL, "width": 1},
        "hoverinfo": "skip",
    }
    neighbours = {
        "x": x,
        "y": y,
        "mode": "markers",
        "marker": {
            "color": [get_class_colour(label) for label in vote.labels[ranks]],
            "size": np.where(is_voter, 14, 9),
            "opacity": np.where(is_voter, 1, 0.5),
            "line": {"width": 0},
        },
        "hoverinfo": "text",
        "text": [
            f"Row {row + 1:,}: {escape_plotly(truncate(vote.classes[label]))}, at {format_number(distance)}"
            for row, label, distance in zip(vote.rows[ranks], vote.labels[ranks], distances, strict=True)
        ],
    }
    query = {
        "x": [0],
        "y": [0],
        "mode": "markers",
        "marker": {"symbol": "star", "size": 17, "color": NEUTRAL},
        "hoverinfo": "text",
        "text": "The query",
    }
    radius = radii[is_voter][-1]
    circle = {"type": "circle", "x0": -radius, "y0": -radius, "x1": radius, "y1": radius, "layer": "below"}
    axis: dict[str, Any] = {"visible": False, "range": [-1.07, 1.07], "constrain": "domain"}
    return create_figure(
        [spokes, neighbours, query],
        height,
        xaxis=axis,
        yaxis=axis | {"scaleanchor": "x"},
        shapes=[circle | {"fillcolor": "rgba(152,161,173,0.16)", "line": {"color": NEUTRAL, "dash": "dot"}}],
        showlegend=False,
        margin=dict.fromkeys("lrtb", 0),
    )


def describe_neighbourhood(vote: Vote) -> str:
    """Return the caption of the plot of `vote`."""
    plotted_count = min(len(vote.rows), MAX_PLOTTED_NEIGHBOURS)
    return (
        f"The star is the query, among its nearest instances ({plotted_count:,} shown). Those up to the "
        "circle vote. Only the distance from the star has a meaning, not the direction."
    )
