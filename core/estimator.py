"""Base classes that give every model scikit-learn's interface over a table that is encoded once."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.utils import Tags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from core.data.encoding import (
    EncodedTable,
    FloatArray,
    IntArray,
    NumericTarget,
    Target,
    check_unique_names,
    encode_numeric_target,
    encode_table,
    encode_target,
    is_numeric,
)
from core.data.frames import is_table, to_attributes, to_series
from core.data.retained_rows import select_retained, select_targets
from core.data.size import MAX_CATEGORIES, ProblemSize
from core.data.sparse import CODE_BYTES, SparseTable, check_expansion
from core.data.target_detection import is_quantity
from core.data.weights import (
    are_integers,
    drop_weights,
    get_weights,
    insert_weights,
    validate_weights,
)
from core.errors import InputError
from core.formatting import format_count
from core.memory import FLOAT_BYTES, check_memory, get_budget_bytes
from core.parameters import Parameter, resolve_attributes
from core.progress import iterate_batches

MAX_REPEATED_ROWS = 1_000_000  # the total weight that a model without `uses_weights` accepts


class Estimator(BaseEstimator, ABC):
    """The base of all models. It accepts DataFrames with nominal columns and missing values."""

    parameters: ClassVar[tuple[Parameter, ...]] = ()
    # Below this many cells, Python code that holds the GIL dominates a fit, so folds run sequentially.
    min_cells_for_threads: ClassVar[float] = 50_000
    # Whether `_learn` reads `table.weights`. If not, each row is repeated by its integer weight.
    uses_weights: ClassVar[bool] = False
    # Whether it reads a SparseTable's matrix. If not, the table is expanded, within a memory limit.
    uses_sparse_tables: ClassVar[bool] = False

    @property
    def depends_on_row_order(self) -> bool:
        """Whether the fit shuffles or samples its rows. If so, each fold passes them in Weka's order."""
        return False

    def encode(self, X: Any) -> EncodedTable:
        """Encode `X` with the categories of the training set. A DataFrame's columns are matched by name."""
        check_is_fitted(self)
        frame = convert_input(X, strict=False)
        if all(isinstance(name, str) for name in frame.columns):
            names = [column.name for column in self.columns_]
            if missing_names := [name for name in names if name not in frame.columns]:
                raise InputError(
                    f"The model needs the column '{missing_names[0]}'. Add it, even if it is empty."
                )
            return encode_table(frame[names], like=self.columns_)
        frame = validate_data(self, drop_weights(frame), reset=False, skip_check_array=True)
        return encode_table(frame, like=self.columns_)

    @abstractmethod
    def to_text(self) -> str:
        """Return the fitted model as text, in Weka's format."""

    def check_parameters(self) -> None:
        """Raise ParameterError if an attribute has a value that its entry in `parameters` does not allow."""
        resolve_attributes(self.parameters, self)

    def exceeds_memory_budget(self, size: ProblemSize) -> bool:
        """Return whether a fit on a table of this `size` would be rejected for its memory use."""
        return self._estimate_required_memory(size) > get_budget_bytes()

    def estimate_memory(self, size: ProblemSize) -> float:
        """Return the peak bytes of one fit on a table of this `size`, excluding the table itself.

        The default is the size of one dense design matrix.
        """
        return FLOAT_BYTES * size.rows * size.terms

    def _estimate_required_memory(self, size: ProblemSize) -> float:
        """Return the bytes that are checked against the budget before a fit starts."""
        return self.estimate_memory(size)

    def _check_memory(self, table: EncodedTable, class_count: int, rows: IntArray) -> None:
        if isinstance(table, SparseTable) and self.uses_sparse_tables:
            return
        size = ProblemSize.from_table(table, class_count, len(rows))
        if isinstance(table, SparseTable):
            byte_count = CODE_BYTES * table.cell_count + self._estimate_required_memory(size)
            check_expansion(byte_count, f"{type(self).__name__} on {size.rows:,} documents")
        if self.exceeds_memory_budget(size):
            subject = f"{type(self).__name__} on {size.rows:,} rows"
            check_memory(self._estimate_required_memory(size), subject, self._suggest_remedy(table, size))

    def _suggest_remedy(self, table: EncodedTable, size: ProblemSize) -> str:
        """Suggest how to use less memory, naming any nominal column that accounts for over half of it."""
        if size.category_counts:
            max_category_count = max(size.category_counts)
            other_counts = list(size.category_counts)
            other_counts.remove(max_category_count)
            reduced_size = replace(
                size,
                category_counts=tuple(other_counts),
                terms=size.terms - min(max_category_count, MAX_CATEGORIES),
            )
            if self._estimate_required_memory(reduced_size) < self._estimate_required_memory(size) / 2:
                name = next(
                    column.name
                    for column in table.columns
                    if len(column.categories or ()) == max_category_count
                )
                return f"Leave out '{name}', which has {max_category_count:,} categories, or group them."
        return "Take a sample of the instances, or use fewer attributes or classes."

    def _begin_fit(self, table: EncodedTable) -> None:
        self.check_parameters()
        self.columns_ = table.columns

    def _prepare_training_data(self, X: Any, y: Any, sample_weight: Any) -> tuple[pd.DataFrame, Any]:
        """Return `X` as a DataFrame with `sample_weight` as its weight column, and `y` for its rows."""
        frame = convert_input(X, strict=True)
        validate_data(self, drop_weights(frame), reset=True, skip_check_array=True)
        return apply_sample_weight(frame, select_retained(frame, sample_weight)), select_targets(frame, y)

    def _apply_weights(self, table: EncodedTable, rows: IntArray) -> tuple[EncodedTable, IntArray]:
        """Return the `table` and `rows` for `_learn`. Rows of weight zero are excluded."""
        if table.weights is None:
            return table, rows
        rows = rows[table.weights[rows] > 0]
        if not len(rows):
            raise InputError(
                "The weight of every training instance is zero. Give some instances a positive weight."
            )
        if self.uses_weights:
            return table, rows
        weights = table.weights[rows]
        if not are_integers(weights) or weights.sum() > MAX_REPEATED_ROWS:
            raise InputError(
                f"{type(self).__name__} takes instance weights (sample_weight) only as counts of repeated "
                f"rows: integers with a sum of at most {MAX_REPEATED_ROWS:,}. "
                "Use a model that takes any weights, such as J48, NaiveBayes or Logistic."
            )
        return replace(table, weights=None), np.repeat(rows, weights.astype(np.intp))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Classifier(ClassifierMixin, Estimator):
    """The base of classifiers. Subclasses declare `parameters` and implement the abstract methods.

    Internally, classes are in the table's declared order (`class_names_`), which breaks ties as in Weka.
    `classes_` and `predict_proba` cover the classes that have training rows, in sorted order, because
    scikit-learn's scorers assume it.
    """

    # Set by `from_weka`: `classes_` also holds classes without rows, if smoothing gives them a probability.
    reports_weka_distribution = False
    # Set by `from_weka`: the same scheme for a numeric target, which takes over if the target is numeric.
    numeric_counterpart: Regressor | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the classifier and return it.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The attributes, which may be nominal and may have missing values.
        y : array-like of shape (n_rows,)
            The classes. Rows whose class is missing are ignored.
        sample_weight : array-like of shape (n_rows,), optional
            Non-negative instance weights, multiplied by any weight column of `X`.
        """
        if (model := select_for_target(self, y)) is not self:
            # In place, because callers of `fit` need not use its result.
            self.__class__, self.__dict__ = type(model), vars(model)
            return self.fit(X, y, sample_weight)
        frame, y = self._prepare_training_data(X, y, sample_weight)
        target = prepare_class_target(frame, y)
        return self.fit_rows(encode_table(frame), target, target.get_labelled_rows())

    def fit_rows(self, table: EncodedTable, target: Target, rows: IntArray) -> Self:
        """Fit on the indices `rows` of an encoded `table`. Each of them must have a class in `target`."""
        self._begin_fit(table)
        self.class_names_ = target.classes
        table, rows = self._apply_weights(table, rows)
        self._check_memory(table, len(target.classes), rows)
        self.class_weights_ = count_classes(table, target.labels, rows, len(target.classes))
        self._learn(table, target.labels, rows)
        return self

    @property
    def classes_(self) -> NDArray[Any]:
        """The classes that the columns of `predict_proba` stand for, in sorted order."""
        return np.sort(self._get_reported_classes())

    def predict_proba(self, X: Any) -> FloatArray:
        """Return the class probabilities of `X`, [row, class], in the order of `classes_`."""
        return self._compute_reported_proba(X)[:, np.argsort(self._get_reported_classes())]

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the most probable class of each row of `X`. The first declared class wins a tie."""
        labels = find_most_probable(self._compute_reported_proba(X))
        return self._get_reported_classes()[labels]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy on `X` and `y`, weighted by `sample_weight` and any weight column of `X`."""
        return super().score(X, y, _get_test_weights(X, sample_weight))

    def declared_proba(self, X: Any) -> FloatArray:
        """Return the class probabilities of `X`, [row, class], in the order of `class_names_`."""
        table = self.encode(X)
        return self.proba_of_rows(table, table.get_all_rows())

    @abstractmethod
    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        """Return the probabilities of `rows` of `table`, [row, class], in the order of `class_names_`."""

    @abstractmethod
    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        """Fit on `rows` of `table`. `labels` holds an index into `class_names_` for every row of `table`."""

    def __sklearn_clone__(self) -> Self:
        model: Self = super().__sklearn_clone__()
        if self.numeric_counterpart is not None:
            model.numeric_counterpart = self.numeric_counterpart
        return model

    def _smooths_empty_classes(self) -> bool:
        """Whether Weka's probabilities can only be reproduced with the classes that have no training rows."""
        return False

    def _get_reported_mask(self) -> NDArray[np.bool_]:
        return (self.class_weights_ > 0) | (self.reports_weka_distribution and self._smooths_empty_classes())

    def _get_reported_classes(self) -> NDArray[Any]:
        return pd.Index(self.class_names_).to_numpy()[self._get_reported_mask()]

    def _compute_reported_proba(self, X: Any) -> FloatArray:
        """`declared_proba`, conditional on the class being one of `classes_`."""
        proba, is_reported = self.declared_proba(X), self._get_reported_mask()
        if is_reported.all():
            return proba
        proba = proba[:, is_reported]
        proba[proba.sum(axis=1) == 0] = self.class_weights_[is_reported]
        return proba / proba.sum(axis=1, keepdims=True)


class Regressor(RegressorMixin, Estimator):
    """The base of regressors. Subclasses declare `parameters` and implement the abstract methods."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the regressor and return it.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The attributes, which may be nominal and may have missing values.
        y : array-like of shape (n_rows,)
            The numeric target. Rows whose target is missing are ignored.
        sample_weight : array-like of shape (n_rows,), optional
            Non-negative instance weights, multiplied by any weight column of `X`.
        """
        frame, y = self._prepare_training_data(X, y, sample_weight)
        target = prepare_numeric_target(frame, y)
        return self.fit_rows(encode_table(frame), target, target.get_labelled_rows())

    def fit_rows(self, table: EncodedTable, target: NumericTarget, rows: IntArray) -> Self:
        """Fit on the indices `rows` of an encoded `table`. Each of them must have a value in `target`."""
        self._begin_fit(table)
        table, rows = self._apply_weights(table, rows)
        self._check_memory(table, 1, rows)
        self._learn(table, target.numbers, rows)
        return self

    def predict(self, X: Any) -> FloatArray:
        """Return the predicted target of each row of `X`."""
        table = self.encode(X)
        return self.predict_rows(table, table.get_all_rows())

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R² on `X` and `y`, weighted by `sample_weight` and any weight column of `X`."""
        return super().score(X, y, _get_test_weights(X, sample_weight))

    @abstractmethod
    def predict_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        """Return the predicted target of `rows` of an encoded `table`."""

    @abstractmethod
    def _learn(self, table: EncodedTable, numbers: FloatArray, rows: IntArray) -> None:
        """Fit on `rows` of `table`. `numbers` holds the target of every row of `table`."""


def select_for_target_type(model: Any, is_numeric: bool) -> Any:
    """Return a copy of any `numeric_counterpart` of `model` if `is_numeric`, or else `model`."""
    if not is_numeric or (regressor := getattr(model, "numeric_counterpart", None)) is None:
        return model
    shared = {
        item.name: getattr(model, item.name) for item in model.parameters if item in regressor.parameters
    }
    return clone(regressor).set_params(**shared)


def select_for_target(model: Any, y: Any) -> Any:
    """Call `select_for_target_type` with the type of the target `y`. A few repeated integers are classes."""
    if getattr(model, "numeric_counterpart", None) is None or y is None:
        return model
    values = y if isinstance(y, pd.Series | pd.Categorical) else np.ravel(y)
    return select_for_target_type(model, is_quantity(to_series(values)))


def predict_in_batches(
    predict: Callable[[NDArray[Any]], NDArray[Any]], rows: NDArray[Any], batch_size: int
) -> NDArray[Any]:
    """Apply `predict` to `batch_size` of `rows` at a time, which bounds memory and allows cancellation."""
    if len(rows) <= max(batch_size, 1):
        return predict(rows)
    return np.concatenate([predict(rows[batch]) for batch in iterate_batches(len(rows), batch_size)])


def find_most_probable(proba: FloatArray) -> NDArray[np.intp]:
    """Return the index of each row's maximum in `proba`. The first class wins a tie within 1e-12."""
    maximum = np.take_along_axis(proba, proba.argmax(axis=1, keepdims=True), axis=1)  # faster than max
    return np.argmax(proba >= maximum - 1e-12, axis=1)


def count_classes(table: EncodedTable, labels: IntArray, rows: IntArray, class_count: int) -> FloatArray:
    """Return the total weight of each of `class_count` classes in `labels`, over `rows` of `table`."""
    return np.bincount(labels[rows], table.get_weights(rows), class_count).astype(float)


def apply_sample_weight(frame: pd.DataFrame, sample_weight: Any) -> pd.DataFrame:
    """Return `frame` with `sample_weight` as its weight column, multiplied by any existing weights."""
    if sample_weight is None:
        return frame
    weights = validate_weights(sample_weight, len(frame), "sample_weight")
    if (column_weights := get_weights(frame)) is not None:
        weights = weights * column_weights
    return insert_weights(drop_weights(frame), weights)


def prepare_class_target(X: pd.DataFrame, y: Any) -> Target:
    """Validate `y` against `X`, and encode it as classes."""
    values = _validate_target(X, y)
    if is_numeric(values) and type_of_target(values.dropna().unique(), input_name="y") == "continuous":
        raise InputError(
            "The target y is continuous, but a classifier needs classes. Discretise it, or use a regressor."
        )
    return encode_target(values)


def prepare_numeric_target(X: pd.DataFrame, y: Any) -> NumericTarget:
    """Validate `y` against `X`, and encode it as a numeric target."""
    return encode_numeric_target(_validate_target(X, y))


def convert_input(X: Any, strict: bool, min_rows: int = 1) -> pd.DataFrame:
    """Return `X` as a DataFrame. An array needs `min_rows` rows. For `strict`, see `to_frame`."""
    if not is_table(X):
        rows = np.array(X, dtype=object) if isinstance(X, list | tuple) else X  # keeps numbers numeric
        X = check_array(
            rows, dtype=None, ensure_all_finite=False, ensure_min_samples=min_rows, input_name="X"
        )
    return to_attributes(X, strict)


def _get_test_weights(X: Any, sample_weight: Any) -> Any:
    return get_weights(apply_sample_weight(to_attributes(X, strict=False), sample_weight))


def _validate_target(X: pd.DataFrame, y: Any) -> pd.Series:
    if y is None:
        raise InputError("This model requires y to be passed, but the target y is None.")
    has_dtype = isinstance(y, pd.Series | pd.Categorical) or (hasattr(y, "to_pandas") and not is_table(y))
    values = to_series(y if has_dtype else column_or_1d(y, warn=True))
    if len(values) != len(X):
        raise InputError(
            f"X has {format_count(len(X), 'row')} but y has {format_count(len(values), 'target value')}. "
            "X and y must have the same length."
        )
    if values.isna().all():
        raise InputError("No instance has a known target. Choose a target attribute that has values.")
    if drop_weights(X).columns.empty:
        raise InputError(
            "There are no attributes to learn from. Use at least one attribute besides the target."
        )
    check_unique_names(X)
    return values
