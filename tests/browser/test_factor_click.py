from playwright.sync_api import expect


def test_a_click_on_a_factor_shows_the_rows_that_were_counted(page):
    page.goto("/naive-bayes?data=titanic")
    expect(page.locator(".gm-calculation .gm-result")).to_be_in_viewport(ratio=1)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator(".gm-odds")).to_contain_text("multiplies the odds")
    factor, dialog = page.get_by_role("button", name="109 + 1"), page.get_by_role("dialog")

    for choose in factor.click, lambda: factor.press("Enter"):
        choose()
        expect(dialog).to_contain_text("Of the 342 instances with class yes, 109 have Sex = male.")
        expect(dialog.get_by_test_id("stDataFrame")).to_be_visible()
        dialog.get_by_role("button", name="Close").click()
        expect(dialog).to_have_count(0)

    page.get_by_text("Model", exact=True).click()
    page.get_by_role("button", name="233 + 1").click()
    expect(dialog).to_contain_text("233 have Sex = female.")
