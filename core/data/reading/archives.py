"""Compressed files and archives, unpacked in memory and within the size limit."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from compression import zstd
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Any

from core.data.reading import limits
from core.data.reading.notes import Note
from core.errors import InputError
from core.formatting import format_quoted

ZIP_SIGNATURE = b"PK\x03\x04"
ARCHIVE_TYPES = ("zip", "gz", "bz2", "xz", "zst", "tar", "tgz")

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {  # by a pattern of the first bytes
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd": zstd.open,
}
_UNSUPPORTED = rb"Rar!\x1a\x07|7z\xbc\xaf\x27\x1c"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_HIDDEN = re.compile(r"(.*/)?(__MACOSX/.*|\.[^/]*|~\$[^/]*)")
_DOCUMENTATION = re.compile(r"(?i)(read.?me|licen[cs]e|index|codebook|description)(\..*)?|.*\.(names|md)")
_MAX_DEPTH = 4
_MAX_MEMBERS = 1_000
# zipfile raises RuntimeError for an unknown compression method, and ValueError for a bad offset or name.
_CORRUPTION_ERRORS = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile, tarfile.TarError),
)


@dataclass(frozen=True)
class UnpackedFile:
    """The bytes and name of a decompressed file, and its path in the archive, if any."""

    content: bytes
    name: str
    member: str | None = None
    members: tuple[str, ...] = ()  # the paths of all candidate tables in the archive
    notes: tuple[Note, ...] = ()


def unpack_archive(
    content: bytes, name: str, member: str | None, table_types: tuple[str, ...]
) -> UnpackedFile:
    """Decompress the bytes `content` of the file `name`, and extract one file if it is an archive.

    That file is `member`, or by default the largest with an extension in `table_types`.
    """
    selected: str | None = None
    members: tuple[str, ...] = ()
    notes: list[Note] = []
    for _ in range(_MAX_DEPTH):
        if re.match(_UNSUPPORTED, content):
            raise InputError("RAR and 7z archives cannot be opened. Unpack the file, or save it as a zip.")
        try:
            if decompress := next(
                (
                    open_stream
                    for signature, open_stream in _DECOMPRESSORS.items()
                    if re.match(signature, content)
                ),
                None,
            ):
                content = _read_limited(decompress(io.BytesIO(content)))
                name = re.sub(r"(?i)\.(gz|bz2|xz|zst)$", "", name)
                continue
            if (archive := _open_archive(content)) is None:
                return UnpackedFile(content, name, selected, members, tuple(notes))
            sizes, open_member = archive
            requested = None if selected else member  # `member` is a path in the outermost archive
            name, choices = _select_member(sizes, requested, table_types)
            limits.check_bytes(sizes[name], " once unpacked")
            content = _read_limited(open_member(name))
        except InputError:
            raise
        except _CORRUPTION_ERRORS:
            raise InputError(
                "The compressed file is damaged or cut short, or has a password. Compress it again."
            ) from None
        if requested is None and (others := tuple(path for path in choices if path != name)):
            notes.append(Note("archive_member", name, examples=others))
        if selected is None:
            selected, members = name, choices
    raise InputError(
        f"The file is packed {_MAX_DEPTH} or more times over. Unpack it and open the table inside."
    )


def _open_archive(content: bytes) -> tuple[dict[str, int], Callable[[str], Any]] | None:
    """Each file's declared size by path, and a function that opens one. None if `content` is no archive."""
    if content.startswith(ZIP_SIGNATURE):
        archive = zipfile.ZipFile(io.BytesIO(content))
        if _WORKBOOK_PARTS & set(archive.namelist()):
            return None
        _check_member_count(len(archive.infolist()))
        return {
            info.filename: info.file_size for info in archive.infolist() if not info.is_dir()
        }, archive.open
    if content[257:263] in (b"ustar\0", b"ustar ") and b"\0" in content[:257]:
        tar = tarfile.TarFile(fileobj=io.BytesIO(content), errors="replace")
        sizes = {}
        for count, info in enumerate(tar, 1):
            _check_member_count(count)
            if info.isfile():
                sizes[info.name] = info.size
        return sizes, tar.extractfile
    return None


def _select_member(
    sizes: dict[str, int], requested: str | None, table_types: tuple[str, ...]
) -> tuple[str, tuple[str, ...]]:
    """The path to open, and all paths that may hold a table."""
    visible = [path for path in sizes if not _HIDDEN.fullmatch(path)]
    data = [path for path in visible if not _DOCUMENTATION.fullmatch(PurePosixPath(path).name)]
    extensions = tuple(f".{extension}" for extension in (*table_types, "basket", "test", "train"))
    choices = [path for path in data if path.lower().endswith(extensions)] or (data if len(data) == 1 else [])
    if requested is not None:
        if requested not in sizes:
            raise InputError(
                f"The archive has no file {format_quoted([requested])}. Choose from "
                f"{format_quoted(visible, 20)}."
            )
        return requested, tuple(dict.fromkeys([*choices, requested]))
    if not choices:
        listing = f", only {format_quoted(visible)}" if visible else ""
        raise InputError(f"The archive holds no table{listing}. Open a CSV, ARFF or Excel file.")
    # A text file beside a file of a table's own format is usually its description.
    return max(choices, key=lambda path: (not path.lower().endswith((".txt", ".json")), sizes[path])), tuple(
        choices
    )


def _check_member_count(count: int) -> None:
    if count > _MAX_MEMBERS:
        raise InputError(f"The archive has more than the limit of {_MAX_MEMBERS:,} files. Unpack the table.")


def _read_limited(stream: IO[bytes]) -> bytes:
    with stream:
        content = stream.read(limits.MAX_BYTES + 1)
    limits.check_bytes(len(content), " once unpacked")
    return content
