"""Bootstrap aggregating (Breiman 1996): the mean output of members that are fitted on random samples."""

from typing import ClassVar

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray, Target
from core.ensembles.base import (
    AnyTarget,
    IteratedEnsemble,
    copy_with_seed,
    count_outputs,
    draw_counts,
    fit_on_copies,
    fit_on_weights,
    get_sample_size,
    merge_repeated_rows,
    predict_model_outputs,
)
from core.estimator import find_most_probable
from core.progress import progress_section


class BaggedEnsemble(IteratedEnsemble):
    """`n_trees` members, each fitted on `bag_percent` percent of the rows, drawn with `seed`.

    `distinct_counts_` holds the number of distinct rows in each member's sample. With `out_of_bag`,
    `out_of_bag_error_` is the error rate, or the mean absolute error, of the members that omit each row.
    """

    n_trees: int
    seed: int
    bag_percent: int
    out_of_bag: bool
    # Weights are faster than repeated rows, but differ for a model that holds out rows or counts them.
    _uses_counts_as_weights: ClassVar[bool] = False

    @property
    def member_limit(self) -> int:
        return int(self.n_trees)

    def _fit_members(self, table: EncodedTable, target: AnyTarget, rows: IntArray) -> None:
        table, rows = merge_repeated_rows(table, rows)
        base, rng, weights = (
            self.create_base(),
            np.random.default_rng(int(self.seed)),
            table.get_weights(rows),
        )
        fit_member = fit_on_weights if self._uses_counts_as_weights else fit_on_copies
        needs_memory_check = self._may_exceed_budget(table, target, rows)
        self.sample_size_ = max(get_sample_size(table, rows) * int(self.bag_percent) // 100, 1)
        self.members_, self.distinct_counts_ = [], list[int]()
        totals, member_counts = np.zeros((len(rows), count_outputs(target))), np.zeros(len(rows))
        for index in range(self.member_limit):
            with progress_section(index, self.member_limit):
                counts = draw_counts(rng, len(rows), self.sample_size_, weights)
                member = fit_member(copy_with_seed(base, rng), table, target, rows, counts)
                if self.out_of_bag and (is_omitted := counts == 0).any():
                    totals[is_omitted] += predict_model_outputs(member, table, rows[is_omitted])
                    member_counts += is_omitted
            if needs_memory_check and not index:
                self._check_member_memory(member, table)
            self.members_.append(member)
            self.distinct_counts_.append(int(np.count_nonzero(counts)))
        is_scored = member_counts > 0
        outputs = totals[is_scored] / member_counts[is_scored, np.newaxis]
        self.out_of_bag_count_ = len(outputs)
        self.out_of_bag_error_ = _compute_error(outputs, table, target, rows[is_scored])

    def _compute_term(self, index: int, outputs: FloatArray) -> FloatArray:
        return outputs

    def _normalise(self, totals: FloatArray, member_count: int) -> FloatArray:
        return totals / member_count


def _compute_error(outputs: FloatArray, table: EncodedTable, target: AnyTarget, rows: IntArray) -> float:
    """Return the error rate or the mean absolute error of `outputs` on `rows`; NaN if there are none."""
    if not len(rows):
        return np.nan
    if isinstance(target, Target):
        losses = find_most_probable(outputs) != target.labels[rows]
    else:
        losses = np.abs(outputs[:, 0] - target.numbers[rows])
    return float(np.average(losses, weights=table.get_weights(rows)))
