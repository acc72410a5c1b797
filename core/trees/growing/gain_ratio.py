"""C4.5's attribute selection (Quinlan 1993, chapter 2; Quinlan 1996). `entropy.py` defines the symbols.

for each attribute A:                                           GainRatio.make_offer
    if A is nominal: one branch for each category               _score_multiway_split
    if A is numeric: the threshold with the highest Gain(A)     _score_numeric_split
        subtract log2(number of thresholds) / |D| from Gain(A)
    GainRatio(A) = Gain(A) / SplitInfo(A)                       _score_split
    A is eligible if two branches have min_leaf instances each

discard the attributes whose gain is below the average gain     GainRatio.choose
return the attribute with the highest GainRatio(A)
"""

from typing import NamedTuple

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import MISSING_CODE, BoolArray, Cells, FloatArray, IntArray
from core.trees.growing.category_scan import NO_CATEGORY, find_best_category
from core.trees.growing.contingency import sum_class_weights
from core.trees.growing.entropy import (
    compute_entropy,
    compute_entropy_after_split,
    compute_gain,
    compute_gain_ratio,
    compute_split_info,
)
from core.trees.growing.splitter import (
    NO_COLUMN,
    ContingencyTable,
    Verdict,
    add_key,
    has_two_large_branches,
    is_eligible,
    mark_eligible,
    select_highest_score,
    sum_branch_weights,
)
from core.trees.growing.threshold_scan import find_best_threshold
from core.trees.structure import TOLERANCE, Records
from core.trees.training_set import TrainingSet

MIN_BRANCH_WEIGHT_CAP = 25
MIN_VALUE_GAP = 1e-5  # no threshold separates values that are closer than this
AVERAGE_GAIN_TOLERANCE = 1e-3


class GainRatio(NamedTuple):
    """The split criterion of J48. Create it with `create_gain_ratio_criterion`."""

    min_leaf: float
    binary_splits: bool
    is_in_average: BoolArray  # [column]: whether its gain counts towards the average gain
    is_observed: BoolArray  # [value of the table]: whether a training row has it

    @property
    def score_names(self) -> tuple[str, ...]:
        numeric = ("midpoint", "observed_threshold", "cuts", "penalty", "gain_before_penalty")
        return ("entropy_after", "gain", "split_information", "gain_ratio", "average_gain", *numeric)

    @inline_kernel
    def make_offer(self, candidate: np.void, table: ContingencyTable, keys: Records) -> None:
        """Write the best split of the attribute in `table` to `candidate` and `keys`."""
        if not table.is_nominal:
            _score_numeric_split(candidate, table, self.min_leaf)
        elif self.binary_splits:
            _score_one_versus_rest_split(candidate, table, keys, self.min_leaf)
        else:
            _score_multiway_split(candidate, table, self.min_leaf)

    @inline_kernel
    def choose(self, candidates: Records, cells: Cells) -> int:
        """Return the column with the highest gain ratio among the `candidates` of at least average gain."""
        total_gain, n_averaged = 0.0, 0
        for column in range(len(candidates)):
            if is_eligible(candidates[column]) and self.is_in_average[column]:
                total_gain += candidates[column]["gain"]
                n_averaged += 1

        best_discarded_ratio = 0.0
        for column in range(len(candidates)):
            candidate = candidates[column]
            if not is_eligible(candidate):
                continue
            candidate["average_gain"] = total_gain / n_averaged
            if n_averaged == 0:
                candidate["verdict"] = Verdict.TOO_MANY_VALUES.value
            elif candidate["gain_ratio"] <= TOLERANCE:
                candidate["verdict"] = Verdict.NO_GAIN.value
            elif candidate["gain"] < candidate["average_gain"] - AVERAGE_GAIN_TOLERANCE:
                candidate["verdict"] = Verdict.BELOW_AVERAGE_GAIN.value
                best_discarded_ratio = max(best_discarded_ratio, candidate["gain_ratio"])

        column = select_highest_score(candidates, TOLERANCE, 0.0)
        if column != NO_COLUMN:
            winner = candidates[column]
            if best_discarded_ratio > winner["gain_ratio"] + TOLERANCE:
                winner["verdict"] = Verdict.WON_AFTER_FILTER.value
            if not cells.is_nominal[column]:
                threshold = _find_observed_threshold(cells, self.is_observed, column, winner["midpoint"])
                winner["threshold"] = winner["observed_threshold"] = threshold
        return column


def create_gain_ratio_criterion(training: TrainingSet, min_leaf: float, binary_splits: bool) -> GainRatio:
    """Return the criterion for `training`. `min_leaf` and `binary_splits` are J48's parameters."""
    cells = training.cells
    # A column with nearly as many categories as rows has a very high gain, which would skew the average.
    is_many_valued = cells.is_nominal & (np.diff(cells.starts) >= 0.3 * len(training.rows) - TOLERANCE)
    is_in_average = ~is_many_valued | is_many_valued.all()
    is_observed = _mark_observed_values(cells, training.rows)
    return GainRatio(float(min_leaf), bool(binary_splits), is_in_average, is_observed)


@inline_kernel
def _score_split(
    candidate: np.void,
    table: ContingencyTable,
    entropy: float,
    entropy_after: float,
    branch_weights: FloatArray | tuple[float, float],
    penalty: float,
) -> None:
    """Write a split's gain, less `penalty`, its split information and its gain ratio to `candidate`."""
    gain = compute_gain(entropy, entropy_after, table.known_weight / table.node_weight) - penalty
    split_info = compute_split_info(branch_weights, table.node_weight)
    candidate["gain_ratio"] = compute_gain_ratio(gain, split_info, table.node_weight)
    candidate["gain"], candidate["split_information"] = gain, split_info
    candidate["entropy_after"], candidate["has_test"] = entropy_after, True


@inline_kernel
def _score_multiway_split(candidate: np.void, table: ContingencyTable, min_leaf: float) -> None:
    """Score a nominal attribute with one branch for each category."""
    branch_weights = table.value_scratch
    sum_branch_weights(table.counts, branch_weights)
    entropy, entropy_after = compute_entropy(table.class_totals), compute_entropy_after_split(table.counts)
    _score_split(candidate, table, entropy, entropy_after, branch_weights, 0.0)
    if has_two_large_branches(branch_weights, min_leaf):
        mark_eligible(candidate, candidate["gain_ratio"])


@inline_kernel
def _score_numeric_split(candidate: np.void, table: ContingencyTable, min_leaf: float) -> None:
    """Score a numeric attribute at the threshold with the highest gain."""
    # Each branch needs a tenth of the mean class weight, but at least `min_leaf` and at most the cap.
    min_weight = 0.1 * table.known_weight / len(table.class_totals)
    min_weight = min_leaf if min_weight < min_leaf + TOLERANCE else min(min_weight, MIN_BRANCH_WEIGHT_CAP)
    best = find_best_threshold(table, min_weight, MIN_VALUE_GAP)
    if not best.has_gain:
        if best.n_thresholds:
            candidate["verdict"], candidate["gain"] = Verdict.NO_GAIN.value, 0.0
        return

    penalty = np.log2(best.n_thresholds) / table.node_weight  # the bits that identify one threshold
    entropy = compute_entropy(table.class_totals)
    branch_weights = (best.left_weight, table.known_weight - best.left_weight)
    _score_split(candidate, table, entropy, best.entropy_after, branch_weights, penalty)
    candidate["threshold"] = candidate["midpoint"] = best.midpoint
    candidate["cuts"], candidate["penalty"] = best.n_thresholds, penalty
    candidate["gain_before_penalty"] = candidate["gain"] + penalty
    mark_eligible(candidate, candidate["gain_ratio"])
    if candidate["gain"] <= TOLERANCE:
        candidate["verdict"] = Verdict.PENALTY_EXCEEDS_GAIN.value


@inline_kernel
def _score_one_versus_rest_split(
    candidate: np.void, table: ContingencyTable, keys: Records, min_leaf: float
) -> None:
    """Score a nominal attribute with its best category on branch 0 and all others on branch 1."""
    entropy = compute_entropy(table.class_totals)
    value_index, entropy_after = find_best_category(table, entropy, min_leaf)
    if value_index == NO_CATEGORY:
        return
    weight = sum_class_weights(table.counts, value_index)
    _score_split(candidate, table, entropy, entropy_after, (weight, table.known_weight - weight), 0.0)
    add_key(candidate, keys, float(table.codes[value_index]), 0)
    candidate["default_branch"] = 1
    mark_eligible(candidate, candidate["gain_ratio"])


@kernel
def _mark_observed_values(cells: Cells, rows: IntArray) -> BoolArray:
    """Return a mask of the numeric values that occur in `rows`. Test rows must not supply a threshold."""
    is_observed = np.zeros(len(cells.values), np.bool_)
    for column in range(len(cells.codes)):
        if not cells.is_nominal[column]:
            codes, start = cells.codes[column], cells.starts[column]
            for row in rows:
                if codes[row] != MISSING_CODE:
                    is_observed[start + codes[row]] = True
    return is_observed


@kernel
def _find_observed_threshold(cells: Cells, is_observed: BoolArray, column: int, midpoint: float) -> float:
    """Return the largest training value of `column` that does not exceed `midpoint`."""
    start, end = cells.starts[column], cells.starts[column + 1]
    index = start + np.searchsorted(cells.values[start:end], midpoint, side="right") - 1
    while not is_observed[index]:
        index -= 1
    return cells.values[index]
