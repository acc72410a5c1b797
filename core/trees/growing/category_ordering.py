"""Ordering categories by class distribution, which reduces a subset search to a threshold search."""

import numpy as np

from core.compiled import kernel
from core.data.encoding import MISSING_CODE, BoolArray, FloatArray, IntArray
from core.trees.growing.contingency import sum_class_weights
from core.trees.growing.splitter import ContingencyTable, add_key
from core.trees.structure import Records
from core.trees.training_set import TrainingSet

MAX_NON_IDENTIFIER_CATEGORIES = 20
_MAX_ITERATIONS = 200


def find_identifier_columns(training: TrainingSet) -> BoolArray:
    """Return a mask of the columns of `training` with many categories and under two rows for each.

    Some subset of such categories fits any labels.
    """
    cells = training.cells
    is_identifier = cells.is_nominal & (np.diff(cells.starts) > MAX_NON_IDENTIFIER_CATEGORIES)
    for column in np.flatnonzero(is_identifier):
        codes = cells.codes[column, training.rows]
        category_sizes = np.bincount(codes[codes != MISSING_CODE])
        is_identifier[column] = np.count_nonzero(category_sizes) > max(
            MAX_NON_IDENTIFIER_CATEGORIES, category_sizes.sum() / 2
        )
    return is_identifier


@kernel
def score_categories(counts: FloatArray, class_totals: FloatArray) -> FloatArray:
    """Return a score for each category in `counts` that maximises the separation of the class means.

    This is Loh and Shih's largest discriminant coordinate, found by reciprocal averaging between categories
    and classes. With two classes in `class_totals`, one iteration is enough.
    """
    scores, class_scores = np.zeros(len(counts)), np.zeros(len(class_totals))
    n_classes = 0
    for label in range(len(class_totals)):
        class_scores[label] = np.sqrt(label + 2.0)  # initial values that no symmetry of the table can cancel
        n_classes += class_totals[label] > 0
    for _ in range(_MAX_ITERATIONS):
        for value_index in range(len(counts)):
            total = 0.0
            for label in range(len(class_totals)):
                total += counts[value_index, label] * class_scores[label]
            scores[value_index] = total / sum_class_weights(counts, value_index) if total else 0.0
        if n_classes <= 2 or _rescore_classes(class_scores, scores, counts, class_totals) < 1e-7:
            break
    return scores


@kernel
def _rescore_classes(
    class_scores: FloatArray, scores: FloatArray, counts: FloatArray, class_totals: FloatArray
) -> float:
    """Set each class's score to the standardised mean score of its rows. Return the largest change."""
    means, centre, scale, change = np.zeros(len(class_totals)), 0.0, 0.0, 0.0
    for label in range(len(class_totals)):
        for value_index in range(len(counts)):
            means[label] += counts[value_index, label] * scores[value_index]
        centre += means[label]
    centre /= class_totals.sum()
    for label in range(len(class_totals)):
        means[label] = means[label] / class_totals[label] - centre if class_totals[label] > 0 else 0.0
        scale = max(scale, abs(means[label]))
    if scale < 1e-12:
        return 0.0
    for label in range(len(class_totals)):
        change = max(change, abs(means[label] / scale - class_scores[label]))
        class_scores[label] = means[label] / scale
    return change


@kernel
def argsort_scores(scores: FloatArray) -> IntArray:
    """Return the indices that sort `scores`, by Shellsort. numba's argsort allocates more than it saves."""
    order = np.empty(len(scores), np.int32)
    for index in range(len(order)):
        order[index] = index
    gap = len(order)
    while gap > 1:
        gap = gap // 3 if gap > 12 else 1
        for end in range(gap, len(order)):
            inserted, index = order[end], end
            while index >= gap and scores[order[index - gap]] > scores[inserted]:
                order[index] = order[index - gap]
                index -= gap
            order[index] = inserted
    return order


@kernel
def set_subset_test(candidate: np.void, keys: Records, table: ContingencyTable, is_left: BoolArray) -> None:
    """Set the test of `candidate` to the subset `is_left` of the categories in `table`.

    `keys` receives the side with less weight, so categories absent from the node follow the heavier side.
    """
    weight_difference = 0.0
    for value_index in range(len(is_left)):
        weight_difference += sum_class_weights(table.counts, value_index) * (
            1 if is_left[value_index] else -1
        )
    listed_side = weight_difference < 0 if weight_difference else is_left[0]
    for value_index in range(len(is_left)):
        if is_left[value_index] == listed_side:
            add_key(candidate, keys, float(table.codes[value_index]), 0)
    candidate["default_branch"] = 1
