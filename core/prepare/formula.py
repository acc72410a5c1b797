"""A step that computes attributes from a formula."""

import re
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from core.data.encoding import FloatArray, is_numeric
from core.errors import InputError
from core.formatting import truncate
from core.parameters import Settings, make_choice
from core.prepare.base import Step
from core.prepare.context import Context, MissingColumnError
from core.prepare.dataframe_utils import assign_columns, make_unique_name
from core.prepare.expressions import FUNCTIONS, parse_expression, quote_variable
from core.prepare.parameters import Columns, Text, select_default_column

CURRENT_VALUE = "A"
STATISTICS = ("MIN", "MAX", "MEAN", "SD", "COUNT", "SUM", "SUMSQUARED")


def _suggest_expression(context: Context, settings: Settings) -> str:
    if settings["method"] == "replace":
        return "(A-MIN)/(MAX-MIN)"
    return f"{quote_variable(select_default_column(context, 'numeric'))}^2"


class Formula(Step):
    """Adds the column `name`, computed by `expression`, or replaces each of `columns` with its result.

    A column is written as its name, in square brackets unless it is one word, or as a1, a2 and so on. With
    the method "replace", A is the value to replace, and the names in `STATISTICS` describe its training
    column.
    """

    parameters = (
        make_choice(
            "method",
            "Result",
            f"When replacing, A is the old value, and {', '.join(STATISTICS)} describe its attribute.",
            {"add": "A new attribute", "replace": "Replaces each value"},
        ),
        Text(
            name="expression",
            label="Formula",
            help="Write an attribute as [its name], or by position as a1, a2. Operators: + - * / ^ < > = and "
            f"or not. Functions: {', '.join(FUNCTIONS)}. An undefined result is a missing value.",
            suggest=_suggest_expression,
        ),
        Text(
            name="name",
            label="Name",
            help="By default, the formula.",
            active_when={"method": ("add",)},
            suggest=lambda context, settings: make_unique_name(settings["expression"], context.dtypes),
        ),
        Columns(
            help="By default, every numeric attribute but the target.",
            kind="numeric",
            active_when={"method": ("replace",)},
        ),
    )
    reset_by: ClassVar = {"expression": "method"}
    method: str

    @property
    def learns(self) -> bool:
        return self.method == "replace"

    def _learn(self, context: Context) -> None:
        settings = self.settings_
        reserved = (CURRENT_VALUE, *STATISTICS) if self.learns else ()
        variables = parse_expression(settings.expression).variables
        self.sources_ = {name: _find_column(name, context) for name in variables if name not in reserved}
        self.categories_ = {
            name: context.dtypes[name].categories
            for name in self.sources_.values()
            if not is_numeric(context.table[name])
        }
        if self.learns:
            self.statistics_ = {
                name: _compute_statistics(context.table[name].to_numpy(), context.weight_array)
                for name in settings.columns
            }
        else:
            context.check_new_name(settings.name)

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        expression = parse_expression(
            self.settings_.expression
        )  # not stored, so that the step can be pickled
        values = {variable: self._get_numbers(table[name]) for variable, name in self.sources_.items()}
        if not self.learns:
            return assign_columns(table, {self.settings_.name: expression.evaluate(values, len(table))})
        columns = {}
        for name, statistics in self.statistics_.items():
            old = table[name].to_numpy()
            new = expression.evaluate({**values, **statistics, CURRENT_VALUE: old}, len(table))
            columns[name] = np.where(np.isnan(old), np.nan, new)
        return assign_columns(table, columns)

    def _get_numbers(self, values: pd.Series) -> FloatArray:
        """Return numeric `values`, or the index of each nominal one among the training categories."""
        if values.name not in self.categories_:
            return values.to_numpy()
        codes = values.cat.set_categories(self.categories_[str(values.name)]).array.codes
        return np.where(codes < 0, np.nan, codes)

    def working(self) -> pd.DataFrame:
        if self.learns:
            return pd.DataFrame.from_dict(self.statistics_, orient="index")
        return pd.DataFrame({"attribute": {key: name for key, name in self.sources_.items() if key != name}})


def _find_column(variable: str, context: Context) -> str:
    """Return the name of the attribute that `variable` stands for: itself, or the one at its position."""
    name, names = variable, context.names_by_position
    if name not in context.dtypes:
        match = re.fullmatch(r"[aA]([0-9]{1,9})", variable)
        if not match or not 1 <= int(match[1]) <= len(names):
            raise MissingColumnError(
                f"There is no attribute '{truncate(variable)}' at this point. Write its name in square "
                f"brackets, or its position as a1 to a{len(names)}."
            )
        name = names[int(match[1]) - 1]
    if name == context.target:
        raise InputError(f"The formula uses the target '{name}', which is target leakage. Leave it out.")
    return name


def _compute_statistics(numbers: FloatArray, weights: FloatArray | None) -> dict[str, float]:
    is_present = ~np.isnan(numbers)
    numbers, weights = numbers[is_present], (is_present * 1.0 if weights is None else weights)[is_present]
    count, total = weights.sum(), weights @ numbers
    if not count:
        return dict.fromkeys(STATISTICS, np.nan)
    deviation = np.sqrt(weights @ (numbers - total / count) ** 2 / (count - 1)) if count > 1 else np.nan
    values: tuple[Any, ...] = (
        numbers.min(),
        numbers.max(),
        total / count,
        deviation,
        count,
        total,
        weights @ numbers**2,
    )
    return dict(zip(STATISTICS, map(float, values), strict=True))
