"""Split selection at one node: each column yields one candidate split, and the criterion selects one."""

from enum import IntEnum
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from core.compiled import inline_kernel, kernel
from core.data.encoding import Cells, FloatArray, IntArray
from core.numba_internals import register_kernel_method
from core.trees.growing.contingency import Workspace, count_by_value, sum_class_weights
from core.trees.structure import TEST_FIELDS, TOLERANCE, Labels, Records

NO_COLUMN = -1


class Verdict(IntEnum):
    """Why a candidate split was selected or rejected. A lower value is closer to selection."""

    WON = 1
    WON_AFTER_FILTER = 2  # C4.5: another candidate had a higher gain ratio, but less than the average gain
    WON_ON_SPREAD = 3  # QUEST: no column was significant, until Levene's test compared the class variances
    BEST_BUT_SMALL = 4  # REPTree: the best score, but its branches are too small, so the node is a leaf
    TIED = 5  # the same score as the winner, which is an earlier column
    LOWER_SCORE = 6
    BELOW_AVERAGE_GAIN = 7
    PENALTY_EXCEEDS_GAIN = 8
    NO_GAIN = 9
    NOT_SIGNIFICANT = 10
    SMALL_BRANCHES = 11
    TOO_MANY_VALUES = 12
    ONE_VALUE = 13


class ContingencyTable(NamedTuple):
    """The class weights of one column's non-missing values at one node."""

    is_nominal: bool
    values: FloatArray  # of a numeric column: those present at the node, ascending
    codes: IntArray  # of the values present
    counts: FloatArray  # [value, class]
    class_totals: FloatArray  # [class]
    known_weight: float  # the sum of `class_totals`
    node_weight: float  # including the rows whose value is missing
    node_counts: FloatArray  # [class]: the terms of `node_weight`
    class_scratch: FloatArray  # [class]: zeros, which the criterion may overwrite
    value_scratch: FloatArray  # [value]: uninitialised
    moves: NDArray[np.uint32]  # with `move_terms`, the buffers of the threshold scan
    move_terms: FloatArray


class Criterion(Protocol):
    """How an algorithm selects a split: a named tuple of its parameters, whose methods are kernels."""

    @property
    def min_leaf(self) -> float: ...

    @property
    def score_names(self) -> tuple[str, ...]: ...

    def make_offer(self, candidate: np.void, table: ContingencyTable, keys: Records) -> None:
        """Write the test and scores of the column in `table` to `candidate`, and its keys to `keys`.

        Call `mark_eligible` if the split may be selected.
        """

    def choose(self, candidates: Records, cells: Cells) -> int:
        """Set the verdicts of `candidates`, one for each column of `cells`. Return a column or NO_COLUMN."""


register_kernel_method("make_offer")
register_kernel_method("choose")


@cache
def create_candidate_dtype(score_names: tuple[str, ...]) -> np.dtype:
    """Return the record type of a candidate split, with a float field for each of `score_names`."""
    scores = [(name, np.float64) for name in ("score", *score_names)]
    return np.dtype([*TEST_FIELDS, *scores, ("verdict", np.int32), ("has_test", np.bool_)], align=True)


@inline_kernel
def choose_split(
    criterion: Criterion,
    cells: Cells,
    labels: Labels,
    rows: IntArray,
    weights: FloatArray,
    node_counts: FloatArray,
    min_values: int,
    workspace: Workspace,
    candidates: Records,
    keys: Records,
) -> int:
    """Return the column of `cells` that `criterion` selects for `rows` and `weights`, or NO_COLUMN.

    Every column's candidate split is written to `candidates` and `keys`. `labels` covers all rows of `cells`.
    `node_counts` holds the class weights of `rows`. A column needs `min_values` distinct values among them.
    """
    for index in range(len(rows)):
        workspace.row_labels[index] = labels[np.uint32(rows[index])]
    node_weight = weights.sum()

    for column in range(len(candidates)):
        candidate, start = candidates[column], cells.starts[column]
        candidate["column"], candidate["first_key"], candidate["n_keys"] = column, start, 0
        candidate["verdict"], candidate["has_test"] = Verdict.ONE_VALUE.value, False
        n_values = cells.starts[column + 1] - start
        n_present = count_by_value(cells.codes[column], n_values, rows, weights, workspace)
        if n_present < min_values:
            continue
        candidate["verdict"] = Verdict.SMALL_BRANCHES.value
        known_weight = _summarise_counts(cells, column, n_present, workspace)
        table = ContingencyTable(
            cells.is_nominal[column],
            workspace.values[:n_present],
            workspace.codes[:n_present],
            workspace.counts[:n_present],
            workspace.class_totals,
            known_weight,
            node_weight,
            node_counts,
            workspace.class_scratch,
            workspace.value_scratch[:n_present],
            workspace.moves,
            workspace.move_terms,
        )
        criterion.make_offer(candidate, table, keys)
    return criterion.choose(candidates, cells)


@inline_kernel
def _summarise_counts(cells: Cells, column: int, n_present: int, workspace: Workspace) -> float:
    """Fill in the values and class totals of the counts in `workspace`, and return their total weight."""
    start, class_totals = cells.starts[column], workspace.class_totals
    if not cells.is_nominal[column]:
        for value_index in range(n_present):  # in a separate loop, so that cache misses overlap
            workspace.values[value_index] = cells.values[np.uint32(start + workspace.codes[value_index])]
    for label in range(len(class_totals)):
        class_totals[label] = workspace.class_scratch[label] = 0.0
    for value_index in range(n_present):
        for label in range(len(class_totals)):
            class_totals[label] += workspace.counts[value_index, label]
    return class_totals.sum()


@inline_kernel
def sum_branch_weights(branch_counts: FloatArray, branch_weights: FloatArray) -> None:
    """Write the total of each branch in `branch_counts`, [branch, class], to `branch_weights`."""
    for branch in range(len(branch_counts)):
        branch_weights[branch] = sum_class_weights(branch_counts, branch)


@inline_kernel
def has_two_large_branches(branch_weights: FloatArray, min_leaf: float) -> bool:
    """Return whether two of `branch_weights` are at least `min_leaf`."""
    n_large = 0
    for weight in branch_weights:
        n_large += weight > min_leaf - TOLERANCE
    return n_large >= 2


@kernel
def mark_eligible(candidate: np.void, score: float) -> None:
    """Make `candidate` eligible for selection with `score`, where higher is better."""
    candidate["score"], candidate["verdict"], candidate["has_test"] = score, Verdict.LOWER_SCORE.value, True


@kernel
def is_eligible(candidate: np.void) -> bool:
    """Return whether `candidate` was marked eligible and has not been rejected since."""
    return candidate["verdict"] == Verdict.LOWER_SCORE.value


@inline_kernel
def select_highest_score(candidates: Records, absolute_tolerance: float, relative_tolerance: float) -> int:
    """Return the column of the best eligible candidate, or NO_COLUMN, and mark it and its ties.

    A candidate must exceed an earlier one's score by more than the sum of the two tolerances.
    """
    winner, best_score, tolerance = NO_COLUMN, -np.inf, 0.0
    for column in range(len(candidates)):
        if is_eligible(candidates[column]) and candidates[column]["score"] > best_score + tolerance:
            winner, best_score = column, candidates[column]["score"]
            tolerance = absolute_tolerance + relative_tolerance * abs(best_score)
    for column in range(len(candidates)):
        candidate = candidates[column]
        if is_eligible(candidate) and column >= winner and candidate["score"] >= best_score - tolerance:
            candidate["verdict"] = Verdict.WON.value if column == winner else Verdict.TIED.value
    return winner


@kernel
def add_key(candidate: np.void, keys: Records, value: float, branch: int) -> None:
    """Append to the `keys` of `candidate` one that sends `value` to `branch`."""
    key = keys[candidate["first_key"] + candidate["n_keys"]]
    key["value"], key["branch"] = value, branch
    candidate["n_keys"] += 1


@kernel
def compute_midpoint(lower: float, upper: float) -> float:
    """Return the midpoint of `lower` and `upper`, or `lower` if the midpoint rounds to `upper`."""
    midpoint = lower / 2 + upper / 2
    return midpoint if midpoint < upper else lower
