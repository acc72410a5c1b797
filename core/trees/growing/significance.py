"""Significance tests. A p-value is held as its logarithm, since on a large table it underflows to 0."""

from math import erfc, exp, lgamma, log, log1p, pi, sqrt

import numpy as np

from core.compiled import kernel
from core.data.encoding import FloatArray
from core.trees.growing.contingency import sum_class_weights

_RESCALE_THRESHOLD = 1e200


@kernel
def compute_chi_square(counts: FloatArray, class_totals: FloatArray) -> tuple[float, int]:
    """Return Pearson's statistic for `counts`, [value, class], and its degrees of freedom.

    Classes with zero `class_totals` do not count.
    """
    total, statistic, n_classes = class_totals.sum(), 0.0, 0
    for label in range(len(class_totals)):
        n_classes += class_totals[label] > 0
    for value_index in range(len(counts)):
        fraction = sum_class_weights(counts, value_index) / total
        for label in range(len(class_totals)):
            expected = fraction * class_totals[label]
            if expected > 0:
                statistic += (counts[value_index, label] - expected) ** 2 / expected
    return statistic, (len(counts) - 1) * (n_classes - 1)


@kernel
def compute_chi_square_log_p(statistic: float, degrees: int) -> float:
    """Return the log p-value of `statistic`. For integer `degrees` it is exp(−x/2) times a finite series."""
    if statistic <= 0 or degrees < 1:
        return 0.0
    half, series, term, order = statistic / 2, 0.0, 1.0, 1.0
    if degrees % 2:
        series = exp(half) * erfc(sqrt(half)) if half < 600 else (1 - 0.5 / half) / sqrt(pi * half)
        term, order = 2 * sqrt(half / pi), 1.5
    log_scale = -half
    for step in range(degrees // 2):
        series += term
        term *= half / (order + step)
        if series > _RESCALE_THRESHOLD:
            series, term, log_scale = (
                series / _RESCALE_THRESHOLD,
                term / _RESCALE_THRESHOLD,
                log_scale + log(_RESCALE_THRESHOLD),
            )
    return min(log(series) + log_scale, 0.0)


@kernel
def compute_f_log_p(statistic: float, between: float, within: float) -> float:
    """Return the log p-value of the F `statistic`, with `between` and `within` degrees of freedom."""
    if not statistic > 0 or between <= 0 or within <= 0:
        return 0.0
    a, b, ratio = within / 2, between / 2, between * statistic / within
    x = 1 / (1 + ratio)
    log_prefactor = lgamma(a + b) - lgamma(a) - lgamma(b) + b * log(ratio) - (a + b) * log1p(ratio)
    if x < (a + 1) / (a + b + 2):
        return log_prefactor + log(_evaluate_beta_fraction(a, b, x) / a)
    return log1p(-exp(log_prefactor) * _evaluate_beta_fraction(b, a, ratio * x) / b)


@kernel
def _evaluate_beta_fraction(a: float, b: float, x: float) -> float:
    """Evaluate the incomplete beta function's continued fraction, by the recurrence for its convergents."""
    numerator, denominator, last_numerator, last_denominator = 1.0, 1 - (a + b) * x / (a + 1), 1.0, 1.0
    for m in range(1, 10_000):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        last_numerator, last_denominator = (
            numerator + even * last_numerator,
            denominator + even * last_denominator,
        )
        previous, scale = numerator, 1 / (last_denominator + odd * denominator)
        numerator, denominator = (last_numerator + odd * numerator) * scale, 1.0
        last_numerator, last_denominator = last_numerator * scale, last_denominator * scale
        if m > 1 and abs(numerator - previous) < 1e-11 * abs(numerator):
            break
    return numerator


@kernel
def compute_log_bonferroni(n_categories: int, n_groups: int, is_ordered: bool) -> float:
    """Return the log of the number of ways to merge `n_categories` into `n_groups` (Kass 1980).

    With `is_ordered`, only adjacent categories can merge.
    """
    if is_ordered:
        return lgamma(n_categories) - lgamma(n_groups) - lgamma(n_categories - n_groups + 1)
    # Stirling's number of the second kind, by S(n, k) = k S(n − 1, k) + S(n − 1, k − 1).
    logs = np.full(n_groups + 1, -np.inf)
    logs[1] = 0.0
    for n in range(2, n_categories + 1):
        for k in range(min(n, n_groups), 1, -1):
            logs[k] = np.logaddexp(log(k) + logs[k], logs[k - 1])
    return logs[n_groups]
