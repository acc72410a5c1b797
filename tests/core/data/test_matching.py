import random

import pytest

from core.data.matching import describe_merged_values, list_merged_values, match_names, match_values


@pytest.mark.parametrize(
    ("values", "known", "expected"),
    [
        (["geçti", "KALDI", "Geçti "], ["Kaldı", "Geçti"], [1, 0, 1]),
        (["İZMİR"], ["izmir", "ankara"], [0]),
        (["1", 2.0, "03"], ["001", "002", "3"], [0, 1, 2]),
        (["<=9K.", ">9k."], ["<=9K", ">9K"], [0, 1]),
        (["m", "f"], ["F", "M"], [1, 0]),
        (["aa", "Aa"], ["AA", "Aa"], [-1, 1]),
        (["AA", "Aa"], ["AA"], [0, -1]),
        (["kir"], ["kır", "mavi"], [-1]),
        (["1"], ["01", "001"], [-1]),
        (["12345678901234567"], ["12345678901234568"], [-1]),
        (["nan", "."], ["inf", "x"], [-1, -1]),
        ([], ["a"], []),
        (["a"], [], [-1]),
    ],
)
def test_match_values(values, known, expected):
    assert match_values(values, known).tolist() == expected


def test_one_to_one_gives_a_known_value_to_its_identical_value_only():
    assert match_values(["001", "1", "02", "002"], ["1", "2"], one_to_one=True).tolist() == [-1, 0, -1, -1]


def test_an_identical_value_always_matches_itself():
    generator = random.Random(1)
    for _ in range(100):
        known = list({"".join(generator.choices("aAıİi01. '", k=generator.randint(0, 4))) for _ in range(12)})
        values = generator.sample(known, len(known) // 2)
        indices = match_values([*values, "zzzzz"], known).tolist()
        assert indices == [*map(known.index, values), -1]


def test_no_column_name_is_matched_twice():
    assert match_names(["AGE", "age", "İL", "other"], ["age", "il"]) == {"age": "age", "İL": "il"}


def test_only_inexact_matches_are_reported():
    values, known = ["yes.", "no", 3.0, "new"], ["yes", "no", "3"]
    merged = list_merged_values("answer", values, known, match_values(values, known))
    assert describe_merged_values(merged) == [
        "Matched values of 'answer' despite their spelling: 'yes.' to 'yes'."
    ]
