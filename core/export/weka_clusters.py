"""A clustering and its evaluation, as Weka prints them. Clusters are numbered from 0, in Weka's order."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.clustering.encoding import Points
from core.clustering.external_metrics import evaluate_classes_to_clusters
from core.clustering.result import Clustering
from core.clustering.simple_kmeans import SimpleKMeans
from core.data.encoding import Column, FloatArray, IntArray
from core.export.weka_text import format_decimal


def run_simple_kmeans(clusterer: SimpleKMeans, points: Points) -> tuple[str, IntArray]:
    """Run `clusterer` on `points`, and return the model's text and each instance's cluster."""
    clusterer.check_points(points)
    instances, columns = clusterer.impute_points(points), points.table.columns
    states = clusterer.run_until_converged(clusterer.generate_raw_states(instances))
    initial = previous = final = next(states)[0]
    assignment_count = 1
    for state, _ in states:
        previous, final, assignment_count = final, state, assignment_count + 1
    # At the iteration limit, Weka's table has the sizes from before the last assignment.
    used_labels, sizes = np.unique(previous.labels, return_counts=True)
    overall = instances.compute_centroids(np.zeros(len(points), np.int32), 1)
    iteration_count = min(assignment_count, clusterer.max_iterations) if clusterer.k > 1 else 1
    objective = "Within cluster sum of squared errors"
    if instances.is_manhattan:
        objective = "Sum of within cluster distances"
    lines = [
        "kMeans\n======\n",
        f"Number of iterations: {iteration_count}",
        f"{objective}: {final.error}\n",
        "Initial starting points (random):\n",
        *(
            f"Cluster {label}: {','.join(map(_quote_value, _format_values(columns, centroid, 6)))}"
            for label, centroid in enumerate(initial.centroids)
        ),
        "\nMissing values globally replaced with mean/mode\n\nFinal cluster centroids:",
        *_format_centroids(
            columns, np.vstack([overall, final.centroids[used_labels]]), [len(points), *sizes]
        ),
    ]
    return "\n".join(lines) + "\n", np.searchsorted(used_labels, final.labels).astype(np.int32)


def format_cluster_sizes(labels: IntArray) -> str:
    """Return a line with the size and percentage of each cluster in `labels`."""
    sizes = np.bincount(labels)
    label_width, size_width = len(str(len(sizes))), len(str(len(labels)))
    return "".join(
        f"{label:>{label_width}}      {size:>{size_width}} ({int(100 * size / len(labels) + 0.5):>3}%)\n"
        for label, size in enumerate(sizes)
        if size
    )


def format_classes_to_clusters(labels: IntArray, y: pd.Series) -> str:
    """Return the contingency table of the clusters `labels` and the classes `y`, with the error count."""
    evaluation = evaluate_classes_to_clusters(Clustering(labels), y)
    counts, classes = evaluation.counts[:-1], evaluation.classes
    width, error_count = (
        len(str(max(counts.max(), len(counts)))),
        evaluation.n_instances - evaluation.n_correct,
    )
    names = {label: classes[code] for label, code in evaluation.class_by_cluster.items()}
    whole, dot, decimals = format_decimal(100 * error_count / evaluation.n_instances, 4).partition(".")
    lines = [
        f"Class attribute: {y.name}\nClasses to Clusters:\n",
        "".join(f" {label:>{width}}" for label in range(len(counts))) + "  <-- assigned to cluster",
        *(
            "".join(f" {count:>{width}}" for count in class_counts) + f" | {name}"
            for name, class_counts in zip(classes, counts.T, strict=True)
        ),
        "",
        *(f"Cluster {label} <-- {names.get(label, 'No class')}" for label in range(len(counts))),
        f"\nIncorrectly clustered instances :\t{error_count:.1f}\t{whole:>3}{dot + decimals:<5} %",
    ]
    return "\n".join(lines) + "\n"


def _format_centroids(columns: Sequence[Column], centroids: FloatArray, sizes: Sequence[int]) -> list[str]:
    """The first of `centroids` and `sizes` is that of all instances."""
    cells = [_format_values(columns, centroid, 4) for centroid in centroids]
    counts = [f"({size:.1f})" for size in sizes]
    width = max(len(text) for texts in (["Full Data "], counts, *cells) for text in texts)
    name_width = max(len("missing"), *(len(column.name) for column in columns)) + 2

    def format_row(name: str, values: Sequence[object]) -> str:
        return f"{name:<{name_width}}" + "".join(f" {value:>{width}}" for value in values)

    return [
        " " * (name_width + 2 * width - 6) + "Cluster#",
        format_row("Attribute", ["Full Data", *range(len(centroids) - 1)]),
        format_row("", counts),
        "=" * (name_width + (width + 1) * len(centroids)),
        *(format_row(column.name, values) for column, *values in zip(columns, *cells, strict=True)),
    ]


def _format_values(columns: Sequence[Column], values: FloatArray, decimals: int) -> list[str]:
    return [
        str(column.categories[int(value)]) if column.categories else format_decimal(value, decimals)
        for column, value in zip(columns, values, strict=True)
    ]


def _quote_value(text: str) -> str:
    escaped = "".join(f"\\{character}" if character in "\\'\"%" else character for character in text)
    return f"'{escaped}'" if escaped != text or set(text) & set(" ,{}") else text
