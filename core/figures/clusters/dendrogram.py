"""A hierarchy as a dendrogram with its cut, and as a table of merges."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from core.clustering.hierarchy import MergeTree
from core.clustering.result import Clustering, format_cluster_name
from core.figures.clusters.style import MAX_VISIBLE_CLUSTERS, get_cluster_colour, get_cluster_symbol
from core.figures.markup import Html, row, table
from core.figures.style import NEUTRAL, create_axis, create_figure
from core.formatting import format_number

MAX_FULL_LEAVES = 40  # a dendrogram of more instances is truncated
TRUNCATED_LEAVES = 20
MAX_LISTED_MEMBERS = 6


def build_dendrogram_chart(
    tree: MergeTree, clustering: Clustering, cut_height: float, row_numbers: Sequence[int], height: int = 420
) -> go.Figure:
    """Plot `tree`, `height` pixels high, coloured by `clustering` below the line at `cut_height`.

    `row_numbers` label the instances.
    """
    max_leaves = max(TRUNCATED_LEAVES, tree.n_instances if tree.n_instances <= MAX_FULL_LEAVES else 0)
    layout, sizes = tree.compute_layout(max_leaves), tree.compute_node_sizes()
    node_labels = np.minimum(clustering.labels[tree.find_first_instances()], MAX_VISIBLE_CLUSTERS)
    node_labels[len(sizes) - clustering.n_clusters + 1 :] = MAX_VISIBLE_CLUSTERS  # merges above the cut
    leaf_positions = 5 + 10 * np.arange(len(layout.leaves))
    traces = []
    for label in np.unique(node_labels[np.append(layout.merges, layout.leaves)]):
        name = format_cluster_name(label) if label < MAX_VISIBLE_CLUSTERS else ""
        colour = get_cluster_colour(label)
        common = {"type": "scatter", "name": name, "legendgroup": name, "hoverinfo": "skip"}
        is_in_cluster = node_labels[layout.merges] == label
        positions = leaf_positions[node_labels[layout.leaves] == label]
        xs, ys = (
            np.insert(coordinates[is_in_cluster], 4, np.nan, axis=1).ravel()
            for coordinates in (layout.xs, layout.heights)
        )
        links = {"mode": "lines", "line": {"color": colour, "width": 2.5}, "showlegend": False}
        leaves = {
            "mode": "markers",
            "marker": {"color": colour, "size": 10, "symbol": get_cluster_symbol(label)},
            "showlegend": bool(name),
        }
        traces.append(common | links | {"x": xs, "y": ys})
        traces.append(common | leaves | {"x": positions, "y": 0 * positions})
    ticks = [str(row_numbers[leaf]) if sizes[leaf] == 1 else f"({sizes[leaf]:,})" for leaf in layout.leaves]
    is_truncated = len(layout.leaves) < tree.n_instances
    title = "Instance, or (number of instances) in a collapsed subtree" if is_truncated else "Instance"
    extent = {"xref": "paper", "x0": 0, "x1": 1, "y0": cut_height, "y1": cut_height}
    caption = {"text": f"cut at {format_number(cut_height, 3)}", "textposition": "end", "yanchor": "bottom"}
    return create_figure(
        traces,
        height,
        showlegend=True,
        xaxis=create_axis(title, tickvals=leaf_positions, ticktext=ticks, tickfont={"size": 12}),
        yaxis=create_axis("Merge height", zeroline=False),
        shapes=[{"type": "line", **extent, "line": {"color": NEUTRAL, "dash": "dash"}, "label": caption}],
    )


def build_merge_table(
    tree: MergeTree, n_clusters: int, row_numbers: Sequence[int], max_merges: int = 40
) -> Html:
    """List the last `max_merges` merges of `tree`, muting those above the cut into `n_clusters`.

    `row_numbers` label the instances.
    """
    sizes, n_instances = tree.compute_node_sizes(), tree.n_instances

    def list_members(node: int) -> list[int]:
        if node < n_instances:
            return [row_numbers[node]]
        return [
            member for child in tree.merges[node - n_instances, :2] for member in list_members(int(child))
        ]

    def describe_node(node: int) -> str:
        if sizes[node] > MAX_LISTED_MEMBERS:
            return f"{sizes[node]:,} instances from merge {node - n_instances + 1:,}"
        return "{" + ", ".join(map(str, sorted(list_members(node)))) + "}"

    rows = (
        row(
            f"{index + 1:,}",
            describe_node(int(left)),
            describe_node(int(right)),
            format_number(distance),
            f"{n_instances - index - 1:,}",
            classes=".gm-muted" * (n_instances - index - 1 < n_clusters),
        )
        for index, (left, right, distance, _) in list(enumerate(tree.merges))[-max_merges:]
    )
    return table(["Merge", "First cluster", "Second cluster", "Height", "Clusters left"], rows, ".gm-left")
