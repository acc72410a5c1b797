"""Internal cluster validation: silhouettes (Rousseeuw 1987), and the objective for each k."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances, silhouette_samples

from core.clustering.base import Clusterer
from core.clustering.distances import compute_distance_matrix
from core.clustering.encoding import Points
from core.clustering.result import NOISE
from core.data.encoding import FloatArray, IntArray
from core.progress import progress_section


@dataclass(frozen=True)
class Silhouettes:
    """The silhouettes of a sample of instances, excluding noise. Empty if they are undefined."""

    labels: IntArray
    # (b − a) / max(a, b): a is the mean distance within the cluster, and b that to the nearest other cluster
    coefficients: FloatArray

    @property
    def mean(self) -> float:
        """The mean silhouette coefficient, or NaN if there is none."""
        return float(self.coefficients.mean()) if len(self.coefficients) else np.nan


@dataclass(frozen=True)
class KSweep:
    """A clusterer's objective and mean silhouette for each k. A value that is undefined is NaN."""

    k_values: tuple[int, ...]
    costs: tuple[float, ...]
    silhouettes: tuple[float, ...]

    @property
    def best_k(self) -> int | None:
        """The k with the highest mean silhouette, or None if no k has one."""
        return None if np.isnan(self.silhouettes).all() else self.k_values[np.nanargmax(self.silhouettes)]


def compute_silhouettes(clusterer: Clusterer[Any], points: Points, labels: IntArray) -> Silhouettes:
    """Return the silhouettes of a sample of `points`, given their `labels`, under `clusterer`'s distance."""
    sample = points.sample_indices()
    distances = _compute_distances(clusterer, points.select_instances(sample))
    return _compute_silhouettes(distances, labels[sample])


def sweep_k(clusterer: Clusterer[Any], points: Points, max_k: int = 10) -> KSweep:
    """Run `clusterer` on a sample of `points` with each k that it accepts, up to `max_k`."""
    points = points.select_instances(points.sample_indices())
    distances = _compute_distances(clusterer, points)
    if clusterer.distance_measure:
        points = replace(points, cached_distances={clusterer.distance_measure: distances})
    k_values = [k for k in range(1, min(max_k, len(points.distinct_indices)) + 1) if clusterer.accepts_k(k)]
    precomputed = clusterer.precompute(points)
    costs, silhouettes = [], []
    for index, k in enumerate(k_values):
        with progress_section(index, len(k_values)):
            clustering = clusterer.with_k(k).cluster_points(points, precomputed)
        costs.append(clustering.cost)
        silhouettes.append(_compute_silhouettes(distances, clustering.labels).mean)
    return KSweep(tuple(k_values), tuple(costs), tuple(silhouettes))


def _compute_distances(clusterer: Clusterer[Any], points: Points) -> FloatArray:
    measure = clusterer.distance_measure
    return compute_distance_matrix(points, measure) if measure else pairwise_distances(points.vectors)


def _compute_silhouettes(distances: FloatArray, labels: IntArray) -> Silhouettes:
    is_clustered = labels != NOISE
    if not is_clustered.all():
        distances, labels = distances[np.ix_(is_clustered, is_clustered)], labels[is_clustered]
    if not 1 < len(np.unique(labels)) < len(labels):
        return Silhouettes(labels[:0], np.empty(0))
    return Silhouettes(labels, silhouette_samples(distances, labels, metric="precomputed"))
