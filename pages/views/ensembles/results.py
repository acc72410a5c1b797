"""What the members achieve together: the vote for an instance, boosting's weights, and the scores."""

from functools import partial
from typing import cast

import streamlit as st

from core.ensembles.base import Ensemble, IteratedEnsemble
from core.ensembles.boosting import BoostedEnsemble
from core.figures.ensembles import boosting, scores, vote
from core.figures.ensembles.members import get_member_noun, list_member_names
from core.figures.what_if.predictions import describe_prediction
from core.formatting import format_number, truncate
from core.setup import ModelSetup
from core.study.cache import get_cache_key
from core.study.ensembles import explain_vote, list_fitted_models, score_ensemble
from core.study.evaluator import get_fold_validation
from core.study.instance import get_instance
from core.study.study import Study
from pages.views.ensembles.controls import select_member
from pages.views.ensembles.members import render_model_text
from pages.widgets.chart import render_chart
from pages.widgets.jobs import JobCancelled, run_job
from pages.widgets.model_score import estimate_cross_validation_seconds
from pages.widgets.text import render_note


def render_vote(study: Study, model: ModelSetup, ensemble: Ensemble) -> str:
    """Draw how `ensemble`, which is `model` fitted on `study`, predicts the instance. Return the headline."""
    combination = explain_vote(study, model, get_instance(study))
    if study.classes and len(ensemble.members_) > vote.MAX_MEMBER_ROWS:
        st.html(vote.build_member_grid(ensemble, combination, study.classes))
    st.html(vote.build_vote_table(ensemble, combination, study.classes))
    if len(list_fitted_models(ensemble)) > len(ensemble.members_):
        render_model_text(study, model, len(ensemble.members_), 280)
    if study.is_numeric:
        return (
            f"{model.title} predicts {truncate(study.target_name)} = {format_number(combination.result[0])}."
        )
    return describe_prediction(model.title, study.target_name, study.classes, combination.result)


def render_boosting(study: Study, model: ModelSetup, ensemble: Ensemble) -> str:
    """Draw the selected round of the boosted `ensemble`, which is `model` fitted on `study`."""
    boosted = cast(BoostedEnsemble, ensemble)
    index = select_member(study, boosted, "Round")
    render_chart(boosting.plot_weights(boosted, index), "weights", "Each instance's weight in this round")
    st.html(boosting.explain_round(boosted, index))
    render_note(boosting.describe_stopping(boosted))
    return boosting.describe_round(boosted, index)


def render_scores(study: Study, model: ModelSetup, ensemble: Ensemble) -> str:
    """Draw the held-out scores of `model` and its members on `study`. `ensemble` names the members."""
    arguments = study, model, get_fold_validation(study.setup)
    try:
        result = run_job(
            "Cross-validation of the members",
            get_cache_key(score_ensemble, *arguments),
            partial(score_ensemble, *arguments),
            estimate_cross_validation_seconds(study, model),
        )
    except JobCancelled:
        return f"The scores of {model.title} and its members need a cross-validation."
    if isinstance(ensemble, IteratedEnsemble):
        chart = scores.plot_stages(result, model.kind, study.is_numeric)
        headline = scores.describe_stages(result, get_member_noun(ensemble), study.is_numeric)
    else:
        chart = scores.plot_member_scores(result, list_member_names(ensemble), model.kind, study.is_numeric)
        headline = scores.describe_member_scores(result, study.is_numeric)
    render_chart(chart, "ensemble scores", "Cross-validated scores of the ensemble and its members")
    render_note(
        f"{study.setup.folds:,}-fold cross-validation. Each fold fits the ensemble only once.",
        " Duplicate instances share a fold, since Weka's folds would reward memorising them."
        * result.is_grouped,
    )
    return headline
