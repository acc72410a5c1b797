"""A study's rows as transactions, and the cached results of mining them."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from core.association import default_thresholds
from core.association.apriori import apriori
from core.association.basket_files import BASKET, ITEM
from core.association.baskets import Baskets
from core.association.best_rules import BestRules, BestRuleSearch, find_best_rules
from core.association.budget import Budget
from core.association.itemsets import AprioriResult
from core.association.rule_generation import Rules, find_rules
from core.association.table_encoding import encode_table_as_baskets
from core.association.thresholds import compute_min_support_counts
from core.data.encoding import BoolArray
from core.errors import InputError
from core.study.cache import cached
from core.study.result_cache import ResultCache
from core.study.study import Study

PAGE_BUDGET = Budget(
    itemsets=200_000, candidates=20_000_000, steps=3_000_000_000, megabytes=250, rules=200_000
)


@dataclass(frozen=True)
class ItemsetQuery:
    """The thresholds of one search. Without `scale` and `item_supports`, it is plain Apriori."""

    max_length: int
    min_support: float
    scale: float = 0
    item_supports: tuple[tuple[Hashable, float], ...] = ()


@dataclass(frozen=True)
class RuleQuery:
    """The thresholds of the rules from the itemsets of one search."""

    itemsets: ItemsetQuery
    min_confidence: float
    min_lift: float
    class_rules_only: bool


@dataclass(frozen=True, eq=False)
class Transactions:
    """The baskets of `study`. The other fields are those of `encode_table_as_baskets`."""

    study: Study
    bins: int
    zero_is_absent: bool
    first_is_absent: bool = False

    @property
    def cache(self) -> ResultCache:
        return self.study.cache

    @cached_property
    def cache_key(self) -> Hashable:
        return self.study.cache_key, self.bins, self.zero_is_absent, self.first_is_absent

    @cached_property
    def baskets(self) -> Baskets:
        baskets = self._encode()[0]
        if not len(baskets.members):
            raise InputError(
                "No instance contains any item, so there is nothing to count. Choose other data."
            )
        return baskets

    @cached
    def suggest_min_support(self, class_rules_only: bool) -> float:
        """Return a minimum support that gives some rules, or with `class_rules_only` some class rules."""
        return default_thresholds.suggest_min_support(self.baskets, self._get_consequents(class_rules_only))

    @cached
    def find_itemsets(self, query: ItemsetQuery) -> AprioriResult:
        """Return the frequent itemsets for `query`, within PAGE_BUDGET."""
        min_counts = compute_min_support_counts(
            self.baskets, query.min_support, query.scale, dict(query.item_supports)
        )
        return apriori(self.baskets, min_counts, query.max_length, PAGE_BUDGET)

    @cached
    def find_rules(self, query: RuleQuery) -> Rules:
        """Return the rules for `query`, within PAGE_BUDGET."""
        itemsets, consequents = (
            self.find_itemsets(query.itemsets),
            self._get_consequents(query.class_rules_only),
        )
        return find_rules(itemsets, query.min_confidence, query.min_lift, consequents, PAGE_BUDGET)

    @cached
    def find_best_rules(self, search: BestRuleSearch, class_rules_only: bool) -> BestRules:
        """Return the result of `search`, within PAGE_BUDGET."""
        return find_best_rules(self.baskets, search, self._get_consequents(class_rules_only), PAGE_BUDGET)

    @cached
    def find_redundant(self, query: RuleQuery) -> BoolArray:
        """Return a mask of the redundant rules among those for `query`."""
        return self.find_rules(query).find_redundant()

    @cached
    def list_frequent_items(self, max_items: int) -> list[str]:
        """Return the names of up to `max_items` items, by decreasing support."""
        return self.baskets.get_names(self.baskets.rank_items()[:max_items])

    def _get_consequents(self, class_rules_only: bool) -> frozenset[str] | None:
        return self._encode()[1] if class_rules_only else None

    @cached
    def _encode(self) -> tuple[Baskets, frozenset[str] | None]:
        """Return the baskets, and the items of a table's class."""
        if self.study.source.holds_baskets:
            pairs = self.study.source.table
            return Baskets.from_pairs(pairs[BASKET], pairs[ITEM]), None
        return encode_table_as_baskets(self.study.table, self.bins, self.zero_is_absent, self.first_is_absent)
