"""Shuffling and fold assignment that match Weka's for the same seed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.compiled import kernel
from core.data.encoding import IntArray

# The linear congruential generator that the documentation of java.util.Random specifies.
_MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 0xB, 2**48 - 1


def compute_fold_indices(n_rows: int, labels: IntArray | None, n_folds: int, seed: int) -> IntArray:
    """Return the fold index, below `n_folds`, of each of `n_rows` rows that are shuffled with `seed`.

    With `labels`, the rows are grouped by class and assigned round-robin. Without, each fold is a contiguous
    range of the shuffled rows.
    """
    return FoldOrder(n_rows, labels, n_folds, seed).compute_fold_indices()


@dataclass(frozen=True, eq=False)
class FoldOrder:
    """The order in which Weka's cross-validation presents rows. See `compute_fold_indices` for the fields."""

    n_rows: int
    labels: IntArray | None
    n_folds: int
    seed: int

    @cached_property
    def rows(self) -> IntArray:
        """The test rows of the first fold, then those of the second, and so on."""
        order = shuffle_rows(self.n_rows, self.seed)
        if self.labels is None:
            return order
        _group_by_class(order, self.labels)
        padded = np.append(order, np.full(-self.n_rows % self.n_folds, -1, np.int32))
        interleaved = padded.reshape(-1, self.n_folds).T.ravel()
        return interleaved[interleaved >= 0]

    def compute_fold_indices(self) -> IntArray:
        """Return the fold index of each row."""
        fold_by_row = np.empty(self.n_rows, np.int32)
        fold_by_row[self.rows] = np.repeat(np.arange(self.n_folds), np.diff(self._bounds))
        return fold_by_row

    def find_fold(self, row: int) -> int:
        """Return the index of the fold that tests `row`."""
        return int(np.searchsorted(self._bounds, np.argmax(self.rows == row), "right")) - 1

    def get_test_rows(self, fold: int) -> IntArray:
        """Return the rows of `fold`."""
        return self.rows[self._bounds[fold] : self._bounds[fold + 1]]

    def order_training_rows(self, fold: int, seed: int | None = None) -> IntArray:
        """Return the rows of the other folds, shuffled with `seed` or else by the folds' own generator."""
        rows = np.concatenate([self.rows[: self._bounds[fold]], self.rows[self._bounds[fold + 1] :]])
        _shuffle(rows, self._states[fold] if seed is None else (seed ^ _MULTIPLIER) & _MASK)
        return rows

    @cached_property
    def _bounds(self) -> np.ndarray:
        folds = np.arange(self.n_folds + 1)
        return folds * (self.n_rows // self.n_folds) + np.minimum(folds, self.n_rows % self.n_folds)

    @cached_property
    def _states(self) -> list[int]:
        """The generator's state before each fold's shuffle, so that the folds can run in any order."""
        scratch, state, states = np.empty(self.n_rows, np.int32), (self.seed ^ _MULTIPLIER) & _MASK, []
        for test_count in (0, *np.diff(self._bounds)[:-1]):
            state = _shuffle(scratch[test_count:], state)
            states.append(state)
        return states


@kernel
def shuffle_rows(n_rows: int, seed: int) -> IntArray:
    """Return a Fisher-Yates permutation of `n_rows` indices, from java.util.Random with `seed`."""
    order = np.arange(n_rows).astype(np.int32)
    _shuffle(order, (seed ^ _MULTIPLIER) & _MASK)
    return order


@kernel
def _shuffle(order: IntArray, state: int) -> int:
    """Shuffle `order` in place from the generator's `state`, and return the next state."""
    for last in range(len(order) - 1, 0, -1):
        state, other = _draw_integer(state, last + 1)
        order[last], order[other] = order[other], order[last]
    return state


@kernel
def _draw_integer(state: int, bound: int) -> tuple[int, int]:
    """Return the next generator state after `state`, and a uniform integer below `bound`."""
    while True:
        state = (state * _MULTIPLIER + _INCREMENT) & _MASK
        bits = state >> 17
        if bound & (bound - 1) == 0:
            return state, (bound * bits) >> 31
        if bits - bits % bound + bound <= 2**31:  # rejection sampling avoids modulo bias
            return state, bits % bound


@kernel
def _group_by_class(order: IntArray, labels: IntArray) -> None:
    """Group `order` by `labels` in place, by swapping. A stable sort would not give Weka's folds."""
    end = 0
    while end < len(order):
        label = labels[order[end]]
        for index in range(end, len(order)):
            if labels[order[index]] == label:
                order[end], order[index] = order[index], order[end]
                end += 1
