import re
from dataclasses import replace
from html import unescape

import pytest

from core.lessons.navigation import go_to_step
from core.models.catalogue import get_menu_labels
from core.setup import StepSetup, page_settings

LABELS = get_menu_labels(False)


def pin_result(page):
    return page.open("tools").click("Pin this result")


def get_strip(page):
    """The pin's markup, as text."""
    markup = next(html.value for html in page.app.html if html.value.startswith('<div class="gm-pinned"'))
    return " ".join(unescape(re.sub("<[^>]*>", " ", markup)).split())


def test_home_shows_the_pinned_headline(visit):
    page = pin_result(visit("home", "iris")).set("view.home.threshold", 2.5)
    assert "petal length of 4.2 cm" in get_strip(page)
    assert "not changed" not in get_strip(page)


def test_a_lesson_shows_its_pinned_headline_and_its_controls_label(visit):
    page = pin_result(visit("lessons").change(lambda setup: go_to_step(setup, "best-algorithm", 4)))
    old_recall = re.search(r"recall of (\S+)", page.text)[1]
    strip = get_strip(page.set("view.lesson.control.threshold", 0.1))
    assert "Changed Threshold 0.5 → 0.1" in strip
    assert f"recall of {old_recall}" in strip
    assert "not changed" not in strip and "moved" not in strip
    assert "Changed" not in get_strip(page.change(lambda setup: go_to_step(setup, "best-algorithm", 3)))


@pytest.mark.parametrize(
    ("url_path", "key", "value", "expected"),
    [
        ("trees", "view.trees.algorithm", "ID3", f"Algorithm {LABELS['J48']} → {LABELS['ID3']}"),
        ("regression", "regression.class", "yes", "Odds of no → yes"),
        ("prepare", "view.prepare.model", "KNN", f"Model {LABELS['J48']} → {LABELS['KNN']}"),
    ],
)
def test_a_pages_choice_has_its_label_and_its_old_value(visit, url_path, key, value, expected):
    page = pin_result(visit(url_path, "weather")).set(key, value)
    assert f"Changed {expected}" in get_strip(page)
    assert f"{url_path.capitalize()} · {expected}" in get_strip(page.go("data"))


def test_navigation_and_a_return_to_the_default_are_no_changes(visit):
    page = pin_result(visit("trees", "iris")).set("view.trees.algorithm", "CART")
    page.set("view.trees.algorithm", "J48").change(
        lambda setup: setup.with_setting(page_settings.TREE_NODE, "root-1")
    )
    assert "Changed" not in get_strip(page.set("view.section.trees", "rules"))


def test_a_steps_automatic_setting_shows_the_value_that_was_used(visit):
    page = visit("prepare", "iris").change(lambda setup: replace(setup, steps=(StepSetup("own_cuts"),)))
    step = StepSetup("own_cuts", (("column", "petalwidth"),))
    pin_result(page).change(lambda setup: replace(setup, steps=(step,)))
    assert "sepallength → petalwidth" in get_strip(page)


def test_a_rule_threshold_is_compared_with_its_default_on_every_page(visit):
    page = pin_result(visit("rules", "weather")).set("association.min_confidence", 0.5)
    assert "Minimum confidence 90% → 50%" in get_strip(page)
    assert "Minimum confidence 90% → 50%" in get_strip(page.go("data"))
