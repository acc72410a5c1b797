"""Formatting of numbers, counts, lists and plain-text tables, for every layer above."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import zip_longest
from math import floor, isnan, log

UNDEFINED = "undefined"  # the text of NaN
MAX_QUOTED_LENGTH = 60

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_DOUBLE_CONTEXT = Context(prec=400, rounding=ROUND_HALF_UP)  # holds every digit of any float


def format_number(value: float, digits: int = 4) -> str:
    """Format `value` to `digits` significant digits, keeping all digits before the decimal point."""
    if isnan(value):
        return UNDEFINED
    return f"{value:,.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:z,.{digits}g}"


def format_exact(value: float) -> str:
    """Format a `value` that was read or entered: all of its digits, without floating-point noise."""
    return format_number(value, 14)


def format_fixed(value: float, decimals: int) -> str:
    """Format `value` with exactly `decimals` decimals and with thousands separators."""
    return f"{value:z,.{decimals}f}"


def format_decimal(value: float) -> str:
    """Round `value` half up to six decimals, as Weka prints it. A smaller value keeps six digits."""
    return f"{value:.6g}" if 0 < abs(value) < 1e-6 else format_half_up(Decimal(str(value)), 6)


def format_half_up(value: float | Decimal, decimals: int) -> str:
    """Round `value` half up to at most `decimals` decimals, as Weka prints a model's numbers."""
    rounded = Decimal(value).quantize(Decimal(1).scaleb(-decimals), context=_DOUBLE_CONTEXT)
    return _strip_zeros(f"{rounded:zf}")


def format_quantity(count: float) -> str:
    """Format `count` to at most two decimals. Counts of weighted or split instances are fractional."""
    return _strip_zeros(format_fixed(count, 2))


def format_weight(weight: float, decimals: int) -> str:
    """Format a sum of instance weights to at most `decimals` decimals. A small `weight` never reads as 0."""
    text = _strip_zeros(format_fixed(weight, decimals))
    return format_number(weight, max(decimals, 4)) if text == "0" else text


def format_count(count: float, noun: str, plural: str = "") -> str:
    """Format `count` with its `noun`, as in "2 rows". `plural` defaults to the noun with an s."""
    quantity = format_quantity(count)
    return f"{quantity} {noun if quantity == '1' else plural or noun + 's'}"


def format_percent(fraction: float) -> str:
    """Format `fraction` as a percentage with one decimal."""
    return UNDEFINED if isnan(fraction) else f"{fraction:.1%}"


def format_probability(probability: float) -> str:
    """Format `probability` to four digits. A value below 1 is never rounded to 1."""
    return "over 0.9999" if 0.99995 <= probability < 1 else format_number(probability)


def format_from_log(logarithm: float, digits: int = 4) -> str:
    """Format exp(`logarithm`) to `digits` significant digits, even if a float would underflow."""
    if logarithm == float("-inf"):
        return "0"
    exponent = floor(logarithm / log(10))
    mantissa = 10 ** (logarithm / log(10) - exponent)
    if -5 <= exponent < digits:
        return format_number(mantissa * 10**exponent, digits)
    return f"{mantissa:.{digits}g} × 10{str(exponent).translate(_SUPERSCRIPTS)}"


def format_duration(seconds: float) -> str:
    """Format `seconds` in milliseconds, seconds or minutes."""
    if seconds < 1:
        return f"{max(seconds * 1000, 1):.0f} ms"
    return f"{seconds:.1f} s" if seconds < 90 else f"{seconds / 60:,.0f} min"


def collapse_whitespace(text: str) -> str:
    """Replace each run of whitespace in `text`, including line breaks, with one space."""
    return " ".join(text.split())


def truncate(text: object, max_length: int = 28) -> str:
    """Return `text` on one line of at most `max_length` characters, with an ellipsis if it was cut."""
    line = collapse_whitespace(str(text))
    return line if len(line) <= max_length else line[: max_length - 1] + "…"


def format_list(items: Sequence[str], max_items: int = 4) -> str:
    """Join `items` as in "a, b and c". Beyond `max_items`, the last entry counts the rest."""
    entries = list(items)
    if len(entries) > max_items:
        entries[max_items - 1 :] = [f"{len(entries) - max_items + 1:,} more"]
    return " and ".join(filter(None, [", ".join(entries[:-1]), *entries[-1:]]))


def format_set(items: Sequence[str], max_items: int) -> str:
    """Join at most `max_items` of `items` as in {a, b, … 5 more}. Items with a comma or brace are quoted."""
    entries = [f'"{item}"' if set(item) & set(",{}") else item for item in items]
    if len(entries) > max_items:
        entries[max_items - 1 :] = [f"… {len(entries) - max_items + 1:,} more"]
    return "{" + ", ".join(entries) + "}"


def format_quoted(values: Sequence[str], max_items: int = 4) -> str:
    """Quote the first `max_items` of `values` for a message. Whitespace is kept, as it may be the fault."""
    entries = [
        f"'{value[:MAX_QUOTED_LENGTH]}{'…' if len(value) > MAX_QUOTED_LENGTH else ''}'"
        for value in values[:max_items]
    ]
    return ", ".join(entries) + (" and more" if len(values) > max_items else "")


def format_table(rows: Sequence[Sequence[object]]) -> str:
    """Align `rows` as plain text: the first column left, the others right, floats to four decimals."""
    cells = [[_format_cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip_longest(*cells, fillvalue="")]
    lines = (
        "  ".join(
            cell.rjust(widths[index]) if index else cell.ljust(widths[0]) for index, cell in enumerate(row)
        )
        for row in cells
    )
    return "".join(line.rstrip() + "\n" for line in lines)


def _format_cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return _strip_zeros(f"{value:z.4f}") if abs(value) < 1e12 else f"{value:.4e}"


def _strip_zeros(text: str) -> str:
    return text.rstrip("0").rstrip(".")
