"""Measuring and wrapping text in Arial, so that a tree can be laid out without a browser."""

import unicodedata
from functools import lru_cache

FONT_FAMILY = "Arial, 'Liberation Sans', Helvetica, Arimo, 'DejaVu Sans', sans-serif"

# The advance widths of the characters 32 to 126, in hundredths of the font size.
_REGULAR_WIDTHS = (
    28, 28, 35, 56, 56, 89, 67, 19, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72, 78,
    67, 78, 72, 67, 61, 72, 67, 94, 67, 67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28, 56,
    56, 22, 22, 50, 22, 83, 56, 56, 56, 56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33, 26, 33, 58,
)  # fmt: skip
_BOLD_WIDTHS = (
    28, 33, 47, 56, 56, 89, 72, 24, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 33, 33, 58, 58, 58, 61, 98, 72, 72, 72, 72, 67, 61, 78, 72, 28, 56, 72, 61, 83, 72, 78,
    67, 78, 72, 67, 61, 72, 67, 94, 67, 67, 61, 33, 28, 33, 58, 56, 33, 56, 61, 56, 61, 56, 33, 61,
    61, 28, 28, 56, 28, 89, 61, 61, 61, 61, 39, 56, 33, 61, 56, 78, 56, 56, 50, 39, 28, 39, 58,
)  # fmt: skip
_OTHER_WIDTHS = {"≤": 58, "…": 100, "ı": 28} | dict.fromkeys("ЖМФШЩЫЮжмфшщыюÆæŒœ—", 104)
_UPPERCASE_WIDTH, _DEFAULT_WIDTH, _EAST_ASIAN_WIDTH = 80, 66, 125


@lru_cache(maxsize=4096)
def _get_character_width(character: str, is_bold: bool) -> int:
    base = unicodedata.normalize("NFD", character)[0]
    if " " <= base <= "~":
        return (_BOLD_WIDTHS if is_bold else _REGULAR_WIDTHS)[ord(base) - 32]
    if unicodedata.east_asian_width(character) in "WF":
        return _EAST_ASIAN_WIDTH
    return _OTHER_WIDTHS.get(character, _UPPERCASE_WIDTH if character.isupper() else _DEFAULT_WIDTH)


def measure_text(text: str, font_size: float, is_bold: bool = False) -> float:
    """Return the width of `text` at `font_size`, in pixels. Outside Latin scripts it is an estimate."""
    return font_size * sum(_get_character_width(character, is_bold) for character in text) / 100


def wrap_text(text: str, line_length: int) -> tuple[str, ...]:
    """Break `text` at spaces into lines of `line_length` characters. A longer word is never split.

    A word of one or two characters, such as "≤", stays with the word after it.
    """
    printable = "".join(character if character.isprintable() else " " for character in text)
    phrases: list[str] = []
    for word in printable.split():
        if phrases and len(phrases[-1]) <= 2:
            phrases[-1] += f" {word}"
        else:
            phrases.append(word)
    lines: list[str] = []
    for phrase in phrases:
        if lines and len(lines[-1]) + 1 + len(phrase) <= line_length:
            lines[-1] += f" {phrase}"
        else:
            lines.append(phrase)
    return tuple(lines)
