"""The Distances section: the distance matrix, with the calculation for any pair of instances."""

import numpy as np
import streamlit as st

from core.clustering.base import SCALED
from core.clustering.distances import MEASURE, MEASURES, compute_distance_matrix, explain_distance
from core.errors import InputError
from core.figures.clusters.distances import build_calculation_table, build_matrix_table
from core.formatting import format_number
from core.setup.page_settings import CLUSTERS_FIRST_INSTANCE, CLUSTERS_SECOND_INSTANCE
from core.study.clustering import ClusterAnalysis
from pages.views.clusters.controls import render_control
from pages.widgets.bound_widgets import render_setting
from pages.widgets.text import render_note

MAX_FULL_MATRIX_INSTANCES, PARTIAL_MATRIX_INSTANCES, MAX_MENU_INSTANCES = 60, 12, 2_000

_MEASURE_NOTES = {
    "cosine": "Nominal attributes are one-hot encoded.",
    "matching": "Two values either match or differ, numeric ones too.",
    "jaccard": 'An instance is the set of its values, without zeros and "no" values.',
    "gower": "Numeric differences are divided by the range; nominal ones are 0 or 1.",
}


def render_distances(analysis: ClusterAnalysis) -> str:
    """Draw the distance matrix of `analysis` and one pair's calculation, and return the headline."""
    points = analysis.all_points
    if len(points) < 2:
        raise InputError(f"A distance needs at least 2 distinct instances; got {len(points)}.")
    numbers = (analysis.unsupervised_study.table.index[:MAX_MENU_INSTANCES] + 1).tolist()
    columns = st.columns([1, 1, 1.4, 1.6], vertical_alignment="bottom")
    with columns[0]:
        first = render_setting(st.selectbox, "From instance", CLUSTERS_FIRST_INSTANCE, options=numbers)
    with columns[1]:
        others = [number for number in numbers if number != first]
        second = render_setting(st.selectbox, "To instance", CLUSTERS_SECOND_INSTANCE, options=others)
    with columns[2]:
        render_control(analysis, MEASURE)
    with columns[3]:
        render_control(analysis, SCALED)

    measure, indices = analysis.setup.get_value(MEASURE), [numbers.index(first), numbers.index(second)]
    explanation = explain_distance(points, indices[0], indices[1], measure)
    is_full = len(points) <= MAX_FULL_MATRIX_INSTANCES
    visible = np.union1d(np.arange(len(points) if is_full else PARTIAL_MATRIX_INSTANCES), indices)
    matrix_column, calculation_column = st.columns([1, 1.15])
    with matrix_column:
        matrix = compute_distance_matrix(points.select_instances(visible), measure)
        st.html(build_matrix_table(matrix, [numbers[index] for index in visible], (first, second)))
        render_note(
            "Stronger shades are nearer.",
            "" if is_full else f" These are {len(visible)} of the {len(points):,} instances.",
        )
    with calculation_column:
        st.html(build_calculation_table(explanation, (first, second)))
        render_note(_describe_measure(measure, points.scaled, has_missing=not explanation.non_missing.all()))
    distance = format_number(explanation.distance)
    return f"The {MEASURES[measure].title} distance between instances {first} and {second} is {distance}."


def _describe_measure(measure: str, scaled: bool, has_missing: bool) -> str:
    if MEASURES[measure].skips_missing:
        sentences = [_MEASURE_NOTES[measure]]
        if scaled and measure == "cosine":
            sentences.append("Numeric values are first scaled from 0 to 1, giving a and b.")
        missing_note = "An attribute with a missing value is skipped."
    else:
        unscaled_note = "Numeric differences are not scaled; nominal ones are 0 or 1."
        sentences = [_MEASURE_NOTES["gower"] if scaled else unscaled_note]
        missing_note = "A missing value gives the largest possible difference; k-means and EM impute it."
    return " ".join(sentences + [missing_note] * has_missing)
