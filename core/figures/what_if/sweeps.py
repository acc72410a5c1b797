"""Each model's prediction as one attribute varies."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from core.figures.style import NEUTRAL, create_axis, create_figure, escape_plotly
from core.figures.what_if.axes import create_axis_layout, get_axis_positions, to_rgba
from core.what_if.answers import Answers

DASHES = ("solid", "dash", "dot", "dashdot", "longdash")  # so that curves that coincide both show


def plot_sweeps(
    sweeps: Mapping[str, Answers],
    colours: Mapping[str, str],
    label: int | None,
    title: str,
    instance_value: Any,
    numeric: bool,
) -> go.Figure:
    """Plot the probability of class `label` in each of `sweeps`, or the prediction if `label` is None.

    `title` labels the y axis, `instance_value` is marked on the x axis, and `numeric` selects lines over
    bars.
    """
    traces, axis = [], max((predictions.verdicts.index for predictions in sweeps.values()), key=len)
    for index, (name, predictions) in enumerate(sweeps.items()):
        values = predictions.verdicts if label is None else predictions.proba.iloc[:, label]
        trace = {
            "name": escape_plotly(name),
            "x": get_axis_positions(values.index, axis, numeric),
            "y": values.to_numpy(),
        }
        line = {"color": colours[name], "width": 3, "dash": DASHES[index % len(DASHES)]}
        style = (
            {"type": "scatter", "mode": "lines", "line": line}
            if numeric
            else {"type": "bar", "marker": {"color": colours[name]}}
        )
        traces.append(trace | style | {"hovertemplate": "%{y:.4~g}"})
    shapes, annotations = [], []
    if instance_value is not None:
        position = float(get_axis_positions([instance_value], axis, numeric)[0])
        marker = {"type": "line", "x0": position, "x1": position, "line": {"color": NEUTRAL, "width": 2}}
        if not numeric:
            marker = {"type": "rect", "x0": position - 0.5, "x1": position + 0.5, "line": {"width": 0}}
            marker["fillcolor"] = to_rgba(NEUTRAL, 0.2)
        shapes.append(marker | {"yref": "paper", "y0": 0, "y1": 1, "layer": "below"})
        annotations.append(
            {
                "x": position,
                "y": 1,
                "yref": "paper",
                "yanchor": "bottom",
                "text": "this instance",
                "showarrow": False,
            }
        )
    if len(next(iter(sweeps.values())).classes) == 2:
        threshold_line = {"color": NEUTRAL, "width": 1, "dash": "dot"}
        shapes.append(
            {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 0.5, "y1": 0.5, "line": threshold_line}
        )
    return create_figure(
        traces,
        390,
        xaxis=create_axis_layout(axis, numeric),
        yaxis=create_axis(title) | ({} if label is None else {"range": [-0.02, 1.02]}),
        shapes=shapes,
        annotations=annotations,
        hovermode="x unified",
        showlegend=True,
        legend={"y": 1.07},
        margin={"t": 62},
    )
