"""Stratified k-fold cross-validation of one model."""

from typing import Any

from core.data.frames import is_tabular
from core.estimator import select_for_target
from core.evaluation.dataset import EncodedDataset
from core.evaluation.folds import FOLDS, SEED
from core.evaluation.result_diagnostics import add_diagnostics
from core.evaluation.results import AnyEvaluation
from core.evaluation.split_evaluator import SplitEvaluator
from core.evaluation.splits import create_k_fold_splits


def cross_validate(
    model: Any,
    X: Any,
    y: Any,
    folds: int = FOLDS.default,
    seed: int = SEED.default,
    *,
    sample_weight: Any = None,
) -> AnyEvaluation:
    """Evaluate a model on Weka's stratified folds.

    Parameters
    ----------
    model : estimator
        One of GlassMine's models, or any scikit-learn classifier or regressor. It is copied, not fitted.
    X : DataFrame or array-like
        The attributes, with one row for each instance.
    y : array-like
        The target. Rows where it is missing are neither trained on nor scored.
    folds : int
        The number of folds.
    seed : int
        The seed of the shuffle. It gives the same folds as in Weka.
    sample_weight : array-like, optional
        Instance weights for training and scoring. By default, the weight column of `X`, if it has one.

    Returns
    -------
    Evaluation or NumericEvaluation
        The pooled predictions and their metrics, for a classifier or a regressor respectively.
    """
    model = select_for_target(model, y)
    dataset = EncodedDataset.for_model(model, X, y, sample_weight)
    result = cross_validate_encoded(model, dataset, folds, seed)
    has_attributes = dataset.external_X is None or is_tabular(X)
    return add_diagnostics(result, dataset, X, y) if has_attributes else result


def cross_validate_encoded(model: Any, dataset: EncodedDataset, folds: int, seed: int) -> AnyEvaluation:
    """Cross-validate `model` on the encoded `dataset` with `folds` and `seed`, without diagnostics."""
    return SplitEvaluator(dataset, dataset, create_k_fold_splits(dataset.target, folds, seed)).evaluate(model)
