"""The weighted rows that a tree is trained on."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.data.encoding import BoolArray, Cells, EncodedTable, FloatArray, IntArray
from core.data.weka_shuffle import compute_fold_indices
from core.trees.structure import Labels


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """A subset of the rows of an encoded table, with their labels and weights."""

    table: EncodedTable
    labels: Labels  # for all the table's rows
    n_classes: int
    rows: IntArray
    weights: FloatArray  # one for each of `rows`
    target_range: tuple[float, float] | None = None  # regression: the targets at labels 0 and 1

    @classmethod
    def from_classes(cls, table: EncodedTable, labels: IntArray, n_classes: int, rows: IntArray) -> Self:
        """Return `rows` of `table` for classification. `labels` holds class indices below `n_classes`."""
        return cls(table, labels, n_classes, rows, table.fill_weights(rows))

    @classmethod
    def from_numeric_target(cls, table: EncodedTable, targets: FloatArray, rows: IntArray) -> Self:
        """Return `rows` of `table` for regression, with `targets` scaled to the range 0 to 1."""
        low, high = float(targets[rows].min()), float(targets[rows].max())
        return cls(
            table, (targets - low) / (high - low or 1.0), 2, rows, table.fill_weights(rows), (low, high)
        )

    @property
    def cells(self) -> Cells:
        return self.table.cells

    @property
    def squared_range(self) -> float:
        """The factor that converts a squared difference of labels to one of targets."""
        return float(np.square(self.target_range[1] - self.target_range[0])) if self.target_range else 1.0

    def compute_label_variance(self) -> float:
        """Return the weighted population variance of the labels of a numeric target."""
        labels = self.labels[self.rows]
        return float(
            np.average((labels - np.average(labels, weights=self.weights)) ** 2, weights=self.weights)
        )

    def select_rows(self, mask: BoolArray) -> Self:
        """Return the subset given by `mask`, which has an entry for each of `rows`."""
        return replace(self, rows=self.rows[mask], weights=self.weights[mask])

    def assign_folds(self, n_folds: int, seed: int) -> IntArray:
        """Return one of `n_folds` pruning folds for each of `rows`, shuffled by `seed` and stratified."""
        return compute_fold_indices(
            len(self.rows), None if self.target_range else self.labels[self.rows], n_folds, seed
        )
