"""SPSS and Stata files, whose columns come with their types, value labels and missing-value codes."""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from core.data.reading import limits
from core.data.reading.header_detection import make_unique_names
from core.data.reading.missing_codes import format_code
from core.data.reading.notes import Note
from core.data.reading.number_parsing import mask_infinities
from core.data.reading.options import ColumnType, ReadOptions
from core.data.reading.unique_strings import downcast_to_integers
from core.errors import InputError

# Before Stata 13: the version, the byte order, the file type and a byte of padding.
_SIGNATURES = {"spss": rb"\$FL[23]@\(#\)", "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\0-\x1f]"}
_TITLES = {"spss": "SPSS", "stata": "Stata"}
_WORKER_PATH = Path(__file__).with_name("readstat_worker.py")
_TIMEOUT_SECONDS = 300


def detect_statistics_format(content: bytes) -> str | None:
    """Return "spss" or "stata" if `content` starts with that format's signature, or else None."""
    return next((name for name, signature in _SIGNATURES.items() if re.match(signature, content)), None)


def read_statistics_file(
    content: bytes, format: str, options: ReadOptions, notes: list[Note]
) -> pd.DataFrame:
    """Parse `content` in `format` ("spss" or "stata") in a subprocess. Appends to `notes`.

    `options.types` overrides whether a column's codes are replaced with their value labels.
    """
    stored = _run_worker(content, format)
    description = json.loads(stored.schema.metadata[b"description"])
    limits.check_shape(description["row_count"], stored.num_columns)
    types, columns, labelled = dict(options.types or ()), {}, []
    names = make_unique_names(stored.column_names, notes)
    for name, cells, codes in zip(names, stored.columns, description["columns"], strict=True):
        values, labels = (
            _mask_user_missing(cells.to_pandas(), name, codes["missing"], notes),
            dict(codes["labels"]),
        )
        if labels and _should_use_labels(values, name, labels, types.get(name), notes):
            columns[name] = _apply_labels(values, labels)
            labelled.append(name)
        else:
            columns[name] = _convert_column(values, name, notes)
    if labelled:
        notes.append(Note("value_labels", columns=tuple(labelled)))
    return pd.DataFrame(columns)


def _run_worker(content: bytes, format: str) -> pa.Table:
    # -P keeps this directory's modules off the worker's import path.
    command = [sys.executable, "-P", str(_WORKER_PATH), format, str(limits.MAX_ROWS), str(limits.MAX_CELLS)]
    try:
        process = subprocess.run(command, input=content, capture_output=True, timeout=_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError(
            f"The {_TITLES[format]} file was not read within {_TIMEOUT_SECONDS} seconds. Save it as CSV."
        ) from None
    if process.returncode:
        cause = process.stdout[:200].decode(errors="replace").strip() if process.returncode == 1 else ""
        raise InputError(
            f"The {_TITLES[format]} file cannot be read ({cause or 'it is damaged'}). Save it again."
        )
    return pa.ipc.open_stream(process.stdout).read_all()


def _mask_user_missing(values: pd.Series, name: str, ranges: list[Any], notes: list[Note]) -> pd.Series:
    mask = values.isin([low for low, _ in ranges])
    for low, high in ranges if values.dtype.kind in "if" else ():
        mask |= values.between(low, high)
    if count := int(mask.sum()):
        notes.append(
            Note("missing", name, count=count, examples=tuple(map(_format_value, values[mask].unique()[:5])))
        )
    return values.mask(mask | values.isin([""]))


def _should_use_labels(
    values: pd.Series, name: str, labels: dict[Any, str], requested: ColumnType | None, notes: list[Note]
) -> bool:
    """Return False if `labels` covers only a few numeric `values`, such as the ends of a scale."""
    if requested is not None:
        return requested == "category"
    observed = values.dropna().unique()
    labelled = [code for code in observed if code in labels]
    if values.dtype.kind == "O" or 3 * len(labelled) > 2 * len(observed):
        return bool(labelled)
    if labelled:
        examples = tuple(f"{_format_value(code)} = {labels[code]}" for code in sorted(labelled))
        notes.append(Note("partial_labels", name, examples=examples))
    return False


def _apply_labels(values: pd.Series, labels: dict[Any, str]) -> pd.Categorical:
    """Categories in the order of their codes. Codes that share a label stay apart."""
    indices, codes = pd.factorize(values, sort=True)
    texts = [str(labels.get(code) or "").strip() or _format_value(code) for code in codes]
    counts = Counter(texts)
    categories = [
        f"{text} ({_format_value(code)})" if counts[text] > 1 else text
        for text, code in zip(texts, codes, strict=True)
    ]
    return pd.Categorical.from_codes(indices, pd.Index(make_unique_names(categories, []), dtype="str"))


def _convert_column(values: pd.Series, name: str, notes: list[Note]) -> Any:
    if values.dtype.kind == "M":
        return values.to_numpy(dtype="datetime64[us]")
    if values.dtype.kind in "iuf" or pd.api.types.infer_dtype(values) in ("integer", "floating", "empty"):
        numbers = mask_infinities(values.astype(float).to_numpy(), name, notes)
        return downcast_to_integers(numbers) if len(numbers) else numbers
    indices, texts = pd.factorize(values.astype("str"))
    return pd.Categorical.from_codes(indices, pd.Index(texts, dtype="str"))


def _format_value(value: Any) -> str:
    return format_code(value) if isinstance(value, float) else str(value)
