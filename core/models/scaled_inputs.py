"""The dense inputs of SMO and MultilayerPerceptron, which scale indicators as they scale numbers."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.data.size import MAX_CATEGORIES
from core.models.indicators import Term
from core.progress import iterate_cancellably

# "range": to [0, 1]. "symmetric": to [−1, 1]. "standard": to mean 0 and variance 1. "none": unscaled.
InputScaling = Literal["range", "symmetric", "standard", "none"]


@dataclass(frozen=True)
class ScaledInputs:
    """An encoder with a term per numeric or binary column, and per declared category of any other column."""

    terms: tuple[Term, ...]
    starts: IntArray  # column c has terms[starts[c]:starts[c + 1]]
    imputed_values: FloatArray  # [column]: replaces a missing value; NaN sets the column's inputs to 0

    @classmethod
    def fit(cls, table: EncodedTable, rows: IntArray, scaling: InputScaling, imputes: bool) -> Self:
        """Learn the `scaling` from `rows` of `table`, and each column's mean or mode if `imputes`."""
        terms: list[Term] = []
        starts, imputed_values = [0], []
        for index, column in enumerate(iterate_cancellably(table.columns)):
            values = table.get_code_values(index)
            code_counts = np.bincount(
                table.cells.codes[index, rows] + 1, table.get_weights(rows), len(values) + 1
            )
            missing_count, counts = code_counts[0], code_counts[1:].astype(float)
            imputed_value = np.nan
            if imputes and counts.any():
                if column.is_nominal:
                    imputed_value = mode = int(counts.argmax())
                    counts[mode] += missing_count
                else:
                    imputed_value = values @ (counts / counts.sum())
            if column.is_nominal:
                for category in _select_categories(counts):
                    indicator_counts = np.array([np.delete(counts, category).sum(), counts[category]])
                    scale = _fit_scale(np.arange(2.0), indicator_counts, 0, scaling)
                    terms.append(Term(column, category, *scale))
            else:
                terms.append(Term(column, None, *_fit_scale(values, counts, missing_count, scaling)))
            starts.append(len(terms))
            imputed_values.append(imputed_value)
        return cls(tuple(terms), np.array(starts, np.int32), np.array(imputed_values, float))

    def full_matrix(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        """Return the scaled inputs, [row, term], of `rows` of `table`."""
        matrix = np.empty((len(rows), len(self.terms)))
        for index, column in enumerate(iterate_cancellably(table.columns)):
            span = slice(*self.starts[index : index + 2])
            terms, numbers = self.terms[span], table.numbers(index, rows)
            numbers[np.isnan(numbers)] = self.imputed_values[index]
            values = numbers[:, np.newaxis]
            if column.is_nominal:
                values = values == [term.category for term in terms]
            matrix[:, span] = (values - [term.centre for term in terms]) / [term.spread for term in terms]
            matrix[np.isnan(numbers), span] = 0
        return matrix


def _select_categories(counts: FloatArray) -> list[int]:
    if len(counts) == 2:
        return [1]
    return np.sort(np.argsort(-counts, kind="stable")[:MAX_CATEGORIES]).tolist()


def _fit_scale(
    values: FloatArray, counts: FloatArray, missing_count: float, scaling: InputScaling
) -> tuple[float, float]:
    """Return the centre and spread of the sorted `values`. `missing_count` more values are at their mean."""
    values, counts = values[counts > 0], counts[counts > 0]
    if scaling == "none" or not len(values):
        return 0.0, 1.0
    low, high = float(values[0]), float(values[-1])
    if low == high:  # an infinite spread maps every value to 0
        return low, np.inf if scaling == "range" else 1.0
    if scaling == "range":
        return low, high - low
    if scaling == "symmetric":
        return low / 2 + high / 2, high / 2 - low / 2
    mean, total_weight = float(values @ (counts / counts.sum())), counts.sum() + missing_count
    divisor = total_weight - 1 if total_weight >= 2 else total_weight
    return mean, (high - low) * float(np.sqrt(np.square((values - mean) / (high - low)) @ counts / divisor))
