"""Fitting and applying a scikit-learn estimator that is not one of GlassMine's, exactly as it is."""

import inspect
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from core.data.encoding import MISSING_CODE, FloatArray, IntArray
from core.errors import InputError


def fit_external(estimator: Any, X: Any, y: pd.Series, weights: FloatArray | None) -> Any:
    """Return a clone of `estimator`, fitted on `X` and `y`, with `weights` as `sample_weight` if given."""
    parameters = {} if weights is None else {_get_weight_parameter(estimator): weights}
    return clone(estimator).fit(X, y, **parameters)


def predict_external(fitted: Any, X: Any, classes: Sequence[Hashable]) -> tuple[FloatArray, IntArray]:
    """Probabilities in the order of `classes`, and the index in `classes` of each result of `predict`.

    Without `predict_proba`, the predicted class has probability 1, as for Weka's SMO.
    """
    predicted = _find_class_indices(fitted.predict(X), classes)
    proba = np.zeros((len(predicted), len(classes)))
    if hasattr(fitted, "predict_proba"):
        proba[:, _find_class_indices(fitted.classes_, classes)] = fitted.predict_proba(X)
    else:
        proba[np.arange(len(predicted)), predicted] = 1
    return proba, predicted


def _find_class_indices(labels: Any, classes: Sequence[Hashable]) -> IntArray:
    labels, names = pd.Index(np.ravel(labels)), pd.Index(classes)
    if labels.dtype.kind in "iuf" and names.dtype == "str":  # see EncodedDataset.has_numbered_classes
        numbers = pd.to_numeric(names, errors="coerce")
        names = names if numbers.hasnans else numbers
    indices = names.get_indexer(labels)
    if (indices == MISSING_CODE).any():
        raise InputError(
            f"The estimator predicts {labels[indices == MISSING_CODE].tolist()[0]!r}, "
            "which is not a class of the "
            "target. Use a classifier, or a regressor for a numeric target."
        )
    return indices.astype(np.int32)


def _get_weight_parameter(estimator: Any) -> str:
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return f"{name}__{_get_weight_parameter(last)}"
    parameters = inspect.signature(estimator.fit).parameters.values()
    if not any(p.name == "sample_weight" or p.kind is p.VAR_KEYWORD for p in parameters):
        raise InputError(
            f"The instances have weights, but {type(estimator).__name__}.fit takes no sample_weight. "
            "Use another estimator, or remove the weights."
        )
    return "sample_weight"
