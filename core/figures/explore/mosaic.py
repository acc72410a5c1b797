"""The mosaic plot: a tile for each combination of two attributes' values, with an area by its frequency."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import rel_entr

from core.data.encoding import MISSING_CODE, FloatArray
from core.explore.attributes import Attribute, to_nominal
from core.figures.explore.style import get_group_colour, get_group_name
from core.figures.markup import Html, tag
from core.formatting import format_count, format_list, format_quantity, truncate

MAX_COLUMNS, MAX_ROWS = 12, 8


@dataclass(frozen=True, eq=False)
class Mosaic:
    """The instance `counts` by the nominal or discretised attributes `x` and `y`, and by `groups`."""

    x: Attribute
    y: Attribute | None
    groups: Attribute
    counts: FloatArray  # [x value, y value, group]; the last group counts the rows with a missing class
    missing_count: int  # of the rows that lack `x` or `y`

    @classmethod
    def from_attributes(
        cls, x: Attribute, y: Attribute | None, groups: Attribute, weights: FloatArray | None
    ) -> Self:
        """Count the rows under `weights`. Numeric attributes are binned, and rare categories merged."""
        x, y = to_nominal(x, MAX_COLUMNS, weights), y and to_nominal(y, MAX_ROWS, weights)
        x_codes, y_codes = x.codes, y.codes if y else np.zeros(len(x.values), int)
        shape = len(x.categories or ()), len(y.categories or ()) if y else 1, len(groups.categories or ()) + 1
        is_complete = (x_codes != MISSING_CODE) & (y_codes != MISSING_CODE)
        cells = ((x_codes * shape[1] + y_codes) * shape[2] + groups.codes % shape[2])[is_complete]
        counts = np.bincount(cells, None if weights is None else weights[is_complete], np.prod(shape))
        return cls(x, y, groups, counts.reshape(shape).astype(float), int(np.sum(~is_complete)))

    def describe_tile(self, x_code: int, y_code: int) -> str:
        """Return the attribute values of the tile at `x_code` and `y_code`, as conditions."""
        conditions = [(self.x, x_code), *([(self.y, y_code)] if self.y else [])]
        return " and ".join(_describe_value(attribute, code) for attribute, code in conditions)


def describe_mosaic(mosaic: Mosaic) -> str:
    """Return a sentence on the tile of `mosaic` whose classes depart most from the overall distribution."""
    counts = mosaic.counts[:, :, :-1]
    is_target_on_axis = any(axis and axis.name == mosaic.groups.name for axis in (mosaic.x, mosaic.y))
    if is_target_on_axis or not counts.any():  # with the target on an axis, each tile has one class
        totals = mosaic.counts.sum(axis=2)
        x_code, y_code = np.unravel_index(totals.argmax(), totals.shape)
        return (
            f"The largest tile is {mosaic.describe_tile(int(x_code), int(y_code))}, "
            f"with {totals.max() / totals.sum():.0%} of the instances."
        )
    priors = counts.sum(axis=(0, 1)) / counts.sum()
    divergences = np.where(
        counts.any(axis=2, keepdims=True), rel_entr(counts, counts.sum(axis=2, keepdims=True) * priors), -1
    )
    x_code, y_code = np.unravel_index(divergences.sum(axis=2).argmax(), counts.shape[:2])
    tile = counts[x_code, y_code]
    label = int(np.where(tile > 0, divergences[x_code, y_code], -np.inf).argmax())
    return (
        f"With {mosaic.describe_tile(int(x_code), int(y_code))}, {tile[label] / tile.sum():.0%} have "
        f"{_describe_value(mosaic.groups, label)}, against {priors[label]:.0%} overall."
    )


def build_mosaic_plot(mosaic: Mosaic) -> Html:
    """Return `mosaic` as columns by its x attribute, rows by its y attribute, and stripes by class."""
    column_totals = mosaic.counts.sum(axis=(1, 2))
    columns = []
    for x_code in np.flatnonzero(column_totals).tolist():
        totals = mosaic.counts[x_code].sum(axis=1)
        tiles = [
            _build_tile(mosaic, x_code, y_code, totals[y_code] / totals.sum())
            for y_code in np.flatnonzero(totals).tolist()
        ]
        name = mosaic.x.format_value(x_code)
        style = _format_flex(column_totals[x_code] / column_totals.sum())
        columns.append(tag("div", tag("div.gm-tiles", *tiles), tag("span", name, title=name), style=style))
    y_title = tag("p.gm-muted.gm-y-title", truncate(mosaic.y.name, 40)) if mosaic.y else ""
    x_title = tag("p.gm-muted.gm-x-title", truncate(mosaic.x.name, 60))
    return tag(
        "div.gm-mosaic" + ".gm-one-way" * (not mosaic.y), y_title, tag("div.gm-columns", *columns), x_title
    )


def _build_tile(mosaic: Mosaic, x_code: int, y_code: int, fraction: float) -> Html:
    counts, groups = mosaic.counts[x_code, y_code], mosaic.groups
    labels = [index if index < len(counts) - 1 else MISSING_CODE for index in np.flatnonzero(counts).tolist()]
    styles = (
        f"{_format_flex(counts[label] / counts.sum())};background:{get_group_colour(groups, label)}"
        for label in labels
    )
    stripes = [tag("i", style=style) for style in styles]
    title = f"{mosaic.describe_tile(x_code, y_code)}: {format_count(counts.sum(), 'instance')}"
    if groups.categories:
        by_count = sorted(labels, key=lambda label: -counts[label])
        entries = [f"{get_group_name(groups, label)}: {format_quantity(counts[label])}" for label in by_count]
        title += f" ({format_list(entries, 6)})"
    name = tag("b", mosaic.y.format_value(y_code), ", ") if mosaic.y else ""
    caption = tag("span", name, f"n = {format_quantity(counts.sum())}")
    return tag(
        "div.gm-tile",
        *stripes,
        caption,
        style=_format_flex(fraction),
        title=title,
        role="img",
        aria_label=title,
    )


def _describe_value(attribute: Attribute, code: int) -> str:
    value = attribute.format_value(code)
    is_other = attribute.has_other_category and code == len(attribute.categories or ()) - 1
    operator = "in " if is_other else "= "
    if attribute.is_binned:
        operator = {"(": "in ", "≤": "", ">": ""}.get(value[0], operator)
    return f"{truncate(attribute.name, 24)} {operator}{truncate(value, 40)}"


def _format_flex(fraction: float) -> str:
    return f"flex:{1000 * fraction:.2f} 0 0"
