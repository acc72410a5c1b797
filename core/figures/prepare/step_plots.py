"""The plot for each kind of step. By default it is one attribute's distribution, before and after."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from core.figures.markup import Html
from core.figures.prepare.before_after import HEIGHT, draw_histograms, draw_scatter_plots
from core.figures.prepare.tables import build_column_lists
from core.figures.style import NEUTRAL, create_figure, escape_plotly
from core.formatting import format_number, truncate
from core.prepare.catalogue import get_step_kind
from core.prepare.stage import Stage

MAX_BARS = 12
MAX_POINTS = 600
ACCENT = "#7A6FCB"  # distinct from the first classes' colours

type Drawing = go.Figure | Html


@dataclass(frozen=True)
class StepPlot:
    """`draw` plots the step for one of `columns`. `by_class` says whether it is coloured by class."""

    columns: tuple[str, ...]  # that `draw` accepts, the most relevant first; empty if it shows them all
    draw: Callable[[str], Drawing]
    by_class: bool = True


def get_step_plot(stage: Stage) -> StepPlot:
    """Return the plot for the fitted step of `stage`."""
    step: Any = stage.step
    return _PLOT_BUILDERS.get(get_step_kind(step).key, _plot_distribution)(stage, step) or _plot_column_names(
        stage, step
    )


def _plot_distribution(stage: Stage, step: Any) -> StepPlot:
    before, after = stage.before.table, stage.after.table
    selected_columns = [
        *getattr(step.settings_, "columns", ()),
        *filter(None, [getattr(step.settings_, "column", None)]),
    ]
    columns = (
        list(stage.change.columns_changed)
        or selected_columns
        or [*filter(None, [stage.after.target]), *stage.before.columns()]
    )

    def get_relevance(name: str) -> tuple[int, int]:
        imputed_count = int(before[name].isna().sum() - after[name].isna().sum())
        return imputed_count, min(before[name].nunique(), 20) if selected_columns else 0

    def draw(name: str) -> Drawing:
        return draw_histograms(stage, name, name, step.get_cut_points(name))

    return StepPlot(tuple(sorted(columns, key=get_relevance, reverse=True)), draw)


def _plot_outliers(stage: Stage, step: Any) -> StepPlot:
    plot = _plot_distribution(stage, step)
    outlier_counts = dict(zip(step.measures_, step.n_outside_, strict=True))
    return StepPlot(tuple(sorted(plot.columns, key=lambda name: -outlier_counts.get(name, 0))), plot.draw)


def _plot_derived_column(stage: Stage, step: Any) -> StepPlot:
    settings = step.settings_
    sources = getattr(settings, "columns", None) or (settings.left, settings.right)
    return StepPlot(tuple(dict.fromkeys(sources)), lambda name: draw_histograms(stage, name, settings.name))


def _plot_added_columns(stage: Stage, step: Any) -> StepPlot | None:
    """Each new column, beside the column that it derives from, or else the target."""
    sources = {new: old for old, names in step.replacements_.items() for new in names}
    fallback = next(iter(getattr(step, "sources_", {}).values()), stage.before.table.columns[-1])
    if not (added := stage.change.columns_added):
        return _plot_distribution(stage, step)
    return StepPlot(added, lambda name: draw_histograms(stage, sources.get(name, fallback), name))


def _plot_resampling(stage: Stage, step: Any) -> StepPlot:
    names = (*filter(None, [stage.after.target]), *stage.before.columns())
    return StepPlot(names, lambda name: draw_histograms(stage, name, name))


def _plot_column_names(stage: Stage, step: Any) -> StepPlot:
    return StepPlot((), lambda _: build_column_lists(stage), by_class=False)


def _plot_bin_smoothing(stage: Stage, step: Any) -> StepPlot | None:
    def draw(name: str) -> Drawing:
        old, new = stage.before.table[name].to_numpy(), stage.after.table[name].to_numpy()
        order = np.argsort(old)[: np.count_nonzero(~np.isnan(old))]
        indices = np.linspace(0, len(order) - 1, min(len(order), MAX_POINTS)).round().astype(int)
        lines = [
            {"type": "scatter", "x": indices + 1, "y": values[order[indices]], "name": side, "line": line}
            for side, values, line in (
                ("Before", old, {"color": NEUTRAL, "width": 3}),
                ("After", new, {"color": ACCENT, "width": 3, "shape": "hvh"}),
            )
        ]
        axes = {"xaxis": {"title": {"text": "Instances, sorted by value"}}}
        return create_figure(lines, HEIGHT, **axes, yaxis={"title": {"text": escape_plotly(truncate(name))}})

    return StepPlot(_plot_distribution(stage, step).columns, draw, by_class=False) if step.cuts_ else None


def _plot_regression(stage: Stage, step: Any) -> StepPlot:
    smoothed = step.settings_.column
    influence = (
        (step.slopes_ * stage.before.table[step.slopes_.index].std()).abs().sort_values(ascending=False)
    )
    return StepPlot(
        tuple(influence.index), lambda name: draw_scatter_plots(stage, (name, smoothed), (name, smoothed))
    )


def _plot_components(stage: Stage, step: Any) -> StepPlot:
    top_columns = step.loadings_.iloc[0].abs().nlargest(2).index
    return StepPlot(
        (), lambda _: draw_scatter_plots(stage, tuple(top_columns), tuple(step.loadings_.index[:2]))
    )


def _plot_ranking(stage: Stage, step: Any) -> StepPlot | None:
    if step.scores_ is None:  # a subset has no ranking
        return None
    is_retained = ~step.scores_.index.isin(step.dropped_)
    chart = _draw_ranked_bars(step.scores_, is_retained, ("Kept", "Dropped"), "Score")
    return StepPlot((), lambda _: chart, by_class=False)


def _plot_redundant_pairs(stage: Stage, step: Any) -> StepPlot | None:
    if (pairs := step.pairs_).empty:
        return None
    names = [" and ".join(truncate(name, 16) for name in pair) for pair in pairs.index[:MAX_BARS]]
    strengths = pairs["strength"].iloc[:MAX_BARS].set_axis(names)
    chart = _draw_ranked_bars(
        strengths, pairs["is_dropped"], ("Second dropped", "Not dropped"), "Association (|r| or Cramér's V)"
    )
    chart.add_vline(step.settings_.threshold, line={"color": "#888", "dash": "dash"})
    return StepPlot((), lambda _: chart, by_class=False)


def _draw_ranked_bars(
    scores: pd.Series, highlighted: ArrayLike, legend: tuple[str, str], measure: str
) -> go.Figure:
    top, is_highlighted = scores.iloc[:MAX_BARS], np.asarray(highlighted, bool)[:MAX_BARS]
    bars = [
        {"type": "bar", "orientation": "h", "name": name, "marker": {"color": colour}, "hoverinfo": "none"}
        | {"x": top[mask].tolist(), "y": np.flatnonzero(mask).tolist(), "cliponaxis": False}
        | {"text": [format_number(score, 3) for score in top[mask]], "textposition": "outside"}
        | {"textfont": {"size": 13}, "constraintext": "none"}
        for name, colour, mask in zip(
            legend, (ACCENT, NEUTRAL), (is_highlighted, ~is_highlighted), strict=True
        )
    ]
    labels = {
        "tickvals": list(range(len(top))),
        "ticktext": [escape_plotly(truncate(name, 40)) for name in top.index],
    }
    title = measure if len(top) == len(scores) else f"{measure}, the highest {len(top)} of {len(scores):,}"
    return create_figure(
        bars,
        max(HEIGHT - 60, 90 + 20 * len(top)),
        barmode="overlay",
        showlegend=True,
        xaxis={"title": {"text": title}},
        yaxis={"autorange": "reversed", **labels},
    )


def _plot_words(stage: Stage, step: Any) -> StepPlot | None:
    """The words that occur in the most documents."""
    if not step.word_columns_:
        return None
    top_words = step.working().head(MAX_BARS)
    bars = go.Bar(
        x=[escape_plotly(word) for word in top_words["Word"]], y=top_words["Documents"], marker_color=ACCENT
    )
    axes = {"xaxis": {"type": "category"}, "yaxis": {"title": {"text": "Documents with the word"}}}
    return StepPlot((), lambda _: create_figure([bars], HEIGHT, **axes), by_class=False)


_PLOT_BUILDERS: dict[str, Callable[[Stage, Any], StepPlot | None]] = {
    "smooth_bins": _plot_bin_smoothing,
    "smooth_regression": _plot_regression,
    "outliers": _plot_outliers,
    "join": _plot_column_names,
    "redundant": _plot_redundant_pairs,
    "new_column": _plot_derived_column,
    **dict.fromkeys(
        ("discretise", "formula", "to_binary", "add_cluster", "add_prediction"), _plot_added_columns
    ),
    **dict.fromkeys(("resample", "undersample", "smote", "balance"), _plot_resampling),
    "rename": _plot_column_names,
    "choose_columns": _plot_column_names,
    "merge_columns": _plot_derived_column,
    "select_columns": _plot_ranking,
    "pca": _plot_components,
    "word_vector": _plot_words,
}
