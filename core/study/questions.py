"""Putting a what-if question to a study's model, so that a model that fails does not affect the others."""

from collections.abc import Callable

from core.setup import ModelSetup
from core.study.cache import cached, is_cached
from core.study.comparison import Failure, call_or_fail
from core.study.evaluator import fit_model
from core.study.result_cache import ResultCache
from core.study.study import Study
from core.what_if.cost_estimates import PredictionCost


@cached
def estimate_prediction_cost(study: Study, model: ModelSetup) -> PredictionCost:
    """Estimate the time to fit `model` on `study`, and to predict one instance with it."""
    return PredictionCost.estimate(
        model.spec, model.build(), study.encoded_dataset.table, len(study.classes) or 1
    )


def estimate_question_seconds(study: Study, model: ModelSetup, instance_count: int) -> float:
    """Estimate the time to predict `instance_count` instances, and to fit `model` if it is not cached."""
    cost = estimate_prediction_cost(study, model)
    is_fitted = is_cached(_find_fit_failure, study, model) or is_cached(fit_model, study, model)
    return (0 if is_fitted else cost.fit_seconds) + instance_count * cost.instance_seconds


@cached
def answer_question[Answer](
    cache: ResultCache, study: Study, model: ModelSetup, question: Callable[..., Answer], *arguments: object
) -> Answer | Failure:
    """Return `question(study, model, *arguments)`, or a Failure if it or the fit of `model` raises.

    The answer is stored in `cache`, not in the study's cache, because `arguments` can hold private data.
    """
    return _find_fit_failure(study, model) or call_or_fail(question, study, model, *arguments)


@cached
def _find_fit_failure(study: Study, model: ModelSetup) -> Failure | None:
    """The failure is cached, so that a slow fit that fails is not repeated for each question."""
    outcome = call_or_fail(fit_model, study, model)
    return outcome if isinstance(outcome, Failure) else None
