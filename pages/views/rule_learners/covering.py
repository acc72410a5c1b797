"""Covering, one rule at a time."""

from functools import partial

import streamlit as st

from core.covering.derivation import Derivation
from core.covering.jrip import JRip
from core.figures.rule_learners.covering import build_coverage, build_rule, describe_step
from core.figures.rule_learners.derivation import (
    build_attribute_errors,
    build_derivation,
    describe_derivation,
)
from core.models.baselines.one_r_list import OneRList
from core.setup import ModelSetup
from core.setup.rule_learner_settings import RULE_NUMBER
from core.study.cache import get_cache_key
from core.study.rule_learners import explain_rule, get_decision_list, list_covering_steps
from core.study.study import Study
from pages.widgets.bound_widgets import create_edit, render_parameter_control
from pages.widgets.jobs import run_job
from pages.widgets.text import render_note
from pages.widgets.tree_viewer import TreeViewSpec, render_tree_viewer

MAX_SLIDER_RULES = 1_000  # a longer list gets a number input
TREE_HEIGHT = 285
_ORIGINS = {
    "RuleSet": "The rules are paths of the source tree, without the conditions that do not lower the error.",
    "CBA": "The rules are class association rules, ranked by confidence, support and length.",
    "GeneticRules": "The genetic algorithm evolves whole lists, so no score chose a single condition.",
}


def render_step(study: Study, model: ModelSetup) -> str:
    """Draw what the selected rule of `model` covers in `study`, and its origin. Return the headline."""
    fitted, steps = get_decision_list(study, model), list_covering_steps(study, model)
    index = _select_rule(study, len(steps))
    st.html(build_rule(steps[index], index))
    st.html(build_coverage(steps[index], fitted.class_weights_, study.classes))
    arguments = study, model, index
    detail = run_job(
        "Calculation", get_cache_key(explain_rule, *arguments), partial(explain_rule, *arguments)
    )
    if isinstance(detail, Derivation):
        st.html(build_derivation(detail, isinstance(fitted, JRip)))
        render_note(describe_derivation(detail, isinstance(fitted, JRip)))
    elif detail is not None and detail.tree is not None and detail.leaf is not None:
        view_spec = TreeViewSpec(
            detail.tree, (model.cache_key, "partial", index), required_nodes=(detail.leaf,), focus=detail.leaf
        )
        render_tree_viewer(study, view_spec, "partial-tree", TREE_HEIGHT)
        render_note("The partial tree on the instances that were left. The outlined leaf is the rule.")
    elif isinstance(fitted, OneRList):
        st.html(build_attribute_errors(fitted.source_))
    else:
        render_note(_ORIGINS.get(model.kind, "The default rule takes what no other rule covers."))
    return describe_step(steps[index], index)


def _select_rule(study: Study, rule_count: int) -> int:
    """Draw the control for one of `rule_count` rules, and return the index that `study` selects."""
    number = min(study.setup.get_setting(RULE_NUMBER), rule_count)
    if rule_count > 1:
        numbers = tuple(range(1, rule_count + 1)) if rule_count <= MAX_SLIDER_RULES else ()
        parameter = RULE_NUMBER.with_parameter(high=rule_count, slider_values=numbers).parameter
        render_parameter_control(
            parameter, "covering rule", number, create_edit(RULE_NUMBER), RULE_NUMBER.key
        )
    return number - 1
