"""Misclassification costs, [actual class, predicted class], and Weka's notations for them."""

import re
from dataclasses import dataclass
from math import isqrt
from pathlib import Path
from typing import Any

import numpy as np

from core.data.encoding import FloatArray
from core.errors import InputError
from core.estimator import find_most_probable
from core.formatting import truncate
from core.parameters import MAX_VALUE_LENGTH, Parameter

MAX_COST = 1e15
MAX_COST_CLASSES = 50


class CostMatrix(tuple[tuple[float, ...], ...]):
    """A square matrix with the classes in declared order. If it is empty, every error costs 1."""

    def to_array(self, class_count: int) -> FloatArray:
        """Return the costs for `class_count` classes. Raises InputError if the matrix has another size."""
        if not self:
            return 1 - np.eye(class_count)
        if len(self) != class_count:
            raise InputError(
                f"The cost matrix is {len(self)} × {len(self)}, but there are {class_count} classes. "
                "Give it a row and a column for each class."
            )
        return np.array(self)

    def to_text(self) -> str:
        """Return the rows as lines, in Weka's layout."""
        cells = [[f"{cost:.10g}" for cost in costs] for costs in self]
        width = max((len(cell) for line in cells for cell in line), default=0)
        return "".join("".join(f" {cell:>{width}}" for cell in line) + "\n" for line in cells)

    def __format__(self, _: str) -> str:
        """Return Weka's one-line notation, such as "[0 1; 5 0]"."""
        lines = (" ".join(repr(cost).removesuffix(".0") for cost in costs) for costs in self)
        return f"[{'; '.join(lines)}]" if self else "equal"


@dataclass(frozen=True, kw_only=True)
class CostMatrixParameter(Parameter):
    """A CostMatrix, given as nested lists, an array, or text such as "[0 1; 5 0]"."""

    def validate(self, value: Any) -> CostMatrix:
        rows = () if value is None else value
        if isinstance(value, str):
            rows = [line.replace(",", " ").split() for line in value.strip("[] ;").split(";") if line]
        try:
            costs = np.array(rows, float)
        except TypeError, ValueError, OverflowError:
            costs = np.array(np.nan)
        if costs.shape == (0,):
            return CostMatrix()
        is_square = costs.ndim == 2 and costs.shape[0] == costs.shape[1] <= MAX_COST_CLASSES
        if not (is_square and (np.abs(costs) <= MAX_COST).all()):
            raise self.make_error(
                value, f"a square matrix of numbers, such as [0 1; 5 0], for up to {MAX_COST_CLASSES} classes"
            )
        return CostMatrix(map(tuple, costs.tolist()))

    def parse_flag(self, tokens: list[str]) -> tuple[CostMatrix, int] | None:
        if tokens[0] != self.flag:
            return None
        if len(tokens) < 2:
            raise InputError(f'{self.flag} needs a matrix after it, as in {self.flag} "[0 1; 5 0]".')
        return self.validate(tokens[1]), 2

    def format_flag(self, value: Any) -> list[str]:
        return [self.flag, format(value)]


COSTS = CostMatrixParameter(
    name="costs",
    label="Cost matrix",
    help="The cost of each prediction (column) for an instance of each actual class (row).",
    default=CostMatrix(),
    flag="-cost-matrix",
    is_primary=True,
)


def find_least_costly(proba: FloatArray, costs: FloatArray) -> np.ndarray:
    """Return the class with the minimum expected cost for each row of `proba`. The first class wins a tie."""
    return find_most_probable(-(proba @ costs) / (np.abs(costs).max() or 1))


def read_cost_file(path: Path) -> CostMatrix:
    """Read Weka's cost file: the numbers of rows and of columns, then the costs. "%" starts a comment."""
    name = truncate(str(path), MAX_VALUE_LENGTH)
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            numbers = re.sub("%.*", "", file.read(1 << 20)).split()
    except OSError as error:
        raise InputError(f"Cannot open {name}: {error.strerror}. Check the path.") from None
    size = isqrt(max(len(numbers) - 2, 0))
    if numbers[:2] != [str(size)] * 2 or len(numbers) != 2 + size**2:
        raise InputError(f"{name} is not a cost file. Write the numbers of rows and columns, then the costs.")
    return COSTS.validate([numbers[start : start + size] for start in range(2, len(numbers), size or 1)])
