"""Removing attributes that are strongly associated with an earlier one."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE, FloatArray
from core.errors import InputError
from core.parameters import Number
from core.prepare.base import LearnedStep
from core.prepare.context import Context
from core.prepare.feature_scores import build_contingency_table, run_chi_square_test
from core.prepare.parameters import Columns
from core.progress import iterate_cancellably
from core.worker import run_cancellable

MAX_COLUMNS = 150  # the number of pairs is quadratic in it
MIN_ROWS = 5  # any two rows lie on a line
Pair = dict[str, Any]


class DropRedundant(LearnedStep):
    """Drops the second of each pair of `columns` whose association reaches `threshold`.

    Numeric pairs are scored by the absolute correlation, and nominal pairs by Cramér's V.
    """

    parameters = (
        Columns(help="The attributes to compare. By default, all but the target."),
        Number(
            name="threshold",
            label="Threshold",
            help="The absolute correlation or Cramér's V from which a pair is redundant. 1 is a "
            "perfect copy.",
            default=0.9,
            low=0.05,
            high=1,
            slider_values=(0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1),
        ),
    )
    chooses_columns = True

    def _learn(self, context: Context) -> None:
        table = context.table[list(self.settings_.columns)]
        if table.shape[1] > MAX_COLUMNS:
            raise InputError(
                f"{table.shape[1]:,} attributes make too many pairs. Choose up to {MAX_COLUMNS}."
            )
        pairs = [
            *_compute_correlations(table.select_dtypes("number")),
            *_compute_associations(table.select_dtypes("category")),
        ]
        self.dropped_: set[object] = set()
        for pair in pairs:
            is_close = np.round(pair["strength"], 12) >= self.settings_.threshold
            pair["is_dropped"] = bool(is_close and not self.dropped_ & {pair["first"], pair["second"]})
            if pair["is_dropped"]:
                self.dropped_.add(pair["second"])
        fields = ["first", "second", "strength", "correlation", "chi_square", "p_value", "is_dropped"]
        self.pairs_ = pd.DataFrame(pairs, columns=fields).set_index(["first", "second"])
        self.pairs_ = self.pairs_.sort_values("strength", ascending=False, kind="stable")

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.drop(columns=list(self.dropped_))

    def working(self) -> pd.DataFrame:
        headers = {"chi_square": "chi-square", "p_value": "p-value", "is_dropped": "second dropped"}
        return self.pairs_.rename(columns=headers)


def _compute_correlations(numbers: pd.DataFrame) -> Iterator[Pair]:
    seconds = 4e-9 * numbers.size * numbers.shape[1]
    matrix = run_cancellable(seconds, numbers.corr, "pearson", MIN_ROWS).to_numpy()
    for (row, first), (column, second) in combinations(enumerate(numbers.columns), 2):
        if not np.isnan(correlation := matrix[row, column]):
            yield {"first": first, "second": second, "strength": abs(correlation), "correlation": correlation}


def _compute_associations(nominal: pd.DataFrame) -> Iterator[Pair]:
    codes = {name: pd.factorize(values)[0] for name, values in nominal.items()}
    for first, second in iterate_cancellably(combinations(codes, 2)):
        if result := run_independence_test(codes[first], codes[second]):
            statistic, p_value, strength = result
            yield {
                "first": first,
                "second": second,
                "strength": strength,
                "chi_square": statistic,
                "p_value": p_value,
            }


def run_independence_test(
    first_codes: np.ndarray, second_codes: np.ndarray, weights: FloatArray | None = None
) -> tuple[float, float, float] | None:
    """Return `run_chi_square_test` of two nominal columns, over the rows that have both codes.

    With more cells than instances the result is None: an identifier would seem to copy every column.
    """
    is_complete = (first_codes != MISSING_CODE) & (second_codes != MISSING_CODE)
    weights = None if weights is None else weights[is_complete]
    (first, first_count), (second, second_count) = map(_renumber_codes, (first_codes, second_codes))
    instance_count = max(is_complete.sum(), 0 if weights is None else weights.sum())
    if instance_count < max(MIN_ROWS, first_count * second_count):
        return None
    return run_chi_square_test(build_contingency_table(first[is_complete], second[is_complete], weights))


def _renumber_codes(codes: np.ndarray) -> tuple[np.ndarray, int]:
    """Return `codes` numbered consecutively, without unused categories, and the number of categories."""
    is_used = np.bincount(codes - MISSING_CODE, minlength=1) > 0
    is_used[0] = False
    return (np.cumsum(is_used) - 1)[codes - MISSING_CODE], int(is_used.sum())
