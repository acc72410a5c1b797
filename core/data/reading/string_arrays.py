"""String cells in Arrow arrays, which avoid one Python object per cell."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from core.data.encoding import BoolArray
from core.data.reading.limits import MAX_NON_DATA_LINES, check_shape
from core.data.reading.notes import Note

IndexArray = NDArray[np.integer[Any]]

_BATCH_ROWS = 1_000
_MIN_PARALLEL_ROWS = 10_000


@dataclass(frozen=True)
class Grid:
    """A file's string cells, before header detection and type inference."""

    columns: list[pa.ChunkedArray]
    lines: IndexArray  # the line on which each row starts
    widths: IndexArray  # how many cells each row had, before short rows were padded
    notes: tuple[Note, ...] = ()  # what splitting the file into cells changed or left out
    has_row_names: bool = False  # the first column has no cell in the header, as R writes it
    spans: dict[int, dict[int, int]] = field(default_factory=dict)  # merged cells: line → first → last column

    def rows(self, start: int, count: int = 1) -> list[list[str]]:
        """Return `count` rows from index `start`, with their cells stripped."""
        columns = (map(str.strip, column.slice(start, count).to_pylist()) for column in self.columns)
        return list(map(list, zip(*columns, strict=True)))

    def take_rows(self, indices: IndexArray) -> list[list[str]]:
        """Return the rows at the ascending `indices`. Consecutive rows are fetched as one slice."""
        runs = np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1)
        return [row for run in runs for row in self.rows(run[0], len(run))]


def build_grid(rows: Iterable[tuple[int, Sequence[str | None]]]) -> Grid:
    """Build a Grid from `rows`, which are pairs of line number and cells. Short rows are padded."""
    rows = iter(rows)
    chunks: list[list[pa.Array]] = []
    lines: list[int] = []
    widths: list[int] = []
    while batch := list(islice(rows, _BATCH_ROWS)):
        line_numbers, cells = zip(*batch, strict=True)
        width = max(len(chunks), *map(len, cells))
        check_shape(len(lines) + len(batch), width, MAX_NON_DATA_LINES)
        chunks += [[pa.repeat("", len(lines))] for _ in range(width - len(chunks))]
        by_column = zip_longest(*cells, fillvalue="")
        for chunk, column in zip_longest(chunks, by_column, fillvalue=[""] * len(batch)):
            chunk.append(pa.array(column, pa.string()))
        lines += line_numbers
        widths += map(len, cells)
    return Grid([pa.chunked_array(chunk) for chunk in chunks], np.array(lines), np.array(widths))


def split_uniform_rows(
    content: bytes | memoryview, width: int, null_values: Sequence[str] = (), **dialect: Any
) -> list[pa.ChunkedArray] | None:
    """Split the UTF-8 text `content` into `width` columns with Arrow. Return None if a row's width differs.

    The strings in `null_values` are read as null. `dialect` holds arguments of pyarrow.csv.ParseOptions.
    """
    names = [str(index) for index in range(width)]
    convert_options = pyarrow.csv.ConvertOptions(
        column_types=dict.fromkeys(names, pa.string()),
        check_utf8=False,
        null_values=list(null_values),
        strings_can_be_null=bool(null_values),
        quoted_strings_can_be_null=False,
    )
    read_options = pyarrow.csv.ReadOptions(column_names=names, block_size=max(2**20, width * 2**13))
    parse_options = pyarrow.csv.ParseOptions(**dialect)
    try:
        return list(
            pyarrow.csv.read_csv(
                pa.BufferReader(content), read_options, parse_options, convert_options
            ).columns
        )
    except pa.ArrowInvalid:
        return None


def count_lines(content: bytes) -> int:
    """Count the lines of `content`, including a last line without a line feed."""
    codes, block_size = np.frombuffer(content, np.uint8), 2**18  # a block fits in the CPU cache
    newline_count = sum(
        np.count_nonzero(codes[offset : offset + block_size] == ord("\n"))
        for offset in range(0, len(codes), block_size)
    )
    return int(newline_count) + (content[-1:] != b"\n")


def map_columns[Result](
    function: Callable[..., Result], *columns: Iterable[Any], n_rows: int
) -> list[Result]:
    """Map `function` over `columns`, on a thread pool if `n_rows` is large enough to gain from it."""
    if n_rows < _MIN_PARALLEL_ROWS:
        return list(map(function, *columns, strict=False))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(function, *columns))


def factorize_strings(cells: pa.ChunkedArray) -> tuple[pa.Array, IndexArray]:
    """Return the unique strings of `cells` in first-seen order, and each cell's index (-1 for null)."""
    encoded = cells.dictionary_encode().combine_chunks()
    return encoded.dictionary, encoded.indices.fill_null(-1).to_numpy()


def build_categorical(codes: IndexArray, labels: pa.Array) -> pd.Categorical:
    """Build a Categorical from `codes`, which are indices into `labels` or -1 for missing."""
    return pd.Categorical.from_codes(codes, pd.Index(pd.array(labels, dtype="str")), validate=False)


def match_pattern(strings: pa.Array, pattern: str) -> BoolArray:
    """Return a mask of the `strings` that fully match `pattern`. Arrow's RE2 engine takes linear time."""
    if not len(strings):
        return np.zeros(0, dtype=bool)  # without compiling the pattern
    if isinstance(strings, pa.ChunkedArray):
        strings = strings.combine_chunks()  # or the pattern is compiled for each chunk
    return to_mask(pc.match_substring_regex(strings, f"^(?:{pattern})$"))


def match_any(strings: pa.Array, choices: Iterable[str]) -> BoolArray:
    """Return a mask of the `strings` that are in `choices`."""
    return to_mask(pc.is_in(strings, pa.array(choices, pa.string())))


def to_mask(mask: pa.Array) -> BoolArray:
    """Convert the Arrow array `mask` to NumPy, with null as False."""
    return np.asarray(mask.fill_null(False) if mask.null_count else mask, dtype=bool)
