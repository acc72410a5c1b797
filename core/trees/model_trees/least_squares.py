"""The linear model of one node: least squares on the terms that its subtree tests, less the weak ones.

A term is a numeric attribute, or for a nominal one the indicator "its code is above `cut`".
"""

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import Cells, FloatArray, IntArray
from core.trees.cancellation import is_cancelled
from core.trees.structure import Records

NUMERIC = -1  # the `cut` of a numeric term
TERM = np.dtype([("coefficient", np.float64), ("column", np.int32), ("cut", np.int32)], align=True)
RIDGE = 1e-8  # on the correlation matrix, since terms can be collinear
MAX_STANDARDISED_COEFFICIENT = 1.5  # a larger one is a sign of collinearity
MIN_RELATIVE_VARIANCE = 1e-12


@inline_kernel
def get_term_value(term: np.void, cells: Cells, row: int) -> float:
    """Return the value of `term` in `row` of `cells`."""
    code = cells.codes[term["column"], row]
    if term["cut"] == NUMERIC:
        return cells.values[cells.starts[term["column"]] + code]
    return 1.0 if code > term["cut"] else 0.0


@kernel
def fit_linear_model(
    terms: Records, cells: Cells, labels: FloatArray, rows: IntArray, weights: FloatArray
) -> tuple[float, float]:
    """Write the coefficients of `terms` for `rows`, 0 if dropped. Return the intercept and the squared error.

    `terms` is sorted by column and cut.
    """
    products, means = _compute_centred_products(terms, cells, labels, rows, weights)
    target = len(terms)
    scales, is_selected = np.ones(target + 1), np.zeros(target, np.bool_)
    for index in range(target + 1):
        if products[index, index] > 0:
            scales[index] = np.sqrt(products[index, index])
    for index in range(target + 1):
        for other in range(target + 1):
            products[index, other] /= scales[index] * scales[other]
        if index < target:
            is_selected[index] = products[index, index] > 0 and products[target, target] > 0

    if target:
        _select_terms(_solve(products, is_selected), is_selected, max(weights.sum(), len(rows)))
    solution, intercept = _solve(products, is_selected), means[target]
    error = solution[target, target]
    for index in range(target):
        standardised = solution[index, target] if is_selected[index] else 0.0
        terms[index]["coefficient"] = standardised * scales[target] / scales[index]
        intercept -= terms[index]["coefficient"] * means[index]
        error -= RIDGE * standardised**2
    return intercept, max(error, 0.0) * scales[target] ** 2


@kernel
def _compute_centred_products(
    terms: Records, cells: Cells, labels: FloatArray, rows: IntArray, weights: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the weighted sums of centred products of `terms` and the label, which is last, and their means.

    A row is counted only in its highest indicator of each column. Suffix sums then give the lower ones, so
    a row costs the square of the number of columns, not of terms.
    """
    target, total_weight = len(terms), weights.sum()
    firsts, group_count = np.zeros(target + 1, np.int64), 0  # each column's first term
    origins = np.zeros(target + 1)  # subtracted from numbers, to avoid cancellation
    for index in range(target):
        if index == 0 or terms[index]["column"] != terms[index - 1]["column"]:
            firsts[group_count] = index
            group_count += 1
        if terms[index]["cut"] == NUMERIC:
            origins[index] = get_term_value(terms[index], cells, rows[0])
    firsts[group_count], origins[target] = target, labels[rows[0]]

    products, means = np.zeros((target + 1, target + 1)), np.zeros(target + 1)
    indices, values = np.empty(group_count + 1, np.uint32), np.empty(group_count + 1)
    for position in range(len(rows)):
        row = rows[position]
        for group in range(group_count):
            low, high = firsts[group], firsts[group + 1]
            while high - low > 1:  # the last indicator that is 1, or else the first
                middle = (low + high) // 2
                low, high = (middle, high) if get_term_value(terms[middle], cells, row) else (low, middle)
            indices[group], values[group] = low, get_term_value(terms[low], cells, row) - origins[low]
        indices[group_count], values[group_count] = target, labels[row] - origins[target]
        for group in range(group_count + 1):
            weighted = weights[position] * values[group]
            means[indices[group]] += weighted / total_weight
            for other in range(group + 1):
                products[indices[group], indices[other]] += weighted * values[other]

    for index in range(target + 1):
        for other in range(index):
            products[other, index] = products[index, other]
    for index in range(target - 2, -1, -1):
        if terms[index]["column"] == terms[index + 1]["column"]:
            means[index] += means[index + 1]
            for other in range(target + 1):
                products[index, other] += products[index + 1, other]
    for other in range(target + 1):
        for index in range(target - 2, -1, -1):
            if terms[index]["column"] == terms[index + 1]["column"]:
                products[other, index] += products[other, index + 1]
    for index in range(target + 1):
        uncentred = products[index, index]
        for other in range(target + 1):
            products[index, other] -= total_weight * means[index] * means[other]
        if products[index, index] <= MIN_RELATIVE_VARIANCE * uncentred:
            products[index, index] = 0.0
    for index in range(target + 1):
        means[index] += origins[index]
    return products, means


@kernel
def _solve(correlations: FloatArray, is_selected: np.ndarray) -> FloatArray:
    """Return `correlations` swept on the terms in `is_selected`.

    The last column then holds their standardised coefficients, and its last entry the squared error.
    """
    matrix = correlations.copy()
    for index in range(len(is_selected)):
        if is_selected[index]:
            matrix[index, index] += RIDGE
            _sweep(matrix, index)
    return matrix


@kernel
def _select_terms(solution: FloatArray, is_selected: np.ndarray, sample_size: float) -> None:
    """Drop from `is_selected` the collinear terms, and then the weakest while Akaike's criterion improves."""
    target = len(is_selected)
    for _ in range(target):
        index = _find_extreme_term(solution, is_selected, 1.0)
        if index < 0 or abs(solution[index, target]) <= MAX_STANDARDISED_COEFFICIENT:
            break
        _sweep(solution, index)
        is_selected[index] = False

    degrees_of_freedom = sample_size - 1
    for index in range(target):
        degrees_of_freedom -= is_selected[index]
    full_error = solution[target, target]
    for _ in range(target):
        index, error = _find_extreme_term(solution, is_selected, -1.0), solution[target, target]
        if index < 0:
            break
        _sweep(solution, index)
        if (solution[target, target] - error) * degrees_of_freedom >= 2 * full_error:
            break
        is_selected[index] = False


@kernel
def _find_extreme_term(solution: FloatArray, is_selected: np.ndarray, sign: float) -> int:
    """Return the selected term with the largest coefficient, or for a `sign` of −1 the smallest; else −1."""
    best_index, best_size = -1, -np.inf
    for index in range(len(is_selected)):
        size = sign * abs(solution[index, len(is_selected)])
        if is_selected[index] and size > best_size + 1e-6 * abs(size):
            best_index, best_size = index, size
    return best_index


@kernel
def _sweep(matrix: FloatArray, pivot: int) -> None:
    """Add the term `pivot` to the regression in `matrix`, or remove it if it is there (Goodnight 1979)."""
    if is_cancelled(pivot * matrix.size, matrix.size):
        return
    divisor, pivot_row = matrix[pivot, pivot], matrix[pivot]
    for other in range(len(matrix)):
        pivot_row[other] /= divisor
    for index in range(len(matrix)):
        if index != pivot:
            matrix_row, factor = matrix[index], matrix[index, pivot]
            for other in range(len(matrix)):
                matrix_row[other] -= factor * pivot_row[other]
            matrix_row[pivot] = -factor / divisor
    pivot_row[pivot] = 1 / divisor
