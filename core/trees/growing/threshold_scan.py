"""The tuned search for the numeric threshold with the lowest Info_A(D), and so the highest gain.

With N(w) = w log2 w, a binary split has

    |D| × Info_A(D) = N(left weight) + N(right weight) − Σ over classes of (N(left count) + N(right count))

As the threshold rises, the non-zero cells of the contingency table move from right to left, one at a time.
A move changes the terms of one class only, so it costs O(1) for any number of classes.
"""

from typing import NamedTuple

import numpy as np

from core.compiled import inline_kernel
from core.trees.growing.fast_log import apply_n_log_n, compute_n_log_n
from core.trees.growing.splitter import ContingencyTable, compute_midpoint
from core.trees.structure import TOLERANCE

_CLASS_LEFT, _CLASS_RIGHT, _TOTAL_LEFT, _TOTAL_RIGHT = range(4)  # the columns of `move_terms`


class BestThreshold(NamedTuple):
    """The result of a scan. Unless `has_gain`, only `n_thresholds` is meaningful."""

    n_thresholds: int  # the number of thresholds that leave enough weight on both branches
    has_gain: bool
    midpoint: float
    left_weight: float
    entropy_after: float


@inline_kernel
def find_best_threshold(table: ContingencyTable, min_branch_weight: float, min_gap: float) -> BestThreshold:
    """Return the first best threshold between adjacent values of `table`.

    Both branches must have at least `min_branch_weight`, and the two values must differ by over `min_gap`.
    """
    values, counts, moves, move_terms = table.values, table.counts, table.moves, table.move_terms
    n_classes, known_weight = len(table.class_totals), table.known_weight
    _precompute_moves(table)

    class_terms, class_term_sum = table.class_scratch, 0.0  # N(left count) + N(right count) of each class
    for label in range(n_classes):
        class_terms[label] = compute_n_log_n(table.class_totals[label])
        class_term_sum += class_terms[label]

    best_weighted_entropy = compute_n_log_n(known_weight) - class_term_sum  # of the unsplit node
    min_improvement = TOLERANCE * table.node_weight
    n_thresholds, move, best_index = 0, 0, -1
    left_weight = branch_term_sum = best_left_weight = 0.0
    for value_index in range(len(values) - 1):
        while moves[move] < (value_index + 1) * n_classes:
            moved_class = np.uint32(moves[move] - value_index * n_classes)
            left_weight += counts[value_index, moved_class]
            class_term = move_terms[move, _CLASS_LEFT] + move_terms[move, _CLASS_RIGHT]
            branch_term_sum = move_terms[move, _TOTAL_LEFT] + move_terms[move, _TOTAL_RIGHT]
            class_term_sum += class_term - class_terms[moved_class]
            class_terms[moved_class] = class_term
            move += 1
        if (
            values[value_index] + min_gap >= values[value_index + 1]
            or min(left_weight, known_weight - left_weight) <= min_branch_weight - TOLERANCE
        ):
            continue
        n_thresholds += 1
        weighted_entropy = branch_term_sum - class_term_sum
        if weighted_entropy < best_weighted_entropy - min_improvement:
            best_index, best_left_weight, best_weighted_entropy = value_index, left_weight, weighted_entropy

    midpoint = compute_midpoint(values[best_index], values[best_index + 1])
    entropy_after = best_weighted_entropy / known_weight
    return BestThreshold(n_thresholds, best_index >= 0, midpoint, best_left_weight, entropy_after)


@inline_kernel
def _precompute_moves(table: ContingencyTable) -> None:
    """List the flat indices of the non-zero cells in `table.moves`, and fill `table.move_terms`.

    Those are the four values of N after each move, computed in one vectorised pass.
    """
    cells, class_totals, left_totals = table.counts.flat, table.class_totals, table.class_scratch
    moves, move_terms, n_moves = table.moves, table.move_terms, 0
    for cell in range(table.counts.size):  # branchless, since the processor cannot predict the zeros
        moves[np.uint32(n_moves)] = cell
        n_moves += cells[cell] != 0
    moves[n_moves] = table.counts.size  # a sentinel
    left_weight = 0.0
    for move in range(n_moves):
        label = moves[move] % np.uint32(len(class_totals))
        left_totals[label] += cells[moves[move]]
        left_weight += cells[moves[move]]
        move_terms[move, _CLASS_LEFT] = left_totals[label]
        move_terms[move, _CLASS_RIGHT] = class_totals[label] - left_totals[label]
        move_terms[move, _TOTAL_LEFT] = left_weight
        move_terms[move, _TOTAL_RIGHT] = table.known_weight - left_weight
    apply_n_log_n(move_terms[: n_moves + n_moves % 2])  # padded to full vectors of eight
