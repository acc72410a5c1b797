import numpy as np
import pandas as pd
import pytest

import core
from core.figures.boundaries import CANVAS_SIZE, build_canvas_shapes, create_boundary_traces
from core.what_if.boundaries import PlaneAxis, compute_boundaries, compute_node_boxes

X_AXIS, Y_AXIS = PlaneAxis("petallength", 0, 8), PlaneAxis("petalwidth", 0, 3)


def fit_iris(model):
    table = core.load_dataset("iris")
    return model.fit(table[["petallength", "petalwidth"]], table.iloc[:, -1])


def compute_area(region):
    return sum((ring[:-1, 0] @ ring[1:, 1] - ring[1:, 0] @ ring[:-1, 1]) / 2 for ring in region.rings)


def get_areas(boundaries):
    return {region.label: compute_area(region) for region in boundaries.regions if not region.level}


def contains_point(region, x, y):
    """The even-odd rule, with a ray to the right."""
    crossing_count = 0
    for ring in region.rings:
        is_spanning = (ring[:-1, 1] > y) != (ring[1:, 1] > y)
        (x0, y0), (x1, y1) = ring[:-1][is_spanning].T, ring[1:][is_spanning].T
        crossing_count += np.sum(x0 + (y - y0) / (y1 - y0) * (x1 - x0) > x)
    return crossing_count % 2 == 1


def test_regions_of_a_tree_are_exact():
    # Weka's tree: width <= 0.6 is setosa; width in (0.6, 1.7] is versicolor if length <= 4.9 or width > 1.5.
    versicolor = 4.9 * 1.1 + 3.1 * 0.2
    areas = get_areas(compute_boundaries(fit_iris(core.J48()), X_AXIS, Y_AXIS))
    assert areas == pytest.approx({0: 8 * 0.6, 1: versicolor, 2: 24 - 4.8 - versicolor}, abs=1e-9)


def test_node_boxes_follow_the_thresholds():
    boxes = compute_node_boxes(fit_iris(core.J48()).tree_, X_AXIS, Y_AXIS).round(9).tolist()
    assert boxes[:3] == [[[0, 8], [0, 3]], [[0, 8], [0, 0.6]], [[0, 8], [0.6, 3]]]
    assert [[4.9, 8], [1.5, 1.7]] in boxes


def test_nearest_neighbour_boundary_is_the_perpendicular_bisector():
    model = core.KNN(k=1, scaled=False).fit(pd.DataFrame({"a": [0.0, 1.0], "b": [0.0, 1.0]}), ["p", "q"])
    boundaries = compute_boundaries(model, PlaneAxis("a", 0, 1.3), PlaneAxis("b", 0, 1.1), point_count=20)
    (outline,) = boundaries.list_outlines(boundaries.regions[0])
    assert np.abs(outline.sum(axis=1) - 1).max() < 1.3 / 19 / 16
    assert outline.min(axis=0).tolist() == [0, 0]


@pytest.mark.parametrize("model", [core.NaiveBayes(), core.Logistic(), core.KNN(k=5), core.ID3()], ids=repr)
def test_regions_contain_the_points_predicted_as_their_class(model):
    boundaries = compute_boundaries(fit_iris(model), X_AXIS, Y_AXIS)
    regions = {model.class_names_[region.label]: region for region in boundaries.regions if not region.level}
    points = np.random.default_rng(1).uniform(0, (8, 3), (200, 2))
    predicted = model.predict(pd.DataFrame(points, columns=[X_AXIS.name, Y_AXIS.name]))
    is_inside = [contains_point(regions[name], *point) for name, point in zip(predicted, points, strict=True)]
    assert sum(is_inside) >= 197  # k-NN has slivers that are narrower than a grid cell
    assert sum(get_areas(boundaries).values()) == pytest.approx(24, rel=0.002)


def test_nominal_axes_have_one_cell_for_each_category():
    table = core.load_dataset("weather")
    X = table.iloc[:, :-1]
    axes = PlaneAxis.from_values(X["outlook"]), PlaneAxis.from_values(X["windy"])
    boundaries = compute_boundaries(core.J48().fit(X, table.iloc[:, -1]), *axes, X.iloc[:1])
    # The first instance is humid, so "yes" needs overcast, or rain without wind.
    assert get_areas(boundaries) == {0: 3, 1: 3}
    assert [trace["type"] for trace in create_boundary_traces(boundaries)][:2] == ["heatmap", "scatter"]


def test_a_constant_prediction_fills_the_canvas_and_has_no_outline():
    shapes = build_canvas_shapes(compute_boundaries(fit_iris(core.ZeroR()), X_AXIS, Y_AXIS))
    ((ring,),) = (fill["rings"] for fill in shapes["fills"])
    assert (min(ring), max(ring), shapes["outlines"]) == (0, CANVAS_SIZE, [])
