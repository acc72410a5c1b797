"""A Setup applied to its table. `core.study.evaluator` fits and evaluates models on it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from core.data.duplicates import Duplicates
from core.data.encoding import Target, is_numeric
from core.data.target_detection import is_quantity
from core.data.weights import WEIGHT_COLUMN, drop_weights, get_variable_names, get_weights, insert_weights
from core.evaluation.dataset import EncodedDataset
from core.evaluation.schema_alignment import expand_dates
from core.prepare.dataframe_utils import assign_columns, to_text_categories
from core.prepare.preparation import Preparation
from core.setup import Setup, StepSetup
from core.study.cache import cached
from core.study.copies import find_prepared_copies, find_source_copies
from core.study.preconditions import RecoverableInputError, check_target, raise_missing_target
from core.study.result_cache import ResultCache
from core.study.second_tables import list_tables_to_read_alike, read_source_like
from core.study.source import Source
from core.study.test_set import PreparedTestSet

TEXT_STEP = StepSetup("word_vector", (("frequency", "counts"), ("lowercase", True)))


@dataclass(frozen=True, eq=False)
class Study:
    """The prepared and encoded data of a Setup, computed on first access and cached.

    Parameters
    ----------
    setup : Setup
        The target, the columns in use, the preparation steps and the validation. If free text is in use and
        no step is "word_vector", `TEXT_STEP` is appended.
    source : Source
        The table, such as `built_in_source("weather")`.
    cache : ResultCache, optional
        Stores the results. Studies can share one.
    others : mapping of str to Source, optional
        Tables that steps may append or join, by name.
    test : Source, optional
        The test set, for the validation "test_table".
    """

    setup: Setup
    source: Source
    cache: ResultCache = field(default_factory=lambda: ResultCache(megabytes=256))
    others: Mapping[str, Source] = field(default_factory=dict)  # tables that steps may append or join
    test: Source | None = None  # the Setup's test table

    def __post_init__(self) -> None:
        for source in self.source, self.test, *self.others.values():
            if source and not source.is_public:
                self.cache.track_owner(source.fingerprint, source)
        has_text = any(name in self.columns for name in self.source.text_columns)
        if has_text and all(step.kind != TEXT_STEP.kind for step in self.setup.steps):
            object.__setattr__(self, "setup", replace(self.setup, steps=(*self.setup.steps, TEXT_STEP)))

    @property
    def has_target(self) -> bool:
        return self.setup.target_type != "none"

    @property
    def target(self) -> str:
        """The target's name in the source, before any step renames it. Raises if there is no target."""
        self.check_has_target()
        return self._selected_target

    @property
    def target_columns(self) -> tuple[str, ...]:
        """`target` alone, or no column."""
        return (self._selected_target,) if self.has_target else ()

    def check_has_target(self) -> None:
        """Raise a RecoverableInputError if the Setup has no target."""
        if not self.has_target:
            raise_missing_target(self.setup, self._selected_target)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The source's columns that are in use, excluding the target."""
        left_out = self.source.left_out if self.setup.left_out is None else self.setup.left_out
        unused = {*left_out, *self.target_columns}
        return tuple(name for name in get_variable_names(self.source.table) if name not in unused)

    @cached_property
    def preparation(self) -> Preparation:
        """The steps, fitted on all rows."""
        return self._prepare()

    @property
    def table(self) -> pd.DataFrame:
        """All rows after every step, with the target last. `fit_model` uses these."""
        return self.preparation.result.table

    @property
    def target_name(self) -> str:
        """The target's name in `table`."""
        self.check_has_target()
        return str(self.table.columns[-1])

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the target is numeric, and not nominal."""
        self.check_has_target()
        return self._has_numeric_target()

    @cached_property
    def encoded_dataset(self) -> EncodedDataset:
        """`table`, encoded."""
        self.check_has_target()
        return self._encode_prepared_rows()

    @cached_property
    def dataset_to_split(self) -> EncodedDataset:
        """The encoded rows that are split into folds, before any step that learns."""
        self.check_has_target()
        return self.encoded_dataset if self.preparation.in_fold is None else self._encode_rows_to_split()

    @cached_property
    def copies(self) -> Duplicates | None:
        """The duplicate rows of `dataset_to_split`, if there are enough to inflate a score."""
        return self._find_copies()

    @property
    def classes(self) -> tuple[Hashable, ...]:
        """The classes in declared order. Empty for a numeric target."""
        return self.encoded_dataset.target.classes if isinstance(self.encoded_dataset.target, Target) else ()

    @cached_property
    def test_source(self) -> Source | None:
        """`test`, read as the source was."""
        return self.test and read_source_like(self.test, self.source, self.cache)

    @cached_property
    def second_sources(self) -> dict[str, Source]:
        """`others`. Those that a step uses are read as the source was."""
        names = list_tables_to_read_alike(self.setup, self.others)
        return {
            name: read_source_like(other, self.source, self.cache) if name in names else other
            for name, other in self.others.items()
        }

    @cached_property
    def test_table(self) -> PreparedTestSet:
        """The test set, matched to the training table and prepared. Raises if there is none."""
        if (test := self.test_source) is None:
            fixes = {f"Use {self.setup.folds:,} folds": replace(self.setup, validation="folds")}
            raise RecoverableInputError("There is no test file yet. Open one, or test in another way.", fixes)
        return self._prepare_test_set(test)

    def with_setup(self, setup: Setup) -> Study:
        """Return a study of `setup` with the same tables and cache."""
        return replace(self, setup=setup)

    @property
    def _selected_target(self) -> str:
        name = self.setup.target
        return (
            self.source.target
            if name is None or name == WEIGHT_COLUMN or name not in self.source.table
            else name
        )

    @cached_property
    def cache_key(self) -> Hashable:
        """Identifies the prepared data: the tables, the target, the columns in use and the steps."""
        others = tuple((name, other.fingerprint) for name, other in self.others.items() if self.setup.steps)
        target = self.target_columns, self.setup.target_type
        return self.source.fingerprint, target, self.columns, self.setup.steps, others

    @cached
    def _prepare(self) -> Preparation:
        X = expand_dates(self.source.table[list(self.columns)])
        table = assign_columns(X, {name: self.source.table[name] for name in self.target_columns})
        steps = [step.build() if step.is_on else None for step in self.setup.steps]
        others = {name: expand_dates(other.table) for name, other in self.second_sources.items()}
        unused = self.source.table.drop(columns=[*self.columns, *self.target_columns])
        return Preparation(
            steps,
            insert_weights(table, get_weights(self.source.table)),
            self.target if self.has_target else None,
            others,
            target_type=self.setup.target_type,
            unused=unused.select_dtypes(exclude="datetime") if steps and others else None,
        )

    @cached
    def _has_numeric_target(self) -> bool:
        return is_quantity(self.preparation.y, self.setup.target_type)

    @cached
    def _find_copies(self) -> Duplicates | None:
        in_source = self.with_setup(replace(self.setup, steps=()))._find_source_copies()
        return find_prepared_copies(self.preparation, self.source.table.index, in_source)

    @cached
    def _find_source_copies(self) -> Duplicates | None:
        return find_source_copies(self.source.table, self.columns, self.target)

    @cached
    def _prepare_test_set(self, test: Source) -> PreparedTestSet:
        return PreparedTestSet.from_table(expand_dates(test.table), self.preparation, self.encoded_dataset)

    @cached
    def _encode_prepared_rows(self) -> EncodedDataset:
        return self._encode(self.preparation.result.weighted_X, self.preparation.result.y)

    @cached
    def _encode_rows_to_split(self) -> EncodedDataset:
        return self._encode(self.preparation.X, self.preparation.y)

    def _encode(self, X: pd.DataFrame, y: pd.Series) -> EncodedDataset:
        classes = y if self.is_numeric or not is_numeric(y) else to_text_categories(y).rename(y.name)
        check_target(self.setup, drop_weights(X), classes, self.source.table)
        return replace(
            EncodedDataset.from_data(X, classes, self.is_numeric), has_numbered_classes=classes is not y
        )
