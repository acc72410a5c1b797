import pandas as pd
from playwright.sync_api import expect

import core


def test_markup_in_a_file_stays_text_on_every_page(page, upload, navigate):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto("/trees")
    upload(page, "m.csv", "![x](/leak.png),c\n" + "<18,<b>\n>=18,a&b\n" * 6)
    for text in "<18", ">=18", "<b>", "a&b":
        expect(page.locator(".canvas svg")).to_contain_text(text)
    page.get_by_role("link", name="Naive Bayes").click()
    expect(page.locator(".gm-headline")).to_contain_text("c = <b>")
    expect(
        page.get_by_test_id("stMain").get_by_test_id("stWidgetLabel").filter(has_text="![x](/leak.png)")
    ).to_be_visible()
    expect(page.get_by_test_id("stMain")).to_contain_text("a&b")
    navigate(page, "Data")
    page.get_by_role("combobox", name="Inspect an attribute").click()
    page.get_by_role("option").last.click()
    expect(page.locator(".gm-spread")).to_contain_text("<18")
    expect(page.locator(".gm-spread").get_by_title("<18: 6 instances (6 <b>)")).to_be_visible()
    expect(page.locator(".gm-legend")).to_contain_text("a&b")
    assert not [url for url in requests if "leak" in url]


def test_an_edit_reaches_other_pages_and_can_be_reset(page, edit_cell, navigate):
    page.goto("/data?data=course")
    page.get_by_role("radio", name="Instances").click()
    edit_cell(page, "no")  # the first student
    expect(page.locator(".gm-headline")).to_contain_text("(edited)")

    page.get_by_role("link", name="Naive Bayes").click()
    expect(page.locator(".gm-headline")).to_contain_text("0.8065")  # 25/31: one student fewer said no
    navigate(page, "Data")
    page.get_by_role("button", name="Reset the edits").click()
    expect(page.locator(".gm-headline")).not_to_contain_text("(edited)")
    page.get_by_role("link", name="Naive Bayes").click()
    expect(page.locator(".gm-headline")).to_contain_text("0.7353")


def test_an_edit_persists_when_the_row_count_changes(page, upload):
    page.goto("/data")
    upload(page, "small.csv", "g,c\nday,no\nnight,yes\ndawn,no\ndusk,yes\nnoon,no\n")
    expect(page.locator(".gm-headline")).to_contain_text("5 instances")
    page.get_by_role("radio", name="Instances").click()
    for left in 4, 3:
        page.locator(".dvn-scroller").click(position={"x": 15, "y": 52})  # ticks the first row
        page.get_by_role("button", name="Delete row").click()
        expect(page.locator(".gm-headline")).to_contain_text(f"{left} instances")


def test_a_decimal_comma_is_accepted_and_the_downloads_stay_clickable(page, edit_cell):
    page.goto("/data?data=iris&view.data=Rows")
    edit_cell(page, "3,25")
    expect(page.locator(".gm-headline")).to_contain_text("(edited)")
    toolbar = page.get_by_test_id("stElementToolbarButtonContainer").bounding_box()
    button = page.get_by_role("button", name="Excel").bounding_box()
    assert toolbar["y"] >= button["y"] + button["height"]
    with page.expect_download() as download:
        page.get_by_role("button", name="ARFF").click()
    assert core.read_table(download.value.path()).iloc[0, 0] == 3.25


def test_the_table_downloads(page):
    page.goto("/data?data=weather-numeric")
    page.get_by_role("radio", name="Instances").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="ARFF").click()
    pd.testing.assert_frame_equal(
        core.read_table(download.value.path()), core.load_dataset("weather-numeric")
    )


def test_settings_survive_moving_between_pages(page, navigate):
    page.goto("/trees?data=iris")
    expect(page.locator(".gm-headline")).to_contain_text("5 leaves")
    for _ in range(3):
        page.get_by_role("slider", name="Minimum instances per leaf (-M)").press("ArrowRight")
    expect(page.locator(".gm-headline")).to_contain_text("4 leaves")
    navigate(page, "Data")
    expect(page.locator(".gm-headline")).to_contain_text("150 instances")
    page.get_by_role("link", name="Trees").click()
    expect(page.locator(".gm-headline")).to_contain_text("4 leaves")
    expect(page.get_by_test_id("stSliderThumbValue").nth(1)).to_have_text("5")
