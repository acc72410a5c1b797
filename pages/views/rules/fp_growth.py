"""FP-growth step by step: each transaction is inserted into the tree, and then each item is mined."""

from dataclasses import replace

import streamlit as st

from core.association.fp_tree import FPGrowthExample, Path
from core.figures.markup import Html
from core.figures.rules.fp_growth import (
    build_header_table,
    build_path_table,
    build_pattern_base_table,
    describe_insertion,
    format_counts,
    format_path,
)
from core.figures.rules.graphs import build_fp_tree_graph, build_image
from core.formatting import format_count, truncate
from core.parameters import Number
from core.setup.page_settings import RULES_FP_STEP
from core.study.association import RuleMining
from core.study.cache import cached
from core.study.study import Study
from core.study.transactions import Transactions
from pages.widgets.bound_widgets import create_edit, render_parameter_control
from pages.widgets.text import render_note

_STEP = Number(
    name="step",
    label="Step",
    help="First each transaction is inserted. Then each item is mined, from the least frequent.",
    default=1,
    low=1,
    high=1_000,
    is_integer=True,
)


def render_tree(study: Study) -> str:
    """Draw the selected step of FP-growth on the first transactions of `study`, and return the headline."""
    mining = RuleMining(study)
    example, itemsets, matches_apriori = _run_example(mining.transactions, mining.support)
    if not example.item_names:
        return "No item is frequent in the first transactions, so the FP-tree is empty. Lower the support."
    path_count, item_count, noun = len(example.paths), len(example.item_names), mining.noun
    step_count = path_count + item_count
    step = min(study.setup.get_setting(RULES_FP_STEP) or path_count, step_count)
    parameter = replace(_STEP, slider_values=tuple(range(1, step_count + 1)))
    key = RULES_FP_STEP.key
    render_parameter_control(parameter, f"view.{key}", step, create_edit(RULES_FP_STEP), key)

    if step <= path_count:
        item, sentence = None, describe_insertion(example, step - 1, noun)
        details = build_path_table(example, step, noun)
    else:
        item = step_count - step
        sentence = (
            f"The paths above the nodes of {format_path([item])} ({truncate(example.item_names[item])}) "
            "are its conditional pattern base: "
            f"{format_counts(example.build_tree().list_pattern_base(item))}."
        )
        details = build_pattern_base_table(example, itemsets, item)
    render_note(sentence, " ", _describe_scope(example, mining))
    header_column, tree_column = st.columns([1, 1.15])
    header_column.html(build_header_table(example, example.build_tree(step)))
    tree_column.html(_build_tree_image(mining.transactions, mining.support, step, item))
    st.html(details)
    comparison = "the same as Apriori's" if matches_apriori else "which differ from Apriori's"
    return (
        f"An FP-tree of {format_count(len(example.build_tree().counts), 'node')} gives "
        f"{format_count(len(itemsets), 'frequent itemset')}, {comparison}."
    )


def _describe_scope(example: FPGrowthExample, mining: RuleMining) -> str:
    limits = []
    if len(example.paths) < len(mining.baskets):
        limits.append(f"the first {format_count(len(example.paths), mining.noun)}")
    if len(example.item_names) < example.frequent_item_count:
        limits.append(f"the {len(example.item_names)} most frequent items")
    scope = f" The tree and the comparison use {' and '.join(limits)}." if limits else ""
    return f"The minimum support count is {example.min_count}.{scope}"


@cached
def _run_example(
    transactions: Transactions, min_support: float
) -> tuple[FPGrowthExample, dict[Path, int], bool]:
    """Return the example, its itemsets, and whether Apriori finds the same."""
    example = FPGrowthExample.from_baskets(transactions.baskets, min_support)
    itemsets = example.find_itemsets()
    return example, itemsets, not itemsets or itemsets == example.find_apriori_itemsets()


@cached
def _build_tree_image(transactions: Transactions, min_support: float, step: int, item: int | None) -> Html:
    example = _run_example(transactions, min_support)[0]
    tree, path = example.build_tree(step), example.paths[step - 1] if item is None else ()
    nodes = ", ".join(f"{format_path(prefix)} {count}" for prefix, count in tree.counts.items())
    return build_image(build_fp_tree_graph(tree, path, item), f"The FP-tree's paths and counts: {nodes}.")
