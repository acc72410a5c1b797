"""The values that a link or a setup file may hold: text, finite numbers, true, false, null and lists."""

import json
from collections.abc import Iterator
from sys import float_info
from typing import Any

from core.errors import InputError
from core.schemes import MAX_NESTING

MAX_DEPTH = 4 * MAX_NESTING + 4  # of lists inside lists: four for each nested model, three for priors


def to_hashable(value: Any, depth: int = 0) -> Any:
    """Return `value` with its lists as tuples. `depth` is the number of enclosing lists.

    Raises InputError for an unsupported type, a non-finite number or nesting deeper than `MAX_DEPTH`.
    """
    if isinstance(value, list | tuple):
        if depth == MAX_DEPTH:
            raise InputError("It is nested too deeply.")
        return tuple(to_hashable(item, depth + 1) for item in value)
    if isinstance(value, str) and value.encode(errors="replace").decode() == value:
        return value
    if value is None or (isinstance(value, int | float) and abs(value) <= float_info.max):
        return value
    raise InputError("It is not text, a number or a list.")


def to_json(value: Any, indent: int | None = None) -> str:
    """Return `value` as JSON, which is compact unless `indent` is set."""
    separators = (",", ": " if indent else ":")
    # Some widgets return NumPy scalars.
    return json.dumps(
        value, ensure_ascii=False, indent=indent, separators=separators, default=lambda number: number.item()
    )


def iter_strings(value: Any) -> Iterator[str]:
    """Yield every string in `value`, including those in nested lists."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from iter_strings(item)
