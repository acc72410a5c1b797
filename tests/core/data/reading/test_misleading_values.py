import pandas as pd
import pytest

from core import InputError
from core.data.reading import ReadOptions

AGES = [23, 35, 41, 29, 52, 38, 47, 31, 26, 44, 33, 57]


@pytest.fixture(scope="session")
def read_column(read):
    return lambda values, **options: read(
        "x\tc\n" + "".join(f"{value}\tk\n" for value in values), header_row=1, **options
    )


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2025/04/13 1:15:07 PM GMT+5:30", "2025-04-13 07:45:07"),
        ("2025/04/13 12:15:07 AM GMT+3", "2025-04-12 21:15:07"),
        ("2025/04/13 1:15:07 pm GMT-10", "2025-04-13 23:15:07"),
        ("2025/04/13 1:15:07 ÖS GMT+3", "2025-04-13 10:15:07"),
        ("2025/04/13 1:15:07 p.m. UTC-03:00", "2025-04-13 16:15:07"),
        ("2025/04/13 1:15:07\u202fPM GMT", "2025-04-13 13:15:07"),
        ("2025/04/13 1:15:07 PM EST", "2025-04-13 13:15:07"),
        ("4/13/2025 13:15 UTC", "2025-04-13 13:15"),
        ("2025-04-13 13:15:07 +0530", "2025-04-13 07:45:07"),
        ("Sun, 13 Apr 2025 13:15:07 GMT", "2025-04-13 13:15:07"),
        ("Sun Apr 13 2025 13:15:07 GMT+0530 (India Standard Time)", "2025-04-13 07:45:07"),
    ],
)
def test_time_zones(read_column, cells, get_warnings, written, expected):
    reading = read_column([written])
    assert (cells(reading)["x"], get_warnings(reading)) == ([pd.Timestamp(expected)], [])


def test_two_digit_years(read_column, sample, get_warnings):
    reading = sample("two-digit-year.csv")
    assert list(reading.table["born"].dt.year) == [1955, 1968, 1991, 2002]
    assert get_warnings(reading) == [("century", None)]
    assert list(read_column(["25-Mar-29", "25-Mar-30"]).table["x"].dt.year) == [2029, 1930]
    selected = read_column(["25.03.55 10:00", "25.03.02 10:00"], century_start=2000)
    assert (list(selected.table["x"].dt.year), get_warnings(selected)) == ([2055, 2002], [])


@pytest.mark.parametrize(
    "grades",
    [
        ["5", "5-", "4", "3"],
        ["5+", "4", "3", "2", "1"],
        ["1-", "2+", "3"],
        ["10-", "9", "12", "4−"],
        ["5-", "4", "3", "absent"],
    ],
)
def test_grades_with_a_sign_are_categories(read_column, cells, grades):
    assert cells(read_column(grades))["x"] == grades


def test_a_trailing_minus_on_amounts_is_a_sign(read_column, cells, get_kinds):
    reading = read_column(["120.50-", "35", "5-"])
    assert (cells(reading)["x"], get_kinds(reading)) == ([-120.5, 35, -5], {"negatives"})
    assert cells(read_column(["5-", "4"], types={"x": "number"}))["x"] == [-5, 4]


@pytest.mark.parametrize(
    "values",
    [["Mbps", "MBps"], ["mW", "MW", "watt"], ["10 Gb", "10 GB"], ["CoA", "COA"] * 2, ["mRNA", "MRNA"] * 2],
)
def test_deliberate_letter_case_is_kept(read_column, cells, get_warnings, values):
    reading = read_column(values)
    assert (cells(reading)["x"], get_warnings(reading)) == (values, [("case_kept", None)])


@pytest.mark.parametrize("values", [["Yes", "Yes", "YEs"], ["iPhone", "iPhone", "iphone", "iphone"]])
def test_other_irregular_case_is_merged_with_a_warning(read_column, cells, get_warnings, values):
    reading = read_column(values)
    assert (set(cells(reading)["x"]), get_warnings(reading)) == ({values[0]}, [("case_merged", None)])


@pytest.mark.parametrize(
    "converted", ["19.Ağu", "19-Aug", "Aug-19", "Oca.45", "3. Mrz", "19.08.2025", "2025-08-19"]
)
@pytest.mark.parametrize("count", [1, 8])
def test_numbers_that_excel_made_dates_are_missing(read_column, cells, get_warnings, converted, count):
    reading = read_column([20.5, 31.75, 44.5] * 3 + [converted] * count)
    assert cells(reading)["x"][8:] == [44.5] + [None] * count
    assert get_warnings(reading) == [("excel_dates_missing", 11)]


@pytest.mark.parametrize(
    "values", [["5.Oca", "4.Eyl", "4.Tem", "5"], ["5.Oca", "4.Eyl"], ["15-19", "9-May", "20-24", "Oct-14"]]
)
def test_a_column_that_excel_mostly_converted_is_reported(read_column, cells, get_kinds, values):
    reading = read_column(values)
    assert (cells(reading)["x"], get_kinds(reading)) == (values, {"excel_dates"})


def test_real_months_are_not_reported_as_excel_conversions(read_column):
    assert not read_column(["Jan-24", "Feb-24", "3 May"]).notes


def test_several_absences_leave_marks_numeric(read_column, cells):
    assert cells(read_column([55, "absent", 70, "sick", 42]))["x"] == [55, None, 70, None, 42]


@pytest.mark.parametrize(
    ("extra", "codes"),
    [
        ([-200, -200], {"-200"}),
        ([-250, -250], {"-250"}),
        ([-999], {"-999"}),
        ([-1, -1], {"-1"}),
        ([-99.9, -99.9], {"-99.9"}),
        ([9999, 9999], {"9999"}),
        ([98, 98, 99, 99], {"98", "99"}),
        ([-8, -8, -9, -9], {"-8", "-9"}),
        ([-200], set()),
        ([150, 150], set()),
        ([77, 77], set()),
        ([-10, -10, -7, -2, 5], set()),
        ([-1, -1, 0, 0, 1], set()),
    ],
)
def test_suspected_missing_codes(read_column, extra, codes):
    assert {note.examples[0] for note in read_column(AGES + extra).notes} == codes


@pytest.mark.parametrize("values", [[-1, 1] * 6, [-1, 0, 1, -1, -1] * 6, list(range(100)) * 2])
def test_ordinary_extremes_are_no_codes(read_column, values):
    assert not read_column(values).notes


def test_the_fix_applies_a_code_to_its_own_columns_only(read, cells, get_warnings):
    text = "age;pay\n" + "".join(f"{age};{age * 30}\n" for age in AGES) + "999,0;999\n999;1500\n"
    (note,) = read(text).notes
    assert (note.columns, note.count, note.fix_label) == (("age",), 2, "Read as missing")
    fixed = read(text, missing_codes=note.apply_fix(ReadOptions()).missing_codes)
    assert (cells(fixed)["age"][-2:], cells(fixed)["pay"][-2:], get_warnings(fixed)) == (
        [None, None],
        [999, 1500],
        [],
    )


def test_missing_codes_apply_to_arff_and_to_categories(read, cells, get_warnings):
    text = "@relation t\n@attribute x real\n@attribute c {1,9}\n@data\n5,1\n-1,9\n"
    reading = read(text, missing_codes={"x": -1, "c": [9], "other": 0})
    assert cells(reading) == {"x": [5, None], "c": ["1", None]}
    assert get_warnings(reading) == [("unknown_code_column", None)]


def test_a_numeric_marker_matches_every_spelling(read_column, cells):
    assert cells(read_column(["1,5", "-200", "-200,0"], missing=["-200"]))["x"] == [1.5, None, None]


@pytest.mark.parametrize(
    "options",
    [
        {"missing_codes": {"x": "many"}},
        {"missing_codes": [5]},
        {"missing_codes": {"x": float("nan")}},
        {"century_start": 30},
        {"header_row_count": 0},
        {"member": 1},
        {"skip_bad_lines": "yes"},
    ],
)
def test_bad_options_are_rejected(options):
    with pytest.raises(InputError, match=next(iter(options))):
        ReadOptions(**options)


def test_sample_files(sample, cells):
    assert cells(sample("forms-time.csv"))["Timestamp"][-1] == pd.Timestamp("2025-04-24 06:45:07")
    assert cells(sample("grades-with-minus.csv"))["grade"] == ["5", "5-", "4", "4-", "3", "2"]
    assert cells(sample("case-matters.csv"))["unit"] == ["Mbps", "MBps"] * 2
    months = [
        (note.column, note.count) for note in sample("excel-months.csv").notes if "Excel" in note.sentence
    ]
    assert months == [("ucret", 5)]
    (note,) = sample("sentinel.csv").notes
    assert (note.examples, note.columns) == (("-200",), ("ozone", "wind", "damp"))
