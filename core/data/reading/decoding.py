"""Detecting a file's character encoding, and decoding it."""

import codecs
import re

import chardet

from core.data.reading.notes import Note
from core.data.reading.options import ENCODINGS
from core.errors import InputError

_SUPPORTED_FORMATS_HINT = "Open a CSV, TSV, ARFF, Excel, JSON, Parquet, SPSS or Stata file."


def decode_text(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Decode `content` with `encoding`, which is detected if None. Return the text and the codec name."""
    encoding = encoding or _detect_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"Line {line:,} is not {encoding} text. Choose another encoding.") from None
    return text.removeprefix("\ufeff"), codecs.lookup(encoding).name.removesuffix("-sig")


def convert_to_utf8(content: bytes, requested_encoding: str | None, notes: list[Note]) -> tuple[bytes, str]:
    """Return `content` as UTF-8 with LF or CRLF line endings, and the name of its original encoding.

    If `requested_encoding` is None, it is detected, and a non-Unicode result is appended to `notes`.
    """
    encoding = requested_encoding or _detect_encoding(content)
    if not (encoding == "utf-8" and content.isascii()):  # or else there is nothing to convert, or to copy
        text, encoding = decode_text(content, encoding)
        content = text.encode(errors="replace")
    if requested_encoding is None and not encoding.startswith("utf"):
        notes.append(Note("encoding", examples=(ENCODINGS.get(encoding, encoding),)))
    if re.match(rb"(?i)\s*+(<\?xml|<!doctype|<html|%PDF)", content):
        raise InputError(f"The file holds a web page, XML or PDF, and not a table. {_SUPPORTED_FORMATS_HINT}")
    content = content.rstrip(b"\x1a")  # how DOS marks the end of a file
    if b"\r" in content and re.search(rb"\r(?!\n)", content):
        content = content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content, encoding


def _detect_encoding(content: bytes) -> str:
    if content.isascii() and b"\0" not in content:
        return "utf-8"  # chardet would call it Windows-1252, or even UTF-7
    detection = chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True, compat_names=False)
    if detection["encoding"] is None:
        raise InputError(
            f"The file holds binary data. {_SUPPORTED_FORMATS_HINT} If it is text, choose its encoding."
        )
    return detection["encoding"]
