"""ZeroR: baselines that ignore the attributes."""

import numpy as np
from sklearn.utils import Tags

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.estimator import Classifier, Regressor
from core.memory import FLOAT_BYTES


class ZeroR(Classifier):
    """Predicts the majority class. As in Weka, its probabilities are Laplace-smoothed class proportions."""

    uses_weights = True

    def estimate_memory(self, size: ProblemSize) -> float:
        return FLOAT_BYTES * size.rows

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        counts = self.class_weights_ + 1
        self.prior_ = counts / counts.sum()

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return np.tile(self.prior_, (len(rows), 1))

    def _smooths_empty_classes(self) -> bool:
        return True

    def to_text(self) -> str:
        return f"ZeroR predicts class value: {self.class_names_[self.prior_.argmax()]}\n"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


class MeanBaseline(Regressor):
    """ZeroR for a numeric target: always predicts the training mean."""

    uses_weights = True

    def estimate_memory(self, size: ProblemSize) -> float:
        return FLOAT_BYTES * size.rows

    def _learn(self, table: EncodedTable, numbers: FloatArray, rows: IntArray) -> None:
        self.mean_ = float(np.average(numbers[rows], weights=table.get_weights(rows)))

    def predict_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return np.full(len(rows), self.mean_)

    def to_text(self) -> str:
        return f"ZeroR predicts class value: {self.mean_}\n"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True
        return tags
