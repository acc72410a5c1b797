"""The sections that evaluate the clusters: Choosing k (internal) and Classes to clusters (external)."""

import streamlit as st

from core.clustering.dbscan import KDistances
from core.clustering.external_metrics import evaluate_classes_to_clusters
from core.clustering.internal_metrics import KSweep
from core.clustering.profiles import compute_profile
from core.figures.clusters.quality import (
    build_elbow_chart,
    build_k_distance_chart,
    build_silhouette_chart,
    describe_silhouettes,
)
from core.figures.clusters.style import MAX_VISIBLE_CLUSTERS
from core.figures.clusters.tables import MAX_VISIBLE_CLASSES, build_class_table, build_profile_table
from core.formatting import format_count, format_percent, truncate
from core.study.clustering import ClusterAnalysis
from pages.widgets.chart import render_chart
from pages.widgets.text import render_note

CHART_HEIGHT = 440
DEFAULT_MAX_K = 10


def render_choosing_k(analysis: ClusterAnalysis) -> str:
    """Draw the silhouettes of `analysis` beside its elbow chart or k-distance plot. Return the headline."""
    clustering, silhouettes = analysis.clustering, analysis.compute_silhouettes()
    k = clustering.n_clusters
    has_k_distances = isinstance(analysis.precomputed, KDistances)
    max_k = DEFAULT_MAX_K if k <= DEFAULT_MAX_K else MAX_VISIBLE_CLUSTERS
    sweep = analysis.sweep_k(max_k)
    *diagnostic_columns, silhouette_column = st.columns(1 + bool(sweep) + has_k_distances)
    if sweep:
        with diagnostic_columns[0]:
            chart = build_elbow_chart(sweep, analysis.spec.objective, k, CHART_HEIGHT)
            render_chart(chart, "by k", "The objective and the mean silhouette for each k")
    if has_k_distances:
        with diagnostic_columns[-1]:
            chart = build_k_distance_chart(analysis.precomputed, analysis.settings["radius"], CHART_HEIGHT)
            render_chart(chart, "radii", "The radius at which each instance becomes a core point")
    with silhouette_column:
        if len(silhouettes.coefficients):
            chart = build_silhouette_chart(silhouettes, CHART_HEIGHT)
            render_chart(chart, "silhouettes", describe_silhouettes(silhouettes))
            headline = f"These {k:,} clusters have a mean silhouette of {silhouettes.mean:z.2f}"
        else:
            render_note("A silhouette needs at least two clusters, one of them with more than one instance.")
            headline = "These clusters have no silhouette"
    sample_size = len(analysis.points.sample_indices())
    render_note(
        "An instance's silhouette coefficient is near 1 well inside its cluster, near 0 between two, "
        "and negative if another cluster is nearer.",
        " Noise has none." * bool(clustering.n_noise),
        f" Silhouettes and the runs for each k use {sample_size:,} random instances."
        * (sample_size < len(analysis.points)),
    )
    return f"{headline}{_describe_best_k(sweep, k, max_k)}."


def render_classes_to_clusters(analysis: ClusterAnalysis) -> str:
    """Compare the clusters of `analysis` with its held-out target, and return the headline."""
    clustering, y = analysis.clustering, analysis.table.iloc[:, -1]
    target = truncate(y.name)
    if analysis.unsupervised_study.is_numeric:
        profile = compute_profile(y, clustering)
        st.html(build_profile_table([profile], clustering))
        render_note(f"{target} is numeric, so each cluster shows its mean and standard deviation.")
        return f"The clusters explain {profile.explained:z.0%} of the variance of the target, {target}."
    evaluation = evaluate_classes_to_clusters(clustering, y)
    n_instances, n_correct = evaluation.n_instances, evaluation.n_correct
    st.html(build_class_table(evaluation, clustering))
    if len(evaluation.classes) > MAX_VISIBLE_CLASSES or clustering.n_clusters > MAX_VISIBLE_CLUSTERS:
        render_note(
            "The table shows the largest clusters and the most frequent classes. The measures count all."
        )
    if y.nunique() < 2:
        return f"Every instance has the same {target}, so there are no classes to distinguish."
    render_note(
        "Classes are assigned to clusters one to one, so as to minimise the errors.",
        " Noise counts as incorrect." * bool(clustering.n_noise),
        f" The measures ignore {format_count(len(y) - n_instances, 'instance')} with a missing class."
        * (n_instances < len(y)),
    )
    error_column, purity_column, rand_column = st.columns(3)
    error_column.metric(
        "Incorrectly clustered instances",
        f"{n_instances - n_correct:,} ({format_percent(1 - n_correct / n_instances)})",
        help="Instances whose class is not the one assigned to their cluster, as in Weka's output.",
    )
    purity_column.metric(
        "Purity",
        format_percent(evaluation.purity),
        help="Instances that have their cluster's majority class.",
    )
    rand_column.metric(
        "Adjusted Rand index",
        f"{evaluation.adjusted_rand_index:z.3f}",
        help="1 if clusters and classes are the same partition, and about 0 for a random one.",
    )
    return (
        f"Judged by their class, {n_correct:,} of {n_instances:,} instances "
        f"({format_percent(n_correct / n_instances)}) are correctly clustered."
    )


def _describe_best_k(sweep: KSweep | None, k: int, max_k: int) -> str:
    """Return the headline's clause that compares `k` with the best of `sweep`, which ran up to `max_k`."""
    if sweep is None or sweep.best_k is None:
        return ""
    if sweep.best_k == sweep.k_values[-1] == max_k:
        return f"; it is highest at k = {max_k}, the largest that was tried"
    k_range = f"from {max(sweep.k_values[0], 2)} to {sweep.k_values[-1]}"
    if sweep.best_k == k:
        return f", the best of any k {k_range}"
    return f"; {k_range}, the best k is {sweep.best_k}"
