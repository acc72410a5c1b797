import pandas as pd
import pytest

from core import InputError

HEADER = "@relation t\n@attribute x numeric\n@attribute c {b,a,'a b','?',unused}\n@data\n"


def build_arff(attributes, rows):
    return f"@relation t\n{attributes}\n@data\n{rows}\n"


# The expected values in this file are what Weka 3.9.7 reads.
@pytest.mark.parametrize(
    ("rows", "x", "c"),
    [
        ("1,a\n2,'a b'\n", [1, 2], ["a", "a b"]),
        ("1 a\r\n2\tb\r\n", [1, 2], ["a", "b"]),
        ("1, a\n ?, ?\n", [1, None], ["a", None]),
        ("1,,a,\n,2,b\n", [1, 2], ["a", "b"]),
        ("% it's, here\n1,a%note\n\n2,b % it's\n%\n", [1, 2], ["a", "b"]),
        ("% it's\n1,a\n% that's\n2,b\n", [1, 2], ["a", "b"]),
        ("'1',\"a\"\n?,'?'\n3,?\n", [1, None, 3], ["a", "?", None]),
        ("1d,a\n+.5,a\n5.,a\n1E3,a\nNaN,a", [1, 0.5, 5, 1000, None], ["a"] * 5),
        ("{0 1,1 a}\n{}\n{1 'a b'}\n{0 ?}\n3,a\n", [1, 0, 0, None, 3], ["a", "b", "a b", "b", "a"]),
    ],
)
def test_rows(read, cells, rows, x, c):
    reading = read(HEADER + rows)
    assert cells(reading) == {"x": x, "c": c}
    assert list(reading.table["c"].cat.categories) == ["b", "a", "a b", "?", "unused"]


def test_declarations(read, cells):
    attributes = "@ATTRIBUTE 'a b' INTEGER [0,1]\n% remark\n@attribute\ty\treal {2}\n@attribute c{A a}"
    assert cells(read(build_arff(attributes, "1.7,2,a"))) == {"a b": [1.7], "y": [2], "c": ["a"]}


@pytest.mark.parametrize(
    ("row", "text"),
    [(r"'a\'b\n\\\%\101'", "a'b\n\\%A"), ("''", ""), ("' x '", " x "), (r"a\b", r"a\b"), ("a % b", "a")],
)
def test_strings(read, cells, row, text):
    assert cells(read(build_arff("@attribute s string", f"{row}\nz")))["s"] == [text, "z"]


def test_an_apostrophe_inside_a_word_is_kept(read, cells):
    assert cells(read(build_arff("@attribute s string", "Ankara'da")))["s"] == ["Ankara'da"]


@pytest.mark.parametrize(
    ("date_format", "written", "moment"),
    [
        ("", "2024-01-02T03:04:05", "2024-01-02 03:04:05"),
        ("dd/MM/yy", "1/2/24", "2024-02-01"),
        ("'MMM d, yyyy h:mm a'", "'Jan 5, 2024 3:04 PM'", "2024-01-05 15:04"),
        ("\"yyyy-MM-dd'T'HH:mm:ss.SSSZ\"", "2024-01-02T03:04:05.120+0300", "2024-01-02 00:04:05.120"),
    ],
)
def test_dates(read, cells, date_format, written, moment):
    reading = read(build_arff(f"@attribute d date {date_format}", f"{written}\n?"))
    assert cells(reading)["d"] == [pd.Timestamp(moment), None]


def test_samples(sample, cells):
    assert cells(sample("bom.arff"))["yaş"] == ["genç", "yaşlı"]
    assert cells(sample("trailing-comma.arff")) == {"x": [1, 2], "c": ["a", "b"]}
    with pytest.raises(InputError, match=r"Line 5: 'Evet' in column 'c'.*'evet', 'hayir'.*mean 'evet'"):
        sample("undeclared.arff")


def test_what_is_ignored_is_reported(read, get_warnings):
    assert get_warnings(read(HEADER + "1,a\n2,b,{3}\n3,a,5\n")) == [("extra_values", 7)]


def test_a_declared_type_can_be_changed(read, cells):
    text = build_arff("@attribute x numeric\n@attribute c {1,2}", "0,2\n1.5,?\n?,1")
    reading = read(text, types={"x": "category", "c": "number"})
    assert cells(reading) == {"x": ["0", "1.5", None], "c": [2, None, 1]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,a\n\nten,b\n", "Line 7: 'ten' in column 'x' is not a number"),
        (HEADER + "1,a\n2\n", "Line 6 has 1 value for 2 attributes"),
        (HEADER + "{1 a,0 1}\n", "Line 5: '0' cannot be the next index"),
        (HEADER + "{2 a}\n", "Line 5: '2' cannot be the next index"),
        (HEADER, "no rows"),
        ("@relation t\n@attribute x real\n1\n", "Line 3 starts with '1'"),
        (build_arff("@attribute my age real", "1"), "Line 2: 'my' has the unknown type 'age'"),
        (build_arff("@attribute c {a,a}", "a"), "Line 2: 'c' lists the value 'a' twice"),
        (build_arff("@attribute c {a,b", "a"), "Line 2: .* closing"),
        (build_arff("@attribute c real\n@attribute c real", "1,1"), "Line 3: 'c' is declared twice"),
        (build_arff("@attribute d date yyyy-MM-dd", "2024-13-01"), "Line 4: .* not a date"),
        (build_arff("@attribute b relational", "'1'"), "Line 2: 'b' is relational"),
    ],
)
def test_errors_name_the_line_and_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
