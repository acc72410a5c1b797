"""Home's example: the information gain of one threshold. It calls no kernel, so nothing is compiled."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import entr

from core.data.encoding import FloatArray, IntArray


@dataclass(frozen=True)
class ThresholdSplit:
    """The class counts of the instances at or below `threshold` and of those above it, as [branch, class]."""

    threshold: float
    counts: IntArray

    @classmethod
    def from_columns(cls, values: pd.Series, target: pd.Series, threshold: float) -> ThresholdSplit:
        """Split the nominal `target` where `values` exceed `threshold`. Neither may have missing values."""
        labels, is_above = target.cat.codes.to_numpy(), values.to_numpy() > threshold
        class_count = len(target.cat.categories)
        counts = [np.bincount(labels[mask], minlength=class_count) for mask in (~is_above, is_above)]
        return cls(threshold, np.array(counts))

    @property
    def sizes(self) -> IntArray:
        return self.counts.sum(axis=1, dtype=np.int32)

    @property
    def entropies(self) -> FloatArray:
        """Of each branch, in bits."""
        return _compute_entropies(self.counts)

    @property
    def entropy_before(self) -> float:
        return float(_compute_entropies(self.counts.sum(axis=0, dtype=np.int32)))

    @property
    def gain(self) -> float:
        return self.entropy_before - float(np.average(self.entropies, weights=self.sizes))


def _compute_entropies(counts: IntArray) -> FloatArray:
    return entr(counts / counts.sum(axis=-1, keepdims=True).clip(1)).sum(axis=-1) / np.log(2)
