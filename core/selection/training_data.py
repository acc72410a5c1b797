"""The rows from which attributes are selected, in the forms that the evaluators read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.encoding import MISSING_CODE, Cells, EncodedTable, FloatArray, IntArray, NumericTarget, Target
from core.errors import InputError
from core.prepare.binning import assign_bins
from core.prepare.mdl import find_mdl_cuts
from core.progress import iterate_cancellably

MAX_CONTINGENCY_CELLS = 50_000_000


@dataclass(frozen=True, eq=False)
class TrainingData:
    """The `rows` of an encoded `table`. Each has a value in `target` and a positive weight."""

    table: EncodedTable
    target: Target | NumericTarget
    rows: IntArray

    @classmethod
    def from_rows(
        cls, table: EncodedTable, target: Target | NumericTarget, rows: IntArray | None = None
    ) -> TrainingData:
        """Return the data of `rows`, by default all labelled rows, without those of weight zero."""
        rows = target.get_labelled_rows() if rows is None else rows
        if not len(rows := rows[table.fill_weights(rows) > 0]):
            raise InputError("No instance has a class to rank by. Choose a target that has values.")
        return cls(table, target, rows)

    @property
    def attribute_count(self) -> int:
        return len(self.table.columns)

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.target, NumericTarget)

    @property
    def class_count(self) -> int:
        """The number of declared classes, or 1 for a numeric target."""
        return len(self.target.classes) if isinstance(self.target, Target) else 1

    @cached_property
    def weights(self) -> FloatArray:
        return self.table.fill_weights(self.rows)

    @cached_property
    def labels(self) -> IntArray:
        """Each row's class index. All are 0 for a numeric target."""
        if isinstance(self.target, Target):
            return self.target.labels[self.rows]
        return np.zeros(len(self.rows), np.int32)

    @cached_property
    def target_values(self) -> FloatArray:
        """Each row's numeric target or class index."""
        if isinstance(self.target, NumericTarget):
            return self.target.numbers[self.rows]
        return self.labels.astype(float)

    @cached_property
    def discrete_codes(self) -> IntArray:
        """The codes [attribute, row], with numeric attributes discretised by MDL as Weka's evaluators do."""
        codes = self.table.cells.codes.take(self.rows, axis=1)
        for index in iterate_cancellably(np.flatnonzero(~self.table.cells.is_nominal).tolist()):
            numbers = self.table.numbers(index, self.rows)
            cuts = find_mdl_cuts(numbers, self.labels, True, self.table.get_weights(self.rows))
            bins = assign_bins(self.table.get_code_values(index), cuts)
            codes[index] = np.append(bins, MISSING_CODE)[codes[index]]
        return codes

    @cached_property
    def discrete_sizes(self) -> np.ndarray:
        """The number of codes of each attribute in `discrete_codes`."""
        return self.discrete_codes.max(axis=1).astype(np.int64) + 1

    def check_contingency_size(self, has_attribute_pairs: bool) -> None:
        """Raise InputError if a table of an attribute and the class, or of two attributes, is too large."""
        sizes = [len(column.categories or ()) for column in self.table.columns]
        largest, second = (*sorted(sizes, reverse=True), 0, 0)[:2]
        other = max(self.class_count, second if has_attribute_pairs else 0)
        if largest * other > MAX_CONTINGENCY_CELLS:
            raise InputError(
                f"'{self.table.columns[sizes.index(largest)].name}' has {largest:,} values, so its "
                f"contingency table exceeds {MAX_CONTINGENCY_CELLS:,} cells. Leave it out."
            )


def project_table(table: EncodedTable, attributes: Sequence[int]) -> EncodedTable:
    """Return `table` with only the columns at the indices `attributes`."""
    values = [np.empty(0), *map(table.get_code_values, attributes)]
    starts = np.cumsum([len(column_values) for column_values in values], dtype=np.int32)
    indices = list(attributes)
    cells = Cells(table.cells.codes[indices], table.cells.is_nominal[indices], starts, np.concatenate(values))
    return EncodedTable(tuple(table.columns[index] for index in indices), cells, table.weights)
