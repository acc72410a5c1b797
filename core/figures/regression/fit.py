"""Errors of numeric predictions: against the actual values, and as residuals."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from core.evaluation.metrics import NumericScores
from core.figures.markup import Html, row, table
from core.figures.regression.traces import create_line_trace, create_scatter_trace, sample_indices
from core.figures.style import NEUTRAL, create_axis, create_figure, get_class_colour
from core.formatting import format_number

HEIGHT = 350
COLOUR = get_class_colour(0)


def plot_actual_against_predicted(scores: NumericScores, target: str) -> go.Figure:
    """Plot the actual against the predicted values of `target` in `scores`."""
    indices = sample_indices(scores.actual - scores.predicted)
    limits = [extreme([scores.actual, scores.predicted]) for extreme in (np.min, np.max)]
    return create_figure(
        [
            create_line_trace(limits, limits, NEUTRAL, "dash"),
            create_scatter_trace(scores.predicted[indices], scores.actual[indices], COLOUR, ""),
        ],
        HEIGHT,
        margin={"t": 12},
        showlegend=False,
        xaxis=create_axis(f"Predicted {target}"),
        yaxis=create_axis(f"Actual {target}"),
    )


def plot_residuals(scores: NumericScores, target: str) -> go.Figure:
    """Plot the residuals in `scores` against the predicted `target`, with a marginal histogram."""
    residuals = scores.actual - scores.predicted
    indices, limits = sample_indices(residuals), [scores.predicted.min(), scores.predicted.max()]
    # A float32's precision makes residuals that differ by rounding error alone share a bar.
    counts, edges = np.histogram(residuals.astype(np.float32).astype(float), 30)
    bars = {"type": "bar", "orientation": "h", "x": counts, "y": (edges[1:] + edges[:-1]) / 2, "xaxis": "x2"}
    return create_figure(
        [
            create_line_trace(limits, [0, 0], NEUTRAL, "dash"),
            create_scatter_trace(scores.predicted[indices], residuals[indices], COLOUR, ""),
            bars | {"marker": {"color": NEUTRAL}, "hoverinfo": "x", "name": "Instances by residual"},
        ],
        HEIGHT + 60,
        showlegend=False,
        bargap=0.05,
        margin={"t": 12},
        xaxis=create_axis(f"Predicted {target}", domain=[0, 0.82]),
        xaxis2=create_axis("Instances", domain=[0.85, 1], nticks=2),
        yaxis=create_axis("Residual (actual − predicted)"),
    )


def render_error_table(results: Mapping[str, NumericScores]) -> Html:
    """Return the error measures of each of `results`, by title."""
    rows = [
        row(
            name,
            *map(
                format_number,
                (scores.mean_absolute_error, scores.root_mean_squared_error, scores.correlation),
            ),
        )
        for name, scores in results.items()
    ]
    return table(["", "Mean absolute error", "Root mean squared error", "Correlation"], rows, ".gm-weighted")
