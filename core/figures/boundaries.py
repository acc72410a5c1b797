"""Decision boundaries and the instances on them, as Plotly traces or as shapes for a canvas."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from core.data.encoding import FloatArray
from core.figures.style import escape_plotly, get_class_colour
from core.figures.what_if.axes import to_rgba
from core.formatting import truncate
from core.what_if.boundaries import Boundaries, PlaneAxis, Region

Trace = dict[str, Any]

CANVAS_SIZE = 2000  # a canvas shape's coordinates are integers from 0 to this
_BASE_OPACITY, _LEVEL_OPACITY = 0.12, 0.075  # a region is drawn over those of lower confidence
_OUTLINE_COLOUR = "#7C8796"  # visible on the light and on the dark theme


def create_boundary_traces(boundaries: Boundaries) -> list[Trace]:
    """Return traces that fill and outline the regions of `boundaries`, or a regressor's heat map."""
    grid, classes = boundaries.grid, boundaries.grid.answers.classes
    heatmap = {
        "type": "heatmap",
        "x": np.arange(len(grid.x)) if boundaries.x.categories else grid.x.to_numpy(),
        "y": np.arange(len(grid.y)) if boundaries.y.categories else grid.y.to_numpy(),
    }
    position = ", ".join(
        f"%{{{letter}}}" if axis.categories else f"%{{{letter}:.4~g}}"
        for letter, axis in (("x", boundaries.x), ("y", boundaries.y))
    )
    if not classes:
        is_continuous = not (boundaries.x.categories or boundaries.y.categories)
        style = {"coloraxis": "coloraxis", "zsmooth": is_continuous and "best"}
        hover = f"{position}: %{{z:.4~g}}<extra></extra>"
        return [heatmap | style | {"z": grid.verdicts, "hovertemplate": hover}]
    names = np.array([escape_plotly(truncate(name)) for name in classes], object)
    tooltips = heatmap | {
        "z": grid.proba.max(axis=2).astype(np.float32),
        "text": names[grid.verdicts].tolist(),
        "opacity": 0,
        "showscale": False,
        "hovertemplate": f"{position}: %{{text}}, %{{z:.3f}}<extra></extra>",
    }
    base = {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "showlegend": False}
    fills = [
        base
        | _join_polylines(region.rings)
        | {"fill": "toself", "fillcolor": _get_fill_colour(region), "line": {"width": 0, "simplify": False}}
        for region in boundaries.regions
    ]
    outline = _join_polylines(_list_outlines(boundaries)) | {"line": {"color": _OUTLINE_COLOUR, "width": 1.5}}
    return [tooltips, *fills, base | outline]


def create_point_traces(x: FloatArray, y: FloatArray, labels: np.ndarray) -> list[Trace]:
    """Return a trace of outlined markers at `x` and `y` for each class index in `labels`."""
    return [
        {
            "type": "scatter",
            "mode": "markers",
            "hoverinfo": "skip",
            "showlegend": False,
            "x": x[labels == label],
            "y": y[labels == label],
            "marker": {"size": 7, "color": get_class_colour(label), "line": {"color": "white", "width": 1}},
        }
        for label in np.unique(labels)
    ]


def build_canvas_shapes(boundaries: Boundaries) -> dict[str, Any]:
    """Return the fills and outlines of `boundaries` as JSON. A polyline is a flat list of x and y."""

    def encode(polylines: Iterable[FloatArray]) -> list[list[int]]:
        return [to_canvas(line, boundaries.x, boundaries.y).ravel().tolist() for line in polylines]

    return {
        "fills": [
            {"colour": _get_fill_colour(region), "rings": encode(region.rings)}
            for region in boundaries.regions
        ],
        "outlines": encode(_list_outlines(boundaries)),
    }


def to_canvas(points: FloatArray, x: PlaneAxis, y: PlaneAxis) -> np.ndarray:
    """Scale `points`, whose last dimension is (x, y), from the ranges of `x` and `y` to 0 to CANVAS_SIZE."""
    return np.rint((points - (x.low, y.low)) / (x.high - x.low, y.high - y.low) * CANVAS_SIZE).astype(int)


def _get_fill_colour(region: Region) -> str:
    return to_rgba(get_class_colour(region.label), _LEVEL_OPACITY if region.level else _BASE_OPACITY)


def _list_outlines(boundaries: Boundaries) -> list[FloatArray]:
    """The last class's outline is omitted, as it consists of the other classes' outlines."""
    partition = [region for region in boundaries.regions if not region.level]
    return [line for region in partition[:-1] for line in boundaries.list_outlines(region)]


def _join_polylines(polylines: Iterable[FloatArray]) -> Trace:
    gap = np.full((1, 2), np.nan)
    vertices = np.concatenate([gap, *(part for line in polylines for part in (line, gap))])[1:-1]
    return {"x": vertices[:, 0], "y": vertices[:, 1]}
