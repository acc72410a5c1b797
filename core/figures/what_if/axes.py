"""Axes for numeric and nominal attributes."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from plotly.colors import hex_to_rgb

from core.figures.style import create_axis, escape_plotly
from core.formatting import truncate

MAX_TICKS = 25


def get_axis_positions(values: Any, axis: pd.Index, numeric: bool) -> np.ndarray:
    """Return the coordinates of `values` on `axis`.

    Unless `numeric`, they are indices, since Plotly would parse some names as numbers or dates.
    """
    if numeric:
        return np.asarray(values, float)
    index_by_category: dict[Hashable, int] = {category: index for index, category in enumerate(axis)}
    return np.array([index_by_category.get(value, np.nan) for value in values], float)


def create_axis_layout(
    values: pd.Index, numeric: bool, max_ticks: int = MAX_TICKS, max_label_length: int = 18
) -> dict[str, Any]:
    """Return the Plotly axis for `values`.

    Unless `numeric`, it has at most `max_ticks` labels of `max_label_length` characters.
    """
    layout = create_axis(truncate(values.name, 30), zeroline=False)
    if numeric:
        return layout
    names = {str(index): escape_plotly(truncate(name, max_label_length)) for index, name in enumerate(values)}
    return layout | {"tickmode": "linear", "dtick": 1 + (len(values) - 1) // max_ticks, "labelalias": names}


def to_rgba(colour: str, opacity: float) -> str:
    """Return the hexadecimal `colour` with `opacity`, in CSS notation."""
    return "rgba({},{},{},{})".format(*hex_to_rgb(colour), opacity)
