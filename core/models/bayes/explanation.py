"""The explanation of a Bayesian prediction. Arrays over classes are in the order of `Breakdown.classes`."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.data.encoding import BoolArray, Column, FloatArray, encode_table
from core.models.bayes.kernel_density import KernelDensities
from core.models.bayes.likelihoods import Bins, Frequencies, NormalDensities

Likelihood = Frequencies | NormalDensities | KernelDensities  # Bins are Frequencies


@dataclass(frozen=True)
class CountedRows:
    """Masks over the training table. Before smoothing, a likelihood is the ratio of their weights."""

    denominator: BoolArray
    numerator: BoolArray  # for a density, the same rows as `denominator`


@dataclass(frozen=True)
class Factor:
    """One attribute's likelihoods in a prediction."""

    column: Column
    value: float  # a number or a category's code; NaN if missing
    model: Likelihood
    likelihoods: FloatArray | None  # for each class; None if the column is skipped
    parent: Factor | None = None  # in a network: only rows with the parent's value are counted
    imputed_index: int | None = None  # in a network: the category or bin that replaces missing values

    @property
    def value_index(self) -> int | None:
        """The index of `value` in `model.counts`; None for a density or a skipped attribute."""
        if self.likelihoods is None or not isinstance(self.model, Frequencies):
            return None
        return int(self._find_value_indices(np.array([self.value]))[0])

    @property
    def rules_out(self) -> BoolArray:
        """A mask of the classes whose likelihood is 0."""
        n_classes = len(self.model.counts.T if isinstance(self.model, Frequencies) else self.model.n_rows)
        return np.zeros(n_classes, bool) if self.likelihoods is None else self.likelihoods == 0

    def with_value_index(self, value_index: int) -> Factor:
        """Return the factor of an instance whose category or bin is `value_index`."""
        assert isinstance(self.model, Frequencies)
        value = (
            np.append(self.model.cuts, np.inf)[value_index] if isinstance(self.model, Bins) else value_index
        )
        return replace(self, value=float(value), likelihoods=self.model.compute_probabilities()[value_index])

    def curves(self, n_points: int = 200) -> tuple[FloatArray, FloatArray]:
        """Return ascending values and their densities, [value, class], for a plot. Empty for frequencies.

        The values are `n_points` evenly spaced ones, the instance's value, and those that resolve each peak.
        """
        if isinstance(self.model, Frequencies):
            return np.empty(0), np.empty((0, len(self.rules_out)))
        points = np.append(self.model.get_plot_points(), self.value)
        points = points[~np.isnan(points)]
        values = (
            np.union1d(points, np.linspace(points.min(), points.max(), n_points)) if len(points) else points
        )
        return values, self.model.compute_density(values)

    def counted_rows(self, X: pd.DataFrame, y: pd.Series, label: Hashable) -> CountedRows:
        """Return the rows counted for the class `label`. `X` and `y` are the model's training set."""
        value_indices = self._read_value_indices(X)
        denominator = np.asarray(pd.Series(y).isin([label])) & ~np.isnan(value_indices)
        if self.parent:
            denominator &= self.parent._read_value_indices(X) == self.parent.value_index
        return CountedRows(
            denominator,
            denominator & (value_indices == self.value_index)
            if isinstance(self.model, Frequencies)
            else denominator,
        )

    def _read_value_indices(self, X: pd.DataFrame) -> FloatArray:
        table = encode_table(X.rename(columns=str)[[self.column.name]], like=[self.column])
        return self._find_value_indices(table.numbers(0, table.get_all_rows()))

    def _find_value_indices(self, values: FloatArray) -> FloatArray:
        value_indices = np.full(
            len(values), np.nan if self.imputed_index is None else float(self.imputed_index)
        )
        is_present = ~np.isnan(values)
        value_indices[is_present] = (
            self.model.find_value_indices(values[is_present]) if isinstance(self.model, Frequencies) else 0
        )
        return value_indices


@dataclass(frozen=True)
class Breakdown:
    """The priors, one factor per attribute, and their products for one instance."""

    classes: tuple[Hashable, ...]
    class_frequencies: Frequencies  # the training set's class counts, [class, 1]
    priors: FloatArray  # the class proportions, or the custom priors
    factors: tuple[Factor, ...]
    log_products: FloatArray  # log(prior × likelihoods)
    has_custom_priors: bool = False

    @property
    def posterior(self) -> FloatArray:
        """P(class | instance) for each class."""
        return compute_posterior(self.log_products[np.newaxis], self.priors)[0]

    @property
    def ranked(self) -> list[int]:
        """The class indices by descending posterior. Log products order posteriors that round to 0."""
        return np.lexsort((-self.log_products.round(9), -self.posterior.round(12))).tolist()

    @property
    def log_likelihoods(self) -> FloatArray:
        """log P(value | class), [factor, class], with 0 for a skipped attribute."""
        skipped = np.ones(len(self.classes))
        with np.errstate(divide="ignore"):
            return np.log(
                [skipped if factor.likelihoods is None else factor.likelihoods for factor in self.factors]
            )

    @property
    def has_rows(self) -> BoolArray:
        """A mask of the classes that have training rows."""
        return self.class_frequencies.counts[:, 0] > 0

    @property
    def ruled_out(self) -> BoolArray:
        """A mask of the classes whose product is exactly 0. `Factor.rules_out` identifies the cause."""
        return np.isneginf(self.log_products)

    @property
    def all_ruled_out(self) -> bool:
        """Whether every product is 0, in which case `compute_posterior` equals `priors`."""
        return bool(self.ruled_out.all())


def compute_posterior(joint_log_likelihood: FloatArray, priors: FloatArray) -> FloatArray:
    """Apply Bayes's rule: exponentiate `joint_log_likelihood`, [row, class], and normalise each row.

    A row in which every class has probability 0 gets the `priors`.
    """
    maximum = joint_log_likelihood.max(axis=1, keepdims=True)
    all_ruled_out = np.isneginf(maximum)
    products = np.exp(joint_log_likelihood - np.where(all_ruled_out, 0, maximum))
    products[all_ruled_out[:, 0]] = priors  # the posterior is 0/0, so fall back to the prior
    return products / products.sum(axis=1, keepdims=True)
