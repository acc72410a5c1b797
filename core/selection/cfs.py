"""Correlation-based feature selection (Hall, 1999)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap

import numpy as np

from core.data.encoding import FloatArray
from core.memory import FLOAT_BYTES, check_memory
from core.progress import iterate_cancellably
from core.selection.contingency import compute_uncertainties
from core.selection.correlation import compute_correlation, create_variables
from core.selection.search import Subset
from core.selection.training_data import TrainingData

ZERO_CORRELATION = 1e-6  # a smaller correlation between two attributes counts as 1
BATCH_CELLS = 20_000_000


@dataclass(frozen=True)
class MeritExplanation:
    """The terms of Σ s r(a, class) / √(Σ s² + 2 Σ s s' r(a, b)) for the attributes in `subset`."""

    subset: Subset
    target_correlations: FloatArray
    correlations: FloatArray  # [attribute, attribute], with 1 on the diagonal
    scales: FloatArray  # s: all 1, or for a numeric target the standard deviations

    @property
    def relevance(self) -> float:
        """The numerator."""
        return float(self.scales @ self.target_correlations)

    @property
    def redundancy(self) -> float:
        """The sum over the pairs of attributes, each pair once."""
        return float(self.scales @ np.triu(self.correlations, 1) @ self.scales)

    @property
    def merit(self) -> float:
        variance = self.scales @ self.scales + 2 * self.redundancy
        return self.relevance / float(np.sqrt(variance)) if self.subset else 0.0


class CfsEvaluator:
    """The merit of subsets of `data`. A correlation is symmetrical uncertainty, or |r| for a numeric target.

    With `separate_missing`, symmetrical uncertainty treats a missing value as one more value.
    """

    def __init__(self, data: TrainingData, separate_missing: bool = False) -> None:
        data.check_contingency_size(has_attribute_pairs=True)
        self._data, self._separate_missing = data, separate_missing
        self._correlations: dict[int, FloatArray] = {}  # computed when an attribute first enters a subset
        if data.is_numeric:
            self._variables, target, self._fractions = create_variables(data)
            self.scales = np.array([variable.deviation or 1.0 for variable in self._variables])
            self.target_correlations = np.abs(
                [compute_correlation(variable, target, self._fractions) for variable in self._variables]
            )
        else:
            self.scales = np.ones(data.attribute_count)
            self.target_correlations = self._compute_uncertainties(data.labels, data.class_count)

    def compute_merit(self, subset: Subset) -> float:
        return self.explain_merit(subset).merit

    def explain_merit(self, subset: Subset) -> MeritExplanation:
        """Return the terms of the merit of `subset`."""
        indices, size = list(subset), len(subset)
        check_memory(
            3 * FLOAT_BYTES * size * self._data.attribute_count,
            f"CFS on a subset of {size:,} attributes",
            "Search forward, or rank the attributes first.",
        )
        matrix = np.array([self._get_correlations(index)[indices] for index in indices]).reshape(size, size)
        return MeritExplanation(subset, self.target_correlations[indices], matrix, self.scales[indices])

    def compute_toggled_merits(self, subset: Subset, attributes: Sequence[int]) -> FloatArray:
        scales, members, toggled = self.scales, list(subset), list(attributes)
        covariances = np.zeros(len(scales))  # of each attribute with the subset's sum
        for member in members:
            covariances += scales[member] * self._get_correlations(member)
        covariances *= scales
        relevances, signs = scales * self.target_correlations, np.ones(len(scales))
        signs[members] = -1
        numerators = (relevances[members].sum() + signs * relevances)[toggled]
        variances = (covariances[members].sum() + 2 * signs * covariances + scales**2)[toggled]
        return numerators / np.sqrt(np.where(variances > 0, variances, np.inf))

    def find_locally_predictive(self, subset: Subset) -> Subset:
        """Return the other attributes that correlate no more with a selected one than with the class."""
        added, max_correlations = [], np.zeros(len(self.scales))
        for member in subset:
            max_correlations = np.maximum(max_correlations, self._get_correlations(member))
        for index in np.argsort(-self.target_correlations.round(12), kind="stable").tolist():
            if index not in subset and max_correlations[index] <= self.target_correlations[index] + 1e-12:
                added.append(index)
                max_correlations = np.maximum(max_correlations, self._get_correlations(index))
        return tuple(added)

    def _get_correlations(self, attribute: int) -> FloatArray:
        if attribute not in self._correlations:
            if self._data.is_numeric:
                correlations = np.abs(
                    [
                        1.0
                        if other is self._variables[attribute]
                        else compute_correlation(self._variables[attribute], other, self._fractions, True)
                        for other in iterate_cancellably(self._variables)
                    ]
                )
            else:
                size = int(self._data.discrete_sizes[attribute])
                correlations = self._compute_uncertainties(
                    self._data.discrete_codes[attribute], size, attribute
                )
            correlations[correlations < ZERO_CORRELATION] = correlations[attribute] = 1.0
            self._correlations[attribute] = correlations
        return self._correlations[attribute]

    def _compute_uncertainties(self, codes: np.ndarray, size: int, excluded: int | None = None) -> FloatArray:
        """Compare `codes` with every attribute but `excluded`, whose table with itself could be huge."""
        data, count = self._data, self._data.attribute_count
        bounds = {*range(0, count, max(BATCH_CELLS // len(codes), 1)), count}
        edges = sorted(bounds if excluded is None else bounds | {excluded, excluded + 1})
        uncertainties = np.zeros(count)
        for batch in iterate_cancellably(starmap(slice, pairwise(edges))):
            if batch.start != excluded:
                others, sizes = data.discrete_codes[batch], data.discrete_sizes[batch]
                uncertainties[batch] = compute_uncertainties(
                    codes, size, others, sizes, data.weights, self._separate_missing
                )
        return uncertainties
