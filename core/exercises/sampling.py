"""Sampling of tables that are small enough to count by hand."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.random import RandomState  # unlike the newer generators, its sequence is frozen

from core.association.basket_files import BASKET, ITEM
from core.association.baskets import Baskets
from core.data.encoding import MISSING_CODE, FloatArray, IntArray, is_numeric
from core.prepare.binning import assign_bins, find_equal_frequency_cuts, make_bin_labels
from core.prepare.dataframe_utils import build_nominal_column, to_text_categories
from core.study.preconditions import check_target
from core.study.study import Study

MIN_ROWS, TYPICAL_ROW_COUNTS, MAX_ROWS = 5, range(8, 15), 15
MAX_VALUES = 4  # of one column in a drawn table
MAX_VISIBLE_ITEMS = 5
POOL_ROWS, POOL_COLUMNS = 3_000, 60  # larger data is sampled down to this


@dataclass(frozen=True)
class Pool:
    """A study's rows with every column nominal, and the target last."""

    columns: tuple[pd.Series, ...]
    codes: IntArray  # [column, row]

    @classmethod
    def from_study(cls, study: Study) -> Self:
        table, rng = study.table, RandomState(0)
        target = _to_nominal(table.iloc[:, -1], is_class=not study.is_numeric)
        check_target(study.setup, table.iloc[:, :-1], target, study.source.table)
        # Sample the classes equally, so that a rare class can occur in a question.
        order = rng.permutation(np.flatnonzero(target.notna()))
        labels = pd.Series(target.cat.codes.to_numpy()[order])
        rows = np.sort(order[labels.groupby(labels).cumcount() < POOL_ROWS // labels.nunique()])

        non_constant = np.flatnonzero(table.iloc[rows, :-1].nunique() > 1)
        indices = _sample_indices(non_constant, POOL_COLUMNS, rng)
        columns = (*(_to_nominal(table.iloc[rows, index]) for index in indices), target.iloc[rows])
        return cls(columns, np.array([column.cat.codes for column in columns], np.int32))

    def draw(self, rng: RandomState, n_columns: int, keep_all: bool) -> pd.DataFrame | None:
        """Sample complete rows of `n_columns` columns and the target; all of few rows if `keep_all`."""
        indices = [*_sample_indices(np.arange(len(self.columns) - 1), n_columns, rng), -1]
        codes = self.codes[indices]
        rows = np.flatnonzero((codes != MISSING_CODE).all(axis=0))
        for column in codes[::-1]:
            rows = rows[_limit_distinct_values(column[rows], rng)]
        rows = _sample_rows(rows, rng, keep_all)
        if len(indices) < 2 or len(rows) < MIN_ROWS or not np.ptp(codes[:, rows], axis=1).all():
            return None
        columns = {}
        for index, column in zip(indices, codes[:, rows], strict=True):
            used, renumbered = np.unique(column, return_inverse=True)
            names = self.columns[index].cat.categories[used]
            columns[self.columns[index].name] = pd.Categorical.from_codes(renumbered, names)
        return pd.DataFrame(columns, rows)


@dataclass(frozen=True)
class BasketPool:
    baskets: tuple[tuple[str, ...], ...]

    @classmethod
    def from_study(cls, study: Study) -> Self:
        baskets = Baskets.from_pairs(study.source.table[BASKET], study.source.table[ITEM])
        indices = _sample_indices(np.arange(len(baskets)), POOL_ROWS, RandomState(0))
        return cls(tuple(tuple(baskets.get_basket(index)) for index in indices))

    def draw(self, rng: RandomState, keep_all: bool) -> dict[int, list[str]]:
        """Sample baskets, by index. Unless they are few and short, only `MAX_VISIBLE_ITEMS` items remain."""
        items: dict[str, None] = {}
        is_small = (
            len(self.baskets) <= MAX_ROWS and max(map(len, self.baskets), default=0) <= MAX_VISIBLE_ITEMS + 1
        )
        for index in rng.permutation(len(self.baskets)):
            items |= dict.fromkeys(rng.permutation(self.baskets[index]).tolist())
            if len(items) >= MAX_VISIBLE_ITEMS and not is_small:
                break
        retained_items = set(items if is_small else list(items)[:MAX_VISIBLE_ITEMS])
        sizes = np.array([len(retained_items.intersection(basket)) for basket in self.baskets])
        # In a shop most baskets hold at most one of the items, and a list of those has no rule in it.
        pairs, singles = np.flatnonzero(sizes > 1), np.flatnonzero(sizes == 1)
        indices = np.union1d(
            pairs, _sample_indices(singles, max(len(pairs) // 4, MAX_ROWS - len(pairs)), rng)
        )
        drawn = _sample_rows(indices, rng, keep_all)
        return {int(index): sorted(retained_items.intersection(self.baskets[index])) for index in drawn}


def _to_nominal(values: pd.Series, is_class: bool = False) -> pd.Series:
    """Return `values` as categories. Numbers with many distinct values get two equal-frequency bins."""
    if is_class or not is_numeric(values) or values.nunique() <= MAX_VALUES:
        return to_text_categories(values).rename(values.name)
    non_missing = values.dropna().to_numpy(float)
    thresholds = [
        _round_threshold(non_missing, midpoint) for midpoint in find_equal_frequency_cuts(non_missing, 2)
    ]
    names = make_bin_labels(thresholds)
    if thresholds and thresholds[0] == values.min():
        names[0] = f"{thresholds[0]:.7g}"
    return build_nominal_column(assign_bins(values.to_numpy(), thresholds), names, values.index).rename(
        values.name
    )


def _round_threshold(non_missing: FloatArray, midpoint: float) -> float:
    """Return a threshold with few digits that splits `non_missing` almost as `midpoint` does."""
    below = non_missing <= midpoint
    highest = non_missing[below].max()
    rounded = (float(f"{highest:.{digits}g}") for digits in range(1, 7))
    return next(
        (
            threshold
            for threshold in rounded
            if np.mean((non_missing <= threshold) != below) < 0.05
            and non_missing.min() <= threshold < non_missing.max()
        ),
        highest,
    )


def _limit_distinct_values(codes: IntArray, rng: RandomState) -> np.ndarray:
    """Return a row mask. If `codes` has many values, it keeps two or three, sampled by frequency."""
    values, counts = np.unique(codes, return_counts=True)
    if len(values) > MAX_VALUES or (len(values) > 2 and len(codes) > 4 * MAX_ROWS):
        values = rng.choice(values, rng.randint(2, 4), replace=False, p=counts / counts.sum())
    return np.isin(codes, values)


def _sample_rows(rows: np.ndarray, rng: RandomState, keep_all: bool) -> np.ndarray:
    if keep_all and len(rows) <= MAX_ROWS:
        return rows
    min_count = max(min(TYPICAL_ROW_COUNTS.start, len(rows) - 2), MIN_ROWS)
    return _sample_indices(
        rows, rng.randint(min_count, max(min(TYPICAL_ROW_COUNTS.stop, len(rows) + 1), min_count + 1)), rng
    )


def _sample_indices(indices: np.ndarray, max_count: int, rng: RandomState) -> np.ndarray:
    return np.sort(rng.permutation(indices)[:max_count])
