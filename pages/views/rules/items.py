"""The transactions themselves: their most frequent items, and the first few of them."""

import streamlit as st

from core.figures.markup import row, table
from core.figures.rules.listing import build_item_table
from core.formatting import format_count, format_number, truncate
from core.study.association import RuleMining
from core.study.study import Study

MAX_ITEMS = 200
MAX_BASKETS = 20


def render_section(study: Study) -> str:
    """Draw the tables of `study`, and return the headline."""
    render_tables(study)
    return describe_transactions(study)


def describe_transactions(study: Study) -> str:
    """Return a sentence with the numbers of transactions and items in `study`."""
    mining = RuleMining(study)
    baskets, noun = mining.baskets, mining.noun
    size = f"{format_count(len(baskets), noun)} and {format_count(len(baskets.items), 'item')}"
    mean_size = format_number(baskets.sizes.mean(), 2)
    return f"{truncate(study.source.title, 40)} has {size}, with {mean_size} in an average {noun}."


def render_tables(study: Study) -> None:
    """Draw the most frequent items of `study`, beside its first transactions."""
    mining = RuleMining(study)
    baskets = mining.baskets
    item_column, basket_column = st.columns([1.15, 1], gap="medium")
    item_column.html(build_item_table(baskets, mining.noun, MAX_ITEMS))
    indices = range(min(len(baskets), MAX_BASKETS))
    rows = (row(index + 1, truncate("; ".join(baskets.get_basket(index)), 200)) for index in indices)
    basket_column.html(table(["", f"The first {mining.noun}s"], rows, ".gm-left.gm-wrap.gm-baskets"))
