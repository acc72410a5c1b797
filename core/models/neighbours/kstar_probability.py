"""K*'s transformation probability P*(b | a) for one attribute (Cleary and Trigg 1995, section 3).

    nominal    P*(b | a) = (1 − s) / v, plus s if b = a
    numeric    P*(b | a) = λ · exp(−2λ · |b − a|)

For each query value a, bisection finds the s or λ at which the effective count meets its target:

    (Σ P*)² / Σ P*² = n₀ + blend · (N − n₀), with both sums over the training rows

    Symbol  Name in the code    Meaning
    a       query               the query's value
    b       values[index]       a training value
    v       n_values            the number of categories
    s       stop_probability    the probability that a nominal value is not transformed
    λ       scale               the inverse of a distance; the larger it is, the fewer rows contribute
    N       n_rows              the number of training rows with a value
    n₀      n_same, n_nearest   the number of those that are nearest to a
"""

import numpy as np

from core.compiled import kernel, vector_kernel
from core.data.encoding import FloatArray
from core.models.fast_math import fast_exp_negative

TOLERANCE = 0.01  # on the effective count, in rows
MAX_BISECTION_STEPS = 41
DISTANCE_TOLERANCE = 1e-5
NEGLIGIBLE_EXPONENT = 36  # exp(−36) is below the rounding error of a sum that includes 1

# How a missing training value is treated, in the order of the options of `kstar.MISSING`.
MISSING_AVERAGE, MISSING_IGNORE, MISSING_FARTHEST, MISSING_NEUTRAL = range(4)


@kernel
def fill_log_probabilities(
    is_nominal: bool,
    values: FloatArray,
    counts: FloatArray,
    query: float,
    blend: float,
    missing_mode: int,
    log_probabilities: FloatArray,
) -> None:
    """Fill `log_probabilities` with log P*(value | `query`) for `values`, and last for a missing value.

    `values` are the distinct training values in ascending order (category codes if `is_nominal`), and
    `counts` their row counts. `blend` is from 0 to 1, and `missing_mode` is one of the `MISSING_*` constants.
    """
    if is_nominal:
        stop_probability = _solve_stop_probability(len(values), counts.sum(), counts[int(query)], blend)
        log_other = np.log((1 - stop_probability) / len(values))
        for index in range(len(values)):
            log_probabilities[index] = log_other
        log_probabilities[int(query)] = np.log(stop_probability + (1 - stop_probability) / len(values))
        log_average = np.log(
            stop_probability * counts[int(query)] / counts.sum() + (1 - stop_probability) / len(values)
        )
    else:
        scale, log_average = _solve_scale(values, counts, query, blend, log_probabilities)
        if np.isnan(log_average):  # for a constant attribute, Weka uses the neutral mode
            missing_mode = MISSING_NEUTRAL
        log_scale = np.log(scale)
        for index in range(len(values)):
            log_probabilities[index] = log_scale - 2 * scale * abs(values[index] - query)

    if missing_mode == MISSING_FARTHEST:
        log_probabilities[-1] = 0.0
        for index in range(len(values)):
            if counts[index]:
                log_probabilities[-1] = min(log_probabilities[-1], log_probabilities[index])
    elif missing_mode == MISSING_AVERAGE:
        log_probabilities[-1] = log_average
    else:
        log_probabilities[-1] = -np.inf if missing_mode == MISSING_IGNORE else 0.0


@kernel
def _solve_stop_probability(n_values: int, n_rows: float, n_same: float, blend: float) -> float:
    """Return the s at which the effective count meets its target. `n_same` rows equal the query."""
    if blend == 1 or n_same == n_rows:  # the initial estimate is exact
        return 1 - blend
    target_count = _compute_target_count(n_same, n_rows, blend)
    low, high = TOLERANCE / 2, 1 - TOLERANCE / 2
    if _compute_nominal_effective_count(low, n_values, n_rows, n_same) < target_count:
        return low
    if _compute_nominal_effective_count(high, n_values, n_rows, n_same) > target_count:
        return high
    stop_probability = best = 1 - blend
    min_residual = np.inf
    for _ in range(MAX_BISECTION_STEPS):
        residual = _compute_nominal_effective_count(stop_probability, n_values, n_rows, n_same) - target_count
        if abs(residual) < min_residual:
            best, min_residual = stop_probability, abs(residual)
        if abs(residual) <= TOLERANCE:
            break
        stop_probability, low, high = _bisect_step(stop_probability, low, high, residual)
    return best


@kernel
def _compute_nominal_effective_count(
    stop_probability: float, n_values: int, n_rows: float, n_same: float
) -> float:
    """Return (Σp)² / Σp² for `n_rows` rows, of which `n_same` equal the query."""
    p_other = (1 - stop_probability) / n_values
    p_same, n_other = stop_probability + p_other, n_rows - n_same
    return (n_same * p_same + n_other * p_other) ** 2 / (n_same * p_same**2 + n_other * p_other**2)


@kernel
def _solve_scale(
    values: FloatArray, counts: FloatArray, query: float, blend: float, excess_distances: FloatArray
) -> tuple[float, float]:
    """Return λ and the log of the mean of P* over the rows, which is NaN if all rows are equally distant.

    `excess_distances` is a buffer. It receives each value's distance to `query` minus the minimum distance.
    """
    nearest_index = min(int(np.searchsorted(values, query)), len(values) - 1)
    if nearest_index and query - values[nearest_index - 1] < abs(values[nearest_index] - query):
        nearest_index -= 1
    min_distance, min_excess, n_nearest = abs(values[nearest_index] - query), np.inf, 0.0
    # Weka's absolute tolerance would make an attribute of very small numbers constant.
    tolerance = min(DISTANCE_TOLERANCE, (values[-1] - values[0]) / 1000) or DISTANCE_TOLERANCE
    for index in range(len(values)):
        excess_distances[index] = abs(values[index] - query) - min_distance
        if excess_distances[index] < tolerance:
            n_nearest += counts[index]
        else:
            min_excess = min(min_excess, excess_distances[index])
    if min_excess == np.inf:
        return 1.0, np.nan

    n_rows = counts.sum()
    target_count = _compute_target_count(n_nearest, n_rows, blend) + (blend == 0)
    scale = best = 1 / min_excess
    low, high = TOLERANCE / 2, 16 * scale
    if _compute_numeric_effective_count(low, excess_distances, counts, nearest_index)[0] < target_count:
        best = low
    elif _compute_numeric_effective_count(high, excess_distances, counts, nearest_index)[0] > target_count:
        best = high
    else:
        min_residual = np.inf
        for _ in range(MAX_BISECTION_STEPS):
            count = _compute_numeric_effective_count(scale, excess_distances, counts, nearest_index)[0]
            residual = count - target_count
            if abs(residual) < min_residual:
                best, min_residual = scale, abs(residual)
            if abs(residual) <= TOLERANCE:
                break
            scale, low, high = _bisect_step(scale, low, high, residual)
    total = _compute_numeric_effective_count(best, excess_distances, counts, nearest_index)[1]
    return best, np.log(best * total / n_rows) - 2 * best * min_distance


@kernel
def _compute_numeric_effective_count(
    scale: float, excess_distances: FloatArray, counts: FloatArray, nearest_index: int
) -> tuple[float, float]:
    """Return (Σp)² / Σp² and Σp. To prevent underflow, p is scaled to 1 for the nearest value."""
    n_below = n_above = 32  # a window around the nearest value, widened until the terms are negligible
    while (
        n_below < nearest_index
        and 2 * scale * excess_distances[nearest_index - n_below] < NEGLIGIBLE_EXPONENT
    ):
        n_below *= 2
    while (
        nearest_index + n_above < len(counts)
        and 2 * scale * excess_distances[nearest_index + n_above] < NEGLIGIBLE_EXPONENT
    ):
        n_above *= 2
    start, end = max(nearest_index - n_below, 0), min(nearest_index + n_above, len(counts))
    total, sum_of_squares = _sum_exponentials(2 * scale, excess_distances[start:end], counts[start:end])
    return total * total / sum_of_squares, total


@vector_kernel
def _sum_exponentials(rate: float, distances: FloatArray, counts: FloatArray) -> tuple[float, float]:
    """Return Σp and Σp², weighted by `counts`, for p = exp(−`rate` · distance)."""
    total = sum_of_squares = 0.0
    for index in range(len(counts)):
        p = fast_exp_negative(rate * distances[index])
        total += counts[index] * p
        sum_of_squares += counts[index] * p * p
    return total, sum_of_squares


@kernel
def _compute_target_count(n_nearest: float, n_rows: float, blend: float) -> float:
    """Interpolate from `n_nearest` at `blend` 0 to `n_rows` at `blend` 1."""
    return n_nearest + blend * (n_rows - n_nearest)


@kernel
def _bisect_step(value: float, low: float, high: float, residual: float) -> tuple[float, float, float]:
    """Return the next `(value, low, high)`.

    `residual` is the effective count minus its target. If it is positive, the upper half is searched.
    """
    return ((value + high) / 2, value, high) if residual > 0 else ((low + value) / 2, low, value)
