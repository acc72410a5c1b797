import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_double_click_applies_a_line_and_its_dataset_once(page):
    page.goto("/naive-bayes?data=spam")
    page.get_by_role("button", name="Tools").click()
    page.get_by_role("button", name="Paste a Weka line").click()
    page.get_by_role("textbox", name="Weka line").fill("InfoGainAttributeEval -i iris.arff")
    page.get_by_role("button", name="Apply and show").dblclick()
    expect(page.locator(".gm-headline")).to_contain_text("petallength ranks first")
    page.get_by_role("button", name="Add as a step").dblclick()
    expect(page).to_have_url(re.compile("data=iris&step1=select_columns&step1.count=2&"))
