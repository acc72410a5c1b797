import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture
def playground(page):
    page.goto("/playground")
    expect_point_count(page, 300)
    expect(page.locator(".panel .validated").last).to_contain_text("%")
    return page


def expect_point_count(page, count):
    expect(page.locator(".gm-headline")).to_contain_text(f"on {count} points")


def get_local_count(page):
    return page.evaluate("playgroundPainter.points.length / 3")


def draw_stroke(page, start, stop):
    box = page.locator(".panel canvas").first.bounding_box()
    start, stop = ((box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, stop))
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*stop, steps=8)


def test_a_stroke_is_followed_is_one_undo_step_and_survives_a_reload(playground):
    draw_stroke(playground, (0.2, 0.2), (0.8, 0.2))
    count = get_local_count(playground)
    assert count > 310
    expect_point_count(playground, count)  # before the release
    playground.mouse.up()
    expect(playground).to_have_url(re.compile(r"playground\.points="))
    playground.get_by_role("button", name="Undo").click()
    expect_point_count(playground, 300)
    playground.wait_for_function("playgroundPainter.points.length === 900")
    playground.get_by_role("button", name="Redo").click()
    expect_point_count(playground, count)
    expect(playground).to_have_url(re.compile(r"playground\.points="))
    playground.reload()
    expect_point_count(playground, count)


def test_a_slow_model_waits_for_the_end_of_a_stroke(page):
    page.goto("/playground?view.playground.models=J48&view.playground.models=RandomForest")
    expect(page.locator(".panel .validated").last).to_contain_text("%")
    draw_stroke(page, (0.2, 0.2), (0.8, 0.2))
    expect(page.locator(".gm-headline")).to_contain_text(f"on {get_local_count(page)} points is pending")
    expect(page.locator(".panel.stale, .panel.validating")).to_have_count(1)
    page.mouse.up()
    expect(page.locator(".panel.stale, .panel.validating")).to_have_count(0)


def test_the_keyboard_paints_moves_and_erases(playground):
    playground.get_by_role("button", name="Clear", exact=True).click()
    playground.locator(".panel canvas").first.focus()
    for key in "3", "Space", "m", "Enter", "ArrowRight", "ArrowUp", "Enter":
        playground.keyboard.press(key)
    assert playground.evaluate("playgroundPainter.points") == [530, 530, 2]
    expect(playground.locator(".gm-headline")).to_have_text("Paint points of a second class.")
    for key in "e", "Space":
        playground.keyboard.press(key)
    expect(playground.locator(".gm-headline")).to_have_text("Paint points of two classes.")


def test_hovering_over_the_root_highlights_the_whole_plane(playground):
    playground.locator(".node .box").first.hover(force=True)
    playground.wait_for_function("String(playgroundPainter.highlight) === '0,0,2000,2000'")
    playground.locator(".gm-headline").hover()
    playground.wait_for_function("playgroundPainter.highlight === null")
