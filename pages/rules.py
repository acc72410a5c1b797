"""Association rules: the rules, and the search for them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import streamlit as st

from core.errors import InputError
from core.study.association import RuleMining
from core.study.study import Study
from pages.views.rules import controls, fp_growth, items, ms_apriori, results, steps
from pages.widgets import diagnostics, page_shell, session
from pages.widgets.jobs import run_job
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_page_headline


@dataclass(frozen=True)
class RuleSection(Section[Study]):
    """A section with its own side column, which `render_controls` draws."""

    render_controls: Callable[[RuleMining], None]


SECTIONS = (
    RuleSection("rules", "List", results.render_list, controls.render_rule_controls, group="Rules"),
    RuleSection("plot", "Plot", results.render_plot, controls.render_rule_controls, group="Rules"),
    RuleSection("graph", "Graph", results.render_graph, controls.render_rule_controls, group="Rules"),
    RuleSection(
        "steps", "Levels", steps.render_level, controls.render_itemset_controls, group="Step by step"
    ),
    RuleSection(
        "lattice", "Lattice", steps.render_lattice, steps.render_lattice_controls, group="Step by step"
    ),
    RuleSection(
        "fp_growth",
        "FP-growth",
        fp_growth.render_tree,
        controls.render_itemset_controls,
        group="Step by step",
    ),
    RuleSection("ms_apriori", "MS-Apriori", ms_apriori.render_rare_rules, ms_apriori.render_controls),
    RuleSection("items", "Items", items.render_section, controls.render_encoding_controls),
)
PAGE = Page("rules", SECTIONS)

PAGE.activate()
study = session.get_study()

# The headline's height varies, so it is beside the sliders: above them, it would move them during a drag.
main_column, side_column = st.columns([3.3, 1], gap="medium")
with main_column:
    headline_container, summary_container = st.container(), st.container()
    controls.render_layout_suggestion(study)
    section = PAGE.select_section()
assert isinstance(section, RuleSection)
with summary_container:
    diagnostics.show_summary(study, has_score=False)

with main_column, page_shell.catch_input_errors():
    if sentence := run_job("Finding rules", repr(study.setup), partial(section.render, study)):
        with headline_container:
            render_page_headline(sentence)
with side_column, suppress(InputError):  # the main column shows the same error
    section.render_controls(RuleMining(study))
