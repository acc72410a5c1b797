"""Summary statistics of an attribute, as Weka's Preprocess panel defines them, and box plot statistics."""

from dataclasses import dataclass, replace
from math import nan

import numpy as np

from core.data.encoding import FloatArray
from core.explore.attributes import Attribute
from core.explore.quantiles import QUARTILES, compute_quantiles

WHISKER_FACTOR = 1.5  # times the interquartile range


@dataclass(frozen=True)
class Summary:
    """An attribute's statistics. As in Weka, the four counts ignore instance weights. NaN is undefined."""

    row_count: int
    missing_count: int
    distinct_count: int
    unique_count: int  # of the values that occur in exactly one row
    minimum: float = nan
    quartiles: tuple[float, ...] = (nan, nan, nan)
    maximum: float = nan
    mean: float = nan
    standard_deviation: float = nan  # of a sample: the divisor is the total weight minus 1
    mode: float = nan  # of a nominal attribute, as a category index
    mode_fraction: float = nan  # of the non-missing values


@dataclass(frozen=True, eq=False)
class Box:
    """A box plot's `quartiles`, the ends of its `whiskers`, and the sorted `outliers` beyond them."""

    row_count: int
    quartiles: tuple[float, ...]
    whiskers: tuple[float, float]
    outliers: FloatArray


def summarise_attribute(attribute: Attribute, weights: FloatArray | None = None) -> Summary:
    """Return the statistics of `attribute`, whose rows have the optional `weights`."""
    is_present = attribute.is_present
    numbers, weights = attribute.values[is_present], None if weights is None else weights[is_present]
    counts = np.unique_counts(numbers).counts
    summary = Summary(len(is_present), len(is_present) - len(numbers), len(counts), int(np.sum(counts == 1)))
    total_weight = len(numbers) if weights is None else weights.sum()
    if not total_weight:
        return summary
    if attribute.is_nominal:
        totals = np.bincount(numbers.astype(int), weights)
        return replace(summary, mode=int(totals.argmax()), mode_fraction=totals.max() / total_weight)
    minimum, maximum = numbers.min(), numbers.max()
    scale = maximum - minimum or 1  # squares of unscaled values can overflow
    scaled = (numbers - minimum) / scale
    scaled_mean = np.average(scaled, weights=weights)
    variance = np.average((scaled - scaled_mean) ** 2, weights=weights)
    correction = total_weight / (total_weight - 1) if total_weight > 1 else nan
    return replace(
        summary,
        minimum=minimum,
        quartiles=tuple(compute_quantiles(numbers, QUARTILES, weights)),
        maximum=maximum,
        mean=minimum + scale * scaled_mean,
        standard_deviation=scale * np.sqrt(variance * correction),
    )


def compute_box(attribute: Attribute, weights: FloatArray | None = None) -> Box | None:
    """Return Tukey's box plot of the numeric `attribute` under `weights`, or None if it has no value."""
    is_counted = attribute.is_present if weights is None else attribute.is_present & (weights > 0)
    if not len(numbers := attribute.values[is_counted]):
        return None
    first, median, third = compute_quantiles(
        numbers, QUARTILES, None if weights is None else weights[is_counted]
    )
    reach = WHISKER_FACTOR * (third - first)
    is_outlier = (numbers < first - reach) | (numbers > third + reach)
    inliers = numbers[~is_outlier]
    whiskers = inliers.min(initial=first), inliers.max(initial=third)
    return Box(len(numbers), (first, median, third), whiskers, np.sort(numbers[is_outlier]))
