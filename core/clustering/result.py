"""The result of a clusterer: each instance's cluster, and the iterations that led to it."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from core.data.encoding import FloatArray, IntArray

NOISE = -1


@dataclass(frozen=True)
class Iteration:
    """The centroids after one iteration, and the assignment of instances to them."""

    centroids: FloatArray  # [cluster, term]
    labels: IntArray  # of the instances that `Points.sample_indices` returns by default
    score: float  # the quantity that the algorithm optimises
    n_reassigned: int  # instances whose cluster differs from that of the previous iteration
    medoids: IntArray | None = None  # [cluster]: indices into the points
    weights: FloatArray | None = None  # [cluster]: mixing proportions
    covariances: FloatArray | None = None  # [cluster, term, term]; None if there are too many terms

    def reorder_clusters(self, order: IntArray) -> Self:
        """Return a copy in which cluster `order[i]` has the label i."""
        arrays = {name: getattr(self, name) for name in ("centroids", "medoids", "weights", "covariances")}
        reordered = {name: values[order] for name, values in arrays.items() if values is not None}
        return replace(self, labels=np.argsort(order)[self.labels].astype(np.int32), **reordered)


@dataclass(frozen=True)
class Clustering:
    """A partition of instances into clusters.

    Attributes
    ----------
    labels : array of int
        Each instance's cluster: 0 for the largest, and -1 (`NOISE`) for noise.
    cost : float
        The objective that an elbow chart plots; lower is better. NaN if the algorithm has none.
    iterations : tuple of Iteration
        The initial state and then each iteration. Empty for an algorithm that does not iterate.
    converged : bool
        False if the algorithm stopped at its iteration limit.
    n_training_instances : int or None
        The size of the sample that the model was fitted to, or None if it was fitted to all instances.
    details : dict of str to array
        Further values for each instance, such as DBSCAN's "role".
    """

    labels: IntArray
    cost: float = np.nan
    iterations: tuple[Iteration, ...] = ()
    converged: bool = True
    n_training_instances: int | None = None
    details: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def sizes(self) -> IntArray:
        """The number of instances in each cluster."""
        return np.bincount(self.labels[self.labels != NOISE]).astype(np.int32)

    @property
    def n_clusters(self) -> int:
        """The number of clusters, excluding noise."""
        return int(self.labels.max()) + 1

    @property
    def n_noise(self) -> int:
        """The number of instances that are in no cluster."""
        return int((self.labels == NOISE).sum())

    def relabel_by_size(self) -> Self:
        """Renumber the clusters by descending size, then by first instance, in every iteration too."""
        n_labels = len(self.iterations[0].centroids) if self.iterations else self.n_clusters
        used_labels, first_indices, sizes = np.unique(self.labels, return_index=True, return_counts=True)
        ranked = used_labels[np.lexsort((first_indices, -sizes))]
        order = np.append(ranked[ranked != NOISE], np.setdiff1d(np.arange(n_labels), used_labels))
        labels = np.append(np.argsort(order), NOISE)[self.labels].astype(np.int32)
        iterations = tuple(iteration.reorder_clusters(order) for iteration in self.iterations)
        return replace(self, labels=labels, iterations=iterations)


def format_cluster_name(label: int) -> str:
    """Return `label` as letters (A to Z, then AA), so that it cannot be confused with a numbered class."""
    if label == NOISE:
        return "noise"
    return (format_cluster_name(label // 26 - 1) if label >= 26 else "") + chr(ord("A") + label % 26)
