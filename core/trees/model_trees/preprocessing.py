"""M5P's view of a table: every attribute is ordered, and no value is missing (Wang and Witten 1997).

A missing value takes the training mean or mode. Categories are sorted by their mean target, so a threshold
on their codes is one of the paper's k − 1 binary attributes: "the category is later than the i-th".
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.data.encoding import MISSING_CODE, Cells, Column, EncodedTable, FloatArray, IntArray
from core.progress import iterate_cancellably
from core.trees.structure import find_majority_class
from core.trees.training_set import TrainingSet


@dataclass(frozen=True, eq=False)
class Preprocessor:
    """The order of the categories, and the replacements of missing values, from a training set."""

    columns: tuple[Column, ...]  # with their categories in ascending order of mean target
    ranks: tuple[IntArray | None, ...]  # of a nominal column: each original code's new code
    replacements: FloatArray  # [column]: the mean, or the mode's new code

    @classmethod
    def from_training_set(cls, training: TrainingSet) -> Self:
        """Measure the rows of `training`. A category that none of them has gets the overall mean target."""
        table, labels = training.table, training.labels[training.rows]
        columns, replacements = list(table.columns), np.zeros(len(table.columns))
        ranks: list[IntArray | None] = [None] * len(columns)
        for index, column in iterate_cancellably(enumerate(table.columns)):
            codes, values = table.cells.codes[index, training.rows], table.get_code_values(index)
            is_known = codes != MISSING_CODE
            sizes = np.bincount(codes[is_known], training.weights[is_known], max(len(values), 1))
            if not column.categories:
                replacements[index] = (sizes / sizes.sum()) @ values if is_known.any() else 0.0
                continue
            mode = find_majority_class(sizes)
            codes = np.where(is_known, codes, mode)
            sizes, sums = (
                np.bincount(codes, training.weights * factor, len(values)) for factor in (1, labels)
            )
            means = np.divide(
                sums, sizes, out=np.full(len(values), sums.sum() / sizes.sum()), where=sizes > 0
            )
            order = np.argsort(means.round(12), kind="stable")
            columns[index] = Column(column.name, tuple(column.categories[code] for code in order))
            ranks[index] = rank = np.argsort(order).astype(np.int32)
            replacements[index] = rank[mode]
        return cls(tuple(columns), tuple(ranks), replacements)

    def transform(self, table: EncodedTable, rows: IntArray) -> EncodedTable:
        """Return `rows` of `table` as a table whose cells are all numeric and known."""
        codes, values_by_column = np.take(table.cells.codes, rows, axis=1), []
        for index, (rank, replacement) in iterate_cancellably(
            enumerate(zip(self.ranks, self.replacements, strict=True))
        ):
            values = table.get_code_values(index)
            if rank is not None:
                codes[index] = np.append(rank, int(replacement))[codes[index]]
            elif (is_missing := codes[index] == MISSING_CODE).any():
                code = int(np.searchsorted(values, replacement))
                if code == len(values) or values[code] != replacement:
                    values = np.insert(values, code, replacement)
                    codes[index] += codes[index] >= code
                codes[index, is_missing] = code
            values_by_column.append(values)
        starts = np.cumsum([0, *map(len, values_by_column)], dtype=np.int32)
        cells = Cells(codes, np.zeros(len(codes), bool), starts, np.concatenate(values_by_column))
        return EncodedTable(self.columns, cells, table.get_weights(rows))
