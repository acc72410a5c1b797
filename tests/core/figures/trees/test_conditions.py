import pytest

from core.figures.trees.conditions import format_conjunction, format_outcome
from core.trees.conditions import Condition


@pytest.mark.parametrize(
    ("relation", "value", "expected"),
    [
        ("!=", "A", "not A"),
        ("in", ("A", "B"), "in {A, B}"),
        ("not in", ("A", "B"), "not in {A, B}"),
        ("in", ("A, B", "C"), 'in {"A, B", C}'),
        ("not in", tuple("ABCDE"), "not in {A, B, … 3 more}"),
    ],
)
def test_several_categories_form_a_set(relation, value, expected):
    assert format_outcome(Condition("x", relation, value)) == expected


def test_a_rule_joins_its_conditions_with_and_alone():
    conditions = Condition("port", "not in", ("S", "Q")), Condition("deck", "in", ("A", "B"))
    assert format_conjunction(conditions) == "port is not in {S, Q} and deck is in {A, B}"
