"""Validation of a decoded Setup against the available tables."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from core.data.encoding import is_numeric
from core.setup import Setup
from core.setup.playground import PAINTED_KEY, get_painting
from core.sharing import v1
from core.sharing.serialisation import DecodedSetup
from core.study.painted_source import create_painted_source
from core.study.source import Source


def validate_against_tables(decoded: DecodedSetup, find_source: Callable[[str], Source]) -> None:
    """Remove references to missing tables and columns from `decoded`, in place.

    `find_source` returns the table with a key, or raises InputError.
    """
    if decoded.v1_fields is not None:
        v1.apply_old_defaults(decoded, find_source)
    setup, source = decoded.setup, None
    with decoded.drop_on_error("data"):
        is_painted = setup.dataset == PAINTED_KEY
        source = create_painted_source(get_painting(setup)) if is_painted else find_source(setup.dataset)
    if source is None:
        decoded.setup = setup.with_data_of(Setup())
        return
    if setup.test_table not in (None, PAINTED_KEY):
        with decoded.drop_on_error("test"):
            find_source(str(setup.test_table))
        if "test" in decoded.dropped:
            setup = replace(setup, test_table=None)
    decoded.setup, dropped = sanitise_setup(setup, source.table)
    decoded.dropped |= dropped


def sanitise_setup(setup: Setup, table: pd.DataFrame) -> tuple[Setup, dict[str, str]]:
    """Return `setup` without the fields that are invalid for `table`, and the reason for each by name."""
    dropped = {}
    if setup.target is not None and setup.target not in table:
        dropped["target"] = f"There is no column '{setup.target}'."
        setup = replace(setup, target=None)
    if missing_names := [name for name in setup.left_out or () if name not in table]:
        dropped["left_out"] = f"There is no column '{missing_names[0]}'."
        setup = replace(setup, left_out=tuple(name for name in setup.left_out or () if name in table))
    # Steps and date columns change the columns and rows, so the page validates the instance then.
    has_instance = setup.case or setup.case_row
    if has_instance and not setup.steps and all(dtype.kind != "M" for dtype in table.dtypes):
        if (setup.case_row or 0) > len(table):
            dropped["row"] = f"The table has only {len(table):,} rows."
            setup = replace(setup, case_row=len(table))
        invalid_names = {
            name for name, value in setup.case if name not in table or not _is_valid_value(value, table[name])
        }
        dropped |= {
            f"case.{name}": "The table has no such column or value." for name in sorted(invalid_names)
        }
        setup = replace(setup, case=tuple(pair for pair in setup.case if pair[0] not in invalid_names))
    return setup, dropped


def _is_valid_value(value: Any, column: pd.Series) -> bool:
    if value is None or isinstance(value, list | tuple):
        return value is None
    return not isinstance(value, str | bool) if is_numeric(column) else value in column.cat.categories
