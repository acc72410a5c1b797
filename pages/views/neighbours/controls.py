"""The models' controls, and the exclusion of the query from the training set."""

from collections.abc import Callable, Collection

from core.estimator import Estimator
from core.formatting import truncate
from core.setup import ModelSetup, page_settings
from core.study.evaluator import fit_model, fit_without_row
from core.study.instance import Instance
from core.study.study import Study
from pages.widgets.bound_widgets import (
    render_model_control,
    render_parameter,
    render_settings_menu,
)
from pages.widgets.text import render_note

SELF_VOTE_NOTE = "It is in the training set, so it votes too."


def render_model_controls(model: ModelSetup, primary_names: Collection[str]) -> None:
    """Draw the parameters of `model` in `primary_names`, and a settings menu with the others."""
    for parameter in model.parameters:
        if parameter.name in primary_names:
            render_model_control(model, parameter)
    advanced = [parameter for parameter in model.parameters if parameter.name not in primary_names]

    def render_controls() -> None:
        for parameter in advanced:
            render_model_control(model, parameter)

    if advanced:
        render_settings_menu("neighbour settings", render_controls)


def render_leave_out_control(query: Instance) -> None:
    """Draw the leave-one-out switch, if `query` is a training instance."""
    if _is_training_row(query):
        render_parameter(page_settings.NEIGHBOURS_LEAVE_OUT)


def show_row_role(
    study: Study, query: Instance, describe_vote: Callable[[Study, Instance], str] | None
) -> None:
    """Show the actual class of `query`, and whether it votes on itself.

    `describe_vote` is for a model in which not every training instance votes.
    """
    if not _is_training_row(query):
        return
    if get_excluded_row(study, query):
        role = "It is left out of the vote."
    else:
        role = describe_vote(study, query) if describe_vote else SELF_VOTE_NOTE
    render_note(f"Row {query.row:,} has the actual class {truncate(query.actual)}. {role}")


def get_excluded_row(study: Study, query: Instance) -> int | None:
    """Return the row number, from 1, of `query` if it is left out of the training set."""
    return (
        query.row
        if _is_training_row(query) and study.setup.get_setting(page_settings.NEIGHBOURS_LEAVE_OUT)
        else None
    )


def fit_for_query(study: Study, model: ModelSetup, query: Instance) -> Estimator:
    """Return `model`, fitted without `query` if that is left out."""
    return fit_excluding(study, model, get_excluded_row(study, query))


def fit_excluding(study: Study, model: ModelSetup, row_number: int | None) -> Estimator:
    """Return `model`, fitted without the row with `row_number`, which counts from 1, or on all rows."""
    return fit_model(study, model) if row_number is None else fit_without_row(study, model, row_number - 1)


def _is_training_row(query: Instance) -> bool:
    return query.actual is not None
