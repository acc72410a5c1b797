import io
import warnings

import pandas as pd
import pytest

import core
from core.data.reading import ReadingWarning
from core.data.reading.diagnostics import get_attached_diagnostics


def read(content, **options):
    return core.read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def read_second(first, second, **first_options):
    """Fails if the second file leaves a doubt."""
    with warnings.catch_warnings(action="ignore"):
        table = read(first, **first_options)
    with warnings.catch_warnings(action="error"):
        return read(second, like=table)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ('x,c\n"1,5",a\n"2,25",b\n', 'x,c\n"1,250",a\n', 1.25),
        ('x,c\n"1,500.5",a\n2.25,b\n', 'x,c\n"1,250",a\n', 1250),
        ("x,c\n1.200.300,a\n485.013,b\n", "X,c\n96.769,a\n", 96_769),
        ("x;c\n1.5;a\n2.25;b\n", "x;c\n1.250;a\n", 1.25),
        ("x,c\n1.10,a\nv2,b\nv3,b\n1.1,a\n", "x,c\n1.10,a\n", "1.10"),
        ("x,c\n13/01/2024,a\n14/02/2024,b\n", "x,c\n03/04/2024,a\n", pd.Timestamp("2024-04-03")),
        ("x,c\n01/13/2024,a\n02/14/2024,b\n", "x,c\n03/04/2024,a\n", pd.Timestamp("2024-03-04")),
        ("x,c\nNA,a\nTR,b\nDE,b\n", "x,c\nNA,a\n", "NA"),
    ],
)
def test_the_first_file_resolves_an_ambiguous_value(first, second, expected):
    assert read_second(first, second).iloc[0, 0] == expected


def test_a_fitted_model_scores_a_file_in_another_spelling():
    first = read("job,pay\nclerk,<=9K\nfarmer,>9K\nclerk,<=9K\nfarmer,>9K\n")
    second = read("Job,pay\nFarmer,>9K.\nClerk,<=9K.\n", like=first)
    assert core.OneR().fit(first[["job"]], first["pay"]).score(second[["job"]], second["pay"]) == 1
    messages = [diagnostic.message for diagnostic in get_attached_diagnostics(second)]
    assert any("'>9K.' to '>9K'" in message for message in messages)


def test_each_column_keeps_its_own_decimal_mark():
    second = read_second(
        "income,rate,c\n1.200.300,0.5,a\n485.013,1.25,b\n", "income,rate,c\n96.769,1.125,a\n"
    )
    assert second.iloc[0].tolist() == [96_769, 1.125, "a"]


def test_a_second_file_with_an_unambiguous_decimal_mark_keeps_it():
    second = read_second("x,y,c\n1.5,2.5,a\n3.5,4.5,b\n", "x;y;c\n1,250;2,5;a\n")
    assert second.iloc[0].tolist() == [1.25, 2.5, "a"]


def test_integers_in_the_first_file_leave_the_decimal_mark_ambiguous():
    with pytest.warns(ReadingWarning, match="96.769"):
        read("x,c\n96.769,a\n", like=read("x,c\n96000,a\n485013,b\n"))


@pytest.mark.parametrize("options", [{"missing": ["-999"]}, {"missing_codes": {"x": -999}}])
def test_the_first_files_missing_values_apply(options):
    second = read_second("x,c\n1,a\n-999,b\n", "x,c\n-999,a\n4,b\n", **options)
    assert second["x"].isna().tolist() == [True, False]


def test_only_a_word_that_the_first_file_had_among_numbers_becomes_missing():
    with pytest.warns(ReadingWarning):
        first = read("x,c\n" + "".join(f"{number},a\n" for number in range(20)) + "absent,b\n")
    with pytest.warns(ReadingWarning, match="absent"):
        assert read("x,c\n5,a\nabsent,b\n", like=first)["x"].isna().tolist() == [False, True]
    assert read("x,c\n5,a\nbig,b\n", like=first)["x"].tolist() == ["5", "big"]


def test_a_file_without_a_header_loses_no_row():
    first = read("red,big,yes\nblue,small,no\nred,small,no\ngreen,big,yes\n", header_row=0)
    second = read("blue,big,yes\nred,small,no\n", like=first)
    assert list(second) == list(first) and len(second) == 2
    assert list(read("colour,size,sold\nred,small,no\n", like=first)) == ["colour", "size", "sold"]


def test_a_header_of_numbers_stays_a_header():
    second = read_second("2022,2023\n5,6\n7,8\n", "2022,2023\n1,2\n", header_row=1)
    assert second.to_dict("list") == {"2022": [1], "2023": [2]}


def test_the_first_files_encoding_resolves_a_short_file():
    second = read_second(
        "x,il\n1,Iğdır\n".encode("cp1254"), "x,il\n2,Muş\n".encode("cp1254"), encoding="cp1254"
    )
    assert second["il"].tolist() == ["Muş"]


def test_an_option_of_the_second_file_takes_precedence():
    assert read("x,c\n96.769,a\n", like=read("x,c\n1.200.300,a\n5,b\n"), decimal=".")["x"][0] == 96.769


def test_a_file_that_no_layout_reads_is_rejected_with_its_original_error():
    with pytest.raises(core.InputError, match="Line 4"):
        read("x,c\n1,a\n2,b\n3,c,d\n", like=read("x;c\n1;a\n"))
    with pytest.raises(core.InputError, match="like must be a DataFrame"):
        read("x,c\n1,a\n", like="train.csv")
