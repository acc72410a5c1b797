"""Home, the navigation bar, the sidebar's attributes, presenting, and a phone's screen."""

import re

import pytest
from playwright.sync_api import expect

from pages.widgets.site_map import PAGES, Menu

PHONE = {"width": 390, "height": 700}
RESULTS = ".stMetric, .gm-headline, .gm-note, .gm-scroll, .stDataFrame, .stBidiComponent:has(svg)"


def test_the_bar_shows_its_nine_entries_at_1280_pixels(page, navigate):
    page.goto("/")
    header = page.get_by_test_id("stHeader")
    links = [header.get_by_role("link", name=entry.title, exact=True) for entry in PAGES if not entry.menu]
    menus = [header.get_by_role("button", name=menu, exact=True) for menu in Menu if menu]
    assert len(links + menus) <= 9
    for entry in links + menus:
        expect(entry).to_be_in_viewport(ratio=0.99)
    navigate(page, "Data")
    expect(page.locator(".gm-headline")).to_contain_text("891 instances")


def test_home_fits_the_screen_and_opens_a_file(page):
    page.goto("/")
    expect(page.locator(".gm-split-gain")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.locator(".gm-split-branches")).to_contain_text("≤ 4.1 cm")
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"x,c\n1,a\n5,b\n"}
    )
    expect(page.locator(".gm-headline")).to_contain_text("mine.csv")


def test_quick_clicks_on_attributes_all_count_and_can_be_undone(page):
    page.goto("/data?data=credit-g")
    for name in "2 duration", "4 purpose", "5 credit_amount":
        page.get_by_role("checkbox", name=name, exact=True).click()
    expect(page).to_have_url(re.compile("left_out=duration&left_out=purpose&left_out=credit_amount&v="))
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Attributes in use: 17 of 20")
    expect(page.get_by_role("checkbox", name="21 class")).to_be_disabled()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("checkbox", name="5 credit_amount")).to_be_checked()


def test_a_range_of_a_thousand_attributes_is_left_out(page, upload):
    names = [f"<b>a{number}" for number in range(1, 1001)]
    page.goto("/data?data=weather")
    upload(page, "wide.csv", ",".join(names) + "\n" + ("u," * 999 + "x\n" + "v," * 999 + "y\n") * 3)
    sidebar = page.get_by_test_id("stSidebar")
    expect(sidebar).to_contain_text("Attributes in use: 999 of 999")
    expect(sidebar.get_by_role("button", name="Tools")).to_be_in_viewport(ratio=0.99)
    page.get_by_label("Filter attributes").fill("1,11-last")
    sidebar.get_by_role("button", name="None", exact=True).click()
    page.get_by_label("Filter attributes").fill("<b>a10")
    expect(page.get_by_role("checkbox", name="10 <b>a10", exact=True)).to_be_checked()
    sidebar.get_by_role("button", name="Undo").click()  # so the server had the selection
    expect(sidebar).to_contain_text("Attributes in use: 999 of 999")
    sidebar.get_by_role("button", name="Redo").click()
    expect(sidebar).to_contain_text("Attributes in use: 9 of 999")


def test_neighbours_opens_with_k_and_the_plot_in_the_viewport(page):
    page.goto("/neighbours?data=iris")
    expect(page.locator(".st-key-neighbourhood")).to_be_in_viewport(ratio=0.99)
    page.locator(".st-key-KNN-k").get_by_role("slider").press("End")
    expect(page.locator(".gm-headline")).to_contain_text("A vote of 10")


@pytest.mark.parametrize("url_path", [entry.url_path for entry in PAGES])
def test_presenting_hides_no_result(page, url_path):
    page.goto(f"/{url_path.removeprefix('home')}?data=iris&view.present=true")
    expect(page.locator(".gm-headline")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    main = page.get_by_test_id("stMain")
    hidden_texts = main.locator(RESULTS).evaluate_all(
        "results => results.filter(result => !result.checkVisibility() && !result.closest('details'))"
        ".map(result => result.textContent)"
    )
    assert hidden_texts == []
    bar = page.locator(".st-key-presenting-bar").bounding_box()
    assert bar["y"] + bar["height"] <= page.locator(".gm-headline").bounding_box()["y"]


def test_on_a_phone_each_step_opens_at_its_top_and_has_next_at_its_bottom(page):
    page.set_viewport_size(PHONE)
    page.goto("/lessons")
    page.locator(".st-key-start-overfitting button").first.click()
    for number in 1, 2:
        expect(page).to_have_url(re.compile(f"lesson.step={number}"))
        expect(page.get_by_role("button", name="All lessons")).to_be_in_viewport()
        expect(page.locator(".gm-lesson")).to_be_attached()
        next_button = page.locator(".st-key-lesson-footer").get_by_role("button", name="Next")
        next_button.scroll_into_view_if_needed()
        expect(page.get_by_role("button", name="All lessons")).not_to_be_in_viewport()
        next_button.click()


def test_on_a_phone_the_menu_closes_after_a_choice(page):
    page.set_viewport_size(PHONE)
    page.goto("/")
    page.wait_for_function("document.body.dataset.runCount")
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_test_id("stSidebarNav").get_by_role("link", name="Lessons").click()
    expect(page.locator(".gm-headline")).to_contain_text("Pick a question")
    expect(page.get_by_test_id("stSidebarNav")).not_to_be_in_viewport()


def test_on_a_phone_the_page_does_not_scroll_horizontally(page):
    page.set_viewport_size(PHONE)
    page.goto("/trees?data=iris")
    page.wait_for_function("document.body.dataset.runCount")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth - main.clientWidth") == 0
