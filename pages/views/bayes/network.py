"""The effect of the independence assumption: the same estimator with and without edges."""

from functools import partial

import streamlit as st

from core.figures.bayes.cells import format_posterior
from core.figures.bayes.descriptions import describe_prediction
from core.figures.bayes.network import MAX_CLASS_EDGES, MAX_EDGES, render_network
from core.figures.inflation import format_weka_score
from core.figures.markup import Html, row, table
from core.formatting import format_count, format_number, format_percent, truncate
from core.models.bayes.bayes_net import LINK_SCORE, SMOOTHING
from core.setup import ModelSetup, page_settings
from core.study.cache import cached
from core.study.evaluator import fit_model, get_cross_validation_key
from core.study.independence import evaluate_independence, list_compared_models
from core.study.study import Study
from pages.views.bayes import calculation
from pages.views.bayes.common import get_explanation
from pages.widgets import page_shell
from pages.widgets.bound_widgets import (
    render_model_control,
    render_parameter,
    render_settings_menu,
)
from pages.widgets.jobs import run_job
from pages.widgets.model_jobs import run_fit
from pages.widgets.text import render_heading, render_note


def describe_result(study: Study) -> str:
    """Return the strongest dependency between the attributes of `study`."""
    fitted = run_fit(study, list_compared_models(study.setup)[0], "The network")
    if not fitted.links_:
        return "With one attribute there are no dependencies, so the network is Naive Bayes."
    link = max(fitted.links_, key=lambda link: link.gain)
    pair = f"{truncate(link.parent)} and {truncate(link.child)}"
    if link.gain <= 0:
        return "No edge between attributes improves the network's score, though a tree must have edges."
    return f"Naive Bayes assumes {pair} independent; their edge is the network's strongest."


def render_section(study: Study) -> None:
    """Draw the network of `study`, and its accuracy against that of Naive Bayes."""
    network = list_compared_models(study.setup)[0]
    links, columns = fit_model(study, network).links_, study.encoded_dataset.table.columns
    st.html(_draw_network(study, network))
    render_note(
        "An edge makes one attribute depend on another; thicker is stronger.",
        f" These are the strongest {MAX_EDGES} of {len(links):,}." if len(links) > MAX_EDGES else "",
        f" Every attribute also depends on {truncate(study.target_name)}",
        " (dashed)." if len(columns) <= MAX_CLASS_EDGES else " (not drawn).",
    )
    with page_shell.catch_input_errors("network"):
        _render_independence_test(study, network)
    if render_parameter(page_settings.BAYES_NETWORK_CALCULATION):
        explanation = get_explanation(study, network)
        render_heading(describe_prediction(explanation, study.target_name, "The network"))
        calculation.render_calculation(study, explanation)

    def render_controls() -> None:
        for parameter in SMOOTHING, LINK_SCORE:
            render_model_control(network, parameter)

    render_settings_menu("network settings", render_controls, "The network's settings")


def _render_independence_test(study: Study, network: ModelSetup) -> None:
    names = "Bayesian network (TAN)", "The same, without its edges", "Naive Bayes, as set here"
    models = dict(zip(names, list_compared_models(study.setup), strict=True))
    key = tuple(get_cross_validation_key(study, model) for model in models.values())
    test = run_job("Cross-validation", key, partial(evaluate_independence, study))
    results = test.results
    label = get_explanation(study, network).ranked[0]
    rows = [
        row(
            name,
            format_posterior(get_explanation(study, model), label),
            f"{result.n_correct:,} of {result.n_rows:,} ({format_percent(result.accuracy)})"
            + (f"; Weka: {format_weka_score(result)}" if result.weka_result else ""),
            format_number(result.root_mean_squared_error, 3),
        )
        for (name, model), result in zip(models.items(), results, strict=True)
    ]
    posterior_heading = f"Posterior of {truncate(study.classes[label], 16)}"
    st.html(table(["", posterior_heading, "Cross-validated accuracy", "RMSE"], rows))
    if results[0].weka_result:
        render_note(
            "Duplicate instances share a fold here. Weka's folds split them, which inflates its scores."
        )
    if gained_count := test.gained_count:
        significance = "significant" if test.is_significant else "not significant"
        effect = "costs" if gained_count > 0 else "gains"
        predictions = format_count(abs(gained_count), "correct prediction")
        render_note(f"Here, assuming independence {effect} {predictions}, which is {significance}.")
    else:
        render_note("Here, assuming independence leaves the cross-validated accuracy unchanged.")


@cached
def _draw_network(study: Study, network: ModelSetup) -> Html:
    names = [column.name for column in study.encoded_dataset.table.columns]
    return render_network(study.target_name, names, fit_model(study, network).links_)
