import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError


@pytest.fixture(scope="session")
def column(read):
    def read_column(*values, separator="\t", **options):
        return read(
            "".join(f'"{value}"{separator}k\n' for value in ("x", *values)).replace("k", "c", 1), **options
        )

    return lambda *values, **options: read_column(*values, header_row=1, **options)


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["1,72", "-0,5", "3"], [1.72, -0.5, 3]),
        (["1,234.5", "1,000", "2"], [1234.5, 1000, 2]),
        (["1.234,5", "1.000", "2"], [1234.5, 1000, 2]),
        (["1.234.567", "1.000"], [1234567, 1000]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "0.125"], [1.234, 0.125]),
        (["1\xa0234,5", "2 000"], [1234.5, 2000]),
        (["(12)", "3-", "−4", "+5", "１２"], [-12, -3, -4, 5, 12]),
        (["$5", "-$1.5", "7"], [5, -1.5, 7]),
        (["%12,5", "%3"], [12.5, 3]),
        (["5 kg", "7kg"], [5, 7]),
        (["1e3", "2,5E-1"], [1000, 0.25]),
        (["1", "-", "None", "n/a", "#DIV/0!", "", "?"], [1, *[None] * 6]),
    ],
)
def test_number_styles(column, cells, get_warnings, written, numbers):
    reading = column(*written)
    assert cells(reading)["x"] == numbers
    assert get_warnings(reading) == []


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.sampled_from(".,"))
def test_numbers_are_exactly_those_of_float(column, cells, numbers, mark):
    written = [f"{number:.20e}".replace(".", mark) for number in numbers]
    assert cells(column(*written))["x"] == numbers


def test_an_ambiguous_decimal_mark_gives_a_warning(column, cells, get_warnings):
    assert get_warnings(column("950", "1.234")) == [("decimal_or_thousands", 3)]
    assert get_warnings(column("950", "1,234")) == [("thousands_or_decimal", 3)]
    assert cells(column("950", "1.234", separator=";"))["x"] == [950, 1234]
    for mark, number in ((".", 1.234), (",", 1234)):
        reading = column("1.234", decimal=mark)
        assert (cells(reading)["x"], get_warnings(reading)) == ([number], [])


def test_another_column_resolves_the_mark(read, cells, get_warnings):
    reading = read("pay\theight\n12.500\t1,72\n950\t1,6\n")
    assert (cells(reading)["pay"], reading.options.decimal, get_warnings(reading)) == ([12500, 950], ",", [])


def test_mixed_marks_are_read_and_reported(column, cells, get_warnings):
    reading = column("1.5", "2.5", "3,5")
    assert (cells(reading)["x"], get_warnings(reading)) == ([1.5, 2.5, 3.5], [("mixed_marks", 4)])


def test_a_non_numeric_string_leaves_the_column_numeric(column, cells, get_warnings):
    reading = column(*range(1500), "twelve", 7)
    assert cells(reading)["x"][-3:] == [1499, None, 7]
    assert get_warnings(reading) == [("stray_words", 1502)]
    assert "'twelve' (first on line 1502)" in reading.notes[0].sentence
    assert cells(column(1, 2, 3, "twelve", types={"x": "category"}))["x"] == ["1", "2", "3", "twelve"]


@pytest.mark.parametrize(
    "labels",
    [["0", "1", "2", "3+"] * 9, ["1st", "2nd"], ["5 kg", "300 g"], ["007", "7"], ["1.2.10", "1.3.11"]],
)
def test_labels_that_resemble_numbers_or_dates_stay_labels(column, cells, labels):
    assert cells(column(*labels))["x"] == labels


def test_numbers_that_end_up_as_categories_are_reported(column, get_warnings):
    assert get_warnings(column("5 kg", "300 g")) == [("mixed_units", None)]
    assert get_warnings(column("5%", "0.1", "7%")) == [("mixed_units", None)]
    assert get_warnings(column(0, 1, 0, "l", 1)) == [("mixed", 5)]
    assert get_warnings(column(*[2, 3, 4, "5more"] * 9)) == []


def test_long_ids_keep_every_digit(column):
    assert column("12345678901234567891", "12345678901234567892").table["x"].nunique() == 2


def test_infinity_becomes_missing(column, cells, get_warnings):
    reading = column("1.5", "inf", "1e999")
    assert (cells(reading)["x"], get_warnings(reading)) == ([1.5, None, None], [("infinite", None)])


def test_none_is_a_category_and_na_can_be(sample, cells):
    reading = sample("none-category.csv")
    assert (cells(reading)["agri"], reading.options.missing) == (["None", "Mild", None, None], ("?", "NA"))
    assert cells(sample("none-category.csv", missing=["?"]))["agri"] == ["None", "Mild", "NA", None]


def test_na_among_country_codes_is_namibia(column, cells):
    assert cells(column("TR", "NA", "DE"))["x"] == ["TR", "NA", "DE"]


def test_a_number_can_mark_missing(column, cells):
    assert cells(column(1, -999, missing=["-999"]))["x"] == [1, None]


def test_case_counts_only_in_short_codes(sample, column, cells):
    assert cells(sample("short-codes.csv"))["genotype"] == ["AA", "Aa", "aa", "Aa"]
    assert cells(column("No", "no", "no", "yes"))["x"] == ["no", "no", "no", "yes"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["İzmir", "İZMİR", "izmir", "IZMIR"], ["İzmir"] * 4),
        (["Iğdır", "IĞDIR", "ığdır"], ["Iğdır"] * 3),
        (["Iris", "IRIS", "iris"], ["Iris"] * 3),
        (["kir", "kır", "KIR", "KİR"], ["kir", "kır", "kır", "kir"]),
        (["kötü", "ko\u0308tu\u0308", "kötü.", "kotu"], ["kötü", "kötü", "kötü", "kotu"]),
    ],
)
def test_turkish_spellings(column, cells, written, expected):
    assert cells(column(*written))["x"] == expected


def test_categories_come_in_first_seen_order(column):
    assert list(column("pear", "?", "apple", "Pear", "fig").table["x"].cat.categories) == [
        "pear",
        "apple",
        "fig",
    ]


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        *((text, "2024-05-31") for text in ("2024-05-31", "2024/5/31", "31/05/2024", "5/31/24", "31-May-24")),
        *((text, "2024-05-31") for text in ("31 Mayıs 2024", "31 MAYIS 2024", "May 31, 2024")),
        ("01.02.2024", "2024-02-01"),
        ("31/12/99", "1999-12-31"),
        ("31.05.2024 14:05", "2024-05-31 14:05"),
        ("5/31/2024 2:05:09 PM", "2024-05-31 14:05:09"),
        ("5/31/2024 12:05 AM", "2024-05-31 00:05"),
        ("2024-05-31T14:05:00+03:00", "2024-05-31 11:05"),
    ],
)
def test_date_styles(column, cells, get_warnings, written, moment):
    reading = column(written, "")
    assert (cells(reading)["x"], get_warnings(reading)) == ([pd.Timestamp(moment), None], [])


def test_an_ambiguous_date_requires_date_order(column, cells, get_warnings):
    reading = column("01/01/2024", "01/02/2024")
    assert (cells(reading)["x"], get_warnings(reading)) == (["01/01/2024", "01/02/2024"], [("date_order", 3)])
    assert cells(column("01/02/2024", date_order="day-first"))["x"] == [pd.Timestamp("2024-02-01")]
    assert cells(column("01/02/2024", date_order="month-first"))["x"] == [pd.Timestamp("2024-01-02")]
    assert cells(column("01/02/2024", "01/13/2024"))["x"][0] == pd.Timestamp("2024-01-02")
    with pytest.raises(InputError, match=r"line 2 .* Choose the date order"):
        column("01/02/2024", types={"x": "date"})


def test_an_impossible_date_is_reported(column, get_warnings):
    assert get_warnings(column("2024-02-28", "2024-02-30", "2024-03-01")) == [("stray_dates", 3)]


def test_day_counts_are_reported_and_can_become_dates(read, cells, get_warnings):
    assert get_warnings(read("date,c\n45365,a\n")) == [("serial_dates", None)]
    assert cells(read("date,c\n45365,a\n", types={"date": "date"}))["date"] == [pd.Timestamp("2024-03-14")]
