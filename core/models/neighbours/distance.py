"""Minkowski distance over numeric, nominal and missing values (Aha, Kibler and Albert 1991)."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from core.compiled import kernel
from core.data.encoding import BoolArray, EncodedTable, FloatArray, IntArray
from core.progress import iterate_cancellably


class Metric(NamedTuple):
    """The parameters of a `Space` that compiled kernels need."""

    is_nominal: BoolArray
    spans: FloatArray  # [column]: the training coordinates range from 0 to this
    power: float  # 1 is Manhattan distance, 2 is Euclidean
    is_scaled: bool


@dataclass(frozen=True)
class Space:
    """A mapping of rows to points, with a distance. Rows not seen by `fit` may lie outside its ranges."""

    metric: Metric
    lows: FloatArray
    units: FloatArray  # a coordinate is (value − low) / unit

    @classmethod
    def fit(cls, table: EncodedTable, rows: IntArray, power: float = 2, scaled: bool = True) -> Self:
        """Learn the range of each numeric column.

        Parameters
        ----------
        table : EncodedTable
            The encoded attributes.
        rows : array of int
            The indices of the training rows.
        power : float, default=2
            The Minkowski exponent: 1 is Manhattan distance, 2 is Euclidean.
        scaled : bool, default=True
            Whether numeric columns are scaled to [0, 1].
        """
        is_nominal = table.cells.is_nominal
        lows, ranges = np.zeros(len(is_nominal)), np.ones(len(is_nominal))
        for column_index in iterate_cancellably(np.flatnonzero(~is_nominal)):
            values = table.numbers(int(column_index), rows)
            lows[column_index] = np.fmin.reduce(values)
            ranges[column_index] = np.fmax.reduce(values) - lows[column_index]
        lows, ranges = np.nan_to_num(lows), np.nan_to_num(ranges)
        if not scaled:
            return cls(Metric(is_nominal, ranges, float(power), False), lows, np.ones(len(lows)))
        units = np.where(ranges > 0, ranges, np.inf)  # in a constant column, all values map to 0
        return cls(Metric(is_nominal, np.ones(len(lows)), float(power), True), lows, units)

    def points(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        """Return `rows` of `table` as points, [row, column], of coordinates, category codes or NaN."""
        return (self._select_values(table, rows) - self.lows) / self.units

    def locate_queries(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        """Return `points` for a search. In a constant column, another value is one whole range away."""
        offsets = self._select_values(table, rows) - self.lows
        return np.where(np.isinf(self.units), np.abs(np.sign(offsets)), offsets / self.units)

    def widen(self, table: EncodedTable, row: int) -> Self:
        """Return this space with each scaled range widened to include `row` of `table`."""
        values = self._select_values(table, np.array([row], np.int32))[0]
        highs = self.lows + np.where(np.isinf(self.units), 0, self.units)
        is_outside = (
            ((values < self.lows) | (values > highs)) & ~self.metric.is_nominal & self.metric.is_scaled
        )
        lows = np.where(is_outside, np.fmin(self.lows, values), self.lows)
        return replace(self, lows=lows, units=np.where(is_outside, np.fmax(highs, values) - lows, self.units))

    def convert_points(self, points: FloatArray, source: Space) -> FloatArray:
        """Return `points`, whose coordinates are those of `source`, in this space's coordinates."""
        ratios = np.divide(
            source.units, self.units, out=np.zeros(len(self.units)), where=np.isfinite(source.units)
        )
        return np.ascontiguousarray(points * ratios + (source.lows - self.lows) / self.units)

    def _select_values(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return np.column_stack(
            [table.numbers(column_index, rows) for column_index in iterate_cancellably(range(len(self.lows)))]
        )

    def differences(self, point: FloatArray, others: FloatArray) -> FloatArray:
        """Return the absolute differences between `point` and `others`, [other, column]."""
        return _compute_differences(self.metric, point, others)

    def distances(self, point: FloatArray, others: FloatArray) -> FloatArray:
        """Return the distance from `point` to each of `others`."""
        return np.linalg.norm(self.differences(point, others), self.metric.power, axis=1)


@kernel
def compute_difference(a: float, b: float, is_nominal: bool, span: float) -> float:
    """Return the difference between values `a` and `b`: 0 or 1 if `is_nominal`, otherwise absolute.

    A missing value has the maximum difference possible within the range from 0 to `span`.
    """
    if is_nominal:
        return 0.0 if a == b else 1.0
    if np.isnan(a):
        return span if np.isnan(b) else max(b, span - b)
    return max(a, span - a) if np.isnan(b) else abs(a - b)


@kernel
def compute_query_scale(metric: Metric, column: int, value: float) -> float:
    """Return the factor for the differences in `column` if its range widens to include `value`."""
    if metric.is_scaled and not metric.is_nominal[column] and (value < 0 or value > 1):
        return 1 / max(value, 1 - value)
    return 1.0


@kernel
def _compute_differences(metric: Metric, point: FloatArray, others: FloatArray) -> FloatArray:
    differences = np.empty(others.shape)
    for other in range(len(others)):
        for column in range(len(point)):
            differences[other, column] = compute_difference(
                point[column], others[other, column], metric.is_nominal[column], metric.spans[column]
            )
    return differences
