"""The inputs of the library (arrays, lists, pandas, polars and Arrow) as pandas objects with true dtypes."""

from datetime import date, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from core.diagnostics import Diagnostic, issue_warnings
from core.errors import InputError

_NUMBER_KINDS = ("integer", "floating", "mixed-integer-float", "decimal")
_MIXED_KINDS = ("mixed", "mixed-integer")
_MILLISECOND = pd.Timedelta(milliseconds=1)
_MAX_NUMERAL_CATEGORIES = 20  # a text column with more distinct numerals is probably numeric


def is_table(data: Any) -> bool:
    """Return whether `data` has named, typed columns: a pandas or polars DataFrame, or an Arrow table."""
    return hasattr(data, "__arrow_c_stream__") and len(getattr(data, "shape", ())) == 2


def is_tabular(data: Any) -> bool:
    """Return whether `data` is a table or a two-dimensional array."""
    return is_table(data) or (isinstance(data, np.ndarray) and data.ndim == 2)


def to_frame(data: Any, strict: bool = True) -> pd.DataFrame:
    """Convert `data` to a DataFrame, and infer the dtype of each `object` column.

    With `strict`, for training data, a column whose type is ambiguous is reported.
    """
    if isinstance(data, pd.DataFrame):
        frame = data
    elif is_table(data):
        frame = pa.table(data).to_pandas(date_as_object=False)
    else:
        frame = pd.DataFrame(data)
    inferred = frame
    for index, dtype in enumerate(frame.dtypes.tolist()):
        if dtype.kind == "O" and not isinstance(dtype, pd.CategoricalDtype):
            inferred = frame.copy(deep=False) if inferred is frame else inferred
            inferred.isetitem(index, _infer_column(frame.iloc[:, index], strict))
    return inferred


def to_attributes(data: Any, strict: bool = True) -> pd.DataFrame:
    """Convert `data` as `to_frame` does with `strict`, and then dates and durations to numbers."""
    return convert_dates(to_frame(data, strict))


def convert_dates(frame: pd.DataFrame) -> pd.DataFrame:
    """Convert the dates of `frame` to milliseconds since 1970 UTC, as in Weka, and durations likewise."""
    converted = frame
    for index, dtype in enumerate(frame.dtypes.tolist()):
        if dtype.kind in "Mm":
            values = frame.iloc[:, index]
            if dtype.kind == "M":
                values = pd.to_datetime(values, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
            converted = frame.copy(deep=False) if converted is frame else converted
            converted.isetitem(index, (values / _MILLISECOND).to_numpy(float, na_value=np.nan))
    return converted


def to_series(data: Any) -> pd.Series:
    """Convert the target `data` to a Series. Categories retain their order, also from polars and Arrow."""
    if hasattr(data, "to_pandas") and not is_table(data):
        data = data.to_pandas()
    values = pd.Series(data)
    return values.infer_objects() if values.dtype == object else values


def _infer_column(values: pd.Series, strict: bool) -> pd.Series:
    if isinstance(values.dtype, pd.PeriodDtype):
        return values.dt.to_timestamp()
    if isinstance(values.dtype, pd.ArrowDtype):  # a decimal or a dictionary
        values = pa.array(values).to_pandas().set_axis(values.index).rename(values.name)
    kind = pd.api.types.infer_dtype(non_missing := values.dropna())
    if kind in _MIXED_KINDS:
        kind = _classify_mixed_values(non_missing, strict)
    if kind in _NUMBER_KINDS:
        return values.where(values.notna(), np.nan).astype(float)
    if kind in ("date", "datetime", "datetime64"):
        return pd.to_datetime(values, utc=True).dt.tz_localize(None)
    if kind in ("timedelta", "timedelta64"):
        return pd.to_timedelta(values)
    if kind == "time":
        return pd.to_timedelta(values.map(lambda time: f"{time:%H:%M:%S.%f}", na_action="ignore"))
    if kind == "string" and strict:
        _warn_about_numeric_strings(non_missing)
    return values


def _classify_mixed_values(values: pd.Series, strict: bool) -> str:
    """The kind that values of several Python types have in common, or "mixed"."""
    example_by_type = {type(value): value for value in values.tolist()}
    for value_type in example_by_type:
        if value_type.__hash__ is None:
            raise TypeError(
                f"Column '{values.name}' holds a {value_type.__name__}. "
                "Each value in the table argument must be a string, a number or a date."
            )
    for kind, types in ("floating", Real | Decimal), ("datetime", date), ("timedelta", timedelta):
        others = [value for value in example_by_type.values() if not isinstance(value, types)]
        if not others:
            return kind
        if strict and len(others) < len(example_by_type):
            raise InputError(
                f"Column '{values.name}' mixes numbers or dates with other values, such as {others[0]!r}. "
                "Replace those with NaN, or convert the column with astype('category')."
            )
    return "mixed"


def _warn_about_numeric_strings(texts: pd.Series) -> None:
    distinct = texts.unique()
    if len(distinct) > _MAX_NUMERAL_CATEGORIES and pd.notna(pd.to_numeric(distinct, errors="coerce")).all():
        message = (
            f"Column '{texts.name}' holds numbers as strings, such as {distinct[0]!r}, and is treated as "
            "nominal. Convert it with astype(float), or with astype('category') if they are codes."
        )
        issue_warnings([Diagnostic("numbers_as_text", "warning", message, (str(texts.name),))])
