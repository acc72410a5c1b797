"""The cross-validated score beside a model's parameters."""

from functools import partial

import streamlit as st

from core.evaluation.metrics import Scores
from core.formatting import format_number, format_percent
from core.setup import ModelSetup
from core.study.evaluator import (
    cross_validate_model,
    estimate_evaluation_seconds,
    get_cross_validation_key,
    get_fold_validation,
)
from core.study.study import Study
from pages.widgets import diagnostics, page_shell
from pages.widgets.jobs import run_job


def estimate_cross_validation_seconds(study: Study, model: ModelSetup) -> float:
    """Estimate the seconds that a cross-validation of `model` on `study` takes."""
    return estimate_evaluation_seconds(study, model, get_fold_validation(study.setup))


def render_score(study: Study, model: ModelSetup, scope: str = "") -> None:
    """Draw the cross-validated accuracy or RMSE of `model` on `study`. `scope` is appended to its tooltip."""
    with page_shell.catch_input_errors("score"):
        result = run_job(
            "Cross-validation",
            get_cross_validation_key(study, model),
            partial(cross_validate_model, study, model),
            estimate_cross_validation_seconds(study, model),
        )
        if isinstance(result, Scores):
            metric, value = "accuracy", format_percent(result.accuracy)
            definition = f"{result.n_correct:,} of {result.n_rows:,} instances correctly classified"
        else:
            metric, value = "RMSE", format_number(result.root_mean_squared_error)
            definition = "The root mean squared error"
        tooltip = f"{definition}, in {study.setup.folds:,}-fold cross-validation. {scope}"
        st.metric(f"Cross-validated {metric}", value, help=tooltip.strip())
        diagnostics.show_weka_score(result, "root_mean_squared_error")
