"""k-nearest neighbours: the vote, one distance term by term, and the effect of k."""

from itertools import pairwise

import numpy as np
import streamlit as st

from core.errors import InputError
from core.figures.markup import build_class_legend
from core.figures.neighbours.neighbourhood import describe_neighbourhood, plot_neighbourhood
from core.figures.neighbours.parameter_sweeps import plot_k_sweep
from core.figures.neighbours.rows import describe_vote_totals, render_distance_terms, render_knn_neighbours
from core.figures.what_if.predictions import (
    describe_prediction,
    describe_tie,
    get_predicted_label,
    render_probability_bar,
)
from core.formatting import format_list, format_number, truncate
from core.models.neighbours.knn import K, Vote
from core.setup import ModelSetup, page_settings
from core.study.cache import cached
from core.study.instance import Instance, get_row_values
from core.study.study import Study
from core.what_if.parameter_sweeps import predict_proba_by_k
from pages.views.neighbours import controls
from pages.widgets.bound_widgets import (
    render_setting,
    resolve_option,
)
from pages.widgets.chart import render_chart
from pages.widgets.text import render_note

MIN_LISTED_NEIGHBOURS = 7  # rows at least; runners-up make up the number
MAX_LISTED_VOTERS = 50
MIN_PLOTTED_NEIGHBOURS = 40  # so the plot keeps its scale while a small k changes
MAX_MENU_NEIGHBOURS = 20
MAX_LEGEND_CLASSES = 7
_WEIGHT_FORMULAS = {"inverse": "1 / (d + 0.001)", "similarity": "1 − d"}


def render_neighbours(study: Study, query: Instance) -> str:
    """Draw the nearest neighbours of `query` and their vote."""
    model, explanation = study.setup.model("KNN"), _explain(study, query)
    k = model.value("k")
    rows = [
        get_row_values(study.encoded_dataset.table, row)
        for row in explanation.rows[: _count_listed(explanation, MAX_LISTED_VOTERS)]
    ]
    plot_column, vote_column = st.columns([1, 1.1], vertical_alignment="center")
    with plot_column:
        render_chart(
            plot_neighbourhood(explanation),
            "neighbourhood",
            f"The query's neighbours, of which {explanation.n_voters:,} vote",
        )
    with vote_column:
        st.html(render_probability_bar(explanation.classes, explanation.proba))
        st.html(build_class_legend(explanation.classes, max_classes=MAX_LEGEND_CLASSES))
        render_note(describe_vote_totals(explanation))
        render_note(describe_neighbourhood(explanation))
    st.html(render_knn_neighbours(explanation, query.values, rows))
    remarks = ["Δ is the difference in one attribute."]
    if explanation.n_voters > k:
        remarks.append(f"{explanation.n_voters:,} neighbours vote, because of a tie at rank {k:,}.")
    if formula := _WEIGHT_FORMULAS.get(model.value("weighting")):
        remarks.append(
            f"Weight = {formula}, where d is the distance ÷ √{len(explanation.columns)}, as in Weka."
        )
    render_note(" ".join(remarks))
    subject = (
        "The nearest neighbour"
        if explanation.n_voters == 1
        else f"A vote of {explanation.n_voters:,} neighbours"
    )
    return describe_prediction(subject, study.target_name, explanation.classes, explanation.proba)


def render_neighbour_control(study: Study, query: Instance) -> None:
    """Draw the menu of the neighbours of `query`."""
    ranks, default = _list_rank_options(_explain(study, query))
    render_setting(
        st.selectbox,
        "Neighbour",
        page_settings.NEIGHBOUR_RANK,
        default,
        options=list(ranks),
        format_func=ranks.get,
    )


def render_distance(study: Study, query: Instance) -> str:
    """Draw the terms of the distance from `query` to the selected neighbour."""
    explanation, model = _explain(study, query), study.setup.model("KNN")
    ranks, default = _list_rank_options(explanation)
    index = resolve_option(page_settings.NEIGHBOUR_RANK, ranks, default) - 1
    st.html(
        render_distance_terms(
            explanation,
            index,
            query.values,
            get_row_values(study.encoded_dataset.table, explanation.rows[index]),
        )
    )
    if model.value("scaled"):
        render_note("A numeric difference is divided by the attribute's range in the training set.")
    terms, row = explanation.terms[index], f"Row {explanation.rows[index] + 1:,}"
    if not terms.any():
        return f"{row} is at distance 0: it matches the query in every attribute."
    largest = (
        f"{truncate(explanation.columns[terms.argmax()].name)} gives {terms.max() / terms.sum():.1%} of "
        "the sum"
    )
    return (
        f"{row} is at {model.value('distance').title()} distance "
        f"{format_number(explanation.distances[index])}; {largest}."
    )


def render_k_sweep(study: Study, query: Instance) -> str:
    """Plot the class probabilities of `query` against k."""
    model = study.setup.model("KNN")
    estimator, selected_k = controls.fit_for_query(study, model, query), model.value("k")
    k_values = sorted({selected_k, *(int(k) for k in K.slider_values if k <= len(estimator.rows_))})
    proba = predict_proba_by_k(estimator, query.frame(), k_values)
    render_chart(
        plot_k_sweep(study.classes, k_values, proba, selected_k),
        "k",
        "Each class's probability, by number of neighbours",
    )
    render_note(
        "A small k is sensitive to noise. With a large k, the probabilities approach the class priors."
    )
    label_by_k = dict(zip(k_values, map(get_predicted_label, proba), strict=True))
    prediction = f"{truncate(study.target_name)} = {truncate(study.classes[label_by_k[selected_k]])}"
    change_points = [
        f"{k:,}" for previous_k, k in pairwise(k_values) if label_by_k[k] != label_by_k[previous_k]
    ]
    tie = describe_tie(study.classes, proba[k_values.index(selected_k)])
    if not change_points and not tie:
        return f"The prediction is {prediction} for every k tried, from 1 to {k_values[-1]:,}."
    changes = f" It changes at k = {format_list(change_points)}." if change_points else ""
    return f"With k = {selected_k:,} the prediction is {prediction}{tie}.{changes}"


def describe_self_vote(study: Study, query: Instance) -> str:
    """Return whether the training instance that `query` was taken from is one of its neighbours."""
    explanation = _explain(study, query)
    if query.row is not None and query.row - 1 in explanation.rows[: explanation.n_voters]:
        return controls.SELF_VOTE_NOTE
    return (
        "It is in the training set, but it does not vote: a missing value is maximally distant, "
        "even from itself, so other instances are nearer."
    )


def _explain(study: Study, query: Instance) -> Vote:
    return _explain_vote(study, study.setup.model("KNN"), query, controls.get_excluded_row(study, query))


def _count_listed(explanation: Vote, limit: int) -> int:
    """Return how many neighbours a list holds: the voters and a few runners-up, up to `limit`."""
    return min(max(explanation.n_voters, MIN_LISTED_NEIGHBOURS), len(explanation.rows), limit)


@cached
def _explain_vote(study: Study, model: ModelSetup, query: Instance, excluded_row: int | None) -> Vote:
    plotted_count = max(MIN_PLOTTED_NEIGHBOURS, model.value("k") * 4 // 3)
    explanation = controls.fit_excluding(study, model, excluded_row).explain(query.frame(), plotted_count)
    if not np.isfinite(explanation.distances).all():
        raise InputError(
            "These distances are too large to compute. Scale the attributes, or lower the power."
        )
    return explanation


def _list_rank_options(explanation: Vote) -> tuple[dict[int, str], int]:
    """Return the menu labels by rank, and the rank of the nearest neighbour at a non-zero distance."""
    ranks = range(1, _count_listed(explanation, MAX_MENU_NEIGHBOURS) + 1)
    names = {rank: "the nearest" if rank == 1 else f"number {rank}" for rank in ranks}
    return names, next((rank for rank in ranks if explanation.distances[rank - 1] > 0), 1)
