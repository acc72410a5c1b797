"""The decision list: as a table, for one instance, and as Weka's text."""

import streamlit as st

from core.association.cba import CBA
from core.association.genetic import GeneticRules
from core.covering.prism import Prism
from core.figures.rule_learners.listing import build_decision_list, build_trace, describe_list
from core.figures.rules.charts import plot_fitness
from core.figures.what_if.predictions import describe_prediction
from core.formatting import format_count
from core.setup import ModelSetup
from core.study.instance import get_instance
from core.study.rule_learners import get_decision_list, list_covering_steps, trace_instance
from core.study.study import Study
from pages.widgets.chart import render_chart
from pages.widgets.downloads import render_download_button
from pages.widgets.model_text import render_model_text
from pages.widgets.text import render_note


def format_headline(study: Study, model: ModelSetup) -> str:
    """Return the size and the training accuracy of the list of `model` on `study`."""
    steps = list_covering_steps(study, model)
    return describe_list(model.title, get_decision_list(study, model), steps, study.target_name)


def render_list(study: Study, model: ModelSetup) -> str:
    """Draw the rules of `model`, fitted on all of `study`, and return the headline."""
    fitted = get_decision_list(study, model)
    st.html(build_decision_list(list_covering_steps(study, model), study.target_name))
    render_note(
        "The first rule that covers an instance classifies it. Counts are on the training set.",
        " A missing value satisfies no condition. Weka's Prism has no default rule."
        * isinstance(fitted, Prism),
    )
    if isinstance(fitted, GeneticRules):
        render_chart(plot_fitness(fitted.fitness_), "fitness", "The best and the mean fitness, by generation")
    elif isinstance(fitted, CBA) and fitted.exceeded_limit_:
        limit = format_count(fitted.max_conditions_, "condition")
        st.info(f"Longer rules would exceed the budget, so these have at most {limit}.")
    render_download_button("Download the list", "rules.txt", fitted.to_text)
    return format_headline(study, model)


def render_prediction(study: Study, model: ModelSetup) -> str:
    """Draw the rules of `model` that the instance of `study` meets, and return the headline."""
    instance = get_instance(study)
    trace = trace_instance(study, model, instance)
    st.html(build_trace(trace, instance, study.classes, study.target_name))
    if len(trace.firing) > 1:
        predictor = "The list"
        render_note(
            "A missing value passes a condition in proportion to the training instances that did. The rest "
            "of the instance goes on down the list, and each rule counts by its share."
        )
    else:
        match = trace.firing[0]
        predictor = f"Rule {match.index + 1:,}" if match.rule.conditions else "The default rule"
        render_note("The first rule that covers the instance classifies it. Later rules are not tested.")
    return describe_prediction(predictor, study.target_name, study.classes, trace.proba)


def render_text(study: Study, model: ModelSetup) -> str:
    """Draw `model`, fitted on `study`, in Weka's text format, and return the headline."""
    render_model_text(study, model)
    render_download_button("Text", "rules.txt", get_decision_list(study, model).to_text)
    return format_headline(study, model)
