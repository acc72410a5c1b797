"""The draws from java.util.Random that Weka's evaluators make."""

from dataclasses import replace

import numpy as np

from core.data.weka_shuffle import _INCREMENT, _MASK, _MULTIPLIER, FoldOrder, _shuffle


def draw_rows(row_count: int, sample_size: int, seed: int) -> np.ndarray:
    """Return `sample_size` indices below `row_count`, with replacement, from signed 32-bit draws."""
    state, rows = (seed ^ _MULTIPLIER) & _MASK, []
    for _ in range(sample_size):
        state = (state * _MULTIPLIER + _INCREMENT) & _MASK
        rows.append(min(state >> 16, 2**32 - (state >> 16)) % row_count)
    return np.array(rows)


def continue_fold_order(order: FoldOrder) -> FoldOrder:
    """Return the folds of the repetition that follows `order`, from the same generator."""
    training_count = order.n_rows - len(order.get_test_rows(order.n_folds - 1))
    return replace(order, seed=_shuffle(np.empty(training_count, np.int32), order._states[-1]) ^ _MULTIPLIER)
