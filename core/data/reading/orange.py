"""Orange's header: a row of types and a row of roles below the names, or both as prefixes of the names."""

import re
from dataclasses import dataclass, field

from core.data.reading.options import ColumnType
from core.data.reading.row_classification import NUMBER_OR_DATE, Row, find_numeric_columns

# A time may be written as a number or a date, so its type is left to inference.
_TYPES: dict[str, ColumnType | None] = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text"), "category"),
    **dict.fromkeys(("t", "time")),
}
_TARGET_ROLES = {"class", "c"}
_UNUSED_ROLES = {"meta", "m", "ignore", "i", "weight", "w"}
_ROLES = _TARGET_ROLES | _UNUSED_ROLES
_PREFIXED_NAME = re.compile(r"(?=\w)([cmiw]?)([CDST]?)#([^\W\d].*)")


@dataclass(frozen=True)
class Declarations:
    """What a header declares, by column index."""

    types: dict[int, ColumnType] = field(default_factory=dict)
    targets: tuple[int, ...] = ()
    unused: tuple[int, ...] = ()


def count_declaration_rows(rows: list[Row]) -> int:
    """How many of `rows`, which lie below the names, are Orange's: 0, 1 or 2."""
    if len(rows) < 2 or any(NUMBER_OR_DATE.fullmatch(cell) for cell in rows[0] if " " not in cell):
        return 0
    # The type of a discrete column may be a list of its values.
    if _is_role_row(rows[1]) and all(not cell or cell in _TYPES or " " in cell for cell in rows[0]):
        return 2
    tokens = [cell.split() for cell in rows[0]]
    if not all(token in _TYPES or token in _ROLES for cell in tokens for token in cell):
        return 0
    # Single letters may also be values, so the rows below must confirm them.
    numeric = {index for index, cell in enumerate(tokens) if cell and _TYPES.get(cell[0]) == "number"}
    if any(len(token) > 1 for cell in tokens for token in cell):
        return int(not _may_be_data(rows[0], rows[1:]))
    return int(
        bool(numeric & set(find_numeric_columns(rows[1:]))) or not _may_be_data(rows[0], rows[1:], "d")
    )


def parse_declaration_rows(rows: list[Row]) -> Declarations:
    """Parse Orange's one or two `rows`. In a single row, a cell may hold both a type and a role."""
    if len(rows) == 2:
        types = ["d" if " " in cell else cell for cell in rows[0]]
        return _build_declarations(types, [set(cell.split()) for cell in rows[1]])
    tokens = [cell.split() for cell in rows[0]]
    types = [next((token for token in cell if token in _TYPES), "") for cell in tokens]
    return _build_declarations(types, [set(cell) - {name} for cell, name in zip(tokens, types, strict=True)])


def parse_prefixed_names(names: Row) -> tuple[Row, Declarations]:
    """Split `names` such as cD#iris into bare names and declarations. A lone C#x or m#x is not split."""
    matches = [_PREFIXED_NAME.fullmatch(name) for name in names]
    if sum(len(match[1] + match[2]) for match in matches if match) < 2:
        return names, Declarations()
    parts = [match.groups() if match else ("", "", name) for match, name in zip(matches, names, strict=True)]
    roles, types, bare_names = zip(*parts, strict=True)
    return list(bare_names), _build_declarations([name.lower() for name in types], [{role} for role in roles])


def _build_declarations(types: list[str], roles: list[set[str]]) -> Declarations:
    return Declarations(
        {index: declared for index, name in enumerate(types) if (declared := _TYPES.get(name))},
        tuple(index for index, cell in enumerate(roles) if cell & _TARGET_ROLES),
        tuple(index for index, cell in enumerate(roles) if cell & _UNUSED_ROLES),
    )


def _is_role_row(row: Row) -> bool:
    """Roles and key=value annotations only. A full row of single letters is data."""
    tokens = [token for cell in row for token in re.split(r"(?<!\\) +", cell) if token]
    if not all(token in _ROLES or re.fullmatch(r"\w.*=.+", token) for token in tokens):
        return False
    return any(len(token) > 1 for token in tokens) or not all(row)


def _may_be_data(row: Row, rows_below: list[Row], required: str | None = None) -> bool:
    """Whether `row` may be data: one of its cells comes again, or it has a cell other than `required`."""
    cells = [(index, cell) for index, cell in enumerate(row) if cell]
    if required is not None and (len(cells) < 2 or any(cell != required for _, cell in cells)):
        return True
    return any(cell == other[index] for other in rows_below if other != row for index, cell in cells)
