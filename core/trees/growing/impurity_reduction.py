"""The attribute selection of DecisionStump and REPTree: the largest reduction in impurity.

The impurity is the entropy of a class, or the variance of a numeric target. With I(D) = |D| × impurity,

    reduction(A) = (I(D) − Σ over the branches j of I(D_j)) / |D|

which is the information gain, or the variance reduction. A numeric attribute is cut at the midpoint that
is best for its non-missing values. Unlike in C4.5, the instances with a missing value count in D:

    ThreeWaySplit    gives them a branch of their own, beside "= category" or "<= midpoint" and the rest
    MultiwaySplit    adds them to every branch, in proportion to the branch's weight
"""

from typing import NamedTuple

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import Cells, FloatArray
from core.trees.growing.contingency import sum_class_weights
from core.trees.growing.fast_log import compute_n_log_n
from core.trees.growing.gini import MARGIN, find_gini_threshold
from core.trees.growing.splitter import (
    NO_COLUMN,
    ContingencyTable,
    Verdict,
    add_key,
    compute_midpoint,
    mark_eligible,
    select_highest_score,
)
from core.trees.growing.threshold_scan import find_best_threshold
from core.trees.structure import TOLERANCE, Records, SplitKind

MIN_VARIANCE_REDUCTION = 1e-13  # of labels from 0 to 1; anything less is rounding error
SCORE_NAMES = ("entropy_after", "gain", "variance_reduction")


class ThreeWaySplit(NamedTuple):
    """The split criterion of DecisionStump."""

    is_regression: bool
    squared_range: float
    min_leaf: float = 0.0

    @property
    def score_names(self) -> tuple[str, ...]:
        return SCORE_NAMES

    @inline_kernel
    def make_offer(self, candidate: np.void, table: ContingencyTable, keys: Records) -> None:
        """Write the best three-way split of the attribute in `table` to `candidate` and `keys`."""
        left = table.class_scratch
        if table.is_nominal:
            code, after = _find_best_category(table, self.is_regression)
            add_key(candidate, keys, float(code), 0)
            candidate["default_branch"] = 1
        elif len(table.values) > 1:
            candidate["threshold"] = _find_best_midpoint(table, self.is_regression)
            after = _compute_binary_impurity(left, table.class_totals, self.is_regression)
        else:
            candidate["verdict"] = Verdict.ONE_VALUE.value
            return
        after += _compute_impurity(table.node_counts, table.class_totals, -1.0, self.is_regression)
        candidate["kind"] = SplitKind.THREE_WAY.value
        _score_split(candidate, table, after, self.is_regression, self.squared_range)

    @inline_kernel
    def choose(self, candidates: Records, cells: Cells) -> int:
        """Return the column with the largest reduction among `candidates`, or NO_COLUMN."""
        return select_highest_score(candidates, _get_tolerance(self.is_regression), MARGIN)


class MultiwaySplit(NamedTuple):
    """The split criterion of REPTree: a branch for each category, or "< midpoint" and the rest."""

    is_regression: bool
    squared_range: float
    min_leaf: float

    @property
    def score_names(self) -> tuple[str, ...]:
        return (*SCORE_NAMES, "large_branches")

    @inline_kernel
    def make_offer(self, candidate: np.void, table: ContingencyTable, keys: Records) -> None:
        """Write the split of the attribute in `table` to `candidate`."""
        counts = table.counts
        if not table.is_nominal:
            midpoint = _find_best_midpoint(table, self.is_regression)
            is_exact = midpoint == table.values[np.searchsorted(table.values, midpoint)]  # adjacent floats
            candidate["threshold"] = midpoint if is_exact else np.nextafter(midpoint, -np.inf)
            candidate["kind"] = SplitKind.STRICT.value
            counts = counts[:2]  # overwritten with the two branches
            for label in range(counts.shape[1]):
                counts[0, label] = table.class_scratch[label]
                counts[1, label] = table.class_totals[label] - table.class_scratch[label]

        missing, after, large_count = table.class_scratch, 0.0, 0
        for label in range(len(missing)):
            missing[label] = table.node_counts[label] - table.class_totals[label]
        for branch in range(len(counts)):
            fraction = sum_class_weights(counts, branch) / table.known_weight
            after += _compute_impurity(counts[branch], missing, fraction, self.is_regression)
            large_count += fraction * table.node_weight > self.min_leaf - TOLERANCE
        candidate["large_branches"] = large_count
        _score_split(candidate, table, after, self.is_regression, self.squared_range)
        if candidate["score"] <= _get_tolerance(self.is_regression):
            candidate["verdict"] = Verdict.NO_GAIN.value

    @inline_kernel
    def choose(self, candidates: Records, cells: Cells) -> int:
        """Return the best of `candidates` if two of its branches have `min_leaf`, else NO_COLUMN."""
        column = select_highest_score(candidates, _get_tolerance(self.is_regression), MARGIN)
        if column != NO_COLUMN and candidates[column]["large_branches"] < 2:
            candidates[column]["verdict"] = Verdict.BEST_BUT_SMALL.value
            return NO_COLUMN
        return column


@inline_kernel
def _compute_impurity(counts: FloatArray, other: FloatArray, factor: float, is_regression: bool) -> float:
    """Return I(D) for the class weights `counts` + `factor` × `other`.

    For regression it returns Σ y − (Σ y)² / |D|. That is I(D) plus Σ (y − y²), which no split changes.
    """
    if is_regression:
        low, high = counts[0] + factor * other[0], counts[1] + factor * other[1]
        return low * high / (low + high) if low + high > TOLERANCE else 0.0
    weight = term_sum = 0.0
    for label in range(len(counts)):
        count = counts[label] + factor * other[label]
        weight += count
        term_sum += compute_n_log_n(count)
    return compute_n_log_n(weight) - term_sum


@inline_kernel
def _compute_binary_impurity(left: FloatArray, totals: FloatArray, is_regression: bool) -> float:
    """Return I of the class weights `left`, plus I of the remainder of `totals`."""
    return _compute_impurity(left, left, 0.0, is_regression) + _compute_impurity(
        totals, left, -1.0, is_regression
    )


@inline_kernel
def _score_split(
    candidate: np.void, table: ContingencyTable, after: float, is_regression: bool, squared_range: float
) -> None:
    """Write the scores of a split whose branches have the total I of `after` to `candidate`."""
    before = _compute_impurity(table.node_counts, table.node_counts, 0.0, is_regression)
    reduction = max(before - after, 0.0) / table.node_weight
    mark_eligible(candidate, reduction)
    if is_regression:
        candidate["variance_reduction"] = reduction * squared_range
    else:
        candidate["entropy_after"], candidate["gain"] = after / table.node_weight, reduction


@inline_kernel
def _find_best_category(table: ContingencyTable, is_regression: bool) -> tuple[int, float]:
    """Return the code of the first category that is best against the rest, and the total I of both."""
    totals = table.class_totals
    # The first declared category competes even if no instance has it.
    best_code, best_impurity = 0, _compute_impurity(totals, totals, 0.0, is_regression)
    for value_index in range(len(table.codes)):
        impurity = _compute_binary_impurity(table.counts[value_index], totals, is_regression)
        if impurity < best_impurity - _get_tolerance(is_regression) * table.node_weight:
            best_code, best_impurity = table.codes[value_index], impurity
    return best_code, best_impurity


@inline_kernel
def _find_best_midpoint(table: ContingencyTable, is_regression: bool) -> float:
    """Return the first best midpoint, and leave the class weights up to it in `table.class_scratch`."""
    values, left = table.values, table.class_scratch
    if is_regression:
        _, index = find_gini_threshold(table.counts, table.class_totals, left, 0.0)
        midpoint = compute_midpoint(values[index], values[index + 1])
    else:
        best = find_best_threshold(table, 0.0, 0.0)
        midpoint = best.midpoint if best.has_gain else compute_midpoint(values[0], values[1])
    for label in range(len(left)):
        left[label] = 0.0
    index = 0
    while values[index] <= midpoint:
        for label in range(len(left)):
            left[label] += table.counts[index, label]
        index += 1
    return midpoint


@kernel
def _get_tolerance(is_regression: bool) -> float:
    return MIN_VARIANCE_REDUCTION if is_regression else TOLERANCE
