"""A study's second tables: its test set, and the tables that its steps append or join."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from core.data.reading import Reading
from core.data.second_file import Conventions, read_like
from core.errors import InputError
from core.prepare.integration import MATCHING
from core.setup import Setup
from core.study.cache import cached
from core.study.result_cache import ResultCache
from core.study.source import Source, built_in_source


def read_source_like(second: Source, first: Source, cache: ResultCache) -> Source:
    """Return `second`, reread with the conventions of `first`; the same object if nothing changes.

    The new reading is stored in `cache`.
    """
    if second.file is None or second.unedited or second.holds_baskets:
        return second
    reading = _read_again(cache, second, first)
    if reading is None:
        return second
    target = second.target if second.target in reading.table else str(reading.table.columns[-1])
    return replace(second, table=reading.table, reading=reading, target=target)


@cached
def _read_again(cache: ResultCache, second: Source, first: Source) -> Reading | None:
    """Read the file of `second` with the conventions of `first`. Return None if nothing changes."""
    file, conventions = second.file, Conventions.from_reading(first.reading)
    assert file is not None
    try:
        reading = read_like(file.content, file.name, file.options, first.table, conventions)
    except InputError:
        return None  # column matching then rejects the table, and names the column that does not fit
    is_same = second.reading and reading.notes == second.reading.notes and reading.table.equals(second.table)
    return None if is_same else reading


def read_tables_as_used(tables: Mapping[str, Source], setups: Iterable[Setup]) -> dict[str, Source]:
    """Return `tables`, with each second table read as in the last of `setups` that uses it."""
    used, cache = dict(tables), ResultCache(megabytes=1)
    for setup in setups:
        keys = {source.name: key for key, source in tables.items() if key != setup.dataset}
        second_keys = {keys[name] for name in list_tables_to_read_alike(setup, keys)}
        if setup.test_table and setup.test_table in tables and setup.validation == "test_table":
            second_keys.add(setup.test_table)
        used.pop(setup.dataset, None)
        with suppress(InputError):  # the lecturer has removed the first table's file
            for key in second_keys:
                first = tables.get(setup.dataset) or built_in_source(setup.dataset)
                used[key] = read_source_like(tables[key], first, cache)
    return {key: used.get(key, source) for key, source in tables.items()}


def list_tables_to_read_alike(setup: Setup, names: Collection[str]) -> set[str]:
    """Return those of `names` that a step of `setup` uses, unless it requests exact matching."""
    steps = (step.build() for step in setup.steps if step.is_on)
    used = (step.get_params() for step in steps if MATCHING in step.parameters)
    default = next(iter(names), "")
    return {settings["table"] or default for settings in used if settings["matching"] != "exact"} & {*names}
