"""Charts with one trace per model: ROC and related curves, learning curves, time and predictions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.evaluation.curves import (
    Curve,
    compute_calibration_curve,
    compute_precision_recall_curve,
    compute_roc_curve,
)
from core.figures.compare.colours import get_comparison_colours
from core.figures.compare.measures import build_score_axis, convert_loss_to_score, format_measure
from core.figures.style import NEUTRAL, create_axis, create_figure, escape_plotly
from core.formatting import format_duration, truncate
from core.parameters import Parameter
from core.study.cache import cached
from core.study.comparison import Comparison, Entry
from core.study.study import Study

HEIGHT = 410
MAX_SCATTER_POINTS = 1000
CURVES = {
    "roc": (compute_roc_curve, "roc_area", "False positive rate", "True positive rate"),
    "precision_recall": (compute_precision_recall_curve, "prc_area", "Recall", "Precision"),
    "calibration": (compute_calibration_curve, "", "Predicted probability", "Observed fraction"),
}


def has_curves(comparison: Comparison, label: int) -> bool:
    """Return whether the test instances of `comparison` include class index `label` and another class."""
    return 0 < comparison.baseline.result.average(comparison.baseline.result.actual == label) < 1


def plot_curves(comparison: Comparison, kind: str, label: int, height: int = HEIGHT) -> go.Figure:
    """Plot each model's curve of `kind`, a key of CURVES, with class index `label` as positive."""
    _, area, x_title, y_title = CURVES[kind]
    study, colours = comparison.study, get_comparison_colours(comparison)
    baseline = comparison.baseline.result
    is_positive = baseline.actual == label
    reference_y = [baseline.average(is_positive)] * 2 if kind == "precision_recall" else [0, 1]
    traces = [
        _build_reference_line(
            [0, 1], reference_y, "Perfect calibration" if kind == "calibration" else "Random guessing"
        )
    ]
    for entry in comparison.entries:
        curve = _compute_curve(study, entry, kind, label)
        name = (
            f"{entry.name}: area "
            f"{format_measure(area, entry.result.as_classification().per_class(area)[label])}"
            if area
            else entry.name
        )
        trace = _build_line(name, curve.x, curve.y, colours[entry.name])
        trace["customdata"] = curve.detail
        detail = "threshold %{customdata:.3f}" if area else "%{customdata:,} instances"
        trace["hovertemplate"] = "%{x:.3f}, %{y:.3f}<br>" + detail
        if area:
            trace["mode"], trace["line"]["shape"] = "lines", "vh" if area == "prc_area" else "linear"
        else:
            trace["marker"] = {"size": 5 + 16 * np.sqrt(curve.detail / baseline.n_rows)}
        traces.append(trace)
    unit_axis = {"range": [-0.02, 1.02], "showgrid": True, "dtick": 0.2}
    return _build_figure(traces, height, unit_axis | create_axis(x_title), unit_axis | create_axis(y_title))


def plot_learning_curves(
    comparison: Comparison, curves: Mapping[str, tuple[list[int], list[float]]]
) -> go.Figure:
    """Plot `curves`, which maps a model name in `comparison` to its training set sizes and losses."""
    is_numeric, colours = comparison.study.is_numeric, get_comparison_colours(comparison)
    traces = [
        _build_line(name, sizes, convert_loss_to_score(is_numeric, np.array(losses)), colours[name])
        for name, (sizes, losses) in curves.items()
    ]
    return _build_figure(
        traces,
        HEIGHT,
        create_axis("Training instances") | {"rangemode": "tozero"},
        build_score_axis(is_numeric),
    )


def plot_validation_curve(
    parameter: Parameter,
    values: Sequence[Any],
    losses: Mapping[str, list[float]],
    colour: str,
    is_numeric: bool,
) -> go.Figure:
    """Plot each series in `losses` against the `values` of `parameter`.

    The first series has `colour`, and the others are dashed. The y axis is the error if `is_numeric`,
    or else the accuracy.
    """
    tick_labels = [escape_plotly(parameter.format_value(value)) for value in values]
    traces = [
        _build_line(name, tick_labels, convert_loss_to_score(is_numeric, np.array(series_losses)), colour)
        for name, series_losses in losses.items()
    ]
    for trace in traces[1:]:
        trace["line"] |= {"dash": "dash", "color": NEUTRAL}
    return _build_figure(
        traces, HEIGHT, create_axis(parameter.label) | {"type": "category"}, build_score_axis(is_numeric)
    )


def plot_score_by_time(comparison: Comparison, height: int = HEIGHT) -> go.Figure:
    """Plot each score in `comparison` against the time to fit and predict. `height` is in pixels."""
    is_numeric, colours = comparison.study.is_numeric, get_comparison_colours(comparison)
    traces = [
        _build_line(
            entry.name,
            [max(entry.result.seconds, 1e-3)],
            [convert_loss_to_score(is_numeric, entry.loss)],
            colours[entry.name],
        )
        | {"mode": "markers", "marker": {"size": 16, "color": colours[entry.name]}}
        for entry in comparison.all_entries
    ]
    ticks = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 120, 600, 3600]
    xaxis = {
        "type": "log",
        "tickvals": ticks,
        "ticktext": list(map(format_duration, ticks)),
        "showgrid": True,
    }
    return _build_figure(
        traces, height, xaxis | create_axis("Time to fit and predict"), build_score_axis(is_numeric)
    )


def plot_predictions(comparison: Comparison, height: int = HEIGHT) -> go.Figure:
    """Plot predicted against actual values, for evenly spaced instances of the first repeat."""
    colours, baseline = get_comparison_colours(comparison), comparison.baseline.result
    sample = slice(0, baseline.splits.n_per_repeat, -(-baseline.splits.n_per_repeat // MAX_SCATTER_POINTS))
    bounds = [baseline.actual.min(), baseline.actual.max()]
    traces = [_build_reference_line(bounds, bounds, "No error")] + [
        _build_line(
            entry.name, entry.result.actual[sample], entry.result.predicted[sample], colours[entry.name]
        )
        | {"mode": "markers", "marker": {"size": 7, "opacity": 0.7, "color": colours[entry.name]}}
        for entry in comparison.entries
    ]
    target = truncate(comparison.study.target_name)
    return _build_figure(traces, height, create_axis(f"Actual {target}"), create_axis(f"Predicted {target}"))


def _build_line(name: str, x: Any, y: Any, colour: str) -> dict[str, Any]:
    style = {"mode": "lines+markers", "line": {"color": colour, "width": 2.5}}
    return {"type": "scatter", "name": escape_plotly(name), "x": x, "y": y, **style}


def _build_reference_line(x: Any, y: Any, name: str) -> dict[str, Any]:
    style = {"mode": "lines", "line": {"color": NEUTRAL, "dash": "dot"}, "hoverinfo": "skip"}
    return _build_line(name, x, y, NEUTRAL) | style | {"legendrank": 2000}


def _build_figure(
    traces: list[dict[str, Any]], height: int, xaxis: dict[str, Any], yaxis: dict[str, Any]
) -> go.Figure:
    return create_figure(traces, height, xaxis=xaxis, yaxis=yaxis, showlegend=True)


@cached
def _compute_curve(study: Study, entry: Entry, kind: str, label: int) -> Curve:
    result = entry.result.as_classification()
    return CURVES[kind][0](result.proba[:, label], result.actual == label, result.weights)
