import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.exercises.answers import read_answer


@pytest.mark.parametrize(
    "text",
    [
        "3/8",
        " 3 / 8 ",
        "3÷8",
        "0.375",
        "0,375",
        ".375",
        ",375",
        "37.5%",
        "37,5\u00a0%",
        "%37,5",
        "= 0.375",
        "+0.375",
        "0.375 bits",
        "0.15/0.4",
        "0,15/0,4",
        "375/1000",
    ],
)
def test_equivalent_number_formats_parse_to_the_same_value(text):
    assert read_answer(text).value == 0.375


def test_negative_answers_keep_their_sign():
    assert read_answer("−0,25").value == read_answer("-1/4").value == -0.25


@pytest.mark.parametrize(
    ("text", "decimals"),
    [("0.7", 1), ("0.70", 2), ("74%", 2), ("73.5%", 3), ("25/34", None), ("0.11/0.15", 2), ("74/100", 2)],
)
def test_an_answer_records_its_rounding_precision(text, decimals):
    assert read_answer(text).decimals == decimals


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *(
            (text, "cannot be read")
            for text in [
                "",
                "1e999999999",
                "9**9**9",
                "nan",
                "inf",
                "1/2/3",
                "1 1/2",
                "1½",
                "2²",
                "1_0",
                "0.1.2",
                "%5%",
                "abs(1)",
                "<b>1</b>",
            ]
        ),
        ("1/0", "divides by zero"),
        ("0/0,0", "divides by zero"),
        ("192/1,000", "thousands or decimals"),
        pytest.param("9" * 1_000_000, "longer than 40", id="a million digits"),
    ],
)
def test_invalid_text_is_rejected_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_answer(text)


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.text("0123456789.,/% -e", max_size=45))
def test_any_text_gives_a_finite_number_or_a_message(text):
    try:
        assert abs(read_answer(text).value) < 1e80
    except InputError as error:
        assert str(error).endswith(".")
