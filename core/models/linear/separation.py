"""Detection of separation, under which only the ridge keeps logistic coefficients finite.

Both tests are sufficient conditions, so there are no false positives (Albert and Anderson 1984).
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from core.data.encoding import Column, EncodedTable, FloatArray, IntArray
from core.models.contingency import count_categories

MAX_REPORTED_CATEGORIES = 20


@dataclass(frozen=True)
class SeparatingCategory:
    """A category that never occurs with the classes `absent`, so its odds ratio has no finite estimate."""

    column: Column
    category: Hashable
    n_rows: int
    absent: tuple[Hashable, ...]


@dataclass(frozen=True)
class Separation:
    """The evidence of separation in a fitted model. It is false if there is none."""

    pairs: tuple[tuple[Hashable, Hashable], ...]  # classes that the fitted boundary separates without error
    categories: tuple[SeparatingCategory, ...]  # in descending order of frequency

    def __bool__(self) -> bool:
        return bool(self.pairs or self.categories)


def find_separated_pairs(
    scores: FloatArray, labels: IntArray, classes: tuple[Hashable, ...]
) -> tuple[tuple[Hashable, Hashable], ...]:
    """Return the pairs of `classes` that `scores`, [row, class], separate without error on `labels`."""
    always_exceeds = np.zeros((len(classes), len(classes)), bool)
    for label in np.flatnonzero(np.bincount(labels)):
        class_scores = scores[labels == label]
        always_exceeds[label] = (class_scores[:, [label]] > class_scores).all(axis=0)
    return tuple((classes[a], classes[b]) for a, b in np.argwhere(np.triu(always_exceeds & always_exceeds.T)))


def find_separating_categories(
    table: EncodedTable, labels: IntArray, rows: IntArray, classes: tuple[Hashable, ...]
) -> tuple[SeparatingCategory, ...]:
    """Return the most frequent categories in `rows` of `table` that some of `classes` never have."""
    table = replace(table, weights=None)  # separation does not depend on the weights
    class_counts = np.bincount(labels[rows], minlength=len(classes))
    categories = []
    for column_index, column in enumerate(table.columns):
        if not column.categories:
            continue
        counts = count_categories(table, column_index, labels, rows, len(classes))
        counts[counts.sum(axis=1).argmax()] += class_counts - counts.sum(axis=0)  # impute with the mode
        is_absent = (counts == 0) & (class_counts > 0)
        row_counts = counts.sum(axis=1) * is_absent.any(axis=1)
        for code in np.argsort(-row_counts, kind="stable")[
            : min(MAX_REPORTED_CATEGORIES, np.count_nonzero(row_counts))
        ]:
            absent = tuple(classes[label] for label in np.flatnonzero(is_absent[code]))
            categories.append(
                SeparatingCategory(column, column.categories[code], int(row_counts[code]), absent)
            )
    return tuple(sorted(categories, key=lambda category: -category.n_rows)[:MAX_REPORTED_CATEGORIES])
