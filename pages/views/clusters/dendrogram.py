"""The Dendrogram section of a hierarchical clustering."""

import numpy as np
import streamlit as st

from core.clustering.hierarchy import MergeTree
from core.figures.clusters.dendrogram import build_dendrogram_chart, build_merge_table
from core.figures.clusters.descriptions import describe_result
from core.formatting import format_number
from core.study.clustering import ClusterAnalysis
from pages.widgets.chart import render_chart
from pages.widgets.text import render_note


def render_dendrogram(analysis: ClusterAnalysis) -> str:
    """Draw the dendrogram of `analysis` and its table of merges, and return the headline."""
    clustering, row_numbers = analysis.clustering, analysis.row_numbers
    tree: MergeTree = analysis.precomputed
    below, above = tree.get_cut_interval(clustering.n_clusters)
    height = analysis.settings["height"] if analysis.clusterer.is_active("height") else (below + above) / 2
    alt_text = f"The dendrogram, cut at {format_number(height, 3)}. The table below lists its merges"
    render_chart(build_dendrogram_chart(tree, clustering, height, row_numbers), "dendrogram", alt_text)
    if np.isclose(below, above, rtol=1e-9, atol=0):
        render_note(
            "Several merges tie at the cut, so the order of the instances decides which of them are undone."
        )
    with st.expander("Merges, in order"):
        st.html(build_merge_table(tree, clustering.n_clusters, row_numbers))
    return describe_result(analysis)
