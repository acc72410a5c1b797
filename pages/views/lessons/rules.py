"""The views and settings of the Association rules page that a lesson can use."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.association.thresholds import Proportion
from core.figures.rules.listing import build_item_table, build_rule_list, format_sides
from core.formatting import format_percent
from core.lessons.baskets import parse_rule
from core.lessons.schema import resolve_name
from core.lessons.settings import Family, Setting, create_choice, wrap_page_setting
from core.setup import Setup, page_settings
from core.setup.association import PARAMETERS
from core.study.association import RuleMining
from core.study.study import Study
from pages.views.lessons.view import View
from pages.views.rules import controls, items, ms_apriori, results, steps
from pages.widgets.text import render_note

MAX_LISTED = 12  # items or rules
MAX_RARE_RULES = 8

_FIELDS = {  # the name after "rules." in a lesson file, and the field of AssociationSetup
    "support": "min_support",
    "confidence": "min_confidence",
    "lift": "min_lift",
    "length": "max_length",
    "scale": "scale",
    "floor": "lowest_support",
    "bins": "bins",
    "absent": "zero_is_absent",
    "each": "use_ms_apriori",
    "weka": "round_like_weka",
    "target": "class_rules_only",
    "hide": "hide_redundant",
    "side": "filter_side",
    "order": "sort_by",
}


def _render_items(study: Study) -> str:
    mining = RuleMining(study)
    st.html(build_item_table(mining.baskets, mining.noun, MAX_LISTED))
    return items.describe_transactions(study)


def _render_rules(study: Study) -> str:
    mining = RuleMining(study)
    if len(rules := results.load_rules(mining)):
        st.html(build_rule_list(rules[:MAX_LISTED], mining.noun))
        render_note(
            f"Sorted by {mining.settings['sort_by']}. Click a rule for its calculation. ",
            results.describe_min_support(mining),
        )
    return results.describe_result(mining)


def _render_rule(study: Study) -> str:
    rule = parse_rule(study, *(_get_side_setting(study, side).parameter.default for side in ("if", "then")))
    st.html(build_rule_list(rule, RuleMining(study).noun, is_open=True))
    measures = f"a confidence of {format_percent(rule.confidence[0])} and a lift of {rule.lift[0]:,.2f}"
    return f"{' → '.join(format_sides(rule, 0))} has {measures}."


def _get_mining_setting(study: Study, name: str) -> Setting:
    field = _FIELDS[resolve_name(name, _FIELDS, "setting of rules")]
    parameter = replace(PARAMETERS[field], default=RuleMining(study).get_value(field))
    return Setting(parameter, controls.create_edit(field), isinstance(parameter, Proportion))


def _get_side_setting(study: Study, side: str) -> Setting:
    mining = RuleMining(study)
    names = mining.transactions.list_frequent_items(len(mining.baskets.items))
    if resolve_name(side, ["if", "then"], "side of a rule") == "then":
        return wrap_page_setting(study, page_settings.LESSON_CONSEQUENT, create_choice("Consequent", names))

    def set_antecedent(setup: Setup, item: str) -> Setup:
        """The full page has no section for a single rule, so it lists all those with this antecedent."""
        return setup.with_association(
            filter_items=(item,),
            filter_side="left",
            max_length=2,
            min_support=0,
            min_confidence=0,
            sort_by="support",
        )

    antecedent = (mining.settings["filter_items"] or names[:2])[-1]
    return Setting(replace(create_choice("Antecedent", names), default=antecedent), set_antecedent)


VIEWS = {
    name: View(render, "rules", section_id, takes_baskets=True)
    for name, render, section_id in (
        ("items", _render_items, "items"),
        ("rules", _render_rules, "rules"),
        ("rule", _render_rule, "rules"),
        ("lattice", steps.render_lattice, "lattice"),
        ("rare items", partial(ms_apriori.render_rare_rules, max_rules=MAX_RARE_RULES), "ms_apriori"),
    )
}
SETTINGS: dict[str, Family] = {"rules": _get_mining_setting, "rule": _get_side_setting}
