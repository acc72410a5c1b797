"""A table as the bytes of a CSV, ARFF or Excel file."""

import codecs
import io
import re
from collections.abc import Callable
from datetime import datetime

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import xlsxwriter

from core.data.encoding import is_numeric
from core.data.weights import drop_weights, get_weights
from core.errors import InputError

_MAX_EXCEL_ROWS = 1_048_576
_MAX_EXCEL_COLUMNS = 16_384
_MAX_EXCEL_CELL_LENGTH = 32_767
_EXCEL_FIRST_DATE = datetime(1900, 3, 1)  # before this, Excel's calendar is a day out or absent
# A sign without an operand, or a signed number, is no formula.
_NON_FORMULA_PATTERN = re.compile(r"[-+]+|\+/-|[-+][0-9]+(\.[0-9]+)?")
_ARFF_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


def to_csv(table: pd.DataFrame) -> bytes:
    """Return `table` as UTF-8 CSV. Text that a spreadsheet would run as a formula gets an apostrophe."""
    columns = [_convert_column(values, _escape_formula) for _, values in table.items()]
    if (empty := table.isna().all(axis=1)).any():  # otherwise the row would be read as a blank line
        columns[0] = pc.if_else(empty.to_numpy(), "?", columns[0].cast(pa.string()))
    file, names = io.BytesIO(), [_escape_formula(str(name)) for name in table.columns]
    pyarrow.csv.write_csv(pa.table(columns, names=names), file)
    content = file.getvalue()
    if content.isascii():
        return content
    # Without the byte-order mark, Excel takes UTF-8 for the computer's own code page. Weka takes the mark for
    # the first name if a quote follows it, so that name is quoted only if it must be.
    if names[0] and not re.search(r'["\',\r\n]|^\s|\s$', names[0]):
        content = names[0].encode() + content.removeprefix(f'"{names[0]}"'.encode())
    return codecs.BOM_UTF8 + content


def to_arff(table: pd.DataFrame, relation: str = "table") -> bytes:
    """Return `table` as ARFF named `relation`, with every category declared and weights in braces."""
    table, weights = drop_weights(table), get_weights(table)
    declarations = [
        f"@attribute {_quote_arff(str(name))} {_format_arff_type(values)}" for name, values in table.items()
    ]
    columns = [
        _convert_column(values, _quote_arff).cast(pa.string()).fill_null("?") for _, values in table.items()
    ]
    if weights is not None:
        columns.append(pc.binary_join_element_wise("{", pa.array(weights).cast(pa.string()), "}", ""))
    rows = pc.binary_join_element_wise(*columns, ",").to_pylist()
    lines = [f"@relation {_quote_arff(relation)}", "", *declarations, "", "@data", *rows, ""]
    return "\n".join(lines).encode()


def to_excel(table: pd.DataFrame) -> bytes:
    """Return `table` as a one-sheet workbook. Text is never stored as a formula, number or link."""
    if len(table) >= _MAX_EXCEL_ROWS or table.shape[1] > _MAX_EXCEL_COLUMNS:
        raise InputError(
            f"An Excel sheet holds {_MAX_EXCEL_ROWS - 1:,} rows and {_MAX_EXCEL_COLUMNS:,} columns at most; "
            f"the table has {len(table):,} and {table.shape[1]:,}. Use CSV."
        )
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet("table"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for column_index, (name, values) in enumerate(table.items()):
            sheet.set_column(
                column_index, column_index, 20 if _is_date(values) else min(40, max(10, len(str(name)) + 2))
            )
            sheet.write_string(0, column_index, _validate_cell_length(str(name)), bold)
            has_time = _is_date(values) and _choose_date_format(values) != "yyyy-MM-dd"
            style = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss" if has_time else "yyyy-mm-dd"})
            non_missing = values.set_axis(range(1, len(values) + 1)).dropna()
            numeric = is_numeric(values)
            for row, value in non_missing.items():
                if numeric:
                    sheet.write_number(row, column_index, value)
                elif isinstance(value, datetime) and value >= _EXCEL_FIRST_DATE:
                    sheet.write_datetime(row, column_index, value, style)
                else:
                    sheet.write_string(row, column_index, _validate_cell_length(str(value)))
        for row in table.isna().all(axis=1).to_numpy().nonzero()[0]:
            sheet.write_string(row + 1, 0, "?")
    return file.getvalue()


def _convert_column(values: pd.Series, escape: Callable[[str], str]) -> pa.Array:
    """Return numeric `values` unchanged, dates as ISO 8601 text, and labels passed through `escape`."""
    if is_numeric(values):
        return pa.array(values, from_pandas=True)
    if _is_date(values):
        length = len(_choose_date_format(values).replace("'", ""))
        texts = pa.array(values.to_numpy(dtype="datetime64[ms]"), from_pandas=True).cast(pa.string())
        return pc.replace_substring(pc.utf8_slice_codeunits(texts, 0, length), " ", "T")
    labels = _to_categorical(values)
    escaped = pa.array([escape(str(label)) for label in labels.categories], pa.string())
    return escaped.take(pa.array(labels.codes, mask=labels.codes < 0))


def _to_categorical(values: pd.Series) -> pd.Categorical:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return pd.Categorical(values)
    return pd.Categorical.from_codes(*pd.factorize(values))


def _is_date(values: pd.Series) -> bool:
    return bool(values.dtype.kind == "M")


def _choose_date_format(values: pd.Series) -> str:
    """The shortest ISO 8601 form that holds these dates to the millisecond, in Java's notation."""
    non_missing = values.dropna()
    if (non_missing == non_missing.dt.normalize()).all():
        return "yyyy-MM-dd"
    return "yyyy-MM-dd'T'HH:mm:ss" + (".SSS" if non_missing.dt.microsecond.any() else "")


def _escape_formula(text: str) -> str:
    """Prefix an apostrophe if `text` could be a formula. Reading strips one, so existing ones count too."""
    if _NON_FORMULA_PATTERN.fullmatch(text):
        return text
    return f"'{text}" if re.match(r"'*[-=+@\t\r]", text) else text


def _validate_cell_length(text: str) -> str:
    if len(text) > _MAX_EXCEL_CELL_LENGTH:
        raise InputError(f"An Excel cell holds {_MAX_EXCEL_CELL_LENGTH:,} characters at most. Use CSV.")
    return text


def _quote_arff(text: str) -> str:
    if re.fullmatch(r"[\w.+/-]+", text):
        return text
    escaped = re.sub(r"[\0-\x1f]", lambda match: f"\\{ord(match[0]):03o}", text.translate(_ARFF_ESCAPES))
    return f"'{escaped}'"


def _format_arff_type(values: pd.Series) -> str:
    if is_numeric(values):
        return "numeric"
    if _is_date(values):
        return f'date "{_choose_date_format(values)}"'
    return "{" + ",".join(_quote_arff(str(label)) for label in _to_categorical(values).categories) + "}"
