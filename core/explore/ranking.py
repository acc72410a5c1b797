"""Ranking attributes, and pairs of them, by how well a plot of them separates the classes.

A plot is divided into a grid. Its score is the leave-one-out log-likelihood of the classes, when each
instance is predicted from the others in its cell. Unlike information gain, that does not reward small cells.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.data.encoding import MISSING_CODE, FloatArray, IntArray
from core.explore.association import measure_association
from core.explore.attributes import Attribute, limit_categories
from core.progress import iterate_cancellably

MAX_SAMPLE_ROWS = 4_000
MAX_PAIRED_ATTRIBUTES = 30  # the number of pairs is quadratic in it
MAX_CATEGORIES = 20
MAX_BINS = 8
PRIOR_WEIGHT = 1.0  # in instances: how far a cell's class distribution is smoothed towards the overall one


@dataclass(frozen=True)
class Ranking:
    """Attribute `names`, best first, and the best `pair` in table order. It is empty with under two names."""

    names: tuple[str, ...]
    pair: tuple[str, ...] = ()
    is_informative: bool = False  # whether `pair` scores better than no attribute does


def sample_rows(is_eligible: np.ndarray, weights: FloatArray | None = None) -> np.ndarray:
    """Return at most MAX_SAMPLE_ROWS indices of the mask `is_eligible`, drawn in proportion to `weights`."""
    rows, rng = np.flatnonzero(is_eligible), np.random.default_rng(0)
    if weights is None or not (total := weights[rows].sum()):
        return rows if len(rows) <= MAX_SAMPLE_ROWS else rng.choice(rows, MAX_SAMPLE_ROWS, replace=False)
    size = int(min(max(total, len(rows)), MAX_SAMPLE_ROWS))
    return rows[np.searchsorted(np.cumsum(weights[rows]), (np.arange(size) + 0.5) * total / size)]


def rank_by_separation(attributes: Sequence[Attribute], labels: IntArray) -> Ranking:
    """Rank `attributes` by how well they separate the class indices `labels`, of which none is missing.

    Only the MAX_PAIRED_ATTRIBUTES that score best alone are paired.
    """
    bin_count = int(np.clip(round((len(labels) / 2) ** (1 / 3)), 2, MAX_BINS))
    bins = [_assign_bins(attribute, bin_count) for attribute in iterate_cancellably(attributes)]
    priors = (np.bincount(labels) / len(labels))[labels]
    scores = np.array([_score_cells(codes, codes == MISSING_CODE, labels, priors) for codes in bins])
    order = np.argsort(-scores, kind="stable")
    pair_scores = {
        (attributes[first].name, attributes[second].name): _score_cells(
            bins[first] * MAX_CATEGORIES + bins[second],
            np.minimum(bins[first], bins[second]) == MISSING_CODE,
            labels,
            priors,
        )
        for first, second in combinations(np.sort(order[:MAX_PAIRED_ATTRIBUTES]), 2)
    }
    return _build_ranking([attributes[index] for index in order], pair_scores)


def rank_by_association(attributes: Sequence[Attribute]) -> Ranking:
    """Find the most strongly associated pair among the first `attributes`, for a table without a target."""
    pair_scores = {
        (first.name, second.name): float(np.nan_to_num(abs(measure_association(first, second).value)))
        for first, second in combinations(attributes[:MAX_PAIRED_ATTRIBUTES], 2)
    }
    return _build_ranking(attributes, pair_scores)


def _build_ranking(attributes: Sequence[Attribute], pair_scores: dict[tuple[str, str], float]) -> Ranking:
    names = tuple(attribute.name for attribute in attributes)
    if not pair_scores:
        return Ranking(names)
    pair = max(pair_scores, key=pair_scores.__getitem__)
    return Ranking(names, pair, pair_scores[pair] > 1e-9)


def _assign_bins(attribute: Attribute, bin_count: int) -> IntArray:
    """Return category indices, or the indices of `bin_count` equal-frequency bins."""
    if attribute.is_nominal:
        return limit_categories(attribute, MAX_CATEGORIES).codes
    is_present = attribute.is_present
    numbers = np.sort(attribute.values[is_present])
    cuts = numbers[np.arange(1, bin_count) * (len(numbers) - 1) // bin_count] if len(numbers) else numbers
    # The maximum has a bin of its own if it is a cut point, as in a binary attribute that is mostly 1.
    bins = np.searchsorted(cuts, attribute.values) + np.isin(attribute.values, cuts[cuts == numbers[-1:]])
    return np.where(is_present, bins, MISSING_CODE).astype(np.int32)


def _score_cells(cells: np.ndarray, is_missing: np.ndarray, labels: IntArray, priors: FloatArray) -> float:
    """Return the log-likelihood ratio of `labels` given `cells`, against their `priors` alone."""
    if is_missing.any():
        cells, labels, priors = cells[~is_missing], labels[~is_missing], priors[~is_missing]
    joint = cells * (labels.max(initial=0) + 1) + labels
    same_class_counts, cell_counts = np.bincount(joint)[joint] - 1, np.bincount(cells)[cells] - 1
    return float(np.log((same_class_counts / priors + PRIOR_WEIGHT) / (cell_counts + PRIOR_WEIGHT)).sum())
