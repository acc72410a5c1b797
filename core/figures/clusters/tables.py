"""HTML tables of cluster profiles, centroids, and classes to clusters."""

from collections.abc import Sequence

import numpy as np

from core.clustering.encoding import Points
from core.clustering.external_metrics import ClassesToClusters
from core.clustering.profiles import AttributeProfile, AttributeSummary
from core.clustering.result import NOISE, Clustering, Iteration
from core.figures.clusters.style import build_cluster_badge, list_visible_labels
from core.figures.markup import Html, join_html, row, swatch, table, tag
from core.figures.style import NEUTRAL, get_class_colour
from core.formatting import format_count, format_number, format_percent, truncate

MAX_VISIBLE_CLASSES = 20


def build_profile_table(profiles: Sequence[AttributeProfile], clustering: Clustering) -> Html:
    """Return a row for each of `profiles`, with a column for each cluster of `clustering`."""
    labels, sizes = list_visible_labels(clustering), np.append(clustering.sizes, clustering.n_noise)

    def build_heading(name: str, size: int) -> Html:
        return join_html([name, tag("small", format_count(size, "instance"))])

    header = [
        "Attribute",
        *(build_heading(build_cluster_badge(label), sizes[label]) for label in labels),
        build_heading("Full data", sizes.sum()),
        tag("span", "Explained", title="Between-cluster variation as a percentage of the total variation"),
    ]
    rows = (
        tag(
            "tr",
            tag("th", truncate(profile.attribute), scope="row", title=profile.attribute),
            *(_build_summary_cell(profile.by_cluster.get(label), profile.is_numeric) for label in labels),
            _build_summary_cell(profile.overall, profile.is_numeric),
            tag("td", f"{profile.explained:z.0%}"),
        )
        for profile in profiles
    )
    return table(header, rows, ".gm-profiles")


def build_centroid_table(
    points: Points, iteration: Iteration, row_numbers: Sequence[int], max_terms: int = 30
) -> Html:
    """Return the first `max_terms` coordinates of the centroids of `iteration`, in the units of `points`.

    A nominal value's coordinate is its proportion in the cluster. `row_numbers` label the medoids.
    """
    labels = np.flatnonzero(~np.isnan(iteration.centroids).any(axis=1))  # a dropped cluster has no centroid
    centroids = points.unscale_vectors(iteration.centroids[labels])
    centroids[np.abs(centroids) < [1e-12 * term.spread for term in points.terms]] = 0  # rounding error
    rows = [
        row(truncate(term.name, 40), *map(format_number if term.category is None else format_percent, values))
        for term, values in zip(points.terms[:max_terms], centroids.T, strict=False)
    ]
    if iteration.medoids is not None:
        rows.insert(0, row("Medoid", *(f"instance {row_numbers[index]}" for index in iteration.medoids)))
    if iteration.weights is not None:
        rows.insert(0, row("Prior probability", *map(format_percent, iteration.weights)))
    if len(points.terms) > max_terms:
        rows.append(row(f"and {len(points.terms) - max_terms:,} more"))
    return table(["Attribute", *map(build_cluster_badge, labels.tolist())], rows)


def build_class_table(evaluation: ClassesToClusters, clustering: Clustering) -> Html:
    """Return the counts of `evaluation` for the clusters of `clustering` and the most frequent classes.

    The cell of each cluster's assigned class is outlined.
    """
    totals = evaluation.counts.sum(axis=0)
    visible_classes = np.sort(np.argsort(-totals, kind="stable")[:MAX_VISIBLE_CLASSES])
    colours = [get_class_colour(code) if code in visible_classes else NEUTRAL for code in range(len(totals))]
    rows = []
    for label in list_visible_labels(clustering):
        counts, assigned_class = evaluation.counts[label], evaluation.class_by_cluster.get(label)
        cells = (
            build_tinted_cell(
                f"{counts[code]:,}",
                0.35 * counts[code] / max(counts.sum(), 1),
                ".gm-paired" * bool(code == assigned_class),
            )
            for code in visible_classes
        )
        segments = (
            tag("i", style=f"flex:{count};background:{colour}")
            for colour, count in zip(colours, counts, strict=True)
            if count
        )
        if assigned_class is None:
            class_name = "" if label == NOISE else "no class"
        else:
            class_name = truncate(evaluation.classes[assigned_class])
        heading = tag("th", build_cluster_badge(label), scope="row")
        rows.append(
            tag("tr", heading, tag("td", tag("div.gm-mix", *segments)), tag("td", class_name), *cells)
        )
    rows.append(row("Total", "", "", *(f"{totals[code]:,}" for code in visible_classes), classes=".gm-total"))
    names = (swatch(colours[code], truncate(evaluation.classes[code], 18)) for code in visible_classes)
    return table(
        ["Cluster", "Class distribution", "Assigned class", *names],
        rows,
        ".gm-against" + ".gm-upright" * (len(visible_classes) > 4),
    )


def build_tinted_cell(content: object, opacity: float, classes: str = "") -> Html:
    """Return a table cell of `content` with the CSS `classes` and a background of `opacity`, from 0 to 1."""
    return tag(f"td.gm-tinted{classes}", content, style=f"--gm-strength:{opacity:.2f}")


def _build_summary_cell(summary: AttributeSummary | None, is_numeric: bool) -> Html:
    if summary is None:
        return tag("td.gm-muted", "missing")
    if is_numeric:
        value = format_number(summary.value)  # type: ignore[arg-type]
        spread = "" if np.isnan(summary.spread) else f" ± {format_number(summary.spread, 2)}"
    else:
        value, spread = truncate(summary.value, 18), f" {summary.spread:.0%}"
    css_class = ".gm-high" if summary.z_score > 0 else ".gm-low"
    opacity = min(0.25 * abs(summary.z_score), 0.4)
    return build_tinted_cell(join_html([value, tag("small", spread)]), opacity, css_class)
