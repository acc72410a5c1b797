"""The confidence of an association rule, in rows or in baskets."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd
from numpy.random import RandomState

from core.association.apriori import apriori
from core.association.baskets import Baskets
from core.association.rule_generation import Rules, find_rules
from core.association.table_encoding import encode_table_as_baskets
from core.association.thresholds import compute_min_support_counts
from core.exercises.grading import Mistake, Part
from core.exercises.question import Question

MAX_RULE_ITEMS = 3  # in a rule


@dataclass(frozen=True, eq=False)
class ConfidenceQuestion(Question):
    rule: Rules  # just one
    holds_baskets: bool  # then the table has one column, of lists of items


def generate_confidence_questions(table: pd.DataFrame, rng: RandomState) -> Iterator[ConfidenceQuestion]:
    """Yield a question for each rule in `table`, in an order drawn from `rng`."""
    for rule in _generate_rules(encode_table_as_baskets(table, bins=2, zero_is_absent=False)[0], rng):
        yield ConfidenceQuestion(table, (create_confidence_part(rule),), rule, holds_baskets=False)


def generate_basket_questions(
    baskets: Mapping[int, list[str]], rng: RandomState
) -> Iterator[ConfidenceQuestion]:
    """Yield a question for each rule in `baskets`, in an order drawn from `rng`."""
    table = pd.Series(baskets, dtype=object).to_frame("items")
    for rule in _generate_rules(Baskets.from_lists(baskets.values()), rng):
        yield ConfidenceQuestion(table, (create_confidence_part(rule),), rule, holds_baskets=True)


def create_confidence_part(rule: Rules) -> Part:
    """Return the confidence of `rule`, and the result of each common mistake."""
    mistakes = {
        Mistake.SUPPORT: rule.support[0],
        Mistake.REVERSED_RULE: rule.count[0] / rule.consequent_count[0],
        Mistake.CONCLUSION_ALONE: rule.consequent_count[0] / len(rule.baskets),
        Mistake.LIFT: rule.lift[0],
    }
    return Part("Confidence", float(rule.confidence[0]), mistakes)


def _generate_rules(baskets: Baskets, rng: RandomState) -> Iterator[Rules]:
    """Yield in random order the rules with one consequent item and a support count of at least 2."""
    result = apriori(baskets, compute_min_support_counts(baskets, min(2 / len(baskets), 1)), MAX_RULE_ITEMS)
    rules = find_rules(result, min_confidence=0, consequent_items=baskets.items)
    return (rules[index : index + 1] for index in rng.permutation(len(rules)))
