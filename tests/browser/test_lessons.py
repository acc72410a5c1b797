import re
import tomllib

import pytest
from playwright.sync_api import expect

from core.lessons.loader import find_lesson_files


@pytest.mark.parametrize("key", find_lesson_files())
def test_every_lesson_step_fits_the_viewport(page, key):
    steps = tomllib.loads(find_lesson_files()[key].read_text(encoding="utf-8"))["step"]
    page.goto("/lessons?data=iris")
    page.locator(f".st-key-start-{key} button").first.click()
    for number, step in enumerate(steps, 1):
        expect(page.locator(".gm-headline")).to_contain_text(step["question"].rpartition("}")[2])
        expect(page.locator(".gm-lesson")).to_contain_text(step["try"])
        if step.get("dataset") == "flights":  # the walk goes on while KStar runs
            expect(page.locator(".st-key-lesson-view table")).to_contain_text("184,182")
        else:
            expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
        for part in ".gm-lesson-result", ".st-key-lesson-view", ".gm-lesson":
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        expect(page.get_by_role("button", name="Open in")).to_be_in_viewport(ratio=0.99)
        expect(page.get_by_test_id("stAlert")).to_have_count(0)
        expect(page.get_by_test_id("stSidebar")).to_be_hidden()
        page.get_by_role("button", name="Next" if number < len(steps) else "Finish", exact=True).click()
    expect(page.locator(".gm-headline")).to_contain_text("Pick a question")
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Iris flowers")


def test_a_link_restores_the_step_and_its_controls(page, new_page):
    page.goto("/lessons?view.lesson=naive-bayes&view.lesson.step=3")
    page.get_by_text("Correct the denominators").click()
    expect(page).to_have_url(re.compile("denominators"))
    other = new_page()
    other.goto(page.url)
    expect(other.locator(".gm-lesson-result")).to_have_text(
        "This calculation predicts bought = yes. It has 2 mistakes in it."
    )


def test_a_factor_opens_its_rows_and_the_step_its_page(page):
    page.goto("/lessons?view.lesson=naive-bayes&view.lesson.step=2")
    page.locator(".gm-pick").nth(3).click()
    expect(page.get_by_role("dialog")).to_contain_text("4 have student = yes")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Open in Naive Bayes").click()
    expect(page.locator(".gm-headline")).to_contain_text("bought = yes, with posterior probability 0.8.")
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Course purchase")
