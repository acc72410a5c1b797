"""The views and settings of the Compare page that a lesson can use."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.evaluation.binary_metrics import BinaryConfusion, apply_threshold
from core.figures.compare import scores, significance
from core.figures.compare import threshold as threshold_figures
from core.figures.compare.colours import get_comparison_colours
from core.figures.compare.conclusion import describe_conclusion, describe_evidence, describe_validation
from core.figures.compare.measures import MEASURES, build_results_grid
from core.formatting import format_percent
from core.lessons.settings import Family, Setting, create_choice, wrap_page_setting
from core.setup import page_settings
from core.sharing import v1
from core.study.comparison import Comparison, get_view_keys
from core.study.decision import get_positive_label
from core.study.study import Study
from pages.views.compare.scheduler import get_comparison
from pages.views.lessons.view import View
from pages.widgets.chart import render_chart
from pages.widgets.text import render_note

_OMITTED_MEASURES = [
    MEASURES[name] for name in ("roc_area", "kappa", "mean_absolute_error", "root_mean_squared_error")
]


def _render_validation_note(comparison: Comparison) -> str:
    """Draw the validation method and any failed models, and return the conclusion."""
    failures = "".join(f" {name} could not run. {reason}" for name, reason in comparison.failures.items())
    render_note(f"From {describe_validation(comparison.study, comparison.is_grouped)}.{failures}")
    return describe_conclusion(comparison)


def _render_scores(study: Study) -> str:
    comparison = get_comparison(study)
    render_chart(scores.plot_measures(comparison, 210), "measures", "Each model's scores")
    grid = build_results_grid(comparison)
    column_indices = [index for index, title in enumerate(grid[0]) if title not in _OMITTED_MEASURES]
    st.html(
        scores.render_grid(
            [[row[index] for index in column_indices] for row in grid], get_comparison_colours(comparison)
        )
    )
    return _render_validation_note(comparison)


def _render_matrices(study: Study) -> str:
    comparison = get_comparison(study)
    st.html(scores.render_confusion_matrices(comparison))
    _render_validation_note(comparison)
    return f"Each model's confusion matrix for {study.target_name}."


def _render_significance(study: Study) -> str:
    comparison = get_comparison(study)
    if comparison.differences:
        st.html(significance.render_differences_table(comparison))
    render_note(describe_evidence(comparison))
    return _render_validation_note(comparison)


def _render_threshold(study: Study) -> str:
    key, threshold = (
        _get_model_setting(study).parameter.default,
        _get_threshold_setting(study).parameter.default,
    )
    comparison = get_comparison(study)
    name = next(name for name in comparison.models if comparison.view_keys[name] == key)
    if (entry := next((entry for entry in comparison.entries if entry.name == name), None)) is None:
        _render_validation_note(comparison)
        return f"{name} has no result yet."
    result, label = entry.result.as_classification(), get_positive_label(comparison)
    names, proba, is_positive = (
        threshold_figures.get_binary_class_names(result.classes, label),
        result.proba[:, label],
        result.actual == label,
    )
    outcomes = BinaryConfusion.from_masks(is_positive, apply_threshold(proba, threshold), result.weights)
    chart_column, formula_column = st.columns([1, 1.45], gap="medium")
    with chart_column:
        chart = threshold_figures.plot_probabilities(
            proba, is_positive, threshold, names, label, len(result.classes)
        )
        render_chart(chart, "probabilities", "The instances' probabilities, and the threshold")
        st.html(threshold_figures.render_outcomes_matrix(outcomes, names, name))
    formula_column.html(threshold_figures.render_formula_table(outcomes))
    _render_validation_note(comparison)
    return (
        f"For {study.target_name} = {names[0]}, {name} has a recall of {format_percent(outcomes.recall)} "
        f"and a precision of {format_percent(outcomes.precision)}."
    )


def _get_model_setting(study: Study, _: str = "") -> Setting:
    models = get_comparison(study).models
    menu = create_choice("Model", get_view_keys(list(models.values())), models)
    setting = wrap_page_setting(study, page_settings.COMPARE_MODEL, menu)
    return replace(setting, parse_option=partial(v1.upgrade_model_name, models=list(models.values())))


def _get_positive_class_setting(study: Study, _: str) -> Setting:
    name = study.classes[get_positive_label(get_comparison(study))]
    return wrap_page_setting(
        study,
        page_settings.POSITIVE_CLASS,
        create_choice("Positive class", dict.fromkeys([name, *study.classes])),
    )


def _get_threshold_setting(study: Study, _: str = "") -> Setting:
    return wrap_page_setting(study, page_settings.THRESHOLD, page_settings.THRESHOLD.parameter)


VIEWS = {
    name: View(render, "compare", section, runs_models=True)
    for name, render, section in (
        ("scores", _render_scores, "scores"),
        ("matrices", _render_matrices, "scores"),
        ("threshold", _render_threshold, "threshold"),
        ("significance", _render_significance, "significance"),
    )
}
SETTINGS: dict[str, Family] = {
    "model": _get_model_setting,
    "threshold": _get_threshold_setting,
    "positive": _get_positive_class_setting,
}
