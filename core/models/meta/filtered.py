"""Models that hold their own preparation steps, which are fitted on the model's training rows alone."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from core.data.encoding import (
    EncodedTable,
    FloatArray,
    IntArray,
    NumericTarget,
    Target,
)
from core.data.size import ProblemSize
from core.errors import InputError
from core.estimator import Classifier, Estimator, Regressor
from core.models.nested import ModelParameter, NestedModel, NestedModels
from core.parameters import Number
from core.prepare.context import Context
from core.prepare.dataframe_utils import assign_columns, decode_table, make_unique_name
from core.prepare.fold_pipeline import encode_deferred_rows, encode_prepared_rows, run_steps
from core.prepare.nested import NestedStep, NestedSteps, StepListParameter
from core.prepare.stage import StepError
from core.prepare.word_vector import list_vectorised_columns

STEP_LIST = StepListParameter(
    name="steps",
    label="Steps",
    help="The model's own preparation. It follows the steps on the Prepare page, inside each fold.",
    default=NestedSteps([NestedStep("discretise", (("method", "mdl"), ("label_style", "intervals")))]),
    flag="-F",
    is_primary=True,
)
BASE: ModelParameter = ModelParameter(
    name="base",
    label="Base classifier",
    help="The model that learns from the prepared instances.",
    default=NestedModel("J48"),
    flag="-W",
    is_primary=True,
)
REGRESSION_STEP_LIST = replace(STEP_LIST, default=NestedSteps([NestedStep("normalise")]))
REGRESSION_BASE: ModelParameter = replace(
    BASE, label="Base regressor", default=NestedModel("LinearRegression"), is_numeric=True
)
_STEP_SECONDS, _CELL_SECONDS = 0.005, 1e-7  # for each step of a fold


class _Position(Number):
    has_widget = False


TARGET_POSITION: _Position = _Position(
    name="target_position",
    label="Position of the target",
    help="In the file, from 1, for steps that name attributes by position. 0 is last.",
    default=0,
    low=0,
    high=1_000_000,
    is_integer=True,
)


class _FilteredModel(Estimator):
    """What the classifier and the regressor share. `parameters` starts with the steps and the base model."""

    uses_weights = True
    min_cells_for_threads = 200_000  # the steps hold the GIL

    def __init__(self, steps: Any = None, base: Any = None, target_position: int = 0) -> None:
        self.steps = steps
        self.base = base
        self.target_position = target_position

    def get_steps(self) -> NestedSteps:
        """Return the validated `steps`."""
        return NestedSteps(self.parameters[0].validate(self.steps))

    def get_base(self) -> NestedModel:
        """Return the validated `base`."""
        return NestedModel(*self.parameters[1].validate(self.base))

    @property
    def depends_on_row_order(self) -> bool:
        steps = (step.build() for step in self.get_steps())
        is_sampled = any(step.is_training_only or step.chooses_rows for step in steps)
        return is_sampled or bool(self.get_base().build().depends_on_row_order)

    def estimate_memory(self, size: ProblemSize) -> float:
        return super().estimate_memory(size) + float(self.get_base().build().estimate_memory(size))

    def _estimate_required_memory(self, size: ProblemSize) -> float:
        """The steps change the size, so the base model checks its own memory."""
        return 0.0

    def _fit_steps(self, table: EncodedTable, rows: IntArray, targets: Any) -> Context:
        """Fit the steps on `rows` of `table` and their `targets`, and return the prepared rows."""
        frame, weights = decode_table(table, rows), table.get_weights(rows)
        target = make_unique_name("class", frame.columns)
        context = Context(
            assign_columns(frame, {target: targets}),
            target,
            target_type="nominal" if isinstance(self, Classifier) else "numeric",
            weights=None if weights is None else pd.Series(weights),
            target_index=int(self.target_position) - 1 if self.target_position else None,
        )
        steps = {index: step.build() for index, step in enumerate(self.get_steps())}
        try:
            self.steps_, prepared = run_steps(steps, context, defers_word_vector=True)
        except StepError as error:  # it must not be taken for an error of the study's own steps
            raise InputError(f"{type(self).__name__}: {error}") from error
        if any(step.rewrites(target) for step in self.steps_):
            raise InputError(
                "A model's own steps cannot change the target. Add that step on Prepare instead."
            )
        return prepared

    def _fit_base(self, prepared: Context, target: Target | NumericTarget) -> None:
        table = encode_deferred_rows(self.steps_, prepared.weighted_X)
        self.base_ = self.get_base().build().fit_rows(table, target, target.get_labelled_rows())

    def _prepare_rows(self, table: EncodedTable, rows: IntArray) -> tuple[EncodedTable, IntArray]:
        """Return the test `rows` of `table` after the fitted steps, encoded for the base model."""
        documents = {
            name: table.original_values[name].astype("category").array[rows]
            for name in list_vectorised_columns(self.steps_) & table.original_values.keys()
        }
        frame = assign_columns(decode_table(table, rows), documents)
        prepared = encode_prepared_rows(self.steps_, frame, self.base_.columns_)
        return prepared, prepared.get_all_rows()

    def to_text(self) -> str:
        return (
            f"FilteredClassifier using {self.get_base()} on data filtered through {self.get_steps()}\n\n"
            f"Classifier Model\n{self.base_.to_text()}"
        )


class FilteredClassifier(_FilteredModel, Classifier):
    """A base classifier after preparation steps of its own, which are fitted on its training rows.

    Parameters
    ----------
    steps : list, default=None
        Steps as for `core.compare`, such as `[("discretise", {"bins": 3})]`. None is MDL discretisation.
    base : classifier, default=None
        Any of GlassMine's classifiers. None is `J48()`.
    target_position : int, default=0
        The position of the class in the file, from 1, for steps that name attributes by position. 0 is last.
    """

    parameters = (STEP_LIST, BASE, TARGET_POSITION)

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        classes = pd.Categorical.from_codes(labels[rows], self.class_names_)
        prepared = self._fit_steps(table, rows, classes)
        new_labels = prepared.y.cat.set_categories(classes.categories).array.codes.astype(np.int32)
        self._fit_base(prepared, Target(self.class_names_, new_labels))

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self.base_.proba_of_rows(*self._prepare_rows(table, rows))


class FilteredRegressor(_FilteredModel, Regressor):
    """A base regressor after preparation steps of its own, which are fitted on its training rows.

    Parameters
    ----------
    steps : list, default=None
        Steps as for `core.compare`, such as `[("discretise", {"bins": 3})]`. None is min-max normalisation.
    base : regressor, default=None
        Any of GlassMine's regressors. None is `LinearRegression()`.
    target_position : int, default=0
        The position of the target in the file, from 1, for steps that name attributes by position. 0 is last.
    """

    parameters = (REGRESSION_STEP_LIST, REGRESSION_BASE, TARGET_POSITION)

    def _learn(self, table: EncodedTable, numbers: FloatArray, rows: IntArray) -> None:
        prepared = self._fit_steps(table, rows, numbers[rows])
        self._fit_base(prepared, NumericTarget(prepared.y.to_numpy(copy=True)))

    def predict_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return self.base_.predict_rows(*self._prepare_rows(table, rows))


def estimate_filtered(size: ProblemSize, model: FilteredClassifier | FilteredRegressor) -> float:
    """Estimate the seconds of one fold, which fits the steps and the base model once."""
    step_seconds = _STEP_SECONDS + _CELL_SECONDS * size.rows * size.terms
    return len(model.get_steps()) * step_seconds + model.get_base().estimate_runtime(size)


def set_target_position(model: NestedModel, position: int) -> NestedModel:
    """Return `model` with `position` as the `target_position` of each outermost model that holds steps."""

    def update(value: Any) -> Any:
        if isinstance(value, NestedModel):
            return set_target_position(value, position)
        return tuple(map(update, value)) if isinstance(value, NestedModels) else value

    if TARGET_POSITION in model.spec.estimator.parameters:
        return model._replace(settings=(*model.settings, (TARGET_POSITION.name, position)))
    return model._replace(settings=tuple((name, update(value)) for name, value in model.settings))
