"""Counterfactuals: the smallest change to one attribute that changes a classifier's prediction."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_regressor

from core.data.encoding import FloatArray, is_numeric
from core.errors import InputError
from core.what_if.answers import ask
from core.what_if.perturbation import list_candidate_values, perturb_instance

N_POINTS = 40  # in one column's grid
MAX_BATCH_POINTS = 2000  # over all the columns of one batch
DIGITS = 4  # of a column's range: the finest step


@dataclass(frozen=True)
class Flip:
    """A counterfactual: changing `column` from `before` to `after` makes the model predict `prediction`."""

    column: Hashable
    before: Any  # NaN if it was missing
    after: Any
    size: float  # a fraction of the column's range; 1 for another category, or if `before` is missing
    verdict: Hashable
    probability: float  # of `prediction`


def smallest_flips(
    model: Any, case: pd.DataFrame, reference: pd.DataFrame, n_points: int = N_POINTS
) -> list[Flip]:
    """Return the smallest counterfactual of each attribute that has one, smallest first.

    Numbers stay within the range and decimals of `reference`. They are searched on a grid that is then
    refined, so a narrow interval of another class between two grid points can be missed.

    Parameters
    ----------
    model : estimator
        A fitted classifier.
    case : DataFrame
        The instance, as one row.
    reference : DataFrame
        The attributes that `model` was fitted on.
    n_points : int
        The grid size for each numeric attribute.
    """
    if is_regressor(model):
        raise InputError(
            f"model must be a classifier; got {type(model).__name__}. Sweep an attribute instead."
        )
    case = perturb_instance(case, reference, 1, {})
    prediction = ask(model, case).verdicts.iloc[0]
    grids = {
        name: _NumericGrid.from_values(values, n_points)
        for name, values in reference.items()
        if is_numeric(values) and values.count()
    }
    candidates = {
        name: grids[name].list_initial_values()
        if name in grids
        else list_candidate_values(reference, name, n_points)
        for name in reference
    }
    best: dict[Hashable, Flip] = {}
    tried = dict.fromkeys(grids, pd.Index([], dtype=float))
    while pending := [name for name, values in candidates.items() if len(values)]:
        batch = {name: candidates.pop(name) for name in pending[: MAX_BATCH_POINTS // n_points]}
        for flip in _find_flips(model, case, reference, batch, prediction, grids):
            best[flip.column] = min(best.get(flip.column, flip), flip, key=_get_sort_key)
        for name in batch:
            if name in best and name in grids and pd.notna(best[name].before):
                tried[name] = tried[name].union(batch[name])
                candidates[name] = grids[name].list_closer_values(best[name], tried[name])
    return sorted(best.values(), key=_get_sort_key)


def _get_sort_key(flip: Flip) -> tuple[float, float]:
    return round(flip.size, 12), -flip.probability


@dataclass(frozen=True)
class _NumericGrid:
    """The candidate values of a numeric attribute."""

    distinct: FloatArray
    decimals: int
    n_points: int

    @classmethod
    def from_values(cls, values: pd.Series, n_points: int) -> _NumericGrid:
        distinct = np.unique(values.dropna().to_numpy(float))
        max_decimals = max(0, DIGITS - int(np.floor(np.log10(np.ptp(distinct) or 1))))
        exact_decimals = (
            decimals for decimals in range(max_decimals) if np.array_equal(distinct.round(decimals), distinct)
        )
        return cls(distinct, next(exact_decimals, max_decimals), n_points)

    @property
    def width(self) -> float:
        return float(np.ptp(self.distinct)) or 1.0

    def list_initial_values(self) -> pd.Index:
        """Return a grid that is even by value and by rank, so that outliers do not leave it too coarse."""
        by_rank = self.distinct[np.linspace(0, len(self.distinct) - 1, self.n_points).astype(int)]
        return self._snap_to_grid(
            np.append(by_rank, np.linspace(self.distinct[0], self.distinct[-1], self.n_points))
        )

    def list_closer_values(self, flip: Flip, tried: pd.Index) -> pd.Index:
        """Return values not yet `tried` that are closer to the instance than `flip`, on both sides."""
        distance, sides = abs(flip.after - flip.before), []
        for sign in (-1, 1):
            offsets = sign * (tried.to_numpy() - flip.before)
            unchanged_offset = offsets[offsets < distance].max(initial=0)
            sides.append(
                flip.before + sign * np.linspace(unchanged_offset, distance, max(self.n_points // 2, 4))
            )
        values = self._snap_to_grid(np.concatenate(sides))
        return values[abs(values - flip.before) < distance].difference(tried)

    def _snap_to_grid(self, values: FloatArray) -> pd.Index:
        return pd.Index(
            np.unique(values.clip(self.distinct[0], self.distinct[-1]).round(self.decimals) + 0.0)
        )


def _find_flips(
    model: Any,
    case: pd.DataFrame,
    reference: pd.DataFrame,
    candidates: Mapping[Hashable, pd.Index],
    prediction: Hashable,
    grids: Mapping[Hashable, _NumericGrid],
) -> list[Flip]:
    """Return the `candidates` that change the `prediction`. All are predicted in one batch."""
    starts = np.cumsum([0, *map(len, candidates.values())])
    changes = {
        name: (start, values) for start, (name, values) in zip(starts, candidates.items(), strict=False)
    }
    answers = ask(model, perturb_instance(case, reference, starts[-1], changes))
    labels, proba = answers.verdicts.cat.codes.to_numpy(), answers.proba.to_numpy()
    classes, is_flipped = answers.classes, (answers.verdicts != prediction).to_numpy()
    flips = []
    for name, (start, values) in changes.items():
        before = case[name].iloc[0]
        width = grids[name].width if name in grids and pd.notna(before) else None
        for row, after in enumerate(values, start):
            if is_flipped[row]:
                size, label = float(abs(after - before) / width) if width else 1.0, labels[row]
                flips.append(Flip(name, before, after, size, classes[label], float(proba[row, label])))
    return flips
