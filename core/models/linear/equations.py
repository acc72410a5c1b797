"""Fitted linear equations in the original units, and their evaluation for one instance."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE, BoolArray, EncodedTable, FloatArray, IntArray
from core.models.indicators import Indicators, Term


@dataclass(frozen=True)
class Equations:
    """One weighted sum for each output: a class, or a numeric target."""

    outputs: tuple[Hashable, ...]
    indicators: Indicators
    weights: FloatArray  # [term, output], of the scaled terms
    offsets: FloatArray  # [output]
    reference: int | None = None  # the index of the reference class of log-odds

    @property
    def terms(self) -> tuple[Term, ...]:
        """The columns of the design matrix."""
        return self.indicators.terms

    @property
    def coefficients(self) -> FloatArray:
        """The change per unit of a numeric term, or for membership of a category, [term, output]."""
        return self.indicators.unscale_coefficients(self.weights, self.offsets)[0]

    @property
    def intercepts(self) -> FloatArray:
        """Each output's intercept, in the original units."""
        return self.indicators.unscale_coefficients(self.weights, self.offsets)[1]

    def table(self) -> pd.DataFrame:
        """Return the coefficients as a DataFrame indexed by term, with the intercepts last."""
        names = [*(term.name for term in self.terms), "Intercept"]
        return pd.DataFrame(np.vstack([self.coefficients, self.intercepts]), names, list(self.outputs))

    def odds_ratios(self) -> pd.DataFrame:
        """Return exp(coefficient) for each term of log-odds. Separated classes can make it infinite."""
        with np.errstate(over="ignore"):
            return self.table().iloc[:-1].apply(np.exp)

    def compute_sums(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        """Return the weighted sums, [row, output], of `rows` of `table`."""
        return self.indicators.to_sparse_matrix(table, rows) @ self.weights + self.offsets

    def explain_instance(self, instance: EncodedTable, predictions: FloatArray) -> WeightedSum:
        """Return the terms of the one-row table `instance`, together with the model's `predictions`."""
        centres, spreads = self.indicators.scales
        values = self.indicators.full_matrix(instance, instance.get_all_rows())[0] * spreads + centres
        # Unscaling introduces rounding error, so non-missing numbers are copied from the instance.
        numbers = {
            column.name: instance.numbers(index, instance.get_all_rows())[0]
            for index, column in enumerate(instance.columns)
        }
        for index, term in enumerate(self.terms):
            if term.category is not None:
                values[index] = round(values[index])
            elif not np.isnan(number := numbers[term.column.name]):
                values[index] = number
        is_missing = {
            column.name: code == MISSING_CODE
            for column, code in zip(instance.columns, instance.cells.codes[:, 0], strict=True)
        }
        is_imputed = np.array([is_missing[term.column.name] for term in self.terms], bool)
        return WeightedSum(self, values, is_imputed, predictions)


@dataclass(frozen=True)
class WeightedSum:
    """The explanation of one linear prediction: the instance's terms, their sums and the result."""

    equations: Equations
    values: FloatArray  # [term]: a number in its original units, or 1 or 0 for a category
    is_imputed: BoolArray  # [term]: whether the value was imputed with the mean or the mode
    predictions: FloatArray  # [output]: a classifier's probabilities, or a regressor's prediction

    @property
    def contributions(self) -> FloatArray:
        """Each term's value times its coefficient, [term, output]."""
        return self.values[:, np.newaxis] * self.equations.coefficients

    @property
    def totals(self) -> FloatArray:
        """Each output's intercept plus its contributions."""
        return self.equations.intercepts + self.contributions.sum(axis=0)
