"""The dimensions of a learning problem, from which time and memory are estimated."""

from dataclasses import dataclass
from math import log2
from typing import Self

import numpy as np

from core.data.encoding import EncodedTable

MAX_CATEGORIES = 200  # for models whose cost grows faster than the number of terms


@dataclass(frozen=True)
class ProblemSize:
    """The row, column, class and value counts of a training set."""

    rows: int
    columns: int
    classes: int
    numeric: int  # columns
    numbers: tuple[int, ...]  # distinct values in each numeric column
    category_counts: tuple[int, ...]  # of each nominal column
    terms: int  # numeric and indicator columns, excluding rare categories

    @classmethod
    def from_table(cls, table: EncodedTable, n_classes: int, row_count: int | None = None) -> Self:
        """Measure `table` for `n_classes` classes and `row_count` training rows (by default, all)."""
        n_values, is_nominal = table.count_values(), table.is_nominal
        numbers, categories = tuple(n_values[~is_nominal].tolist()), n_values[is_nominal]
        terms = len(numbers) + int(np.minimum(categories, MAX_CATEGORIES).sum())
        rows = table.n_rows if row_count is None else row_count
        return cls(rows, len(n_values), n_classes, len(numbers), numbers, tuple(categories.tolist()), terms)

    @property
    def categories(self) -> int:
        return sum(self.category_counts)

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def depth(self) -> float:
        return log2(self.rows + 2)
