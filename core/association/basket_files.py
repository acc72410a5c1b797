"""Read basket files into a table of (basket, item) pairs, with one row for each item of each basket."""

import csv
import re
from collections import Counter
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.encoding import is_numeric
from core.data.reading import ENCODINGS, NO_HEADER, Note, Reading, ReadOptions, decode_text
from core.data.reading.archives import ZIP_SIGNATURE
from core.data.reading.arff import is_arff
from core.data.reading.category_cleaning import MISSING_MARKERS, clean_strings, find_canonical_spellings
from core.data.reading.delimited import read_delimited
from core.data.reading.dispatch import unpack_file
from core.data.reading.excel import XLS_SIGNATURE, read_workbook
from core.data.reading.json_records import is_json
from core.data.reading.string_arrays import Grid, factorize_strings, match_any, to_mask
from core.errors import InputError
from core.prepare.dataframe_utils import to_text_categories

BASKET, ITEM = "basket", "item"

_EXTENSIONS = (".basket", ".baskets")
_SAMPLE_BYTES = 2**16
_SAMPLE_ROWS = 200
_MIN_EVEN_LINE_COUNT = 5  # fewer lines of equal length can look like baskets by chance
_BASKET_NAME = re.compile(
    r"(tid|trans(action)?|basket|order|invoice|receipt|cart|sepet|fiş|işlem|sipariş)[ _-]?(id|no|number)?",
    re.IGNORECASE,
)
_ITEM_NAME = re.compile(r"((item|product|article)s?|ürün(ler)?)[ _-]?(\d+|id|name|adı)?", re.IGNORECASE)


def build_pair_table(baskets: np.ndarray, items: pd.Categorical) -> pd.DataFrame:
    """Return the distinct pairs of the parallel arrays `baskets` and `items`."""
    table = pd.DataFrame({BASKET: baskets, ITEM: items.remove_unused_categories()})
    return table.drop_duplicates(ignore_index=True)


def convert_lists_to_pairs(baskets: list[list[str]]) -> pd.DataFrame:
    """Return the pairs of `baskets`, which are numbered from 1."""
    items = pd.Series(baskets).explode()
    return build_pair_table(items.index.to_numpy() + 1, pd.Categorical(items, items.unique()))


def is_basket_file(content: bytes, name: str) -> bool:
    """Return whether the file `name` with `content` clearly has one basket a line.

    An ambiguous file counts as a table, whose reader reports malformed lines.
    """
    if name.lower().endswith(_EXTENSIONS):
        return True
    sample = content[:_SAMPLE_BYTES]
    if b"\0" in sample or is_arff(sample) or is_json(sample):
        return False
    text = sample.decode(errors="replace").removeprefix("\ufeff")
    separator = _detect_separator(text)
    if separator == " " and not re.fullmatch(r"[\d\s]*", text):
        return False
    csv_rows = csv.reader(text.splitlines(), delimiter=separator, skipinitialspace=True)
    lines = [[cell.strip().casefold() for cell in line] for line in csv_rows if "".join(line).strip()]
    if len(lines) < 3 or any("" in line[: sum(map(bool, line))] for line in lines):
        return False  # an empty cell between others is a missing value in a table
    first, *rest = lines = [list(filter(None, line)) for line in lines]
    if _is_item_header(first):
        return (
            len(first) > 1 and _do_items_change_position(rest) and _ITEM_NAME.fullmatch(first[1]) is not None
        )
    later_items = {item for line in rest if line != first for item in line}
    has_header = 2 * len(later_items.intersection(first)) < len(first)
    is_ragged = max(Counter(map(len, lines)).values()) <= 0.8 * len(lines)
    has_decimals = any(re.fullmatch(r"-?\d+[.,]\d+", item) for item in first)
    if has_header or has_decimals:
        return False
    return _do_items_change_position(lines) if is_ragged else _are_columns_interchangeable(lines)


def could_be_baskets(table: pd.DataFrame) -> bool:
    """Return whether the rows of `table` could also be baskets."""
    if table.shape[1] < 2 or any(dtype != "category" for dtype in table.dtypes):
        return False
    rows = table.head(_SAMPLE_ROWS).to_numpy(object)
    return _are_columns_interchangeable([[str(cell) for cell in row if pd.notna(cell)] for row in rows])


def could_be_table(pairs: pd.DataFrame) -> bool:
    """Return whether all baskets in `pairs` have the same number of items, as the rows of a table would."""
    sizes = pairs[BASKET].value_counts()
    return bool(sizes.min() == sizes.max() > 1)


def read_basket_lines(content: bytes, name: str, options: ReadOptions) -> Reading:
    """Read the file `name` with `content` as one basket a line, under `options`.

    A header such as "item 1, item 2" and a first cell such as T1 are not items.
    """
    unpacked = unpack_file(content, name, options)
    grid, used_options, sheets = _read_grid(unpacked.content, unpacked.name, options)
    cells = pa.chunked_array([part for column in grid.columns for part in column.chunks], pa.string())
    is_filled = to_mask(pc.not_equal(cells, ""))
    columns, rows = np.divmod(np.flatnonzero(is_filled), max(len(grid.lines), 1))
    strings, codes = factorize_strings(cells.filter(is_filled))
    strings, cleaned_codes = factorize_strings(pa.chunked_array([clean_strings(strings, trim=True)]))
    codes, notes = cleaned_codes[codes], [*unpacked.notes, *grid.notes]
    if used_options.encoding and not options.encoding and not used_options.encoding.startswith("utf"):
        notes.append(
            Note("encoding", examples=(ENCODINGS.get(used_options.encoding, used_options.encoding),))
        )

    header_row = options.header_row
    if header_row is None:
        header_row = int(grid.lines[0]) if len(rows) and _is_item_header(grid.rows(0)[0]) else NO_HEADER
    missing_markers = MISSING_MARKERS if options.missing is None else options.missing
    is_item_line = grid.lines[rows] > header_row
    if header_row:
        skipped = strings.take(codes[~is_item_line][:5]).to_pylist()
        notes.append(Note("header_annotation", line=header_row, examples=tuple(skipped)))
    if len(missing_codes := codes[match_any(strings, missing_markers)[codes] & is_item_line]):
        notes.append(
            Note(
                "missing",
                ITEM,
                None,
                len(missing_codes),
                tuple(strings.take(np.unique(missing_codes)).to_pylist()),
            )
        )
    is_item = ~match_any(strings, ["", *missing_markers])[codes] & is_item_line
    if not is_item.any():
        raise InputError(
            "The file holds no items. Give one transaction a line, with commas between its items."
        )
    columns, rows, codes = columns[is_item], rows[is_item], codes[is_item]
    counts, first_codes = np.bincount(codes, minlength=len(strings)), codes[columns == 0]
    is_numbered = pc.match_substring_regex(strings.take(first_codes), r"^\pL{0,12}[ #_-]?\d+:?$")
    has_basket_labels = (
        2 < len(first_codes) < len(codes) and (counts[first_codes] == 1).all() and to_mask(is_numbered).all()
    )
    if options.tidy is not False:
        canonical_codes = find_canonical_spellings(strings, counts)[codes]
        if n_respelled := int((canonical_codes != codes).sum()):
            examples = tuple(strings.take(np.unique(codes[canonical_codes != codes])[:5]).to_pylist())
            notes.append(Note("spellings", ITEM, count=n_respelled, examples=examples))
        if has_basket_labels:
            notes.append(Note("basket_labels", examples=tuple(strings.take(first_codes[:5]).to_pylist())))
        codes = np.where(has_basket_labels & (columns == 0), -1, canonical_codes)

    order = np.argsort(rows, kind="stable")
    items = pd.Categorical.from_codes(codes[order], strings.to_pylist())
    table = build_pair_table(grid.lines[rows[order]], items).dropna(ignore_index=True)
    used_options = replace(
        used_options, header_row=header_row, missing=missing_markers, tidy=options.tidy is not False, types=()
    )
    used_options, format = replace(used_options, member=unpacked.member), "workbook" if sheets else "text"
    return Reading(table, format, used_options, sheets, tuple(notes), members=unpacked.members)


def find_pair_columns(table: pd.DataFrame) -> tuple[str, str] | None:
    """Return the columns of `table` that are named like a basket's identifier and an item, if both exist."""
    basket = next((name for name in table.columns if _BASKET_NAME.fullmatch(name)), None)
    item = next((name for name in table.columns if _ITEM_NAME.fullmatch(name)), None)
    is_basket_id = basket and basket.lower() != "order"  # which may be a rank, or an order of insects
    if is_basket_id and not item and table.shape[1] == 2 and table[basket].duplicated().any():
        item = next((name for name in table.columns.drop(basket) if not is_numeric(table[name])), None)
    return (basket, item) if basket and item else None


def read_pairs(table: pd.DataFrame, basket: str, item: str) -> pd.DataFrame:
    """Return the pairs in the columns `basket` and `item` of `table`.

    If no basket has two rows, a cell lists all its items, as in "T1 | bread, milk".
    """
    if basket == item or basket not in table or item not in table:
        raise InputError(
            f"The transaction and the item must be two different columns; got {basket!r} and {item!r}."
        )
    complete_rows = table[[basket, item]].dropna()
    if complete_rows.empty:
        raise InputError(f"No row has both '{basket}' and '{item}'. Choose other columns.")
    items = (
        to_text_categories(complete_rows[item].astype(float))
        if is_numeric(complete_rows[item])
        else complete_rows[item].astype("str")
    )
    if complete_rows[basket].is_unique:
        items = items.astype("str").str.strip("{}[]").str.split(r"[,;]").explode().str.strip()
        items = items[items != ""]
    return build_pair_table(complete_rows[basket][items.index].array, pd.Categorical(items))


def _read_grid(content: bytes, name: str, options: ReadOptions) -> tuple[Grid, ReadOptions, tuple[str, ...]]:
    if content.startswith((ZIP_SIGNATURE, XLS_SIGNATURE)):
        grid, sheet, sheets = read_workbook(content, options.sheet)
        return grid, ReadOptions(sheet=sheet), sheets
    text, encoding = decode_text(content, options.encoding)
    text = "\n".join(text.splitlines())
    separator = options.separator or _detect_separator(text[:_SAMPLE_BYTES])
    if all(re.fullmatch(r'("[^"]*")?', line) for line in text[:_SAMPLE_BYTES].split("\n")[:-1] or [text]):
        text = text.replace('"', "")  # a spreadsheet saved each whole basket as one cell
    grid, _ = read_delimited(text.encode(errors="replace") + b"\n", name, separator)
    return grid, ReadOptions(encoding=encoding, separator=separator), ()


def _detect_separator(sample: str) -> str:
    """Return the separator on the most lines of `sample`. Item names can contain spaces, so that is last."""
    line_counts = {separator: sum(separator in line for line in sample.splitlines()) for separator in "\t;|,"}
    return max(line_counts, key=line_counts.__getitem__) if any(line_counts.values()) else " "


def _is_item_header(line: list[str]) -> bool:
    names = list(filter(None, line))
    return bool(names) and all(_ITEM_NAME.fullmatch(name) or _BASKET_NAME.fullmatch(name) for name in names)


def _are_columns_interchangeable(lines: list[list[str]]) -> bool:
    """For `lines` of mostly equal length: whether all positions share one vocabulary, without repeats."""
    if len(lines) < _MIN_EVEN_LINE_COUNT or any(len(set(line)) < len(line) for line in lines):
        return False
    item_positions = {(item, position) for line in lines for position, item in enumerate(line)}
    position_counts = Counter(item for item, _ in item_positions)
    if not all(re.search(r"[^\W\d_]", item) for item in position_counts):
        return False  # numbers recur across the columns of any table
    columns = ([item for item in column if item] for column in zip_longest(*lines))
    return all(2 * sum(position_counts[item] > 1 for item in column) >= len(column) for column in columns)


def _do_items_change_position(lines: list[list[str]]) -> bool:
    """A table's values stay in their columns, or repeat within a row. The items of baskets do neither."""
    item_positions = {(item, position) for line in lines for position, item in enumerate(line)}
    n_repeating = sum(len(set(line)) < len(line) for line in lines)
    return len(item_positions) > len({item for item, _ in item_positions}) and 4 * n_repeating <= len(lines)
