"""The estimated time of a model's predictions, and the grid sizes that it allows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from core.data.encoding import EncodedTable
from core.estimator import Estimator
from core.models.catalogue import ModelKind
from core.what_if.flips import N_POINTS
from core.what_if.perturbation import MAX_CANDIDATE_CATEGORIES

MAX_PLOT_SECONDS = 0.5
MIN_AXIS_POINTS = 12
MIN_COUNTERFACTUAL_POINTS = 6


@dataclass(frozen=True)
class PredictionCost:
    """Estimated seconds. A lazy learner only stores its rows, and does its work for each instance."""

    fit_seconds: float
    instance_seconds: float

    @classmethod
    def estimate(cls, kind: ModelKind, model: Estimator, table: EncodedTable, n_classes: int) -> Self:
        """Estimate the cost of `model`, with catalogue entry `kind`, on `table` with `n_classes`."""
        fold_seconds = kind.seconds(table, n_classes, model)
        return cls(0.0, fold_seconds / (table.n_rows / 10)) if kind.is_lazy else cls(fold_seconds, 0.0)

    def choose_axis_points(self, max_points: int, n_axes: int) -> int:
        """Return the points on each of `n_axes` axes that fit MAX_PLOT_SECONDS, up to `max_points`."""
        affordable = (
            (MAX_PLOT_SECONDS / self.instance_seconds) ** (1 / n_axes)
            if self.instance_seconds
            else max_points
        )
        return int(np.clip(affordable, MIN_AXIS_POINTS, max_points))

    def choose_counterfactual_points(self, reference: pd.DataFrame) -> int:
        """Return the grid size for `smallest_flips` on `reference` that fits MAX_PLOT_SECONDS."""
        seconds = self.instance_seconds * count_counterfactual_candidates(reference, N_POINTS)
        affordable = N_POINTS * MAX_PLOT_SECONDS / seconds if seconds else N_POINTS
        return int(np.clip(affordable, MIN_COUNTERFACTUAL_POINTS, N_POINTS))


def count_counterfactual_candidates(reference: pd.DataFrame, n_points: int) -> int:
    """Estimate how many instances `smallest_flips` predicts for `reference` and `n_points`."""
    return sum(
        min(len(dtype.categories), MAX_CANDIDATE_CATEGORIES)
        if isinstance(dtype, pd.CategoricalDtype)
        else 3 * n_points
        for dtype in reference.dtypes
    )
