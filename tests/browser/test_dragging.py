import re

from playwright.sync_api import expect

LABEL = "Minimum instances per leaf (-M)"


def wait_for_first_run(page, path):
    page.goto(path)
    page.wait_for_function("document.body.dataset.runCount")


def get_slider_point(page, label, fraction):
    box = page.locator(".stSlider", has=page.get_by_role("slider", name=label)).bounding_box()
    return box["x"] + box["width"] * fraction, box["y"] + box["height"] - 20


def drag_and_hold(page, label, fractions):
    """Move the thumb through `fractions` of the track, and wait for a new headline at each."""
    headline = page.locator(".gm-headline")
    page.locator(".stSlider", has=page.get_by_role("slider", name=label)).locator(
        "[data-rac]:has(input)"
    ).last.hover()
    page.mouse.down()
    for fraction in fractions:
        before = headline.inner_text()
        page.mouse.move(*get_slider_point(page, label, fraction), steps=3)
        expect(headline).not_to_have_text(before)


def test_the_page_follows_a_drag_and_commits_it_once(page):
    wait_for_first_run(page, "/trees?data=diabetes")
    headline, url = page.locator(".gm-headline"), page.url
    original = headline.inner_text()
    drag_and_hold(page, LABEL, [0.5, 0.95])
    assert page.url == url
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()

    page.mouse.up()
    value = page.get_by_role("slider", name=LABEL).get_attribute("aria-valuetext").replace(",", "")
    expect(page).to_have_url(re.compile(f"J48.min_leaf={value}&"))
    page.get_by_role("button", name="Undo").click()
    expect(headline).to_have_text(original)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    expect(page.get_by_role("slider", name=LABEL)).to_have_attribute("aria-valuetext", "2")


def test_a_drag_that_returns_to_its_start_changes_nothing(page):
    wait_for_first_run(page, "/trees?data=diabetes&J48.min_leaf=1")
    original = page.locator(".gm-headline").inner_text()
    drag_and_hold(page, LABEL, [0.9])
    page.mouse.move(*get_slider_point(page, LABEL, -0.2))
    page.mouse.up()
    expect(page.locator(".gm-headline")).to_have_text(original)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_a_large_table_commits_on_release(page):
    wait_for_first_run(page, "/trees?data=flights")
    run_count = page.evaluate("document.body.dataset.runCount")
    page.mouse.move(*get_slider_point(page, LABEL, 0.5))
    page.mouse.down()
    page.mouse.move(*get_slider_point(page, LABEL, 0.95), steps=3)
    page.wait_for_timeout(1500)
    assert page.evaluate("document.body.dataset.runCount") == run_count
    page.mouse.up()
    expect(page).to_have_url(re.compile("J48.min_leaf="))


def test_a_chart_is_updated_in_place(page):
    wait_for_first_run(page, "/clusters?data=iris")
    expect(page.locator(".gm-chart .textpoint")).to_have_count(2)  # a letter on each centroid
    page.locator(".gm-chart").evaluate("chart => chart.dataset.isOriginal = true")
    page.get_by_role("slider", name="Number of clusters (k)").press("ArrowRight")
    expect(page.locator(".gm-chart[data-is-original] .textpoint")).to_have_count(3)


def test_the_rerun_shortcut_does_not_leave_the_page_dimmed(page):
    wait_for_first_run(page, "/trees?data=iris")
    run_count = int(page.evaluate("document.body.dataset.runCount"))
    page.keyboard.press("r")
    page.wait_for_function(f"document.body.dataset.runCount > {run_count}")
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
