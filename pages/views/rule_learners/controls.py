"""The menu of the learners, beside every section."""

import streamlit as st

from core.setup import ModelSetup
from core.setup.rule_learner_settings import LEARNER
from core.study.rule_learners import LEARNER_KINDS
from pages.widgets.bound_widgets import render_setting


def select_learner() -> None:
    """Draw the menu of the rule learners."""
    labels = {kind: ModelSetup(kind).spec.menu_label for kind in LEARNER_KINDS}
    render_setting(st.selectbox, "Rule learner", LEARNER, options=list(labels), format_func=labels.get)
