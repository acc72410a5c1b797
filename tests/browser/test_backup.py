import re

from playwright.sync_api import expect

GRADES = "hours,şube,passed\n" + "1,gündüz,no\n7,gece,yes\n" * 6
LIST_DATABASES = "async () => (await indexedDB.databases()).map(({ name }) => name)"
WOULD_ASK_BEFORE_LEAVING = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"


def get_headline(page):
    return page.locator(".gm-headline")


def wait_until_stored(page, text):
    page.wait_for_function("text => sessionStorage['glassmine-backup']?.includes(text)", arg=text)


def open_grades(page, upload, url=""):
    page.goto(f"{url}/data")
    upload(page, "grades.csv", GRADES)
    expect(get_headline(page)).to_contain_text("grades.csv has 12 instances")
    wait_until_stored(page, "own:grades.csv")


def test_a_reload_restores_the_table_its_edit_the_steps_and_the_pin(page, upload, edit_cell, navigate):
    open_grades(page, upload)
    page.get_by_role("button", name="Tools").click()
    page.get_by_role("button", name="Pin this result").click()
    page.get_by_role("radio", name="Instances").click()
    edit_cell(page, "9")
    expect(get_headline(page)).to_contain_text("(edited)")
    navigate(page, "Prepare")
    page.get_by_role("button", name="Add a step").click()
    page.locator('[class*="st-key-add-normalise"] button').click()
    wait_until_stored(page, "normalise")

    page.reload()
    expect(page.locator(".gm-step")).to_contain_text("Normalise")
    expect(page.locator(".st-key-pinned-row")).to_contain_text("grades.csv (edited)")
    expect(page.locator(".st-key-notices")).to_be_hidden()
    navigate(page, "Data")
    page.get_by_role("button", name="Reset the edits").click()
    expect(get_headline(page)).to_contain_text("grades.csv has 12 instances")


def test_a_server_restart_needs_no_action(new_page, restartable_server, upload):
    own, public = new_page(), new_page()
    open_grades(own, upload, restartable_server.url)
    public.goto(f"{restartable_server.url}/trees?data=iris&J48.min_leaf=20")
    wait_until_stored(public, "J48.min_leaf")
    own.evaluate("document.querySelector('.gm-headline').textContent = 'stale'")

    restartable_server.restart()
    expect(get_headline(own)).to_contain_text("grades.csv has 12 instances")
    expect(public.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
    public.get_by_role("link", name="Naive Bayes").click()
    expect(public).to_have_url(re.compile(r"/naive-bayes\?data=iris&J48.min_leaf=20&v=3"))
    expect(get_headline(public)).to_contain_text("Iris-")


def test_back_and_forward_after_a_reload_keep_the_setup(page):
    page.goto("/")
    expect(page).to_have_url(re.compile("data=titanic"))
    page.get_by_test_id("stTopNav").get_by_role("link", name="Trees").click()
    expect(get_headline(page)).to_contain_text("the tree splits")
    page.get_by_role("combobox", name="Dataset").fill("Iris")
    page.keyboard.press("Enter")
    expect(get_headline(page)).to_contain_text("5 leaves")
    page.locator(".st-key-J48-min_leaf").get_by_role("slider").press("ArrowRight")
    wait_until_stored(page, "J48.min_leaf")

    page.reload()
    expect(get_headline(page)).to_contain_text("petalwidth")
    page.go_back()
    expect(page).to_have_url(re.compile(r"/\?data=iris&J48.min_leaf=3"))
    page.go_forward()
    expect(get_headline(page)).to_contain_text("petalwidth")
    expect(page).to_have_url(re.compile(r"/trees\?data=iris&J48.min_leaf=3"))


def test_a_link_opened_in_the_same_tab_applies_and_can_be_undone(page, upload):
    open_grades(page, upload)
    page.goto("/data?data=iris")
    expect(get_headline(page)).to_contain_text("150 instances")
    page.get_by_role("button", name="Undo").click()
    expect(get_headline(page)).to_contain_text("grades.csv has 12 instances")


def test_back_past_an_opened_link_restores_the_uploaded_table(page, upload):
    open_grades(page, upload)
    page.goto("/data?data=iris")
    wait_until_stored(page, "iris")
    page.go_back()
    expect(get_headline(page)).to_contain_text("grades.csv has 12 instances")
    expect(page.locator(".st-key-notices")).to_be_hidden()
    page.go_forward()
    expect(get_headline(page)).to_contain_text("150 instances")


def test_another_tab_never_gets_the_table_and_deletes_a_closed_tabs_copy(page, upload):
    open_grades(page, upload)
    assert len(page.evaluate(LIST_DATABASES)) == 1
    with page.context.expect_page() as opened:  # like a duplicated tab, it gets a copy of sessionStorage
        page.evaluate("window.open(location.href) && null")
    duplicate = opened.value
    expect(get_headline(duplicate)).to_contain_text("891 instances")
    page.reload()
    expect(get_headline(page)).to_contain_text("grades.csv has 12 instances")

    page.close()
    duplicate.wait_for_function("Object.values(localStorage).some((expiry) => expiry <= Date.now())")
    duplicate.reload()
    expect(get_headline(duplicate)).to_contain_text("891 instances")
    assert duplicate.evaluate(LIST_DATABASES) == []


def test_blocked_storage_is_reported_and_enables_the_unload_prompt(page, upload):
    page.add_init_script("IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }")
    page.goto("/data")
    wait_until_stored(page, "titanic")
    assert not page.evaluate(WOULD_ASK_BEFORE_LEAVING)
    upload(page, "grades.csv", GRADES)
    expect(page.get_by_test_id("stAlert")).to_contain_text("refuses storage")
    page.wait_for_function(WOULD_ASK_BEFORE_LEAVING)
