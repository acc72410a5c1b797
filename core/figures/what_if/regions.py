"""Each model's decision regions over two attributes."""

from collections.abc import Mapping
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.figures.boundaries import Trace, create_boundary_traces, create_point_traces
from core.figures.style import create_figure, escape_plotly
from core.figures.what_if.axes import MAX_TICKS, create_axis_layout, get_axis_positions
from core.formatting import format_list, format_number, truncate
from core.what_if.answers import Answers
from core.what_if.boundaries import Boundaries


def plot_decision_regions(
    regions: Mapping[str, Boundaries],
    instance: Mapping[Any, Any],
    rows: pd.DataFrame,
    numeric: tuple[bool, bool],
) -> go.Figure:
    """Plot a panel for each model in `regions`, with `instance` marked.

    `rows` holds the x, y and target of the training instances to draw; `numeric` gives each axis's type.
    """
    column_count = min(len(regions), 2 if len(regions) <= 4 else 3)
    row_count = ceil(len(regions) / column_count)
    height = max(400, 190 * row_count)
    first = next(iter(regions.values()))
    axes, has_classes = (first.grid.x, first.grid.y), bool(first.grid.answers.classes)
    ranges = [first.x.low, first.x.high], [first.y.low, first.y.high]
    markers = _create_marker_traces(instance, rows, axes, numeric, has_classes)
    traces: list[Trace] = []
    layout: dict[str, Any] = {"annotations": []}
    for index, (name, model_regions) in enumerate(regions.items()):
        (row_index, column_index), suffix = divmod(index, column_count), str(index + 1) if index else ""
        maps = create_boundary_traces(model_regions)
        traces += [trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in (*maps, *markers)]
        left, top = column_index / column_count, 1 - row_index / row_count
        domains = [left, left + 1 / column_count - 0.015], [top - 1 / row_count, top - 32 / height]
        is_outer = index + column_count >= len(regions), column_index == 0
        for side, (letter, other) in enumerate((("x", "y"), ("y", "x"))):
            axis = create_axis_layout(axes[side], numeric[side], MAX_TICKS // 3, 12) | {
                "domain": np.clip(domains[side], 0, 1).tolist(),
                "anchor": other + suffix,
                "showgrid": False,
                "range": ranges[side],
            }
            layout[f"{letter}axis{suffix}"] = axis | (
                {} if is_outer[side] else {"title": {}, "showticklabels": False}
            )
        title = {
            "text": escape_plotly(truncate(name, 34)),
            "x": left,
            "y": domains[1][1],
            "xanchor": "left",
            "yanchor": "bottom",
        }
        layout["annotations"].append(title | {"xref": "paper", "yref": "paper", "showarrow": False})
    colour_axis = {"colorscale": "Viridis", "colorbar": {"thickness": 12}}
    margin = {"l": 80 if numeric[1] else 120, "t": 20, "b": 66, "r": 8 if has_classes else 110}
    return create_figure(traces, height, showlegend=False, coloraxis=colour_axis, margin=margin, **layout)


def describe_regions(regions: Mapping[str, Boundaries]) -> str:
    """Return alternative text for the chart of `regions`."""

    def summarise(predictions: Answers) -> str:
        if not predictions.classes:
            return (
                f"{format_number(predictions.verdicts.min())} to {format_number(predictions.verdicts.max())}"
            )
        fractions = predictions.verdicts.value_counts(normalize=True)
        return format_list(
            [f"{truncate(name)} on {fraction:.0%}" for name, fraction in fractions[fractions > 0].items()]
        )

    return "Decision regions for each model. " + " ".join(
        f"{name}: {summarise(model_regions.grid.answers)}." for name, model_regions in regions.items()
    )


def _create_marker_traces(
    instance: Mapping[Any, Any],
    rows: pd.DataFrame,
    axes: tuple[pd.Index, pd.Index],
    numeric: tuple[bool, bool],
    has_classes: bool,
) -> list[Trace]:
    markers, base_trace = [], {"type": "scatter", "mode": "markers", "hoverinfo": "skip"}
    if len(rows):
        # Without jitter, a category's rows would coincide.
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, (2, len(rows)))
        x, y = (
            get_axis_positions(rows.iloc[:, dimension], axes[dimension], numeric[dimension])
            + jitter[dimension] * (not numeric[dimension])
            for dimension in (0, 1)
        )
        targets = rows.iloc[:, 2].to_numpy()
        if has_classes:
            markers += create_point_traces(x, y, targets)
        else:
            outline = {"color": "white", "width": 1}
            marker = {"size": 7, "line": outline, "color": targets, "coloraxis": "coloraxis"}
            markers.append(base_trace | {"x": x, "y": y, "marker": marker})
    instance_values = [instance[axis.name] for axis in axes]
    if None not in instance_values:
        x, y = (
            get_axis_positions([instance_values[dimension]], axes[dimension], numeric[dimension])
            for dimension in (0, 1)
        )
        star = {"symbol": "star", "size": 18, "color": "white", "line": {"color": "black", "width": 1.5}}
        markers.append(base_trace | {"x": x, "y": y, "marker": star, "cliponaxis": False})
    return markers
