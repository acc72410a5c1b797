"""Models over several datasets: results, wins and losses, and the critical-difference diagram."""

from math import isnan
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.evaluation.friedman import Ranking
from core.figures.compare.colours import assign_model_colours
from core.figures.compare.scores import render_grid
from core.figures.markup import Html, row, table, tag
from core.figures.style import NEUTRAL, create_figure, escape_plotly
from core.formatting import format_number, format_percent, truncate
from core.study.multi_dataset import MultiDatasetComparison

RANKS_CAPTION = (
    "Rank 1 is best. A thick bar joins models that Friedman's and Nemenyi's tests cannot tell apart at 5%."
)


def build_dataset_grid(comparison: MultiDatasetComparison) -> list[list[str]]:
    """Return a header and a row per dataset of `comparison`, with accuracies or mean absolute errors."""

    def cell(loss: float) -> str:
        return (
            "failed"
            if isnan(loss)
            else format_number(loss)
            if comparison.is_numeric
            else format_percent(1 - loss)
        )

    grid = [["Dataset", *comparison.models]]
    for title, losses in comparison.losses.iterrows():
        cells = list(map(cell, losses))
        for index, weka_loss in enumerate(comparison.weka_losses.get(str(title), ())):
            cells[index] += "" if isnan(weka_loss) else f" (Weka: {cell(weka_loss)})"
        grid.append([str(title), *cells])
    if comparison.ranking:
        grid.append(["Mean rank", *(f"{rank:.2f}" for rank in comparison.ranking.mean_ranks)])
    return grid


def build_wins_grid(comparison: MultiDatasetComparison, ranking: Ranking) -> list[list[str]]:
    """Return the wins, ties and losses in `ranking` of each row's model against each column's."""
    wins, names = ranking.wins, list(comparison.models)
    ties = len(ranking.ranks) - wins - wins.T
    rows = (
        [
            name,
            *(
                ""
                if first == second
                else f"{wins[first, second]}–{ties[first, second]}–{wins[second, first]}"
                for second in range(len(names))
            ),
        ]
        for first, name in enumerate(names)
    )
    return [["Won–tied–lost against", *names], *rows]


def render_dataset_table(comparison: MultiDatasetComparison) -> Html:
    """Render the scores of `comparison`, with each dataset's best in bold."""
    header, *grid = build_dataset_grid(comparison)
    are_best = comparison.losses.eq(comparison.losses.min(axis=1), axis=0).to_numpy()
    rows = [
        row(
            truncate(title, 40),
            *(tag("b", cell) if is_best else cell for cell, is_best in zip(cells, best, strict=True)),
        )
        for (title, *cells), best in zip(grid, are_best, strict=False)
    ]
    return table(header, [*rows, *(row(*ranks, classes=".gm-total") for ranks in grid[len(rows) :])])


def render_wins_table(comparison: MultiDatasetComparison, ranking: Ranking) -> Html:
    """Render the wins, ties and losses in `ranking` for the models of `comparison`."""
    return render_grid(build_wins_grid(comparison, ranking), assign_model_colours(comparison.models))


def plot_critical_difference(comparison: MultiDatasetComparison, ranking: Ranking) -> go.Figure:
    """Plot Demšar's diagram of `ranking`. A bar joins models that do not differ significantly."""
    names, colours, means = (
        list(comparison.models),
        assign_model_colours(comparison.models),
        ranking.mean_ranks,
    )
    n_models, groups = len(names), ranking.groups
    n_left, top = (n_models + 1) // 2, 0.5 * len(groups) + 0.9
    traces, labels = [_build_line([1, n_models], [0, 0], NEUTRAL, 2)], []
    for index, model in enumerate(np.argsort(means, kind="stable")):
        is_left, name = index < n_left, names[model]
        edge, depth = (0.9, top + index) if is_left else (n_models + 0.1, top + n_models - 1 - index)
        traces.append(_build_line([means[model], means[model], edge], [0, depth, depth], colours[name], 2.5))
        text = escape_plotly(f" {truncate(name, 32)} ({means[model]:.2f}) ")
        labels.append({"x": edge, "y": depth, "text": text, "xanchor": "right" if is_left else "left"})
    for index, group in enumerate(groups):
        bounds = [means[group[0]] - 0.03, means[group[-1]] + 0.03]
        traces.append(_build_line(bounds, [0.5 + 0.5 * index] * 2, "#6b7482", 7))
    critical_difference, bottom = ranking.critical_difference, top + n_left
    traces.append(
        _build_line([1, 1 + critical_difference], [bottom] * 2, NEUTRAL, 2) | {"mode": "lines+markers"}
    )
    labels.append(
        {
            "x": 1 + critical_difference / 2,
            "y": bottom,
            "text": f"critical difference: {critical_difference:.2f}",
            "yanchor": "top",
        }
    )
    padding = 0.9 * (n_models - 1)
    xaxis = {
        "range": [0.9 - padding, max(n_models + 0.1 + padding, 1.1 + critical_difference)],
        "tickvals": list(range(1, n_models + 1)),
        "side": "top",
        "ticks": "outside",
        "zeroline": False,
        "showgrid": False,
    }
    return create_figure(
        traces,
        int(70 + 30 * bottom),
        xaxis=xaxis,
        yaxis={"range": [bottom + 1, -0.05], "visible": False},
        annotations=[label | {"showarrow": False, "font": {"size": 14}} for label in labels],
        showlegend=False,
    )


def describe_ranks(comparison: MultiDatasetComparison, ranking: Ranking) -> str:
    """Return alternative text that lists the mean ranks in `ranking` of the models of `comparison`."""
    ranked = sorted(zip(ranking.mean_ranks, comparison.models, strict=True))
    ranks = ", ".join(f"{name} {rank:.2f}" for rank, name in ranked)
    return f"Mean ranks: {ranks}. The critical difference is {ranking.critical_difference:.2f}"


def _build_line(x: list[float], y: list[float], colour: str, width: float) -> dict[str, Any]:
    line = {"color": colour, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip"}
