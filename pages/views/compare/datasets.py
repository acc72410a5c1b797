"""The same models on several datasets."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.data import dataset_directory
from core.data.catalogue import datasets
from core.evaluation.splits import Validation
from core.export.report import render_ranking_report
from core.export.results import to_latex, to_markdown
from core.figures.compare import datasets as figures
from core.figures.compare.conclusion import describe_ranking, describe_validation
from core.prepare.dataframe_utils import make_unique_name
from core.setup import ModelSetup, Setup, page_settings
from core.setup.playground import PAINTED_KEY
from core.study.cache import cached, get_cache_key, is_cached
from core.study.comparison import Failure, call_or_fail
from core.study.evaluator import estimate_evaluation_seconds
from core.study.multi_dataset import MultiDatasetComparison
from core.study.preconditions import RecoverableInputError
from core.study.result_cache import ResultCache
from core.study.source import AS_TABLE, built_in_source
from core.study.study import Study
from pages.widgets import session
from pages.widgets.bound_widgets import (
    bind_widget,
    create_edit,
)
from pages.widgets.chart import render_chart
from pages.widgets.downloads import render_download_button
from pages.widgets.jobs import JobCancelled, run_job
from pages.widgets.text import escape_markdown, render_note, render_page_headline

DEFAULT_DATASETS = ("iris", "labor", "vote", "diabetes", "breast-cancer", "credit-g", "glass")


def render_datasets_section(study: Study, headline_container: DeltaGenerator) -> None:
    """Compare the models of `study` on several datasets. The conclusion goes in `headline_container`."""
    setup = study.setup
    if setup.validation == "test_table":
        fixes = {f"Use {setup.folds:,}-fold cross-validation": replace(setup, validation="folds")}
        raise RecoverableInputError(
            "A test set belongs to one dataset. Choose another test option to compare over several.", fixes
        )
    chart_column, side_column = st.columns([3, 1], gap="medium")
    with side_column:
        studies = _select_studies(study)
    models = list(setup.get_compared_models(study.is_numeric).values())
    validations = [dataset_study.setup.selected_validation for dataset_study in studies.values()]
    arguments, comparison = (
        (session.get_session().cache, studies, models, validations, study.is_numeric),
        None,
    )
    seconds = 0 if is_cached(_compare_datasets, *arguments) else _estimate_seconds(studies, models)
    with chart_column, suppress(JobCancelled):
        key = get_cache_key(_compare_datasets, *arguments)
        comparison = run_job("All datasets", key, partial(_compare_datasets, *arguments), seconds)
    with headline_container:
        render_page_headline(
            describe_ranking(comparison) if comparison else "The datasets have not been run yet."
        )
        measure = "Mean absolute error" if study.is_numeric else "Accuracy"
        render_note(
            f"{measure} from {describe_validation(study)}. "
            "Each dataset keeps the class and steps you left it with."
        )
    if comparison:
        with chart_column:
            _render_results(comparison)
        with side_column:
            grid = figures.build_dataset_grid(comparison)
            render_download_button(
                "Report", "datasets.html", partial(render_ranking_report, comparison, study)
            )
            render_download_button("Table as LaTeX", "datasets.tex", partial(to_latex, grid))
            render_download_button("Table as Markdown", "datasets.md", partial(to_markdown, grid))


@cached
def _compare_datasets(
    cache: ResultCache,
    studies: dict[str, Study],
    models: list[ModelSetup],
    validations: list[Validation],
    is_numeric: bool,
) -> MultiDatasetComparison:
    """`validations` are those of `studies`, whose own cache keys omit them."""
    return MultiDatasetComparison.run(studies, models, is_numeric)


def _estimate_seconds(studies: dict[str, Study], models: list[ModelSetup]) -> float:
    tasks = product(studies.values(), models)
    estimates = (call_or_fail(estimate_evaluation_seconds, study, model) for study, model in tasks)
    return sum(estimate for estimate in estimates if not isinstance(estimate, Failure))


def _render_results(comparison: MultiDatasetComparison) -> None:
    if ranking := comparison.ranking:
        chart = figures.plot_critical_difference(comparison, ranking)
        render_chart(chart, "ranks", figures.describe_ranks(comparison, ranking))
        render_note(figures.RANKS_CAPTION)
    st.html(figures.render_dataset_table(comparison))
    if ranking:
        st.html(figures.render_wins_table(comparison, ranking))
    for diagnostic in comparison.diagnostics:
        if diagnostic.is_warning:
            render_note(diagnostic)
    reasons = {
        title: f"{title} is not ranked. {failure}" for (title, _), failure in comparison.failures.items()
    }
    for reason in reasons.values():
        st.warning(escape_markdown(reason), icon=":material/info:")


def _select_studies(study: Study) -> dict[str, Study]:
    setup, page_session = study.setup, session.get_session()
    titles = {key: title for key, title in session.list_titles().items() if _is_table(key)}
    requested = setup.get_setting(page_settings.COMPARE_DATASETS)
    if requested is None:
        requested = [setup.dataset, *(() if study.is_numeric else DEFAULT_DATASETS)]
    keys = list(dict.fromkeys(key for key in requested if key in titles))
    bind_widget(
        st.multiselect,
        "Datasets",
        page_settings.COMPARE_DATASETS.key,
        keys,
        create_edit(page_settings.COMPARE_DATASETS),
        page_settings.COMPARE_DATASETS.key,
        options=titles,
        format_func=titles.get,
        wrap=True,
    )
    studies: dict[str, Study] = {}
    for key in keys:
        dataset_study = study
        if key != setup.dataset:
            dataset_study = session.get_session().build_study(
                setup.with_data_of(page_session.setups_by_dataset.get(key) or Setup(key)), page_session.tables
            )
        studies[make_unique_name(titles[key], studies)] = dataset_study
    return studies


def _is_table(key: str) -> bool:
    """Return whether dataset `key` is a table. Baskets have no target to predict."""
    if uploaded := session.get_session().tables.get(key):
        return not uploaded.holds_baskets
    if key == PAINTED_KEY:
        return True
    return (
        datasets()[key].kind == "table"
        if key in datasets()
        else _file_is_table(key, dataset_directory.get_file_signature(key.removesuffix(AS_TABLE)))
    )


@lru_cache(maxsize=1024)
def _file_is_table(name: str, file_signature: str) -> bool:
    """Read file `name` of the dataset directory. `file_signature` serves only as a cache key."""
    source = call_or_fail(built_in_source, name)
    return not isinstance(source, Failure) and not source.holds_baskets
