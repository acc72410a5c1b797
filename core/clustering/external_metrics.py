"""External cluster validation: classes-to-clusters evaluation, purity and the adjusted Rand index."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score

from core.clustering.result import Clustering
from core.data.encoding import MISSING_CODE, IntArray, encode_target
from core.errors import InputError

MAX_COMPARED_CLASSES = 200


@dataclass(frozen=True)
class ClassesToClusters:
    """The contingency table of clusters and classes, over the instances whose class is not missing."""

    classes: tuple[Hashable, ...]
    counts: IntArray  # [cluster, class]; the last row counts the noise
    class_by_cluster: dict[int, int]  # the one-to-one assignment with the fewest errors, as in Weka
    adjusted_rand_index: float  # 1 for equal partitions, about 0 for random ones; noise is one group

    @property
    def n_instances(self) -> int:
        """The number of instances that have a class."""
        return int(self.counts.sum())

    @property
    def n_correct(self) -> int:
        """The number of instances whose class is the one assigned to their cluster."""
        return int(sum(self.counts[pair] for pair in self.class_by_cluster.items()))

    @property
    def purity(self) -> float:
        """The fraction of instances that have their cluster's majority class."""
        return int(self.counts[:-1].max(axis=1).sum()) / self.n_instances


def evaluate_classes_to_clusters(clustering: Clustering, y: pd.Series) -> ClassesToClusters:
    """Compare `clustering` with the classes `y` of the same instances."""
    target = encode_target(y)
    has_class = target.labels != MISSING_CODE
    if not has_class.any():
        raise InputError(f"'{y.name}' is missing in all {len(y):,} instances: there is no class to compare.")
    if len(target.classes) > MAX_COMPARED_CLASSES:
        raise InputError(
            f"'{y.name}' has {len(target.classes):,} classes; at most {MAX_COMPARED_CLASSES} can be "
            "compared. Choose another target."
        )
    clusters, classes = clustering.labels[has_class], target.labels[has_class]
    counts = np.zeros((clustering.n_clusters + 1, len(target.classes)), np.int32)
    np.add.at(counts, (clusters, classes), 1)
    pairs = zip(*linear_sum_assignment(counts[:-1], maximize=True), strict=True)
    class_by_cluster = {int(cluster): int(label) for cluster, label in pairs if counts[cluster, label]}
    return ClassesToClusters(target.classes, counts, class_by_cluster, adjusted_rand_score(classes, clusters))
