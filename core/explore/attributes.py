"""A table column as an array of floats, whatever its type, and its division into a few groups."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE, BoolArray, FloatArray, IntArray, is_numeric
from core.explore.quantiles import QUARTILES, compute_quantiles
from core.formatting import format_number
from core.prepare.dataframe_utils import to_text_categories

JITTER = 0.25  # the largest random offset of an instance from its nominal value
MAX_JITTERED_RANGE = 12  # of an integer attribute; in a wider one, fewer points coincide
MAX_CLASSES = 30  # with more, the colours repeat too often to be read


@dataclass(frozen=True, eq=False)
class Attribute:
    """A column's `values`: numbers, indices into `categories`, or for a date milliseconds since 1970."""

    name: str
    values: FloatArray  # NaN for a missing value
    categories: tuple[str, ...] | None = None
    is_date: bool = False
    is_binned: bool = False  # whether `categories` are ordered intervals of a numeric attribute
    has_other_category: bool = False  # whether the last of `categories` merges the least frequent ones

    @classmethod
    def from_series(cls, series: pd.Series) -> Self:
        """Convert `series`. An infinite value counts as missing."""
        name = str(series.name)
        if series.dtype.kind == "M":
            dates = series.dt.tz_localize(None).to_numpy("datetime64[ms]")
            return cls(name, np.where(np.isnat(dates), np.nan, dates.astype(np.int64)), is_date=True)
        if is_numeric(series):
            numbers = series.to_numpy(float, na_value=np.nan)
            return cls(name, np.where(np.isfinite(numbers), numbers, np.nan))
        nominal = to_text_categories(series).array
        return cls(
            name, np.where(nominal.codes == MISSING_CODE, np.nan, nominal.codes), (*nominal.categories,)
        )

    @property
    def is_nominal(self) -> bool:
        return self.categories is not None

    @property
    def is_present(self) -> BoolArray:
        return ~np.isnan(self.values)

    @property
    def codes(self) -> IntArray:
        """The category index of each row of a nominal attribute, or MISSING_CODE."""
        return np.fmax(self.values, MISSING_CODE).astype(np.int32)

    @property
    def extent(self) -> tuple[float, float]:
        """The minimum and maximum value, or the first and last category index. (0, 0) without any value."""
        if self.categories is not None:
            return 0, max(len(self.categories) - 1, 0)
        low, high = np.nan_to_num([np.fmin.reduce(self.values), np.fmax.reduce(self.values)]).tolist()
        return low, high

    @cached_property
    def is_discrete(self) -> bool:
        """Whether it is nominal or has a few integer values, so that a plot needs jitter."""
        low, high = self.extent
        has_small_range = not self.is_date and high - low <= MAX_JITTERED_RANGE
        return self.is_nominal or (has_small_range and not (self.values % 1 > 0).any())

    def select_rows(self, rows: np.ndarray) -> Self:
        """Return the attribute for the indices or mask `rows`."""
        return replace(self, values=self.values[rows])

    def format_value(self, value: float, digits: int = 4) -> str:
        """Format `value` as a category, a date, or a number of `digits` significant digits."""
        if np.isnan(value):
            return "?"
        if self.categories is not None:
            return self.categories[int(value)]
        if self.is_date:
            text = np.datetime_as_string(np.datetime64(round(value), "ms"), "m")
            return text.replace("T", " ").removesuffix(" 00:00")
        return format_number(value, digits)


def limit_categories(attribute: Attribute, max_count: int) -> Attribute:
    """Merge the least frequent categories of the nominal `attribute`, so that `max_count` remain."""
    categories, codes = attribute.categories or (), attribute.codes
    if len(categories) <= max_count:
        return attribute
    counts = np.bincount(codes + 1, minlength=len(categories) + 1)[1:]
    retained = np.sort(np.argsort(-counts, kind="stable")[: max_count - 1])
    new_codes = np.append(np.full(len(categories), max_count - 1.0), np.nan)
    new_codes[retained] = np.arange(len(retained))
    names = (*(categories[code] for code in retained), f"{len(categories) - len(retained):,} others")
    return Attribute(attribute.name, new_codes[codes], names, has_other_category=True)


def bin_by_quartiles(attribute: Attribute, weights: FloatArray | None = None) -> Attribute:
    """Discretise the numeric `attribute` at its quartiles. Up to four distinct values stay as they are."""
    is_present = attribute.is_present
    numbers = attribute.values[is_present]
    cuts = np.unique(numbers)
    if len(cuts) <= len(QUARTILES) + 1:
        names = [attribute.format_value(value, 14) for value in cuts]
    else:
        quartiles = compute_quantiles(numbers, QUARTILES, None if weights is None else weights[is_present])
        cuts = np.unique(np.fmin(quartiles, cuts[-2]))  # so that the last interval is not empty
        texts = [attribute.format_value(cut, 10) for cut in cuts]
        names = [f"≤ {texts[0]}", *(f"({low}, {high}]" for low, high in pairwise(texts)), f"> {texts[-1]}"]
    codes = np.where(is_present, np.searchsorted(cuts, attribute.values), np.nan)
    return Attribute(attribute.name, codes, tuple(names), is_binned=True)


def to_nominal(attribute: Attribute, max_count: int, weights: FloatArray | None = None) -> Attribute:
    """Return `attribute` with at most `max_count` categories, or in quartile bins if it is numeric."""
    return (
        limit_categories(attribute, max_count)
        if attribute.is_nominal
        else bin_by_quartiles(attribute, weights)
    )
