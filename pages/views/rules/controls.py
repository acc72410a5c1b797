"""The controls of the Association rules page, which edit `Setup.association`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import streamlit as st

from core.association.basket_files import could_be_baskets, could_be_table, find_pair_columns
from core.parameters import Number
from core.setup import Setup
from core.setup.association import PARAMETERS
from core.study.association import RuleMining, has_binary_columns
from core.study.cache import cached
from core.study.study import Study
from pages.widgets import file_upload, live_control
from pages.widgets.bound_widgets import Edit, bind_widget, render_parameter_control, render_settings_menu
from pages.widgets.text import render_note

MAX_MENU_ITEMS = 2_000


def render_parameters(mining: RuleMining, *names: str) -> None:
    """Draw a widget for each of the fields `names` of AssociationSetup, with its value in `mining`."""
    for name in names:
        parameter, value, key = PARAMETERS[name], mining.get_value(name), f"association.{name}"
        if isinstance(parameter, Number):
            options = {
                "options": sorted({*parameter.slider_values, value}),
                "format_func": parameter.format_value,
            }
            edit = create_edit(name)
            bind_widget(
                st.select_slider,
                parameter.label,
                key,
                value,
                edit,
                value=value,
                help=parameter.help,
                **options,
            )
        else:
            render_parameter_control(parameter, key, value, create_edit(name))


def render_rule_controls(mining: RuleMining) -> None:
    """Draw the side column of the sections that show the rules of `mining`."""
    render_parameters(mining, "find_best")
    if mining.settings["find_best"]:
        render_parameters(mining, "rule_count", "metric", "min_metric")
    else:
        render_parameters(mining, _get_support_name(mining), "min_confidence", "min_lift")
    render_filters(mining)
    render_more_settings(mining, "max_length")


def render_itemset_controls(mining: RuleMining) -> None:
    """Draw the side column of the sections that show the itemsets of `mining`."""
    if mining.settings["find_best"]:
        render_parameters(mining, "find_best", "rule_count", "min_metric")
    else:
        render_parameters(mining, _get_support_name(mining), "max_length")
    render_more_settings(mining)


def render_filters(mining: RuleMining) -> None:
    """Draw the filters of `mining`. The two switches can be on by default, so they are outside the menu."""

    def render_menu() -> None:
        parameter, items = PARAMETERS["filter_items"], list(mining.settings["filter_items"])
        key, options = "association.filter_items", list_menu_items(mining, items)
        bind_widget(st.multiselect, parameter.label, key, items, create_edit(parameter.name), options=options)
        if PARAMETERS["filter_side"].is_active(mining.settings):
            render_parameters(mining, "filter_side")
        if not mining.settings["find_best"]:
            render_parameters(mining, "sort_by")

    if mining.has_class:
        render_parameters(mining, "class_rules_only")
    if not mining.settings["find_best"]:
        render_parameters(mining, "hide_redundant")
    render_settings_menu("rules.filters", render_menu, "Filter and sort")


def render_more_settings(mining: RuleMining, *names: str) -> None:
    """Draw the menu of the less common settings of `mining`, starting with the fields `names`."""

    def render_menu() -> None:
        if mining.settings["find_best"]:
            render_parameters(
                mining, "lower_support", "upper_support", "support_step", "max_items", "rounds_up"
            )
        else:
            render_parameters(mining, *names)
            min_support, edit = mining.settings["min_support"], create_edit("min_support")
            render_percent_input("Exact minimum support, %", "association.exact_support", min_support, edit)
            render_parameters(mining, "round_like_weka", "use_ms_apriori")
        render_encoding_controls(mining)

    render_settings_menu("rules.settings", render_menu)
    source = mining.study.source
    if source.file and not source.holds_baskets and find_pair_columns(source.table):
        render_note("If each row is one item of a transaction, choose pairs under More settings.")


def render_encoding_controls(mining: RuleMining) -> None:
    """Draw the settings that turn the table of `mining` into transactions."""
    study = mining.study
    if not study.source.holds_baskets:
        render_parameters(mining, "bins", *(["zero_is_absent"] if has_binary_columns(study) else []))
        render_parameters(mining, "first_is_absent")
        file_upload.render_layout_controls(study.source)


def render_layout_suggestion(study: Study) -> None:
    """Offer the other layout, if the file of `study` can be read both as a table and as one basket a line."""
    source = study.source
    file, reading = source.file, source.reading
    if file is None or reading is None or source.unedited or file.layout == "pairs":
        return
    if not _is_layout_ambiguous(study):
        return
    if source.holds_baskets:
        sentence, action = (
            "Each line was read as a transaction, but the lines could be rows.",
            "Read as a table",
        )
    else:
        sentence, action = (
            "The file was read as a table, but its rows could be transactions.",
            "Read as transactions",
        )
    options = replace(file.options, header_row=reading.options.header_row)
    alternative = replace(file, layout="table" if source.holds_baskets else "lines", options=options)
    with st.container(horizontal=True, vertical_alignment="center"):
        render_note(sentence)
        st.button(action, on_click=file_upload.reread_file, args=(alternative,))


def render_percent_input(label: str, key: str, fraction: float | None, edit: Edit, **options: Any) -> None:
    """Draw `fraction` as a percentage. `edit` gets a fraction, rounded so that 0.7% is exactly 0.007."""

    def edit_percent(setup: Setup, percent: float | None) -> Setup:
        return edit(setup, None if percent is None else round(percent / 100, 12))

    percent = None if fraction is None else round(100.0 * fraction, 10)
    limits = {"min_value": 0.0, "max_value": 100.0, "step": 1.0, "format": "%g", "value": None}
    bind_widget(st.number_input, label, key, percent, edit_percent, **limits, **options)


def list_menu_items(mining: RuleMining, selected: Iterable[str] = ()) -> list[str]:
    """Return the most frequent items of `mining` and the `selected` ones, in alphabetical order."""
    items = {*mining.transactions.list_frequent_items(MAX_MENU_ITEMS), *selected}
    return sorted(items, key=lambda item: (item.casefold(), item))


def create_edit(name: str) -> Edit:
    """Return the edit that sets the field `name` of `Setup.association`."""
    return lambda setup, value: setup.with_association(**{name: value})


def is_dragging() -> bool:
    """Return whether any of the page's sliders is being dragged."""
    return any(live_control.is_dragging(f"association.{name}") for name in PARAMETERS)


def _get_support_name(mining: RuleMining) -> str:
    return "lowest_support" if mining.settings["use_ms_apriori"] else "min_support"


@cached
def _is_layout_ambiguous(study: Study) -> bool:
    source = study.source
    return could_be_table(source.table) if source.holds_baskets else could_be_baskets(source.table)
