"""AdaBoost.M1 (Freund and Schapire 1996), and SAMME (Zhu, Zou, Rosset and Hastie 2009).

    for each round:
        1. fit a member on the weighted instances, or on a sample drawn by weight
        2. e = the misclassified fraction of the weight; stop if e = 0 or e >= 1 / (1 + 1 / c)
        3. multiply the weight of each misclassified instance by c × (1 − e) / e, and rescale to the old sum
        4. the member's vote is the logarithm of that factor

In M1, c = 1. In SAMME, c is the number of classes minus 1, so the two are equal for two classes.
"""

from dataclasses import dataclass
from math import log
from typing import Any

import numpy as np
from scipy.special import softmax

from core.data.encoding import BoolArray, EncodedTable, FloatArray, IntArray, Target
from core.ensembles.base import (
    EnsembleClassifier,
    IteratedEnsemble,
    copy_with_seed,
    draw_counts,
    fit_on_copies,
    fit_on_weights,
    get_sample_size,
    merge_repeated_rows,
)
from core.estimator import find_most_probable
from core.progress import progress_section

ERROR_TOLERANCE = 1e-6  # as in Weka, errors this close count as equal
MAX_RESAMPLING_ATTEMPTS = 10  # to obtain a member that makes an error


@dataclass(frozen=True, eq=False)
class Round:
    """One boosting iteration. The arrays have an entry for each of the ensemble's `training_rows_`."""

    model: Any  # a tree's `explain()` shows the weighted rows
    error: float  # the misclassified fraction of the weight
    factor: float | None  # multiplies the misclassified weights; None if `error` ended the boosting
    weights: FloatArray  # before this round's update
    is_misclassified: BoolArray

    @property
    def vote(self) -> float:
        """The logarithm of `factor`, or 1 for a first member whose error ended the boosting."""
        return 1.0 if self.factor is None else log(self.factor)

    def compute_next_weights(self) -> FloatArray:
        """Return the weights for the next round, which have the same sum."""
        weights = np.where(self.is_misclassified, self.weights * (self.factor or 1.0), self.weights)
        return weights * self.weights.sum() / weights.sum()


class BoostedEnsemble(EnsembleClassifier, IteratedEnsemble):
    """A weighted vote of members, each fitted with more weight on the instances misclassified so far.

    `rounds_` holds the rounds that vote, and `stopping_error_` the error that ended the boosting, if any.
    """

    member_noun = "rounds"
    seed: int = 0
    resample: bool = False  # whether to resample even if the base model takes weights

    def votes_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        """Return the summed voting weights, [row, class], for `rows` of `table`."""
        return self._sum_terms(table, rows)

    def predict_outputs(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        if len(self.members_) == 1:
            return self.members_[0].proba_of_rows(table, rows)
        return super().predict_outputs(table, rows)

    def compute_log_scores(self, votes: FloatArray) -> FloatArray:
        """Return the logarithms of the unnormalised probabilities for the summed `votes` of each class."""
        return np.where(self.class_weights_ > 0, votes / self.class_multiplier_, -np.inf)

    def _get_class_multiplier(self) -> int:
        """Return c of the module's pseudocode."""
        return 1

    def _fit_members(self, table: EncodedTable, target: Target, rows: IntArray) -> None:
        table, rows = merge_repeated_rows(table, rows)
        base, rng = self.create_base(), np.random.default_rng(int(self.seed))
        needs_memory_check, weights = self._may_exceed_budget(table, target, rows), table.fill_weights(rows)
        self.training_rows_, self.class_multiplier_ = rows, self._get_class_multiplier()
        self.is_resampled_ = bool(self.resample) or not base.uses_weights
        self.rounds_: list[Round] = []
        self.stopping_error_: float | None = None
        for index in range(self.member_limit):
            with progress_section(index, self.member_limit):
                boosting_round = self._fit_round(base, rng, table, target, weights)
            if needs_memory_check and index.bit_count() <= 1:  # later members tend to be larger
                self._check_member_memory(boosting_round, table)
            if boosting_round.factor is None:
                self.rounds_, self.stopping_error_ = self.rounds_ or [boosting_round], boosting_round.error
                break
            self.rounds_.append(boosting_round)
            weights = boosting_round.compute_next_weights()
        self.members_ = [boosting_round.model for boosting_round in self.rounds_]

    def _fit_round(
        self, base: Any, rng: np.random.Generator, table: EncodedTable, target: Target, weights: FloatArray
    ) -> Round:
        rows, multiplier = self.training_rows_, self.class_multiplier_
        for _ in range(MAX_RESAMPLING_ATTEMPTS if self.is_resampled_ else 1):
            member = copy_with_seed(base, rng)
            if self.is_resampled_:
                counts = draw_counts(rng, len(rows), get_sample_size(table, rows), weights)
                fit_on_copies(member, table, target, rows, counts)
            else:
                fit_on_weights(member, table, target, rows, weights)
            is_misclassified = find_most_probable(member.proba_of_rows(table, rows)) != target.labels[rows]
            error = float(weights @ is_misclassified / weights.sum())
            if error >= ERROR_TOLERANCE:
                break
        has_vote = ERROR_TOLERANCE <= error <= multiplier / (multiplier + 1) - ERROR_TOLERANCE
        factor = multiplier * (1 - error) / error if has_vote else None
        return Round(member, error, factor, weights, is_misclassified)

    def _compute_term(self, index: int, outputs: FloatArray) -> FloatArray:
        votes = np.zeros_like(outputs)
        votes[np.arange(len(votes)), find_most_probable(outputs)] = self.rounds_[index].vote
        return votes

    def _normalise(self, totals: FloatArray, member_count: int) -> FloatArray:
        return softmax(self.compute_log_scores(totals), axis=1)
