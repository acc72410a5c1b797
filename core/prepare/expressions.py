"""Arithmetic expressions over columns, in Weka's syntax. They are parsed here, and never run as code."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from core.errors import InputError
from core.formatting import truncate
from core.progress import check_cancelled

MAX_EXPRESSION_LENGTH = 1_000
MAX_DEPTH = 40  # of nested parentheses, calls and operators

# By name: the argument count and the function.
FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "abs": (1, np.abs),
    "sqrt": (1, np.sqrt),
    "log": (1, np.log),
    "log2": (1, np.log2),
    "log10": (1, np.log10),
    "exp": (1, np.exp),
    "sin": (1, np.sin),
    "cos": (1, np.cos),
    "tan": (1, np.tan),
    "floor": (1, np.floor),
    "ceil": (1, np.ceil),
    "rint": (1, np.rint),
    "ismissing": (1, np.isnan),
    "pow": (2, np.power),
    "min": (2, np.minimum),
    "max": (2, np.maximum),
    "ifelse": (3, lambda condition, first, second: np.where(_is_true(condition), first, second)),
}
_NOT_PRECEDENCE, _SIGN_PRECEDENCE = 3, 6
# By symbol: the precedence and the function. Only ^ associates to the right.
_OPERATORS: dict[str, tuple[int, Callable[..., Any]]] = {
    **dict.fromkeys(("or", "|"), (1, lambda left, right: _is_true(left) | _is_true(right))),
    **dict.fromkeys(("and", "&"), (2, lambda left, right: _is_true(left) & _is_true(right))),
    "<": (3, np.less),
    "<=": (3, np.less_equal),
    ">": (3, np.greater),
    ">=": (3, np.greater_equal),
    "=": (3, np.equal),
    "+": (4, np.add),
    "-": (4, np.subtract),
    "*": (5, np.multiply),
    "/": (5, np.divide),
    "^": (6, np.power),
}
_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<word>[^\W\d]\w*)"
    r"|\[(?P<name>(?:[^\]]|\]\])+)\]|(?P<symbol>[<>]=|\S))"
)
_TYPOGRAPHIC_SYMBOLS = {"\u2212": "-", "\u00d7": "*", "\u00f7": "/"}

type _Instruction = float | str | tuple[int, Callable[..., Any]]  # a constant, a variable, or a call


@dataclass(frozen=True)
class Expression:
    """A parsed expression, as instructions in postfix order."""

    instructions: tuple[_Instruction, ...]

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(item for item in self.instructions if isinstance(item, str)))

    def evaluate(self, values: Mapping[str, Any], row_count: int) -> np.ndarray:
        """Return `row_count` results for the `values` of the variables. A non-finite one is NaN."""
        stack: list[Any] = []
        with np.errstate(all="ignore"):
            for item in self.instructions:
                if isinstance(item, tuple):
                    check_cancelled()
                    argument_count, function = item
                    stack[-argument_count:] = [np.asarray(function(*stack[-argument_count:]), dtype=float)]
                else:
                    stack.append(values[item] if isinstance(item, str) else item)
        result = np.broadcast_to(stack[0], row_count)
        return np.where(np.isfinite(result), result + 0.0, np.nan)


def parse_expression(text: str) -> Expression:
    """Parse `text`. A variable is a word, or any name in square brackets. Raises InputError if malformed."""
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise InputError(f"The formula is longer than {MAX_EXPRESSION_LENGTH:,} characters. Use two steps.")
    parser = _Parser(text)
    parser.parse_operation(1, 0)
    parser.expect("", "an operator")
    return Expression(tuple(parser.instructions))


def quote_variable(name: str) -> str:
    """Return `name` as `parse_expression` reads it back."""
    return f"[{name.replace(']', ']]')}]"


def _is_true(values: Any) -> Any:
    return np.abs(values) > 0  # false for NaN


class _Parser:
    """A precedence-climbing parser, which appends to `instructions`."""

    def __init__(self, text: str) -> None:
        self.tokens = [
            (match.lastgroup, match[match.lastindex or 0]) for match in _TOKEN.finditer(text.strip())
        ]
        self.tokens.append(("symbol", ""))
        self.index = 0
        self.instructions: list[_Instruction] = []

    def peek_symbol(self) -> str | None:
        kind, text = self.tokens[self.index]
        return None if kind == "name" else _TYPOGRAPHIC_SYMBOLS.get(text, text)

    def expect(self, symbol: str, description: str) -> None:
        if self.peek_symbol() != symbol:
            self.raise_unexpected(description)
        self.index += 1

    def raise_unexpected(self, description: str) -> NoReturn:
        text = self.tokens[self.index][1]
        actual = f"has '{truncate(text)}'" if text else "ends"
        raise InputError(f"The formula {actual} where it needs {description}.")

    def parse_operation(self, min_precedence: int, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise InputError(f"The formula is nested more than {MAX_DEPTH} levels deep. Use two steps.")
        self.parse_operand(depth)
        while (symbol := self.peek_symbol()) in _OPERATORS and _OPERATORS[symbol][0] >= min_precedence:
            precedence, function = _OPERATORS[symbol]
            self.index += 1
            self.parse_operation(precedence + (symbol != "^"), depth + 1)
            self.instructions.append((2, function))

    def parse_operand(self, depth: int) -> None:
        (kind, text), symbol = self.tokens[self.index], self.peek_symbol()
        if kind == "symbol" and symbol not in ("(", "-", "+", "!"):
            self.raise_unexpected("a number or an attribute")
        self.index += 1
        if kind == "number":
            self.instructions.append(float(text))
        elif kind == "name":
            self.instructions.append(text.replace("]]", "]"))
        elif symbol == "(":
            self.parse_operation(1, depth + 1)
            self.expect(")", "a closing parenthesis")
        elif symbol in ("-", "+"):
            self.parse_operation(_SIGN_PRECEDENCE, depth + 1)
            self.instructions.append((1, np.negative if symbol == "-" else np.positive))
        elif symbol in ("!", "not"):
            self.parse_operation(_NOT_PRECEDENCE, depth + 1)
            self.instructions.append((1, lambda values: ~_is_true(values)))
        elif self.peek_symbol() == "(":
            self.parse_call(text, depth)
        else:
            self.instructions.append({"true": 1.0, "false": 0.0}.get(text, text))

    def parse_call(self, name: str, depth: int) -> None:
        if name not in FUNCTIONS:
            raise InputError(f"There is no function '{truncate(name)}'. Use one of: {', '.join(FUNCTIONS)}.")
        for index in range(FUNCTIONS[name][0]):
            self.expect("," if index else "(", f"a comma and another argument of {name}")
            self.parse_operation(1, depth + 1)
        self.expect(")", f"the closing parenthesis of {name}")
        self.instructions.append(FUNCTIONS[name])
