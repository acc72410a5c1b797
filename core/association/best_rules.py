"""Weka's search for the best N rules: lower the minimum support in steps until there are enough."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from core.association.apriori import apriori
from core.association.baskets import NO_ITEM, Baskets
from core.association.budget import DEFAULT_BUDGET, Budget
from core.association.itemsets import AprioriResult
from core.association.rule_generation import Rules, find_rules
from core.association.thresholds import MAX_LENGTH, Proportion
from core.data.encoding import FloatArray
from core.errors import InputError
from core.parameters import Choice, Number, Option, Parameter

METRICS = ("confidence", "lift", "leverage", "conviction")  # in the order of Weka's -T
RULE_COUNT = Number(
    name="rule_count",
    label="Number of rules",
    help="The search ends once it has this many rules. Weka: numRules (-N).",
    default=10,
    low=1,
    high=1_000_000,
    is_integer=True,
    slider_values=(1, 2, 3, 5, 10, 15, 20, 30, 50, 100, 200, 500, 1_000),
    flag="-N",
)
SEARCH_PARAMETERS: tuple[Parameter, ...] = (
    RULE_COUNT,
    Choice(
        name="metric",
        label="Rank by",
        help="The measure that selects and ranks the rules. Weka: metricType (-T).",
        default="confidence",
        options=tuple(Option(name, name.capitalize(), f"-T {index}") for index, name in enumerate(METRICS)),
    ),
    Number(
        name="min_metric",
        label="Minimum value",
        help="The lowest value of that measure that a rule may have. Weka: minMetric (-C).",
        default=0.9,
        low=-1,
        high=1_000_000,
        slider_values=(0, 0.01, 0.02, *(step / 20 for step in range(1, 21)), 1.1, 1.25, 1.5, 2, 3, 5, 10),
        flag="-C",
    ),
    Proportion(
        name="support_step",
        label="Support step",
        help="Each cycle lowers the minimum support by this much. Weka: delta (-D).",
        default=0.05,
        low=0.0001,
        slider_values=(0.005, 0.01, 0.02, 0.05, 0.1, 0.2),
        flag="-D",
    ),
    Proportion(
        name="lower_support",
        label="Lower bound on support",
        help="The search ends at this minimum support. Weka: lowerBoundMinSupport (-M).",
        default=0.1,
        slider_values=(0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5),
        flag="-M",
    ),
    Proportion(
        name="upper_support",
        label="Upper bound on support",
        help="A rule with a higher support is omitted. Weka: upperBoundMinSupport (-U).",
        default=1,
        slider_values=tuple(step / 10 for step in range(1, 11)),
        flag="-U",
    ),
    replace(MAX_LENGTH, name="max_items", default=30),
)
_TOLERANCE = 1e-6


@dataclass(frozen=True)
class BestRuleSearch:
    """The values of SEARCH_PARAMETERS. With `rounds_up`, a support count is rounded up."""

    rule_count: int = 10
    metric: str = "confidence"
    min_metric: float = 0.9
    support_step: float = 0.05
    lower_support: float = 0.1
    upper_support: float = 1
    max_items: int = 30
    rounds_up: bool = False


@dataclass(frozen=True)
class BestRules:
    """The last cycle of a search: its `itemsets`, and the best `rules` of the `found_count` that qualify."""

    itemsets: AprioriResult
    rules: Rules
    found_count: int
    min_support: float
    min_support_count: int
    cycle_count: int


def find_best_rules(
    baskets: Baskets,
    search: BestRuleSearch,
    class_items: Collection[Hashable] | None = None,
    budget: Budget = DEFAULT_BUDGET,
) -> BestRules:
    """Run `search` on `baskets`. With `class_items`, each consequent is one of those items.

    If `budget` is exceeded, the search ends, and `rules.exceeded_limit` names the limit.
    """
    if search.metric == "confidence" and not 0 <= search.min_metric <= 1:
        raise InputError(f"The minimum confidence must be from 0 to 1; got {search.min_metric:g}.")
    min_confidence = search.min_metric if search.metric == "confidence" else 0
    min_lift = max(search.min_metric - _TOLERANCE, 0) if search.metric == "lift" else 0
    rounds_up, total, previous_count = search.rounds_up or class_items is not None, len(baskets), 0
    for cycle_count, support in enumerate(_generate_supports(search, total), 1):  # noqa: B007
        min_count = max(ceil(support * total) if rounds_up else int(support * total + 0.5), 1)
        if min_count == previous_count:
            continue
        previous_count = min_count
        itemsets = apriori(baskets, np.full(len(baskets.items), min_count), search.max_items, budget)
        rules = find_rules(itemsets, min_confidence, min_lift, class_items, budget)
        is_below_upper = rules.count <= int(search.upper_support * total + 0.5)
        rules = rules[is_below_upper & (compute_metric(rules, search.metric) >= search.min_metric - 1e-12)]
        if len(rules) >= search.rule_count or rules.exceeded_limit:
            break
    best = _rank_rules(rules, search.metric, class_items is not None)[: search.rule_count]
    return BestRules(itemsets, best, len(rules), support, min_count, cycle_count)


def compute_metric(rules: Rules, metric: str) -> FloatArray:
    """Return `metric` for `rules`. It is computed from fractions, whose rounding breaks ties as in Weka."""
    total = len(rules.baskets)
    match metric:
        case "lift":
            return rules.confidence / (rules.consequent_count / total)
        case "leverage":
            return rules.support - (rules.antecedent_count / total) * (rules.consequent_count / total)
        case "conviction":
            expected = rules.antecedent_count * (total - rules.consequent_count) / total
            return expected / (rules.n_counterexamples + 1)
    return rules.confidence


def _generate_supports(search: BestRuleSearch, total: int) -> Iterator[float]:
    """Repeated subtraction accumulates a rounding error, which decides how Weka rounds 3.5 instances."""
    lower, support = max(search.lower_support, 1 / total), 1 - search.support_step
    while support > lower:
        yield support
        support -= search.support_step
    yield lower


def _rank_rules(rules: Rules, metric: str, has_class: bool) -> Rules:
    """Sort by decreasing `metric`, then by decreasing support, then in Weka's order of generation."""
    padding = len(rules.baskets.items)
    antecedents = np.where(rules.antecedent == NO_ITEM, padding, rules.antecedent)
    items = np.sort(np.hstack([antecedents, np.where(rules.consequent < 0, padding, rules.consequent)]))
    lengths = (items != padding).sum(axis=1)
    keys = []
    if has_class:
        keys = [lengths, antecedents[:, 0], rules.consequent[:, 0], *antecedents.T[1:]]
    elif metric != "confidence":
        keys = [lengths, *items.T, *(-np.sort(-rules.antecedent)).T]
    return rules[np.lexsort([*keys[::-1], -rules.count, -compute_metric(rules, metric)])]
