"""The binary splits of CART and SLIQ: the largest decrease in Gini impurity (Breiman et al. 1984).

In a regression tree the same sum is the decrease in variance, up to a constant factor.
"""

from typing import NamedTuple

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import BoolArray, Cells, FloatArray
from core.trees.growing.category_ordering import (
    argsort_scores,
    find_identifier_columns,
    score_categories,
    set_subset_test,
)
from core.trees.growing.splitter import (
    ContingencyTable,
    Verdict,
    compute_midpoint,
    mark_eligible,
    select_highest_score,
)
from core.trees.structure import TOLERANCE, Records
from core.trees.training_set import TrainingSet

MAX_EXHAUSTIVE_CATEGORIES = 10
MARGIN = 1e-9  # relative, since a numeric target has no natural scale
NO_SPLIT = -1.0


class Gini(NamedTuple):
    """The split criterion of CART and SLIQ. Create it with `create_gini_criterion`."""

    min_leaf: float
    is_identifier: BoolArray  # [column]
    is_regression: bool
    squared_range: float

    @property
    def score_names(self) -> tuple[str, ...]:
        return ("gini_after", "gini_gain", "variance_reduction")

    @kernel
    def make_offer(self, candidate: np.void, table: ContingencyTable, keys: Records) -> None:
        """Write the best binary split of the attribute in `table` to `candidate` and `keys`."""
        if self.is_identifier[candidate["column"]]:
            candidate["verdict"] = Verdict.TOO_MANY_VALUES.value
            return
        if table.is_nominal:
            decrease = _find_best_subset(candidate, table, keys, self.min_leaf)
        else:
            decrease, value_index = find_gini_threshold(
                table.counts, table.class_totals, table.class_scratch, self.min_leaf
            )
            candidate["threshold"] = compute_midpoint(
                table.values[value_index], table.values[value_index + 1]
            )
        if decrease == NO_SPLIT:
            return
        gain = decrease / table.node_weight  # the gain on the non-missing rows, times their fraction
        mark_eligible(candidate, gain)
        if self.is_regression:
            candidate["variance_reduction"] = gain / 2 * self.squared_range
            return
        known_weight, gini_before = table.known_weight, 1.0
        for count in table.class_totals:
            gini_before -= (count / known_weight) ** 2
        candidate["gini_gain"], candidate["gini_after"] = (
            gain,
            max(gini_before - decrease / known_weight, 0.0),
        )

    @kernel
    def choose(self, candidates: Records, cells: Cells) -> int:
        """Return the column with the largest decrease in impurity among `candidates`, or NO_COLUMN."""
        return select_highest_score(candidates, 0.0, MARGIN)


def create_gini_criterion(training: TrainingSet, min_leaf: float) -> Gini:
    """Return the criterion for `training`, with a weight of at least `min_leaf` on both branches."""
    is_regression = training.target_range is not None
    return Gini(float(min_leaf), find_identifier_columns(training), is_regression, training.squared_range)


@inline_kernel
def _compute_gini_decrease(left_totals: FloatArray, class_totals: FloatArray, min_leaf: float) -> float:
    """Return the decrease in weight × Gini: n_left n_right / n × Σ (p_left − p_right)², or NO_SPLIT."""
    weight = left_weight = squares = 0.0
    for label in range(len(class_totals)):
        weight += class_totals[label]
        left_weight += left_totals[label]
    for label in range(len(class_totals)):
        squares += (left_totals[label] * weight - class_totals[label] * left_weight) ** 2
    is_allowed = min(left_weight, weight - left_weight) > min_leaf - TOLERANCE
    return squares / (weight * left_weight * (weight - left_weight)) if is_allowed else NO_SPLIT


@inline_kernel
def find_gini_threshold(
    counts: FloatArray, class_totals: FloatArray, left_totals: FloatArray, min_leaf: float
) -> tuple[float, int]:
    """Return the decrease of the first best split between adjacent values, and the last index on its left."""
    best_decrease, best_index = NO_SPLIT, 0
    for value_index in range(len(counts) - 1):
        for label in range(len(class_totals)):
            left_totals[label] += counts[value_index, label]
        decrease = _compute_gini_decrease(left_totals, class_totals, min_leaf)
        if decrease > best_decrease + MARGIN * abs(best_decrease):
            best_decrease, best_index = decrease, value_index
    return best_decrease, best_index


@kernel
def _find_best_subset(candidate: np.void, table: ContingencyTable, keys: Records, min_leaf: float) -> float:
    """With two classes, the best subset is a prefix of the categories sorted by class proportion.

    With more, that order is a heuristic, used when there are too many subsets to enumerate.
    """
    counts, class_totals = table.counts, table.class_totals
    is_left = np.zeros(len(counts), np.bool_)
    decrease = NO_SPLIT
    if len(class_totals) == 2 or len(counts) > MAX_EXHAUSTIVE_CATEGORIES:
        order = argsort_scores(score_categories(counts, class_totals))
        ordered = np.empty((len(counts), len(class_totals)))
        for value_index in range(len(counts)):
            for label in range(len(class_totals)):
                ordered[value_index, label] = counts[order[value_index], label]
        decrease, last_left = find_gini_threshold(ordered, class_totals, table.class_scratch, min_leaf)
        for value_index in range(last_left + 1):
            is_left[order[value_index]] = True
    if decrease == NO_SPLIT and len(counts) <= MAX_EXHAUSTIVE_CATEGORIES:
        decrease, subset_mask = _search_all_subsets(counts, class_totals, min_leaf)
        for value_index in range(len(counts)):
            is_left[value_index] = subset_mask >> value_index & 1
    if decrease != NO_SPLIT:
        set_subset_test(candidate, keys, table, is_left)
    return decrease


@kernel
def _search_all_subsets(counts: FloatArray, class_totals: FloatArray, min_leaf: float) -> tuple[float, int]:
    """Enumerate subsets as bit masks in Gray code order, so that each step moves one category."""
    left_totals = np.zeros(len(class_totals))
    best_decrease, best_mask, subset_mask = NO_SPLIT, 0, 0
    for step in range(1, 1 << (len(counts) - 1)):
        flipped_bit = 0
        while not step >> flipped_bit & 1:
            flipped_bit += 1
        subset_mask ^= 1 << flipped_bit
        for label in range(len(class_totals)):
            left_totals[label] += (
                counts[flipped_bit, label] if subset_mask >> flipped_bit & 1 else -counts[flipped_bit, label]
            )
        decrease = _compute_gini_decrease(left_totals, class_totals, min_leaf)
        if decrease > best_decrease + MARGIN * abs(best_decrease):
            best_decrease, best_mask = decrease, subset_mask
    return best_decrease, best_mask
