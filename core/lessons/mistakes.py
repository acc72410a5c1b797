"""Naive Bayes with the mistakes that students often make. Each one can be corrected independently."""

from dataclasses import dataclass
from math import prod
from typing import Any

from core.data.encoding import FloatArray
from core.errors import InputError
from core.models.bayes.explanation import Breakdown
from core.models.bayes.likelihoods import Frequencies
from core.setup import Setup
from core.setup.page_settings import LESSON_CORRECTION

MISTAKES = ("priors", "denominators", "complements")


@dataclass(frozen=True)
class CountRatio:
    count: float
    total: float
    is_complement: bool = False  # then it stands for 1 − count / total

    @property
    def value(self) -> float:
        return 1 - self.count / self.total if self.is_complement else self.count / self.total


@dataclass(frozen=True)
class MistakenCalculation:
    breakdown: Breakdown  # the correct calculation
    shares: dict[
        int, list[CountRatio]
    ]  # for each class, the prior and then the factors; the correctly predicted class first

    def product(self, label: int) -> float:
        return prod(ratio.value for ratio in self.shares[label])

    @property
    def winner(self) -> int:
        return max(self.shares, key=self.product)


def apply_mistakes(explanation: Breakdown, setup: Setup) -> MistakenCalculation:
    """Repeat `explanation` from unsmoothed counts, with every mistake that `setup` has not corrected."""
    count_tables: list[tuple[FloatArray, Any]] = [
        (factor.model.counts, factor.value_index)
        for factor in explanation.factors
        if isinstance(factor.model, Frequencies)
    ]
    class_counts = explanation.class_frequencies.counts[:, 0]
    is_supported = len(count_tables) == len(explanation.factors) and all(
        value_index is not None and counts.sum(axis=0).all() for counts, value_index in count_tables
    )
    if len(class_counts) != 2 or not is_supported:
        raise InputError("The mistakes need two classes, nominal attributes and no missing query value.")
    active_mistakes = {
        mistake for mistake in MISTAKES if not setup.get_setting(LESSON_CORRECTION.at(mistake))
    }
    first, second = explanation.ranked
    n_rows = class_counts.sum()

    def list_likelihoods(label: int) -> list[CountRatio]:
        return [
            CountRatio(
                counts[value_index, label],
                n_rows if "denominators" in active_mistakes else counts[:, label].sum(),
            )
            for counts, value_index in count_tables
        ]

    # The wrong priors count the rows that have the instance's first value, and not those of a class.
    counts, value_index = count_tables[0]
    n_first = counts[value_index].sum() if "priors" in active_mistakes else class_counts[first]
    complements = [
        CountRatio(ratio.count, ratio.total, is_complement=True) for ratio in list_likelihoods(first)
    ]
    return MistakenCalculation(
        explanation,
        {
            first: [CountRatio(n_first, n_rows), *list_likelihoods(first)],
            second: [
                CountRatio(n_rows - n_first, n_rows),
                *(complements if "complements" in active_mistakes else list_likelihoods(second)),
            ],
        },
    )
