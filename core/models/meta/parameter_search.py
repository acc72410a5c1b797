"""Parameter selection by cross-validation on the training set (Kohavi 1995)."""

from copy import copy
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray, NumericTarget, Target
from core.data.size import ProblemSize
from core.data.weka_shuffle import FoldOrder
from core.estimator import Classifier, Estimator, Regressor, find_most_probable
from core.models.meta.parameter_grid import Axis, GridParameter, resolve_axes
from core.models.nested import ModelParameter, NestedModel
from core.parameters import WEKA_SEED, Number
from core.progress import progress_section

BASE = ModelParameter(
    name="base",
    label="Model to tune",
    help="Its other settings stay as they are set here.",
    default=NestedModel("J48"),
    flag="-W",
    is_primary=True,
)
NUMERIC_BASE = replace(BASE, default=NestedModel("KNNRegressor"), is_numeric=True)
GRID = GridParameter(
    name="grid",
    label="Parameter to tune",
    help="Every combination of the values is cross-validated on the training set, and the best one is used.",
    default=None,
    flag="-P",
    is_primary=True,
)
INNER_FOLDS = Number(
    name="folds",
    label="Inner folds",
    help="The folds into which each training set is divided, to score a combination.",
    default=10,
    low=2,
    high=1_000,
    is_integer=True,
    slider_values=(2, 3, 5, 10),
    flag="-X",
)
INNER_SEED = replace(WEKA_SEED, help="Fixes the shuffle before the inner folds.", flag="-S")
_TRAINING_ORDER_SEED = 1  # Weka shuffles every inner training set with this seed


class ParameterSearch(Estimator):
    """The base of the two searches. A fitted one has these attributes.

    Attributes
    ----------
    axes_ : list of (Parameter, tuple)
        Each tuned parameter, with its candidate values.
    errors_ : array of float, with one dimension for each of `axes_`
        The cross-validated error rate of each combination, or its root mean squared error.
    best_params_ : dict
        The first combination with the lowest error.
    base_ : estimator
        The base model with `best_params_`, fitted on all training rows.
    """

    base_parameter = BASE
    uses_weights = True

    def __init__(
        self,
        base: Any = None,
        grid: Any = None,
        folds: int = INNER_FOLDS.default,
        seed: int = INNER_SEED.default,
    ) -> None:
        self.base = base
        self.grid = grid
        self.folds = folds
        self.seed = seed

    @property
    def depends_on_row_order(self) -> bool:
        return True

    def list_axes(self) -> list[Axis]:
        """Return each tuned parameter with its candidate values. Raises InputError if `base` lacks one."""
        base = self.base_parameter.validate(self.base)
        assert base is not None
        parameters = base.spec.estimator.parameters
        return resolve_axes(GRID.validate(self.grid), parameters, dict(base.settings), base.spec.title)

    def estimate_memory(self, size: ProblemSize) -> float:
        return float(self.base_parameter.build(self.base).estimate_memory(size))

    def _estimate_required_memory(self, size: ProblemSize) -> float:
        return float(self.base_parameter.build(self.base)._estimate_required_memory(size))

    def to_text(self) -> str:
        lines = [
            "Cross-validated Parameter selection.",
            f"Classifier: {self.base_parameter.format_value(self.base)}",
            *(
                f"Cross-validation Parameter: '{parameter.flag or parameter.name}' "
                f"ranged from {values[0]} to {values[-1]} with {len(values)} steps"
                for parameter, values in self.axes_
            ),
            "Classifier Options: "
            + " ".join(f"{item.flag or item.name} {self.best_params_[item.name]}" for item, _ in self.axes_),
        ]
        return "\n".join(lines) + f"\n\n{self.base_.to_text()}"

    def _search(self, table: EncodedTable, target: Target | NumericTarget, rows: IntArray) -> None:
        self.axes_ = self.list_axes()
        base, names = self.base_parameter.build(self.base), [parameter.name for parameter, _ in self.axes_]
        combinations = [
            dict(zip(names, values, strict=True)) for values in product(*(axis[1] for axis in self.axes_))
        ]
        models = [copy(base).set_params(**combination) for combination in combinations]
        fold_count = min(int(self.folds), len(rows)) if self.axes_ and len(rows) > 1 else 0
        labels = target.labels[rows] if isinstance(target, Target) else None
        order, losses = FoldOrder(len(rows), labels, fold_count, int(self.seed)), np.zeros(len(models))
        for fold in range(fold_count):
            test_rows, ordered_rows = (
                rows[order.get_test_rows(fold)],
                rows[order.order_training_rows(fold, _TRAINING_ORDER_SEED)],
            )
            sorted_rows = np.sort(ordered_rows)  # faster for a model that ignores the order
            for index, model in enumerate(models):
                with progress_section(fold * len(models) + index, fold_count * len(models) + 1):
                    training_rows = ordered_rows if model.depends_on_row_order else sorted_rows
                    fitted = copy(model).fit_rows(table, target, training_rows)
                    losses[index] += _sum_losses(fitted, table, target, test_rows)
        errors = losses / table.fill_weights(rows).sum()
        self.errors_ = (np.sqrt(errors) if labels is None else errors).reshape(
            [len(axis[1]) for axis in self.axes_]
        )
        best_index = int(np.argmax(errors <= errors.min() * (1 + 1e-12)))
        self.best_params_, best = combinations[best_index], models[best_index]
        with progress_section(fold_count * len(models), fold_count * len(models) + 1):
            self.base_ = best.fit_rows(table, target, rows if best.depends_on_row_order else np.sort(rows))


class CVParameterSelection(Classifier, ParameterSearch):
    """A classifier whose parameters are chosen by cross-validation on its own training set.

    Parameters
    ----------
    base : classifier, default=None
        Any of GlassMine's classifiers. None is `J48()`.
    grid : mapping of str to sequence, default=None
        The candidate values of up to three parameters of `base`, such as `{"min_leaf": [2, 5, 10]}`. By
        default, a few values of its two main parameters.
    folds : int, default=10
        The number of inner folds.
    seed : int, default=1
        The seed of the shuffle before the inner folds.
    """

    parameters = (BASE, GRID, INNER_FOLDS, INNER_SEED)

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self._search(table, Target(self.class_names_, labels), rows)

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self.base_.proba_of_rows(table, rows)


class CVParameterSelectionRegressor(Regressor, ParameterSearch):
    """A regressor whose parameters are chosen by their cross-validated root mean squared error.

    Parameters
    ----------
    base : regressor, default=None
        Any of GlassMine's regressors. None is `KNNRegressor()`.
    grid : mapping of str to sequence, default=None
        The candidate values of up to three parameters of `base`. By default, a few values of its main two.
    folds : int, default=10
        The number of inner folds.
    seed : int, default=1
        The seed of the shuffle before the inner folds.
    """

    base_parameter = NUMERIC_BASE
    parameters = (NUMERIC_BASE, GRID, INNER_FOLDS, INNER_SEED)

    def _learn(self, table: EncodedTable, numbers: FloatArray, rows: IntArray) -> None:
        self._search(table, NumericTarget(numbers), rows)

    def predict_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self.base_.predict_rows(table, rows)


def estimate_parameter_search(size: ProblemSize, model: ParameterSearch) -> float:
    """Estimate the seconds of one fold, which fits every combination in every inner fold."""
    grid = GRID.validate(model.grid)
    combination_count = prod(len(values) for _, values in (model.list_axes() if grid is None else grid))
    fit_seconds = model.base_parameter.estimate_runtime(model.base, size) + 3e-4
    return (combination_count * model.folds + 1) * fit_seconds


def _sum_losses(fitted: Any, table: EncodedTable, target: Target | NumericTarget, rows: IntArray) -> float:
    """Return the weighted sum of the misclassifications or squared errors of `fitted` on `rows`."""
    if isinstance(target, Target):
        losses = find_most_probable(fitted.proba_of_rows(table, rows)) != target.labels[rows]
    else:
        losses = (fitted.predict_rows(table, rows) - target.numbers[rows]) ** 2
    return float(losses @ table.fill_weights(rows))
