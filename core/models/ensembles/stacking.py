"""Stacked generalisation (Wolpert 1992): a meta model learns from the members' held-out predictions."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from core.data.encoding import EncodedTable, FloatArray, IntArray, NumericTarget, Target, encode_table
from core.data.weka_shuffle import FoldOrder
from core.ensembles.base import (
    AnyTarget,
    Combination,
    EnsembleClassifier,
    EnsembleRegressor,
    merge_repeated_rows,
    predict_model_outputs,
)
from core.models.ensembles.heterogeneous import HeterogeneousEnsemble, fit_models
from core.models.ensembles.parameters import MEMBERS, NUMERIC_MEMBERS
from core.models.ensembles.text import join_member_texts
from core.models.nested import ModelParameter, NestedModel
from core.parameters import WEKA_SEED, Number
from core.progress import progress_section

META = ModelParameter(
    name="meta",
    label="Meta model (-M)",
    help="The model that predicts from the members' predictions.",
    default=NestedModel("Logistic"),
    flag="-M",
    is_primary=True,
)
NUMERIC_META = replace(META, default=NestedModel("LinearRegression"), is_numeric=True)
FOLDS = Number(
    name="folds",
    label="Stacking folds (-X)",
    help="The meta model is trained on predictions from a cross-validation with this many folds.",
    default=10,
    low=2,
    high=100,
    is_integer=True,
    slider_values=(*range(2, 11), 20),
    flag="-X",
)
FOLD_SEED = replace(WEKA_SEED, help="Seeds the shuffle that assigns the stacking folds.", flag="-S")


class _Stacking(HeterogeneousEnsemble):
    meta_parameter: ClassVar[ModelParameter]

    def __init__(
        self, members: Any = None, meta: Any = None, folds: int = FOLDS.default, seed: int = FOLD_SEED.default
    ) -> None:
        self.members = members
        self.meta = meta
        self.folds = folds
        self.seed = seed

    @property
    def depends_on_row_order(self) -> bool:
        return True

    def create_meta(self) -> Any:
        """Return the unfitted meta model."""
        return self.meta_parameter.build(self.meta)

    def predict_outputs(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self._predict_meta(self._stack_member_outputs(table, rows))

    def explain_combination(self, table: EncodedTable, row: int) -> Combination:
        outputs = self._stack_member_outputs(table, np.array([row], np.int32))
        result = self._predict_meta(outputs)[0]
        return Combination(outputs[:, 0], outputs[:, 0], result, result)

    def to_text(self) -> str:
        return (
            f"Stacking\n\nBase classifiers\n\n{join_member_texts(self.members_)}\n"
            f"Meta classifier\n\n{self.meta_.to_text()}"
        )

    def _fit_members(self, table: EncodedTable, target: AnyTarget, rows: IntArray) -> None:
        table, rows = merge_repeated_rows(table, rows)  # or copies of a held-out row would train the members
        models, fold_count = self.create_members(), min(int(self.folds), len(rows))
        labels = target.labels[rows] if isinstance(target, Target) else None
        order = FoldOrder(len(rows), labels, fold_count, int(self.seed))
        fold_outputs = []
        for fold in range(fold_count):
            with progress_section(fold, fold_count + 2):
                training_rows = rows[order.order_training_rows(fold)] if fold_count > 1 else rows
                members, test_rows = (
                    fit_models(models, table, target, training_rows),
                    rows[order.get_test_rows(fold)],
                )
                fold_outputs.append([predict_model_outputs(member, table, test_rows) for member in members])
        rows, outputs = rows[order.rows], np.concatenate(fold_outputs, axis=1)
        with progress_section(fold_count, fold_count + 2):
            self.members_ = fit_models(models, table, target, rows)

        suffixes = [f":{name}" for name in target.classes] if isinstance(target, Target) else [""]
        self.meta_names_ = [
            f"{type(model).__name__}-{index + 1}{suffix}"
            for index, model in enumerate(models)
            for suffix in suffixes
        ]
        meta_table = replace(self._encode_outputs(outputs), weights=table.get_weights(rows))
        meta_target = (
            Target(target.classes, target.labels[rows])
            if isinstance(target, Target)
            else NumericTarget(target.numbers[rows])
        )
        with progress_section(fold_count + 1, fold_count + 2):
            self.meta_ = self.create_meta().fit_rows(meta_table, meta_target, meta_table.get_all_rows())

    def _encode_outputs(self, outputs: FloatArray) -> EncodedTable:
        """Return the meta model's table for the members' `outputs`, [member, row, output]."""
        return encode_table(pd.DataFrame(np.hstack(list(outputs)), columns=self.meta_names_))

    def _predict_meta(self, outputs: FloatArray) -> FloatArray:
        meta_table = self._encode_outputs(outputs)
        return predict_model_outputs(self.meta_, meta_table, meta_table.get_all_rows())


class Stacking(EnsembleClassifier, _Stacking):
    """A meta classifier, `meta_`, on the cross-validated class probabilities of several classifiers.

    Parameters
    ----------
    members : list of estimators, optional
        The base classifiers (-B). By default, J48 and NaiveBayes.
    meta : estimator, optional
        The meta classifier (-M). By default, Logistic.
    folds : int, default=10
        The number of folds that produce the meta classifier's training set (-X).
    seed : int, default=1
        The seed of the shuffle that assigns those folds (-S).
    """

    parameters = (MEMBERS, META, FOLDS, FOLD_SEED)
    members_parameter, meta_parameter = MEMBERS, META


class StackingRegressor(EnsembleRegressor, _Stacking):
    """A meta regressor, `meta_`, on the cross-validated predictions of several regressors.

    Parameters
    ----------
    members : list of estimators, optional
        The base regressors (-B). By default, LinearRegression and REPTreeRegressor.
    meta : estimator, optional
        The meta regressor (-M). By default, LinearRegression.
    folds : int, default=10
        The number of folds that produce the meta regressor's training set (-X).
    seed : int, default=1
        The seed of the shuffle that assigns those folds (-S).
    """

    parameters = (NUMERIC_MEMBERS, NUMERIC_META, FOLDS, FOLD_SEED)
    members_parameter, meta_parameter = NUMERIC_MEMBERS, NUMERIC_META
