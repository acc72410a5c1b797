"""M5's attribute selection (Quinlan 1992; Wang and Witten 1997), in the form that gives Weka's trees.

    reduction = impurity(D) − Σ over the two branches j of |D_j| / |D| × impurity(D_j)

In the papers the impurity is the standard deviation, the square root of the variance. Here it is the fifth
root, and each branch must have more than a fifth of the instances.

Every attribute is ordered and has no missing values: see `model_trees/preprocessing.py`.
"""

from typing import NamedTuple

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import BoolArray, Cells
from core.trees.growing.splitter import (
    ContingencyTable,
    Verdict,
    compute_midpoint,
    mark_eligible,
    select_highest_score,
)
from core.trees.impurity import VARIANCE_EXPONENT
from core.trees.structure import TOLERANCE, Records, SplitKind

MIN_BRANCH_FRACTION = 0.2
MIN_VARIANCE = 1e-14  # of labels from 0 to 1; a root would magnify rounding error
MIN_REDUCTION = 1e-9  # of labels from 0 to 1; anything less is rounding error


class VarianceRoot(NamedTuple):
    """The split criterion of M5P. Its builder needs `counts_squares`."""

    min_leaf: float
    squared_range: float
    is_ordinal: BoolArray  # [column]: whether its codes stand for categories
    is_identifier: BoolArray  # [column]

    @property
    def score_names(self) -> tuple[str, ...]:
        return ("impurity_reduction",)

    @inline_kernel
    def make_offer(self, candidate: np.void, table: ContingencyTable, keys: Records) -> None:
        """Write the first best threshold of the attribute in `table` to `candidate`."""
        if self.is_identifier[candidate["column"]]:
            candidate["verdict"] = Verdict.TOO_MANY_VALUES.value
            return
        counts, totals = table.counts, table.class_totals
        weight, total, squares = table.known_weight, totals[1] + totals[2], totals[2]
        min_weight = 1 + max(1.0, np.floor(weight * MIN_BRANCH_FRACTION + TOLERANCE))
        left_weight = left_total = left_squares = 0.0
        best_index, best_after = -1, np.inf
        for index in range(len(counts) - 1):
            left_weight += counts[index, 0] + counts[index, 1] + counts[index, 2]
            left_total += counts[index, 1] + counts[index, 2]
            left_squares += counts[index, 2]
            if min(left_weight, weight - left_weight) > min_weight - TOLERANCE:
                after = _compute_weighted_impurity(left_weight, left_total, left_squares)
                after += _compute_weighted_impurity(
                    weight - left_weight, total - left_total, squares - left_squares
                )
                if after < best_after - MIN_REDUCTION * weight:
                    best_index, best_after = index, after
        if best_index < 0:
            return
        reduction = (_compute_weighted_impurity(weight, total, squares) - best_after) / weight
        candidate["threshold"] = compute_midpoint(table.values[best_index], table.values[best_index + 1])
        if self.is_ordinal[candidate["column"]]:
            candidate["threshold"], candidate["kind"] = table.values[best_index], SplitKind.ORDINAL.value
        candidate["impurity_reduction"] = reduction * self.squared_range**VARIANCE_EXPONENT
        mark_eligible(candidate, reduction)
        if reduction <= MIN_REDUCTION:
            candidate["verdict"] = Verdict.NO_GAIN.value

    @inline_kernel
    def choose(self, candidates: Records, cells: Cells) -> int:
        """Return the column with the largest reduction among `candidates`, or NO_COLUMN."""
        return select_highest_score(candidates, MIN_REDUCTION, 0.0)


@kernel
def _compute_weighted_impurity(weight: float, total: float, squares: float) -> float:
    """Return |D| × impurity(D) from the `weight` |D|, and the sums of labels, `total`, and `squares`."""
    variance = squares / weight - (total / weight) ** 2
    return weight * variance**VARIANCE_EXPONENT if variance > MIN_VARIANCE else 0.0
