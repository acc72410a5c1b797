"""The formulas of ID3 and C4.5: entropy, information gain, split information and gain ratio, in bits.

    Symbol        Name in the code   Meaning
    D                                the training instances at a node
    |D|           total_weight       their weight; an instance weighs 1 unless it was split or reweighted
    p_i                              the proportion of class i
    D_j                              the instances on branch j of a test on attribute A
    |D_j|         branch_weights     their weight
    F             known_fraction     the fraction of |D| whose value of A is not missing
    Info(D)       entropy            −Σ p_i log2 p_i
    Info_A(D)     entropy_after      Σ |D_j| / |D| × Info(D_j)
    Gain(A)       gain               F × (Info(D) − Info_A(D)), both over the non-missing instances
    SplitInfo(A)  split_info         −Σ |D_j| / |D| × log2(|D_j| / |D|)
    GainRatio(A)  gain_ratio         Gain(A) / SplitInfo(A)

For weights w_i with the sum W, −Σ (w_i / W) log2(w_i / W) = (W log2 W − Σ w_i log2 w_i) / W. The code uses
the right-hand side, since `compute_n_log_n` is a table lookup for integer weights.
"""

from core.compiled import inline_kernel, kernel
from core.data.encoding import FloatArray
from core.trees.growing.fast_log import compute_n_log_n
from core.trees.structure import TOLERANCE


@inline_kernel
def compute_entropy(class_weights: FloatArray) -> float:
    """Return Info(D) from the weight of each class. For [9, 5] it is 0.940."""
    weighted_entropy, total_weight = _compute_weighted_entropy(class_weights)
    return weighted_entropy / total_weight


@inline_kernel
def compute_entropy_after_split(branch_counts: FloatArray) -> float:
    """Return Info_A(D) from `branch_counts`, the weights by [branch, class].

    For [[2, 3], [4, 0], [3, 2]] it is 0.694.
    """
    entropy_sum = total_weight = 0.0
    for branch in range(len(branch_counts)):
        weighted_entropy, branch_weight = _compute_weighted_entropy(branch_counts[branch])
        entropy_sum += weighted_entropy
        total_weight += branch_weight
    return entropy_sum / total_weight


@kernel
def compute_gain(entropy: float, entropy_after: float, known_fraction: float) -> float:
    """Return Gain(A): the reduction from `entropy` to `entropy_after`, scaled by `known_fraction`."""
    return known_fraction * (entropy - entropy_after)


@inline_kernel
def compute_split_info(branch_weights: FloatArray | tuple[float, float], total_weight: float) -> float:
    """Return SplitInfo(A), the entropy of `branch_weights`. For [5, 4, 5] of 14 it is 1.577.

    The remainder of `total_weight`, the instances with a missing value, counts as one more branch.
    """
    term_sum, missing_weight = 0.0, total_weight
    for weight in branch_weights:
        term_sum += compute_n_log_n(weight)
        missing_weight -= weight
    return (compute_n_log_n(total_weight) - term_sum - compute_n_log_n(missing_weight)) / total_weight


@kernel
def compute_gain_ratio(gain: float, split_info: float, total_weight: float) -> float:
    """Return GainRatio(A), or 0 if `gain` or `split_info`, summed over `total_weight`, is negligible."""
    return gain / split_info if min(gain, split_info) * total_weight > TOLERANCE else 0.0


@inline_kernel
def _compute_weighted_entropy(class_weights: FloatArray) -> tuple[float, float]:
    """Return |D| × Info(D), and |D|."""
    total_weight = term_sum = 0.0
    for label in range(len(class_weights)):
        total_weight += class_weights[label]
        term_sum += compute_n_log_n(class_weights[label])
    return compute_n_log_n(total_weight) - term_sum, total_weight
