"""Growing a rule by FOIL's information gain: p × (log2(p / t) − log2(P / T)).

The rule covers the weight T, of which P is positive. With one more condition, it covers t and p.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.compiled import inline_kernel, kernel
from core.data.encoding import MISSING_CODE, BoolArray, FloatArray, IntArray
from core.progress import check_cancelled

EQUAL, AT_MOST, AT_LEAST = range(3)
RELATIONS = "=", "<=", ">="
GAIN, RELATION, CODE, POSITIVE, TOTAL = range(5)  # the fields of a column's best candidate
MIN_GAIN = 1e-9  # a smaller gain, or difference of gains, is rounding error


class Instances(NamedTuple):
    """The training instances of a two-class problem. An instance is an index into these arrays."""

    codes: IntArray  # [column, instance]
    is_nominal: BoolArray  # [column]
    order: IntArray  # [column, rank]: the instances by ascending code, so missing values come first
    weights: FloatArray
    positive_weights: FloatArray  # 0 for an instance of another class


@dataclass(frozen=True, eq=False)
class GrownCondition:
    """A test of `column`, which has the highest gain among `candidates`, [column, field]."""

    column: int
    candidates: FloatArray
    positive: float  # P
    total: float  # T

    def select(self, instances: Instances, indices: np.ndarray) -> np.ndarray:
        """Return those of `indices` into `instances` that satisfy the condition. A missing value fails."""
        relation, code = self.candidates[self.column, RELATION], int(self.candidates[self.column, CODE])
        codes = instances.codes[self.column][indices]
        if relation == AT_MOST:
            return indices[(codes <= code) & (codes != MISSING_CODE)]
        return indices[codes == code if relation == EQUAL else codes >= code]


def grow_conditions(instances: Instances, indices: np.ndarray, min_weight: float) -> list[GrownCondition]:
    """Return conditions, added greedily until they cover no negative among `indices` into `instances`.

    Each must leave a positive weight of at least `min_weight`.
    """
    conditions, order = [], instances.order
    positive, total = instances.positive_weights[indices].sum(), instances.weights[indices].sum()
    while min_weight <= positive < total - MIN_GAIN:
        check_cancelled()
        order = _filter_order(order, indices, len(instances.weights))
        candidates = _score_columns(instances, order, positive, total, min_weight)
        gains = candidates[:, GAIN]
        if (max_gain := gains.max()) <= 0:
            break
        column = int((gains >= max_gain - MIN_GAIN).argmax())
        conditions.append(GrownCondition(column, candidates, float(positive), float(total)))
        indices = conditions[-1].select(instances, indices)
        positive, total = candidates[column, POSITIVE], candidates[column, TOTAL]
    return conditions


@kernel
def _filter_order(order: IntArray, indices: np.ndarray, instance_count: int) -> IntArray:
    """Return each column of `order` with only the distinct `indices`, which are below `instance_count`."""
    is_selected = np.zeros(instance_count, np.uint8)
    for index in indices:
        is_selected[index] = 1
    filtered = np.empty((len(order), len(indices)), np.int32)
    for column in range(len(order)):
        count = rank = 0
        while count < len(indices):  # an unconditional store avoids a mispredicted branch
            filtered[column, count] = order[column, rank]
            count += is_selected[np.uint32(order[column, rank])]
            rank += 1
    return filtered


@inline_kernel
def _compute_gain(positive: float, total: float, precision: float, best_gain: float) -> float:
    """Return the gain of `positive` in `total` over `precision`, or 0 if it cannot exceed `best_gain`.

    ln x ≤ (x − 1) / √x for x ≥ 1, which rejects most candidates without a logarithm.
    """
    expected, best_nats = total * precision, best_gain * np.log(2.0)
    excess = positive - expected
    if positive * excess * abs(excess) <= best_nats * best_nats * expected:
        return 0.0
    return positive * np.log2(positive / expected)


@kernel
def _score_columns(
    instances: Instances, order: IntArray, positive: float, total: float, min_weight: float
) -> FloatArray:
    """Return each column's best condition, [column, field], on the instances in `order`.

    Their weight is `total`, of which `positive` is positive. A condition must keep `min_weight` of that.
    """
    codes, is_nominal, _, weights, positive_weights = instances
    best, precision, count = np.zeros((len(order), 5)), positive / total, order.shape[1]
    for column in range(len(order)):
        below_positive, below_total, above_positive, above_total = 0.0, 0.0, positive, total
        best_gain, rank = 0.0, 0
        while rank < count:
            code, value_positive, value_total = codes[column, np.uint32(order[column, rank])], 0.0, 0.0
            while rank < count:
                instance = np.uint32(order[column, rank])
                if codes[column, instance] != code:
                    break
                value_positive += positive_weights[instance]
                value_total += weights[instance]
                rank += 1
            if code != MISSING_CODE:
                below_positive, below_total = below_positive + value_positive, below_total + value_total
            if code != MISSING_CODE and value_positive > 0:  # a bound at a negative value is never best
                for relation in range(3):
                    if is_nominal[column] != (relation == EQUAL):
                        continue
                    p, t = value_positive, value_total
                    if relation == AT_MOST:
                        p, t = below_positive, below_total
                    elif relation == AT_LEAST:
                        p, t = above_positive, above_total
                    gain = _compute_gain(p, t, precision, best_gain) if p >= min_weight else 0.0
                    if gain > best_gain + MIN_GAIN:
                        best[column, GAIN] = best_gain = gain
                        best[column, RELATION], best[column, CODE] = relation, code
                        best[column, POSITIVE], best[column, TOTAL] = p, t
            above_positive, above_total = above_positive - value_positive, above_total - value_total
    return best
