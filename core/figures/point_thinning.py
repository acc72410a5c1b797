"""Thinning overlapping points of a scatter plot, since rendering time grows with their number."""

import numpy as np
import pandas as pd

from core.data.encoding import FloatArray, IntArray

MAX_UNTHINNED_POINTS = 200  # up to this many points, all are drawn
MAX_GRID_COLUMNS = 160  # with half as many rows; a cell is then smaller than a marker


def thin_points(
    x: FloatArray, y: FloatArray, groups: IntArray | int = 0, max_points: int = 1000
) -> np.ndarray:
    """Return the indices of the points (`x`, `y`) to draw: the first of each of `groups` in each grid cell.

    The grid is the finest that leaves at most `max_points` points.
    """
    if len(x) <= MAX_UNTHINNED_POINTS:
        return np.arange(len(x))
    scaled_x, scaled_y = _scale_min_max(x), _scale_min_max(y)
    for n_cells in range(MAX_GRID_COLUMNS, 0, -20):
        indices = _find_first_in_cells(scaled_x, scaled_y, groups, n_cells)
        if len(indices) <= max_points:
            break
    return indices


def sample_points(x: FloatArray, y: FloatArray, groups: IntArray, max_points: int) -> np.ndarray:
    """Return the indices of at most about `max_points` of the points (`x`, `y`), none of which is NaN.

    Unlike `thin_points`, this preserves the density and the proportions of `groups`, as it is a random
    sample. The regions and groups that the sample misses get one point each, so that outliers stay visible.
    """
    if len(x) <= max_points:
        return np.arange(len(x))
    order = np.random.default_rng(0).permutation(len(x))
    scaled_x, scaled_y = _scale_min_max(x)[order], _scale_min_max(y)[order]
    sample_size = max_points * 3 // 4
    grid_columns = int(np.sqrt(max_points - sample_size))
    representatives = [
        np.arange(sample_size),
        _find_first_in_cells(scaled_x, scaled_y, 0, grid_columns),
        np.unique(groups[order], return_index=True)[1],
    ]
    return np.sort(order[np.unique(np.concatenate(representatives))])


def _find_first_in_cells(x: FloatArray, y: FloatArray, groups: IntArray | int, n_cells: int) -> np.ndarray:
    """Return the first index of each of `groups` in each cell of a grid on [0, 1]², `n_cells` wide."""
    cells = (groups * (n_cells + 1) + np.round(x * n_cells)) * n_cells + np.round(y * n_cells / 2)
    return np.flatnonzero(~pd.Index(cells).duplicated())


def _scale_min_max(values: FloatArray) -> FloatArray:
    """Scale `values` to [0, 1], ignoring NaN."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return (values - low) / (high - low or 1)
