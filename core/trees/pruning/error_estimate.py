"""C4.5's pessimistic estimate of a leaf's errors (Quinlan 1993, chapter 4).

    Symbol      Name in the code    Meaning
    N           weight              the weight of the training instances at the leaf
    E           errors              the weight of those outside its majority class
    CF          confidence.level    the confidence factor (-C)
    z           confidence.z        the standard normal deviate with CF in the upper tail
    U_CF(E, N)                      the upper confidence limit of the error rate

The estimated errors are N × U_CF(E, N).
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import FloatArray
from core.trees.structure import TOLERANCE, compute_weight_and_errors


class Confidence(NamedTuple):
    """A confidence factor, `level`, with its normal deviate, `z`."""

    level: float
    z: float


def create_confidence(level: float) -> Confidence:
    """Return the confidence factor `level` with its normal deviate."""
    return Confidence(float(level), NormalDist().inv_cdf(1 - level))


@kernel
def estimate_errors(weight: float, errors: float, confidence: Confidence) -> float:
    """Return N × U_CF(E, N) for N = `weight`, E = `errors` and CF = `confidence`."""
    if weight < TOLERANCE:
        return 0.0
    if errors >= 1:
        return _compute_wilson_limit(weight, errors, confidence.z)
    # The normal approximation fails near E = 0, so interpolate from the exact binomial limit there.
    at_zero_errors = weight * (1 - confidence.level ** (1 / weight))
    return at_zero_errors + errors * (_compute_wilson_limit(weight, 1.0, confidence.z) - at_zero_errors)


@inline_kernel
def estimate_leaf_errors(class_weights: FloatArray, confidence: Confidence) -> float:
    """Return the estimated errors, at `confidence`, of a leaf with `class_weights`."""
    weight, errors = compute_weight_and_errors(class_weights)
    return estimate_errors(weight, errors, confidence)


@kernel
def _compute_wilson_limit(weight: float, errors: float, z: float) -> float:
    """Return `weight` times the upper limit of Wilson's score interval, with a continuity correction.

    With f = (E + 0.5) / N, the limit is (f + z²/2N + z √(f (1 − f) / N + z²/4N²)) / (1 + z²/N).
    """
    if errors + 0.5 >= weight:
        return max(weight, errors)
    rate, z2_over_n = (errors + 0.5) / weight, z * z / weight
    margin = np.sqrt(z2_over_n * rate * (1 - rate) + z2_over_n * z2_over_n / 4)
    return weight * (rate + z2_over_n / 2 + margin) / (1 + z2_over_n)
