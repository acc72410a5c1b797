"""Choosing how many digits to print, so that a calculation can be redone from its printed numbers."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from math import floor, isfinite, log10

import numpy as np

from core.data.encoding import FloatArray
from core.formatting import UNDEFINED, format_from_log, format_number

MAX_DIGITS = 15
RESULT_DIGITS = 4  # significant digits of a result, unless its text shows more

Formatter = Callable[[float, int], str]

_TO_ASCII = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


def parse_number(text: str) -> Decimal:
    """The value of a number that `core.formatting` has formatted. Its exponent is the last digit's."""
    if text == UNDEFINED:
        return Decimal("nan")
    return Decimal(text.translate(_TO_ASCII).replace(" × 10", "e").replace("%", "e-2"))


def get_tolerance(result: str, is_fixed_point: bool = False) -> float:
    """Half a unit of the last digit of `result`. Unless `is_fixed_point`, it may have lost trailing zeros."""
    printed = parse_number(result)
    if not printed.is_finite():
        return np.inf
    exponent = int(printed.as_tuple().exponent)
    if not is_fixed_point:
        exponent = min(exponent, printed.adjusted() - RESULT_DIGITS + 1) if printed else -12
    return 10.0**exponent / 2


def find_digits(
    compute: Callable[..., float],
    operands: Iterable[float],
    tolerance: float,
    min_digits: int = 4,
    formatter: Formatter = format_number,
) -> int:
    """The fewest digits, from `min_digits`, to which `operands` can be rounded.

    Rounding may move `compute(*operands)` by `tolerance` at most. If that result is undefined, or is itself
    rounding error, no precision helps, and `min_digits` is returned.
    """
    values = np.fromiter(operands, float)
    with np.errstate(all="ignore"):
        exact = compute(*values)
        for digits in range(min_digits, min_digits + MAX_DIGITS):
            rounded = np.array([float(parse_number(formatter(value, digits))) for value in values])
            if abs(compute(*rounded) - exact) <= tolerance:
                return digits
    return min_digits


def format_operands(
    compute: Callable[..., float],
    operands: Iterable[float],
    tolerance: float,
    min_digits: int = 4,
    formatter: Formatter = format_number,
) -> list[str]:
    """Format `operands` with the digits that `find_digits` returns for the same arguments."""
    values = list(operands)
    digits = find_digits(compute, values, tolerance, min_digits, formatter)
    return [formatter(value, digits) for value in values]


def add_all(*terms: float) -> float:
    """Return the sum of `terms`, as a `compute` argument for `find_digits`."""
    return sum(terms)


def format_scaled_difference(first: float, second: float, divisor: float, result: str) -> list[str]:
    """The three operands of |`first` − `second`| / `divisor` = `result`."""
    return format_operands(
        lambda first, second, divisor: abs(first - second) / divisor,
        (first, second, divisor),
        get_tolerance(result),
        min_digits=6,
    )


def format_normalisation(logarithms: FloatArray, labels: Sequence[int]) -> tuple[list[str], str]:
    """The weights at `labels` and the sum of all weights, from their natural logarithms.

    Each printed weight over the printed sum gives its share to `RESULT_DIGITS` significant digits.
    """
    total = float(np.logaddexp.reduce(logarithms))
    proportions = np.exp(logarithms[list(labels)] - total) if isfinite(total) else np.zeros(len(labels))
    for digits in range(RESULT_DIGITS, RESULT_DIGITS + 3):
        weights = [format_from_log(logarithms[label], digits) for label in labels]
        divisor = format_from_log(total, digits)
        if all(
            abs(float(parse_number(weight) / parse_number(divisor)) - proportion)
            <= 10.0 ** (floor(log10(proportion)) - RESULT_DIGITS + 1)
            for weight, proportion in zip(weights, proportions, strict=True)
            if proportion > 1e-300
        ):
            break
    return weights, divisor
