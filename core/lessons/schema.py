"""The data model of a lesson file."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from core.errors import InputError
from core.setup import Setup


@dataclass(frozen=True)
class Placeholder:
    """A reference to a template variable, written {name: argument; argument}."""

    name: str
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "{" + ": ".join(filter(None, [self.name, "; ".join(self.arguments)])) + "}"


Text = tuple[str | Placeholder, ...]


@dataclass(frozen=True)
class Control:
    """A setting that the student can change."""

    name: str
    label: str = ""  # overrides the setting's label
    options: tuple[Any, ...] = ()  # restricts the setting's values


@dataclass(frozen=True, eq=False)
class Step:
    view: str
    data: Setup  # the dataset, its preparation and the models to compare
    settings: Mapping[str, Any]  # what the step starts from
    controls: tuple[Control, ...]
    question: Text  # this, `notice`, `answer` and `task` are about the starting settings
    notice: Text
    answer: Text  # collapsed until the student opens it
    task: Text
    now: Text  # evaluated with the controls' current values


@dataclass(frozen=True, eq=False)
class Lesson:
    file: str
    title: str
    about: Text
    steps: tuple[Step, ...]


@contextmanager
def error_context(location: object) -> Iterator[None]:
    """Prefix an InputError in the block with `location`. Nested contexts give "file: step 2: cause"."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{location}: {error}") from None


def resolve_name(name: Any, names: Iterable[Any], noun: str) -> Any:
    """Return the element of `names` whose string form equals that of `name`.

    Otherwise raise InputError with a suggestion. `noun` says what kind of name it is.
    """
    by_text = {str(candidate): candidate for candidate in names}
    if str(name) in by_text:
        return by_text[str(name)]
    close_matches = get_close_matches(str(name), by_text, 1)
    name_list = ", ".join([*by_text][:40]) + ", …" * (len(by_text) > 40)
    suggestion = (
        f"Did you mean '{close_matches[0]}'?"
        if close_matches
        else f"Use one of: {name_list}."
        if by_text
        else "Remove it."
    )
    raise InputError(f"There is no {noun} called '{name}'. {suggestion}")
