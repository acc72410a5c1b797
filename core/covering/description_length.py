"""Description lengths in bits, by which RIPPER compares rule sets (Quinlan 1995; Cohen 1995, section 3.2)."""

from math import log2

REDUNDANCY_FACTOR = 0.5  # attributes are correlated, so a rule costs less than its naive encoding
_MIN_PROBABILITY = 1e-12


def compute_subset_bits(size: float, subset_size: float, probability: float) -> float:
    """Return the bits that identify `subset_size` of `size` elements, each included with `probability`."""
    probability = min(max(probability, _MIN_PROBABILITY), 1 - _MIN_PROBABILITY)
    return -subset_size * log2(probability) - (size - subset_size) * log2(1 - probability)


def compute_rule_bits(condition_count: int, possible_count: int) -> float:
    """Return the bits of a rule with `condition_count` (at least 1) of `possible_count` conditions."""
    count_bits = log2(condition_count)
    if condition_count > 1:
        count_bits += 2 * log2(count_bits)
    subset_bits = compute_subset_bits(possible_count, condition_count, condition_count / possible_count)
    return REDUNDANCY_FACTOR * (count_bits + subset_bits)


def compute_exception_bits(
    covered: float, uncovered: float, false_positives: float, false_negatives: float, positive_fraction: float
) -> float:
    """Return the bits that identify `false_positives` in `covered` and `false_negatives` in `uncovered`.

    The error count is sent first. The larger of the two sets is then encoded with its expected share of the
    errors, which is `positive_fraction` for `covered`.
    """
    errors = false_positives + false_negatives
    if covered > uncovered:
        covered_errors, uncovered_errors = positive_fraction * errors, false_negatives
    else:
        covered_errors, uncovered_errors = false_positives, (1 - positive_fraction) * errors
    return (
        log2(covered + uncovered + 1)
        + compute_subset_bits(covered, false_positives, covered_errors / (covered or 1))
        + compute_subset_bits(uncovered, false_negatives, uncovered_errors / (uncovered or 1))
    )
