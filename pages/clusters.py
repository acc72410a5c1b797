"""Clusters: groups of instances found without the target, how they were found, and how good they are."""

import streamlit as st

from core.clustering.hierarchy import Hierarchical
from core.clustering.simple_kmeans import SimpleKMeans
from core.figures.clusters.descriptions import describe_input
from core.study.clustering import ClusterAnalysis
from pages.views.clusters import controls, dendrogram, distances, evaluation, profiles, scatter
from pages.widgets import diagnostics, page_shell, session
from pages.widgets.jobs import run_job
from pages.widgets.sections import Page, Section
from pages.widgets.text import render_note, render_page_headline

DENDROGRAM = Section("dendrogram", "Dendrogram", dendrogram.render_dendrogram)
SCATTER = Section("scatter", "Scatter plot", scatter.render_scatter_plot)
CLASSES = Section("classes", "Classes to clusters", evaluation.render_classes_to_clusters)
DISTANCES = Section("distances", "Distances", distances.render_distances)
TEXT = Section("text", "Weka's text", profiles.render_weka_text, group="Members")
PAGE = Page(
    "clusters",
    (
        DENDROGRAM,
        SCATTER,
        Section("profiles", "Profiles", profiles.render_profiles, group="Members"),
        Section("choosing_k", "Choosing k", evaluation.render_choosing_k),
        CLASSES,
        DISTANCES,
        Section("assignments", "Assignments", profiles.render_assignments, group="Members"),
        TEXT,
    ),
)
PAGE.activate()

analysis = ClusterAnalysis(session.get_study(), run_job)
is_available = {
    DENDROGRAM.id: isinstance(analysis.clusterer, Hierarchical),
    TEXT.id: isinstance(analysis.clusterer, SimpleKMeans),
    CLASSES.id: analysis.holds_out_target,
}

headline_container = st.container()
render_note(describe_input(analysis))
diagnostics.show_summary(analysis.study, has_score=False)
section = PAGE.select_section([section_id for section_id in is_available if not is_available[section_id]])


def render_section() -> None:
    if text := section.render(analysis):
        with headline_container:
            render_page_headline(text)


def render_section_controls() -> None:
    if section is SCATTER:
        scatter.render_axis_controls(analysis)


if section is DISTANCES:  # it does not depend on the clusterer
    render_section()
else:
    main_column, side_column = st.columns([3.1, 1], gap="medium")
    with side_column:
        threshold_container = controls.render_controls(analysis, render_section_controls)
    with main_column, page_shell.catch_input_errors("clusters"):
        controls.render_thresholds(analysis, threshold_container)
        render_section()
