import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError

TABLE = {"name": ["Ali", "Ece", "Can"], "age": [20, 31, 45], "passed": ["yes", "no", "yes"]}
CLEAN = "name,age,passed\nAli,20,yes\nEce,31,no\nCan,45,yes\n"
SAME_TABLE = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "space after comma": CLEAN.replace(",", ", ").replace("yes", '"yes"'),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in rows": CLEAN.replace("yes\n", "yes,\n"),
    "title": "Survey\n\n" + CLEAN,
    "title with a comma": "Survey, spring\n" + CLEAN,
    "export details": "Exported,2024-01-01\nBy,registry\n\n" + CLEAN,
    "group names": "Who,,Result\n" + CLEAN,
    "units": CLEAN.replace("passed\n", "passed\n,years,\n"),
    "units as dashes": CLEAN.replace("passed\n", "passed\n,-,\n"),
    "units for every column": CLEAN.replace("passed\n", "passed\ntext,(years),yes/no\n"),
    "totals": CLEAN + "Toplam,96,\n",
    "source": CLEAN + "\nFrom the registry\n",
    "joined files": CLEAN.replace("Can", "\ufeffname,age,passed\nCan"),
    "markdown": "|name|age|passed|\n|---|---|---|\n|Ali|20|yes|\n|Ece|31|no|\n|Can|45|yes|\n",
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_the_same_table_however_it_is_saved(read, cells, get_warnings, text):
    reading = read(text, name="")
    assert cells(reading) == TABLE
    assert get_warnings(reading) == []


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c\nunknown,unknown,y\n1,2,y\n3,4,n\n5,6,n\n",
        "name,age\nAli,unknown\nEce,31\nCan,45\nEda,50\n",
        "a,b,c\n?,?,?\n1,2,y\n3,4,n\n5,6,n\n",
        "a,b,c\n-,-,rare\n1,2,y\n3,4,n\n5,6,n\n",
    ],
)
def test_a_first_row_without_numbers_is_not_taken_for_units(read, text):
    assert len(read(text).table) == 4


def test_quotes_and_apostrophes(sample, cells):
    assert cells(sample("quotes.csv")) == {"ad": ['Kedi, "Minik" Tekir', "Pamuk"], "c": ["a", "b"]}
    assert cells(sample("apostrophe.csv")) == {"yer": ["Ankara'da", "evde"], "c": ["a", "b"]}


def test_single_quotes_as_weka_saves_them(read, cells):
    assert cells(read("a,b\n'x, y',1\n'it\\'s',2\n"))["a"] == ["x, y", "it's"]
    assert cells(read("a,b\n'90s,1\n'80s,2\n"))["a"] == ["'90s", "'80s"]


def test_typed_by_hand(sample, cells):
    reading = sample("typed-by-hand.csv")
    assert cells(reading) == {
        "hours": [1, 2, 7, 8],
        "group": ["day", "day", "evening", "evening"],
        "passed": ["no", "no", "yes", "yes"],
    }
    assert {n.kind for n in reading.notes} == {
        "title",
        "empty_rows",
        "repeated_header",
        "spaces",
        "spellings",
    }
    assert reading.options.header_row == 3


def test_tidying_can_be_switched_off(sample, cells):
    groups = cells(sample("typed-by-hand.csv", tidy=False))["group"]
    assert groups == ["day", "Day ", "evening", "group", "Evening"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y,c\n1,2,a\n3,4,5,b\n6,7,a\n", "Line 3 has 4 cells, but line 1 has 3"),
        ("x,y,c\n1,2,a\n\n3,b\n6,7,a\n", "Line 4 has 2 cells"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "Line 2 has 4 cells"),
        ('x,c\n1,"two\nlines"\n3,4,b\n', "Line 4 has 3 cells"),
        ('x,c\n1,"a\n2,b\n3,"c"\n', "Line 2 opens a quote"),
        ('x,c\n1,a\n2,"b\n3,c\n', "Line 3 opens a quote"),
        ("x,c\n", "no rows"),
        (" \n\n", "empty"),
        ("", "empty"),
        ("<html><table></table></html>", "web page"),
    ],
)
def test_errors_name_the_line_and_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("5.1,3.5,setosa\n4.9,3.0,setosa\n", ["column 1", "column 2", "column 3"], 2),
        ("red,yes\nblue,no\nred,no\nblue,yes\n", ["column 1", "column 2"], 4),
        ("red,yes\nred,yes\nred,yes\nblue,no\n", ["column 1", "column 2"], 4),
        ("colour,answer\nred,yes\nblue,no\n", ["colour", "answer"], 2),
        ("city,2019,2020\nVan,5,6\nMuş,7,8\n", ["city", "2019", "2020"], 2),
        ("0,1,2\n5,6,7\n8,9,1\n", ["0", "1", "2"], 2),
        (",a\n0,x\n1,y\n", ["column 1", "a"], 2),
        ("a,a,a (2),\n1,2,3,4\n", ["a", "a (3)", "a (2)", "column 4"], 1),
        ("full name\nAli Veli\nEce Su\n", ["full name"], 2),
        ("height\n1,72\n1,65\n", ["height"], 2),
        ("a,b,c\n1,,\n2,,\n3,,\n4,5,6\n", ["a", "b", "c"], 4),
        ("a,b\nx,y\nz,\n", ["a", "b"], 2),
    ],
)
def test_finds_the_names(read, text, names, rows):
    table = read(text).table
    assert (list(table.columns), len(table)) == (names, rows)


def test_the_header_row_can_be_specified(read, cells, get_warnings):
    assert get_warnings(read("1,2\n3,4\n")) == [("no_header", 1)]
    assert cells(read("1,2\n3,4\n", header_row=1)) == {"1": [3], "2": [4]}
    assert cells(read("a,b\nc,d\n", header_row=0)) == {"column 1": ["a", "c"], "column 2": ["b", "d"]}
    assert cells(read("a,b\nc,d\ne,f\n", header_row=2)) == {"c": ["e"], "d": ["f"]}
    with pytest.raises(InputError, match="Line 9 holds no column names"):
        read(CLEAN, header_row=9)


def test_a_text_header_whose_values_recur_may_be_data(read, get_warnings):
    assert get_warnings(read("red,yes\nblue,no\nred,yes\nblue,no\ngreen,no\n")) == [("header_or_data", 1)]


def test_a_class_named_total_is_no_totals_row(read):
    assert len(read("loss,cost\ntotal,9\npartial,2\nnone,0\ntotal,8\n").table) == 4


@given(
    st.lists(st.text("abş ,;\t\"'|\n", max_size=6).map("x{}x".format), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_reads_what_the_csv_module_writes(read, cells, words, separator, quoting):
    file = io.StringIO()
    rows = [("n", "word", "m"), *((n, word, -n) for n, word in enumerate(words))]
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    assert cells(read(file.getvalue(), tidy=False))["word"] == words


@pytest.mark.parametrize("n_rows", [3, 150, 400])
def test_short_lines_around_a_long_table_are_skipped_and_within_it_rejected(read, cells, n_rows):
    rows = [f"{n},{n % 2 * 'x'}y\n" for n in range(n_rows)]
    reading = read("Survey\n\na,b\n" + "".join(rows) + "\nSource: made up\n")
    assert cells(reading)["a"] == list(range(n_rows))
    for index in 1, n_rows // 2, n_rows - 1:
        with pytest.raises(InputError, match=f"Line {index + 3} has 1 cell"):
            read("Survey\na,b\n" + "".join([*rows[:index], "7\n", *rows[index:]]))


def test_a_quoted_cell_that_spans_lines_is_not_padded(read, cells):
    assert cells(read('Survey\na,b\n1,"x\ny\nz"\n2,w\n3,w\n'))["b"] == ["x\ny\nz", "w", "w"]


def test_decimal_commas_in_one_column_resolve_another(read, cells, get_warnings):
    reading = read("a\tb\n1,5\t1,250\n\t2,500\n-0,125\t3\n")
    assert cells(reading) == {"a": [1.5, None, -0.125], "b": [1.25, 2.5, 3]} and not get_warnings(reading)
