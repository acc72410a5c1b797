"""Apriori's search, level by level and as a lattice. Each `render_*(study)` returns its headline."""

from typing import Any

import numpy as np
import streamlit as st

from core.association.itemsets import AprioriResult, CandidateStatus, Level
from core.association.lattice import build_lattice
from core.export.rules import export_itemsets
from core.figures.markup import Html
from core.figures.rules.graphs import build_image, build_lattice_graph, build_lattice_legend, describe_lattice
from core.figures.rules.levels import build_candidate_table, build_level_table
from core.formatting import format_count
from core.setup import page_settings
from core.study.association import RuleMining
from core.study.cache import cached
from core.study.study import Study
from core.study.transactions import ItemsetQuery, Transactions
from pages.views.rules import controls
from pages.views.rules.results import describe_min_support, render_budget_warning
from pages.widgets.bound_widgets import bind_widget, create_edit, render_setting
from pages.widgets.downloads import render_download_button
from pages.widgets.text import render_heading, render_note

MAX_LISTED_CANDIDATES = 200
MAX_LATTICE_ITEMS = 5

_STATUSES = {
    "all": list(CandidateStatus),
    "pruned": [CandidateStatus.PRUNED],
    "infrequent": [CandidateStatus.INFREQUENT],
    "frequent": [CandidateStatus.FREQUENT],
}


def render_level(study: Study) -> str:
    """Draw the candidates of the selected level of the search on `study`, and the totals of all levels."""
    mining = RuleMining(study)
    result = _load_itemsets(mining)
    if not result.levels:
        return _describe_search(mining)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        common: dict[str, Any] = {"required": True, "label_visibility": "collapsed"}
        lengths: dict[str, Any] = {
            "options": [level.length for level in result.levels],
            "format_func": "k = {}".format,
        }
        length = render_setting(st.segmented_control, "Level", page_settings.RULES_LEVEL, **lengths, **common)
        statuses = _STATUSES[
            render_setting(st.segmented_control, "Status", page_settings.RULES_STATUS, **common)
        ]
    level = result.levels[length - 1]
    render_note(f"{_describe_level(level)} {describe_min_support(mining)}")

    rows = np.flatnonzero(np.isin(level.examples.statuses, statuses))[:MAX_LISTED_CANDIDATES]
    st.html(build_candidate_table(result, level.examples[rows]))
    if (total := level.status_counts[statuses].sum()) > len(rows):
        render_note(f"The first {len(rows):,} of {total:,}.")
    render_heading("Every level")
    st.html(build_level_table(result, length))
    render_download_button("Download the frequent itemsets", "itemsets.csv", lambda: export_itemsets(result))
    return _describe_search(mining)


def render_lattice(study: Study) -> str:
    """Draw the itemset lattice of the selected items of `study`."""
    mining = RuleMining(study)
    result, items = _load_itemsets(mining), _select_lattice_items(mining)
    st.html(build_lattice_legend(result.baskets.get_names(items)))
    st.html(_build_lattice_image(mining.transactions, mining.build_itemset_query(), items))
    render_note(
        f"{describe_min_support(mining)} A thick line joins a pruned candidate to its infrequent subset."
    )
    return _describe_search(mining)


def render_lattice_controls(mining: RuleMining) -> None:
    """Draw the lattice's side column, with the settings of `mining`."""
    setting = page_settings.RULES_LATTICE_ITEMS
    names = mining.find_itemsets().baskets.get_names(_select_lattice_items(mining))
    bind_widget(
        st.multiselect,
        "Items to draw",
        f"view.{setting.key}",
        names,
        create_edit(setting),
        setting.key,
        options=controls.list_menu_items(mining, names),
        max_selections=MAX_LATTICE_ITEMS,
        wrap=True,
    )
    controls.render_itemset_controls(mining)


def _load_itemsets(mining: RuleMining) -> AprioriResult:
    """Return the frequent itemsets, and draw a warning if their search exceeded its budget."""
    result = mining.find_itemsets()
    render_budget_warning(result.exceeded_limit, len(result.levels), "frequent itemset")
    return result


def _select_lattice_items(mining: RuleMining) -> list[int]:
    names = mining.study.setup.get_setting(page_settings.RULES_LATTICE_ITEMS)
    return mining.select_lattice_items(names, MAX_LATTICE_ITEMS)


def _describe_search(mining: RuleMining) -> str:
    levels, algorithm = (
        mining.find_itemsets().levels,
        "MS-Apriori" if mining.settings["use_ms_apriori"] else "Apriori",
    )
    n_frequent, n_infrequent, n_pruned = (
        sum(level.status_counts[status] for level in levels) for status in CandidateStatus
    )
    return (
        f"{algorithm} finds {format_count(n_frequent, 'frequent itemset')}: it counts the support of "
        f"{format_count(n_frequent + n_infrequent, 'candidate')}, and prunes {n_pruned:,}."
    )


def _describe_level(level: Level) -> str:
    n_frequent, _, n_pruned = level.status_counts
    if level.length == 1:
        return f"Count the support of {format_count(level.n_candidates, 'item')}. Frequent: {n_frequent:,}."
    parents = (
        "pairs of items"
        if level.length == 2
        else f"frequent {level.length - 1}-itemsets that differ only in their last item"
    )
    return (
        f"Join {parents}: {format_count(level.n_candidates, 'candidate')}. "
        f"Pruned: {n_pruned:,}. Frequent: {n_frequent:,}."
    )


@cached
def _build_lattice_image(transactions: Transactions, query: ItemsetQuery, items: list[int]) -> Html:
    nodes = build_lattice(transactions.find_itemsets(query), items)
    return build_image(build_lattice_graph(nodes), describe_lattice(nodes))
