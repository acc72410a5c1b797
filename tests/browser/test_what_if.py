import pandas as pd
import pytest
from playwright.sync_api import expect


def test_typed_numbers_reach_the_instance_unchanged(page):
    page.goto("/neighbours?data=titanic")
    fare, case = page.get_by_role("spinbutton", name="Fare"), page.locator(".gm-case")
    for typed, shown in ("0.125", "0.125"), ("123456789012", "123,456,789,012"), ("", "missing"):
        fare.fill(typed)
        fare.press("Enter")
        expect(case).to_contain_text(shown)
        expect(fare).to_have_value(typed)


def test_a_model_is_added_and_its_predictions_download(page):
    page.goto("/what-if?data=weather")
    page.get_by_role("button", name="Models: 4").click()
    page.get_by_role("combobox", name="Compared models").fill("OneR")
    page.get_by_role("option", name="OneR").click()
    expect(page.locator(".gm-predictions")).to_contain_text("OneR")
    page.locator(".gm-headline").click()
    page.locator(".gm-headline").click()

    page.get_by_role("radio", name="New instances").click()
    cases = b"windy,humidity,temperature,outlook,who\nTRUE,high,cool,sunny,=1+1\n"
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(
        {"name": "new.csv", "mimeType": "text/csv", "buffer": cases}
    )
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").filter(has_text="CSV").get_by_role("button").click()
    row = pd.read_csv(download.value.path()).iloc[0]
    assert (row["who"], row["OneR prediction"]) == ("'=1+1", "no")
    assert row["Naive Bayes P(no)"] == pytest.approx(0.7353, abs=1e-4)


def test_escape_closes_a_menu_and_keeps_its_value(page):
    page.goto("/neighbours?data=titanic")
    sex, case = page.get_by_role("combobox", name="Sex"), page.locator(".gm-case")
    expect(case).to_contain_text("male")
    sex.click()
    expect(page.get_by_role("option", name="female")).to_be_visible()
    sex.press("Escape")
    expect(page.get_by_role("option", name="female")).to_be_hidden()
    expect(sex).to_have_value("male")
    sex.click()
    page.get_by_role("option", name="(missing)").click()
    expect(case).to_contain_text("missing")
