"""The overfitting curve of a rule learner, and the tree that a C4.5 rule set comes from."""

from functools import partial

import streamlit as st

from core.figures.markup import build_class_legend
from core.figures.trees.summaries import plot_overfitting
from core.formatting import format_count, truncate
from core.setup import ModelSetup, page_settings
from core.study.evaluator import get_cross_validation_key
from core.study.rule_learners import get_decision_list
from core.study.study import Study
from core.study.tree_analysis import compute_overfitting_curve
from core.trees.rule_set import RuleSet
from pages.views.rule_learners.rule_list import format_headline
from pages.widgets import session, site_map
from pages.widgets.chart import render_chart
from pages.widgets.jobs import JobCancelled, run_job
from pages.widgets.model_score import estimate_cross_validation_seconds
from pages.widgets.text import render_note
from pages.widgets.tree_viewer import TreeViewSpec, render_tree_viewer

TREE_HEIGHT = 400
MAX_LEGEND_CLASSES = 6


def render_overfitting(study: Study, model: ModelSetup) -> str:
    """Draw the accuracy of `model` on `study` against its number of rules, and return the headline."""
    sweep = model.spec.estimator.sweep
    try:
        curve = run_job(
            "Lists of every size",
            ("overfitting", get_cross_validation_key(study, model)),
            partial(compute_overfitting_curve, study, model),
            len(sweep.values) * estimate_cross_validation_seconds(study, model),
        )
    except JobCancelled:
        return format_headline(study, model)
    render_chart(
        plot_overfitting(curve.points, curve.current, model.kind, False, "rules"),
        "overfitting",
        "Training and cross-validated accuracy against the number of rules",
    )
    render_note(
        f"Each point is one value of “{sweep.parameter.label}”. Where the lines diverge, the list overfits.",
        " Duplicate instances share a fold, since Weka's folds would reward memorising them."
        * curve.is_grouped,
    )
    return f"Cross-validated accuracy is highest with {format_count(curve.best.n_leaves, 'rule')}."


def render_source_tree(study: Study, model: ModelSetup) -> str:
    """Draw the tree that the rule set `model` simplifies on `study`, and return the headline."""
    fitted = get_decision_list(study, model)
    assert isinstance(fitted, RuleSet)
    render_tree_viewer(study, TreeViewSpec(fitted.source_.tree_, model.cache_key), "source-tree", TREE_HEIGHT)
    st.html(build_class_legend(study.classes, f"{truncate(study.target_name)}:", MAX_LEGEND_CLASSES))
    if st.button("Open this tree on Trees", help="For its calculation, its steps and attribute importance."):
        tree_model = ModelSetup("J48").with_settings(**dict(model.settings))
        session.set_setup(
            study.setup.with_model(tree_model).with_setting(page_settings.TREE_ALGORITHM, "J48")
        )
        st.switch_page(site_map.get_page("trees"))
    return format_headline(study, model)
