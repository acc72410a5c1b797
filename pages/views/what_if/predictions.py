"""Each model's prediction for the instance, and its nearest counterfactuals."""

import pandas as pd
import streamlit as st

from core.figures.style import NEUTRAL
from core.figures.what_if.predictions import (
    describe_agreement,
    format_attribute_value,
    render_class_predictions,
    render_numeric_predictions,
)
from core.figures.what_if.tables import describe_change, render_counterfactual_table
from core.formatting import format_list, truncate
from core.models.catalogue import BASELINE, REGRESSION_BASELINE
from core.setup import ModelSetup, page_settings
from core.study.cache import cached
from core.study.evaluator import fit_model
from core.study.instance import Instance
from core.study.preconditions import RecoverableInputError
from core.study.questions import estimate_prediction_cost
from core.study.study import Study
from core.what_if.answers import Answers, ask
from core.what_if.cost_estimates import count_counterfactual_candidates
from core.what_if.flips import N_POINTS, Flip, smallest_flips
from core.what_if.perturbation import perturb_instance
from pages.views.what_if.scheduler import ModelScheduler
from pages.views.what_if.value_slider import render_value_slider
from pages.widgets import session
from pages.widgets.text import escape_markdown, render_note

MAX_BUTTONS = 4


def render_predictions(scheduler: ModelScheduler, instance: Instance) -> str | None:
    """Draw the prediction of each model of `scheduler` for `instance`, beside the baseline's."""
    study = scheduler.study
    render_value_slider(study, instance)
    predictions = scheduler.run_query(_predict, instance)
    if not predictions:
        return None
    baseline = ModelSetup(REGRESSION_BASELINE if study.is_numeric else BASELINE)
    with_baseline = predictions | {baseline.title: _predict(study, baseline, instance)}
    colours = scheduler.colours | {baseline.title: NEUTRAL}
    if study.is_numeric:
        st.html(render_numeric_predictions(with_baseline, colours, study.table[study.target_name]))
    else:
        st.html(render_class_predictions(with_baseline, colours, baseline.title))
    basis = f"The models are trained on all {len(study.table):,} instances"
    if instance.actual is None:
        render_note(f"{basis}. ZeroR, the baseline, ignores the attributes.")
    else:
        render_note(
            f"Row {instance.row:,} has the actual value {format_attribute_value(instance.actual)}. {basis}, "
            "this one included."
        )
    return describe_agreement(predictions, study.target_name)


def render_counterfactuals(scheduler: ModelScheduler, instance: Instance) -> str | None:
    """Draw the nearest counterfactual of `instance` for each model of `scheduler`."""
    study = scheduler.study
    if study.is_numeric:
        raise RecoverableInputError(
            f"'{study.target_name}' is numeric, and a counterfactual needs a class to change.",
            {
                "Show sensitivity instead": study.setup.with_setting(
                    page_settings.SECTION.at("what-if"), "sweep"
                )
            },
        )
    X = study.encoded_dataset.X
    results = scheduler.run_query(
        _find_counterfactuals,
        instance,
        count_instances=lambda cost: count_counterfactual_candidates(X, cost.choose_counterfactual_points(X)),
    )
    if not results:
        return None
    st.html(render_counterfactual_table(results, scheduler.colours))
    nearest = {name: counterfactuals[0] for name, (_, counterfactuals) in results.items() if counterfactuals}
    with st.container(horizontal=True):
        distinct = {
            (counterfactual.column, counterfactual.after): counterfactual
            for counterfactual in nearest.values()
        }
        for index, counterfactual in enumerate([*distinct.values()][:MAX_BUTTONS]):
            label = (
                f"Try {truncate(counterfactual.column, 16)} = {format_attribute_value(counterfactual.after)}"
            )
            st.button(
                escape_markdown(label), f"try {index}", on_click=_apply_counterfactual, args=(counterfactual,)
            )
    render_note(
        "One attribute changes at a time, within its range. A nominal change counts as a whole range."
    )
    coarse = [
        name
        for name in results
        if estimate_prediction_cost(study, scheduler.models[name]).choose_counterfactual_points(X) < N_POINTS
    ]
    if coarse and any(not column.is_nominal for column in study.encoded_dataset.table.columns):
        render_note(
            f"To save time, fewer values are tried for {format_list(coarse)}, "
            "so a counterfactual can be missed."
        )
    if not nearest:
        return "No change to a single attribute changes any prediction."
    name = min(nearest, key=lambda name: nearest[name].size)
    return (
        f"Changing {describe_change(nearest[name])} makes {name} predict {truncate(nearest[name].verdict)}."
    )


def _predict(study: Study, model: ModelSetup, instance: Instance) -> Answers:
    return ask(fit_model(study, model), _build_frame(study, instance))


@cached
def _build_frame(study: Study, instance: Instance) -> pd.DataFrame:
    return perturb_instance(instance.frame(), study.encoded_dataset.X, 1, {})


def _find_counterfactuals(study: Study, model: ModelSetup, instance: Instance) -> tuple[Answers, list[Flip]]:
    fitted, frame, X = fit_model(study, model), instance.frame(), study.encoded_dataset.X
    point_count = estimate_prediction_cost(study, model).choose_counterfactual_points(X)
    return ask(fitted, frame), smallest_flips(fitted, frame, X, point_count)


def _apply_counterfactual(counterfactual: Flip) -> None:
    session.set_setup(session.get_setup().with_case({str(counterfactual.column): counterfactual.after}))
