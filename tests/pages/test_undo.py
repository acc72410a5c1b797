import io
from dataclasses import replace
from urllib.parse import urlencode

import pandas as pd
import pytest

from core.data.table_edits import edit_table
from core.setup import Setup, StepSetup
from core.sharing import backup
from core.sharing.setup_file import write_setup_file

GRADES = "hours,group,passed\n" + "1,day,no\n7,night,yes\n" * 6


def delete_first_row(dashboard, key):
    source = dashboard.session.tables[key]
    dashboard.session.tables[key] = source.with_edited_table(edit_table(source.table, {}, [], [0]))
    return dashboard.run()


def test_settings_uploads_edits_and_closing_share_one_history(visit):
    dashboard = visit("data", "iris")
    assert dashboard.app.button("undo").disabled
    actions = [
        lambda: dashboard.set("target", "sepallength"),
        lambda: dashboard.upload("grades.csv", GRADES),
        lambda: delete_first_row(dashboard, "own:grades.csv"),
        lambda: dashboard.set("view.section.data", "file"),
        lambda: dashboard.click("Close this table"),
    ]
    states = [dashboard.session.workspace, *(action().session.workspace for action in actions)]
    assert "11 instances" in dashboard.click("Undo").headline
    assert dashboard.app.toast[0].value.replace("\\", "") == "Undone: closing grades.csv."
    assert [dashboard.click("Undo").session.workspace for _ in range(4)] == states[3::-1]
    assert [dashboard.click("Redo").session.workspace for _ in range(5)] == states[1:]
    assert dashboard.app.button("redo").disabled


def test_a_pages_own_default_is_no_undo_step(visit):
    dashboard = visit("compare", "iris").set("dataset", "cpu").run()
    assert "LinearRegression" in [model.kind for model in dashboard.setup.get_compared_models(True).values()]
    assert dashboard.click("Undo").setup.dataset == "iris"


def test_opening_a_lesson_step_in_its_page_can_be_undone(visit):
    dashboard = visit("trees", "iris").set("J48.min_leaf", 5).go("lessons")
    next(button for button in dashboard.app.button if button.label.startswith("Start")).click()
    before = dashboard.run().setup
    next(button for button in dashboard.app.button if button.label.startswith("Open in")).click()
    assert dashboard.run().setup.model("J48").settings == ()
    assert dashboard.click("Undo").setup == before


def test_a_file_of_the_same_name_is_kept_beside_the_edited_table(visit):
    dashboard = visit("data").upload("grades.csv", GRADES).upload("grades.csv", GRADES)
    assert list(dashboard.session.tables) == ["own:grades.csv"]
    delete_first_row(dashboard.set("target", "group"), "own:grades.csv").upload("grades.csv", GRADES)
    assert {key: len(source.table) for key, source in dashboard.session.tables.items()} == {
        "own:grades.csv": 11,
        "own:grades.csv (2)": 12,
    }
    assert (dashboard.setup.dataset, dashboard.setup.target) == ("own:grades.csv (2)", "group")
    dashboard.set("view.section.data", "file").set("type of hours", "category")
    assert dashboard.headline.startswith("grades.csv (2) has")


def test_editing_a_second_table_keeps_the_step_that_uses_it(visit):
    dashboard = visit("prepare").upload("more.csv", GRADES).upload("grades.csv", GRADES + "2,day,no\n")
    dashboard.change(lambda setup: replace(setup, steps=(StepSetup("append", (("table", "more.csv"),)),)))
    assert "of 25)" in dashboard.text
    assert "of 24)" in delete_first_row(dashboard, "own:more.csv").text


def test_looking_at_another_sheet_keeps_a_corrected_type(visit):
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as workbook:
        for sheet in "AB":
            table = pd.DataFrame({"code": [1, 2, 2, 1], "c": [*"xyxy"]})
            table.to_excel(workbook, sheet_name=sheet, index=False)
    dashboard = visit("data").upload("book.xlsx", content.getvalue()).set("view.section.data", "file")
    dashboard.set("type of code", "category").set("sheet", "B")
    assert dashboard.app.selectbox("type of code").value == "number"
    assert dashboard.set("sheet", "A").app.selectbox("type of code").value == "category"


@pytest.mark.parametrize(("section", "is_partial"), [("lessons", False), ("exercises", True)])
def test_a_lessons_link_does_not_depend_on_the_selected_upload(visit, section, is_partial):
    dashboard = visit("lessons").upload("grades.csv", GRADES).set("view.section.lessons", section)
    query = urlencode(dashboard.app.query_params, doseq=True)
    assert ("partial" in query, "grades" in query) == (is_partial, False)


def test_a_table_above_the_backup_limit_is_named(visit, monkeypatch):
    monkeypatch.setattr(backup, "MAX_BACKUP_BYTES", 2 * len(GRADES))
    dashboard = visit("data").upload("small.csv", GRADES)
    assert "reload" not in dashboard.messages
    assert "a reload would lose large.csv." in dashboard.upload("large.csv", GRADES + "2,day,no\n").messages


def test_a_setup_file_is_not_read_as_a_table(visit):
    dashboard = visit("data").upload("setup.json", write_setup_file(Setup("iris"), {}))
    assert "Open it under Share" in dashboard.messages
    assert not dashboard.session.tables
