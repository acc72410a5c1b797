"""Fast evaluation of n × log2(n), the term that every entropy sums."""

import numpy as np

from core.compiled import kernel, vector_kernel
from core.data.encoding import FloatArray
from core.trees.structure import TOLERANCE

# Most weights are small integers, and a lookup is several times faster than a logarithm.
_SMALL_INTEGERS = np.arange(4096.0)
_N_LOG_N_TABLE = _SMALL_INTEGERS * np.log2(np.maximum(_SMALL_INTEGERS, 1))
_SQRT_HALF_BITS = int(np.sqrt(0.5).view(np.int64))


@kernel
def compute_n_log_n(weight: float) -> float:
    """Return `weight` × log2(`weight`), or 0 if `weight` is at most TOLERANCE."""
    integer = int(weight)
    if integer == weight and 0 <= integer < len(_N_LOG_N_TABLE):
        return _N_LOG_N_TABLE[integer]
    return weight * np.log2(weight) if weight > TOLERANCE else 0.0


@vector_kernel
def apply_n_log_n(weights: FloatArray) -> None:
    """Replace each of `weights` by n × log2(n), in SIMD. numba's scalar logarithm is four times as slow.

    A float's bits give n = 2^e × m with m near 1, and ln m = 2 (s + s³/3 + …) for s = (m − 1) / (m + 1).
    """
    for index in range(weights.size):
        weight = weights.flat[index]
        bits = np.float64(weight).view(np.int64)
        e = (bits - _SQRT_HALF_BITS) >> 52
        m = np.int64(bits - (e << 52)).view(np.float64)
        s, series = (m - 1) / (m + 1), 0.0
        for power in range(19, 0, -2):
            series = series * (s * s) + 1 / power
        weights.flat[index] = weight * (e + 2 / np.log(2) * s * series) if weight > TOLERANCE else 0.0
