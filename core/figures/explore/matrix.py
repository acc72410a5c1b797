"""Grids with a cell for each pair of attributes: the scatter plot matrix and the correlation heat map.

A cell is a button whose data-pick holds the indices of its x and y attributes.
"""

import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from math import isnan

import numpy as np

from core.explore.association import Association
from core.explore.attributes import Attribute
from core.figures.explore.descriptions import MEASURE_NAMES
from core.figures.explore.style import compute_axis_range, compute_positions, get_group_colour
from core.figures.markup import Html, swatch, tag
from core.formatting import format_fixed, format_number, truncate

MAX_CELL_POINTS = 600
CELL_RESOLUTION = 200  # the width and height of a cell's SVG coordinate system
_POSITIVE, _NEGATIVE, _UNSIGNED = "#2B83C6", "#D55E00", "#9467BD"
_MAX_OPACITY = 0.72  # so that the theme's text colour stays legible on a cell


def build_scatter_matrix(attributes: Sequence[Attribute], groups: Attribute, rows: np.ndarray) -> Html:
    """Return the scatter plots of the indices `rows` for each pair of `attributes`, coloured by `groups`."""
    labels = groups.codes[rows]
    present_labels, counts = np.unique_counts(labels)
    layers = [
        (get_group_colour(groups, label), labels == label) for label in present_labels[np.argsort(-counts)]
    ]
    coordinates = []
    for seed, attribute in enumerate(attributes):
        low, high = compute_axis_range(attribute)
        positions = compute_positions(attribute, seed)[rows]
        coordinates.append(np.rint((positions - low) / (high - low) * CELL_RESOLUTION))
    diameter = 7 if len(rows) < 60 else 4.5 if len(rows) < 300 else 3
    cells = []
    for y_index, y in enumerate(attributes):
        for x_index, x in enumerate(attributes):
            if x is y:
                cells.append(
                    tag("div", tag("b", truncate(x.name, 36)), tag("small.gm-muted", _describe_extent(x)))
                )
                continue
            points = np.column_stack([coordinates[x_index], CELL_RESOLUTION - coordinates[y_index]])
            title = f"{x.name} across, {y.name} up"
            image = tag("img", src=_encode_points(points, layers, diameter), alt=f"Scatter plot of {title}")
            cells.append(tag("button", image, title=title, data_pick=json.dumps([x_index, y_index])))
    return tag("div.gm-pair-matrix", *cells, style=f"--count:{len(attributes)}")


def _describe_extent(attribute: Attribute) -> str:
    return " to ".join(
        truncate(attribute.format_value(end), 12) for end in attribute.extent if attribute.categories != ()
    )


def _encode_points(points: np.ndarray, layers: Sequence[tuple[str, np.ndarray]], diameter: float) -> str:
    """Return a data URL of `points` as an SVG image, with one path for each (colour, mask) of `layers`."""
    is_complete = ~np.isnan(points).any(axis=1)
    paths = (
        tag(
            "path",
            stroke=colour,
            vector_effect="non-scaling-stroke",
            d="".join(f"M{x} {y}h.01" for x, y in points[mask & is_complete].astype(int).tolist()),
        )
        for colour, mask in layers
    )
    svg = tag(
        "svg",
        *paths,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {CELL_RESOLUTION} {CELL_RESOLUTION}",
        preserveAspectRatio="none",
        stroke_linecap="round",
        stroke_width=diameter,
        stroke_opacity=0.75,
    )
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


def build_heat_map(names: Sequence[str], associations: Mapping[tuple[str, str], Association]) -> Html:
    """Return the table of `associations` between the attributes `names`, under a legend of its measures."""
    header = tag("tr", tag("td"), *(tag("th", tag("span", name), scope="col", title=name) for name in names))
    rows = (
        tag(
            "tr",
            tag("th", truncate(y, 22), scope="row", title=y),
            *(
                _build_heat_cell(associations[x, y], f"{x} and {y}", [x_index, y_index])
                if x != y
                else tag("td")
                for x_index, x in enumerate(names)
            ),
        )
        for y_index, y in enumerate(names)
    )
    measures = {association.measure for association in associations.values()}
    entries = [swatch(_POSITIVE, "Pearson's r > 0"), swatch(_NEGATIVE, "r < 0")] * ("pearson" in measures)
    if unsigned := [MEASURE_NAMES[measure] for measure in ("cramer", "eta") if measure in measures]:
        entries.append(swatch(_UNSIGNED, " or ".join(unsigned)))
    table = tag("table.gm-heat-map", tag("thead", header), tag("tbody", *rows), style=f"--count:{len(names)}")
    return tag("div", tag("div.gm-legend", *entries), tag("div.gm-scroll", table))


def _build_heat_cell(association: Association, subject: str, indices: list[int]) -> Html:
    value, is_undefined = association.value, isnan(association.value)
    colour = _UNSIGNED if association.measure != "pearson" else _NEGATIVE if value < 0 else _POSITIVE
    alpha = 0 if is_undefined else round(255 * _MAX_OPACITY * abs(value))
    title = f"{subject}: {MEASURE_NAMES[association.measure]} is {format_number(value, 3)}"
    text = "–" if is_undefined else format_fixed(value, 2)
    button = tag("button", text, title=title, aria_label=title, data_pick=json.dumps(indices))
    return tag("td", button, style=f"background:{colour}{alpha:02x}")
