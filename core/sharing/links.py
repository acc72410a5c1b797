"""A Setup as the query string of a URL."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from core.errors import InputError
from core.setup import Setup
from core.sharing import v1, v2
from core.sharing.json_values import MAX_DEPTH, to_json
from core.sharing.serialisation import VERSION, DecodedSetup, from_fields, to_fields

MAX_LINK_LENGTH = 16_000
MAX_LINK_FIELDS = 900  # Streamlit ignores a query with over 1,000

Query = Mapping[str, Sequence[str]]  # each name's values, as parse_qs gives them

_MAX_REPEATS = 12  # of one name; a longer list is shorter as JSON
_TRACKING_PREFIXES = ("utm_", "fbclid", "gclid")  # which mail and chat programs add


def write_link(setup: Setup, other_setups: Iterable[Setup] = (), is_whole: bool = True) -> Query:
    """Return the query for `setup` and the `other_setups` of other datasets.

    The link is marked as partial unless `is_whole`. Raises InputError if it exceeds the size limits.
    """
    fields = to_fields(setup, other_setups) | ({} if is_whole else {"partial": True}) | {"v": VERSION}
    query = {name: _encode_field(value, name) for name, value in fields.items()}
    _check_size(query)
    return query


def read_link(query: Query) -> DecodedSetup:
    """Decode the valid fields of `query`. Raises InputError if it exceeds the size limits."""
    _check_size(query)
    fields = {
        name: _parse_value(texts[0]) if len(texts) == 1 else [_parse_value(text) for text in texts]
        for name, texts in query.items()
        if not name.startswith(_TRACKING_PREFIXES)
    }
    version, is_partial = fields.pop("v", None), fields.pop("partial", False)
    if version in (None, v1.VERSION):
        decoded = v1.read_fields(fields, is_versioned=version is not None)
    elif version == v2.VERSION:
        decoded = v2.read_fields(fields)
    else:
        decoded = from_fields(fields)
    if version not in (None, v1.VERSION, v2.VERSION, VERSION):
        decoded.notices.append("The link is damaged or from a newer GlassMine, so its numbers may differ.")
    if is_partial:
        decoded.notices.append(
            "This link was made with an uploaded or edited table, which stays in the tab where it was "
            "opened. Only its model settings are applied here. To bring the table too, use "
            "Share → Save a setup file in that tab."
        )
    return decoded


def encode_query(query: Query) -> str:
    """Return `query` as a URL-encoded string."""
    return urlencode(query, doseq=True)


def _check_size(query: Query) -> None:
    if sum(map(len, query.values())) > MAX_LINK_FIELDS or len(encode_query(query)) > MAX_LINK_LENGTH:
        raise InputError(
            f"The link is over the limit of {MAX_LINK_LENGTH:,} characters or {MAX_LINK_FIELDS} settings. "
            "Use a setup file."
        )


def _encode_field(value: Any, name: str) -> list[str]:
    """Return the query values of the field `name`.

    A short list repeats the name, which is more readable than percent-encoded JSON.
    """
    if isinstance(value, list | tuple) and not any(isinstance(item, list | tuple) for item in value):
        # Where a scalar is allowed too, a single value is ambiguous with a list of one.
        min_length = 2 if name.startswith(("view.", "case.")) else 1
        if min_length <= len(value) <= _MAX_REPEATS:
            return [_encode_value(item) for item in value]
    return [_encode_value(value)]


def _encode_value(value: Any) -> str:
    return value if isinstance(value, str) and value and _parse_value(value) == value else to_json(value)


def _parse_value(text: str) -> Any:
    """Return `text` parsed as JSON, or unchanged if it is not valid JSON."""
    try:
        return json.loads(text)
    except ValueError:
        return text
    except RecursionError:
        return json.loads("[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1))  # rejected later as too deep
