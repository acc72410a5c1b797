"""The sections on the clusters' members: Profiles and Assignments."""

from pathlib import PurePath

import streamlit as st

from core.clustering.simple_kmeans import SimpleKMeans
from core.export.weka_clusters import format_cluster_sizes, run_simple_kmeans
from core.figures.clusters.descriptions import describe_result
from core.figures.clusters.style import MAX_VISIBLE_CLUSTERS
from core.figures.clusters.tables import build_profile_table
from core.formatting import format_list, truncate
from core.setup.page_settings import CLUSTERS_OFFSET
from core.study.cache import cached, get_cache_key
from core.study.clustering import ClusterAnalysis
from pages.widgets.bound_widgets import paginate
from pages.widgets.downloads import MAX_VISIBLE_CELLS, render_table_downloads
from pages.widgets.text import render_note

ATTRIBUTES_PER_PAGE = 40
MIN_NOTABLE_FRACTION = 0.005  # of an attribute's variation; a smaller one is displayed as 0%


def render_profiles(analysis: ClusterAnalysis) -> str:
    """Draw each attribute's statistics for each cluster of `analysis`, and return the headline."""
    clustering, profiles = analysis.clustering, analysis.compute_profiles()
    visible_profiles = paginate(profiles, ATTRIBUTES_PER_PAGE, CLUSTERS_OFFSET, "Attributes")
    st.html(build_profile_table(visible_profiles, clustering))
    render_note(
        "A numeric attribute shows its mean ± standard deviation, and a nominal one its mode and that "
        "value's frequency. Orange is above the full data, and blue below. Missing values are ignored.",
        f" These are the {MAX_VISIBLE_CLUSTERS} largest clusters."
        * (clustering.n_clusters > MAX_VISIBLE_CLUSTERS),
    )
    names = [truncate(top.attribute) for top in profiles[:2] if top.explained >= MIN_NOTABLE_FRACTION]
    return f"The clusters differ most in {format_list(names)}." if names else describe_result(analysis)


def render_weka_text(analysis: ClusterAnalysis) -> str:
    """Draw the SimpleKMeans model of `analysis` as Weka prints it, and return the headline."""
    headline = describe_result(analysis)
    key = get_cache_key(_format_model, analysis, analysis.clusterer)
    text = analysis.run_job("Formatting the model", key, lambda: _format_model(analysis, analysis.clusterer))
    st.code(text, language=None, height=430)
    render_note("Weka numbers the clusters by their starting points. The other sections letter them by size.")
    return headline


@cached
def _format_model(analysis: ClusterAnalysis, clusterer: SimpleKMeans) -> str:
    text, labels = run_simple_kmeans(clusterer, analysis.points)
    return f"{text}\nClustered Instances\n\n{format_cluster_sizes(labels)}"


def render_assignments(analysis: ClusterAnalysis) -> str:
    """Draw the instances of `analysis` with their clusters and downloads, and return the headline."""
    table = analysis.build_assignment_table()
    with st.container(horizontal=True):
        render_table_downloads(table, f"{PurePath(analysis.study.source.title).stem} clusters")
    preview = table.head(MAX_VISIBLE_CELLS // 10 // table.shape[1] + 100)
    st.dataframe(
        preview,
        hide_index=True,
        height=min(400, 35 * len(preview) + 38),
        placeholder="missing",
        alt="The instances, each with its cluster",
    )
    if len(preview) < len(table):
        render_note(f"The first {len(preview):,} instances. The downloads have all {len(table):,}.")
    return describe_result(analysis)
