"""The data structures and vectorised kernels beneath `kstar.py`, which holds the plain definition."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.compiled import kernel, vector_kernel
from core.data.encoding import MISSING_CODE, BoolArray, Cells, FloatArray, IntArray
from core.models.fast_math import fast_exp_negative
from core.models.neighbours.kstar_probability import fill_log_probabilities

LANES = 64  # queries processed together, so that the innermost loop is a SIMD multiplication


class TrainingIndex(NamedTuple):
    """The training rows. Each column has one slot per distinct value, and a last slot for a missing value."""

    is_nominal: BoolArray
    starts: IntArray  # column c has slots starts[c] to starts[c + 1]
    values: FloatArray  # [slot]
    counts: FloatArray  # [slot]: the number of training rows
    slots: IntArray  # [row, column], with columns in ascending order of cardinality and rows sorted
    n_shared: IntArray  # [row]: the length of the prefix of slots shared with the previous row
    labels: IntArray
    rows: IntArray  # [row]: its index in the training table


class TransformationTable(NamedTuple):
    """log P*(slot value | query value), for each distinct value in a batch of queries."""

    log_probabilities: FloatArray
    offsets: NDArray[np.int64]  # [query, column]: offset + slot indexes `log_probabilities`
    powers: FloatArray  # [query, column]: the exponent of each probability; 0 for a missing value


def build_training_index(cells: Cells, labels: IntArray, rows: IntArray) -> TrainingIndex:
    """Index the training `rows` of `cells`, whose classes are `labels[rows]`."""
    starts, values, counts, slots = _assign_slots(cells, rows)
    slots = slots[np.argsort(np.diff(starts), kind="stable")]
    # NumPy radix-sorts 16-bit integers. Any order is correct; this one makes similar rows adjacent.
    order = np.lexsort(slots[::-1].astype(np.uint16))
    slots = np.ascontiguousarray(slots.T[order])
    rows = rows[order]
    return TrainingIndex(
        cells.is_nominal, starts, values, counts, slots, _count_shared_prefixes(slots), labels[rows], rows
    )


@kernel
def _assign_slots(cells: Cells, rows: IntArray) -> tuple[IntArray, FloatArray, FloatArray, IntArray]:
    """Return `(starts, values, counts, slots)`. Numeric values that occur only in test rows get no slot."""
    n_columns = len(cells.codes)
    starts, counts = np.zeros(n_columns + 1, np.int32), np.zeros(len(cells.values))
    slot_values, slot_counts = np.zeros(len(counts) + n_columns), np.zeros(len(counts) + n_columns)
    slot_of_value, slots = np.empty(len(counts), np.int32), np.empty((n_columns, len(rows)), np.int32)
    size = 0
    for column in range(n_columns):
        for row in rows:
            if cells.codes[column, row] != MISSING_CODE:
                counts[cells.starts[column] + cells.codes[column, row]] += 1
        for value in range(cells.starts[column], cells.starts[column + 1]):
            if counts[value] or cells.is_nominal[column]:
                slot_of_value[value] = size
                slot_values[size], slot_counts[size] = cells.values[value], counts[value]
                size += 1
        for index, row in enumerate(rows):
            code = cells.codes[column, row]
            slots[column, index] = (
                size if code == MISSING_CODE else slot_of_value[cells.starts[column] + code]
            )
        size += 1
        starts[column + 1] = size
    return starts, slot_values[:size], slot_counts[:size], slots


@kernel
def _count_shared_prefixes(slots: IntArray) -> IntArray:
    n_shared = np.zeros(len(slots), np.int32)
    for row in range(1, len(slots)):
        while n_shared[row] < slots.shape[1] and slots[row, n_shared[row]] == slots[row - 1, n_shared[row]]:
            n_shared[row] += 1
    return n_shared


@kernel
def tabulate_transformations(
    training: TrainingIndex, cells: Cells, queries: IntArray, blend: float, missing_mode: int
) -> TransformationTable:
    """Compute the log probabilities for the rows `queries` of `cells`, once per distinct value.

    `blend` is a fraction from 0 to 1, and `missing_mode` a constant of `kstar_probability`. The logarithms of
    each value are shifted to a maximum of 0, which does not change the class probabilities.
    """
    n_columns = len(cells.codes)
    size = len(training.values)  # skipped values point to this leading block of zeros
    offsets = np.zeros((len(queries), n_columns), np.int64)
    offset_of_value = np.zeros(len(cells.values), np.int64)
    pending = []
    for column in range(n_columns):
        start, end = training.starts[column], training.starts[column + 1]
        if training.counts[start:end].sum() == 0:
            continue
        for query, row in enumerate(queries):
            if cells.codes[column, row] != MISSING_CODE:
                value = cells.starts[column] + cells.codes[column, row]
                if offset_of_value[value] == 0:
                    pending.append((column, value, size))
                    offset_of_value[value] = size - start
                    size += end - start
                offsets[query, column] = offset_of_value[value]

    log_probabilities = np.zeros(size)
    for column, value, offset in pending:
        start, last = training.starts[column], training.starts[column + 1] - 1
        section = log_probabilities[offset : offset + last - start + 1]
        values, counts = training.values[start:last], training.counts[start:last]
        fill_log_probabilities(
            training.is_nominal[column], values, counts, cells.values[value], blend, missing_mode, section
        )
        maximum = section.max()
        for slot in range(len(section)):
            section[slot] -= maximum
    return TransformationTable(log_probabilities, offsets, _compute_powers(cells, queries))


@kernel
def _compute_powers(cells: Cells, queries: IntArray) -> FloatArray:
    """Return the exponents, [query, column], that compensate for a query's missing values.

    They are equivalent to Weka's rule, which raises the running product to a power after each non-missing
    value.
    """
    n_columns = len(cells.codes)
    powers = np.zeros((len(queries), n_columns))
    for query, row in enumerate(queries):
        n_skipped, power = 0, 1.0
        for column in range(n_columns):
            n_skipped += cells.codes[column, row] == MISSING_CODE
        for column in range(n_columns - 1, -1, -1):
            if cells.codes[column, row] == MISSING_CODE:
                n_skipped -= 1
            else:
                power = min(power * (n_columns + 1) / (n_columns + 1 - n_skipped), 1e200)
                powers[query, column] = power
    return powers


@kernel
def compute_class_scores_vectorised(
    training: TrainingIndex,
    transformations: TransformationTable,
    first_query: int,
    n_queries: int,
    n_classes: int,
) -> FloatArray:
    """Return the class scores, [query, class], of `n_queries` queries from `first_query` on.

    Probabilities are multiplied without logarithms, `LANES` queries at a time, so a score can underflow.
    """
    scores = np.zeros((n_queries, n_classes))
    factors = np.empty((len(training.values), LANES))
    for start in range(0, n_queries, LANES):
        n_lanes = min(LANES, n_queries - start)
        _fill_factors(factors, training.starts, transformations, first_query + start, n_lanes)
        sums = _sum_products(factors, training.slots, training.n_shared, training.labels, n_classes)
        for lane in range(n_lanes):
            for label in range(n_classes):
                scores[start + lane, label] = sums[label, lane]
    return scores


def find_incomplete_rows(training: TrainingIndex, column_mask: BoolArray) -> BoolArray:
    """Return a mask of the `training` rows that have a missing value in a column of `column_mask`."""
    is_missing_slot = np.zeros(len(training.values), bool)
    is_missing_slot[training.starts[1:] - 1] = column_mask
    return _find_rows_with_slots(training.slots, is_missing_slot)


@kernel
def _find_rows_with_slots(slots: IntArray, slot_mask: BoolArray) -> BoolArray:
    row_mask = np.zeros(len(slots), np.bool_)
    for row in range(len(slots)):
        for slot in slots[row]:
            row_mask[row] |= slot_mask[slot]
    return row_mask


@vector_kernel
def _fill_factors(
    factors: FloatArray,
    starts: IntArray,
    transformations: TransformationTable,
    first_query: int,
    n_lanes: int,
) -> None:
    """Fill `factors`, [slot, lane], with probabilities. Unused lanes repeat the last query."""
    log_probabilities, offsets, powers = transformations
    for column in range(len(starts) - 1):
        for slot in range(starts[column], starts[column + 1]):
            for lane in range(LANES):
                query = first_query + min(lane, n_lanes - 1)
                factors[slot, lane] = (
                    -powers[query, column] * log_probabilities[offsets[query, column] + slot]
                )
            for lane in range(LANES):
                factors[slot, lane] = fast_exp_negative(factors[slot, lane])


@vector_kernel
def _sum_products(
    factors: FloatArray, slots: IntArray, n_shared: IntArray, labels: IntArray, n_classes: int
) -> FloatArray:
    """Sum the rows' products by class, [class, lane], reusing the product of a prefix shared by two rows."""
    last = slots.shape[1] - 1
    prefix_products = np.ones((last + 1, LANES))  # [d]: the product of the row's first d factors
    sums = np.zeros((n_classes, LANES))
    for row in range(len(slots)):
        for depth in range(n_shared[row], last):
            previous, current = prefix_products[depth], prefix_products[depth + 1]
            factor = factors[slots[row, depth]]
            for lane in range(LANES):
                current[lane] = previous[lane] * factor[lane]
        total, previous, factor = sums[labels[row]], prefix_products[last], factors[slots[row, last]]
        for lane in range(LANES):
            total[lane] += previous[lane] * factor[lane]
    return sums
