"""The base classes of preparation steps: scikit-learn's interface, and controls built from declarations."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from types import MappingProxyType, SimpleNamespace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from core.data.frames import is_table, to_attributes
from core.data.retained_rows import is_reordered, record_retained, select_targets
from core.data.weights import WEIGHT_COLUMN, get_weights, insert_weights
from core.errors import InputError
from core.parameters import Parameter, check_names, is_blank, resolve_attributes
from core.prepare.context import Context
from core.prepare.dataframe_utils import get_dtypes, move_column_last, normalise_dtypes
from core.prepare.parameters import DynamicChoice, PickOne

Tables = Mapping[str, pd.DataFrame]


@dataclass(frozen=True)
class Control:
    """The state of one step parameter, from which a page draws its widget."""

    parameter: Parameter
    value: Any  # as set or, if blank, the default for this table
    is_automatic: bool  # whether it was left blank
    options: tuple[str, ...]  # a DynamicChoice's options on this table


class TableTransformer(TransformerMixin, BaseEstimator):
    """scikit-learn's transformer interface over a Context. A weight column passes through as it is."""

    inputs_: dict[str, Any]  # the training attributes' dtypes

    def transform(self, X: Any) -> pd.DataFrame:
        """Return the test rows `X`, transformed. Every row is kept."""
        check_is_fitted(self)
        frame = to_attributes(X, strict=False)
        if not (is_table(X) and _has_names(frame)) and frame.shape[1] == self.n_features_in_:
            frame = frame.set_axis(self._input_names, axis=1)
        table = self.apply(align_columns(frame, self.inputs_))
        if WEIGHT_COLUMN not in self._output_names:
            return table
        weights = get_weights(frame)
        return insert_weights(table, np.ones(len(table)) if weights is None else weights)

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        """Transform `table`, which must already have the training columns and dtypes."""
        return table

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The output columns. `input_features` names the columns of an input that had no names."""
        check_is_fitted(self)
        names = self._input_names if input_features is None else list(input_features)
        is_named = hasattr(self, "feature_names_in_")
        if len(names) != self.n_features_in_ or (is_named and names != self._input_names):
            raise InputError(f"input_features must name the {self.n_features_in_} columns given to fit.")
        new_names = dict(zip(self._input_names, names, strict=True))
        return np.array([new_names.get(name, name) for name in self._output_names], dtype=object)

    def _fit_frame(self, X: Any, y: Any, run: Callable[[pd.DataFrame, Any], Context]) -> pd.DataFrame:
        """Implement `fit_transform`. `run` fits on a DataFrame with a unique index and on its target."""
        frame = to_attributes(X)
        indexed = frame if frame.index.is_unique else frame.reset_index(drop=True)
        context = run(indexed, select_targets(frame, y))
        output, targets = context.weighted_X.copy(deep=False), self._get_changed_targets(context)
        self._record_inputs(list(map(str, frame.columns.tolist())), _has_names(frame))
        self._output_names = output.columns.tolist()
        if not context.source_index.equals(frame.index) or frame.attrs or targets is not None:
            positions = indexed.index.get_indexer(context.source_index)
            if (positions >= 0).all():  # unless rows were appended
                output.index = frame.index[positions]
                record_retained(output, frame, positions, targets)
        return output

    def _get_changed_targets(self, output: Context) -> pd.Series | None:
        """Return the target of `output` if the fit changed it for training rows only, or else None."""
        return None

    def _record_inputs(self, names: list[str], is_named: bool = True) -> None:
        self.n_features_in_, self._input_names = len(names), names
        self.feature_names_in_ = np.array(names, dtype=object)
        if not is_named:
            del self.feature_names_in_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Step(TableTransformer):
    """A preparation step. A subclass declares its `parameters`, and implements `_learn` and `apply`.

    `fit_transform` is for training rows: it may use their classes, and drop some of them. `transform` is for
    test rows: it sees no class, and keeps every row.

    Parameters
    ----------
    **settings
        A value for any of `parameters`, by name. A blank one is chosen to suit the table at fit time.
    """

    parameters: ClassVar[tuple[Parameter, ...]] = ()
    reset_by: ClassVar[Mapping[str, str]] = {}  # by parameter, the menu whose change resets it
    chooses_columns: ClassVar[bool] = False  # whether the output columns depend on the training rows
    is_training_only: ClassVar[bool] = False  # whether it resamples or perturbs training rows, and no others
    puts_target_last: ClassVar[bool] = (
        False  # in Weka's column order; otherwise new columns follow the target
    )
    replacements_: Mapping[str, Sequence[str]] = MappingProxyType({})  # by column, those in its position

    def __init__(self, **settings: Any) -> None:
        check_names(self.parameters, settings)
        for parameter in self.parameters:
            setattr(self, parameter.name, settings.get(parameter.name, parameter.default))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {parameter.name: getattr(self, parameter.name) for parameter in self.parameters}

    @property
    def learns(self) -> bool:
        """Whether a row's result depends on other rows, so that each training fold must fit it afresh."""
        return False

    @property
    def uses_class(self) -> bool:
        """Whether fitting reads the target, that is, whether the step is supervised."""
        return False

    @property
    def chooses_rows(self) -> bool:
        """Whether it selects the rows that the study covers, so that it must run before the split."""
        return False

    @property
    def learns_categories(self) -> bool:
        """Whether all that it learns is one column's categories. A row step may follow such a step."""
        return False

    def rewrites(self, column: str | None) -> bool:
        """Return whether the fitted step changes the values of `column`, in test rows too."""
        is_named = column is not None and getattr(self.settings_, "column", None) == column
        return is_named and not (self.chooses_rows or self.is_training_only)

    def for_whole_file(self) -> Self:
        """Set and return this step for filtering a file as Weka does, where no fold is tested."""
        return self

    def copy_for_fold(self) -> Self:
        """Return an unfitted copy of this fitted step, for each training fold to fit."""
        return clone(self)

    def fit(self, X: Any, y: Any = None, tables: Tables | None = None) -> Self:
        """Fit on the training rows `X` and their target `y`. `tables` holds second tables by name."""
        self._fit_with_tables(X, y, tables)
        return self

    def fit_transform(self, X: Any, y: Any = None, tables: Tables | None = None) -> pd.DataFrame:
        """Fit as `fit` does, and return the retained rows of `X`, transformed."""
        output = self._fit_with_tables(X, y, tables)
        if y is not None and is_reordered(output):
            raise InputError(
                f"{type(self).__name__} returns as many rows as y has, but in another order, so a Pipeline "
                "would pair them with the wrong targets. Use it in core.FilteredClassifier or in "
                "core.compare(steps=...)."
            )
        return output

    def _fit_with_tables(self, X: Any, y: Any, tables: Tables | None) -> pd.DataFrame:
        return self._fit_frame(
            X, y, lambda frame, y: self.run(Context.of(normalise_dtypes(frame), y, tables))
        )

    def fit_context(self, context: Context) -> None:
        """Fit on the rows of `context`, without transforming them."""
        self.settings_ = SimpleNamespace(**resolve_attributes(self.parameters, self, context))
        self.inputs_ = context.input_dtypes
        self._record_inputs(list(self.inputs_))
        self._learn(context)

    def run(self, context: Context) -> Context:
        """Fit on the rows of `context`, and return them transformed, with the target last."""
        self.fit_context(context)
        before, context = context, self._transform_training(context)
        table = context.table
        self._output_names = [name for name in table.columns.tolist() if name != self._rename_target(context)]
        if context.target is None:
            return context
        target = self.get_renamed_columns().get(context.target, context.target)
        if target != context.target:
            context = replace(
                context, target=target, former_targets=(*context.former_targets, context.target)
            )
        return replace(
            context, table=move_column_last(table, target), target_index=self._locate_target(before, table)
        )

    def controls(self, context: Context) -> tuple[Control, ...]:
        """Return a Control for each active parameter on `context`, even if the step cannot run on it."""
        controls, settings = [], resolve_attributes(self.parameters, self)
        for parameter in self.parameters:
            if parameter.is_active(settings, context):
                is_automatic = is_blank(settings[parameter.name])
                options: tuple[str, ...] = ()
                with suppress(InputError):
                    options = (
                        parameter.list_options(context, settings)
                        if isinstance(parameter, DynamicChoice)
                        else ()
                    )
                    if is_automatic:
                        settings[parameter.name] = parameter.get_default(context, settings)
                    elif isinstance(parameter, DynamicChoice):
                        value = settings[parameter.name]
                        settings[parameter.name] = parameter.resolve_positions(value, context, settings)
                controls.append(Control(parameter, settings[parameter.name], is_automatic, options))
        return tuple(controls)

    def compute_changes(self, name: str, value: Any, context: Context) -> dict[str, Any]:
        """Return the settings to store when the control `name` is set to `value`, on `context`.

        Preceding menus keep the values that they show, and the parameters that `name` resets are cleared.
        """
        preceding = takewhile(lambda control: control.parameter.name != name, self.controls(context))
        pinned = {
            entry.parameter.name: entry.value for entry in preceding if isinstance(entry.parameter, PickOne)
        }
        cleared = {
            entry.name: entry.default for entry in self.parameters if self.reset_by.get(entry.name) == name
        }
        return pinned | cleared | {name: value}

    def working(self) -> pd.DataFrame | None:
        """Return what the fitted step learned, as a table to display, or None."""
        return None

    def get_cut_points(self, column: str) -> Sequence[float]:
        """Return the values at which the fitted step divides `column`, such as cut points or fences."""
        return ()

    def get_renamed_columns(self) -> Mapping[str, str]:
        """Return the new name of each column that the fitted step renames, by its old name."""
        return {}

    def _learn(self, context: Context) -> None:
        """Validate `settings_` against `context`, and store what `apply` needs."""

    def _transform_training(self, context: Context) -> Context:
        table = self._apply_to_training(context)
        return replace(context, table=table, weights=self._select_weights(context, table))

    def _locate_target(self, before: Context, output: pd.DataFrame) -> int | None:
        """Return the `target_index` for `output`, the table that the step made from `before`."""
        if self.puts_target_last:
            return None
        renamed, names = self.get_renamed_columns(), set(output.columns.tolist())
        index = sum(
            len(self.replacements_[name]) if name in self.replacements_ else renamed.get(name, name) in names
            for name in list(before.input_dtypes)[: before.target_index]
        )
        return index if index < len(names) - 1 else None

    def _get_changed_targets(self, output: Context) -> pd.Series | None:
        is_named = output.target is not None and getattr(self.settings_, "column", None) == output.target
        return output.y if self.is_training_only and is_named else None

    def _apply_to_training(self, context: Context) -> pd.DataFrame:
        return self.apply(context.table)

    def _rename_target(self, context: Context) -> str | None:
        return context.target and self.get_renamed_columns().get(context.target, context.target)

    def _select_weights(self, context: Context, output: pd.DataFrame) -> pd.Series | None:
        return None if context.weights is None else context.weights.reindex(output.index)


class LearnedStep(Step):
    """A step that learns from the training rows, and is therefore fitted in each fold."""

    @property
    def learns(self) -> bool:
        return True


class TrainingStep(LearnedStep):
    """A step that changes training rows only, in each fold. A subclass implements `_transform_training`."""

    is_training_only = True


class RowStep(Step):
    """A step that selects the study's rows, and therefore runs once, before the split."""

    @property
    def chooses_rows(self) -> bool:
        return True


def _has_names(frame: pd.DataFrame) -> bool:
    return all(isinstance(name, str) for name in frame.columns.tolist())


def align_columns(X: Any, inputs: Mapping[str, Any]) -> pd.DataFrame:
    """Return the rows `X` with the training columns, whose dtypes by name are `inputs`."""
    if isinstance(X, pd.DataFrame) and list(get_dtypes(X).items()) == list(inputs.items()):
        return X.copy(deep=False)
    table, columns = normalise_dtypes(X), {}
    for name, dtype in inputs.items():
        if name not in table:
            raise InputError(f"The preparation needs the column '{name}'. Add it, even if it is empty.")
        values = table[name]
        if isinstance(dtype, pd.CategoricalDtype):
            values = values.astype("category")
        elif isinstance(values.dtype, pd.CategoricalDtype) and values.notna().any():
            raise InputError(f"Column '{name}' held numbers in training but holds text here. Give numbers.")
        else:
            values = values.astype(float)
        columns[name] = values
    return pd.DataFrame(columns, index=table.index, copy=False)
