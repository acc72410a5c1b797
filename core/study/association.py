"""Association rule mining on a study, with the settings in `Setup.association`."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from core.association.baskets import Baskets
from core.association.best_rules import BestRules, BestRuleSearch
from core.association.default_thresholds import suggest_lowest_support, suggest_min_confidence, suggest_scale
from core.association.itemsets import AprioriResult
from core.association.lattice import suggest_lattice_items
from core.association.rule_generation import Rules
from core.association.table_encoding import find_binary_columns, is_binary_table
from core.association.thresholds import compute_min_count, round_support_like_weka
from core.data.target_detection import is_quantity
from core.parameters import Parameter, Settings, resolve_settings
from core.setup.association import ENCODING_PARAMETERS, MINING_PARAMETERS
from core.study.cache import cached, derive_key
from core.study.result_cache import ResultCache
from core.study.study import Study
from core.study.transactions import ItemsetQuery, RuleQuery, Transactions


@dataclass(frozen=True, eq=False)
class RuleMining:
    """The itemsets and rules of `study`. A method's `use_ms_apriori` overrides the setting of that name."""

    study: Study

    @property
    def cache(self) -> ResultCache:
        return self.study.cache

    @cached_property
    def cache_key(self) -> Hashable:
        return self.transactions.cache_key, derive_key(self.settings)

    @property
    def noun(self) -> str:
        """What a page calls one basket."""
        return "transaction" if self.study.source.holds_baskets else "instance"

    @property
    def has_class(self) -> bool:
        return self.study.has_target and not self.study.source.holds_baskets

    @cached_property
    def transactions(self) -> Transactions:
        return Transactions(self.study, **self._encoding_settings)

    @property
    def baskets(self) -> Baskets:
        return self.transactions.baskets

    @cached_property
    def settings(self) -> Settings:
        """The value in use for each of MINING_PARAMETERS. Items that the baskets lack are omitted."""
        overrides = dict(self.study.setup.association.overrides)
        if not self.has_class:
            overrides.pop("class_rules_only", None)
        if overrides.get("find_best"):
            overrides.pop("use_ms_apriori", None)
        if items := overrides.get("filter_items"):
            overrides["filter_items"] = tuple(item for item in items if item in self._item_names)
        if pairs := overrides.get("item_supports"):
            overrides["item_supports"] = tuple(pair for pair in pairs if pair[0] in self._item_names)
        return self._resolve(_MINING_PARAMETERS, overrides)

    @property
    def best_rules(self) -> BestRules | None:
        """The result of the search for the best rules, or None unless `find_best` is set."""
        if not self.settings["find_best"]:
            return None
        search = BestRuleSearch(**{field.name: self.settings[field.name] for field in fields(BestRuleSearch)})
        return self.transactions.find_best_rules(search, self.settings["class_rules_only"])

    @property
    def support(self) -> float:
        """Apriori's minimum support, after any rounding."""
        if best := self.best_rules:
            return best.min_support_count / len(self.baskets)
        min_support, is_rounded = self.settings["min_support"], self.settings["round_like_weka"]
        return round_support_like_weka(min_support, len(self.baskets)) if is_rounded else min_support

    @property
    def min_support_count(self) -> int:
        return int(compute_min_count(self.support, len(self.baskets)))

    def get_value(self, name: str) -> Any:
        """Return the value in use for the field `name` of AssociationSetup."""
        return self._encoding_settings[name] if name in self._encoding_settings else self.settings[name]

    def build_itemset_query(self, use_ms_apriori: bool | None = None) -> ItemsetQuery:
        """Return the thresholds of the search."""
        settings = self.settings
        if settings["use_ms_apriori"] if use_ms_apriori is None else use_ms_apriori:
            return ItemsetQuery(
                settings["max_length"],
                settings["lowest_support"],
                settings["scale"],
                settings["item_supports"],
            )
        return ItemsetQuery(settings["max_items" if settings["find_best"] else "max_length"], self.support)

    def find_itemsets(self, use_ms_apriori: bool | None = None) -> AprioriResult:
        """Return the frequent itemsets."""
        return self.transactions.find_itemsets(self.build_itemset_query(use_ms_apriori))

    def find_rules(self) -> Rules:
        """Return all rules that reach the thresholds, or the best rules."""
        if best := self.best_rules:
            return best.rules
        return self.transactions.find_rules(self._build_rule_query(None))

    @cached
    def filter_rules(self, use_ms_apriori: bool | None = None) -> Rules:
        """Return the rules that pass the filters, sorted."""
        settings, query = self.settings, self._build_rule_query(use_ms_apriori)
        best = None if use_ms_apriori else self.best_rules
        rules = best.rules if best else self.transactions.find_rules(query)
        if settings["hide_redundant"] and not best:
            rules = rules[~self.transactions.find_redundant(query)]
        if items := settings["filter_items"]:
            rules = rules[rules.match_items(set(items), settings["filter_side"])]
        return rules if best else rules.sort_by(settings["sort_by"])

    def find_rare_rules(self) -> Rules:
        """Return MS-Apriori's filtered rules whose support is below Apriori's single minimum."""
        rules = self.filter_rules(use_ms_apriori=True)
        return rules[rules.count < self.min_support_count]

    def select_lattice_items(self, names: Iterable[str], max_items: int) -> list[int]:
        """Return the codes of up to `max_items` of the item `names`, or a suggestion if none exists."""
        result, existing = self.find_itemsets(), [name for name in names if name in self._item_names]
        codes = {result.baskets.items.index(name) for name in existing[:max_items]}
        return sorted(codes) or suggest_lattice_items(result, max_items)

    def _build_rule_query(self, use_ms_apriori: bool | None) -> RuleQuery:
        settings, itemsets = self.settings, self.build_itemset_query(use_ms_apriori)
        return RuleQuery(
            itemsets, settings["min_confidence"], settings["min_lift"], settings["class_rules_only"]
        )

    def _resolve(self, parameters: dict[str, Parameter], overrides: Settings) -> Settings:
        values = {name: value for name, value in overrides.items() if name in parameters}
        return resolve_settings(list(parameters.values()), values, self)

    @cached_property
    def _encoding_settings(self) -> Settings:
        """Resolved apart from `settings`, whose defaults depend on the baskets that these define."""
        return self._resolve(_ENCODING_PARAMETERS, self.study.setup.association.overrides)

    @cached_property
    def _item_names(self) -> set[Hashable]:
        return set(self.baskets.items)


@cached
def has_binary_columns(study: Study) -> bool:
    """Return whether `zero_is_absent` has any effect on the table of `study`."""
    return bool(find_binary_columns(study.table))


@cached
def _is_binary_table(study: Study) -> bool:
    return not study.source.holds_baskets and is_binary_table(study.table)


@cached
def _has_quantities(study: Study) -> bool:
    return any(is_quantity(column) for _, column in study.table.items())


def _suggest_class_rules_only(mining: RuleMining, _: Settings) -> bool:
    """Rules among the bins of numeric attributes are mostly trivial, but a guessed target may be wrong."""
    study = mining.study
    is_class_known = study.source.dataset is not None or study.setup.target is not None
    return is_class_known and mining.has_class and not study.is_numeric and _has_quantities(study)


def _suggest_min_support(mining: RuleMining, settings: Settings) -> float:
    return mining.transactions.suggest_min_support(settings["class_rules_only"])


_SUGGESTIONS: dict[str, Callable[[RuleMining, Settings], Any]] = {
    "zero_is_absent": lambda mining, _: _is_binary_table(mining.study),
    "class_rules_only": _suggest_class_rules_only,
    "min_support": _suggest_min_support,
    "min_confidence": lambda mining, _: suggest_min_confidence(mining.baskets),
    "scale": lambda mining, settings: suggest_scale(mining.baskets, _suggest_min_support(mining, settings)),
    "lowest_support": lambda mining, settings: suggest_lowest_support(
        mining.baskets, settings["min_support"]
    ),
}
_ENCODING_PARAMETERS, _MINING_PARAMETERS = (
    {parameter.name: replace(parameter, suggest=_SUGGESTIONS.get(parameter.name)) for parameter in group}
    for group in (ENCODING_PARAMETERS, MINING_PARAMETERS)
)
