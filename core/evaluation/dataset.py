"""Attributes and a target, encoded once for all folds of all models."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import is_regressor
from sklearn.utils import _safe_indexing, indexable

from core.data.encoding import EncodedTable, FloatArray, IntArray, NumericTarget, Target, encode_table
from core.data.frames import is_tabular, to_attributes, to_frame
from core.data.weights import WEIGHT_COLUMN, drop_weights, insert_weights
from core.estimator import (
    Classifier,
    Estimator,
    Regressor,
    apply_sample_weight,
    prepare_class_target,
    prepare_numeric_target,
)
from core.evaluation.external import fit_external, predict_external
from core.evaluation.metrics import AnyScores, NumericScores, Scores


@dataclass(frozen=True, eq=False)
class EncodedDataset:
    """The attributes `X`, their encoding `table`, and the encoded `target`."""

    X: pd.DataFrame  # without the weight column; the weights are in `table`
    table: EncodedTable
    target: Target | NumericTarget
    external_X: Any = None  # X as the caller gave it, for an estimator that is not GlassMine's
    has_numbered_classes: bool = False  # the class names are numerals; an external estimator gets numbers

    @classmethod
    def from_data(cls, X: Any, y: Any, is_numeric: bool = False) -> Self:
        """Encode the attributes `X` and the target `y`: as numbers if `is_numeric`, or else as classes."""
        frame = to_attributes(X)
        target = prepare_numeric_target(frame, y) if is_numeric else prepare_class_target(frame, y)
        return cls(drop_weights(frame), encode_table(frame), target)

    @classmethod
    def for_model(cls, model: Any, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Encode `X`, `y` and `sample_weight` as `model` needs them.

        For an external estimator, `X` may also be a sparse matrix or a list, such as of documents.
        """
        if isinstance(model, Estimator):
            return cls.from_data(apply_sample_weight(to_attributes(X), sample_weight), y, is_regressor(model))
        (X,) = indexable(X)
        if is_tabular(X):
            frame = to_attributes(X, strict=False)
            X = drop_weights(to_frame(X, strict=False)) if WEIGHT_COLUMN in frame.columns else X
        else:
            frame = pd.DataFrame({"row": range(X.shape[0] if hasattr(X, "shape") else len(X))})
        frame = apply_sample_weight(frame, sample_weight)
        target = prepare_numeric_target(frame, y) if is_regressor(model) else prepare_class_target(frame, y)
        return cls(drop_weights(frame), encode_table(frame), target, external_X=X)

    def y(self, rows: IntArray) -> pd.Series:
        """Return the decoded target of `rows`."""
        if isinstance(self.target, NumericTarget):
            return pd.Series(self.target.numbers[rows], self.X.index[rows])
        classes = pd.Categorical.from_codes(self.target.labels[rows], self.target.classes)
        return pd.Series(classes, self.X.index[rows])

    def select_weighted_rows(self, rows: IntArray) -> pd.DataFrame:
        """Return `rows` of `X`, with their weight column."""
        return insert_weights(self.X.iloc[rows], self.table.get_weights(rows))

    def without_frame(self) -> Self:
        """Return a copy with an empty `X`, which GlassMine's own models do not read."""
        return replace(self, X=self.X.iloc[:0, :0].copy())

    def fit(self, model: Any, rows: IntArray) -> Any:
        """Return a copy of `model`, fitted on `rows`. GlassMine's own models reuse the encoding."""
        if isinstance(model, Classifier | Regressor):
            return copy(model).fit_rows(self.table, self.target, rows)  # type: ignore[arg-type]
        y = self.y(rows)
        if self.has_numbered_classes:
            y = y.cat.rename_categories(pd.to_numeric(y.cat.categories))
        return fit_external(model, self._select_external_rows(rows), y, self.table.get_weights(rows))

    def predict_rows(self, fitted: Any, rows: IntArray) -> tuple[FloatArray, IntArray | None]:
        """Return the probabilities or numbers that `fitted` predicts for `rows`.

        The second result is an external classifier's predicted class indices, and otherwise None.
        """
        if isinstance(fitted, Classifier):
            return fitted.proba_of_rows(self.table, rows), None
        if isinstance(fitted, Regressor):
            return fitted.predict_rows(self.table, rows), None
        if isinstance(self.target, NumericTarget):
            return np.ravel(fitted.predict(self._select_external_rows(rows))), None
        return predict_external(fitted, self._select_external_rows(rows), self.target.classes)

    def predict_outputs(self, fitted: Any, rows: IntArray) -> FloatArray:
        """Return the class probabilities or numbers that `fitted` predicts for `rows`."""
        return self.predict_rows(fitted, rows)[0]

    def score_rows(self, fitted: Any, rows: IntArray) -> AnyScores:
        """Return the scores of `fitted` on `rows`."""
        (outputs, labels), weights = self.predict_rows(fitted, rows), self.table.get_weights(rows)
        if isinstance(self.target, NumericTarget):
            return NumericScores(self.target.numbers[rows], outputs, weights=weights)
        return Scores(self.target.classes, self.target.labels[rows], outputs, weights=weights, labels=labels)

    def _select_external_rows(self, rows: IntArray) -> Any:
        return _safe_indexing(self.X if self.external_X is None else self.external_X, rows)
