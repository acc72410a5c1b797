"""Wrapping a model of a study in a parameter search."""

from core.models.catalogue import REGRESSORS
from core.models.meta.parameter_grid import Grid
from core.models.meta.parameter_search import ParameterSearch
from core.setup import ModelSetup
from core.study.cache import is_cached
from core.study.evaluator import fit_model
from core.study.study import Study


def is_search(model: ModelSetup) -> bool:
    """Return whether `model` is a parameter search."""
    return issubclass(model.spec.estimator, ParameterSearch)


def create_search(base: ModelSetup, grid: Grid | None) -> ModelSetup:
    """Return the search that tunes `base` over `grid`, or over its suggested values if that is None."""
    kind = "CVParameterSelectionRegressor" if base.kind in REGRESSORS else "CVParameterSelection"
    return ModelSetup(kind, (("base", (base.kind, base.settings)), ("grid", grid)))


def estimate_search_seconds(study: Study, search: ModelSetup) -> float:
    """Estimate the time of `fit_model(study, search)`. It is 0 if the result is cached."""
    if is_cached(fit_model, study, search):
        return 0.0
    return search.spec.seconds(study.encoded_dataset.table, len(study.classes) or 1, search.build())
