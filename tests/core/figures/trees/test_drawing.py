import io
import re
from functools import cache
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pandas as pd
import pygraphviz
import pytest
from PIL import Image

import core
from core.figures.trees.differences import describe_differences, find_differences
from core.figures.trees.export import draw_whole_tree, format_tree_dot, render_tree_png, render_tree_svg
from core.figures.trees.framing import (
    FULL_WIDTH,
    NARROW_WIDTH,
    Expansion,
    draw_in_frame,
    list_expanded_splits,
)
from core.figures.trees.labels import NodeLabeller
from core.figures.trees.text_metrics import measure_text, wrap_text
from core.setup import ModelSetup, Setup
from core.study.evaluator import fit_model
from core.study.source import built_in_source
from core.study.study import Study
from core.trees.parameters import CONFIDENCE
from tests.sweeps import SWEPT_TABLES

HEIGHT = 480
DATASETS = SWEPT_TABLES
QUICK_DATASETS = "titanic", "credit-g", "cpu"


@cache
def create_study(dataset):
    return Study(Setup(dataset), built_in_source(dataset))


def fit_tree(dataset, kind="J48", **settings):
    return fit_model(create_study(dataset), ModelSetup(kind).with_settings(**settings)).tree_


def list_texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


def check_labels(drawing):
    boxes = [
        (node.x - node.shape.width / 2, node.x + node.shape.width / 2, node.y, node.y + node.shape.height)
        for node in drawing.nodes
    ]
    for first, second in combinations(boxes, 2):
        assert first[1] < second[0] or second[1] < first[0] or first[3] < second[2] or second[3] < first[2]
    for node in drawing.nodes:
        shape = node.shape
        assert " ".join(shape.title_lines) == shape.label.title
        assert " ".join(shape.condition_lines) == shape.label.condition


@pytest.mark.parametrize(
    "dataset",
    [pytest.param(name, marks=() if name in QUICK_DATASETS else pytest.mark.slow) for name in DATASETS],
)
def test_a_tree_fills_its_frame_and_its_labels_neither_collide_nor_break_inside_a_word(dataset):
    for kind in ["CARTRegressor"] if create_study(dataset).is_numeric else ["J48", "ID3", "CHAID"]:
        tree = fit_tree(dataset, kind)
        for width in FULL_WIDTH, NARROW_WIDTH:
            drawing = draw_in_frame(NodeLabeller(tree), width, HEIGHT)
            check_labels(drawing)
            if width == FULL_WIDTH:
                assert drawing.width <= width + 0.01 and drawing.height <= HEIGHT + 0.01
        if tree.size < 400:
            check_labels(draw_whole_tree(tree))


@pytest.mark.parametrize("dataset", ["titanic", "credit-g", "diabetes"])
def test_less_pruning_collapses_no_split_that_was_expanded(dataset):
    def list_origins(tree, nodes):
        return set(tree.arrays.nodes["origin"][nodes].tolist())

    retained, steps = frozenset(), []
    for confidence in CONFIDENCE.slider_values:
        tree = fit_tree(dataset, confidence=confidence)
        drawing = draw_in_frame(NodeLabeller(tree), FULL_WIDTH, HEIGHT, Expansion(retained_splits=retained))
        retained = list_expanded_splits(tree, drawing)
        expanded = [node.visible_node.node for node in drawing.nodes if node.visible_node.children]
        steps.append((list_origins(tree, expanded), list_origins(tree, tree.arrays.nodes["n_children"] > 0)))
    assert len(steps[-1][0]) > 3
    for (expanded_before, _), (expanded_after, splits_after) in pairwise(steps):
        assert expanded_before & splits_after <= expanded_after


def test_text_is_measured_in_arial_and_wrapped_at_spaces_only():
    assert measure_text("Wi", 100) == pytest.approx(94.4 + 22.2, abs=1)  # Arial's advance widths
    assert wrap_text("property_magnitude?", 14) == ("property_magnitude?",)
    assert wrap_text("> 1234.5678, ≤ 2345.6789", 14) == ("> 1234.5678,", "≤ 2345.6789")


def test_a_saved_tree_has_every_leaf_and_a_legend():
    tree = fit_tree("credit-g")
    texts = list_texts(render_tree_svg(tree, "J48"))
    assert texts[:3] == ["J48", "good", "bad"]
    assert sum(text.startswith("n = ") for text in texts) == 140  # Weka: size 140, with 103 leaves
    assert sum(text in ("good", "bad") for text in texts[3:]) == 103
    assert pygraphviz.AGraph(string=format_tree_dot(tree)).number_of_nodes() == 140


def test_a_png_has_twice_the_size_of_the_svg_and_shows_its_text():
    tree = fit_tree("weather")
    image = Image.open(io.BytesIO(render_tree_png(tree, "Title")))
    assert image.width == 2 * int(re.search(r'width="(\d+)"', render_tree_svg(tree, "Title"))[1])
    assert image.convert("L").crop((20, 20, 100, 60)).getextrema()[0] < 80


def test_markup_and_control_characters_in_names_stay_text():
    table = pd.DataFrame({"<b>a</b>": ["x&amp;\x01", "</svg>"] * 4})
    tree = core.J48().fit(table, ["<script>", '"'] * 4).tree_
    assert {"<b>a</b>?", "x&amp;", "</svg>", "<script>", '"'} <= {*list_texts(render_tree_svg(tree))}


def test_thresholds_that_divide_the_instances_alike_are_no_difference():
    X, y = pd.DataFrame({"x": [1, 2, 3, 7, 8, 9]}), list("aaabbb")
    trees = core.J48().fit(X, y).tree_, core.CART(pruning="none").fit(X, y).tree_  # x <= 3, and x <= 5
    assert find_differences(*trees) == []


def test_a_pruned_split_is_a_difference():
    trees = fit_tree("weather"), fit_tree("weather", pruned=False, max_depth=1)
    differences = find_differences(*trees)
    assert [difference.conditions[0].value for difference in differences] == ["sunny", "rainy"]
    expected = "Where outlook is sunny, the first tree splits on humidity and the second predicts no."
    assert describe_differences(*trees, differences) == expected
