import re

import pytest
from playwright.sync_api import expect

THREE_STEPS = "/prepare?data=iris&step1=duplicates&step2=normalise&step3=discretise"


def click_twice(page, button, is_redrawn):
    """The second click of a slow double click comes after the page was redrawn."""
    box = button.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', { value: 1 })")
    page.mouse.down(), page.mouse.up()
    if is_redrawn:
        expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)


@pytest.mark.parametrize("is_redrawn", [False, True])
def test_a_double_click_removes_one_step(page, is_redrawn, navigate):
    page.goto(THREE_STEPS)
    expect(page).to_have_url(re.compile("v=3"))
    click_twice(page, page.get_by_role("button", name="Remove").last, is_redrawn)
    expect(page).not_to_have_url(re.compile("step3"))
    navigate(page, "Data")
    expect(page).to_have_url(re.compile(r"/data\?data=iris&step1=duplicates&step2=normalise&"))


def test_the_keyboard_undoes_and_redoes_except_in_a_text_field(page):
    page.goto("/trees?data=iris")
    slider = page.locator(".st-key-J48-min_leaf").get_by_role("slider")
    slider.press("ArrowRight")
    expect(page).to_have_url(re.compile("min_leaf=3"))
    page.keyboard.press("Control+z")
    expect(slider).to_have_attribute("aria-valuetext", "2")
    expect(page.get_by_role("button", name="Redo")).to_be_enabled()
    page.keyboard.press("Control+Shift+z")
    expect(slider).to_have_attribute("aria-valuetext", "3")

    page.get_by_role("button", name="Open your own data").click()
    page.get_by_role("textbox").press_sequentially("a,b")
    page.keyboard.press("Control+z")
    expect(page.get_by_role("textbox")).not_to_have_value("a,b")
    expect(page).to_have_url(re.compile("min_leaf=3"))


def test_undo_restores_the_grid(page, edit_cell):
    page.goto("/data?data=iris&view.data=Rows")
    edit_cell(page, "9")
    cell = page.locator("#glide-cell-1-0")
    expect(cell).to_have_text("9")
    page.get_by_role("button", name="Undo").click()
    expect(cell).to_have_text("5.1")
    page.get_by_role("button", name="Redo").click()
    expect(cell).to_have_text("9")
