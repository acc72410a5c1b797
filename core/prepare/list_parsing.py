"""Parsing and formatting one-line lists of numbers and names. Semicolons let an item contain a comma."""

import re
from collections.abc import Sequence

from core.errors import InputError


def parse_names(line: str) -> tuple[str, ...]:
    """Split `line` at semicolons, or at commas if it has none, and drop empty items."""
    return tuple(filter(None, map(str.strip, line.split(";" if ";" in line else ","))))


def format_names(names: Sequence[str]) -> str:
    """Join `names` so that `parse_names` reads them back."""
    return ("; " if any("," in name for name in names) else ", ").join(names)


def parse_numbers(line: str) -> tuple[float, ...]:
    """Parse `line` as a list of numbers. Raises InputError if a comma in it is ambiguous."""
    line = line.strip().replace("−", "-")
    has_bare_comma = re.search(r"\d,\d", line)
    may_be_thousands = re.search(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)", line)
    if may_be_thousands or (";" not in line and has_bare_comma and (" " in line or line.count(",") == 1)):
        raise InputError(
            f"A comma in '{line}' can be read in two ways. Put a space after a comma between numbers, "
            "use a point for decimals, and leave out thousands marks: 1.5, 20, 3000."
        )
    tokens = line.replace(",", ".").split(";") if ";" in line else line.replace(",", " ").split()
    try:
        return tuple(float(token) for token in tokens if token.strip())
    except ValueError:
        raise InputError(f"'{line}' is not a list of numbers. Type them as in 15, 30, 65.") from None


def format_numbers(numbers: Sequence[float]) -> str:
    """Join `numbers` so that `parse_numbers` reads them back."""
    return ", ".join(f"{number:.15g}" for number in numbers)
