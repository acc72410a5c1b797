"""Smoothing noisy numbers (Han, Kamber and Pei, Data Mining, section 3.2.2)."""

from itertools import compress
from typing import ClassVar

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from core.data.encoding import FloatArray
from core.errors import InputError
from core.parameters import Settings, make_choice
from core.prepare.base import LearnedStep
from core.prepare.binning import assign_bins, find_equal_frequency_cuts
from core.prepare.context import Context, MissingColumnError
from core.prepare.dataframe_utils import assign_numeric_matrix, get_numeric_matrix
from core.prepare.discretise import BINS, NUMERIC_COLUMNS
from core.prepare.parameters import Column, Columns
from core.progress import iterate_cancellably
from core.worker import run_cancellable


class SmoothByBins(LearnedStep):
    """Replaces each value of `columns` with the statistic `method` of its equal-frequency bin, of `bins`."""

    parameters = (
        make_choice(
            "method",
            "Replace a value with",
            "The sorted values are divided into bins of equal frequency.",
            {"mean": "Its bin's mean", "median": "Its bin's median", "boundary": "Its bin's nearer boundary"},
        ),
        NUMERIC_COLUMNS,
        BINS,
    )

    def _learn(self, context: Context) -> None:
        self.cuts_, self.bins_ = {}, {}
        names = self.settings_.columns
        for name, numbers in zip(
            iterate_cancellably(names), get_numeric_matrix(context.table, names).T, strict=True
        ):
            if len(sorted_values := np.sort(numbers[~np.isnan(numbers)])):
                self.cuts_[name] = find_equal_frequency_cuts(sorted_values, self.settings_.bins)
                self.bins_[name] = _summarise_bins(sorted_values, self.cuts_[name])

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        names = list(self.cuts_)
        smoothed = list(
            map(
                self._smooth_column,
                get_numeric_matrix(table, names).T,
                iterate_cancellably(names),
                strict=True,
            )
        )
        return assign_numeric_matrix(table, names, np.array(smoothed).T)

    def _smooth_column(self, numbers: FloatArray, name: str) -> FloatArray:
        codes = assign_bins(numbers, self.cuts_[name])
        _, low, high, mean, median = self.bins_[name].T
        if self.settings_.method == "boundary":
            smoothed = np.where(numbers - low[codes] <= high[codes] - numbers, low[codes], high[codes])
        else:
            smoothed = (mean if self.settings_.method == "mean" else median)[codes]
        return np.where(np.isnan(numbers), np.nan, smoothed)

    def working(self) -> pd.DataFrame | None:
        headings = ["count", "min", "max", "mean", "median"]
        tables = {
            name: pd.DataFrame(bins, range(1, len(bins) + 1), headings) for name, bins in self.bins_.items()
        }
        return pd.concat(tables, names=["attribute", "bin"]) if tables else None


def _summarise_bins(sorted_values: FloatArray, cuts: FloatArray) -> FloatArray:
    """Return the count, minimum, maximum, mean and median of each bin of `sorted_values` between `cuts`."""
    edges = np.array([0, *np.searchsorted(sorted_values, cuts, side="right"), len(sorted_values)])
    starts, ends = edges[:-1], edges[1:]
    means = np.add.reduceat(sorted_values, starts) / (ends - starts)
    medians = (sorted_values[(starts + ends - 1) // 2] + sorted_values[(starts + ends) // 2]) / 2
    return np.array([ends - starts, sorted_values[starts], sorted_values[ends - 1], means, medians]).T


def _suggest_predictors(context: Context, settings: Settings) -> tuple[str, ...]:
    """Suggest the other numeric attributes that have at least 90% as many values as the most complete."""
    others = [name for name in context.columns("numeric") if name != settings["column"]]
    has_value = context.column(settings["column"]).notna().to_numpy()
    value_counts = (~np.isnan(get_numeric_matrix(context.table, others)))[has_value].sum(axis=0)
    return tuple(compress(others, value_counts >= 0.9 * value_counts.max(initial=0)))


class SmoothByRegression(LearnedStep):
    """Replaces `column` with its least-squares fit on `predictors`. Incomplete rows are unchanged."""

    parameters = (
        Column(
            name="column", label="Attribute", help="Its values move onto the fitted line.", kind="numeric"
        ),
        Columns(
            name="predictors",
            label="Predictors",
            help="By default, the other numeric attributes, except those with many missing values.",
            suggest=_suggest_predictors,
            kind="numeric",
        ),
    )

    reset_by: ClassVar = {"predictors": "column"}

    def _learn(self, context: Context) -> None:
        name, predictors = self.settings_.column, list(self.settings_.predictors)
        if name in predictors:
            raise InputError(f"'{name}' cannot predict itself. Take it off the predictors.")
        if not predictors:
            raise MissingColumnError(
                "Regression needs a second numeric attribute. Smooth by binning instead."
            )
        numbers = get_numeric_matrix(context.table, [name, *predictors])
        complete = numbers.T.compress(~np.isnan(numbers).any(axis=1), axis=1).T  # kept column by column
        if len(complete) < 2:
            raise InputError(
                "Fewer than two instances have all these values. Choose fewer predictors, or impute first."
            )
        seconds = complete.size * (2e-8 + 3e-10 * len(predictors))
        regression = run_cancellable(
            seconds, LinearRegression(copy_X=False).fit, complete[:, 1:], complete[:, 0]
        )
        self.slopes_, self.intercept_ = pd.Series(regression.coef_, index=predictors), regression.intercept_

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        name = self.settings_.column
        numbers = table[name].to_numpy()
        fitted = (
            get_numeric_matrix(table, self.settings_.predictors) @ self.slopes_.to_numpy() + self.intercept_
        )
        smoothed = np.where(np.isnan(numbers) | np.isnan(fitted), numbers, fitted)
        return assign_numeric_matrix(table, [name], smoothed[:, None])

    def working(self) -> pd.DataFrame:
        return pd.concat([pd.Series({"(intercept)": self.intercept_}), self.slopes_]).to_frame("coefficient")
