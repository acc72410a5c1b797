"""The axes of a scatter plot of instances: the first two principal components, or any attribute."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA

from core.clustering.encoding import Points
from core.data.encoding import FloatArray
from core.explore.attributes import JITTER


@dataclass(frozen=True)
class Axis:
    """The projection of the instances that `Points.sample_indices` returns onto one dimension."""

    name: str
    positions: FloatArray  # NaN for a missing value
    weights: FloatArray | None = (
        None  # a vector projects to vector @ weights + offset; None for a nominal axis
    )
    offset: float = 0.0
    categories: tuple[Hashable, ...] | None = None
    explained_variance: float | None = None  # of a principal component, as a fraction


def compute_principal_axes(points: Points) -> tuple[Axis, Axis]:
    """Return the first two principal components of `points`. One with no variance is constant."""
    indices = points.sample_indices()
    sample = points.select_instances(indices)
    vectors = sample.vectors
    weights, offsets, fractions = np.zeros((2, len(points.terms))), np.zeros(2), np.zeros(2)
    if len(sample.distinct_indices) > 1:
        n_components = min(2, *vectors.shape)
        # The sparse solver needs more dimensions than components.
        pca = PCA(n_components, random_state=0)
        pca.fit(vectors if min(vectors.shape) > 2 else sample.get_dense_vectors())
        fractions[:n_components] = pca.explained_variance_ratio_.round(12)
        weights[:n_components] = pca.components_ * (fractions[:n_components, np.newaxis] > 0)
        offsets = -weights @ pca.mean_
    first, second = (
        Axis(f"Principal component {number}", vectors @ loadings + offset, loadings, offset, None, fraction)
        for number, loadings, offset, fraction in zip((1, 2), weights, offsets, fractions, strict=True)
    )
    return first, second


def compute_attribute_axis(points: Points, index: int) -> Axis:
    """Return the attribute of `points` at `index`, in its original units. Nominal values are jittered."""
    column = points.table.columns[index]
    values = points.table.numbers(index, points.rows[points.sample_indices()])
    if column.is_nominal:
        jitter = np.random.default_rng(index).uniform(-JITTER, JITTER, len(values))
        return Axis(column.name, values + jitter, categories=column.categories)
    weights = points.units * [term.column == column for term in points.terms]
    return Axis(column.name, values, weights, points.space.lows[index])
