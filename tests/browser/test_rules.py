from playwright.sync_api import expect


def test_a_rule_opens_into_its_calculation_and_the_graph_is_drawn(page):
    page.goto("/rules?data=groceries")
    calculation = page.get_by_text("Of 174 transactions with A, 102 also had B.")
    expect(calculation).to_be_attached()
    expect(calculation).to_be_hidden()
    page.locator(".gm-rules summary").first.click()
    expect(calculation).to_be_visible()

    page.get_by_text("Graph", exact=True).click()
    page.wait_for_function("document.querySelector('img.gm-drawing')?.naturalWidth > 300")
