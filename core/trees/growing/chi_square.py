"""CHAID's attribute selection: merge similar categories, then take the smallest p-value (Kass 1980)."""

from math import exp, log
from typing import NamedTuple

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import Cells, FloatArray, IntArray
from core.trees.growing.binning import count_by_bin
from core.trees.growing.category_ordering import argsort_scores, score_categories
from core.trees.growing.contingency import sum_class_weights
from core.trees.growing.significance import (
    compute_chi_square,
    compute_chi_square_log_p,
    compute_log_bonferroni,
)
from core.trees.growing.splitter import (
    ContingencyTable,
    Verdict,
    add_key,
    mark_eligible,
    select_highest_score,
)
from core.trees.structure import NO_BRANCH, TOLERANCE, Records

MAX_MERGED_CATEGORIES = 128  # merging compares all pairs, so more categories are pooled first


class ChiSquare(NamedTuple):
    """The split criterion of CHAID. Its fields are the estimator's parameters, and the bin edges."""

    min_leaf: float
    split_level: float
    merge_level: float
    bonferroni: bool
    bin_edges: FloatArray

    @property
    def score_names(self) -> tuple[str, ...]:
        test = ("chi_square", "degrees_of_freedom", "p_value", "bonferroni", "adjusted_p", "log10_p")
        return ("categories", *test)

    @kernel
    def make_offer(self, candidate: np.void, table: ContingencyTable, keys: Records) -> None:
        """Write the merged split of the attribute in `table` to `candidate` and `keys`."""
        is_ordered, bin_edges = not table.is_nominal, self.bin_edges[candidate["column"]]
        codes, counts = count_by_bin(table, bin_edges) if is_ordered else (table.codes, table.counts)
        if len(codes) < 2:
            candidate["verdict"] = Verdict.ONE_VALUE.value
            return
        groups = _assign_initial_groups(counts, table.class_totals)
        _merge_groups(groups, _count_by_group(counts, groups), is_ordered, self.merge_level, self.min_leaf)
        merged = _count_by_group(counts, groups)

        candidate["default_branch"] = len(merged) - 1 if is_ordered else NO_BRANCH
        for value_index in range(len(codes)):
            if not is_ordered:
                add_key(candidate, keys, float(codes[value_index]), groups[value_index])
            elif value_index + 1 < len(codes) and groups[value_index] != groups[value_index + 1]:
                add_key(candidate, keys, bin_edges[codes[value_index]], groups[value_index])

        statistic, degrees = compute_chi_square(merged, table.class_totals)
        log_p = compute_chi_square_log_p(statistic, degrees)
        log_multiplier = (
            compute_log_bonferroni(len(codes), len(merged), is_ordered) if self.bonferroni else 0.0
        )
        log_adjusted = min(log_p + log_multiplier, 0.0)
        candidate["categories"], candidate["chi_square"], candidate["degrees_of_freedom"] = (
            len(codes),
            statistic,
            degrees,
        )
        candidate["p_value"], candidate["bonferroni"] = exp(log_p), np.rint(np.exp(log_multiplier))
        candidate["adjusted_p"], candidate["log10_p"] = exp(log_adjusted), log_adjusted / log(10)
        mark_eligible(candidate, -log_adjusted)
        if sum_class_weights(merged, _find_smallest_group(merged)) < self.min_leaf - TOLERANCE:
            candidate["verdict"] = Verdict.SMALL_BRANCHES.value
        elif log_adjusted > log(self.split_level) or statistic < TOLERANCE:
            candidate["verdict"] = Verdict.NOT_SIGNIFICANT.value

    @kernel
    def choose(self, candidates: Records, cells: Cells) -> int:
        """Return the column with the smallest adjusted p-value among `candidates`, or NO_COLUMN."""
        return select_highest_score(candidates, 1e-9, 1e-9)


@kernel
def _assign_initial_groups(counts: FloatArray, class_totals: FloatArray) -> IntArray:
    """Return a group for each category. Above MAX_MERGED_CATEGORIES, similar categories share one."""
    groups = np.empty(len(counts), np.int32)
    for value_index in range(len(counts)):
        groups[value_index] = value_index
    if len(counts) > MAX_MERGED_CATEGORIES:
        for rank, value_index in enumerate(argsort_scores(score_categories(counts, class_totals))):
            groups[value_index] = rank * MAX_MERGED_CATEGORIES // len(counts)
    return groups


@kernel
def _count_by_group(counts: FloatArray, groups: IntArray) -> FloatArray:
    merged = np.zeros((groups.max() + 1, counts.shape[1]))
    for value_index in range(len(counts)):
        for label in range(counts.shape[1]):
            merged[groups[value_index], label] += counts[value_index, label]
    return merged


@kernel
def _merge_groups(
    groups: IntArray, counts: FloatArray, is_ordered: bool, merge_level: float, min_leaf: float
) -> None:
    """Merge the most similar pair until all pairs differ, then each small group into its most similar."""
    n_initial = len(counts)
    pair_log_p = np.full((n_initial, n_initial), -np.inf)  # log p of each pair that may be merged
    most_similar = np.zeros(n_initial, np.int64)  # [group]
    merged_into = np.full(n_initial, -1)
    for first in range(n_initial):
        for second in range(first + 1, min(first + 2, n_initial) if is_ordered else n_initial):
            pair_log_p[first, second] = pair_log_p[second, first] = _compute_pair_log_p(counts, first, second)
        most_similar[first] = pair_log_p[first].argmax()

    for _ in range(n_initial - 2):
        group = 0
        for other in range(n_initial):
            if pair_log_p[other, most_similar[other]] > pair_log_p[group, most_similar[group]]:
                group = other
        if pair_log_p[group, most_similar[group]] <= log(merge_level):
            group = _find_smallest_group(counts)
            if sum_class_weights(counts, group) > min_leaf - TOLERANCE:
                break
        target, source = min(group, most_similar[group]), max(group, most_similar[group])
        merged_into[source] = target
        for label in range(counts.shape[1]):
            counts[target, label] += counts[source, label]
            counts[source, label] = np.inf  # so that it is never the smallest
        for other in range(n_initial):
            was_neighbour = max(pair_log_p[target, other], pair_log_p[source, other]) > -np.inf
            pair_log_p[source, other] = pair_log_p[other, source] = -np.inf
            if was_neighbour and other != target and other != source:
                pair_log_p[target, other] = pair_log_p[other, target] = _compute_pair_log_p(
                    counts, target, other
                )
                if (
                    most_similar[other] in (target, source)
                    or pair_log_p[other, target] >= pair_log_p[other, most_similar[other]]
                ):
                    most_similar[other] = pair_log_p[other].argmax()
        most_similar[target] = pair_log_p[target].argmax()

    new_indices, n_groups = np.empty(n_initial, np.int32), 0
    for group in range(n_initial):
        new_indices[group] = n_groups if merged_into[group] < 0 else new_indices[merged_into[group]]
        n_groups += merged_into[group] < 0
    for value_index in range(len(groups)):
        groups[value_index] = new_indices[groups[value_index]]


@kernel
def _compute_pair_log_p(counts: FloatArray, first: int, second: int) -> float:
    """Return the log p-value of a chi-square test on the groups `first` and `second` of `counts`."""
    weight, other_weight = sum_class_weights(counts, first), sum_class_weights(counts, second)
    squares, n_classes = 0.0, 0
    for label in range(counts.shape[1]):
        count, other_count = counts[first, label], counts[second, label]
        if count + other_count > 0:
            squares += (count * other_weight - other_count * weight) ** 2 / (count + other_count)
            n_classes += 1
    return compute_chi_square_log_p(squares / (weight * other_weight), n_classes - 1) if squares else 0.0


@inline_kernel
def _find_smallest_group(counts: FloatArray) -> int:
    smallest = 0
    for group in range(len(counts)):
        if sum_class_weights(counts, group) < sum_class_weights(counts, smallest):
            smallest = group
    return smallest
