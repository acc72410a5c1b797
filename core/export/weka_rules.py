"""The best association rules, as Weka's Apriori and FPGrowth print them."""

from collections.abc import Collection, Hashable, Iterator
from decimal import ROUND_HALF_UP, Decimal
from math import log

import numpy as np

from core.association.baskets import NO_ITEM
from core.association.best_rules import METRICS, BestRules, compute_metric
from core.association.rule_generation import Rules
from core.association.weka_schemes import AssociatorLine
from core.data.encoding import IntArray
from core.export.weka_text import format_decimal

_ABBREVIATIONS = dict(zip(METRICS, ("conf", "lift", "lev", "conv"), strict=True))


def format_apriori(best: BestRules, line: AssociatorLine, class_items: Collection[Hashable] | None) -> str:
    """Return Apriori's text for `best`, which `line` found. `class_items` is set for class rules."""
    rules, search, baskets = best.rules, line.search, best.rules.baskets
    if not any(len(level.itemsets) for level in best.itemsets.levels[1:]):
        return "\nNo large itemsets and rules found!\n"
    lines = [
        "\nApriori\n=======\n",
        f"Minimum support: {format_decimal(best.min_support, 2)} "
        f"({int(best.min_support * len(baskets) + 0.5)} instances)",
        f"Minimum metric <{search.metric}>: {format_decimal(search.min_metric, 2)}",
        f"Number of cycles performed: {best.cycle_count}\n",
        "Generated sets of large itemsets:",
        *_format_levels(best, line.lists_itemsets, class_items),
        "\nBest rules found:\n",
    ]
    total, width = len(baskets), int(log(search.rule_count) / log(10) + 1)
    excess_counts = (compute_metric(rules, "leverage") * total).astype(int)
    for index, measures in enumerate(_format_measures(rules)):
        measures["leverage"] += f" [{excess_counts[index]}]"
        if class_items is None:
            measures[search.metric] = f"<{' ' * (search.metric != 'confidence')}{measures[search.metric]}>"
        left, right = (
            " ".join(baskets.get_names(side[index])) for side in (rules.antecedent, rules.consequent)
        )
        lines.append(
            f"{index + 1:>{width}}. {left} {rules.antecedent_count[index]} ==> {right} "
            f"{rules.count[index]}    "
            + (" ".join(measures.values()) if class_items is None else measures["confidence"])
        )
    return "\n".join(lines) + "\n"


def format_fp_growth(best: BestRules, line: AssociatorLine) -> str:
    """Return FPGrowth's text for `best`, which `line` found."""
    rules, baskets, metric = best.rules, best.rules.baskets, line.search.metric
    if not len(rules):
        return "No rules found!\n"

    def format_side(items: IntArray) -> str:
        by_support = sorted(items[items != NO_ITEM], key=lambda item: -baskets.counts[item])
        return f"[{', '.join(baskets.get_names(by_support))}]"

    suffix = "" if line.lists_all_rules else f" (displaying top {len(rules)})"
    lines = [f"FPGrowth found {best.found_count} rules{suffix}\n"]
    for index, measures in enumerate(_format_measures(rules)):
        measures[metric] = f"<{measures[metric]}>"
        lines.append(
            f"{index + 1:>{len(str(len(rules)))}}. "
            f"{format_side(rules.antecedent[index])}: {rules.antecedent_count[index]} ==> "
            f"{format_side(rules.consequent[index])}: {rules.count[index]}   {' '.join(measures.values())} "
        )
    return "\n".join(lines) + "\n"


def _format_measures(rules: Rules) -> Iterator[dict[str, str]]:
    for values in zip(*(compute_metric(rules, metric) for metric in METRICS), strict=True):
        yield {
            metric: f"{_ABBREVIATIONS[metric]}:({_format_measure(value)})"
            for metric, value in zip(METRICS, values, strict=True)
        }


def _format_measure(value: float) -> str:
    """Round the exact binary `value`, as Weka does: 0.985 is slightly less, and gives 0.98."""
    return format_decimal(float(Decimal(value).quantize(Decimal("0.01"), ROUND_HALF_UP)), 2)


def _format_levels(
    best: BestRules, lists_itemsets: bool, class_items: Collection[Hashable] | None
) -> Iterator[str]:
    """For class rules, a level has the itemsets with a class item, which does not count in their size."""
    baskets = best.itemsets.baskets
    is_required = np.array([class_items is None or item in class_items for item in baskets.items])
    for level in best.itemsets.levels:
        rows = np.flatnonzero(is_required[level.itemsets].any(axis=1))
        if len(rows) and (size := level.length - (class_items is not None)):
            yield f"\nSize of set of large itemsets L({size}): {len(rows)}"
            if lists_itemsets:
                yield f"\nLarge Itemsets L({size}):"
                for row in rows:
                    yield f"{' '.join(baskets.get_names(level.itemsets[row]))} {level.support_counts[row]}"
