"""Charts for choosing k or ε: the elbow chart, silhouettes and the k-distance plot."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.clustering.dbscan import KDistances
from core.clustering.internal_metrics import KSweep, Silhouettes
from core.clustering.result import format_cluster_name
from core.figures.clusters.style import MAX_VISIBLE_CLUSTERS, get_cluster_colour
from core.figures.style import NEUTRAL, create_axis, create_figure
from core.formatting import format_number

_LINE_COLOUR = "#7C8798"


def build_elbow_chart(sweep: KSweep, objective: str, k: int, height: int) -> go.Figure:
    """Plot the costs of `sweep`, titled `objective`, above its mean silhouettes, in `height` pixels.

    The marker at `k` is larger. A clusterer without a cost gets the silhouettes alone.
    """
    common = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": sweep.k_values,
        "line": {"color": _LINE_COLOUR},
        "marker": {"size": [16 if value == k else 7 for value in sweep.k_values], "opacity": 1},
        "hovertemplate": "k = %{x}: %{y:,.4g}<extra></extra>",
    }
    traces = [common | {"name": "Mean silhouette", "y": sweep.silhouettes}]
    layout = {"title": _build_title("Mean silhouette for each k"), "yaxis": create_axis("Mean silhouette")}
    if not np.isnan(sweep.costs).all():
        traces.insert(0, common | {"name": objective, "y": sweep.costs, "yaxis": "y2"})
        layout = {
            "title": _build_title(f"Elbow chart: {objective}"),
            "yaxis": create_axis("Mean silhouette", domain=[0, 0.45], zeroline=False),
            "yaxis2": create_axis("Objective", domain=[0.55, 1], zeroline=False),
        }
    x_range = [sweep.k_values[0] - 0.5, sweep.k_values[-1] + 0.5]
    xaxis = create_axis("Number of clusters (k)", dtick=1, range=x_range)
    return create_figure(traces, height, showlegend=False, xaxis=xaxis, **layout)


def build_k_distance_chart(k_distances: KDistances, radius: float, height: int) -> go.Figure:
    """Plot the sorted `k_distances` in `height` pixels, with a line at `radius`."""
    trace = {
        "type": "scatter",
        "mode": "lines",
        "x": np.arange(1, len(k_distances.values) + 1),
        "y": k_distances.values,
        "line": {"color": _LINE_COLOUR, "width": 3},
        "hovertemplate": "%{x:,} core points at ε = %{y:.3g}<extra></extra>",
    }
    label = f"ε = {format_number(radius)}"
    return create_figure(
        [trace],
        height,
        title=_build_title("k-distance plot (k = MinPts)"),
        xaxis=create_axis("Instances, sorted by k-distance"),
        yaxis=create_axis("Smallest ε that makes it a core point"),
        shapes=[_build_reference_line(label, xref="paper", x0=0, x1=1, y0=radius, y1=radius)],
    )


def build_silhouette_chart(silhouettes: Silhouettes, height: int) -> go.Figure:
    """Plot each cluster's `silhouettes` in descending order, in `height` pixels."""
    groups, mean = np.minimum(silhouettes.labels, MAX_VISIBLE_CLUSTERS), silhouettes.mean
    traces, tick_positions, offset = [], {}, 0.0
    for label in np.unique(groups):
        coefficients = np.sort(silhouettes.coefficients[groups == label])[::-1]
        name = format_cluster_name(label) if label < MAX_VISIBLE_CLUSTERS else "others"
        traces.append(
            {
                "type": "scatter",
                "mode": "none",
                "x": np.pad(coefficients.repeat(2), 1),
                "y": offset + np.arange(len(coefficients) + 1).repeat(2),
                "fill": "toself",
                "fillcolor": get_cluster_colour(label),
                "text": f"{name}: mean {coefficients.mean():z.2f}",
                "hoverinfo": "text",
            }
        )
        tick_positions[name] = offset + len(coefficients) / 2
        offset += len(coefficients) + 0.02 * len(groups)
    return create_figure(
        traces,
        height,
        title=_build_title(f"Silhouette plot (mean {mean:z.2f})"),
        showlegend=False,
        xaxis=create_axis("Silhouette coefficient", range=[min(silhouettes.coefficients.min(), -0.1), 1]),
        yaxis={"autorange": "reversed", "tickvals": [*tick_positions.values()], "ticktext": [*tick_positions]}
        | {"showgrid": False, "zeroline": False},
        shapes=[_build_reference_line("", yref="paper", y0=1, y1=0, x0=mean, x1=mean)],
    )


def describe_silhouettes(silhouettes: Silhouettes) -> str:
    """Return the alternative text of the chart of `silhouettes`."""
    means = (
        f"{format_cluster_name(label)} {silhouettes.coefficients[silhouettes.labels == label].mean():z.2f}"
        for label in np.unique(silhouettes.labels)[:MAX_VISIBLE_CLUSTERS]
    )
    return f"Each instance's silhouette coefficient. The clusters' means are {', '.join(means)}"


def _build_title(text: str) -> dict[str, Any]:
    return {"text": text, "font": {"size": 15}, "x": 0, "xanchor": "left"}


def _build_reference_line(text: str, **extent: object) -> dict[str, Any]:
    label = {"text": text, "textposition": "start", "xanchor": "left", "yanchor": "bottom"}
    return {"type": "line", "line": {"color": NEUTRAL, "dash": "dash"}, "label": label, **extent}
