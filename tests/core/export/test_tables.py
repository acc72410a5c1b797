import csv
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from core.data.reading import read_file, read_table
from core.export.tables import to_arff, to_csv, to_excel

LABELS = ["=1+1", "'=2", "-x", "@a", 'Iğdır, "İl"', "it's 5% {a}\\", "two\nlines", "<b>", None]
TABLE = pd.DataFrame(
    {
        "=label": pd.Categorical(LABELS, LABELS[:-1]),
        "x y": [0.1, -2.5, 1e-7, 1e22, 1.234, 0, np.nan, 7, np.nan],
        "day": pd.to_datetime(["2024-02-01"] * 7 + ["1850-01-01", None]).as_unit("us"),
        "time": pd.to_datetime(["2024-02-01 13:05:09"] * 8 + [None]).as_unit("us"),
    }
)


@pytest.mark.parametrize("write", [to_csv, to_arff, to_excel])
def test_round_trip(write):
    pd.testing.assert_frame_equal(read_table(io.BytesIO(write(TABLE))), TABLE, check_exact=True)


@given(
    st.lists(st.text(st.characters(codec="utf-8"), max_size=5), min_size=1, max_size=5, unique=True),
    st.floats(allow_infinity=False),
)
def test_arff_keeps_any_label_and_number(labels, number):
    table = pd.DataFrame({"c": pd.Categorical([*labels[1:], None], labels), "x": number})
    pd.testing.assert_frame_equal(
        read_table(io.BytesIO(to_arff(table)), encoding="utf-8"), table, check_exact=True
    )


@given(st.lists(st.floats(allow_infinity=False), min_size=1))
def test_csv_keeps_any_number(numbers):
    np.testing.assert_array_equal(
        read_file(to_csv(pd.DataFrame({"x": numbers})), "t.csv").table["x"], numbers
    )


def test_arff_text():
    table = pd.DataFrame({"my x": [1, 2], "c": pd.Categorical(["?", None], ["no", "?"]), "b": [True, False]})
    assert to_arff(table, "t").decode().splitlines() == [
        *("@relation t", "", "@attribute 'my x' numeric", "@attribute c {no,'?'}"),
        *("@attribute b {True,False}", "", "@data", "1,'?',True", "2,?,False"),
    ]


def test_formulas_stay_text():
    rows = list(csv.reader(io.StringIO(to_csv(TABLE).decode("utf-8-sig"))))
    assert [row[0] for row in rows[:5]] == ["'=label", "'=1+1", "''=2", "'-x", "'@a"]
    assert rows[2][1] == "-2.5"
    book = zipfile.ZipFile(io.BytesIO(to_excel(TABLE)))
    assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    assert b"<t>=1+1</t>" in book.read("xl/sharedStrings.xml")


def test_signs_and_signed_numbers_are_no_formulas():
    labels = ["+", "-", "++", "+/-", "-1", "+2.5", "-1+2", "+A1", "'+"]
    content = to_csv(pd.DataFrame({"sign": labels, "n": range(9)}))
    cells = [row[0] for row in csv.reader(io.StringIO(content.decode()))]
    assert cells[1:] == [*labels[:6], "'-1+2", "'+A1", "''+"]
    assert read_file(content, "t.csv").table["sign"].tolist() == labels


@pytest.mark.parametrize(("name", "header"), [("şehir adı", "şehir adı"), ("a, b", '"a, b"')])
def test_the_first_name_follows_the_byte_order_mark_unquoted_where_possible(name, header):
    content = to_csv(pd.DataFrame({name: ["ç", "d"], "n": [1, 2]}))
    assert content.decode().startswith(f'\ufeff{header},"n"\n')
    assert read_file(content, "t.csv").table.columns.tolist() == [name, "n"]


def test_what_excel_cannot_hold_is_rejected():
    for table in (pd.DataFrame({"x": np.zeros(1_048_576)}), pd.DataFrame({"x": ["a" * 40_000]})):
        with pytest.raises(InputError, match="Use CSV"):
            to_excel(table)
