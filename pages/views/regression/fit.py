"""Linear regression's predictions against the actual values, on the training set and cross-validated."""

from typing import Any

import numpy as np
import streamlit as st

from core.figures.regression.fit import plot_actual_against_predicted, plot_residuals, render_error_table
from core.figures.regression.traces import MAX_POINTS
from core.formatting import format_number, truncate
from core.models.catalogue import REGRESSION_BASELINE
from core.setup import ModelSetup, page_settings
from core.study.evaluator import cross_validate_model, score_training_set
from core.study.study import Study
from pages.views.regression import common
from pages.widgets.bound_widgets import (
    render_setting,
)
from pages.widgets.chart import render_chart
from pages.widgets.model_jobs import run_cross_validation
from pages.widgets.model_settings import render_model_settings
from pages.widgets.text import render_note


def describe_result(study: Study) -> str:
    """Return the mean absolute error on `study`, against the baseline's."""
    scores = _get_scores(study)
    baseline = ModelSetup(REGRESSION_BASELINE)
    baseline_scores = (
        score_training_set(study, baseline)
        if _is_on_training_rows(study)
        else _cross_validate_mean(study, scores)
    )
    error, baseline_error = (
        format_number(result.mean_absolute_error) for result in (scores, baseline_scores)
    )
    return (
        f"The {_describe_evaluation(study)} mean absolute error is {error}, "
        f"against {baseline_error} for ZeroR (mean)."
    )


def render_section(study: Study) -> None:
    """Draw the actual against the predicted values of `study`, and the error measures."""
    model, scores = common.get_model(study), _get_scores(study)
    render_chart(
        plot_actual_against_predicted(scores, truncate(study.target_name)),
        "fit",
        "Actual against predicted values",
    )
    results = {"Training set": score_training_set(study, model).as_regression()}
    if not _is_on_training_rows(study):
        results |= {"Cross-validation": scores, "ZeroR (mean)": _cross_validate_mean(study, scores)}
        if scores.weka_result:
            results |= {"Weka's folds, inflated by duplicates": scores.weka_result}
    st.html(render_error_table(results))
    render_note("An instance on the dashed line is predicted exactly.", _describe_sampling(scores))


def describe_residuals(study: Study) -> str:
    """Return the median and the largest absolute error on `study`."""
    scores = _get_scores(study)
    median_error, max_error = (
        format_number(float(np.median(scores.losses))),
        format_number(scores.losses.max()),
    )
    return (
        f"The median {_describe_evaluation(study)} absolute error is {median_error}, "
        f"and the largest is {max_error}."
    )


def render_residuals(study: Study) -> None:
    """Plot the residuals on `study`."""
    scores = _get_scores(study)
    render_chart(plot_residuals(scores, truncate(study.target_name)), "residuals", "Residuals by prediction")
    render_note(
        "Where a linear model suits the data, the residuals form an even band around 0. A bend means that "
        "the relationship is nonlinear; a funnel, that the errors grow with the prediction.",
        _describe_sampling(scores),
    )


def render_side_column(study: Study) -> None:
    """Draw the evaluation control and the settings of the model of `study`."""
    render_setting(st.radio, "Evaluation", page_settings.REGRESSION_ROWS)
    render_model_settings(common.get_model(study))


def _cross_validate_mean(study: Study, scores: Any) -> Any:
    """The baseline's result on the folds of `scores`."""
    return cross_validate_model(study, ModelSetup(REGRESSION_BASELINE)).on_splits(scores.splits.is_grouped)


def _describe_evaluation(study: Study) -> str:
    return "training" if _is_on_training_rows(study) else "cross-validated"


def _is_on_training_rows(study: Study) -> bool:
    return study.setup.get_setting(page_settings.REGRESSION_ROWS) == "training"


def _get_scores(study: Study) -> Any:
    model = common.get_model(study)
    return (
        score_training_set(study, model)
        if _is_on_training_rows(study)
        else run_cross_validation(study, model)
    )


def _describe_sampling(scores: Any) -> str:
    return f" About {MAX_POINTS:,} instances are drawn, including the largest errors." * (
        len(scores.actual) > MAX_POINTS
    )
