"""The ARFF tokeniser, and the parser of the declarations up to @data."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from core.data.reading.limits import check_shape
from core.data.reading.options import ColumnType
from core.errors import InputError

# Commas are whitespace. A quoted token ends at the line's end at the latest; an inner quote is literal.
_TOKEN = re.compile(r"""'[^'\\]*+(?:\\.[^'\\]*+)*+'?|"[^"\\]*+(?:\\.[^"\\]*+)*+"?|%.*|[{}]|[^\0- ,{}%]+""")
_QUOTED = re.compile(r"""(['"])((?:\\.|(?!\1).)*+)""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}
_JAVA_DATE_LETTERS = {
    **{"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j"},
    **{"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"},
    **{"EEEE": "%A", "E": "%a", "Z": "%z", "X": "%z", "z": "%Z"},
}


@dataclass(frozen=True)
class Attribute:
    """One @attribute declaration."""

    name: str
    type: ColumnType
    values: tuple[str, ...] | None = None  # None for a string attribute, which takes any text
    date_format: str = ""  # as declared, in Java's notation


def tokenise_line(line: str) -> list[str]:
    """Split `line` into values and braces. Quotes are retained, and a comment is dropped."""
    matches = _TOKEN.findall(line.rstrip("\r\n"))
    return matches[:-1] if matches and matches[-1][0] == "%" else matches


def unquote_token(token: str) -> str:
    """Return `token` without its quotes, and with its escape sequences decoded."""
    if token[0] not in "'\"":
        return token
    if token[0] == token[-1] and "\\" not in token:
        return token[1:-1]
    return _ESCAPE.sub(_unescape_match, _QUOTED.findall(token)[0][1])


def read_header(lines: Iterator[tuple[int, bytes]]) -> tuple[list[Attribute], int, bytes]:
    """Consume the numbered `lines` up to @data.

    Return the attributes, the number of the @data line, and the rest of that line.
    """
    attributes: dict[str, Attribute] = {}
    for line_number, line in lines:
        keyword, *arguments = tokenise_line(line.decode()) or ["@relation"]
        if keyword.lower() == "@data":
            if not attributes:
                raise InputError(
                    f"Line {line_number:,}: @data comes before any @attribute. Declare the columns."
                )
            return list(attributes.values()), line_number, line.partition(keyword.encode())[2]
        if keyword.lower() == "@attribute":
            attribute = _parse_attribute(arguments, line_number)
            if attributes.setdefault(attribute.name, attribute) is not attribute:
                raise InputError(f"Line {line_number:,}: '{attribute.name}' is declared twice. Rename one.")
            check_shape(0, len(attributes))
        elif keyword.lower() != "@relation":
            raise InputError(
                f"Line {line_number:,} starts with '{keyword[:40]}', where ARFF needs @attribute or @data. "
                "Start a comment with %, and put @data above the rows."
            )
    raise InputError("The ARFF file has no @data line. Add one between the attributes and the rows.")


def convert_date_format(java_format: str) -> str:
    """Convert `java_format`, such as yyyy-MM-dd, for strptime. Raises KeyError for an unsupported letter."""

    def translate_match(match: re.Match[str]) -> str:
        if match[0][0] == "'":
            return match[0][1:-1] or "'"
        return _JAVA_DATE_LETTERS.get(match[0]) or _JAVA_DATE_LETTERS[match[1]]

    return re.sub(r"'[^']*'|([A-Za-z])\1*", translate_match, java_format.replace("%", "%%"))


def _unescape_match(match: re.Match[str]) -> str:
    return chr(int(match[1], 8)) if match[1][0] in "01234567" else _ESCAPED.get(match[1], match[1])


def _parse_attribute(arguments: list[str], line: int) -> Attribute:
    if len(arguments) < 2 or not unquote_token(arguments[0]):
        raise InputError(f"Line {line:,}: @attribute needs a name and a type, as in @attribute age numeric.")
    name, kind, rest = unquote_token(arguments[0]), arguments[1].lower(), arguments[2:]
    if kind == "{":
        if "}" not in rest:
            raise InputError(f"Line {line:,}: the values of '{name}' need a closing }} on the same line.")
        values = tuple(map(unquote_token, rest[: rest.index("}")]))
        if len(set(values)) < len(values):
            duplicate = next(value for value, count in Counter(values).items() if count > 1)
            raise InputError(
                f"Line {line:,}: '{name}' lists the value '{duplicate}' twice. Remove one, or put quotes "
                "around values that hold spaces."
            )
        return Attribute(name, "category", values)
    if re.match(r"(numeric|real|integer)($|[\[(])", kind):  # a range may follow, which Weka ignores too
        return Attribute(name, "number")
    if kind == "string":
        return Attribute(name, "category")
    if kind == "date":
        date_format = unquote_token(rest[0]) if rest and rest[0] != "{" else "yyyy-MM-dd'T'HH:mm:ss"
        return Attribute(name, "date", date_format=date_format)
    if kind == "relational":
        raise InputError(f"Line {line:,}: '{name}' is relational, a table in each cell. Flatten it first.")
    raise InputError(
        f"Line {line:,}: '{name}' has the unknown type '{arguments[1][:40]}'. Use numeric, string, date or "
        "{a list of values}, and put quotes around a name that holds spaces."
    )
