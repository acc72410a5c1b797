import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from core.prepare.list_parsing import format_names, format_numbers, parse_names, parse_numbers


@pytest.mark.parametrize(
    ("line", "numbers"),
    [
        ("15, 30, 65", (15, 30, 65)),
        ("15,30,65", (15, 30, 65)),
        (" 15 30 ", (15, 30)),
        ("1,5; 2,5", (1.5, 2.5)),
        ("−2, 0.125, 300,", (-2, 0.125, 300)),
        ("", ()),
    ],
)
def test_numbers_are_parsed(line, numbers):
    assert parse_numbers(line) == numbers


@pytest.mark.parametrize("line", ["1,5", "1,5 2,5", "1,000, 2,000", "1,000,000", "ten"])
def test_an_ambiguous_list_is_rejected(line):
    with pytest.raises(InputError, match=line):
        parse_numbers(line)


@given(st.lists(st.floats(-1e9, 1e9).map(lambda number: round(number, 4))))
def test_numbers_round_trip(numbers):
    assert parse_numbers(format_numbers(numbers)) == tuple(numbers)


def test_a_name_may_hold_a_comma():
    assert parse_names("low , high,") == ("low", "high")
    assert parse_names(format_names(["cold, wet", "dry"])) == ("cold, wet", "dry")
