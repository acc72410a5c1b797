"""Comparing models over several datasets by Friedman's test (Demšar, 2006)."""

from dataclasses import dataclass
from functools import cache, cached_property
from math import inf, sqrt

import numpy as np
from scipy.stats import chi2, rankdata, studentized_range

from core.data.encoding import FloatArray
from core.evaluation.significance import SIGNIFICANCE_LEVEL


@dataclass(frozen=True, eq=False)
class Ranking:
    """The ranks of models by their `losses`, and the tests on those ranks."""

    losses: FloatArray  # [dataset, model]; at least two of each

    @cached_property
    def ranks(self) -> FloatArray:
        """[dataset, model]: 1 for the lowest loss. Tied models get the mean of their ranks."""
        return rankdata(self.losses, axis=1)

    @property
    def mean_ranks(self) -> FloatArray:
        return self.ranks.mean(axis=0)

    @property
    def wins(self) -> np.ndarray:
        """[a, b]: the number of datasets on which model a has a lower loss than model b."""
        return (self.ranks[:, :, None] < self.ranks[:, None, :]).sum(axis=0)

    @property
    def statistic(self) -> float:
        """Friedman's chi-square, corrected for ties. Unlike SciPy's, it accepts two models."""
        n_models = self.ranks.shape[1]
        centred = self.ranks - (n_models + 1) / 2
        sum_of_squares = np.square(centred).sum()
        return (
            float((n_models - 1) * np.square(centred.sum(axis=0)).sum() / sum_of_squares)
            if sum_of_squares
            else 0.0
        )

    @property
    def p(self) -> float:
        """The p-value of `statistic`."""
        return float(chi2.sf(self.statistic, self.ranks.shape[1] - 1))

    @property
    def critical_difference(self) -> float:
        """Nemenyi's critical difference: a larger one between two mean ranks is significant."""
        n_datasets, n_models = self.ranks.shape
        return _compute_critical_range(n_models) * sqrt(n_models * (n_models + 1) / (12 * n_datasets))

    @property
    def groups(self) -> list[list[int]]:
        """The maximal runs of model indices, best first, with no significant difference within a run."""
        order, means = np.argsort(self.mean_ranks, kind="stable").tolist(), self.mean_ranks
        if self.p >= SIGNIFICANCE_LEVEL:
            return [order]
        groups: list[list[int]] = []
        for start, best in enumerate(order):
            run = [model for model in order[start:] if means[model] - means[best] <= self.critical_difference]
            if len(run) > 1 and not (groups and run[-1] in groups[-1]):
                groups.append(run)
        return groups


@cache
def _compute_critical_range(n_models: int) -> float:
    return float(studentized_range.ppf(1 - SIGNIFICANCE_LEVEL, n_models, inf))
