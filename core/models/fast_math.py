"""A vectorisable exponential function for inner loops."""

import numpy as np

from core.compiled import vector_kernel

_LN_2 = np.log(2)


@vector_kernel
def fast_exp_negative(x: float) -> float:
    """Return exp(−`x`) for `x` ≥ 0, to about ten digits. Unlike `np.exp`, it compiles to SIMD code."""
    x = min(x, 340.0)  # above this, squares of the result are subnormal, which is slow
    exponent = np.int32(x * (1 / _LN_2) + 0.5)
    remainder = exponent * _LN_2 - x
    series = 1 / 40320
    for coefficient in (1 / 5040, 1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0, 1.0):
        series = coefficient + series * remainder
    return series * np.int64((1023 - np.int64(exponent)) << 52).view(np.float64)  # 2 ** −exponent
