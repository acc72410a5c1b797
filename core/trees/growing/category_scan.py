"""The tuned search for the best binary split of a nominal attribute: one category against the rest (-B)."""

from core.compiled import inline_kernel
from core.trees.growing.contingency import sum_class_weights
from core.trees.growing.entropy import compute_gain_ratio
from core.trees.growing.fast_log import compute_n_log_n
from core.trees.growing.splitter import ContingencyTable
from core.trees.structure import TOLERANCE

NO_CATEGORY = -1


@inline_kernel
def find_best_category(table: ContingencyTable, entropy: float, min_leaf: float) -> tuple[int, float]:
    """Return the index in `table` of the first category with the highest gain ratio, and its Info_A(D).

    `entropy` is Info(D). The index is NO_CATEGORY if no split leaves `min_leaf` on both branches.
    """
    counts, class_totals, known_weight = table.counts, table.class_totals, table.known_weight
    node_terms = compute_n_log_n(table.node_weight) - compute_n_log_n(table.node_weight - known_weight)
    best_index, best_ratio, best_weighted_entropy = NO_CATEGORY, -1.0, 0.0
    for value_index in range(len(counts)):
        weight = sum_class_weights(counts, value_index)
        if min(weight, known_weight - weight) <= min_leaf - TOLERANCE:
            continue
        weighted_entropy = branch_terms = compute_n_log_n(weight) + compute_n_log_n(known_weight - weight)
        for label in range(len(class_totals)):
            count = counts[value_index, label]
            weighted_entropy -= compute_n_log_n(count) + compute_n_log_n(class_totals[label] - count)
        # Gain and split information stay multiplied by the node's weight, which cancels in the ratio.
        ratio = compute_gain_ratio(entropy * known_weight - weighted_entropy, node_terms - branch_terms, 1.0)
        if ratio > best_ratio + TOLERANCE:
            best_index, best_ratio, best_weighted_entropy = value_index, ratio, weighted_entropy
    return best_index, best_weighted_entropy / known_weight
