"""Columns that a few other columns determine: a leak if it is the target, and redundancy otherwise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd
lazy from scipy.optimize import linprog

from core.data.encoding import FloatArray, IntArray, is_numeric

MIN_ROWS = 20
MAX_ROWS = 5_000  # a sample of this size shows a dependency as well as all the rows do
MAX_CANDIDATES = 100  # columns that are searched
MAX_TERMS = 6
MAX_UNEXPLAINED = 1e-3  # of the variance, which allows for rounding
OUTLIER_FRACTION = 0.02  # of the rows, which may be mistyped
MAX_PAIRED_COLUMNS = 30
MIN_ERRORS = 30  # that the majority class makes; with fewer, some rule fits the classes by chance


@dataclass(frozen=True)
class Dependency:
    """`column` follows from `determinants`.

    "linear": it is `constant` plus each determinant times its coefficient. "product": it is `constant` times
    each determinant to the power of its coefficient. "threshold": a weighted sum separates its two classes.
    "lookup": each combination of values has one class.
    """

    column: str
    determinants: tuple[str, ...]
    form: Literal["linear", "product", "threshold", "lookup"]
    coefficients: tuple[float, ...] = ()
    constant: float = 0.0


def find_target_dependency(table: pd.DataFrame, target: str) -> Dependency | None:
    """Find a few columns of `table` that together determine the column `target`."""
    table = _sample_rows(table[table[target].notna()] if table[target].hasnans else table)
    if len(table) < MIN_ROWS:
        return None
    numbers = _select_quantities(table, target)
    if target in numbers and (dependency := _find_formula(numbers, target)):
        return dependency
    labels = pd.factorize(table[target])[0].astype(np.int32)
    if len(labels) - np.bincount(labels).max() < MIN_ERRORS or labels.max() > len(labels) / 10:
        return None
    if labels.max() == 1 and (dependency := _find_threshold(numbers.assign(**{target: labels}), target)):
        return dependency
    return _find_lookup(table.drop(columns=target), labels, target)


def find_attribute_dependencies(attributes: pd.DataFrame, max_count: int = 3) -> list[Dependency]:
    """Find up to `max_count` numeric columns of `attributes` that are linear in a few others.

    Each relation is reported once.
    """
    numbers = _drop_incomplete(_select_quantities(_sample_rows(attributes)))
    numbers = numbers.iloc[:, : len(numbers) // 3]
    if len(numbers) < MIN_ROWS or numbers.shape[1] < 2:
        return []
    precision = _invert_regularised(_compute_correlations(numbers.to_numpy()))
    dependencies: list[Dependency] = []
    # A total usually follows its parts, so the last column of a relation is taken to be the derived one.
    for name in numbers.columns[np.diag(precision) > 1 / MAX_UNEXPLAINED][::-1][: 4 * max_count]:
        if len(dependencies) < max_count and (dependency := _fit_linear(numbers, name)):
            dependencies.append(dependency)
            numbers = numbers.drop(columns=name)
    return dependencies[::-1]


def _sample_rows(table: pd.DataFrame) -> pd.DataFrame:
    return table.sample(MAX_ROWS, random_state=0) if len(table) > MAX_ROWS else table


def _select_quantities(table: pd.DataFrame, target: str | None = None) -> pd.DataFrame:
    """The numeric columns with over two values. Of too many, those most correlated with `target`."""
    numeric = table.loc[:, [is_numeric(values) for _, values in table.items()]]
    values = numeric.to_numpy(float, na_value=np.nan)
    values = np.where(np.abs(values) < 1e150, values, np.nan)  # so that squares are finite
    is_varied = (np.diff(np.sort(values, axis=0), axis=0) > 0).sum(axis=0) > 1
    numbers = pd.DataFrame(values[:, is_varied], columns=numeric.columns[is_varied])
    if numbers.shape[1] > MAX_CANDIDATES and target in numbers:
        centred = (numbers - numbers.mean()).fillna(0)
        strengths = (centred.T @ centred[target]).abs() / np.linalg.norm(centred, axis=0)
        strengths[target] = np.inf
        return numbers.loc[:, numbers.columns.isin(strengths.nlargest(MAX_CANDIDATES).index)]
    return numbers.iloc[:, :MAX_CANDIDATES]


def _drop_incomplete(numbers: pd.DataFrame, required: str | None = None) -> pd.DataFrame:
    """The complete rows, after dropping the sparsest columns for as long as they would leave too few."""
    is_missing = np.isnan(numbers.to_numpy())
    order = np.lexsort((is_missing.sum(axis=0), numbers.columns != required))
    complete_counts = (~np.logical_or.accumulate(is_missing[:, order], axis=1)).sum(axis=0)
    selected = np.sort(order[complete_counts >= max(MIN_ROWS, len(numbers) / 10)])
    return numbers.iloc[~is_missing[:, selected].any(axis=1), selected]


def _find_formula(numbers: pd.DataFrame, column: str) -> Dependency | None:
    """A product or a ratio is linear in the logarithms."""
    if dependency := _fit_linear(numbers, column):
        return dependency
    if not (fit := _fit_linear(np.log(numbers.where(numbers > 0)), column)):
        return None
    return Dependency(column, fit.determinants, "product", fit.coefficients, float(np.exp(fit.constant)))


def _fit_linear(numbers: pd.DataFrame, column: str) -> Dependency | None:
    numbers = _drop_incomplete(numbers, column)
    if column not in numbers or numbers.shape[1] < 2:
        return None
    attributes, y = numbers.drop(columns=column), numbers[column].to_numpy()
    X = attributes.to_numpy()
    is_inlier = _find_inliers(X[:, _select_forward(X, y)], y)
    X, y = X[is_inlier], y[is_inlier]
    if len(np.unique(y)) < 3:
        return None
    for terms, unexplained in reversed(list(_eliminate_backward(X, y))):
        if len(terms) > min(MAX_TERMS, len(y) // 6) or unexplained > 10 * MAX_UNEXPLAINED:
            continue
        coefficients, constant = _solve_least_squares(X[:, terms], y)
        residuals = y - X[:, terms] @ coefficients
        if _is_exact(residuals - constant, y):
            if len(np.unique(X[:, terms], axis=0)) <= 3 * len(terms):
                return None  # so few distinct points fit by chance
            names = tuple(map(str, attributes.columns[terms]))
            constant = 0.0 if _is_exact(residuals, y) else constant
            return Dependency(column, names, "linear", tuple(coefficients.tolist()), constant)
    return None


def _is_exact(residuals: FloatArray, y: FloatArray) -> bool:
    """The medians are compared too, since a few extreme rows can account for nearly all the variance."""
    deviations = np.abs(y - np.median(y))
    is_typically_small = np.median(np.abs(residuals)) <= 0.05 * np.median(deviations[deviations > 0])
    return bool(is_typically_small and np.mean(residuals**2) <= MAX_UNEXPLAINED * y.var())


def _find_inliers(X: FloatArray, y: FloatArray) -> np.ndarray:
    """Least trimmed squares: a mask without the rows that fit worst."""
    is_inlier = np.ones(len(y), bool)
    for _ in range(3):
        coefficients, constant = _solve_least_squares(X[is_inlier], y[is_inlier])
        ranks = np.argsort(np.argsort(-np.abs(X @ coefficients + constant - y)))
        is_inlier = ranks >= max(1, int(OUTLIER_FRACTION * len(y)))
    return is_inlier


def _solve_least_squares(X: FloatArray, y: FloatArray) -> tuple[FloatArray, float]:
    means, scales = X.mean(axis=0), _compute_scales(X)
    coefficients = np.linalg.lstsq((X - means) / scales, y - y.mean())[0] / scales
    return coefficients, float(y.mean() - means @ coefficients)


def _select_forward(X: FloatArray, y: FloatArray) -> list[int]:
    """All columns of `X` if the rows can support them, or else those that forward selection takes first."""
    if X.shape[1] <= (max_count := len(y) // 2):
        return list(range(X.shape[1]))
    covariance = _compute_correlations(np.column_stack([X, y]))
    selected: list[int] = []
    for _ in range(max_count):
        variances = np.maximum(np.diag(covariance)[:-1], 1e-9)
        gains = covariance[-1, :-1] ** 2 / variances
        gains[selected] = -1
        selected.append(best := int(gains.argmax()))
        covariance = covariance - np.outer(covariance[best], covariance[best]) / variances[best]
    return sorted(selected)


def _eliminate_backward(X: FloatArray, y: FloatArray) -> Iterator[tuple[list[int], float]]:
    """Ever fewer column indices, each with the fraction of the variance of `y` that they leave unexplained.

    Forward selection alone would miss a small difference of two large columns, such as end − start.
    """
    terms, correlations = _select_forward(X, y), _compute_correlations(np.column_stack([X, y]))
    while terms:
        inverse, target_correlations = (
            _invert_regularised(correlations[np.ix_(terms, terms)]),
            correlations[terms, -1],
        )
        weights = inverse @ target_correlations
        yield terms, float(1 - weights @ target_correlations)
        weakest = terms[np.argmin(weights**2 / np.diag(inverse))]
        terms = [term for term in terms if term != weakest]


def _compute_scales(X: FloatArray) -> FloatArray:
    return np.where((scales := X.std(axis=0)) > 0, scales, 1)


def _compute_correlations(X: FloatArray) -> FloatArray:
    standardised = (X - X.mean(axis=0)) / _compute_scales(X)
    return standardised.T @ standardised / len(X)


def _invert_regularised(correlations: FloatArray) -> FloatArray:
    return np.linalg.inv(correlations + 1e-13 * np.eye(len(correlations)))


def _find_threshold(numbers: pd.DataFrame, column: str) -> Dependency | None:
    """Two or three columns in which a plane separates the classes 0 and 1 of `column` without an error."""
    numbers = _drop_incomplete(numbers, column)
    if column not in numbers or numbers.shape[1] < 2:
        return None
    attributes, y = numbers.drop(columns=column), numbers[column].to_numpy()
    if min(y.sum(), len(y) - y.sum()) < MIN_ERRORS:
        return None
    X, signs = attributes.to_numpy(), 2 * y - 1
    for terms, unexplained in list(_eliminate_backward(X, y))[:-4:-1]:
        if unexplained > 0.75:
            continue
        design = np.column_stack(
            [(X - X.mean(axis=0))[:, terms] / _compute_scales(X)[terms], np.ones(len(y))]
        )
        constraints = -signs[:, np.newaxis] * design
        if linprog(np.zeros(design.shape[1]), constraints, -np.ones(len(y)), bounds=(None, None)).success:
            return Dependency(column, tuple(map(str, attributes.columns[terms])), "threshold")
    return None


def _find_lookup(attributes: pd.DataFrame, labels: IntArray, target: str) -> Dependency | None:
    """Two columns whose combined values predict nearly every row's class from the other rows."""
    factorized = ((str(name), pd.factorize(values)[0] + 1) for name, values in attributes.items())
    columns = {name: codes for name, codes in factorized if codes.max() <= len(labels) / 4}
    errors = {name: _count_lookup_errors([codes], labels) for name, codes in columns.items()}
    max_errors = OUTLIER_FRACTION * (len(labels) - np.bincount(labels).max())
    candidates = sorted(columns, key=errors.__getitem__)[:MAX_PAIRED_COLUMNS]
    for first, second in combinations([name for name in columns if name in candidates], 2):
        if _count_lookup_errors([columns[first], columns[second]], labels) <= max_errors:
            determinants = [name for name in (first, second) if errors[name] <= max_errors][:1]
            return Dependency(target, tuple(determinants) or (first, second), "lookup")
    return None


def _count_lookup_errors(columns: Sequence[np.ndarray], labels: IntArray) -> int:
    """The rows that are not in their cell's majority class, or are alone in it."""
    cells = np.ravel_multi_index(tuple(columns), [int(codes.max()) + 1 for codes in columns])
    cells, class_count = pd.factorize(cells)[0], int(labels.max()) + 1
    counts = np.bincount(cells * class_count + labels, minlength=(cells.max() + 1) * class_count)
    majorities = counts.reshape(-1, class_count).max(axis=1)
    return len(labels) - int(majorities[majorities > 1].sum())
