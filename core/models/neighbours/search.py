"""Exact k-nearest-neighbour search, including all points that tie with the k-th.

Similar points are stored in blocks. A block is skipped if its bounding box is beyond the k-th distance.
"""

from heapq import heapreplace
from typing import NamedTuple

import numpy as np

from core.compiled import kernel
from core.data.encoding import FloatArray, IntArray
from core.models.neighbours.distance import Metric, compute_difference, compute_query_scale

BLOCK_SIZE = 64
TIE_RATIO = 1 + 1e-11  # sums within this ratio differ only by rounding error


class SearchIndex(NamedTuple):
    """The training points in blocks, with each block's bounding box."""

    blocks: FloatArray  # [block, column, point]; the last block is padded
    lows: FloatArray  # [column, block]
    highs: FloatArray
    point_indices: IntArray  # each point's index in the input of `build_index`


def build_index(points: FloatArray, metric: Metric) -> SearchIndex:
    """Build the search index of `points`, [point, column], under `metric`."""
    order = _order_by_similarity(points, metric)
    padded = points[np.pad(order, (0, -len(order) % BLOCK_SIZE), "edge")]
    blocks = np.ascontiguousarray(padded.reshape(-1, BLOCK_SIZE, points.shape[1]).transpose(0, 2, 1))
    # A missing value is at least as distant as any other, so it need not extend the bounding box.
    lows, highs = np.fmin.reduce(blocks, axis=2), np.fmax.reduce(blocks, axis=2)
    return SearchIndex(blocks, np.ascontiguousarray(lows.T), np.ascontiguousarray(highs.T), order)


def _order_by_similarity(points: FloatArray, metric: Metric) -> IntArray:
    """Return an order by nominal columns of ascending cardinality, then by increasingly fine numeric bins."""
    imputed = np.nan_to_num(points)
    categories = imputed[:, metric.is_nominal].astype(np.uint16).T
    keys = list(categories[np.argsort(categories.max(axis=1, initial=0))])
    spans = metric.spans[~metric.is_nominal]
    fractions = (imputed[:, ~metric.is_nominal] / np.where(spans > 0, spans, 1)).T
    keys += [
        (fraction * n_bins).astype(np.uint8) for n_bins in (1.99, 3.99, 7.99, 255) for fraction in fractions
    ]
    return np.lexsort(keys[:24][::-1]).astype(np.int32)


@kernel
def find_nearest(
    index: SearchIndex, metric: Metric, query: FloatArray, k: int, neighbours: IntArray, sums: FloatArray
) -> int:
    """Find the `k` points of `index` nearest to `query` under `metric`, and return their number with ties.

    The buffer `neighbours` receives their indices, and `sums` their distances raised to `metric.power`.
    A scaled range is widened to include `query`.
    """
    bounds = _compute_lower_bounds(index, metric, query)
    heap = [-np.inf] * min(k, len(index.point_indices))  # a heap of the k smallest sums so far, negated
    totals = np.empty(BLOCK_SIZE)
    first_block, n_candidates = int(bounds.argmin()), 0
    for iteration in range(len(bounds)):
        block = (
            first_block + iteration if first_block + iteration < len(bounds) else len(bounds) - 1 - iteration
        )
        limit = -heap[0] * TIE_RATIO
        if bounds[block] > limit:
            continue
        _sum_terms(index.blocks, block, metric, query, totals)
        for point in range(min(BLOCK_SIZE, len(index.point_indices) - block * BLOCK_SIZE)):
            if totals[point] <= limit:
                neighbours[n_candidates], sums[n_candidates] = (
                    index.point_indices[block * BLOCK_SIZE + point],
                    totals[point],
                )
                n_candidates += 1
                if totals[point] < -heap[0]:
                    heapreplace(heap, -totals[point])
                    limit = -heap[0] * TIE_RATIO
    n_neighbours = 0
    for position in range(n_candidates):
        if sums[position] <= -heap[0] * TIE_RATIO:
            neighbours[n_neighbours], sums[n_neighbours] = neighbours[position], sums[position]
            n_neighbours += 1
    return n_neighbours


@kernel
def _compute_lower_bounds(index: SearchIndex, metric: Metric, query: FloatArray) -> FloatArray:
    """Return a lower bound on the sum of terms for the points of each block."""
    lows, highs = index.lows, index.highs
    bounds, differences = np.zeros(lows.shape[1]), np.empty(lows.shape[1])
    for column, value in enumerate(query):
        max_difference = 1.0 if metric.is_nominal[column] else np.inf
        scale = compute_query_scale(metric, column, value)
        for block in range(len(bounds)):
            box_distance = max(lows[column, block] - value, value - highs[column, block])
            differences[block] = scale * min(box_distance, max_difference) if box_distance > 0 else 0.0
        _add_powers(bounds, differences, 1.0 if metric.is_nominal[column] else metric.power)
    return bounds


@kernel
def _sum_terms(blocks: FloatArray, block: int, metric: Metric, query: FloatArray, totals: FloatArray) -> None:
    differences = np.empty(BLOCK_SIZE)
    for point in range(BLOCK_SIZE):
        totals[point] = 0.0
    for column, value in enumerate(query):
        is_nominal, span = metric.is_nominal[column], metric.spans[column]
        for point in range(BLOCK_SIZE):
            differences[point] = compute_difference(value, blocks[block, column, point], is_nominal, span)
        scale = compute_query_scale(metric, column, value)
        if scale != 1:
            for point in range(BLOCK_SIZE):
                differences[point] *= scale
        _add_powers(totals, differences, 1.0 if is_nominal else metric.power)


@kernel
def _add_powers(totals: FloatArray, differences: FloatArray, power: float) -> None:
    """Add `differences` ** `power` to `totals`. Powers 1 and 2 have separate loops, which vectorise."""
    if power == 1:
        for position in range(len(totals)):
            totals[position] += differences[position]
    elif power == 2:
        for position in range(len(totals)):
            totals[position] += differences[position] * differences[position]
    else:
        for position in range(len(totals)):
            totals[position] += differences[position] ** power
