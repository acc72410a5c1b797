"""Labelled points on a plane, as an immutable value with a compact text form.

The text form is stored in links and setup files, so it never changes. A point is 24 bits, or four characters
of URL-safe base 64: its x and y in 11 bits each, as steps from the axis's lower bound, and its label in 2.
"""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass, field
from itertools import count
from math import ceil, floor, log10
from typing import Any, Self

import numpy as np
import pandas as pd

from core.data.encoding import FloatArray, IntArray
from core.errors import InputError

MAX_POINTS = 2000
MAX_LINK_POINTS = 500
MAX_CLASSES = 4
MAX_STEPS = 2000  # an axis has fewer, so that a coordinate fits in 11 bits
MAX_MAGNITUDE = 1e100  # of an axis's bounds
MIN_RELATIVE_SPAN = 1e-10  # of an axis; below it, float64 could not tell its steps apart

_CODE_PATTERN = re.compile(r"(?:[\w-]{4})*", re.ASCII)


def find_round_step(span: float, max_steps: int) -> float:
    """Return the least of 1, 2 or 5 times a power of ten that covers `span` in under `max_steps` steps."""
    exponents = count(floor(log10(span / max_steps)))
    steps = (float(f"{digit}e{exponent}") for exponent in exponents for digit in (1, 2, 5))
    return next(step for step in steps if round(span / step) < max_steps)


@dataclass(frozen=True)
class Axis:
    """A numeric attribute's `name`, and its range from `low` to `high`."""

    name: str
    low: float = 0.0
    high: float = 10.0

    def __post_init__(self) -> None:
        is_bounded = -MAX_MAGNITUDE < self.low < self.high < MAX_MAGNITUDE
        min_span = max(MIN_RELATIVE_SPAN * abs(self.high), 1 / MAX_MAGNITUDE) if is_bounded else 0
        if not is_bounded or self.high - self.low < min_span:
            raise InputError(f"The range of '{self.name}' is too wide or too narrow to paint on.")

    @classmethod
    def from_values(cls, name: str, values: FloatArray) -> Self:
        """Return an axis with round bounds and a margin around the finite `values`."""
        low, high = float(values.min()), float(values.max())
        margin = (high - low) / 20 or max(abs(low) / 10, 0.5)
        padded = cls(name, low - margin, high + margin)
        step = find_round_step(padded.high - padded.low, 50)
        bounds = floor(padded.low / step) * step, ceil(padded.high / step) * step
        return cls(name, *(float(f"{bound:.15g}") for bound in bounds))

    @property
    def step(self) -> float:
        """The resolution of a coordinate."""
        return find_round_step(self.high - self.low, MAX_STEPS)

    @property
    def step_count(self) -> int:
        return round((self.high - self.low) / self.step)

    def to_steps(self, values: FloatArray) -> IntArray:
        """Return the nearest number of steps from `low` for each of `values`, clipped to the range."""
        return np.rint((values - self.low) / self.step).clip(0, self.step_count).astype(np.int32)

    def to_values(self, steps: IntArray) -> FloatArray:
        """Return the value at each of `steps`, as the float that its decimal numeral parses to."""
        return (self.low + steps * self.step).round(max(-floor(log10(self.step)), 0))

    def list_ticks(self, max_count: int = 6) -> list[float]:
        """Return at most `max_count` round values in the range."""
        step = find_round_step(self.high - self.low, max_count)
        return [index * step for index in range(ceil(self.low / step), floor(self.high / step + 1e-9) + 1)]


@dataclass(frozen=True)
class Plane:
    """The axes `x` and `y`, and the names of the `target` and its `classes`."""

    x: Axis = field(default_factory=lambda: Axis("x"))
    y: Axis = field(default_factory=lambda: Axis("y"))
    target: str = "class"
    classes: tuple[str, ...] = ("A", "B", "C", "D")
    is_private: bool = False  # it derives from an uploaded or edited table, so no link may hold it

    def __post_init__(self) -> None:
        if len({self.x.name, self.y.name, self.target} - {""}) < 3:
            raise InputError("The two axes and the class need three different names.")
        if len(self.classes) != MAX_CLASSES or len(set(self.classes)) != MAX_CLASSES:
            raise InputError(f"A plane needs {MAX_CLASSES} different class names.")


@dataclass(frozen=True)
class Painting:
    """The points on `plane`. `code` is their text form."""

    code: str = ""
    plane: Plane = field(default_factory=Plane)

    def __post_init__(self) -> None:
        if len(self.code) > 4 * MAX_POINTS:
            raise InputError(f"A painting holds at most {MAX_POINTS:,} points. Erase some first.")
        if not _CODE_PATTERN.fullmatch(self.code):
            raise InputError("The painted points are damaged or cut short.")

    @classmethod
    def from_steps(cls, points: Any, plane: Plane) -> Self:
        """Encode `points`, a flat list of each point's x and y in steps and its label. Raises InputError."""
        is_flat = isinstance(points, list) and not len(points) % 3
        limits = (plane.x.step_count, plane.y.step_count, MAX_CLASSES - 1)
        if not is_flat or not all(
            type(value) is int and 0 <= value <= limits[index % 3] for index, value in enumerate(points)
        ):
            raise InputError(f"points must be triples of x, y and label: integers from 0 to {limits}.")
        x, y, labels = np.array(points, np.uint32).reshape(-1, 3).T
        words = (x << 13 | y << 2 | labels).astype(">u4")
        return cls(urlsafe_b64encode(words.view(np.uint8).reshape(-1, 4)[:, 1:].tobytes()).decode(), plane)

    @classmethod
    def from_values(cls, x: FloatArray, y: FloatArray, labels: np.ndarray, plane: Plane) -> Self:
        """Round the points at `x` and `y`, with the class indices `labels`, to the steps of `plane`."""
        points = np.column_stack([plane.x.to_steps(x), plane.y.to_steps(y), labels])
        return cls.from_steps(points.astype(int).ravel().tolist(), plane)

    @property
    def point_count(self) -> int:
        return len(self.code) // 4

    @property
    def class_count(self) -> int:
        """The number of classes that have a point."""
        return len(np.unique(self.to_steps()[:, 2]))

    @property
    def fits_in_link(self) -> bool:
        return self.point_count <= MAX_LINK_POINTS and not self.plane.is_private

    def to_steps(self) -> IntArray:
        """Return [point, (x, y, label)], with x and y in steps."""
        high, middle, low = np.frombuffer(urlsafe_b64decode(self.code), np.uint8).reshape(-1, 3).T.astype(int)
        words = high << 16 | middle << 8 | low
        points = np.column_stack([words >> 13, words >> 2 & 0x7FF, words & 3])
        return points.clip(0, (self.plane.x.step_count, self.plane.y.step_count, 3)).astype(np.int32)

    def to_table(self) -> pd.DataFrame:
        """Return a row for each point. The classes run to the last one in use, so each keeps its colour."""
        (x, y, labels), plane = self.to_steps().T, self.plane
        classes = pd.Index(plane.classes[: labels.max(initial=1) + 1])
        return pd.DataFrame(
            {
                plane.x.name: plane.x.to_values(x),
                plane.y.name: plane.y.to_values(y),
                plane.target: pd.Categorical.from_codes(labels, classes),
            }
        )
