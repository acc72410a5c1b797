"""Weka's associators, Apriori and FPGrowth, as settings of the search for the best rules."""

from dataclasses import dataclass, replace

from core.association.best_rules import RULE_COUNT, SEARCH_PARAMETERS, BestRuleSearch
from core.errors import InputError
from core.formatting import truncate
from core.parameters import MAX_VALUE_LENGTH, Number, Switch
from core.schemes import find_nearest_name, matches_name, parse_options

PACKAGE = "weka.associations."


@dataclass(frozen=True)
class AssociatorLine:
    """A parsed line. `class_index` counts from 1, and is -1 for the last attribute."""

    name: str
    search: BestRuleSearch
    class_rules_only: bool = False
    class_index: int = -1
    first_is_absent: bool = False
    lists_itemsets: bool = False
    lists_all_rules: bool = False


def _declare_switch(name: str, label: str, flag: str) -> Switch:
    return Switch(name=name, label=label, help="", default=False, flag=flag)


_CLASS_INDEX = Number(
    name="class_index", label="Class index", help="", default=-1, low=-1, high=1e6, is_integer=True, flag="-c"
)
ASSOCIATORS = {  # by class name, the parameters and the implied flags
    "Apriori": (
        (
            *SEARCH_PARAMETERS,
            _CLASS_INDEX,
            _declare_switch("class_rules_only", "Class association rules", "-A"),
            _declare_switch("first_is_absent", "First value means absent", "-Z"),
            _declare_switch("lists_itemsets", "Output the itemsets", "-I"),
        ),
        ("-S -1", "-R"),
    ),
    "FPGrowth": (
        (
            *(replace(item, flag="-I") if item.name == "max_items" else item for item in SEARCH_PARAMETERS),
            _declare_switch("lists_all_rules", "All rules at the lower bound", "-S"),
        ),
        ("-P 2", "-I -1"),
    ),
}


def parse_associator(name: str, tokens: list[str]) -> AssociatorLine:
    """Return the settings for Weka's class `name` and its option `tokens`."""
    class_name = next((key for key in ASSOCIATORS if matches_name(PACKAGE + key, name)), None)
    if class_name is None:
        nearest = find_nearest_name(name, ASSOCIATORS) or "Apriori"
        raise InputError(
            f"There is no associator named '{truncate(name, MAX_VALUE_LENGTH)}'. "
            f"The nearest is {PACKAGE}{nearest}."
        )
    parameters, implied_flags = ASSOCIATORS[class_name]
    settings = parse_options(class_name, parameters, tokens, implied_flags)
    search_names = settings.keys() & {parameter.name for parameter in SEARCH_PARAMETERS}
    search = BestRuleSearch(**{key: settings.pop(key) for key in search_names})
    if class_name == "FPGrowth":
        search, settings["first_is_absent"] = replace(search, rounds_up=True), True
    if settings.get("lists_all_rules"):
        search = replace(search, rule_count=int(RULE_COUNT.high), support_step=1)
    if settings.get("class_rules_only") and search.metric != "confidence":
        raise InputError("-A ranks class association rules by confidence only. Remove -T, or use -T 0.")
    return AssociatorLine(class_name, search, **settings)
