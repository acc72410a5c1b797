"""Learning curves and validation curves: one model over training set sizes, or over one parameter."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.evaluation.inflation import Losses
from core.evaluation.splits import Validation
from core.parameters import Choice, Number, Parameter, Switch
from core.progress import progress_section
from core.setup import ModelSetup
from core.study.cache import cached, is_cached
from core.study.comparison import Failure, call_or_fail
from core.study.evaluator import create_split_evaluator, estimate_evaluation_seconds, evaluate_model
from core.study.source import Source
from core.study.study import Study

TRAINING_FRACTIONS = (0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0)
MAX_SWEEP_VALUES = 12


@dataclass(frozen=True)
class CurvePoint:
    """The `model` and `validation` to evaluate at position `x` of a curve."""

    x: Any
    model: ModelSetup
    validation: Validation


def plan_learning_curve(study: Study, model: ModelSetup) -> list[CurvePoint]:
    """Return the points of the learning curve of `model` on `study`.

    `x` is the number of training rows. The test rows are the same at every point.
    """
    validation, splits = study.setup.selected_validation, create_split_evaluator(study).splits
    sizes = {
        int(np.ceil(replace(splits, training_fraction=fraction).n_training)): fraction
        for fraction in TRAINING_FRACTIONS
    }
    return [
        CurvePoint(size, model, validation.with_training_fraction(fraction))
        for size, fraction in sizes.items()
        if size > 1 or fraction == 1
    ]


def list_sweepable_parameters(model: ModelSetup) -> list[Parameter]:
    """Return the parameters of `model` that have a validation curve."""
    return [parameter for parameter in model.parameters if isinstance(parameter, Number | Choice | Switch)]


def plan_validation_curve(
    model: ModelSetup, parameter: Parameter, validation: Validation
) -> list[CurvePoint]:
    """Return the points at which `model` is evaluated under `validation`, for values of `parameter`."""
    values = _list_sweep_values(parameter, model.value(parameter.name))
    return [CurvePoint(value, model.with_settings(**{parameter.name: value}), validation) for value in values]


def estimate_curve_seconds(study: Study, points: list[CurvePoint]) -> float:
    """Estimate the time of `compute_losses` for those of `points` that `study` has not cached."""
    return sum(
        estimate_evaluation_seconds(study, point.model, point.validation)
        for point in points
        if not is_cached(_compute_point_losses, study, point.model, point.validation, study.test)
    )


def compute_losses(study: Study, points: list[CurvePoint]) -> list[Losses]:
    """Return the losses on `study` at each of `points`: NaN where the model fails."""
    losses = []
    for index, point in enumerate(points):
        with progress_section(index, len(points)):
            losses.append(_compute_point_losses(study, point.model, point.validation, study.test))
    return losses


@cached
def _compute_point_losses(
    study: Study, model: ModelSetup, validation: Validation, test: Source | None
) -> Losses:
    """The losses are cached separately, because the predictions of a large table are soon evicted."""
    result = call_or_fail(evaluate_model, study, model, validation)
    return Losses() if isinstance(result, Failure) else Losses.from_result(result)


def _list_sweep_values(parameter: Parameter, current: Any) -> list[Any]:
    if isinstance(parameter, Choice):
        return [option.value for option in parameter.options]
    if not isinstance(parameter, Number):
        return [False, True]
    candidates = parameter.slider_values or [(max(current, 0) or 1) * 2.0**power for power in range(-3, 4)]
    sampled = [
        candidates[round(position)]
        for position in np.linspace(0, len(candidates) - 1, min(len(candidates), MAX_SWEEP_VALUES))
    ]
    allowed = np.clip(np.round(sampled) if parameter.is_integer else sampled, parameter.low, parameter.high)
    values = (*allowed.tolist(), parameter.default, current)
    return sorted({parameter.validate(value) for value in values if not isinstance(value, str)})
