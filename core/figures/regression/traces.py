"""Traces that the regression charts share."""

from typing import Any

import numpy as np

from core.data.encoding import FloatArray
from core.figures.point_thinning import thin_points

MAX_POINTS = 1000
EXTREME_COUNT = 10


def sample_indices(values: FloatArray) -> np.ndarray:
    """Return at most `MAX_POINTS` indices, evenly spaced in the order of `values`, with both extremes."""
    if len(values) <= MAX_POINTS:
        return np.arange(len(values))
    order = np.argsort(values)
    ranks = np.linspace(0, len(values) - 1, MAX_POINTS - 2 * EXTREME_COUNT).astype(int)
    return np.unique([*order[ranks], *order[:EXTREME_COUNT], *order[-EXTREME_COUNT:]])


def create_scatter_trace(
    x: FloatArray, y: FloatArray, colour: str, name: str, symbol: str = "circle"
) -> dict[str, Any]:
    """Return a scatter trace of `x` and `y` named `name`, without fully overlapped points."""
    visible = thin_points(x, y)
    marker = {"color": colour, "size": 6, "opacity": 0.65, "symbol": symbol}
    return {
        "x": x[visible],
        "y": y[visible],
        "mode": "markers",
        "marker": marker,
        "name": name,
        "hoverinfo": "x+y",
    }


def create_line_trace(x: Any, y: Any, colour: str, dash: str = "solid", width: float = 1.5) -> dict[str, Any]:
    """Return a line trace through `x` and `y`, without hover text or a legend entry."""
    line_style = {"color": colour, "dash": dash, "width": width}
    return {"x": x, "y": y, "mode": "lines", "line": line_style, "hoverinfo": "skip", "showlegend": False}
