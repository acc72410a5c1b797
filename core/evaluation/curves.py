"""ROC, precision-recall and calibration curves for one class, downsampled for charts.

`scores` are the class's predicted probabilities, `is_positive` marks its rows, and `weights` are optional
instance weights.
"""

from typing import NamedTuple

import numpy as np
from sklearn import metrics

from core.data.encoding import BoolArray, FloatArray

MAX_CURVE_POINTS = 400
N_BINS = 10


class Curve(NamedTuple):
    """The points of a curve."""

    x: FloatArray
    y: FloatArray
    detail: FloatArray  # each point's threshold; for calibration, its number of rows


def compute_roc_curve(scores: FloatArray, is_positive: BoolArray, weights: FloatArray | None = None) -> Curve:
    """Return the true positive rate against the false positive rate."""
    false_positive_rates, true_positive_rates, thresholds = metrics.roc_curve(
        is_positive, scores, sample_weight=weights
    )
    return _downsample(Curve(false_positive_rates, true_positive_rates, np.minimum(thresholds, 1)))


def compute_precision_recall_curve(
    scores: FloatArray, is_positive: BoolArray, weights: FloatArray | None = None
) -> Curve:
    """Return precision against recall. The point at recall 0 repeats the next point's precision."""
    precision, recall, thresholds = metrics.precision_recall_curve(is_positive, scores, sample_weight=weights)
    precision[-1] = precision[-2]
    return _downsample(Curve(recall[::-1], precision[::-1], np.append(thresholds, thresholds[-1])[::-1]))


def compute_calibration_curve(
    scores: FloatArray, is_positive: BoolArray, weights: FloatArray | None = None
) -> Curve:
    """Return each bin's fraction of positives against its mean probability.

    scikit-learn's version omits the bin sizes.
    """
    bins = np.searchsorted(np.linspace(0, 1, N_BINS + 1)[1:-1], scores)
    weights = np.ones(len(bins)) if weights is None else weights
    sizes = np.bincount(bins, weights)
    predicted, observed = (np.bincount(bins, values * weights)[sizes > 0] for values in (scores, is_positive))
    sizes = sizes[sizes > 0]
    return Curve(predicted / sizes, observed / sizes, sizes)


def _downsample(curve: Curve) -> Curve:
    """Return at most MAX_CURVE_POINTS points of `curve`, evenly spaced by arc length."""
    if len(curve.x) <= MAX_CURVE_POINTS:
        return curve
    arc_lengths = np.append(0, np.cumsum(np.hypot(np.diff(curve.x), np.diff(curve.y))))
    targets = np.linspace(0, arc_lengths[-1], MAX_CURVE_POINTS // 2)
    next_indices = np.searchsorted(arc_lengths, targets).clip(1, len(arc_lengths) - 1)
    indices = np.union1d(next_indices - 1, next_indices)
    return Curve(*(values[indices] for values in curve))
