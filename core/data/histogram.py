"""Histograms of a column, by class."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE, FloatArray, Target, is_numeric
from core.data.weights import round_counts

MAX_BINS = 20


@dataclass(frozen=True)
class Histogram:
    """The row count of each bin and class. A bin is one value or one interval."""

    labels: tuple[str, ...]
    counts: np.ndarray  # [bin, class]; the last class counts the rows with a missing target
    edges: tuple[str, ...] = ()  # of the bins, if they are intervals
    n_omitted: int = 0  # the least frequent categories, beyond MAX_BINS
    extent: tuple[str, ...] = ()  # the minimum and maximum, if the bins are intervals


def compute_histogram(values: pd.Series, target: Target, weights: FloatArray | None = None) -> Histogram:
    """Count `values` by bin and by class of `target`, with optional row `weights`.

    Numbers and dates with many distinct values are binned into intervals. Missing values are omitted.
    """
    is_ordered = is_numeric(values) or values.dtype.kind == "M"
    if is_ordered and values.nunique() > MAX_BINS // 2:
        bins, edges = _assign_bins(values)
        labels = tuple(f"{low} to {high}" for low, high in pairwise(edges))
        extent = tuple(_format_label(_round_value(end)) for end in (values.min(), values.max()))
        return Histogram(labels, _count_by_class(bins, len(labels), target, weights), edges, extent=extent)

    categorical = pd.Categorical(values)
    category_counts = np.bincount(
        categorical.codes[categorical.codes != MISSING_CODE], minlength=len(categorical.categories)
    )
    retained = (
        np.argsort(-category_counts, kind="stable")[:MAX_BINS]
        if len(category_counts) > MAX_BINS
        else np.arange(len(category_counts))
    )
    bin_by_code = np.full(len(category_counts) + 1, MISSING_CODE)
    bin_by_code[retained] = np.arange(len(retained))
    labels = tuple(map(_format_label, categorical.categories[retained]))
    return Histogram(
        labels,
        _count_by_class(bin_by_code[categorical.codes], len(retained), target, weights),
        (),
        len(category_counts) - len(retained),
    )


def _assign_bins(values: pd.Series) -> tuple[np.ndarray, tuple[str, ...]]:
    """Return the interval index of each of `values`, and the formatted bin edges."""
    if values.dtype.kind == "M":
        bins, edges = pd.cut(values, MAX_BINS, labels=False, retbins=True)
        return bins.fillna(MISSING_CODE).to_numpy(int), tuple(map(_format_label, edges))
    numbers = values.to_numpy(float, na_value=np.nan)
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    min_width = max((high - low) / MAX_BINS, abs(high) * 1e-12, 1e-300)
    widths = 10 ** np.floor(np.log10(min_width)) * np.array([1, 2, 5, 10])
    width = widths[widths >= min_width][0]  # 1, 2 or 5 times a power of ten
    steps = np.floor(numbers / width + 1e-9)
    first, last = np.nanmin(steps), np.nanmax(steps)
    bins = np.nan_to_num(steps - first, nan=MISSING_CODE).astype(int)
    return bins, tuple(_format_label(step * width) for step in np.arange(first, last + 2))


def _count_by_class(bins: np.ndarray, n_bins: int, target: Target, weights: FloatArray | None) -> np.ndarray:
    n_slots = len(target.classes) + 1
    cells = bins.astype(np.int64) * n_slots + target.labels % n_slots
    has_bin = bins != MISSING_CODE
    counts = np.bincount(cells[has_bin], None if weights is None else weights[has_bin], n_bins * n_slots)
    return round_counts(counts).reshape(n_bins, n_slots)


def _round_value(value: object) -> object:
    """Round a float `value` to four significant digits, retaining all of its integer digits."""
    if not isinstance(value, float):
        return value
    return round(value, 0) if abs(value) >= 1000 else float(f"{value:.4g}")


def _format_label(value: object) -> str:
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d}"
    return f"{value:z.12g}" if isinstance(value, float) else str(value)
