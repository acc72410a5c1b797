"""Two numeric attributes of a table and its class, as a painting."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.errors import InputError
from core.playground.painting import MAX_CLASSES, Axis, Painting, Plane


@dataclass(frozen=True)
class ImportedPainting:
    """A `painting`, and what it omits of its table."""

    painting: Painting
    row_count: int  # of the table
    omitted_class_count: int
    is_rounded: bool


def import_painting(
    x: pd.Series, y: pd.Series, target: pd.Series, max_points: int, is_private: bool
) -> ImportedPainting:
    """Return a sample of at most `max_points` complete rows, of the most frequent classes of `target`."""
    classes = target.astype("category").cat
    coordinates = np.array([values.to_numpy(float, na_value=np.nan) for values in (x, y)])
    labels = np.where(np.isfinite(coordinates).all(axis=0), classes.codes, -1)
    counts = np.bincount(labels[labels >= 0], minlength=len(classes.categories))
    retained = np.sort(np.argsort(-counts, kind="stable")[:MAX_CLASSES])
    rows = np.flatnonzero(np.isin(labels, retained))
    if not len(rows):
        raise InputError(f"No instance has a value for '{x.name}', '{y.name}' and the class.")
    if len(rows) > max_points:
        rows = np.sort(np.random.RandomState(0).choice(rows, max_points, replace=False))
    xs, ys = coordinates[:, rows]
    default_names = Plane().classes
    names = dict.fromkeys(
        [*map(str, classes.categories[retained]), *default_names[len(retained) :], *default_names]
    )
    axes = Axis.from_values(str(x.name), xs), Axis.from_values(str(y.name), ys)
    plane = Plane(*axes, str(target.name), tuple(names)[:MAX_CLASSES], is_private)
    is_exact = all(
        np.allclose(axis.to_values(axis.to_steps(values)), values, rtol=0, atol=axis.step / 1e6)
        for axis, values in zip(axes, (xs, ys), strict=True)
    )
    painting = Painting.from_values(xs, ys, np.searchsorted(retained, labels[rows]), plane)
    return ImportedPainting(
        painting, len(x), max(int(np.count_nonzero(counts)) - MAX_CLASSES, 0), not is_exact
    )
