"""A numeric attribute's class-conditional densities or bins, with the instance's value marked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.data.encoding import FloatArray
from core.figures.style import NEUTRAL, create_figure, escape_plotly, get_class_colour
from core.formatting import format_number, truncate
from core.models.bayes.explanation import Breakdown, Factor
from core.models.bayes.likelihoods import Bins

HEIGHT = 390


def plot_densities(
    explanation: Breakdown, factor: Factor, labels: Sequence[int], observed: FloatArray
) -> go.Figure:
    """Plot the likelihood of `factor` for each class in `labels`.

    `observed` holds the attribute's values, which bound the outer bins.
    """
    model, has_value = factor.model, factor.likelihoods is not None
    if isinstance(model, Bins):
        all_values = np.append(observed, factor.value)
        margin = 0.02 * (np.nanmax(all_values) - np.nanmin(all_values)) or 0.5
        edges = np.array([np.nanmin(all_values) - margin, *model.cuts, np.nanmax(all_values) + margin])
        values, heights = np.repeat(edges, 2)[1:-1], np.repeat(model.compute_probabilities(), 2, axis=0)
        has_curve = explanation.has_rows
    else:
        values, heights = factor.curves()
        has_curve = model.n_rows > 0  # type: ignore[union-attr]

    traces: list[dict[str, Any]] = []
    for label in (label for label in labels if has_curve[label]):
        colour, name = get_class_colour(label), escape_plotly(truncate(explanation.classes[label]))
        traces.append(
            {
                "x": values,
                "y": heights[:, label],
                "mode": "lines",
                "name": name
                if factor.likelihoods is None
                else f"{name}: {format_number(factor.likelihoods[label])}",
                "line": {"color": colour, "width": 2.5},
                "fill": "tozeroy",
                "fillcolor": f"rgba{(*bytes.fromhex(colour[1:]), 0.1)}",
                "hoverinfo": "none",
            }
        )
        if factor.likelihoods is not None:
            marker = {"color": colour, "size": 12, "line": {"color": "white", "width": 1.5}}
            point = {
                "x": [factor.value],
                "y": [factor.likelihoods[label]],
                "mode": "markers",
                "marker": marker,
            }
            traces.append(
                point | {"showlegend": False, "hoverinfo": "y", "name": f"This instance, for {name}"}
            )
    marker_line = {"x0": factor.value, "x1": factor.value, "y0": 0, "y1": 1, "yref": "paper"}
    marker_label = {"x": factor.value, "y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False}
    return create_figure(
        traces,
        HEIGHT,
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1.07, "yanchor": "bottom", "font": {"size": 14}},
        xaxis={"title": {"text": escape_plotly(truncate(factor.column.name, 60))}},
        yaxis={
            "title": {"text": "Probability of the bin" if isinstance(model, Bins) else "Density"},
            "rangemode": "tozero",
        },
        shapes=[{"type": "line", "line": {"color": NEUTRAL, "dash": "dash"}, **marker_line}] * has_value,
        annotations=[{"text": f"this instance: {factor.value:.6g}", **marker_label}] * has_value,
    )
