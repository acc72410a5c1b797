"""The Charts section: ROC and related curves, learning curves, time, and validation curves."""

from contextlib import suppress
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.evaluation.inflation import Losses, is_any_inflated, select_losses
from core.evaluation.splits import Validation
from core.figures.compare import charts
from core.figures.compare.colours import get_comparison_colours
from core.figures.compare.conclusion import describe_validation
from core.formatting import truncate
from core.setup import page_settings
from core.study import validation_curves
from core.study.comparison import Comparison
from core.study.evaluator import get_evaluation_key
from core.study.study import Study
from pages.views.compare.controls import select_model_name, select_positive_class
from pages.views.compare.scheduler import MAX_INLINE_SECONDS, get_comparison
from pages.views.compare.search import render_parameter_search
from pages.widgets.bound_widgets import (
    render_setting,
)
from pages.widgets.chart import render_chart
from pages.widgets.jobs import JobCancelled, run_job
from pages.widgets.text import render_note

_CAPTIONS = {
    "roc": "Each point is a threshold. The nearer the top left corner, the better.",
    "precision_recall": "Each point is a threshold. The nearer the top right corner, the better.",
    "calibration": "On the diagonal, probabilities mean what they say. A larger dot holds more instances.",
    "predictions": (
        f"The nearer the diagonal, the better. At most {charts.MAX_SCATTER_POINTS:,} instances are drawn."
    ),
    "learning": "The test sets stay the same. A curve that is still improving would gain from more data.",
    "time": "All folds together, without preparing the data. Times vary from run to run.",
    "parameter": "Picking the best value here and quoting its score is optimistic: the test set chose it.",
}

_ALT_TITLES = {
    "time": "Each model's score against its seconds",
    "predictions": "Predicted against actual values",
}


def render_charts(study: Study) -> None:
    """Draw the chart menu and the selected chart for `study`."""
    comparison = get_comparison(study)
    is_grouped = comparison.is_grouped
    kinds = [
        *(["predictions"] if study.is_numeric else charts.CURVES),
        "learning",
        "time",
        "parameter",
        "search",
    ]
    chart_column, side_column = st.columns([3.3, 1], gap="medium")
    with side_column:
        kind = render_setting(st.radio, "Chart", page_settings.COMPARE_CHART, options=kinds)
        settings = st.container()
    with chart_column:
        if kind == "search":
            render_parameter_search(comparison, settings)
            return
        if kind in charts.CURVES:
            with settings:
                label = select_positive_class(comparison)
            _render_curves(comparison, kind, label)
        elif kind == "learning":
            is_grouped = _render_learning_curves(comparison)
        elif kind == "parameter":
            is_grouped = _render_validation_curve(comparison, settings)
        else:
            build_chart = charts.plot_score_by_time if kind == "time" else charts.plot_predictions
            render_chart(build_chart(comparison), "chart", _ALT_TITLES[kind])
        render_note(f"{_CAPTIONS[kind]} From {describe_validation(study, is_grouped)}.")


def _render_curves(comparison: Comparison, kind: str, label: int) -> None:
    name = truncate(comparison.study.classes[label])
    if not charts.has_curves(comparison, label):
        raise InputError(
            f"A curve needs test instances that are {name}, and some that are not. Pick another class."
        )
    render_chart(
        charts.plot_curves(comparison, kind, label),
        "chart",
        f"{page_settings.COMPARE_CHART.parameter.format_value(kind)} curves for {name}",
    )


def _render_learning_curves(comparison: Comparison) -> bool:
    """Draw the learning curves. Return whether their splits keep duplicate instances together."""
    study, placeholder = comparison.study, st.empty()
    curves: dict[str, tuple[list[int], list[Losses]]] = {}
    plans = {
        entry.name: validation_curves.plan_learning_curve(study, entry.model)
        for entry in comparison.all_entries
    }
    estimates = {
        name: validation_curves.estimate_curve_seconds(study, points) for name, points in plans.items()
    }

    def draw(key: str) -> bool:
        is_grouped = comparison.is_grouped or any(is_any_inflated(losses) for _, losses in curves.values())
        ordered_curves = {
            name: (curves[name][0], select_losses(curves[name][1], is_grouped))
            for name in plans
            if name in curves
        }
        with placeholder:
            render_chart(charts.plot_learning_curves(comparison, ordered_curves), key, "Learning curves")
        return is_grouped

    for name in sorted(plans, key=estimates.__getitem__):
        if curves and estimates[name] > MAX_INLINE_SECONDS:
            draw(f"chart before {name}")
        with suppress(JobCancelled):
            losses = _run_points(study, f"Learning curve of {name}", plans[name])
            curves[name] = [point.x for point in plans[name]], losses
    return draw("chart")


def _render_validation_curve(comparison: Comparison, settings: DeltaGenerator) -> bool:
    """Draw a validation curve, with its menus in `settings`. Return whether duplicates are kept together."""
    study, models = comparison.study, comparison.models
    with settings:
        name = select_model_name(comparison, list(models))
        parameters = {
            parameter.name: parameter
            for parameter in validation_curves.list_sweepable_parameters(models[name])
        }
        if parameters:
            selected = render_setting(
                st.selectbox,
                "Parameter",
                page_settings.COMPARE_PARAMETER,
                options=[*parameters],
                format_func=lambda name: parameters[name].label,
            )
    if not parameters:
        raise InputError(f"{name} has no parameter to vary. Pick another model.")
    sweeps = {
        "Test set": validation_curves.plan_validation_curve(
            models[name], parameters[selected], study.setup.selected_validation
        ),
        "Training set": validation_curves.plan_validation_curve(
            models[name], parameters[selected], Validation("training")
        ),
    }
    if study.setup.validation == "training":
        del sweeps["Test set"]
    placeholder, lines, is_grouped = st.empty(), {}, comparison.is_grouped
    for series_name, points in sweeps.items():
        with suppress(JobCancelled):
            losses = _run_points(study, f"{name} on the {series_name.lower()}", points)
            is_grouped = is_grouped or is_any_inflated(losses)
            lines[series_name] = select_losses(losses, is_grouped)
    if lines:
        values, colour = [point.x for point in points], get_comparison_colours(comparison)[name]
        with placeholder:
            chart = charts.plot_validation_curve(
                parameters[selected], values, lines, colour, study.is_numeric
            )
            render_chart(chart, "chart", f"Scores along {parameters[selected].label}")
    return is_grouped


def _run_points(study: Study, title: str, points: list[validation_curves.CurvePoint]) -> list[Losses]:
    key = title, *(get_evaluation_key(study, point.model, point.validation) for point in points)
    return run_job(
        title,
        key,
        partial(validation_curves.compute_losses, study, points),
        validation_curves.estimate_curve_seconds(study, points),
    )
