def test_a_typed_length_reaches_the_download_that_is_clicked_next(page):
    page.goto("/lessons?data=weather&view.lessons=Exercises")
    page.get_by_role("button", name="Sheet and key").click()
    for label, length in ("Sheet", 3), ("Answer key", 11), ("Sheet", 11), ("Sheet", 5):
        page.get_by_role("spinbutton", name="Questions on the sheet").fill(str(length))
        with page.expect_download() as download:
            page.get_by_test_id("stDownloadButton").get_by_role("button", name=label).first.click()
        assert download.value.path().read_text().count('<section class="gm-question">') == length
