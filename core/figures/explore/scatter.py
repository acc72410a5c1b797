"""The scatter plot of two attributes, by class."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.data.encoding import BoolArray
from core.explore.attributes import Attribute
from core.explore.selection import Condition
from core.figures.explore.style import build_axis, compute_positions, get_group_colour, get_group_name
from core.figures.point_thinning import sample_points
from core.figures.style import create_figure, escape_plotly
from core.formatting import format_count, truncate

MAX_POINTS = 3_000
_SELECTION_STYLE = {"type": "rect", "fillcolor": "rgba(136,136,136,0.14)", "layer": "below"}


@dataclass(frozen=True, eq=False)
class ScatterPlot:
    """A `figure` that draws `drawn_count` of the `complete_count` instances that have both values."""

    figure: go.Figure
    drawn_count: int
    complete_count: int
    missing_count: int

    def describe_omissions(self) -> str:
        """Return sentences on the instances that are not drawn, or "" if all are."""
        thinned = (
            f"Thinned to {self.drawn_count:,} of {self.complete_count:,} points: "
            "a random sample, plus outliers. A selection covers every instance in its region. "
        )
        missing = f"Not drawn: {format_count(self.missing_count, 'instance')} with a missing value. "
        return thinned * (self.drawn_count < self.complete_count) + missing * bool(self.missing_count)


def build_scatter_plot(
    x: Attribute,
    y: Attribute,
    groups: Attribute,
    row_numbers: np.ndarray,
    is_error: BoolArray | None = None,
    selection: Sequence[Condition] = (),
    height: int = 440,
) -> ScatterPlot:
    """Plot `x` against `y`, coloured by `groups`, in `height` pixels. `row_numbers` name the points.

    Rows where `is_error` are crosses, and the others fade. `selection` is the conditions on `x` and `y` whose
    region is shaded.
    """
    complete_rows = np.flatnonzero(x.is_present & y.is_present)
    x_positions, y_positions, labels = compute_positions(x, 0), compute_positions(y, 1), groups.codes
    rows = complete_rows[
        sample_points(
            x_positions[complete_rows], y_positions[complete_rows], labels[complete_rows], MAX_POINTS
        )
    ]
    size = 13 if len(rows) < 60 else 10 if len(rows) < 300 else 7 if len(rows) < 1_200 else 5
    layers: list[tuple[np.ndarray, str, dict[str, Any]]] = [(rows, "", {"size": size, "opacity": 0.75})]
    if is_error is not None:
        layers = [
            (rows[~is_error[rows]], "", {"size": size, "opacity": 0.3}),
            (rows[is_error[rows]], ", error", {"size": size + 2, "symbol": "x"}),
        ]
    traces = []
    for layer_rows, suffix, marker in layers:
        present_labels, counts = np.unique_counts(labels[layer_rows])
        for label in present_labels[np.argsort(-counts, kind="stable")]:  # a rare class lies on top
            members = layer_rows[labels[layer_rows] == label]
            name = escape_plotly(truncate(get_group_name(groups, label), 40)) + suffix
            values = [_describe_value(x, "x", 0), _describe_value(y, "y", 1)]
            traces.append(
                {
                    "type": "scatter",
                    "mode": "markers",
                    "name": name,
                    "x": x_positions[members],
                    "y": y_positions[members],
                    "customdata": _list_hover_values(x, y, members, row_numbers),
                    "marker": marker | {"color": get_group_colour(groups, label)},
                    "hovertemplate": "<br>".join([f"<b>Row %{{customdata[2]}}: {name}</b>", *values])
                    + "<extra></extra>",
                }
            )
    figure = create_figure(
        traces,
        height,
        xaxis=build_axis(x),
        yaxis=build_axis(y),
        shapes=_build_selection_shapes(selection),
        showlegend=False,
        dragmode="select",
        selectdirection="d",
        margin={"t": 6},
    )
    return ScatterPlot(figure, len(rows), len(complete_rows), len(x.values) - len(complete_rows))


def parse_selected_box(x: Attribute, y: Attribute, box: dict[str, Any]) -> tuple[Condition, ...]:
    """Return the conditions on `x` and `y` for Plotly's `box`, whose coordinates on a date axis are text."""

    def parse_coordinate(value: float | str) -> float:
        return pd.Timestamp(value).timestamp() * 1000 if isinstance(value, str) else value

    return tuple(
        Condition.from_axis_range(attribute, *map(parse_coordinate, box[axis]))
        for attribute, axis in ((x, "x"), (y, "y"))
    )


def _describe_value(attribute: Attribute, axis: str, hover_index: int) -> str:
    is_number = not (attribute.is_discrete or attribute.is_date)
    value = f"%{{{axis}:,.8~g}}" if is_number else f"%{{customdata[{hover_index}]}}"
    return f"{escape_plotly(truncate(attribute.name))}: {value}"


def _list_hover_values(x: Attribute, y: Attribute, rows: np.ndarray, row_numbers: np.ndarray) -> np.ndarray:
    """Return a line for each of `rows`: the texts of its discrete or date values, and its row number."""
    values = np.full((len(rows), 3), "", object)
    for index, attribute in enumerate((x, y)):
        if attribute.is_discrete or attribute.is_date:
            distinct, inverse = np.unique_inverse(attribute.values[rows])
            texts = [escape_plotly(truncate(attribute.format_value(value, 14), 40)) for value in distinct]
            values[:, index] = np.array(texts, object)[inverse]
    values[:, 2] = row_numbers[rows].tolist()
    return values


def _build_selection_shapes(selection: Sequence[Condition]) -> list[dict[str, Any]]:
    if not selection:
        return []
    x_ranges, y_ranges = (condition.list_axis_ranges() for condition in selection)
    line = {"color": "#888", "width": 1.5, "dash": "dash"}
    return [
        _SELECTION_STYLE | {"x0": x0, "x1": x1, "y0": y0, "y1": y1, "line": line}
        for (x0, x1), (y0, y1) in product(x_ranges, y_ranges)
    ]
