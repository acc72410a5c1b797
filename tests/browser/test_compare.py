from playwright.sync_api import expect


def open_scores(page, dataset):
    """A button in a table does nothing until the script beside it has run."""
    page.goto(f"/compare?data={dataset}")
    page.wait_for_function("!!document.querySelector('.st-key-clickable-matrices')?.onclick")


def test_a_confusion_cell_opens_its_rows_and_a_row_opens_in_what_if(page):
    open_scores(page, "titanic-study")
    page.get_by_title("23 instances: no, predicted as yes").first.click()
    expect(page.get_by_text("23 instances, most confident first.")).to_be_visible()
    grid = page.get_by_test_id("stDataFrame")
    expect(grid.locator("canvas").first).to_be_visible()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    grid.hover(position={"x": 125, "y": 52})
    grid.click(position={"x": 125, "y": 52}, delay=100)
    page.wait_for_url("**/what-if*")


def test_confusion_cells_and_rows_open_by_keyboard(page):
    open_scores(page, "titanic-study")
    page.get_by_title("23 instances: no, predicted as yes").first.press("Enter")
    menu = page.get_by_role("combobox", name="Open an instance in What-if")
    menu.press_sequentially("Row")
    menu.press("ArrowDown")
    menu.press("Enter")
    page.wait_for_url("**/what-if*")
    expect(page.get_by_text("has the actual value no.")).to_be_visible()
    page.get_by_role("link", name="Compare").press("Enter")
    expect(page.locator(".gm-matrix")).to_be_visible()  # and not sent straight back


def test_a_measure_expands_to_its_formula_and_collapses(page):
    open_scores(page, "iris")
    accuracy = page.get_by_role("button", name="96.0%").first
    accuracy.press("Enter")
    expect(page.locator(".gm-measure-calculation")).to_contain_text("144/150")
    expect(accuracy).to_be_focused()
    accuracy.click()
    expect(page.locator(".gm-measure-calculation")).to_have_count(0)


def test_the_report_draws_its_charts_offline(page, tmp_path):
    page.goto("/compare?data=iris")
    page.get_by_role("radio", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    download.value.save_as(tmp_path / "report.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".js-plotly-plot .plot-container")).to_have_count(6)
    expect(page.locator(".tree svg")).to_contain_text("petalwidth?")
