"""The views of the Data and Prepare pages that a lesson can use."""

from core.formatting import format_count
from core.lessons.settings import SETTINGS
from core.prepare.catalogue import STEPS
from core.setup import page_settings
from core.study.study import Study
from pages.views.data import columns
from pages.views.lessons.view import View
from pages.views.prepare import result, step_detail
from pages.widgets.dataframe import render_dataframe

MAX_DISPLAYED_ROWS = 1000


def _describe_size(study: Study) -> str:
    return f"{format_count(len(study.table), 'instance')}, to predict {study.target_name}."


def render_rows(study: Study) -> str:
    render_dataframe(study.table.head(MAX_DISPLAYED_ROWS), 460)
    return _describe_size(study)


def _render_columns(study: Study) -> str:
    columns.render_cards(study)
    columns.render_legend(study)
    return f"{study.source.title}, as the file has it."


def _render_distribution(study: Study) -> str:
    name = SETTINGS["column"](study, "").parameter.default
    columns.render_distribution(study, name)
    columns.render_legend(study)
    return f"The instances by {name} and {study.target}."


def _render_prepared_table(study: Study) -> str:
    result.render_columns(study)
    return f"The prepared table has {_describe_size(study)}"


def _render_stage(study: Study) -> str:
    step_index = int(SETTINGS["stage"](study, "").parameter.default) - 1
    step_detail.render_effect(study, step_index, study.preparation.stages[step_index], is_brief=True)
    return f"{STEPS[study.setup.steps[step_index].kind].title}."


VIEWS = {
    "rows": View(render_rows, "prepare", "rows"),
    "columns": View(_render_columns, "data", "columns"),
    "column": View(_render_distribution, "data", "columns"),
    "preparation": View(_render_stage, "prepare", "step", [(page_settings.PREPARE_STEP, 0)]),
    "prepared": View(_render_prepared_table, "prepare", "columns"),
}
