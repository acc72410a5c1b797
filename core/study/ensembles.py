"""Which models are ensembles, and the cached results that explain a fitted one."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

import numpy as np

from core.data.encoding import FloatArray, IntArray, Target
from core.ensembles.base import AnyTarget, Combination, Ensemble, IteratedEnsemble
from core.estimator import find_most_probable
from core.evaluation.parallel import run_concurrently
from core.evaluation.splits import Validation
from core.models.catalogue import MODELS, REGRESSORS
from core.models.ensembles.stacking import Stacking, StackingRegressor
from core.setup import ModelSetup
from core.setup.ensemble_settings import ENSEMBLE
from core.study.cache import cached
from core.study.evaluator import (
    check_model_supports_target,
    create_split_evaluator,
    evaluate_model,
    fit_model,
)
from core.study.instance import Instance
from core.study.study import Study
from core.trees.explaining.explanation import TreeExplanation

_DEFAULT_KINDS = ("RandomForest", "RandomForestRegressor")


@dataclass(frozen=True)
class EnsembleScores:
    """Cross-validated accuracies, or for a numeric target RMSEs, from one fit for each fold."""

    # Of the first 1, 2, ... members. Vote and Stacking have one entry, for all members.
    stages: FloatArray
    members: FloatArray  # of each member alone, over the folds that have it
    is_grouped: bool  # whether duplicate rows share a fold


def list_ensemble_kinds(is_numeric: bool) -> list[str]:
    """Return the catalogue keys of the ensembles for a target that `is_numeric` or not, the forest first."""
    kinds = REGRESSORS if is_numeric else MODELS
    keys = [key for key, kind in kinds.items() if issubclass(kind.estimator, Ensemble)]
    return sorted(keys, key=lambda key: (key not in _DEFAULT_KINDS, key == "BoostedTrees"))


def get_selected_ensemble(study: Study) -> ModelSetup:
    """Return the ensemble that the Setup of `study` selects, or the forest if it does not suit the target."""
    kinds, kind = list_ensemble_kinds(study.is_numeric), study.setup.get_setting(ENSEMBLE)
    return study.setup.model(kind if kind in kinds else kinds[0])


def fit_ensemble(study: Study, model: ModelSetup) -> Ensemble:
    """Return the ensemble `model`, fitted on `study`."""
    return cast(Ensemble, fit_model(study, model))


def list_fitted_models(ensemble: Ensemble) -> list[Any]:
    """Return the members of `ensemble`, followed by its meta model if it has one."""
    has_meta = isinstance(ensemble, Stacking | StackingRegressor)
    return [*ensemble.members_, *([cast(Stacking, ensemble).meta_] if has_meta else [])]


@cached
def explain_member(study: Study, model: ModelSetup, index: int) -> TreeExplanation:
    """Return the explanation of the tree at `index` of `list_fitted_models`."""
    return list_fitted_models(fit_ensemble(study, model))[index].explain()


@cached
def format_member(study: Study, model: ModelSetup, index: int | None) -> str:
    """Return the text of the model at `index` of `list_fitted_models`, or of the whole ensemble for None."""
    ensemble = fit_ensemble(study, model)
    return (ensemble if index is None else list_fitted_models(ensemble)[index]).to_text()


@cached
def explain_vote(study: Study, model: ModelSetup, instance: Instance) -> Combination:
    """Return how the ensemble `model`, fitted on `study`, combines its members' outputs for `instance`."""
    ensemble = fit_ensemble(study, model)
    return ensemble.explain_combination(ensemble.encode(instance.frame()), 0)


@cached
def score_ensemble(study: Study, model: ModelSetup, validation: Validation) -> EnsembleScores:
    """Return the scores of the ensemble `model` and of its parts, under `validation`.

    If `study` has duplicate rows, the splits are those that `evaluate_model` selects.
    """
    check_model_supports_target(study, model)
    is_grouped = bool(study.copies) and evaluate_model(study, model, validation).splits.is_grouped
    evaluator, estimator = (
        create_split_evaluator(study, replace(validation, is_grouped=is_grouped)),
        model.build(),
    )
    is_iterated = isinstance(estimator, IteratedEnsemble)
    member_count = estimator.member_limit if is_iterated else len(estimator.create_members())
    split_count = evaluator.splits.n_splits
    stage_losses = np.zeros((split_count, member_count if is_iterated else 1))
    member_losses, member_weights = np.zeros((2, split_count, member_count))

    def score_split(split: int) -> None:
        fold = evaluator.get_model_fold(estimator, split)
        ensemble, table, rows = (
            fold.training.fit(estimator, fold.training_rows),
            fold.testing.table,
            fold.testing_rows,
        )
        test_rows = evaluator.splits.rows[evaluator.splits.get_test_indices(split)]
        weights = evaluator.testing.table.fill_weights(test_rows)
        sum_losses = partial(_sum_losses, evaluator.testing.target, test_rows, weights)
        stages = (
            ensemble.predict_stages(table, rows) if is_iterated else [ensemble.predict_outputs(table, rows)]
        )
        for index, outputs in enumerate(stages):
            stage_losses[split, index:] = sum_losses(outputs)  # boosting that has stopped stays as it is
        for index, outputs in enumerate(ensemble.predict_members(table, rows)):
            member_losses[split, index], member_weights[split, index] = sum_losses(outputs), weights.sum()

    run_concurrently(
        [partial(score_split, split) for split in range(split_count)], evaluator.count_threads(estimator)
    )
    weights = member_weights.sum(axis=0)
    mean_losses = (
        stage_losses.sum(axis=0) / weights[0],
        member_losses.sum(axis=0)[weights > 0] / weights[weights > 0],
    )
    stages, members = (np.sqrt(losses) if study.is_numeric else 1 - losses for losses in mean_losses)
    return EnsembleScores(stages, members, is_grouped)


def _sum_losses(target: AnyTarget, rows: IntArray, weights: FloatArray, outputs: FloatArray) -> float:
    """Return the weighted 0-1 losses, or squared errors, of `outputs` for `rows` of `target`."""
    if isinstance(target, Target):
        return float(weights @ (find_most_probable(outputs) != target.labels[rows]))
    return float(weights @ np.square(outputs[:, 0] - target.numbers[rows]))
