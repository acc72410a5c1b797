"""Association rules and itemsets as CSV."""

from collections.abc import Iterable

from core.association.api import build_itemset_frame, build_rule_frame
from core.association.itemsets import AprioriResult
from core.association.rule_generation import Rules
from core.export.tables import to_csv


def export_rules(rules: Rules) -> bytes:
    """Return `rules` as CSV. An infinite conviction is an empty cell."""
    table = build_rule_frame(rules)
    table[["left", "right"]] = table[["left", "right"]].map(_join_items)
    return to_csv(table.replace(float("inf"), float("nan")))


def export_itemsets(result: AprioriResult) -> bytes:
    """Return the frequent itemsets of `result` as CSV."""
    table = build_itemset_frame(result)
    return to_csv(table.assign(items=table["items"].map(_join_items)))


def _join_items(items: Iterable[object]) -> str:
    return " and ".join(map(str, items))
