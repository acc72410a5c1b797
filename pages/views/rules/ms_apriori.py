"""MS-Apriori: the rules about rare items that a single minimum support misses."""

import numpy as np
import streamlit as st

from core.association.baskets import NO_ITEM
from core.association.rule_generation import Rules
from core.figures.markup import Html, row, table
from core.figures.rules.listing import build_rule_list, format_sides, format_support
from core.formatting import format_count, truncate
from core.setup import Setup, page_settings
from core.study.association import RuleMining
from core.study.study import Study
from core.study.transactions import ItemsetQuery
from pages.views.rules import controls
from pages.views.rules.results import PAGE_SIZE, render_budget_warning, render_pager
from pages.widgets.bound_widgets import render_setting, render_settings_menu
from pages.widgets.text import render_note


def render_rare_rules(study: Study, max_rules: int | None = None) -> str:
    """Draw the rare rules of `study`, in pages or only the best `max_rules`, and return the headline."""
    mining = RuleMining(study)
    rules, min_support = mining.find_rare_rules(), format_support(mining.settings["min_support"])
    st.html(_build_comparison_table(mining))
    render_budget_warning(rules.exceeded_limit, rules.complete_length, "rule")
    if not len(rules):
        return (
            f"MS-Apriori finds no rule that a single minimum support of {min_support} misses. Try a lower β."
        )
    list_container = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        offset = 0 if max_rules else render_pager(rules, page_settings.RARE_RULES_OFFSET)
    page = rules[offset : offset + (max_rules or PAGE_SIZE)]
    remarks = [_explain_min_count(mining, page, index) for index in range(len(page))]
    list_container.html(build_rule_list(page, mining.noun, remarks))
    antecedent, consequent = format_sides(rules, 0, 30)
    return (
        f"A single minimum support of {min_support} misses {format_count(len(rules), 'rule')}, "
        f"such as {antecedent} → {consequent}."
    )


def render_controls(mining: RuleMining) -> None:
    """Draw the side column, with the settings of `mining`."""
    controls.render_parameters(mining, "scale", "lowest_support", "min_confidence")
    controls.render_filters(mining)
    render_settings_menu("rules.item_supports", lambda: _render_item_supports(mining), "Item supports")
    controls.render_more_settings(mining, "min_support", "min_lift", "max_length")


def _build_comparison_table(mining: RuleMining) -> Html:
    """Compare MS-Apriori's itemsets with Apriori's at the single and at the lowest minimum support."""
    settings, rows = mining.settings, []
    lowest_query = ItemsetQuery(settings["max_length"], settings["lowest_support"])
    results = {
        f"Apriori at {format_support(settings['min_support'])}": mining.find_itemsets(use_ms_apriori=False),
        "MS-Apriori, a minimum support for each item": mining.find_itemsets(use_ms_apriori=True),
        f"Apriori at {format_support(settings['lowest_support'])}": mining.transactions.find_itemsets(
            lowest_query
        ),
    }
    for name, result in results.items():
        minimums = [level.support_counts.min() for level in result.levels if len(level.itemsets)]
        n_itemsets = f"over {result.n_itemsets:,}" if result.exceeded_limit else f"{result.n_itemsets:,}"
        rows.append(row(name, n_itemsets, format_count(int(min(minimums)), mining.noun) if minimums else ""))
    return table(["Algorithm", "Frequent itemsets", "Lowest support count"], rows)


def _explain_min_count(mining: RuleMining, rules: Rules, index: int) -> str:
    items = np.concatenate([rules.antecedent[index], rules.consequent[index]])
    item = items[items != NO_ITEM].min()  # items are numbered by increasing minimum support
    min_count = mining.find_itemsets(use_ms_apriori=True).min_support_counts[item]
    name, support = (
        truncate(rules.baskets.items[item], 40),
        format_count(rules.baskets.counts[item], mining.noun),
    )
    return f"Its minimum support count is only {min_count:,}: that of {name}, which is in {support}."


def _render_item_supports(mining: RuleMining) -> None:
    item_supports = dict(mining.settings["item_supports"])
    options = controls.list_menu_items(mining, item_supports)
    item = render_setting(st.selectbox, "Item", page_settings.RULES_ITEM, is_navigation=True, options=options)

    def edit(setup: Setup, support: float | None) -> Setup:
        pairs = (item_supports | {item: support}).items()
        return setup.with_association(item_supports=[pair for pair in pairs if pair[1] is not None])

    result = mining.find_itemsets(use_ms_apriori=True)
    code, n_baskets = result.baskets.items.index(item), len(result.baskets)
    label, placeholder = (
        "Minimum item support (MIS), %",
        format_support(result.min_support_counts[code] / n_baskets),
    )
    controls.render_percent_input(
        label, "association.item_support", item_supports.get(item), edit, placeholder=placeholder
    )
    render_note(
        f"The item's support is {format_support(result.baskets.counts[code] / n_baskets)}. "
        "Clear the box to reset."
    )
    if item_supports:
        rows = (row(truncate(name), format_support(support)) for name, support in item_supports.items())
        st.html(table(["Item", "MIS"], rows))
