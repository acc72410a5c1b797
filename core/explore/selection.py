"""A rectangle of a scatter plot, as a condition on each of its two attributes."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Any, Self

import numpy as np

from core.data.encoding import BoolArray
from core.explore.attributes import JITTER, Attribute

BAND_RADIUS = 0.4  # of the shading around a selected discrete value
AXIS_RESOLUTION = 200  # the fewest steps in an attribute's range when a dragged bound is rounded


@dataclass(frozen=True, eq=False)
class Condition:
    """The selected `values` of `attribute`: its categories, or the inclusive bounds of an interval."""

    attribute: Attribute
    values: tuple[Any, ...]

    @classmethod
    def from_axis_range(cls, attribute: Attribute, start: float, end: float) -> Self:
        """Convert axis coordinates. A discrete value is selected as a whole if its jitter band is touched."""
        low, high = sorted((start, end))
        first, last = ceil(low - JITTER), floor(high + JITTER)
        if attribute.categories is not None:
            return cls(attribute, attribute.categories[max(first, 0) : max(last + 1, 0)])
        if attribute.is_discrete and first <= last:
            return cls(attribute, (float(first), float(last)))
        minimum, maximum = attribute.extent
        decimals = -floor(log10((maximum - minimum or 1) / AXIS_RESOLUTION))
        return cls(attribute, (round(float(low), decimals), round(float(high), decimals)))

    @classmethod
    def from_stored_values(cls, attribute: Attribute, values: Sequence[Any]) -> Self | None:
        """Return the condition, or None if `values` do not suit the type of `attribute`."""
        if attribute.categories is not None:
            names = {value for value in values if isinstance(value, str)}
            selected = tuple(name for name in attribute.categories if name in names)
            return cls(attribute, selected) if selected or not values else None
        is_interval = len(values) == 2 and not any(isinstance(value, str) for value in values)
        return cls(attribute, tuple(sorted(map(float, values)))) if is_interval else None

    def compute_mask(self) -> BoolArray:
        """Return whether each row meets the condition. A row with a missing value does not."""
        values = self.attribute.values
        if self.attribute.is_nominal:
            return np.isin(values, self._list_codes())
        return (values >= self.values[0]) & (values <= self.values[1])

    def list_axis_ranges(self) -> list[tuple[float, float]]:
        """Return the axis coordinates of the interval, or of each run of adjacent selected categories."""
        if not self.attribute.is_nominal:
            low, high = self.values
            if self.attribute.is_discrete and ceil(low) <= floor(high):
                return [(ceil(low) - BAND_RADIUS, floor(high) + BAND_RADIUS)]
            return [(low, high)]
        codes = np.array(self._list_codes())
        runs = np.split(codes, np.flatnonzero(np.diff(codes) > 1) + 1)
        return [(run[0] - BAND_RADIUS, run[-1] + BAND_RADIUS) for run in runs if len(run)]

    def to_filter_settings(self, prefix: str = "") -> dict[str, Any]:
        """Return this condition as settings of `FilterRows`, with `prefix` before each name."""
        settings: dict[str, Any] = {"column": self.attribute.name}
        if self.attribute.is_nominal:
            settings["categories"] = self.values
        else:
            settings |= {"comparison": "between", "number": self.values[0], "upper_bound": self.values[1]}
        return {prefix + name: value for name, value in settings.items()}

    def _list_codes(self) -> list[int]:
        selected = set(self.values)
        return [code for code, name in enumerate(self.attribute.categories or ()) if name in selected]


def compute_region_mask(conditions: Sequence[Condition]) -> BoolArray:
    """Return whether each row meets all of `conditions`."""
    return np.logical_and.reduce([condition.compute_mask() for condition in conditions])
