"""Which models are trees, and how a tree's scores change with its size."""

from dataclasses import dataclass

from core.evaluation.metrics import AnyScores, Scores
from core.models.catalogue import MODELS, REGRESSORS
from core.progress import progress_section
from core.setup import ModelSetup, list_comparable_kinds
from core.study.evaluator import cross_validate_model, fit_model, score_training_set
from core.study.study import Study
from core.trees.base import TreeModel
from core.trees.boosted import BoostedTrees
from core.trees.rule_set import RuleSet

TreeBasedModel = TreeModel | BoostedTrees | RuleSet


@dataclass(frozen=True)
class TreeScore:
    """One point of an overfitting curve. Both scores are `get_tree_metric`."""

    setting: str
    n_leaves: int
    training_score: float
    validation_score: float


@dataclass(frozen=True)
class OverfittingCurve:
    """The scores of a tree model at each value of the parameter that controls its size."""

    points: list[TreeScore]
    current: TreeScore  # with the model's own settings
    best: TreeScore  # the smallest tree among `points` with the best validation score
    is_grouped: bool  # whether duplicate rows share a fold, at every point


def list_tree_kinds(is_numeric: bool) -> list[str]:
    """Return the catalogue keys of the tree-based regressors if `is_numeric`, or else classifiers."""
    specs = REGRESSORS if is_numeric else MODELS
    kinds = list_comparable_kinds(is_numeric)
    return [kind for kind in kinds if issubclass(specs[kind].estimator, TreeBasedModel)]


def get_tree_metric(scores: AnyScores) -> float:
    """Return the accuracy of `scores` or, as a regression tree minimises squared error, the RMSE."""
    return scores.accuracy if isinstance(scores, Scores) else scores.root_mean_squared_error


def compute_overfitting_curve(study: Study, model: ModelSetup) -> OverfittingCurve:
    """Fit and cross-validate the tree-based `model` on `study` at each value of its size parameter."""
    variants = [*_list_size_variants(model).items(), ("", model)]
    scores: dict[bool, list[TreeScore]] = {False: [], True: []}
    is_grouped = False
    for index, (setting, variant) in enumerate(variants):
        with progress_section(index, len(variants)):
            result = cross_validate_model(study, variant)
            leaf_count = fit_model(study, variant).n_leaves
            training_score = get_tree_metric(score_training_set(study, variant))
        is_grouped = is_grouped or result.splits.is_grouped
        for grouping, points in scores.items():  # the predictions of all variants would be too large to keep
            validation_score = get_tree_metric(result.on_splits(grouping))
            points.append(TreeScore(setting, leaf_count, training_score, validation_score))
    *points, current = scores[is_grouped]
    sign = 1 if study.is_numeric else -1
    best = min(points, key=lambda point: (sign * point.validation_score, point.n_leaves))
    return OverfittingCurve(points, current, best, is_grouped)


def _list_size_variants(model: ModelSetup) -> dict[str, ModelSetup]:
    sweep = model.spec.estimator.sweep
    parameter = sweep.parameter
    variants = {
        f"{parameter.label} {value:g}": model.with_settings(**sweep.fixed, **{parameter.name: value})
        for value in sweep.values
    }
    if any(parameter.name == "pruned" for parameter in model.parameters):
        variants["Unpruned"] = model.with_settings(pruned=False)
    return variants
