"""Lesson text as a template. Variable names are looked up in a table, and never evaluated."""

import re

from core.errors import InputError
from core.lessons.schema import Placeholder, Text, resolve_name
from core.lessons.template_variables import TEMPLATE_VARIABLES

_BRACES = re.compile(r"(\{\{|\}\}|\{[^{}]*\}|[{}])")


def parse_template(text: str) -> Text:
    """Split `text` into literal strings and placeholders. Raises InputError for an invalid placeholder."""
    return tuple(_parse_token(token) for token in _BRACES.split(text.strip()) if token)


def _parse_token(token: str) -> str | Placeholder:
    if token in ("{", "}"):
        raise InputError(
            f"A {token} has no partner. Write a fact as {{name}}, or double the brace to show it."
        )
    if token in ("{{", "}}"):
        return token[0]
    if not token.startswith("{"):
        return token
    name, _, argument_text = " ".join(token[1:-1].split()).partition(":")
    arguments = tuple(filter(None, map(str.strip, argument_text.split(";"))))
    variable = TEMPLATE_VARIABLES[resolve_name(name.strip(), TEMPLATE_VARIABLES, "fact")]
    placeholder = Placeholder(name.strip(), arguments)
    if not variable.accepts(arguments):
        raise InputError(
            f"{placeholder} cannot be read. Write it as {Placeholder(placeholder.name, variable.usage)}."
        )
    return placeholder
