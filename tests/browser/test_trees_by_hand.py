import re

from playwright.sync_api import expect

IRIS_WITH_ONE_SPLIT = (
    '/trees?data=iris&view.section.trees=by_hand&view.trees.manual=[[0,0,"petallength <= 1.9"]]&v=3'
)


def test_a_tree_is_built_by_clicks_handed_in_by_link_pruned_and_restored(page, new_page):
    headline = page.locator(".gm-headline")
    page.goto("/trees?data=titanic&view.section.trees=by_hand")
    page.locator(".gm-candidates button", has_text="Sex").click()
    page.locator(".fold[data-path=r-1]").click()
    expect(page.locator(".gm-heading")).to_have_text("Sex is female")
    page.locator(".gm-candidates button", has_text="Embarked").press("Enter")
    expect(headline).to_contain_text("4 leaves")
    expect(page).to_have_url(re.compile("Embarked"))

    lecturer_page = new_page()
    lecturer_page.goto(page.url)
    expect(lecturer_page.locator(".gm-headline")).to_have_text(headline.inner_text())

    page.locator(".fold[data-path=r]").click()
    expect(page.locator(".canvas .node")).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".canvas .node")).to_have_count(6)


def test_the_tree_follows_a_drag_on_the_histogram_which_is_one_undo_step(page):
    page.goto(IRIS_WITH_ONE_SPLIT)
    branch = page.locator("g#r-0")
    expect(branch).to_contain_text("≤ 1.9")
    page.wait_for_function("document.body.dataset.runCount")
    box = page.locator(".gm-threshold-bars").bounding_box()
    page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + 30)
    page.mouse.down()
    expect(branch).to_contain_text("≤ 3.")
    page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 30, steps=5)
    expect(branch).to_contain_text("≤ 4.")
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"%3D\+4\."))
    page.get_by_role("button", name="Undo").click()
    expect(branch).to_contain_text("≤ 1.9")


def test_the_threshold_moves_by_keyboard_and_by_touch(page):
    page.goto(IRIS_WITH_ONE_SPLIT)
    page.get_by_role("slider", name="Threshold of petallength").press("ArrowLeft")
    expect(page.locator("g#r-0")).to_contain_text("≤ 1.8")

    box, session = page.locator(".gm-threshold-bars").bounding_box(), page.context.new_cdp_session(page)
    for event_type, fraction, expected in ("touchStart", 0.4, "≤ 3."), ("touchMove", 0.6, "≤ 4."):
        point = {"x": box["x"] + fraction * box["width"], "y": box["y"] + 30}
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": [point]})
        expect(page.locator("g#r-0")).to_contain_text(expected)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page).to_have_url(re.compile(r"%3D\+4\."))
