"""A model's decision regions over two attributes, as polygons.

The model is evaluated on a grid, and each point where a region's outline crosses a grid line is then located
by bisection. A tree's thresholds and a nominal attribute's categories are grid lines, so these are exact.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from contourpy import contour_generator

from core.data.encoding import BoolArray, FloatArray, encode_table, is_numeric
from core.errors import InputError
from core.estimator import Classifier, find_most_probable
from core.trees.labelled_tree import LabelledTree
from core.what_if.answers import ask
from core.what_if.perturbation import perturb_instance
from core.what_if.sweeps import Regions, list_axis_values

GRID_POINTS = 56
BISECTION_STEPS = 4
MAX_AXIS_CATEGORIES = 40
MAX_THRESHOLDS = 200  # on one axis; a tree with more is sampled like any other model
CONFIDENCE_LEVELS = (0.0, 0.4, 0.8)  # 0 is the probability of a uniform guess, and 1 is certainty

Predictor = Callable[[FloatArray, FloatArray], FloatArray]  # from x and y coordinates to [point, class]


@dataclass(frozen=True)
class PlaneAxis:
    """An attribute's `name` and coordinate range. A nominal one's coordinates index its `categories`."""

    name: Hashable
    low: float
    high: float
    categories: tuple[Hashable, ...] | None = None

    @classmethod
    def from_values(cls, values: pd.Series, padding: float = 0.0) -> Self:
        """Span the non-missing `values`. A numeric range grows by the fraction `padding` on each side."""
        if not is_numeric(values):
            return cls.from_categories(values.name, tuple(values.astype("category").cat.categories))
        if not values.count():
            raise InputError(f"Attribute '{values.name}' has only missing values. Choose another attribute.")
        low, high = float(values.min()), float(values.max())
        margin = padding * (high - low) if high > low else max(abs(low) / 10, 0.5)
        return cls(values.name, low - margin, high + margin)

    @classmethod
    def from_categories(cls, name: Hashable, categories: tuple[Hashable, ...]) -> Self:
        """Give each of `categories` an interval of length 1 around its index."""
        return cls(name, -0.5, len(categories) - 0.5, categories)

    def decode(self, coordinates: FloatArray) -> Any:
        """Return the attribute's value at each of `coordinates`."""
        if self.categories is None:
            return coordinates
        return pd.Categorical.from_codes(coordinates.round().astype(int), pd.Index(self.categories))


@dataclass(frozen=True)
class Region:
    """Where the class with index `label` is predicted, with a confidence of at least `level`."""

    label: int
    level: float
    rings: list[FloatArray]  # closed, [vertex, (x, y)]; a hole runs in the opposite direction


@dataclass(frozen=True)
class Boundaries:
    """The `regions` of a classifier over `x` and `y`, and the predictions on a uniform `grid`.

    The regions at level 0 partition the plane, and the others lie within them. A regressor has none.
    """

    x: PlaneAxis
    y: PlaneAxis
    grid: Regions
    regions: list[Region]

    def list_outlines(self, region: Region) -> list[FloatArray]:
        """Return the polylines of the outline of `region`, without the segments along the plane's edge."""
        outlines = []
        limits = np.array([[[self.x.low, self.y.low]], [[self.x.high, self.y.high]]])
        for ring in region.rings:
            is_at_limit = ring == limits
            is_edge = (is_at_limit[:, 1:] & is_at_limit[:, :-1]).any(axis=(0, 2))
            run_limits = np.flatnonzero(np.diff(np.concatenate([[True], is_edge, [True]])))
            outlines += [ring[start : stop + 1] for start, stop in run_limits.reshape(-1, 2)]
        return outlines


class _Samples(NamedTuple):
    """An axis's grid lines. Line i is drawn at `positions[i]`, and evaluated at `values[indices[i]]`."""

    values: FloatArray
    indices: np.ndarray
    positions: FloatArray

    @classmethod
    def from_axis(cls, axis: PlaneAxis, point_count: int) -> _Samples:
        if axis.categories is not None:
            return cls.from_edges(np.linspace(axis.low, axis.high, len(axis.categories) + 1))
        values = np.linspace(axis.low, axis.high, point_count)
        return cls(values, np.arange(point_count), values)

    @classmethod
    def from_edges(cls, edges: FloatArray) -> _Samples:
        """The prediction is constant between two `edges`, so an inner edge gets a line for either side."""
        centres = (edges[:-1] + edges[1:]) / 2
        return cls(centres, np.arange(len(centres)).repeat(2), edges.repeat(2)[1:-1])


def compute_boundaries(
    model: Any,
    x: PlaneAxis,
    y: PlaneAxis,
    case: pd.DataFrame | None = None,
    point_count: int = GRID_POINTS,
    bisection_steps: int = BISECTION_STEPS,
) -> Boundaries:
    """Return the decision regions of the fitted `model` over the attributes `x` and `y`.

    `case` is one row with the values of the model's other attributes, if it has any. A numeric axis has
    `point_count` grid lines, and an outline is within 2 ** -`bisection_steps` of their spacing.
    """
    if x.name == y.name:
        raise InputError(f"x and y must be two different attributes; both are '{x.name}'.")
    samples = _Samples.from_axis(x, point_count), _Samples.from_axis(y, point_count)

    def predict(xs: FloatArray, ys: FloatArray) -> FloatArray:
        return _predict_proba(model, _create_instances(x, y, case, xs, ys))

    grid = Regions(
        pd.Index(x.decode(samples[0].values), name=x.name),
        pd.Index(y.decode(samples[1].values), name=y.name),
        ask(model, _create_instances(x, y, case, *_list_grid_points(*samples))),
    )
    if not grid.answers.classes:
        return Boundaries(x, y, grid, [])
    proba = grid.answers.proba.to_numpy()
    if isinstance(tree := getattr(model, "tree_", None), LabelledTree):
        samples = _align_with_tree(tree, x, samples[0]), _align_with_tree(tree, y, samples[1])
        proba = predict(*_list_grid_points(*samples))
    return Boundaries(x, y, grid, _trace_regions(predict, proba, *samples, bisection_steps))


def compute_instance_boundaries(
    model: Any, case: pd.DataFrame, reference: pd.DataFrame, x: Hashable, y: Hashable, point_count: int
) -> Boundaries:
    """Return `compute_boundaries` for the instance `case`, over the ranges of `x` and `y` in `reference`."""
    x_axis, y_axis = (
        PlaneAxis.from_values(reference[name])
        if is_numeric(reference[name])
        else PlaneAxis.from_categories(
            name, tuple(list_axis_values(case, reference, name, MAX_AXIS_CATEGORIES))
        )
        for name in (x, y)
    )
    return compute_boundaries(model, x_axis, y_axis, perturb_instance(case, reference, 1, {}), point_count)


def compute_node_boxes(tree: LabelledTree, x: PlaneAxis, y: PlaneAxis) -> FloatArray:
    """Return [node, axis, (low, high)]: the box of each node of `tree` over the numeric axes `x` and `y`."""
    boxes = np.tile([[x.low, x.high], [y.low, y.high]], (len(tree.arrays.nodes), 1, 1)).astype(float)
    names = [str(x.name), str(y.name)]
    for node in np.flatnonzero(tree.arrays.nodes["n_children"]).tolist():  # a parent precedes its children
        for branch in tree.get_branches(node):
            if branch.child is not None:
                boxes[branch.child] = boxes[node]
                if branch.column in names and branch.is_numeric:  # not the branch for missing values
                    side = names.index(branch.column)
                    boxes[branch.child, side] = np.clip(branch.bounds, *boxes[node, side])
    return boxes


def _create_instances(
    x: PlaneAxis, y: PlaneAxis, case: pd.DataFrame | None, xs: FloatArray, ys: FloatArray
) -> pd.DataFrame:
    columns = {}
    if case is not None:
        columns = {name: values.array.take(np.zeros(len(xs), np.intp)) for name, values in case.items()}
    return pd.DataFrame(columns | {x.name: x.decode(xs), y.name: y.decode(ys)}, copy=False)


def _predict_proba(model: Any, instances: pd.DataFrame) -> FloatArray:
    """`ask` checks and matches the columns, which takes longer than predicting a bisection step."""
    if isinstance(model, Classifier) and list(instances) == [column.name for column in model.columns_]:
        table = encode_table(instances, like=model.columns_)
        return model.proba_of_rows(table, table.get_all_rows())
    return ask(model, instances).proba.to_numpy()


def _list_grid_points(x: _Samples, y: _Samples) -> tuple[FloatArray, FloatArray]:
    return np.tile(x.values, len(y.values)), y.values.repeat(len(x.values))


def _align_with_tree(tree: LabelledTree, axis: PlaneAxis, uniform: _Samples) -> _Samples:
    """Return grid lines at the thresholds of `tree` on `axis`, or else `uniform`."""
    names = [column.name for column in tree.columns]
    if axis.categories is not None or str(axis.name) not in names:
        return uniform
    nodes = tree.arrays.nodes
    tests = nodes[(nodes["n_children"] > 0) & (nodes["column"] == names.index(str(axis.name)))]
    bin_edges = [
        tree.arrays.keys["value"][test["first_key"] : test["first_key"] + test["n_keys"]]
        for test in tests[tests["n_keys"] > 0]
    ]
    thresholds = np.concatenate([tests["threshold"][tests["n_keys"] == 0], *bin_edges])
    edges = np.unique(np.append(thresholds.clip(axis.low, axis.high), [axis.low, axis.high]))
    return _Samples.from_edges(edges) if len(edges) <= MAX_THRESHOLDS else uniform


def _classify(proba: FloatArray) -> tuple[np.ndarray, FloatArray]:
    """Return the predicted label of each row of `proba`, and its confidence from 0 to 1."""
    labels, class_count = find_most_probable(proba), proba.shape[1]
    top = proba[np.arange(len(proba)), labels]
    return labels, np.maximum((top * class_count - 1) / max(class_count - 1, 1) + 1e-9, 0)


def _trace_regions(
    predict: Predictor, proba: FloatArray, x: _Samples, y: _Samples, bisection_steps: int
) -> list[Region]:
    """`proba` holds the predictions at `_list_grid_points(x, y)`."""
    labels, confidences = (
        values.reshape(len(y.values), len(x.values))[np.ix_(y.indices, x.indices)]
        for values in _classify(proba)
    )
    contours, inner_parts, outer_parts = [], [], []
    for level in CONFIDENCE_LEVELS:
        for label in np.unique(labels[confidences >= level]):
            mask = (labels == label) & (confidences >= level)
            inner, outer, offsets = _trace_mask(mask)
            contours.append((int(label), level, offsets))
            inner_parts.append(inner)
            outer_parts.append(outer)
    sizes = [len(part) for part in inner_parts]
    vertex_labels, vertex_levels = (np.repeat([contour[i] for contour in contours], sizes) for i in (0, 1))
    inner, outer = np.concatenate(inner_parts), np.concatenate(outer_parts)

    # A point is a complex number, so that np.unique finds those that several outlines share.
    def locate(xs: FloatArray, ys: FloatArray, lines: np.ndarray) -> np.ndarray:
        return xs[lines[:, 0]] + 1j * ys[lines[:, 1]]

    start, stop = (locate(x.positions, y.positions, lines) for lines in (inner, outer))
    fractions, inexact = np.full(len(start), 0.5), np.flatnonzero(start != stop)
    origins = locate(x.values[x.indices], y.values[y.indices], inner)[inexact]
    for step in range(bisection_steps if len(inexact) else 0):
        points, inverse = np.unique(
            origins + fractions[inexact] * (stop - start)[inexact], return_inverse=True
        )
        labels, confidences = (values[inverse] for values in _classify(predict(points.real, points.imag)))
        is_inside = (labels == vertex_labels[inexact]) & (confidences >= vertex_levels[inexact])
        fractions[inexact] += np.where(is_inside, 1, -1) * 0.5 ** (step + 2)
    vertices = (start + fractions * (stop - start)).view(float).reshape(-1, 2)
    return [
        Region(label, level, np.split(part, offsets[1:-1]))
        for (label, level, offsets), part in zip(
            contours, np.split(vertices, np.cumsum(sizes)[:-1]), strict=True
        )
    ]


def _trace_mask(mask: BoolArray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the (column, row) inside and outside `mask` at each outline vertex, and the rings' offsets."""
    generator = contour_generator(z=mask.astype(float), fill_type="ChunkCombinedOffset")
    points, offsets = (np.asarray(chunks[0]) for chunks in generator.filled(0.5, 2))
    lower, upper = np.floor(points + 0.25).astype(int), np.ceil(points - 0.25).astype(int)
    is_lower_inside = mask[lower[:, 1], lower[:, 0], np.newaxis]
    return np.where(is_lower_inside, lower, upper), np.where(is_lower_inside, upper, lower), offsets
