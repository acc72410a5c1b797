import pandas as pd
from playwright.sync_api import expect

import core

ONE_MESSAGE_AT_A_TIME = """
const listen = WebSocket.prototype.addEventListener;
const pause = () => new Promise((resume) => setTimeout(resume, 25));
let queue = Promise.resolve();
WebSocket.prototype.addEventListener = function (kind, listener) {
  const later = (event) => (queue = queue.then(pause).then(() => listener(event)));
  listen.call(this, kind, kind === "message" ? later : listener);
};
"""


def wait_for_text(page, text):
    """Wait until the page contains `text` and its script has finished."""
    expect(page.get_by_test_id("stMain")).to_contain_text(text)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def add_step(page, title):
    page.get_by_role("button", name="Add a step").click()
    page.get_by_test_id("stPopoverBody").get_by_text(title).click()
    expect(page.locator(".gm-step")).to_contain_text(title)
    wait_for_text(page, title)


def select_options(page, label, *options):
    for option in options:
        page.get_by_test_id("stMain").get_by_role("combobox", name=label).click()
        page.get_by_role("option", name=option, exact=True).click()
        page.keyboard.press("Escape")
        wait_for_text(page, "")


def enter_text(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press("Enter")
    wait_for_text(page, "")


def test_titanic_becomes_the_study_table_with_widgets_alone(page):
    page.goto("/prepare?data=titanic")
    page.get_by_role("button", name="Drop instances with no Age").click()
    wait_for_text(page, "177 of 891")

    page.get_by_role("button", name="Bin Age at custom cut points").click()
    wait_for_text(page, "714 values in Age")
    enter_text(page, "Cut points", "15, 30, 65")
    enter_text(page, "Labels", "child, young, middle, old")
    select_options(page, "A value on a cut point goes", "Either way, for each cut point")
    enter_text(page, "Cut points that go above", "15, 65")
    select_options(page, "Order of values", "As they first appear")
    wait_for_text(page, "from 15, up to 30")
    expect(page.locator(".gm-sides")).to_be_in_viewport(ratio=1)

    page.get_by_role("button", name="Make Pclass nominal").click()
    wait_for_text(page, "714 values in Pclass")
    for number, name in enumerate(["first", "second", "third"], 1):
        enter_text(page, f"{number} becomes", name)
    select_options(page, "Order of values", "As they first appear")

    add_step(page, "Drop or keep attributes")
    select_options(page, "Action", "Keep only these attributes")
    select_options(page, "Attributes", "Age", "Sex", "Pclass")
    wait_for_text(page, "558 of 714")

    add_step(page, "Rename attributes")
    for old, new in {"Age": "age", "Sex": "sex", "Pclass": "class", "Survived": "survived"}.items():
        enter_text(page, f"{old} becomes", new)
    wait_for_text(page, "renames 4")
    wait_for_text(page, "558 of 714")

    page.get_by_role("radio", name="Instances").click()
    wait_for_text(page, "ARFF")
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()
    with page.expect_download() as download:
        page.get_by_role("button", name="ARFF").click()
    pd.testing.assert_frame_equal(core.read_table(download.value.path()), core.load_dataset("titanic-study"))


def test_the_step_menu_stays_closed_on_a_slow_connection(page):
    page.add_init_script(ONE_MESSAGE_AT_A_TIME)
    page.goto("/prepare?data=weather-numeric&step1=drop_missing&v=1")
    add_step(page, "Rename attributes")
    enter_text(page, "outlook becomes", "sky")
    wait_for_text(page, "renames 1")
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden(timeout=5000)
