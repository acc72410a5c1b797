"""The syntax of Weka's scheme lines, such as "trees.J48 -C 0.25 -M 2", for any catalogue of algorithms."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from core.errors import InputError
from core.formatting import truncate
from core.parameters import MAX_VALUE_LENGTH, Parameter, Settings

MAX_LINE_LENGTH = 20_000
MAX_NESTING = 4  # levels of components below the outermost one

type FlagParser = Callable[[list[str]], tuple[Settings, int] | None]
"""If the tokens start with its flag, returns the settings that the flag implies and its token count."""

# Flags that Weka's Explorer adds but that affect no result, with their lengths in tokens.
_PRESENTATION_FLAGS = {
    "--": 1,
    "-num-decimal-places": 2,
    "-batch-size": 2,
    "-num-slots": 2,
    "-output-debug-info": 1,
    "-do-not-check-capabilities": 1,
}
_TOKEN = re.compile(r"""\\\r?\n|"((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)'|(\S+)""", re.DOTALL)
_ESCAPES = {"\\": "\\", '"': '"', "'": "'", "%": "%", "t": "\t", "n": "\n", "r": "\r"}
_TYPOGRAPHIC_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")  # as word processors write them
_TYPOGRAPHIC_DASH = re.compile("^[\u2013\u2014\u2212]")
_PREFIX = re.compile(
    r"""\s*(?:[$>]\s+)?  # a shell's prompt
    (?: (?:Scheme|Evaluator|Search|Filter)\s*:
      | java\s.*?(?<=\s)(?: weka\.Run\s+\.? | (?=weka\.[a-z]\w+\.) )
    )""",
    re.VERBOSE,
)
_nesting_depth = ContextVar("nesting_depth", default=0)


def split_options(line: str) -> list[str]:
    """Split `line` into tokens. A quoted part is one token, with one level of escapes removed."""
    if len(line) > MAX_LINE_LENGTH:
        raise InputError(f"The scheme is longer than {MAX_LINE_LENGTH:,} characters. Paste one line only.")
    tokens = []
    for match in _TOKEN.finditer(line.translate(_TYPOGRAPHIC_QUOTES)):
        if match.lastindex is None:  # a shell's line continuation
            continue
        text = match[match.lastindex]
        if match[3] is None:
            tokens.append(re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), text))
        elif text[0] in "\"'":
            raise InputError(
                f"The scheme {_quote(line)} has a quote that is never closed. Copy the whole line again."
            )
        else:
            tokens.append(_TYPOGRAPHIC_DASH.sub("-", text))
    return tokens


def join_options(tokens: Iterable[str]) -> str:
    """Return the line that `split_options` splits into `tokens`, quoted as Weka quotes it."""
    return " ".join(
        token if re.fullmatch(r"""[^\s"'\\]+""", token) else '"' + re.sub(r'(["\\])', r"\\\1", token) + '"'
        for token in tokens
    )


def move_flag_to_front(tokens: list[str], flag: str) -> list[str]:
    """Return `tokens` with each `flag` before any "--", and its argument, moved to the front."""
    end = tokens.index("--") if "--" in tokens else len(tokens)
    starts = {index for index in range(end - 1) if tokens[index] == flag}
    order = sorted(range(len(tokens)), key=lambda index: not {index, index - 1} & starts)
    return [tokens[index] for index in order]


def split_scheme(line: str) -> tuple[str, list[str]]:
    """Return the class name and the option tokens of `line`, which may start with "Scheme:" or "java"."""
    prefix = _PREFIX.match(line[:MAX_LINE_LENGTH])
    name, *tokens = split_options(line[prefix.end() :] if prefix else line) or [""]
    return name, tokens


def matches_name(scheme: str, name: str) -> bool:
    """Return whether `name` is the dotted class name `scheme` or a suffix of it, ignoring case."""
    return bool(name) and f".{scheme}".lower().endswith(f".{name}".lower())


def find_nearest_name(name: str, candidates: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Return the dotted name in `candidates` whose last part is most similar to that of `name`, if any."""
    by_suffix = {candidate.rpartition(".")[2].lower(): candidate for candidate in candidates}
    matches = get_close_matches(name.rpartition(".")[2].lower()[:MAX_VALUE_LENGTH], by_suffix, 1, cutoff)
    return by_suffix[matches[0]] if matches else None


@contextmanager
def enter_nested_component() -> Iterator[None]:
    """Count one level of nesting for the block. Raises InputError beyond `MAX_NESTING` levels."""
    if _nesting_depth.get() >= MAX_NESTING:
        raise InputError(f"Models are nested more than {MAX_NESTING} levels deep. Remove a level.")
    token = _nesting_depth.set(_nesting_depth.get() + 1)
    try:
        yield
    finally:
        _nesting_depth.reset(token)


def parse_options(
    owner: str,
    parameters: Sequence[Parameter],
    tokens: Sequence[str],
    implied_flags: Sequence[str] = (),
    defaults: Settings | None = None,
    flag_parsers: Sequence[FlagParser] = (),
) -> dict[str, Any]:
    """Return `defaults`, updated with the settings that the option `tokens` give to `parameters`.

    Parameters
    ----------
    owner : str
        The algorithm's name, for error messages.
    parameters : sequence of Parameter
        Each parses its own flag. A quoted argument that none of them takes, such as a distance function with
        its options, is split and parsed in line.
    tokens : sequence of str
        The options, from `split_options`.
    implied_flags : sequence of str
        Flags that are accepted and change nothing, such as "-W 0". "*" stands for any one argument.
    defaults : mapping, optional
        Weka's defaults, where they differ from those of `parameters`. A switch's flag negates this default.
    flag_parsers : sequence of callable
        Parsers of flags that set several parameters. They take precedence.
    """
    defaults = dict(defaults or {})
    parameters = [replace(item, default=defaults.get(item.name, item.default)) for item in parameters]
    remaining, settings = list(tokens), dict[str, Any]()
    for parameter in parameters:
        remaining = parameter.regroup_tokens(remaining)
    phrases = [split_options(phrase) for phrase in implied_flags]
    while remaining:
        if parsed := _parse_flag(parameters, phrases, flag_parsers, remaining):
            values, token_count = parsed
            for name, value in values.items():
                if settings.setdefault(name, value) != value:
                    raise InputError(
                        f"The flag {_quote(remaining[0])} contradicts an earlier one. Keep one of the two."
                    )
            del remaining[:token_count]
        elif len(remaining) > 1 and " " in remaining[1] and len(parts := split_options(remaining[1])) > 1:
            remaining[1:2] = parts
        else:
            raise _create_flag_error(owner, parameters, implied_flags, remaining)
    return defaults | settings


def format_options(
    parameters: Sequence[Parameter], settings: Settings, defaults: Mapping[str, Any] | None = None
) -> list[str]:
    """Return the option tokens for those `settings` that differ from `defaults`, or else from their own.

    A setting without a flag is omitted, so parse the result to see whether it is complete.
    """
    groups = []
    for parameter in parameters:
        value = parameter.validate(settings.get(parameter.name, parameter.default))
        if value != parameter.validate((defaults or {}).get(parameter.name, parameter.default)):
            groups.append(parameter.format_flag(value))
    # The options after "--" belong to a base model, so they come last.
    return [token for group in sorted(groups, key=lambda group: group[2:3] == ["--"]) for token in group]


def parse_attribute_index(text: str, flag: str, attribute_count: int) -> int:
    """Return the zero-based index for `text`, the value of `flag`: "first", "last", or a number from 1."""
    digits = {"first": "1", "last": str(attribute_count)}.get(text, text)
    if not (re.fullmatch(r"[0-9]{1,9}", digits) and 1 <= int(digits) <= attribute_count):
        raise InputError(
            f"{flag} must give positions as first, last, or 1 to {attribute_count}; got {_quote(text)}."
        )
    return int(digits) - 1


def parse_attribute_range(text: str, flag: str, attribute_count: int) -> list[int]:
    """Return the sorted zero-based indices for `text`, the value of `flag`, such as "1,3-last"."""
    return sorted(parse_positions(text, flag, attribute_count))


def parse_positions(text: str, flag: str, count: int) -> list[int]:
    """Return the distinct zero-based indices for the range `text` over `count` items, in its own order."""
    indices = dict[int, None]()
    for part in dict.fromkeys(text.split(",")):
        bounds = [parse_attribute_index(end.strip(), flag, count) for end in part.split("-", 1)]
        direction = 1 if bounds[0] <= bounds[-1] else -1
        indices |= dict.fromkeys(range(bounds[0], bounds[-1] + direction, direction))
    return list(indices)


def _parse_flag(
    parameters: Sequence[Parameter],
    phrases: Sequence[list[str]],
    flag_parsers: Sequence[FlagParser],
    tokens: list[str],
) -> tuple[Settings, int] | None:
    for parse in flag_parsers:
        if parsed_settings := parse(tokens):
            return parsed_settings
    if tokens[0] in _PRESENTATION_FLAGS:
        return {}, _PRESENTATION_FLAGS[tokens[0]]
    for phrase in phrases:
        if len(tokens) >= len(phrase) and all(map(_is_same_token, phrase, tokens, strict=False)):
            return {}, len(phrase)
    for parameter in parameters:
        if parsed := parameter.parse_flag(tokens):
            return {parameter.name: parsed[0]}, parsed[1]
    return None


def _is_same_token(expected: str, actual: str) -> bool:
    try:
        return expected in ("*", actual) or float(expected) == float(actual)
    except ValueError:
        return False


def _create_flag_error(
    owner: str, parameters: Sequence[Parameter], implied_flags: Sequence[str], tokens: list[str]
) -> InputError:
    labels = {flag: parameter.label for parameter in parameters for flag in parameter.list_flags()}
    if forms := [form for form in (*labels, *implied_flags) if form.split()[0] == tokens[0]]:
        return InputError(
            f"{owner} does not support the flag {_quote(' '.join(tokens[:2]))}. Use {' or '.join(forms)}."
        )
    nearest = find_nearest_name(tokens[0], [flag for flag in labels if " " not in flag], cutoff=0.75)
    suggestion = f" The nearest is {nearest} ({labels[nearest]})." if nearest else ""
    if (joined := re.fullmatch(r"(-[A-Za-z]+)([0-9.]+)", tokens[0])) and joined[1] in labels:
        suggestion = f" Separate the flag from its value: {joined[1]} {truncate(joined[2], 20)}."
    accepted = ", ".join(labels) or "no flags"
    return InputError(f"{owner} does not know the flag {_quote(tokens[0])}.{suggestion} It takes {accepted}.")


def _quote(text: str) -> str:
    return f"'{truncate(text, MAX_VALUE_LENGTH)}'"
