"""The formula parser, against hand arithmetic and Python's own evaluation of the same tree."""

import operator
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError
from core.prepare.catalogue import make_step
from core.prepare.expressions import parse_expression, quote_variable


def evaluate(text, **values):
    return parse_expression(text).evaluate(values, 1)[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("10 - 3 - 2", 5),
        ("-3^2 + 2^3^2", 503),
        ("2^-1", 0.5),
        ("ifelse(1 < 2 and not 3 = 4, rint(2.5), 9)", 2),
        ("pow(2, 10) + log(exp(1)) + 1e2", 1125),
        ("1 / 0", np.nan),
        ("sqrt(-1)", np.nan),
        ("9^9^9^9", np.nan),
        ("+".join(["1"] * 400), 400),
    ],
)
def test_values(text, expected):
    np.testing.assert_allclose(evaluate(text), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 +", "ends where it needs a number"),
        ("(1", "closing parenthesis"),
        ("1 2", "needs an operator"),
        ("pow(1)", "another argument of pow"),
        ("__import__('os')", "no function '__import__'"),
        ("(" * 200 + "1" + ")" * 200, "levels deep"),
        ("-" * 900 + "1", "levels deep"),
        ("1" * 1001, "longer than"),
    ],
)
def test_errors(text, message):
    with pytest.raises(InputError, match=message):
        parse_expression(text)


def combine(operands):
    functions = {"+": operator.add, "-": operator.sub, "*": operator.mul}
    return st.builds(
        lambda left, symbol, right: (
            f"({left[0]}){symbol}({right[0]})",
            functions[symbol](left[1], right[1]),
        ),
        operands,
        st.sampled_from(list(functions)),
        operands,
    )


@settings(max_examples=40)
@given(st.recursive(st.integers(-9, 9).map(lambda number: (str(number), number)), combine, max_leaves=8))
def test_random_trees(case):
    assert evaluate(case[0]) == case[1]


def test_random_text_gives_a_value_or_an_input_error():
    rng, parsed_count = np.random.default_rng(0), 0
    tokens = [*"()[],+-*/^<>=!&|.e1a' \n²٣", "pow(", "ifelse(", "log(", " not ", " or ", "1e999", "]]"]
    for _ in range(4_000):
        with suppress(InputError):
            expression = parse_expression("".join(rng.choice(tokens, rng.integers(0, 7))))
            assert expression.evaluate(dict.fromkeys(expression.variables, np.ones(2)), 2).shape == (2,)
            parsed_count += 1
    assert parsed_count > 50


@given(st.text(min_size=1, max_size=6))
def test_any_name_can_be_quoted(name):
    assert parse_expression(quote_variable(name)).variables == (name,)


def test_a_formula_reads_attributes_by_name_and_position_but_not_the_target():
    X, y = pd.DataFrame({"a b": [1.0, 2.0, None], "c": [10, 20, 30]}), pd.Series([1, 2, 3], name="y")
    result = make_step("formula", {"expression": "[a b] + c * a2", "name": "z"}).fit_transform(X, y)
    np.testing.assert_array_equal(result["z"], [101, 402, np.nan])
    with pytest.raises(InputError, match="target leakage"):
        make_step("formula", {"expression": "a3"}).fit(X, y)
