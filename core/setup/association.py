"""The settings of association rule mining. They belong to one dataset."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from core.association.best_rules import SEARCH_PARAMETERS, BestRuleSearch
from core.association.rule_generation import Side
from core.association.thresholds import MAX_LENGTH, MIN_CONFIDENCE, MIN_LIFT, MIN_SUPPORT, SCALE
from core.formatting import format_list
from core.parameters import Parameter, Switch, check_names, make_choice
from core.prepare.discretise import BINS
from core.setup.registry import ListOf, Record, Text


@dataclass(frozen=True, kw_only=True)
class ItemSupports(ListOf):
    """Pairs of an item's name and its minimum support."""

    def format_value(self, value: Any) -> str:
        return (
            format_list([f"{item} {MIN_SUPPORT.format_value(support)}" for item, support in value]) or "none"
        )


ENCODING_PARAMETERS: tuple[Parameter, ...] = (
    replace(
        BINS,
        label="Bins per numeric attribute",
        help="Equal-frequency discretisation: each bin is an item.",
        default=3,
    ),
    Switch(
        name="zero_is_absent",
        label="0 means absent",
        help="A binary attribute is one item, which instances with 0 do not contain.",
        default=False,
    ),
    Switch(
        name="first_is_absent",
        label="First value means absent",
        help="A nominal attribute's first value is not an item, as in Weka's FPGrowth and Apriori -Z.",
        default=False,
    ),
)
"""They define the items of a table."""

MINING_PARAMETERS: tuple[Parameter, ...] = (
    Switch(
        name="class_rules_only",
        label="Class as consequent",
        help="Mine class association rules only: the consequent is one class value. Weka calls this car.",
        default=False,
    ),
    MIN_SUPPORT,
    MIN_CONFIDENCE,
    MIN_LIFT,
    MAX_LENGTH,
    Switch(
        name="round_like_weka",
        label="Round support as Weka does",
        help="Round the minimum support to the nearest count, even if that is below it.",
        default=False,
    ),
    Switch(
        name="use_ms_apriori",
        label="Use MS-Apriori",
        help="Give each item its own minimum support, as set in the MS-Apriori section.",
        default=False,
    ),
    SCALE,
    replace(
        MIN_SUPPORT,
        name="lowest_support",
        label="Lowest minimum support",
        help="LS: no item's minimum support is lower, unless you enter it for that item.",
    ),
    ItemSupports(
        name="item_supports",
        label="Minimum item supports",
        item=Record(fields=(Text(), MIN_SUPPORT)),
        default=(),
    ),
    Switch(
        name="hide_redundant",
        label="Hide redundant rules",
        help="Those no more confident than a rule with the same consequent and a subset of the antecedent.",
        default=True,
    ),
    ListOf(name="filter_items", label="With any of these items", item=Text(), default=()),
    make_choice(
        "filter_side",
        "Items appear in",
        "",
        {"either": "Either side", "left": "Antecedent", "right": "Consequent"},
        active_when={"filter_items": lambda items, _: bool(items)},
    ),
    make_choice("sort_by", "Sort by", "", {"confidence": "Confidence", "lift": "Lift", "support": "Support"}),
    Switch(
        name="find_best",
        label="Best N rules, as in Weka",
        help="Lower the minimum support in steps, until there are enough rules.",
        default=False,
    ),
    *SEARCH_PARAMETERS,
    Switch(
        name="rounds_up",
        label="Round support up",
        help="Round each cycle's support up to a count, as FPGrowth does. Apriori takes the nearest count.",
        default=False,
    ),
)
PARAMETERS = {parameter.name: parameter for parameter in (*ENCODING_PARAMETERS, *MINING_PARAMETERS)}


@dataclass(frozen=True)
class AssociationSetup:
    """One field for each of `PARAMETERS`. None stands for a default that is derived from the data."""

    bins: int = PARAMETERS["bins"].default
    zero_is_absent: bool | None = None
    class_rules_only: bool | None = None
    min_support: float | None = None
    min_confidence: float | None = None
    min_lift: float = MIN_LIFT.default
    max_length: int = MAX_LENGTH.default
    round_like_weka: bool = False
    use_ms_apriori: bool = False
    scale: float | None = None
    lowest_support: float | None = None
    item_supports: tuple[tuple[str, float], ...] = ()
    hide_redundant: bool = True
    filter_items: tuple[str, ...] = ()
    filter_side: Side = "either"
    sort_by: str = "confidence"
    first_is_absent: bool = False
    find_best: bool = False
    rule_count: int = BestRuleSearch.rule_count
    metric: str = BestRuleSearch.metric
    min_metric: float = BestRuleSearch.min_metric
    support_step: float = BestRuleSearch.support_step
    lower_support: float = BestRuleSearch.lower_support
    upper_support: float = BestRuleSearch.upper_support
    max_items: int = BestRuleSearch.max_items
    rounds_up: bool = BestRuleSearch.rounds_up

    def __post_init__(self) -> None:
        for name, parameter in PARAMETERS.items():
            value = getattr(self, name)
            value = getattr(AssociationSetup, name) if value is None else parameter.validate(value)
            object.__setattr__(self, name, value)

    @property
    def overrides(self) -> Mapping[str, Any]:
        """The fields that differ from their defaults, by name."""
        return {name: value for name, value in vars(self).items() if value != getattr(AssociationSetup, name)}

    def with_settings(self, /, **settings: Any) -> Self:
        """Return a copy with `settings`, where None resets a field. Raises InputError if one is invalid."""
        check_names(tuple(PARAMETERS.values()), settings)
        return replace(self, **settings)
