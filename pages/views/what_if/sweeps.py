"""Predictions as one or two attributes of the instance vary."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core.data.encoding import Target, is_numeric
from core.errors import InputError
from core.figures.markup import build_class_legend
from core.figures.what_if.predictions import describe_sensitivity
from core.figures.what_if.regions import describe_regions, plot_decision_regions
from core.figures.what_if.sweeps import plot_sweeps
from core.formatting import format_count, format_list, truncate
from core.setup import ModelSetup, page_settings
from core.study.cache import cached
from core.study.evaluator import fit_model
from core.study.instance import Instance
from core.study.questions import estimate_prediction_cost
from core.study.study import Study
from core.what_if.answers import Answers
from core.what_if.boundaries import Boundaries, compute_instance_boundaries
from core.what_if.feature_ranges import compute_inlier_range, rank_attributes, stretch_range
from core.what_if.sweeps import sweep
from pages.views.what_if.scheduler import ModelScheduler
from pages.widgets.bound_widgets import (
    render_parameter,
    render_setting,
)
from pages.widgets.chart import render_chart
from pages.widgets.text import render_note

Limits = dict[str, tuple[float, float] | None]  # by varied attribute; None for its full range

SWEEP_POINTS = 120
REGION_POINTS = 40
MAX_SAMPLE_SIZE = 150


def render_sweep(scheduler: ModelScheduler, instance: Instance) -> str | None:
    """Plot each model's prediction as one attribute of `instance` varies."""
    study, names = scheduler.study, _get_ranked_columns(scheduler.study, 1)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = list(study.encoded_dataset.X.columns.intersection(names))
        column = render_setting(st.selectbox, "Vary", page_settings.WHAT_IF_SWEEP, names[0], options=options)
        label = None if study.is_numeric else _render_class_menu(study)
        limits, reference = _select_limits(study, [column]), study.encoded_dataset.X
    sweeps = scheduler.run_query(
        _sweep_column, instance, limits, count_instances=lambda cost: cost.choose_axis_points(SWEEP_POINTS, 1)
    )
    if not sweeps:
        return None
    title = (
        truncate(study.target_name) if label is None else f"Probability of {truncate(study.classes[label])}"
    )
    chart = plot_sweeps(
        sweeps, scheduler.colours, label, title, instance.values[column], is_numeric(reference[column])
    )
    render_chart(chart, "sweep", f"Each model's prediction as {column} varies")
    render_note(
        "The other attributes keep the instance's values.",
        _describe_omitted_values(reference, [result.verdicts.index for result in sweeps.values()]),
    )
    return describe_sensitivity(sweeps, truncate(column), truncate(study.target_name))


def render_regions(scheduler: ModelScheduler, instance: Instance) -> str | None:
    """Plot each model's decision regions over two attributes, with the others as in `instance`."""
    study, names = scheduler.study, _get_ranked_columns(scheduler.study, 2)
    options = list(study.encoded_dataset.X.columns.intersection(names))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        x = render_setting(st.selectbox, "X axis", page_settings.WHAT_IF_X, names[0], options=options)
        others = [name for name in options if name != x]
        y = render_setting(
            st.selectbox, "Y axis", page_settings.WHAT_IF_Y, names[names[0] == x], options=others
        )
        show_instances = render_parameter(page_settings.WHAT_IF_ROWS)
        limits, reference = _select_limits(study, [x, y]), study.encoded_dataset.X
    regions = scheduler.run_query(
        _map_regions,
        instance,
        limits,
        count_instances=lambda cost: 2 * cost.choose_axis_points(REGION_POINTS, 2) ** 2,  # with bisection
    )
    if not regions:
        return None
    rows = _sample_instances(study, x, y) if show_instances else pd.DataFrame()
    if not study.is_numeric:
        missing_names = [truncate(name) for name in (x, y) if instance.values[name] is None]
        marker_text = (
            f"the instance lacks {format_list(missing_names)}" if missing_names else "★ is the instance"
        )
        st.html(build_class_legend(study.classes, f"Stronger colour is higher probability; {marker_text}."))
    numeric = is_numeric(reference[x]), is_numeric(reference[y])
    render_chart(
        plot_decision_regions(regions, instance.values, rows, numeric), "regions", describe_regions(regions)
    )
    axes = [axis for result in regions.values() for axis in (result.grid.x, result.grid.y)]
    render_note("The other attributes keep the instance's values.", _describe_omitted_values(reference, axes))
    return describe_sensitivity(
        {name: result.grid.answers for name, result in regions.items()},
        f"{truncate(x)} and {truncate(y)}",
        truncate(study.target_name),
    )


def _get_ranked_columns(study: Study, min_count: int) -> list[Any]:
    names = rank_columns(study)
    if len(names) < min_count:
        raise InputError(
            f"This needs {format_count(min_count, 'attribute')} with known values besides the target, "
            f"and the table has {len(names)}. Select more attributes."
        )
    return names


def _render_class_menu(study: Study) -> int:
    """Return the selected label. The default is the minority of two classes, or the majority of more."""
    target = study.encoded_dataset.target
    assert isinstance(target, Target)
    counts = np.bincount(target.labels[target.get_labelled_rows()], minlength=len(target.classes))
    names = list(map(str, target.classes))
    default = names[counts.argmin() if len(counts) == 2 else counts.argmax()]
    selected = render_setting(
        st.selectbox, "Probability of", page_settings.WHAT_IF_CLASS, default, options=names
    )
    return names.index(selected)


def _select_limits(study: Study, names: list[str]) -> Limits:
    limits = {name: _compute_inlier_range(study, name) for name in names}
    return (
        dict.fromkeys(names)
        if any(limits.values()) and render_parameter(page_settings.WHAT_IF_OUTLIERS)
        else limits
    )


def _build_reference(study: Study, instance: Instance, limits: Limits) -> pd.DataFrame:
    """Return the attributes of `study`, with the attributes in `limits` spanning the ranges to draw."""
    reference = study.encoded_dataset.X.copy(deep=False)
    for name, bounds in limits.items():
        reference[name] = stretch_range(reference[name], instance.values[name], bounds)
    return reference


def _sweep_column(study: Study, model: ModelSetup, instance: Instance, limits: Limits) -> Answers:
    (column,), point_count = (
        limits,
        estimate_prediction_cost(study, model).choose_axis_points(SWEEP_POINTS, 1),
    )
    return sweep(
        fit_model(study, model),
        instance.frame(),
        _build_reference(study, instance, limits),
        column,
        point_count,
    )


def _map_regions(study: Study, model: ModelSetup, instance: Instance, limits: Limits) -> Boundaries:
    (x, y), point_count = limits, estimate_prediction_cost(study, model).choose_axis_points(REGION_POINTS, 2)
    reference = _build_reference(study, instance, limits)
    fitted = fit_model(study, model)
    return compute_instance_boundaries(fitted, instance.frame(), reference, x, y, point_count)


@cached
def rank_columns(study: Study) -> list[Hashable]:
    rows = study.encoded_dataset.target.get_labelled_rows()
    return rank_attributes(study.encoded_dataset.X.iloc[rows], study.encoded_dataset.y(rows))


@cached
def _compute_inlier_range(study: Study, name: str) -> tuple[float, float] | None:
    return compute_inlier_range(study.encoded_dataset.X[name])


def _sample_instances(study: Study, x: str, y: str) -> pd.DataFrame:
    target = study.encoded_dataset.target
    rows = target.get_labelled_rows()
    rows = np.random.default_rng(0).choice(rows, min(len(rows), MAX_SAMPLE_SIZE), replace=False)
    outcomes = target.labels if isinstance(target, Target) else target.numbers
    sample = study.encoded_dataset.X.iloc[rows]
    return pd.DataFrame({0: sample[x].array, 1: sample[y].array, 2: outcomes[rows]}).dropna()


def _describe_omitted_values(reference: pd.DataFrame, axes: list[pd.Index]) -> str:
    truncated_names = {
        truncate(axis.name): None
        for axis in axes
        if not is_numeric(values := reference[axis.name]) and len(axis) < len(values.cat.categories)
    }
    return (
        f" Only the most frequent values of {format_list(list(truncated_names))} are tried."
        if truncated_names
        else ""
    )
