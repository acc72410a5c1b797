"""A lazy learner's prediction for one query, as a function of its parameters."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.data.encoding import FloatArray
from core.figures.markup import Html, join_html, row, table, tag
from core.figures.neighbours.rows import format_weight_percent
from core.figures.style import NEUTRAL, create_axis, create_figure, escape_plotly, get_class_colour
from core.figures.what_if.predictions import get_predicted_label, render_prediction, render_probability_bar
from core.formatting import format_probability, truncate
from core.models.neighbours.kstar import MISSING, Influence

MAX_CURVES = 6
_PROBABILITY_AXIS = create_axis("Probability", range=[-0.04, 1.04])


def plot_blend_sweep(by_blend: Mapping[float, Influence], selected: float) -> go.Figure:
    """Plot the effective instance count and class probabilities of `by_blend`, marking blend `selected`."""
    blends, explanations = list(by_blend), list(by_blend.values())
    n_rows = explanations[0].n_rows
    count_trace = _create_trace(
        "Instances", blends, [explanation.effective_count for explanation in explanations], NEUTRAL, selected
    )
    count_trace |= {"showlegend": False, "hovertemplate": "%{y:,.1f}"}
    curves = _create_class_traces(
        explanations[0].classes,
        blends,
        np.array([explanation.proba for explanation in explanations]),
        selected,
    )
    x_axis = create_axis("Blend (%)", range=[-4, 104], zeroline=False)
    ticks = [10**power for power in range(9) if 2 * 10**power < n_rows]
    return create_figure(
        [count_trace, *(curve | {"xaxis": "x2", "yaxis": "y2"} for curve in curves)],
        360,
        xaxis=x_axis | {"domain": [0, 0.39]},
        yaxis={
            "title": {"text": "Effective number of instances"},
            "type": "log",
            "range": [-0.1, np.log10(n_rows) + 0.1],
            "tickvals": [*ticks, n_rows],
            "ticktext": [*(f"{tick:,}" for tick in ticks), f"all {n_rows:,}"],
        },
        xaxis2=x_axis | {"domain": [0.61, 1], "anchor": "y2"},
        yaxis2=_PROBABILITY_AXIS | {"anchor": "x2"},
        legend={"x": 1, "xanchor": "right"},
        margin={"l": 90},
        hovermode="x unified",
    )


def plot_k_sweep(
    classes: Sequence[Hashable], k_values: Sequence[int], proba: FloatArray, selected: int
) -> go.Figure:
    """Plot `proba[k, class]` for `classes` against `k_values`, marking k = `selected`."""
    ticks = [k for k in k_values if str(k).rstrip("0") in ("1", "2", "3", "5")]
    x_axis = create_axis("Neighbours (k)", type="log", tickvals=ticks)
    curves = _create_class_traces(classes, k_values, proba, selected)
    return create_figure(curves, 360, xaxis=x_axis, yaxis=_PROBABILITY_AXIS, hovermode="x unified")


def render_missing_modes(by_mode: Mapping[str, Influence], selected: str) -> Html:
    """Return the prediction under each missing-value mode in `by_mode`, highlighting `selected`."""
    rows = []
    for option in MISSING.options:
        explanation = by_mode[option.value]
        predicted = get_predicted_label(explanation.proba)
        rows.append(
            row(
                join_html([option.label, " ", tag("small", f"Weka's {option.flag}")]),
                format_weight_percent(explanation.incomplete_fraction),
                join_html(
                    [
                        render_prediction(explanation.classes, explanation.proba),
                        " ",
                        format_probability(explanation.proba[predicted]),
                    ]
                ),
                render_probability_bar(explanation.classes, explanation.proba),
                classes=".gm-result" * (option.value == selected),
            )
        )
    return table(
        [MISSING.label, "Their weight", "Prediction", "Class distribution"], rows, ".gm-left.gm-modes"
    )


def _create_class_traces(
    classes: Sequence[Hashable], x_values: Sequence[float], proba: FloatArray, selected: float
) -> list[dict[str, Any]]:
    """Return a trace for each of the `MAX_CURVES` classes with the highest maximum in `proba`."""
    visible_labels = np.sort(np.argsort(-proba.max(axis=0), kind="stable")[:MAX_CURVES])
    return [
        _create_trace(
            escape_plotly(truncate(classes[label], 20)),
            x_values,
            proba[:, label],
            get_class_colour(label),
            selected,
        )
        for label in visible_labels
    ]


def _create_trace(
    name: str, x_values: Sequence[float], y_values: Any, colour: str, selected: float
) -> dict[str, Any]:
    """Return a line trace with a marker at x = `selected`."""
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": name,
        "x": list(x_values),
        "y": np.asarray(y_values),
        "line": {"color": colour, "width": 3},
        "marker": {"size": [15 * (x == selected) for x in x_values], "opacity": 1},
        "hovertemplate": "%{y:.3f}",
    }
