"""Parsing of a student's answer: a fraction, a decimal or a percentage."""

import re
from dataclasses import dataclass
from fractions import Fraction

from core.errors import InputError

MAX_ANSWER_LENGTH = 40

_NUMBER = r"[0-9]+[.,]?[0-9]*|[.,][0-9]+"
_ANSWER = re.compile(
    rf"[=≈]? ?(?P<sign>[-+]?) ?(?P<before>%?) ?(?P<above>{_NUMBER})"  # Turkish puts the % first
    rf"(?: ?/ ?(?P<below>{_NUMBER}))? ?(?P<after>%?)(?:bits?)?"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_SIGNS = str.maketrans("−–÷⁄", "--//")
_FORMS = "Type one fraction, decimal or percentage, such as 3/8, 0.375 or 37.5%."


@dataclass(frozen=True)
class Answer:
    value: float
    decimals: int | None  # of the value as a decimal, so 37% has two; None for an exact fraction


def read_answer(text: str) -> Answer:
    """Parse `text`, such as "3/8", "0.375" or "37.5%". Raises InputError if it is not one number."""
    if len(text) > MAX_ANSWER_LENGTH:
        raise InputError(f"That is longer than {MAX_ANSWER_LENGTH} characters. {_FORMS}")
    match = _ANSWER.fullmatch(" ".join(text.translate(_SIGNS).lower().split()))
    if not match or (match["before"] and match["after"]):
        raise InputError(f"That cannot be read as a number. {_FORMS}")

    value, decimals = _parse_decimal(match["above"])
    is_exact = False
    if match["below"]:
        if any(_GROUPED.fullmatch(match[side]) for side in ("above", "below")):
            raise InputError("That comma could mark thousands or decimals. Leave it out, or use a point.")
        denominator, denominator_decimals = _parse_decimal(match["below"])
        if not denominator:
            raise InputError("That divides by zero. Check the number below the line.")
        # 0.113/0.154 and 74/100 are made of rounded values, and 25/34 is not.
        is_exact = not decimals and not denominator_decimals and denominator < 100
        value, decimals = value / denominator, 2
    if match["before"] or match["after"]:
        value, decimals = value / 100, decimals + 2
    return Answer(float(-value if match["sign"] == "-" else value), None if is_exact else decimals)


def _parse_decimal(digits: str) -> tuple[Fraction, int]:
    integer_part, _, decimals = digits.replace(",", ".").partition(".")
    return Fraction(int(integer_part + decimals), 10 ** len(decimals)), len(decimals)
