"""Significance tests for the difference between two models' losses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import nan, sqrt
from typing import Literal

import numpy as np
from scipy.special import bdtr, stdtr, stdtrit

from core.data.encoding import FloatArray
from core.evaluation.results import AnyEvaluation

SIGNIFICANCE_LEVEL = 0.05


@dataclass(frozen=True)
class Difference:
    """A test of how much lower the first model's loss is than the second's."""

    test: Literal["corrected_t", "paired_t", "mcnemar"]
    mean_difference: float
    p: float  # two-sided
    margin: float = nan  # half of the t-test's 95% interval
    t: float = nan
    only_first: int = 0  # for McNemar's test: the rows that only that model classifies correctly
    only_second: int = 0
    adjusted_p: float = nan
    family_size: int = 1  # the number of tests that `adjusted_p` allows for

    @property
    def is_significant(self) -> bool:
        """Whether `adjusted_p` is below SIGNIFICANCE_LEVEL."""
        return self.adjusted_p < SIGNIFICANCE_LEVEL


def run_corrected_t_test(differences: FloatArray, test_to_training: float) -> Difference:
    """Test the per-split `differences` by the corrected resampled t-test (Nadeau and Bengio, 2003).

    Training sets overlap, so the variance factor 1/n grows by `test_to_training`, the ratio of the sets'
    sizes. With a ratio of 0, it is the paired t-test.
    """
    n = len(differences)
    mean_difference, standard_error = (
        float(differences.mean()),
        sqrt((1 / n + test_to_training) * differences.var(ddof=1)),
    )
    t = mean_difference / standard_error
    margin = float(stdtrit(n - 1, 1 - SIGNIFICANCE_LEVEL / 2)) * standard_error
    p = float(2 * stdtr(n - 1, -abs(t)))
    return Difference("corrected_t" if test_to_training else "paired_t", mean_difference, p, margin, t)


def run_mcnemar_test(differences: FloatArray) -> Difference:
    """Test the per-row `differences` by McNemar's exact test: a binomial test on the nonzero ones."""
    first, second = int((differences > 0).sum()), int((differences < 0).sum())
    p = min(1.0, 2 * float(bdtr(min(first, second), first + second, 0.5))) if first + second else 1.0
    return Difference("mcnemar", float(differences.mean()), p, only_first=first, only_second=second)


def compare_results(first: AnyEvaluation, second: AnyEvaluation) -> Difference:
    """Test the results `first` and `second`, which share their splits, by the test that suits those."""
    splits = first.splits
    differences = second.loss_by_split - first.loss_by_split
    if len(differences := differences[~np.isnan(differences)]) > 1 and _has_variance(differences):
        return run_corrected_t_test(differences, len(splits.rows) / splits.n_splits / splits.n_training)
    # If every fold has the same difference, t is undefined, so test the rows of one repeat instead.
    first_repeat = slice(splits.n_per_repeat)
    differences = np.subtract(second.losses[first_repeat], first.losses[first_repeat], dtype=float)
    if first.weights is not None:  # McNemar's test counts rows, so its sign could contradict the scores'
        weights = first.weights[first_repeat]
        differences = (differences * weights)[weights > 0] / weights[weights > 0].mean()
        return (
            run_corrected_t_test(differences, 0)
            if _has_variance(differences)
            else run_mcnemar_test(differences)
        )
    if splits.n_splits == 1 and first.losses.dtype != bool and _has_variance(differences):
        return run_corrected_t_test(differences, 0)
    return run_mcnemar_test(differences)


def compare_all_pairs(
    results: Sequence[AnyEvaluation], baseline_index: int | None = None
) -> dict[tuple[int, int], Difference]:
    """Test every pair of `results`, by indices, with Holm's adjustment within each of two families.

    The pairs that include `baseline_index` test whether a model has learnt anything. The others test which
    model is best; the leader is selected after the results are known, so all of those pairs count.
    """
    tests = {
        pair: compare_results(results[pair[0]], results[pair[1]])
        for pair in combinations(range(len(results)), 2)
    }
    for is_baseline_family in True, False:
        family = [pair for pair in tests if (baseline_index in pair) == is_baseline_family]
        for pair, adjusted_p in zip(family, adjust_by_holm([tests[pair].p for pair in family]), strict=True):
            tests[pair] = replace(tests[pair], adjusted_p=adjusted_p, family_size=len(family))
    return tests


def adjust_by_holm(p_values: Sequence[float]) -> list[float]:
    """Return `p_values`, adjusted by Holm's step-down method (1979), in their original order."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def _has_variance(values: FloatArray) -> bool:
    return bool(np.ptp(values) > 1e-9 * np.abs(values).max())
