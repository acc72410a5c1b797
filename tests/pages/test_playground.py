import json

import pytest

import core
from core.models.catalogue import MODELS
from core.playground.painting import Painting, Plane
from core.playground.shapes import generate_shape
from core.setup.playground import PANELS, PLANE, POINTS
from core.study.playground import store_painting


def list_panels(dashboard):
    components = (element.proto for element in dashboard.app.get("bidi_component"))
    return [json.loads(proto.json) for proto in components if proto.component_name == "playground_panel"]


def paint(dashboard, painting):
    store_painting(dashboard.session, painting)
    return dashboard.run()


def test_panels_show_the_accuracies_of_the_library_and_the_shape_is_a_dataset(visit):
    dashboard = visit("playground").set("playground start", "xor")
    table = generate_shape("xor", 300, 25, 1).to_table()
    X, y = table[["x", "y"]], table["class"]
    models = core.J48(), core.NaiveBayes(), core.Logistic(), core.KNN()
    for panel, model in zip(list_panels(dashboard), models, strict=True):
        assert panel["result"]["validated"] == f"{core.cross_validate(model, X, y).accuracy:.1%}"
        assert panel["result"]["training"] == f"{model.fit(X, y).score(X, y):.1%}"
    assert dashboard.go("data").headline.startswith("Painted points has 300 instances")


def test_too_few_points_get_an_instruction(visit):
    dashboard = paint(visit("playground"), Painting())
    assert dashboard.headline == "Paint points of two classes."
    assert paint(dashboard, Painting.from_steps([1, 1, 2], Plane())).headline.endswith("a second class.")
    paint(dashboard, Painting.from_steps([1, 1, 2, 900, 900, 0], Plane()))
    assert "needs 10 points, and the plane has 2 points" in dashboard.headline
    assert list_panels(dashboard)[3]["result"]["training"] == "100.0%"


def test_a_selected_dataset_supplies_the_points(visit):
    dashboard = visit("playground", "iris")
    assert "on 150 points" in dashboard.headline
    dashboard.click("Use on every page")
    assert set(dashboard.session.get_source("painted").table) == {"petallength", "petalwidth", "class"}
    assert "view.playground.points" in dashboard.app.query_params
    assert dashboard.set("playground start", "dataset").setup.dataset == "iris"


@pytest.mark.slow
def test_points_from_an_upload_are_excluded_from_the_link(visit):
    rows = "".join(f"{index % 7}.5,{index % 5}.5,{'ab'[index % 2]}\n" for index in range(30))
    dashboard = (
        visit("playground").upload("pay.csv", f"salary,bonus,grade\n{rows}").click("Use on every page")
    )
    assert dashboard.setup.has_setting(POINTS)
    assert "salary" in dashboard.setup.get_setting(PLANE)
    query = str(dashboard.app.query_params)
    assert not any(text in query for text in ("salary", "bonus", "playground.points"))
    assert "Points from your own data cannot travel in a link." in dashboard.text


def test_choosing_a_shown_model_swaps_the_panels(visit):
    dashboard = visit("playground").set("playground model 0", "KNN").set("playground model 1", "remove")
    assert dashboard.setup.get_setting(PANELS) == ("KNN", "Logistic", "J48")
    assert len(list_panels(dashboard.click("Add a model"))) == 4


@pytest.mark.slow
@pytest.mark.parametrize("page", ["trees", "explore", "compare"])
def test_other_pages_take_an_empty_and_a_full_painting(visit, page):
    dashboard = paint(visit(page), generate_shape("blobs", 60, 20, 1))
    assert dashboard.headline
    assert "There are no painted points" in paint(dashboard, Painting()).messages
    assert dashboard.click("Use a ready-made shape").headline


@pytest.mark.slow
def test_every_model_of_the_catalogue_gets_a_panel(visit):
    dashboard, kinds = paint(visit("playground"), generate_shape("blobs", 30, 20, 1)), list(MODELS)
    for start in range(0, len(kinds), 4):
        dashboard.change(lambda setup, start=start: setup.with_setting(PANELS, kinds[start : start + 4]))
        for panel in list_panels(dashboard):
            assert panel["result"], (panel["title"], panel["message"])
            assert panel["result"]["validated"].endswith("%")


def test_undoing_a_stroke_names_the_points(visit):
    dashboard = paint(visit("playground"), Painting.from_steps([1, 1, 2], Plane()))
    paint(dashboard, Painting.from_steps([1, 1, 2, 900, 900, 0], Plane())).click("Undo")
    assert dashboard.app.toast[0].value.replace("\\", "") == "Undone: Points."
