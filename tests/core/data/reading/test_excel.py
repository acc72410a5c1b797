import io
import zipfile

import pytest
import xlsxwriter

from core import InputError

ROWS = [["hours", "passed"], *([hours, "no" if hours < 4 else "yes"] for hours in range(8))]
TEXT_ROWS = [["colour", "answer"], *[["red", "yes"], ["blue", "no"]] * 3]
NOTES = [["Source", "the course office"], ["Collected", "in spring"], ["Task", "sort the pupils"]]


def write_workbook(sheets, merged=None, cells=None, origin=(0, 0)):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for reference, text in (merged or {}).items():
                sheet.merge_range(reference, text)
            for index, row in enumerate(rows):
                sheet.write_row(origin[0] + index, origin[1], row)
            for reference, value in (cells or {}).items():
                sheet.write(reference, value)
    return file.getvalue()


def write_opendocument(*rows):
    file = io.BytesIO()
    body = "".join(
        row if row.startswith("<table:table-row") else f"<table:table-row>{row}</table:table-row>"
        for row in rows
    )
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>',
        )
    return file.getvalue()


def format_cell(text, attributes=""):
    paragraph = f"<text:p>{text}</text:p>"
    return f'<table:table-cell {attributes} office:value-type="string">{paragraph}</table:table-cell>'


@pytest.mark.parametrize(
    ("sheets", "expected"),
    [
        ({"Sheet1": NOTES, "Sheet2": ROWS}, "Sheet2"),
        ({"Sheet1": NOTES, "Sheet2": TEXT_ROWS}, "Sheet2"),
        ({"Codebook": ROWS * 2, "Sheet2": ROWS}, "Sheet2"),
        ({"Summary": [["n", "mean"], [80, 3.5]], "All": ROWS + ROWS[1:] * 10}, "All"),
        ({"Spring": ROWS, "Autumn": ROWS + ROWS[1:] * 3}, "Spring"),
        ({"Answers": TEXT_ROWS, "Totals": ROWS}, "Answers"),
        ({"Data": ROWS, "Notes": NOTES * 10}, "Data"),
        ({"Notes": ROWS, "Empty": []}, "Notes"),
    ],
)
def test_the_sheet_of_data_is_opened_and_the_others_are_named(read, sheets, expected):
    reading = read(write_workbook(sheets))
    assert reading.options.sheet == expected
    (note,) = (note for note in reading.notes if note.kind == "sheet")
    assert {note.column, *note.examples} == set(sheets)


def test_merged_labels_fill_their_rows(read, cells):
    rows = [["group", "n", "note"], ["day", 1, "x"], [None, 2], [None, 3, "y"], [None, 4]]
    content = write_workbook({"S": rows}, {"C4:C6": "day"}, origin=(2, 2))
    assert cells(read(content)) == {
        "group": ["day", "day", "day", None],
        "n": [1, 2, 3, 4],
        "note": ["x", None, "y", None],
    }


def test_merged_header_cells_span_their_columns(read, cells, check_round_trip):
    rows = [[], [], [None, "written", "oral", "project", "bonus"], ["Ali", 1, 2, 3, 4], ["Ece", 5, 6, 7, 8]]
    content = write_workbook({"S": rows}, {"A1:E1": "Marks", "A2:A3": "pupil", "B2:D2": "Exam"})
    reading = read(content)
    assert list(reading.table) == ["pupil", "Exam written", "Exam oral", "Exam project", "bonus"]
    assert cells(reading)["pupil"] == ["Ali", "Ece"]
    check_round_trip(content, reading)


def test_rows_that_are_merged_whole_are_not_duplicated(read, cells):
    content = write_workbook({"S": [["a", "b"], [], [], [3, "y"]]}, {"A2:A3": 1, "B2:B3": "x"})
    assert cells(read(content)) == {"a": [1, 3], "b": ["x", "y"]}


def test_opendocument_merged_labels(read, cells):
    content = write_opendocument(
        format_cell("group") + format_cell("n"),
        format_cell("day", 'table:number-rows-spanned="2"') + format_cell(1),
        "<table:covered-table-cell/>" + format_cell(2),
        "<table:table-cell/>" + format_cell(3),
    )
    assert cells(read(content)) == {"group": ["day", "day", None], "n": [1, 2, 3]}


@pytest.mark.parametrize(
    "references", [["XFD1048576"], ["A1048576", "XFD3"], ["Z500"], ["H4"], ["B300"], ["XFD5"]]
)
def test_isolated_cells_are_dropped(read, cells, get_warnings, references):
    reading = read(write_workbook({"S": ROWS}, cells=dict.fromkeys(references, 7)))
    assert cells(reading) == cells(read(write_workbook({"S": ROWS})))
    assert [kind for kind, _ in get_warnings(reading)] == ["stray_cells"]


def test_a_sparse_sheet_is_rejected_by_its_last_cell(read):
    with pytest.raises(InputError, match="at ZZ100199"):
        read(write_workbook({"S": ROWS}, cells={f"ZZ{100_000 + index}": 1 for index in range(200)}))
    gap = '<table:table-row table:number-rows-repeated="999998"><table:table-cell/></table:table-row>'
    distant = '<table:table-cell table:number-columns-repeated="25"/>' + format_cell("x")
    with pytest.raises(InputError, match="at Z1000000"):
        read(write_opendocument(format_cell("a"), gap, distant))


def test_sample_files(sample, cells):
    reading = sample("notes-sheet.xlsx")
    assert (reading.options.sheet, reading.notes[0].examples) == ("Rows", ("About",))
    stray = sample("stray-cell.xlsx")
    assert (stray.table.shape, stray.notes[0].examples) == ((20, 3), ("CQ1048576",))
    assert cells(sample("merged-labels.xlsx"))["group"] == ["day"] * 3 + ["evening"] * 3
