"""The sections of the Select attributes page. Each draws its controls beside its result."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from core.figures.selection import folds, merit, rankings, search
from core.formatting import format_count
from core.selection.parameters import METHODS, RANKING_METHODS
from core.selection.selector import Selection
from core.setup import Pairs, selection_settings
from core.study import attribute_selection
from core.study.attribute_selection import estimate_seconds, number_attributes
from core.study.evaluator import get_fold_validation
from core.study.study import Study
from pages.views.select_attributes import controls
from pages.widgets.bound_widgets import paginate
from pages.widgets.chart import render_chart
from pages.widgets.jobs import run_job
from pages.widgets.text import render_note

PAGE_SIZE = 40  # attributes


@dataclass(frozen=True)
class Context:
    """The `study` before any final selection step, and the `side_column` for the controls."""

    study: Study
    side_column: Any


def render_rankings(context: Context) -> str:
    study = context.study
    with context.side_column:
        method = controls.render_method_menu(study, selection_settings.RANKING, list(RANKING_METHODS))
        count = controls.render_count_slider(study)
        controls.render_step_button(study, controls.render_method_settings(study, method), count)
    methods = attribute_selection.list_applicable_methods(
        study, (*attribute_selection.COMPARED_METHODS, method)
    )
    selections = {name: _select(study, controls.render_method_settings(study, name)) for name in methods}
    leading = selections[method]
    attributes = paginate(leading.ranking, PAGE_SIZE, selection_settings.ATTRIBUTE_PAGE)
    st.html(rankings.build_ranking_table(selections, attributes, leading, count, number_attributes(study)))
    notes = [f"Scores on all instances, with each measure's top {count:,} in colour."]
    if sample_size := selections["relief"].settings.sample_size:
        notes.append(f"ReliefF samples {format_count(sample_size, 'instance')}.")
    if study.is_numeric:
        notes.append("Correlation ranks by signed r, as in Weka. The other measures need a nominal class.")
    render_note(" ".join(notes))
    return rankings.describe_rankings(selections)


def render_search(method: str, context: Context) -> str:
    selection = _render_subset_controls(context, method)
    step_count = len(search.get_search(selection).steps)
    default_step = search.find_decisive_step(selection) + 1
    setting = selection_settings.STEP_BY_METHOD[method]
    step_index = controls.render_bounded_slider(setting, step_count, default_step) - 1
    description = search.describe_step(selection, step_index)
    chart_column, table_column = st.columns([1.15, 1], gap="medium")
    with chart_column:
        render_chart(search.draw_search(selection, step_index), "selection search", description)
    table_column.html(search.build_candidate_table(selection, step_index, number_attributes(context.study)))
    render_note(description)
    if method == "cfs":
        render_note(search.describe_local_additions(selection))
    else:
        render_note("These scores guided the search, so they are optimistic. Add the step and see Compare.")
    return search.describe_selection(selection)


def render_merit(context: Context) -> str:
    selection = _render_subset_controls(context, "cfs")
    st.html(merit.build_merit_calculation(selection, number_attributes(context.study)) or "<div></div>")
    render_note(f"{merit.describe_correlations(selection)} {search.describe_local_additions(selection)}")
    return merit.describe_merit(selection)


def render_frequencies(context: Context) -> str:
    study, validation = context.study, get_fold_validation(context.study.setup)
    with context.side_column:
        method = controls.render_method_menu(study, selection_settings.FOLD_METHOD, list(METHODS))
        settings = controls.render_method_settings(study, method)
        count = controls.render_count_slider(study) if method in RANKING_METHODS else None
        controls.render_step_button(study, settings, count)
    selections = run_job(
        f"{METHODS[method]} in each fold",
        ("selection in folds", study.cache_key, settings, validation),
        partial(attribute_selection.select_in_each_fold, study, settings, validation),
        estimate_seconds(study, settings, validation),
    )
    counts = folds.count_selections(selections, count)
    visible_counts = paginate(counts, PAGE_SIZE, selection_settings.ATTRIBUTE_PAGE)
    st.html(folds.build_frequency_table(visible_counts, len(selections), number_attributes(study)))
    render_note("Each fold selects from its own training instances.")
    return folds.describe_frequencies(counts, len(selections))


def render_curve(context: Context) -> str:
    study, validation = context.study, get_fold_validation(context.study.setup)
    with context.side_column:
        method = controls.render_method_menu(study, selection_settings.RANKING, list(RANKING_METHODS))
        settings, model = controls.render_method_settings(study, method), controls.render_model_menu(study)
        count = controls.render_count_slider(study)
        controls.render_step_button(study, settings, count)
    curve = run_job(
        f"{model.spec.title} for each number of attributes",
        ("selection curve", study.cache_key, settings, model, validation),
        partial(attribute_selection.compute_selection_curve, study, settings, model, validation),
        estimate_seconds(study, settings, validation, model),
    )
    headline = folds.describe_curve(curve)
    render_chart(folds.draw_curve(curve, count), "selection curve", headline)
    render_note(
        f"{validation.folds:,}-fold cross-validation, with the attributes ranked inside each fold. "
        "The best point is picked from these scores, so it is a little optimistic."
    )
    return headline


def _render_subset_controls(context: Context, method: str) -> Selection:
    with context.side_column:
        settings = controls.render_method_settings(context.study, method)
        controls.render_step_button(context.study, settings)
    return _select(context.study, settings)


def _select(study: Study, settings: Pairs) -> Selection:
    return run_job(
        METHODS[dict(settings).get("method", "gain")],
        ("selection", study.cache_key, settings),
        partial(attribute_selection.select_on_all_rows, study, settings),
        estimate_seconds(study, settings),
    )
