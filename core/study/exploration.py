"""The raw or the prepared table of a study, with its cached statistics."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from core.data.encoding import BoolArray, FloatArray, is_numeric
from core.data.target_detection import is_quantity
from core.data.weights import get_weights
from core.errors import InputError
from core.evaluation.results import AnyEvaluation, NumericEvaluation
from core.explore.association import Association, measure_association
from core.explore.attributes import MAX_CLASSES, Attribute, bin_by_quartiles, limit_categories
from core.explore.ranking import Ranking, rank_by_association, rank_by_separation, sample_rows
from core.explore.selection import Condition
from core.explore.statistics import Box, Summary, compute_box, summarise_attribute
from core.prepare.dataframe_utils import to_text_categories
from core.prepare.preparation import place_for
from core.prepare.row_filters import SECOND_PREFIX, FilterRows
from core.setup import Setup, StepSetup
from core.study.cache import cached
from core.study.result_cache import ResultCache
from core.study.study import Study

MERGED_CLASS_COUNT = 12  # the number of groups that more than MAX_CLASSES classes are merged into
LARGE_ERROR_FRACTION = 0.1  # of a regressor's predictions, which are marked as errors


@dataclass(frozen=True, eq=False)
class Predictions:
    """Cross-validated predictions, for each row of an explored table."""

    predicted: pd.Series  # missing for a row that was not tested
    is_error: BoolArray


@dataclass(frozen=True, eq=False)
class Exploration:
    """The attributes in use and the target of `study`, after its steps if `is_prepared`."""

    study: Study
    is_prepared: bool = False

    @property
    def cache(self) -> ResultCache:
        return self.study.cache

    @property
    def cache_key(self) -> Hashable:
        return self.study.cache_key, self.is_prepared

    @property
    def table(self) -> pd.DataFrame:
        """The table that holds the columns `names`. The raw one can have others too."""
        return self.study.table if self.is_prepared else self.study.source.table

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The attribute names, with the target last."""
        if self.is_prepared:
            return tuple(self.table.columns.tolist())
        return (*self.study.columns, *self.study.target_columns)

    @property
    def target(self) -> str | None:
        return self.names[-1] if self.study.has_target else None

    @cached_property
    def weights(self) -> FloatArray | None:
        return self.study.preparation.result.weight_array if self.is_prepared else get_weights(self.table)

    @cached_property
    def groups(self) -> Attribute:
        """The classes, or a numeric target's quartile bins. Without a target, every row is missing."""
        return self._encode_groups()

    @property
    def row_numbers(self) -> np.ndarray:
        """The one-based position of each row in the table as it was opened."""
        return self.table.index.to_numpy() + 1

    def get_attribute(self, name: str) -> Attribute:
        """Return the column `name`. Numbers that stand for classes stay numeric, as steps see them."""
        return Attribute.from_series(self.table[name])

    @cached
    def list_numeric_names(self) -> tuple[str, ...]:
        """Return the `names` of the numeric and date attributes, without a nominal class."""
        dtypes = dict(self.table.dtypes.items())
        names = self.names if self.target is None or self.groups.is_binned else self.names[:-1]
        return tuple(name for name in names if dtypes[name].kind in "fiuM")

    @cached
    def count_missing_values(self) -> int:
        return int(self.table[list(self.names)].isna().to_numpy().sum())

    @cached
    def summarise(self, name: str) -> Summary:
        """Return the statistics of the attribute `name`."""
        return summarise_attribute(self.get_attribute(name), self.weights)

    @cached
    def summarise_by_group(self, name: str) -> dict[int, Summary]:
        """Return the statistics of the attribute `name` in each non-empty group, by its index."""
        return {label: summarise_attribute(*subset) for label, subset in self._split_by_group(name).items()}

    @cached
    def compute_boxes(self, name: str) -> dict[int, Box]:
        """Return the box of the attribute `name` by group index. Without groups, all rows have index -1."""
        subsets = self._split_by_group(name) or {-1: (self.get_attribute(name), self.weights)}
        return {label: box for label, subset in subsets.items() if (box := compute_box(*subset))}

    @cached
    def measure_associations(self, names: Sequence[str]) -> dict[tuple[str, str], Association]:
        """Return the association of each ordered pair of different attributes in `names`."""
        attributes, associations = list(map(self.get_attribute, names)), {}
        for index, first in enumerate(attributes):
            for second in attributes[:index]:
                association = measure_association(first, second, self.weights)
                associations[first.name, second.name] = associations[second.name, first.name] = association
        return associations

    @cached
    def rank_attributes(self) -> Ranking:
        """Rank the attributes by how well they separate `groups`, or without any by their association."""
        has_groups = self.groups.is_present.any()
        rows = sample_rows(self.groups.is_present if has_groups else ~self.groups.is_present, self.weights)
        sample = self.table[[name for name in self.names if name != self.target]].take(rows)
        attributes = [Attribute.from_series(series) for _, series in sample.items()]
        if not has_groups:
            return rank_by_association(attributes)
        return rank_by_separation(attributes, self.groups.codes[rows])

    def get_default_pair(self) -> tuple[str, ...]:
        """Return the best pair of attributes. With too few, the pair includes the target or repeats one."""
        return self.rank_attributes().pair or (self.names[0], self.names[-1])

    def list_best_names(self, count: int, candidates: Sequence[str]) -> list[str]:
        """Return the best pair and the next best of `candidates`, `count` in all, in table order."""
        ranking, eligible = self.rank_attributes(), set(candidates)
        ranked = [
            name for name in dict.fromkeys([*ranking.pair, *ranking.names, *self.names]) if name in eligible
        ]
        return [name for name in self.names if name in ranked[:count]]

    def align_predictions(self, evaluation: AnyEvaluation) -> Predictions:
        """Return the predictions of the cross-validation `evaluation`, in the row order of `table`."""
        index = self.study.preparation.X.index[evaluation.splits.rows]
        losses = evaluation.losses
        if isinstance(evaluation, NumericEvaluation):
            predicted = pd.Series(evaluation.predicted, index)
            is_error = losses > np.quantile(losses, 1 - LARGE_ERROR_FRACTION)
        else:
            classes = pd.Categorical.from_codes(evaluation.predicted, evaluation.classes)
            predicted, is_error = pd.Series(classes, index), losses.astype(bool)
        return Predictions(predicted.reindex(self.table.index), self.table.index.isin(index[is_error]))

    def add_filter(self, conditions: Sequence[Condition], action: str) -> Setup:
        """Return the Setup with a filter step whose `action` applies to the rows that meet `conditions`.

        Raises InputError if no position in the list of steps would select the same rows.
        """
        setup, (first, second) = self.study.setup, conditions
        index = 0
        if self.is_prepared:
            index = place_for(FilterRows(), [step.build() if step.is_on else None for step in setup.steps])
        for condition in conditions:
            self._check_can_filter(condition.attribute, index)
        settings = first.to_filter_settings() | second.to_filter_settings(SECOND_PREFIX)
        step = StepSetup("filter").with_settings(**settings, has_second_condition=True, action=action)
        return replace(setup, steps=(*setup.steps[:index], step, *setup.steps[index:]))

    def _check_can_filter(self, attribute: Attribute, step_index: int) -> None:
        name = attribute.name
        if attribute.is_date:
            raise InputError(
                f"Steps see {name} as year, month and weekday. To filter, plot those, in the prepared table."
            )
        if not self.is_prepared or step_index == len(self.study.setup.steps):
            return
        before = self.study.preparation.stages[step_index].before.table
        if name not in before or not before[name].reindex(self.table.index).equals(self.table[name]):
            raise InputError(
                f"These values of {name} are learned inside each fold, and a filter runs before the folds "
                "are made. To filter, select in the raw table."
            )

    def _split_by_group(self, name: str) -> dict[int, tuple[Attribute, FloatArray | None]]:
        attribute, codes, weights = self.get_attribute(name), self.groups.codes, self.weights
        masks = ((label, codes == label) for label in range(len(self.groups.categories or ())))
        return {
            label: (attribute.select_rows(mask), None if weights is None else weights[mask])
            for label, mask in masks
            if mask.any()
        }

    @cached
    def _encode_groups(self) -> Attribute:
        if self.target is None:
            return Attribute("", np.full(len(self.table), np.nan), ())
        series = self.table[self.target]
        if is_quantity(series, self.study.setup.target_type):
            return bin_by_quartiles(Attribute.from_series(series), self.weights)
        if is_numeric(series) or series.dtype.kind == "M":
            series = to_text_categories(series).rename(self.target)
        classes = Attribute.from_series(series)
        return (
            limit_categories(classes, MERGED_CLASS_COUNT)
            if len(classes.categories or ()) > MAX_CLASSES
            else classes
        )
