"""The chart "Parameter search": a heat map of one model's parameters, tuned inside each training set."""

from functools import partial

from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.figures.compare import search as figures
from core.figures.compare.conclusion import describe_validation
from core.models.meta.parameter_search import GRID, ParameterSearch
from core.models.nested import NestedModel
from core.setup import ModelSetup, page_settings
from core.study.cache import get_cache_key
from core.study.comparison import Comparison
from core.study.evaluator import estimate_evaluation_seconds, evaluate_model, fit_model, get_evaluation_key
from core.study.parameter_search import create_search, estimate_search_seconds, is_search
from pages.views.compare.controls import render_add_button, select_model_name
from pages.widgets.bound_widgets import create_edit, render_settings_menu
from pages.widgets.chart import render_chart
from pages.widgets.jobs import run_job
from pages.widgets.parameter_grid import render_grid_controls
from pages.widgets.text import render_note


def render_parameter_search(comparison: Comparison, settings: DeltaGenerator) -> None:
    """Draw the heat map and the nested score of the selected model, with its controls in `settings`."""
    study = comparison.study
    with settings:
        name = select_model_name(comparison, list(comparison.models))
        model = comparison.models[name]
        if not is_search(model):
            model = _render_search_controls(comparison, model)
    search = model.build()
    if not (isinstance(search, ParameterSearch) and search.list_axes()):
        raise InputError(f"{name} has no parameter to tune. Choose one, or pick another model.")
    fitted = run_job(
        f"Tuning {name}",
        get_cache_key(fit_model, study, model),
        partial(fit_model, study, model),
        estimate_search_seconds(study, model),
    )
    assert isinstance(fitted, ParameterSearch)
    chart = figures.plot_search_heat_map(fitted, study.is_numeric)
    render_chart(chart, "chart", "The inner score of each combination of values")
    render_note(figures.describe_selection(fitted, study.is_numeric))
    result = run_job(
        f"Tuning {name} in each training set",
        get_evaluation_key(study, model),
        partial(evaluate_model, study, model),
        estimate_evaluation_seconds(study, model),
    ).on_splits(comparison.is_grouped)
    render_note(figures.describe_nested_score(result, describe_validation(study, result.splits.is_grouped)))


def _render_search_controls(comparison: Comparison, base: ModelSetup) -> ModelSetup:
    """Draw the grid's menu and the Add button for tuning `base`, and return the search."""
    setting = page_settings.SEARCH_GRID.at(base.kind)
    grid = comparison.study.setup.get_setting(setting)
    search = create_search(base, grid)
    nested = NestedModel(base.kind, base.settings)
    render_controls = partial(
        render_grid_controls, GRID, f"view.{setting.key}", grid, create_edit(setting), nested
    )
    render_settings_menu("search grid", render_controls, "Parameters and values")
    render_add_button("Add the tuned model", search)
    return search
