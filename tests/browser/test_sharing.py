import re
from urllib.parse import urlsplit

from playwright.sync_api import expect


def test_the_url_is_updated_without_adding_history_entries(new_page, navigate):
    page = new_page()
    page.goto("/trees?data=iris")
    expect(page).to_have_url(re.compile("v=3"))
    entries = page.evaluate("history.length")
    for _ in range(3):
        page.get_by_role("slider", name="Minimum instances per leaf (-M)").press("ArrowRight")
    expect(page).to_have_url(re.compile(r"/trees\?data=iris&J48.min_leaf=5&v=3"))
    navigate(page, "Data")
    expect(page).to_have_url(re.compile(r"/data\?data=iris&J48.min_leaf=5&v=3"))
    assert page.evaluate("history.length") == entries + 1
    page.go_back()
    expect(page.locator(".gm-headline")).to_contain_text("4 leaves")

    other = new_page()
    other.goto(page.url)
    expect(other.locator(".gm-headline")).to_contain_text("4 leaves")


def test_a_link_opens_on_a_server_that_has_never_seen_it(new_page, fresh_server):
    page, other = new_page(), new_page()
    page.goto("/trees?data=iris")
    page.get_by_role("slider", name="Minimum instances per leaf (-M)").press("ArrowRight")
    expect(page).to_have_url(re.compile("min_leaf=3"))
    page.get_by_role("radio", name="Analysis").click()
    page.get_by_role("radio", name="Text").click()
    expect(page).to_have_url(re.compile("view.section.trees=text"))

    other.goto(f"{fresh_server}/trees?{urlsplit(page.url).query}")
    expect(other.get_by_role("slider", name="Minimum instances per leaf (-M)")).to_have_attribute(
        "aria-valuetext", "3"
    )
    expect(other.get_by_test_id("stCode")).to_have_text(page.get_by_test_id("stCode").text_content())


def test_a_setup_file_transfers_an_entered_table_to_another_session(new_page):
    page, other = new_page(), new_page()
    page.goto("/trees")
    page.get_by_role("button", name="Open your own data").click()
    page.get_by_role("textbox").fill("shade,c\n" + "red,a\nblue,b\n" * 6)
    page.get_by_role("button", name="Use this table").click()
    expect(page.locator(".gm-headline")).to_contain_text("shade")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("button", name="Save a setup file")).to_be_in_viewport(ratio=1)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save a setup file").click()

    other.goto("/data")
    other.get_by_role("button", name="Share").click()
    other.locator('[class*="st-key-setup-file"] input').set_input_files(download.value.path())
    expect(other.locator(".gm-headline")).to_contain_text("splits on shade")


def test_presenting_hides_the_sidebar_and_menus_until_requested(page):
    page.goto("/trees?data=iris&view.present=true")
    expect(page.get_by_role("slider", name="Minimum instances per leaf (-M)")).to_be_attached()
    hidden = (
        page.get_by_test_id("stSidebar"),
        page.get_by_test_id("stMain").get_by_test_id("stSelectbox").first,
    )
    for control in hidden:
        expect(control).to_be_hidden()
    page.get_by_text("Controls", exact=True).click()
    for control in hidden:
        expect(control).to_be_visible()


def test_the_sidebar_fits_a_projector_with_many_columns(page):
    page.goto("/data?data=soybean")
    expect(page.locator(".gm-headline")).to_contain_text("683 instances")
    expect(page.get_by_role("button", name="Tools")).to_be_in_viewport(ratio=1)
