"""A command-line flag for each field of ReadOptions."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields
from shlex import quote
from typing import get_args

from core.data.reading import SEPARATORS, Note, ReadOptions
from core.data.reading.options import DEFAULT_CENTURY_START, DateOrder

_SEPARATOR_NAMES = {name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t"}
_FLAGS_BY_NOTE_KIND = {
    "encoding": "--encoding",
    "archive_member": "--member",
    "century": "--century-start",
    "date_order": "--date-order",
    "case_merged": "--no-tidy",
    "header_or_row": "--header-row-count",
    **dict.fromkeys(("no_header", "header_or_data", "header_numbers"), "--header-row"),
    **dict.fromkeys(("decimal_or_thousands", "thousands_or_decimal"), "--decimal"),
    **dict.fromkeys(
        ("stray_words", "stray_dates", "mixed", "serial_dates", "grades", "partial_labels"), "--type"
    ),
}


def add_reading_arguments(parser: ArgumentParser) -> None:
    """Add a flag to `parser` for each field of ReadOptions."""
    add = parser.add_argument_group(
        "reading", "Each is guessed by default. They apply to every FILE."
    ).add_argument
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1254")
    add("--separator", metavar="MARK", type=_parse_separator, help="a character, tab or space")
    add("--decimal", metavar="MARK", help=". or ,")
    add("--header-row", metavar="LINE", type=int, help="the header's first line, or 0 for no header")
    add("--header-row-count", metavar="N", type=int, help="the number of rows in the header")
    add("--missing", metavar="MARKER", action="append", help="replaces ?, NA and the like; may be repeated")
    add(
        "--missing-code",
        dest="missing_codes",
        metavar="COLUMN=NUMBER",
        type=_parse_assignment,
        action="append",
        help="a number that means missing in one column; may be repeated",
    )
    add(
        "--type",
        dest="types",
        metavar="COLUMN=TYPE",
        type=_parse_assignment,
        action="append",
        help="number, category or date; may be repeated",
    )
    add("--date-order", choices=get_args(DateOrder))
    add(
        "--century-start",
        metavar="YEAR",
        type=int,
        help=f"two-digit years fall in the 100 years from this one (default: {DEFAULT_CENTURY_START})",
    )
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--member", metavar="PATH", help="of a zip or tar archive")
    add("--test-sheet", metavar="NAME", help="--sheet for the --test file")
    add("--test-member", metavar="PATH", help="--member for the --test file")
    add("--no-tidy", dest="tidy", action="store_const", const=False, help="keep every row and spelling")
    add("--skip-bad-lines", action="store_const", const=True, help="skip lines with the wrong cell count")


def build_read_options(options: Namespace) -> ReadOptions:
    """Return the ReadOptions that the flags in `options` set."""
    return ReadOptions(**{field.name: getattr(options, field.name) for field in fields(ReadOptions)})


def build_test_read_options(options: Namespace) -> ReadOptions:
    """The test file takes the other options from the training file's reading, where they fit it."""
    return ReadOptions(
        sheet=options.test_sheet, member=options.test_member, skip_bad_lines=options.skip_bad_lines
    )


def suggest_flags(note: Note) -> str:
    """A sentence that names the flags that settle `note`, with a leading space, or else nothing."""
    if note.kind == "missing_code":
        flags = (f"--missing-code {quote(f'{name}={note.examples[0]}')}" for name in note.columns)
        return f" To read it as missing, pass {' '.join(flags)}"
    return f" See {_FLAGS_BY_NOTE_KIND[note.kind]}." if note.kind in _FLAGS_BY_NOTE_KIND else ""


def _parse_separator(text: str) -> str:
    return _SEPARATOR_NAMES.get(text, text)


def _parse_assignment(text: str) -> tuple[str, str]:
    column, _, value = text.rpartition("=")
    if not (column and value):
        raise ArgumentTypeError(f"{text!r} must be a column name, = and a value")
    return column, value
