"""The rows that satisfy a condition, as bitsets."""

from collections.abc import Iterable
from functools import reduce
from operator import and_

import numpy as np

from core.data.bitset import RowSet, pack_mask
from core.data.encoding import BoolArray, EncodedTable, IntArray
from core.trees.conditions import Condition


class Coverage:
    """Evaluates conditions on `rows` of `table`. A missing value satisfies no condition."""

    def __init__(self, table: EncodedTable, rows: IntArray) -> None:
        self.all_rows = pack_mask(np.ones(len(rows), bool))
        self._table = table
        self._column_indices = {column.name: index for index, column in enumerate(table.columns)}
        self._codes = np.take(table.cells.codes, rows, axis=1)
        self._cache: dict[Condition, RowSet] = {}

    def match_all(self, conditions: Iterable[Condition]) -> RowSet:
        """Return the rows that satisfy all of `conditions`."""
        return reduce(and_, map(self.match, conditions), self.all_rows)

    def match(self, condition: Condition) -> RowSet:
        """Return the rows that satisfy `condition`."""
        if condition not in self._cache:
            self._cache[condition] = pack_mask(self._evaluate_condition(condition))
        return self._cache[condition]

    def _evaluate_condition(self, condition: Condition) -> BoolArray:
        column = self._column_indices[condition.column]
        codes = self._codes[column]
        if categories := self._table.columns[column].categories:
            return codes == categories.index(condition.value)
        first, end = np.searchsorted(
            self._table.get_code_values(column), condition.bounds, side="right"
        ).tolist()
        return (codes >= first) & (codes < end)
