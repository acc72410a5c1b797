"""Predictions for an uploaded file of new instances. Nothing from it enters a shared cache."""

from functools import partial
from pathlib import PurePath

import pandas as pd
import streamlit as st

from core.data.matching import describe_merged_values
from core.diagnostics import Diagnostic
from core.errors import InputError
from core.evaluation.schema_alignment import list_unused_keys
from core.export.tables import to_csv
from core.figures.compare.threshold import describe_decision_rule
from core.figures.what_if.tables import describe_unseen_values, render_score_table
from core.formatting import format_count, format_list, format_number, truncate
from core.setup import ModelSetup, Setup, page_settings
from core.sharing.redaction import needs_second_table
from core.study.cache import cached
from core.study.comparison import Comparison
from core.study.decision import get_decision_rule, has_custom_threshold
from core.study.diagnostics import diagnose_source
from core.study.evaluator import fit_model
from core.study.result_cache import ResultCache
from core.study.second_tables import read_source_like
from core.study.source import UPLOAD_PREFIX, Source
from core.study.study import Study
from core.what_if.answers import Answers, ask
from core.what_if.new_instances import NewInstances
from core.what_if.scoring import append_columns
from pages.views.what_if.scheduler import ModelScheduler
from pages.widgets import file_upload, session
from pages.widgets.downloads import render_download_button, render_table_downloads
from pages.widgets.reading_options import render_reading_options
from pages.widgets.text import escape_markdown, render_note

MAX_VISIBLE_CELLS = 20_000
EXAMPLE_ROWS = 5


def render_section(scheduler: ModelScheduler) -> str | None:
    """Draw the uploader, or the predictions of the models of `scheduler` for the open file."""
    study = scheduler.study
    raw = study.source.table[[*study.columns, study.target]]
    key = str(study.setup.get_setting(page_settings.WHAT_IF_CASES))
    if (upload := session.get_session().tables.get(key)) is None:
        _render_uploader(study.source.table[[*list_unused_keys(study.preparation), *raw]])
        return "Open a file of new instances, and every model will predict them."

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            f"Close {escape_markdown(truncate(upload.title))}",
            "close cases",
            on_click=_close_file,
            args=(key,),
            icon=":material/close:",
        )
        if upload.file and not upload.unedited:
            with st.popover("How it is read"):
                render_reading_options(
                    upload.file,
                    upload.file.options,
                    "new cases",
                    partial(file_upload.reread_file, key=key),
                    ["encoding", "separator", "header_row", "decimal", "date_order"],
                )
        toolbar = st.container(horizontal=True, width="content")
    cache = session.get_session().cache
    diagnostics, instances = _prepare_instances(cache, study, upload)
    predictions_by_model = scheduler.run_query(
        _predict_instances, cache, upload, count_instances=lambda cost: len(instances.X)
    )
    warnings = [diagnostic.message for diagnostic in diagnostics if diagnostic.is_warning]
    for sentence in [*warnings, *describe_unseen_values(instances)]:
        st.info(escape_markdown(sentence))
    if not predictions_by_model:
        return None

    st.html(render_score_table(instances, predictions_by_model, scheduler.colours))
    table = _add_threshold_predictions(study, instances.table(predictions_by_model), predictions_by_model)
    with toolbar:
        render_table_downloads(table, f"{PurePath(upload.name).stem}-predictions")
    _show_rows(table, len(instances.original.columns), len(predictions_by_model))
    if instances.merged:
        render_note(" ".join(describe_merged_values(instances.merged)[:5]))
    if instances.unused:
        render_note(f"The models do not use {format_list([truncate(name) for name in instances.unused])}.")
    if corrections := [diagnostic.message for diagnostic in diagnostics if not diagnostic.is_warning]:
        render_note(" ".join(corrections[:5]))
    if any(stage.step for stage in study.preparation.stages):
        render_note(
            "The instances went through the preparation steps, as fitted on the training set. "
            "None was dropped."
        )
    return _describe_scores(instances, predictions_by_model)


def _add_threshold_predictions(
    study: Study, table: pd.DataFrame, predictions_by_model: dict[str, Answers]
) -> pd.DataFrame:
    """With each model's prediction at the threshold that was chosen on Compare, if one was."""
    comparison = Comparison(study, {}, {})
    if not has_custom_threshold(comparison):
        return table
    try:
        rule = get_decision_rule(comparison)
    except InputError:  # Compare cannot run on this data, so its threshold was chosen for other data
        return table
    render_note(
        "The last columns use the threshold from Compare. ", describe_decision_rule(rule, study.classes)
    )
    columns = []
    for name, predictions in predictions_by_model.items():
        labels = rule.predict_labels(
            predictions.proba.reindex(columns=study.classes, fill_value=0).to_numpy()
        )
        heading = f"{name} at P({study.classes[rule.positive_label]}) ≥ {format_number(rule.threshold)}"
        columns.append((heading, pd.Series(pd.Categorical.from_codes(labels, study.classes))))
    return append_columns(table, columns)


def _render_uploader(raw: pd.DataFrame) -> None:
    def select_table(setup: Setup, name: str) -> Setup:
        return setup.with_setting(page_settings.WHAT_IF_CASES, UPLOAD_PREFIX + name)

    file_upload.render_second_table_uploader("A file of new instances", "cases", select_table)
    *required, target = map(truncate, raw.columns)
    render_note(
        f"It needs {format_list(required, 12)}, in any order, and as they were before any preparation step. "
        f"If it has {target} too, the predictions are evaluated. Only you can see it."
    )
    example = raw.head(EXAMPLE_ROWS)
    render_download_button("An example to fill in", "new-instances.csv", partial(to_csv, example))


def _close_file(key: str) -> None:
    setup, page_session = session.get_setup(), session.get_session()
    session.set_setup(setup.with_setting(page_settings.WHAT_IF_CASES, None))
    is_used_elsewhere = (
        key == setup.test_table or key in page_session.setups_by_dataset or needs_second_table(setup)
    )
    if not is_used_elsewhere:
        page_session.tables.pop(key, None)


@cached
def _prepare_instances(
    cache: ResultCache, study: Study, upload: Source
) -> tuple[list[Diagnostic], NewInstances]:
    cache.track_owner(upload.fingerprint, upload)
    source, raw = (
        read_source_like(upload, study.source, cache),
        study.source.table[[*study.columns, study.target]],
    )
    return diagnose_source(source), NewInstances.from_table(
        source.table, raw, study.preparation, study.classes
    )


def _predict_instances(study: Study, model: ModelSetup, cache: ResultCache, upload: Source) -> Answers:
    return ask(fit_model(study, model), _prepare_instances(cache, study, upload)[1].X)


def _show_rows(table: pd.DataFrame, input_column_count: int, model_count: int) -> None:
    """Show `table`, with the `model_count` predictions before its first `input_column_count` columns."""
    visible = table.head(max(1, MAX_VISIBLE_CELLS // table.shape[1]))
    added = visible.columns[input_column_count:]
    prediction_columns = added[:model_count]
    order = [*prediction_columns, *visible.columns[:input_column_count], *added.drop(prediction_columns)]
    st.dataframe(
        visible[order].set_axis(range(1, len(visible) + 1)),
        height=min(300, 35 * len(visible) + 38),
        placeholder="missing",
        alt="The new instances, with each model's prediction",
    )
    if len(visible) < len(table):
        render_note(f"Rows 1 to {len(visible):,} of {len(table):,}. The downloads have them all.")


def _describe_scores(instances: NewInstances, predictions_by_model: dict[str, Answers]) -> str:
    if not instances.n_known:
        return (
            f"{format_count(len(instances.X), 'new instance')} predicted by "
            f"{format_count(len(predictions_by_model), 'model')}."
        )
    if not next(iter(predictions_by_model.values())).classes:
        best = min(
            predictions_by_model, key=lambda name: instances.compute_mean_error(predictions_by_model[name])
        )
        error = format_number(instances.compute_mean_error(predictions_by_model[best]))
        return (
            f"{best} has a mean absolute error of {error} on "
            f"{format_count(instances.n_known, 'new instance')}."
        )
    correct_counts = {
        name: instances.n_correct(predictions) for name, predictions in predictions_by_model.items()
    }
    best_names = [name for name, count in correct_counts.items() if count == max(correct_counts.values())]
    subject = "Every model" if len(best_names) == len(correct_counts) > 1 else format_list(best_names, 3)
    verb = "classifies" if len(best_names) in (1, len(correct_counts)) else "classify"
    return f"{subject} {verb} {max(correct_counts.values()):,} of {instances.n_known:,} correctly."
