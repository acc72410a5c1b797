"""A table's columns as JSON: lists of cells for a small table, compressed arrays for a large one."""

import gzip
import io
from base64 import b64decode, b64encode
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.data.reading import limits
from core.data.table_edits import MAX_EDITABLE_CELLS
from core.sharing.json_values import to_hashable

_NUMBER_KINDS = "iuf"
_INDEX_TYPE = np.dtype("<i4")  # of category codes and name lengths


def compress(content: bytes) -> str:
    """Return `content` as base64-encoded gzip."""
    return b64encode(gzip.compress(content, compresslevel=1, mtime=0)).decode()


def decompress(text: str, max_bytes: int) -> bytes:
    """Return at most `max_bytes` + 1 bytes, so that the caller can detect an oversized value."""
    return gzip.GzipFile(fileobj=io.BytesIO(b64decode(text, validate=True))).read(max_bytes + 1)


def pack_columns(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Return the name, type and values of each column of `table` as JSON-compatible data."""
    pack = _pack_cells if table.size <= MAX_EDITABLE_CELLS else _pack_array
    return [{"name": str(name), "type": str(values.dtype)} | pack(values) for name, values in table.items()]


def unpack_columns(columns: list[dict[str, Any]], row_count: int) -> pd.DataFrame:
    """Raise InputError above the limits of an upload, and a built-in exception for a malformed column."""
    if "values" in columns[0]:
        limits.check_shape(max(len(column["values"]) for column in columns), len(columns))
        arrays = list(map(_unpack_cells, columns))
    else:
        if row_count < 1:
            raise ValueError(f"rows must be positive; got {row_count}.")
        limits.check_shape(row_count, len(columns))
        arrays, text_bytes = [], 0
        for column in columns:
            text = decompress(column.get("category_text", ""), limits.MAX_BYTES)
            text_bytes += len(text)
            limits.check_bytes(text_bytes, " once unpacked")
            arrays.append(_unpack_array(column, row_count, text.decode()))
    names = [str(to_hashable(column["name"])) for column in columns]
    table = pd.DataFrame(dict(zip(names, arrays, strict=True)))
    if not table.size or table.shape[1] != len(columns):
        raise ValueError("The table has no rows, or a duplicate column name.")
    return table


def _pack_cells(values: pd.Series) -> dict[str, Any]:
    packed = {"categories": values.cat.categories.tolist()} if values.dtype == "category" else {}
    cells = values.to_numpy().astype(str) if values.dtype.kind == "M" else values
    pairs = zip(cells.tolist(), values.isna().tolist(), strict=True)
    return packed | {"values": [None if is_missing else cell for cell, is_missing in pairs]}


def _unpack_cells(column: dict[str, Any]) -> Any:
    values = to_hashable(column["values"])
    if not isinstance(values, tuple) or any(isinstance(value, tuple) for value in values):
        raise TypeError("values must be a list of cells.")
    if column["type"] == "category":
        categories = [str(name) for name in to_hashable(column["categories"])]
        codes = {None: -1} | {name: code for code, name in enumerate(categories)}
        return _create_categorical([codes[value] for value in values], categories)
    dtype = _parse_dtype(column)
    if dtype.kind != "M" and any(isinstance(value, str) for value in values):
        raise TypeError(f"values of type {dtype} must be numbers.")
    return np.array(values, dtype)


def _pack_array(values: pd.Series) -> dict[str, Any]:
    if values.dtype != "category":
        return {"array": compress(values.to_numpy(values.dtype.newbyteorder("<")).tobytes())}
    categories = list(map(str, values.cat.categories.tolist()))
    return {
        "array": compress(values.cat.codes.to_numpy(_INDEX_TYPE).tobytes()),
        "category_text": compress("".join(categories).encode()),
        "category_lengths": compress(np.array(list(map(len, categories)), _INDEX_TYPE).tobytes()),
    }


def _unpack_array(column: dict[str, Any], row_count: int, category_text: str) -> Any:
    is_nominal = column["type"] == "category"
    array = _read_array(column["array"], _INDEX_TYPE if is_nominal else _parse_dtype(column), row_count)
    if len(array) != row_count:
        raise ValueError(f"array has {len(array)} values; expected {row_count}.")
    if not is_nominal:
        if array.dtype.kind == "f" and np.isinf(array).any():
            raise ValueError("array must not hold infinite values.")
        return array
    ends = _read_array(column["category_lengths"], _INDEX_TYPE, limits.MAX_ROWS).cumsum().tolist()
    if ends != sorted(ends) or (ends or [0])[-1] != len(category_text):
        raise ValueError("category_lengths must partition category_text.")
    return _create_categorical(array, [category_text[start:end] for start, end in pairwise([0, *ends])])


def _read_array(text: str, dtype: np.dtype[Any], max_length: int) -> NDArray[Any]:
    """One byte past `max_length` values is not a whole value, which makes NumPy raise ValueError."""
    content = decompress(text, max_length * dtype.itemsize)
    return np.frombuffer(content, dtype.newbyteorder("<")).astype(dtype)


def _parse_dtype(column: dict[str, Any]) -> np.dtype[Any]:
    dtype = np.dtype(str(column["type"]))
    if dtype.kind not in f"{_NUMBER_KINDS}M":
        raise TypeError(f"type must be category, a number or a date; got {dtype}.")
    return dtype


def _create_categorical(codes: Any, categories: list[str]) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, pd.Index(categories, dtype="str"))
