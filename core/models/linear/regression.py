"""Linear regression: for a numeric target, and for classes with one equation each."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.estimator import Classifier, Regressor
from core.formatting import format_table
from core.models.linear.equations import Equations, WeightedSum
from core.models.linear.least_squares import LeastSquares, estimate_least_squares_memory
from core.models.linear.logistic import RIDGE as LOGISTIC_RIDGE
from core.parameters import Choice, Option

RIDGE = replace(LOGISTIC_RIDGE, is_primary=False)
SELECTION = Choice(
    name="selection",
    label="Terms to keep",
    help="Weka drops the weakest terms for as long as that improves Akaike's criterion. Textbooks keep all.",
    default="m5",
    options=(Option("m5", "the useful ones", "-S 0"), Option("all", "all", "-S 1")),
    is_primary=True,
)


class LinearRegression(Regressor):
    """Least squares regression on a weighted sum of the attributes.

    Parameters
    ----------
    selection : {"m5", "all"}, default="m5"
        Drop the weakest terms while Akaike's information criterion improves, or use all terms.
    ridge : float, default=1e-8
        The penalty on the squares of the standardised coefficients.
    """

    parameters = (SELECTION, RIDGE)
    uses_weights = True

    def __init__(self, selection: str = SELECTION.default, ridge: float = RIDGE.default) -> None:
        self.selection = selection
        self.ridge = ridge

    def estimate_memory(self, size: ProblemSize) -> float:
        return estimate_least_squares_memory(size)

    def _learn(self, table: EncodedTable, numbers: FloatArray, rows: IntArray) -> None:
        normal_equations = LeastSquares.from_table(table, rows, numbers[rows, np.newaxis], self.ridge)
        selected = (
            normal_equations.select_terms()
            if self.selection == "m5"
            else np.arange(len(normal_equations.indicators.terms))
        )
        self.support_ = np.isin(np.arange(len(normal_equations.indicators.terms)), selected)
        self.equations_ = Equations(
            ("target",), normal_equations.indicators, *normal_equations.solve(selected)
        )

    def predict_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self.equations_.compute_sums(table, rows)[:, 0]

    def equations(self) -> Equations:
        """Return the fitted equation. A dropped term has the coefficient 0, and is False in `support_`."""
        return self.equations_

    def explain(self, case: pd.DataFrame) -> WeightedSum:
        """Explain the prediction for the first row of `case`."""
        table = self.encode(case.iloc[:1])
        return self.equations_.explain_instance(table, self.predict_rows(table, table.get_all_rows()))

    def to_text(self) -> str:
        *terms, (_, intercept) = self.equations_.table()[np.append(self.support_, True)].itertuples()
        lines = [["", coefficient, "*", name, "+"] for name, coefficient in terms]
        return "Linear Regression Model\n\ntarget =\n\n" + format_table([*lines, ["", intercept]])


class MultiResponse(Classifier):
    """Fits each class's 0/1 indicator by least squares, and predicts the class of the largest output.

    The outputs sum to 1, but are not probabilities: they can be below 0 or above 1.

    Parameters
    ----------
    ridge : float, default=1e-8
        The penalty on the squares of the standardised coefficients.
    """

    parameters = (RIDGE,)
    uses_weights = True

    def __init__(self, ridge: float = RIDGE.default) -> None:
        self.ridge = ridge

    def estimate_memory(self, size: ProblemSize) -> float:
        return estimate_least_squares_memory(size)

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        memberships = labels[rows, np.newaxis] == np.arange(len(self.class_names_))
        normal_equations = LeastSquares.from_table(table, rows, memberships, self.ridge)
        self.equations_ = Equations(self.class_names_, normal_equations.indicators, *normal_equations.solve())

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        clipped = np.maximum(self.equations_.compute_sums(table, rows), 0)
        return clipped / clipped.sum(axis=1, keepdims=True)

    def raw_outputs(self, X: pd.DataFrame) -> FloatArray:
        """Return the unclipped outputs for `X`, [row, class], in the order of `class_names_`."""
        table = self.encode(X)
        return self.equations_.compute_sums(table, table.get_all_rows())

    def equations(self) -> Equations:
        """Return the fitted equation of each class."""
        return self.equations_

    def explain(self, case: pd.DataFrame) -> WeightedSum:
        """Explain the prediction for the first row of `case`. Its `totals` are the raw outputs."""
        table = self.encode(case.iloc[:1])
        return self.equations_.explain_instance(table, self.proba_of_rows(table, table.get_all_rows())[0])

    def to_text(self) -> str:
        rows = [["Variable", *self.class_names_], *self.equations_.table().itertuples()]
        return "Multi-response linear regression\n\n" + format_table(rows)
