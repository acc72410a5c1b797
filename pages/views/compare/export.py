"""The Export section: the report, CSV files, tables and a Python script."""

from contextlib import suppress
from functools import partial

import streamlit as st

from core.export import results
from core.export.python_script import generate_python_script, list_tables_to_save
from core.export.report import render_report
from core.export.tables import to_arff, to_csv
from core.export.weka_text import format_weka_output
from core.figures.compare.measures import build_results_grid
from core.formatting import format_list
from core.setup import page_settings
from core.study.study import Study
from pages.views.compare.scheduler import get_comparison
from pages.widgets.bound_widgets import (
    render_setting,
)
from pages.widgets.downloads import render_download_button
from pages.widgets.jobs import JobCancelled, run_job
from pages.widgets.text import render_note

MAX_PREVIEW_LENGTH = 20_000  # characters


def render_export(study: Study) -> None:
    """Draw the download buttons for the results of `study`, and preview the selected text format."""
    comparison = get_comparison(study)
    formats = {
        "python": ("comparison.py", "python", partial(generate_python_script, comparison)),
        "latex": ("results.tex", "latex", partial(results.to_latex, build_results_grid(comparison))),
        "markdown": ("results.md", None, partial(results.to_markdown, build_results_grid(comparison))),
        "weka": ("results.txt", None, partial(format_weka_output, comparison)),
    }
    download_column, preview_column = st.columns([1, 3], gap="medium")
    with download_column:
        render_download_button("Report", "report.html", partial(render_report, comparison), is_main=True)
        render_note(
            "One file that opens offline and prints: data, steps, settings, tree, charts and conclusion."
        )
        render_download_button(
            "Scores by fold (CSV)", "folds.csv", lambda: to_csv(results.build_fold_scores_table(comparison))
        )
        render_download_button(
            "Predictions (CSV)",
            "predictions.csv",
            lambda: to_csv(results.build_predictions_table(comparison)),
        )
        if comparison.pending_names:
            render_note(f"Not included until finished: {format_list(comparison.pending_names)}.")
    with preview_column:
        with st.container(horizontal=True):
            kind = render_setting(
                st.segmented_control,
                "Text",
                page_settings.COMPARE_EXPORT,
                required=True,
                label_visibility="collapsed",
            )
            name, language, write = formats[kind]
            render_download_button("Download", name, write)
        if kind == "python":
            for name, source in list_tables_to_save(study).items():
                render_download_button(
                    f"{name}, which the script reads", name, partial(to_arff, source.table)
                )
        with suppress(JobCancelled):
            text = run_job(
                page_settings.COMPARE_EXPORT.parameter.format_value(kind),
                (kind, *(entry.cache_key for entry in comparison.entries)),
                write,
            )
            st.code(text[:MAX_PREVIEW_LENGTH], language, height=370 if text.count("\n") > 16 else "content")
            if len(text) > MAX_PREVIEW_LENGTH:
                render_note("This is only the beginning. Download it to have it all.")
