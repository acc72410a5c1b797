"""Fitting and cross-validating a model as a job. Both raise JobCancelled, as `run_job` does."""

from functools import partial

from core.estimator import Estimator
from core.evaluation.results import AnyEvaluation
from core.setup import ModelSetup
from core.study.cache import get_cache_key
from core.study.evaluator import cross_validate_model, fit_model, get_cross_validation_key
from core.study.study import Study
from pages.widgets.jobs import run_job


def run_fit(study: Study, model: ModelSetup, title: str = "") -> Estimator:
    """Return `fit_model(study, model)`. `title` labels the progress bar, and defaults to the model's."""
    key = get_cache_key(fit_model, study, model)
    return run_job(title or model.title, key, partial(fit_model, study, model))


def run_cross_validation(
    study: Study, model: ModelSetup, title: str = "Cross-validation", key: str = ""
) -> AnyEvaluation:
    """Return `cross_validate_model(study, model)`. `title` labels the progress bar.

    `key` distinguishes the buttons of two equal jobs on one page.
    """
    job_key = title, key, get_cross_validation_key(study, model)
    return run_job(title, job_key, partial(cross_validate_model, study, model))
