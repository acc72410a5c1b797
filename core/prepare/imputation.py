"""Imputation of missing values."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from core.data.encoding import MISSING_CODE, FloatArray, is_numeric
from core.parameters import SEED, make_choice
from core.prepare.base import Step
from core.prepare.context import Context
from core.prepare.dataframe_utils import Values, assign_columns, get_arrays
from core.prepare.parameters import Amount, Columns, Text
from core.prepare.tree_encoder import TreeEncoder, fit_tree
from core.progress import iterate_cancellably

MAX_TREE_CLASSES = 20  # a tree predicts only the most frequent categories; its time grows with their number


class FillMissing(Step):
    """Imputes the missing values of `columns` by `method`. For an average, a nominal column gets its mode.

    The method "constant" uses `number` and `category`, and "random" uses `seed`.
    """

    parameters = (
        make_choice(
            "method",
            "Impute with",
            "What replaces a missing value. In place of an average, a nominal attribute gets its mode.",
            {
                "mean": "The mean",
                "median": "The median",
                "mode": "The mode",
                "constant": "A constant",
                "random": "A random observed value",
                "class_mean": "The mean of the instance's class",
                "model": "A decision tree's prediction",
            },
        ),
        Columns(help="By default, every attribute but the target."),
        Amount(
            name="number",
            label="Numeric constant",
            help="Imputed in numeric attributes.",
            default=0.0,
            active_when={"method": ("constant",)},
        ),
        Text(
            name="category",
            label="Nominal constant",
            help="Imputed in nominal attributes.",
            default="unknown",
            active_when={"method": ("constant",)},
        ),
        replace(SEED, active_when={"method": ("random",)}),
    )
    method: str

    @property
    def learns(self) -> bool:
        return self.method != "constant"

    @property
    def uses_class(self) -> bool:
        return self.method == "class_mean"

    def _learn(self, context: Context) -> None:
        columns = get_arrays(context.table, self.settings_.columns)
        self.missing_counts_ = {name: int(pd.isna(values).sum()) for name, values in columns.items()}
        weights = context.weight_array
        fills = {
            name: self._compute_fill_value(values, weights)
            for name, values in iterate_cancellably(columns.items())
        }
        self.fills_ = {name: value for name, value in fills.items() if pd.notna(value)}
        incomplete_names = [name for name in self.fills_ if self.missing_counts_[name]]
        self.class_fills_: dict[str, dict[Any, Any]] = {}
        self.trees_: dict[str, _TreeImputer] = {}
        if self.method == "random":
            self.observed_ = {name: values[pd.notna(values)] for name, values in columns.items()}
        elif self.method == "class_mean":
            target = context.classes()
            self.classes_, rows_by_class = (
                target.classes,
                pd.Series(target.labels).groupby(target.labels).indices,
            )
            for name in iterate_cancellably(incomplete_names):
                self.class_fills_[name] = {
                    label: _compute_average(columns[name][rows], None if weights is None else weights[rows])
                    for label, rows in rows_by_class.items()
                    if label != MISSING_CODE
                }
        elif self.method == "model":
            self.trees_ = {name: _TreeImputer(context.X, name) for name in incomplete_names}

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        rng = np.random.default_rng(self.settings_.seed)
        filled = {}
        for name, values in iterate_cancellably(get_arrays(table, list(self.fills_)).items()):
            if not (is_missing := pd.isna(values)).any():
                continue
            fill = self.fills_[name]
            if self.method == "random":
                observed = self.observed_[name]
                fill = np.asarray(observed[rng.choice(len(observed), is_missing.sum())])
            elif name in self.trees_:
                fill = self.trees_[name].predict(table[is_missing])
            filled[name] = _fill_missing(values, fill)
        return assign_columns(table, filled)

    def _apply_to_training(self, context: Context) -> pd.DataFrame:
        """Only here is the class known. Test rows go through `apply` alone, and get the overall mean."""
        filled = {}
        for name, values in iterate_cancellably(get_arrays(context.table, list(self.class_fills_)).items()):
            labels = context.classes().labels[pd.isna(values)]
            fills = pd.Series(labels).map(self.class_fills_[name])
            filled[name] = _fill_missing(values, fills.to_numpy())
        return self.apply(assign_columns(context.table, filled))

    def working(self) -> pd.DataFrame:
        summary = pd.DataFrame(
            {"missing": {name: count for name, count in self.missing_counts_.items() if count}}
        )
        if self.method not in ("random", "model"):
            summary["imputed value"] = pd.Series(self.fills_, dtype=object).reindex(summary.index)
        if self.class_fills_:
            by_class = pd.DataFrame.from_dict(self.class_fills_, orient="index", dtype=object)
            summary = summary.join(by_class.rename(columns=lambda label: f"class {self.classes_[label]}"))
        return summary

    def _compute_fill_value(self, values: Values, weights: FloatArray | None) -> Any:
        if self.method == "constant":
            is_nominal = isinstance(values, pd.Categorical)
            return self.settings_.category if is_nominal else self.settings_.number
        return _compute_average(values, weights, self.method if self.method in ("median", "mode") else "mean")


class _TreeImputer:
    """Predicts one column from the others. The class is not among them."""

    def __init__(self, X: pd.DataFrame, name: str) -> None:
        non_missing = X[X[name].notna()]
        if not is_numeric(non_missing[name]):
            non_missing = non_missing[
                non_missing[name].isin(non_missing[name].value_counts().index[:MAX_TREE_CLASSES])
            ]
        self.encoder = TreeEncoder(non_missing.drop(columns=name))
        self.categories = None if is_numeric(non_missing[name]) else non_missing[name].cat.categories
        tree_type = DecisionTreeRegressor if self.categories is None else DecisionTreeClassifier
        y = non_missing[name] if self.categories is None else non_missing[name].cat.codes
        self.tree = fit_tree(
            tree_type(max_depth=6, min_samples_leaf=5, random_state=0), self._encode(non_missing), y
        )

    def predict(self, rows: pd.DataFrame) -> np.ndarray:
        y = self.tree.predict(self._encode(rows))
        return y if self.categories is None else self.categories.to_numpy()[y]

    def _encode(self, rows: pd.DataFrame) -> np.ndarray:
        # With no other column the tree is one leaf, but scikit-learn requires an input column.
        return self.encoder.encode(rows) if self.encoder.source_columns else np.zeros((len(rows), 1))


def _compute_average(values: Values, weights: FloatArray | None, average: str = "mean") -> Any:
    """Return the weighted mean, median or mode of `values`, as `average` says, or NaN if all are missing.

    Of several modes, the first declared or the smallest is returned.
    """
    is_present = pd.notna(values) if weights is None else pd.notna(values) & (weights > 0)
    if not is_present.any():
        return np.nan
    weights = None if weights is None else weights[is_present]
    if isinstance(values, pd.Categorical):
        return values.categories[np.bincount(values.codes[is_present], weights).argmax()]
    non_missing = values[is_present]
    if average == "mode":
        distinct, indices = np.unique(non_missing, return_inverse=True)
        return distinct[np.bincount(indices, weights).argmax()]
    if average == "mean":
        return np.average(non_missing, weights=weights)
    if weights is None:
        return np.median(non_missing)
    lower, upper = (
        np.quantile(sign * non_missing, 0.5, weights=weights, method="inverted_cdf") for sign in (1, -1)
    )
    return (lower - upper) / 2


def _fill_missing(values: Values, fill: Any) -> Values:
    """Return `values` imputed with `fill`, which is one value, or one for each missing value."""
    filled = values.copy()
    if isinstance(filled, pd.Categorical):
        fill_values = dict.fromkeys(np.atleast_1d(fill).tolist())
        if new := [name for name in fill_values if pd.notna(name) and name not in filled.categories]:
            filled = filled.add_categories(new)
    filled[pd.isna(filled)] = fill
    return filled
