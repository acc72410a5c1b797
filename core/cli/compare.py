"""`glassmine compare`: models side by side, on one table or on several."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from core.cli.compare_options import build_setup, check_outputs
from core.cli.reading_options import build_read_options, build_test_read_options, suggest_flags
from core.cli.sources import open_source
from core.cli.terminal import escape_unprintable, make_printable_line, show_progress, warn
from core.data.reading import Note, ReadOptions
from core.diagnostics import Diagnostic
from core.errors import InputError
from core.estimator import select_for_target_type
from core.export import results
from core.export.json_output import export_comparison_json, export_ranking_json
from core.export.tables import to_csv
from core.export.weka_text import format_weka_output
from core.figures.compare.datasets import build_dataset_grid
from core.figures.compare.measures import build_results_grid
from core.formatting import format_duration
from core.models.catalogue import BASELINE, REGRESSION_BASELINE
from core.models.weka_schemes import from_weka
from core.setup import ModelSetup, Setup
from core.study.api import check_columns, choose_target_type
from core.study.comparison import LONG_JOB_SECONDS, Comparison
from core.study.diagnostics import collect_diagnostics
from core.study.evaluator import estimate_evaluation_seconds
from core.study.multi_dataset import MultiDatasetComparison
from core.study.study import Study
lazy from core.export import report  # it loads Graphviz


def run_compare(options: Namespace) -> None:
    """Compare the models in `options`, and write the results. Raise InputError if a model fails."""
    try:
        setup = build_setup(options)
        estimators = [from_weka(scheme) for scheme in options.model or ()]
        target_type = choose_target_type(estimators, setup.target_type)
        setup = replace(setup, target_type=target_type)
        check_outputs(options)
        studies = {name: _build_study(name, setup, options) for name in options.files}
        first = next(iter(studies.values()))
        requested = [
            ModelSetup.from_estimator(select_for_target_type(model, first.is_numeric)) for model in estimators
        ]
        models = [model for model in requested if model.kind not in (BASELINE, REGRESSION_BASELINE)]
        if not requested:
            models = list(
                setup.with_default_comparison(first.is_numeric).get_compared_models(first.is_numeric).values()
            )
        if len(studies) == 1:
            _compare_models(first, models, options)
        else:
            _rank_models(studies, requested or models, options)
    except InputError as error:
        raise InputError(make_printable_line(str(error))) from None


def _compare_models(study: Study, models: list[ModelSetup], options: Namespace) -> None:
    for model in models:
        if (estimate := estimate_evaluation_seconds(study, model)) > LONG_JOB_SECONDS:
            warn(f"{model.title} may take about {format_duration(estimate)}. Press Ctrl+C to stop.")
    with show_progress([model.title for model in models]):
        comparison = Comparison.run(study, models)
    _print_diagnostics(_select_inflation(comparison.diagnostics), options.files[0])
    failures = [f"{name} could not run. {reason}" for name, reason in comparison.failures.items()]
    if failures and not comparison.entries:
        raise InputError(failures[0])
    formats = {"text": results.summary, "json": export_comparison_json, "weka": format_weka_output}
    _print_output(
        formats[options.format](comparison)
        if options.format in formats
        else _format_grid(build_results_grid(comparison), options)
    )
    _write_output(options.report, lambda: report.render_report(comparison).encode())
    _write_output(options.predictions, lambda: to_csv(results.build_predictions_table(comparison)))
    _write_output(options.fold_scores, lambda: to_csv(results.build_fold_scores_table(comparison)))
    if failures:
        raise InputError(" ".join(failures))


def _rank_models(studies: dict[str, Study], models: list[ModelSetup], options: Namespace) -> None:
    first = next(iter(studies.values()))
    with show_progress([f"{model.title} on {title}" for title in studies for model in models]):
        comparison = MultiDatasetComparison.run(studies, models, first.is_numeric)
    _print_diagnostics(_select_inflation(comparison.diagnostics))
    if options.format == "json":
        _print_output(export_ranking_json(comparison, first.setup))
    elif options.format == "text":
        _print_output(results.summarise_ranking(comparison))
    else:
        _print_output(_format_grid(build_dataset_grid(comparison), options))
    _write_output(options.report, lambda: report.render_ranking_report(comparison, first).encode())
    if failures := [
        f"{name} could not run on {title}. {reason}" for (title, name), reason in comparison.failures.items()
    ]:
        raise InputError(" ".join(failures))


def _build_study(name: str, setup: Setup, options: Namespace) -> Study:
    read_options = build_read_options(options)
    source = open_source(name, read_options, "table" if options.as_table else "guess")
    if source.file is None and read_options != ReadOptions():
        warn(f"{name}: note: The reading options do not apply to a built-in dataset.")
    if source.holds_baskets:
        override = " If it is a table, pass --as-table." if source.file else ""
        raise InputError(f"{name} holds baskets, which have no target to predict. Choose a table.{override}")
    check_columns(source, [*options.leave_out, *([] if setup.target is None else [setup.target])])
    setup = replace(setup, left_out=(*source.left_out, *options.leave_out))
    test = None if options.test is None else open_source(options.test, build_test_read_options(options))
    study = Study(setup, source, test=test)
    if study.target in options.leave_out:
        raise InputError(
            f"{name}: '{study.target}' is the target. To leave it out, name another with --target."
        )
    _print_diagnostics(collect_diagnostics(study), name)
    return study


def _select_inflation(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The diagnostics that depend on the results. The others are printed before the models run."""
    return [diagnostic for diagnostic in diagnostics if diagnostic.kind == "inflated_score"]


def _print_diagnostics(diagnostics: Iterable[Diagnostic], file_name: str = "") -> None:
    for diagnostic in diagnostics:
        if diagnostic.severity != "hint":
            label = "warning" if diagnostic.is_warning else "note"
            advice = " See --leave-out." if diagnostic.kind in ("leakage", "identifier") else ""
            if isinstance(diagnostic.detail, Note):
                advice = suggest_flags(diagnostic.detail)
            warn(f"{diagnostic.table or file_name}: {label}: {diagnostic.message}{advice}")


def _format_grid(grid: results.Grid, options: Namespace) -> str:
    return results.to_latex(grid) if options.format == "latex" else results.to_markdown(grid)


def _print_output(text: str) -> None:
    sys.stdout.write(escape_unprintable(text))


def _write_output(path: Path | None, build_content: Callable[[], bytes]) -> None:
    try:
        if path:
            path.write_bytes(build_content())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None
