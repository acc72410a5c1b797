from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import core
from core.errors import InputError
from core.playground.importing import import_painting
from core.playground.painting import MAX_POINTS, Axis, Painting, Plane
from core.playground.shapes import SHAPES, generate_shape
from core.setup import Setup
from core.setup.playground import PAINTED_KEY, PLANE, POINTS, START, get_painting
from core.sharing.links import encode_query, read_link, write_link
from core.sharing.painted_points import limit_points_in_link, retain_stored_points
from core.sharing.setup_file import read_setup_file, write_setup_file
from core.study.playground import store_painting
from core.study.session import Session


def create_session(point_count, plane=None):
    session, painting = Session(), generate_shape("blobs", point_count, 30, 1)
    store_painting(session, replace(painting, plane=plane or Plane()))
    return session


def test_the_text_form_is_fixed():
    # 1000 << 13 | 1 << 2 | 3 = 011111 010000 000000 000111, which are the digits 31, 16, 0 and 7.
    painting = Painting.from_steps([1000, 1, 3], Plane())
    assert painting.code == "fQAH"
    assert painting.to_table().to_numpy().tolist() == [[10.0, 0.01, "D"]]
    assert list(painting.to_table()["class"].cat.categories) == ["A", "B", "C", "D"]


def test_random_points_survive_the_text_form():
    points = np.random.default_rng(0).integers(0, (1001, 1001, 4), (MAX_POINTS, 3))
    assert (Painting(Painting.from_steps(points.ravel().tolist(), Plane()).code).to_steps() == points).all()


@pytest.mark.parametrize(
    "points", [None, [1, 2], [1, 2, 4], [1001, 0, 0], [-1, 0, 0], [0.5, 0, 0], [0, 0, 0] * (MAX_POINTS + 1)]
)
def test_invalid_points_are_rejected(points):
    with pytest.raises(InputError):
        Painting.from_steps(points, Plane())


def test_a_corrupt_link_is_reported_or_gives_points_on_the_plane():
    rng, alphabet = np.random.default_rng(0), list("AZaz09-_" * 4 + "=é ")
    dropped_count = 0
    for _ in range(200):
        code = "".join(rng.choice(alphabet, rng.integers(1, 13)))
        decoded = read_link(
            {"v": ["3"], "view.playground.start": ["painted"], "view.playground.points": [code]}
        )
        dropped_count += bool(decoded.dropped)
        assert (get_painting(decoded.setup).to_steps() <= 1000).all()
    assert 0 < dropped_count < 200


@pytest.mark.parametrize("bounds", [(1, 1), (2, 1), (0, 1e-300), (1e20, 1e20 + 1e5)])
def test_a_degenerate_axis_is_rejected(bounds):
    with pytest.raises(InputError, match="too wide or too narrow"):
        Setup().with_setting(PLANE, ("x", *bounds, "y", 0, 1, "class", *"ABCD", 0))


@pytest.mark.filterwarnings("ignore:.*(copies|leakage)")  # expected of points without noise
@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_without_noise_is_separable_and_a_larger_size_moves_no_point(shape):
    painting = generate_shape(shape, 300, 0, 1)
    table = painting.to_table()
    assert core.cross_validate(core.KNN(k=1), table[["x", "y"]], table["class"]).accuracy > 0.97
    assert table["class"].value_counts().nunique() == 1
    assert painting.code.startswith(generate_shape(shape, 40, 0, 1).code)


def test_shapes_have_their_defining_property():
    tables = {shape: generate_shape(shape, 200, 0, 3).to_table() for shape in ("xor", "circles", "diagonal")}
    assert (tables["xor"].eval("(x > 5) != (y > 5)") == (tables["xor"]["class"] == "B")).all()
    assert (tables["diagonal"].eval("y < x") == (tables["diagonal"]["class"] == "B")).all()
    circles = tables["circles"]
    assert (circles.eval("(x - 5) ** 2 + (y - 5) ** 2 > 9") == (circles["class"] == "B")).all()


def test_iris_is_imported_exactly():
    iris = core.load_dataset("iris")[["petallength", "petalwidth", "class"]]
    imported = import_painting(*(values for _, values in iris.items()), 500, False)
    assert imported.painting.to_table().to_numpy().tolist() == iris.to_numpy().tolist()
    assert (imported.is_rounded, imported.omitted_class_count) == (False, 0)


def test_an_import_takes_complete_rows_of_the_four_largest_classes():
    target = pd.Series(list("pqqqrrrsssttt") * 100, name="c")
    x = pd.Series(np.arange(1300) / 7, name="a").mask(lambda values: values < 10)
    imported = import_painting(x, x.rename("b"), target, 500, False)
    table = imported.painting.to_table()
    assert (len(table), imported.omitted_class_count, imported.is_rounded) == (500, 1, True)
    assert set(table["c"]) == set("qrst")
    assert table["a"].min() >= 10


@pytest.mark.parametrize("scale", [1e-9, 0.3, 1, 7e6, 1e30])
def test_an_axis_rounds_by_at_most_half_a_step(scale):
    values = np.random.default_rng(0).normal(3, 1, 50) * scale
    axis = Axis.from_values("a", values)
    assert np.abs(axis.to_values(axis.to_steps(values)) - values).max() <= axis.step * 0.5001
    assert 700 <= axis.step_count < 2048


def test_500_points_travel_in_a_link():
    session = create_session(500)
    setup, warning = limit_points_in_link(session.setup, "trees")
    query = write_link(setup)
    assert (warning, len(encode_query(query)) < 2100) == ("", True)
    assert (
        Session(read_link(query).setup)
        .get_source(PAINTED_KEY)
        .table.equals(session.get_source(PAINTED_KEY).table)
    )


@pytest.mark.parametrize(
    ("point_count", "plane", "expected"),
    [(501, Plane(), "up to 500 painted points, and there are 501"), (20, Plane(is_private=True), "own data")],
)
def test_other_points_travel_only_in_a_setup_file(point_count, plane, expected):
    session = create_session(point_count, plane)
    setup, warning = limit_points_in_link(session.setup, "playground")
    assert expected in warning
    assert not any(setup.has_setting(setting) for setting in (POINTS, PLANE, START))
    assert read_setup_file(write_setup_file(session.setup, {})).shared.setup == session.setup


def test_a_link_to_another_dataset_neither_holds_nor_discards_the_points():
    painted = replace(create_session(20).setup, dataset="iris")
    assert limit_points_in_link(painted, "trees") == (Setup("iris"), "")
    assert retain_stored_points(Setup("vote"), painted).get_setting(POINTS) == painted.get_setting(POINTS)


def test_edits_of_the_painted_table_can_be_reset():
    session = create_session(20)
    source = session.get_source(PAINTED_KEY)
    session.replace_table(source.with_edited_table(source.table.iloc[:5]))
    assert len(session.build_study(session.setup, session.tables).table) == 5
    session.replace_table(source)
    assert (session.tables, len(session.get_source(PAINTED_KEY).table)) == ({}, 20)
