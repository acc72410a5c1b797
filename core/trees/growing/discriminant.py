"""QUEST's split: the attribute by a test, the threshold by discriminant analysis (Loh and Shih 1997)."""

from math import exp, log, sqrt
from typing import NamedTuple

import numpy as np

from core.compiled import kernel
from core.data.encoding import BoolArray, Cells, FloatArray
from core.trees.growing.category_ordering import score_categories, set_subset_test
from core.trees.growing.contingency import sum_class_weights
from core.trees.growing.significance import compute_chi_square, compute_chi_square_log_p, compute_f_log_p
from core.trees.growing.splitter import (
    NO_COLUMN,
    ContingencyTable,
    Verdict,
    compute_midpoint,
    is_eligible,
    mark_eligible,
    select_highest_score,
)
from core.trees.structure import TOLERANCE, Records

_MARGIN = 1e-9
_MAX_F_STATISTIC = 1e15  # replaces infinity when the within-class variance is zero


class Discriminant(NamedTuple):
    """The split criterion of QUEST. `level` is the significance level."""

    min_leaf: float
    level: float
    is_identifier: BoolArray  # [column]

    @property
    def score_names(self) -> tuple[str, ...]:
        test = ("chi_square", "f_statistic", "degrees_of_freedom", "degrees_within", "p_value", "log10_p")
        return (*test, "levene_f", "levene_p", "levene_log10_p")

    @kernel
    def make_offer(self, candidate: np.void, table: ContingencyTable, keys: Records) -> None:
        """Write the split and p-value of the attribute in `table` to `candidate` and `keys`."""
        if self.is_identifier[candidate["column"]]:
            candidate["verdict"] = Verdict.TOO_MANY_VALUES.value
            return
        counts, class_totals = table.counts, table.class_totals
        values = score_categories(counts, class_totals) if table.is_nominal else table.values
        class_statistics = _compute_class_statistics(values, counts, class_totals)
        threshold = _find_threshold(values, counts, class_statistics, self.min_leaf)
        if np.isnan(threshold):
            return

        if table.is_nominal:
            is_left = np.empty(len(values), np.bool_)
            for value_index in range(len(values)):
                is_left[value_index] = values[value_index] <= threshold
            set_subset_test(candidate, keys, table, is_left)
            candidate["chi_square"], degrees = compute_chi_square(counts, class_totals)
            candidate["degrees_of_freedom"] = degrees
            log_p = compute_chi_square_log_p(candidate["chi_square"], degrees)
        else:
            candidate["threshold"] = threshold
            candidate["f_statistic"], between, within = _compute_anova(class_statistics, MEAN, SQUARES)
            candidate["degrees_of_freedom"], candidate["degrees_within"] = between, within
            candidate["levene_f"], _, _ = _compute_anova(class_statistics, MEAN_DISTANCE, DISTANCE_SQUARES)
            log_p = compute_f_log_p(candidate["f_statistic"], between, within)
        candidate["p_value"], candidate["log10_p"] = exp(log_p), log_p / log(10)
        mark_eligible(candidate, -log_p)

    @kernel
    def choose(self, candidates: Records, cells: Cells) -> int:
        """Return the column with the smallest p-value among `candidates`, or NO_COLUMN.

        If it is not significant, a numeric column of `cells` with a significant Levene's test is preferred.
        """
        n_tests, best_score = 0, 0.0
        for column in range(len(candidates)):
            if is_eligible(candidates[column]):
                n_tests, best_score = n_tests + 1, max(best_score, candidates[column]["score"])
        if n_tests == 0 or -best_score < log(self.level / n_tests):
            return select_highest_score(candidates, _MARGIN, _MARGIN)

        winner, min_log_p = NO_COLUMN, 0.0
        for column in range(len(candidates)):
            candidate = candidates[column]
            if is_eligible(candidate) and not cells.is_nominal[column]:
                log_p = compute_f_log_p(
                    candidate["levene_f"], candidate["degrees_of_freedom"], candidate["degrees_within"]
                )
                candidate["levene_p"], candidate["levene_log10_p"] = exp(log_p), log_p / log(10)
                n_tests += 1
                if log_p < min_log_p - _MARGIN:
                    winner, min_log_p = column, log_p
        if min_log_p >= log(self.level / n_tests):
            return select_highest_score(candidates, _MARGIN, _MARGIN)
        candidates[winner]["verdict"] = Verdict.WON_ON_SPREAD.value
        return winner


# The fields of a class's statistics. Distances are absolute deviations; squares are summed about a mean.
WEIGHT, MEAN, SQUARES, MEAN_DISTANCE, DISTANCE_SQUARES = range(5)


@kernel
def _compute_class_statistics(values: FloatArray, counts: FloatArray, class_totals: FloatArray) -> FloatArray:
    """Return the statistics, [class present, field], of `values` weighted by `counts`."""
    means, squares, distances = np.zeros((3, len(class_totals)))
    for value_index in range(len(values)):
        for label in range(len(class_totals)):
            means[label] += counts[value_index, label] * values[value_index]
    for label in range(len(class_totals)):
        means[label] /= class_totals[label]
    for value_index in range(len(values)):
        for label in range(len(class_totals)):
            squares[label] += counts[value_index, label] * (values[value_index] - means[label]) ** 2
            distances[label] += counts[value_index, label] * abs(values[value_index] - means[label])

    class_statistics, n_present = np.empty((len(class_totals), 5)), 0
    for label in range(len(class_totals)):
        if class_totals[label] > 0:
            statistics, n_present = class_statistics[n_present], n_present + 1
            statistics[WEIGHT], statistics[MEAN], statistics[SQUARES] = (
                class_totals[label],
                means[label],
                squares[label],
            )
            statistics[MEAN_DISTANCE] = distances[label] / class_totals[label]
            statistics[DISTANCE_SQUARES] = max(
                squares[label] - distances[label] ** 2 / class_totals[label], 0.0
            )
    return class_statistics[:n_present]


@kernel
def _compute_anova(
    class_statistics: FloatArray, mean_field: int, squares_field: int
) -> tuple[float, float, float]:
    """Return F, and its degrees of freedom between and within the classes."""
    weight = centre = between = within = 0.0
    for class_index in range(len(class_statistics)):
        weight += class_statistics[class_index, WEIGHT]
        centre += class_statistics[class_index, WEIGHT] * class_statistics[class_index, mean_field]
        within += class_statistics[class_index, squares_field]
    for class_index in range(len(class_statistics)):
        between += (
            class_statistics[class_index, WEIGHT]
            * (class_statistics[class_index, mean_field] - centre / weight) ** 2
        )
    n_between, n_within = len(class_statistics) - 1.0, weight - len(class_statistics)
    if between <= 1e-24 * centre**2 / weight or n_within <= 0:  # equal means, up to rounding
        return 0.0, n_between, n_within
    return min(between / n_between / (within / n_within), _MAX_F_STATISTIC), n_between, n_within


@kernel
def _find_threshold(
    values: FloatArray, counts: FloatArray, class_statistics: FloatArray, min_leaf: float
) -> float:
    """Return the intersection of the superclasses' densities, else the midpoint of their means, else NaN."""
    if len(class_statistics) < 2:
        return np.nan
    first, second = _find_superclasses(class_statistics)
    for threshold in (_find_density_intersection(first, second), first[1] / 2 + second[1] / 2):
        left_weight = right_weight = 0.0
        for value_index in range(len(values)):
            if values[value_index] <= threshold:
                left_weight += sum_class_weights(counts, value_index)
            else:
                right_weight += sum_class_weights(counts, value_index)
        if min(left_weight, right_weight) > min_leaf - TOLERANCE:
            return threshold
    return np.nan


WeightedNormal = tuple[float, float, float]  # weight, mean, variance


@kernel
def _find_superclasses(class_statistics: FloatArray) -> tuple[WeightedNormal, WeightedNormal]:
    """Cluster the class means by 2-means. If they are all equal, separate the largest class."""
    low, high, largest = np.inf, -np.inf, 0
    for class_index in range(len(class_statistics)):
        low, high = (
            min(low, class_statistics[class_index, MEAN]),
            max(high, class_statistics[class_index, MEAN]),
        )
        largest = (
            class_index
            if class_statistics[class_index, WEIGHT] > class_statistics[largest, WEIGHT]
            else largest
        )
    is_first = np.zeros(len(class_statistics), np.bool_)
    is_first[largest] = True
    for _ in range(len(class_statistics) if low < high else 0):
        boundary, n_low, low, high = compute_midpoint(low, high), 0, 0.0, 0.0
        for class_index in range(len(class_statistics)):
            is_first[class_index] = class_statistics[class_index, MEAN] <= boundary
            n_low += is_first[class_index]
            low += class_statistics[class_index, MEAN] * is_first[class_index]
            high += class_statistics[class_index, MEAN] * (not is_first[class_index])
        low, high = low / n_low, high / (len(class_statistics) - n_low)
        if not low < high or compute_midpoint(low, high) == boundary:
            break
    return _fit_normal(class_statistics, is_first, True), _fit_normal(class_statistics, is_first, False)


@kernel
def _fit_normal(class_statistics: FloatArray, is_first: BoolArray, side: bool) -> WeightedNormal:
    weight = total = squares = 0.0
    for class_index in range(len(class_statistics)):
        if is_first[class_index] == side:
            weight += class_statistics[class_index, WEIGHT]
            total += class_statistics[class_index, WEIGHT] * class_statistics[class_index, MEAN]
    for class_index in range(len(class_statistics)):
        if is_first[class_index] == side:
            squares += (
                class_statistics[class_index, SQUARES]
                + class_statistics[class_index, WEIGHT]
                * (class_statistics[class_index, MEAN] - total / weight) ** 2
            )
    return weight, total / weight, squares / (weight - 1) if weight > 1 + TOLERANCE else 0.0


@kernel
def _find_density_intersection(first: WeightedNormal, second: WeightedNormal) -> float:
    """Return the point nearest the first mean where weight × density is equal for both, or NaN."""
    (weight, mean, variance), (other_weight, other_mean, other_variance) = first, second
    mean_difference = other_mean - mean
    if min(variance, other_variance) <= 1e-20 * (mean_difference**2 + variance + other_variance):
        return np.nan
    # a x² + b x + c = 0, with x measured from the first mean
    a, b = variance - other_variance, -2 * mean_difference * variance
    log_odds = log(weight / other_weight) + log(other_variance / variance) / 2
    c = variance * (mean_difference**2 + 2 * other_variance * log_odds)
    if b * b < 4 * a * c:
        return np.nan
    return mean - 2 * c / (b + np.copysign(sqrt(b * b - 4 * a * c), b))  # the smaller root, also when a = 0
