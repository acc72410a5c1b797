"""Removing outliers from the training set. Test rows all stay, or the test would get easier."""

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from core.data.encoding import FloatArray
from core.parameters import Number, make_choice
from core.prepare.base import LearnedStep
from core.prepare.context import Context
from core.prepare.dataframe_utils import get_numeric_matrix
from core.prepare.discretise import NUMERIC_COLUMNS
from core.prepare.scaling import Standardiser
from core.worker import run_cancellable

SLIDER_VALUES = (1, 1.5, 2, 2.5, 3, 4, 5)
MIN_CLUSTER_FRACTION = 0.1  # of the mean cluster size


class DropOutliers(LearnedStep):
    """Drops the training rows that are outliers in any of `columns`, as `method` defines them.

    The limit is `deviations` standard deviations or `ranges` interquartile ranges. The method "clusters"
    applies it to the distance from the nearest of `clusters` k-means centroids.
    """

    parameters = (
        make_choice(
            "method",
            "Method",
            "What an outlier is far from: an attribute's mean, its quartiles, or every centroid.",
            {
                "deviation": "Standard deviations",
                "quartiles": "Interquartile range",
                "clusters": "k-means clustering",
            },
        ),
        NUMERIC_COLUMNS,
        Number(
            name="deviations",
            label="Standard deviations",
            help="How far from the mean a value may lie.",
            default=3.0,
            active_when={"method": ("deviation", "clusters")},
            low=0.5,
            high=10,
            slider_values=SLIDER_VALUES,
        ),
        Number(
            name="ranges",
            label="Interquartile ranges",
            help="How far beyond the quartiles a value may lie.",
            default=1.5,
            active_when={"method": ("quartiles",)},
            low=0.5,
            high=10,
            slider_values=SLIDER_VALUES,
        ),
        Number(
            name="clusters",
            label="Clusters",
            help="The k of k-means.",
            default=3,
            low=1,
            high=30,
            is_integer=True,
            active_when={"method": ("clusters",)},
        ),
    )

    def _learn(self, context: Context) -> None:
        self.measures_ = self.settings_.columns
        numbers = get_numeric_matrix(context.table, self.measures_)
        if self.settings_.method == "clusters" and self.measures_:
            self.measures_ = ("distance to the nearest centroid",)
            numbers = self._compute_centroid_distances(numbers)[:, None]
        self.low_, self.high_ = self._compute_fences(numbers)
        is_outside = (numbers < self.low_) | (numbers > self.high_)
        self.outliers_ = is_outside.any(axis=1)
        self.n_outside_ = is_outside.sum(axis=0)

    def _apply_to_training(self, context: Context) -> pd.DataFrame:
        return context.table[~self.outliers_]

    def get_cut_points(self, column: str) -> list[float]:
        if column not in self.measures_:
            return []
        index = self.measures_.index(column)
        return [float(fence[index]) for fence in (self.low_, self.high_) if not np.isnan(fence[index])]

    def working(self) -> pd.DataFrame | None:
        limits = {"lower fence": self.low_, "upper fence": self.high_, "outliers": self.n_outside_}
        return pd.DataFrame(limits, list(self.measures_)) if self.measures_ else None

    def _compute_fences(self, numbers: FloatArray) -> tuple[FloatArray, FloatArray]:
        """A constant column gets no fences, because any other value would be outside them."""
        if self.settings_.method == "quartiles":
            frame = pd.DataFrame(numbers, copy=False)
            low, high = run_cancellable(3e-8 * frame.size, frame.quantile, [0.25, 0.75]).to_numpy(float)
            margin = self.settings_.ranges * np.where(high > low, high - low, np.nan)
            return low - margin, high + margin
        standardiser = Standardiser(numbers)
        margin = self.settings_.deviations * standardiser.deviation
        low = 0 * margin if self.settings_.method == "clusters" else standardiser.mean - margin
        return low, standardiser.mean + margin

    def _compute_centroid_distances(self, numbers: FloatArray) -> FloatArray:
        scores = Standardiser(numbers).standardise(numbers)
        n_clusters = self.settings_.clusters
        if len(np.unique(scores[:, 0])) < n_clusters:  # otherwise there are enough distinct rows
            n_clusters = min(n_clusters, len(pd.DataFrame(scores).drop_duplicates()))
        seconds = 2e-8 * (scores.size + 5 * len(scores)) * (10 + n_clusters)
        clusters = run_cancellable(seconds, KMeans(n_clusters, n_init=3, random_state=0).fit, scores)
        # Outliers often get a centroid of their own, so very small clusters are ignored.
        sizes = np.bincount(clusters.labels_, minlength=n_clusters)
        is_large = sizes >= min(max(2, MIN_CLUSTER_FRACTION * float(sizes.mean())), int(sizes.max()))
        return clusters.transform(scores)[:, is_large].min(axis=1).round(6)
