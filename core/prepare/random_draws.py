"""Random integers that match Weka's for the same seed."""

import numpy as np

from core.compiled import kernel
from core.data.weka_shuffle import _MASK, _MULTIPLIER, _draw_integer


@kernel
def draw_integers(bounds: np.ndarray, seed: int) -> np.ndarray:
    """Return a uniform integer below each of `bounds`, in order, from java.util.Random with `seed`."""
    state, draws = (seed ^ _MULTIPLIER) & _MASK, np.empty(len(bounds), np.int64)
    for index in range(len(bounds)):
        state, draws[index] = _draw_integer(state, bounds[index])
    return draws
