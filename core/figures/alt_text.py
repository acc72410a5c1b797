"""Alternative text for charts, for screen readers."""

from collections.abc import Callable
from html import unescape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.formatting import format_count, format_number

MAX_SERIES = 8
MAX_LISTED_VALUES = 6  # per series; a longer one is sampled evenly, plus its maximum

AxisFormatter = Callable[[Any], str]


def describe_chart(chart: go.Figure, subject: str) -> str:
    """Return alternative text for `chart`: its `subject`, its axis titles and a summary of each series."""
    axes = {"Across": chart.select_xaxes(), "Up": chart.select_yaxes()}
    titles = {side: dict.fromkeys(filter(None, (axis.title.text for axis in axes[side]))) for side in axes}
    traces = (trace for trace in chart.data if _is_series(trace))
    series = [description for trace in traces if (description := _describe_series(trace, chart.layout))]
    if len(series) > MAX_SERIES:
        series[MAX_SERIES:] = [f"And {len(series) - MAX_SERIES:,} more"]
    sentences = (f"{side}: {' and '.join(names)}" for side, names in titles.items() if names)
    return f"{subject.rstrip('.')}. " + unescape(
        " ".join(f"{sentence}." for sentence in (*sentences, *series))
    )


def _is_series(trace: Any) -> bool:
    """Return whether `trace` holds data. Traces without hover and filled polygons are decoration."""
    is_outline = trace.type == "scatter" and trace.fill == "toself"
    return trace.type in ("scatter", "bar", "box") and trace.hoverinfo != "skip" and not is_outline


def _describe_series(trace: Any, layout: go.Layout) -> str:
    format_x = _create_axis_formatter(layout[f"xaxis{(trace.xaxis or 'x')[1:]}"])
    format_y = _create_axis_formatter(layout[f"yaxis{(trace.yaxis or 'y')[1:]}"])
    xs, ys = trace.x, trace.y
    if trace.type == "box":
        xs, ys, format_x, format_y = None, xs, format_y, format_x
    elif trace.orientation == "h":
        xs, ys, format_x, format_y = ys, xs, format_y, format_x
    values = np.asarray(() if ys is None else ys)
    if values.dtype.kind not in "iuf" or not (is_finite := np.isfinite(values)).any():
        return ""
    positions = np.arange(len(values)) if xs is None else np.asarray(xs)
    positions, values = positions[is_finite], values[is_finite]

    if trace.type == "box":
        summary = (
            f"{format_y(values.min())} to {format_y(values.max())}, with median {format_y(np.median(values))}"
        )
    elif trace.type == "scatter" and trace.mode == "markers" and len(values) > MAX_LISTED_VALUES:
        middle = len(values) // 2
        centre = f"{format_x(np.sort(positions)[middle])} across and {format_y(np.sort(values)[middle])} up"
        summary = f"{format_count(len(values), 'dot')} around {centre}"
    else:
        sample_indices = np.linspace(0, len(values) - 1, MAX_LISTED_VALUES).round().astype(int)
        summary = "; ".join(
            f"{format_y(values[index])} at {format_x(positions[index])}"
            for index in np.union1d(sample_indices, values.argmax())
        )
    return f"{trace.name}: {summary}" if trace.name else summary[0].upper() + summary[1:]


def _create_axis_formatter(axis: Any) -> AxisFormatter:
    """Return a function that formats a position with the tick labels and format of `axis`."""
    names = {float(position): name for position, name in (axis.labelalias or {}).items()}
    if axis.ticktext is not None and axis.type != "log":
        names |= dict(zip(axis.tickvals, axis.ticktext, strict=False))

    def format_position(value: Any) -> str:
        if value in names or not isinstance(value, np.number):
            return str(names.get(value, value))
        is_percentage = (axis.tickformat or "").endswith("%")
        return f"{format_number(100 * float(value), 3)}%" if is_percentage else format_number(float(value), 3)

    return format_position
