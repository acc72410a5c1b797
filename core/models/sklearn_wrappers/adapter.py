"""An adapter for scikit-learn's classifiers, which need a design matrix and at least two classes."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.data.size import MAX_CATEGORIES, ProblemSize
from core.estimator import Classifier, predict_in_batches
from core.formatting import format_table
from core.memory import FLOAT_BYTES
from core.models.indicators import SPARSE_CELL_BYTES, Indicators, Scaling
from core.parameters import SEED

MODEL_SEED = replace(SEED, flag="-S")
MAX_BATCH_CELLS = 1_000_000
BATCH_SECONDS = 0.4  # of predictions, between two progress reports


class ScikitClassifier(Classifier):
    """The base of wrappers, which implement `_fit`. Imputation and scaling use the training rows only."""

    scaling: ClassVar[Scaling] = "numbers"
    min_cells_for_threads: ClassVar[float] = 25_000
    uses_weights: ClassVar[bool] = True

    def estimate_memory(self, size: ProblemSize) -> float:
        """Return the bytes of the design matrix for this `size`. A subclass adds what its algorithm needs."""
        return size.rows * (SPARSE_CELL_BYTES * size.columns + FLOAT_BYTES * size.terms)

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self.indicators_ = Indicators.fit(table, rows, self.scaling, MAX_CATEGORIES)
        self.class_proportions_ = self.class_weights_ / self.class_weights_.sum()
        can_learn = np.count_nonzero(self.class_proportions_) > 1 and self.indicators_.terms
        self.model_: Any = None
        if can_learn:
            self.model_ = self._fit(self._build_matrix(table, rows), labels[rows], table.get_weights(rows))

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        proba = np.tile(self.class_proportions_, (len(rows), 1))
        if self.model_ is not None:
            row_seconds = 1e-7 + self._estimate_prediction_seconds()
            batch_size = min(MAX_BATCH_CELLS // len(self.indicators_.terms), int(BATCH_SECONDS / row_seconds))
            proba[:, self.class_proportions_ > 0] = predict_in_batches(
                lambda batch: self._predict_matrix_proba(self._build_matrix(table, batch)), rows, batch_size
            )
        return proba

    def to_text(self) -> str:
        settings = [[parameter.label, str(getattr(self, parameter.name))] for parameter in self.parameters]
        heading = f"{type(self).__name__}, from scikit-learn, on {len(self.indicators_.terms)} inputs"
        return f"{heading}\n\n{format_table(settings)}"

    @abstractmethod
    def _fit(self, matrix: Any, labels: IntArray, weights: FloatArray | None) -> Any:
        """Return the fitted scikit-learn model, or None to predict the class proportions."""

    def _estimate_prediction_seconds(self) -> float:
        """Estimate the time that the fitted model takes to predict one row."""
        return 1e-9 * len(self.class_names_) * (50 + len(self.indicators_.terms))

    def _build_matrix(self, table: EncodedTable, rows: IntArray) -> Any:
        return self.indicators_.full_matrix(table, rows)

    def _predict_matrix_proba(self, matrix: Any) -> FloatArray:
        return self.model_.predict_proba(matrix)
