"""Normalisation and unit conversion of numeric columns."""

import numpy as np
import pandas as pd

from core.data.encoding import FloatArray
from core.errors import InputError
from core.parameters import make_choice
from core.prepare.base import LearnedStep, Step
from core.prepare.context import Context
from core.prepare.dataframe_utils import (
    assign_columns,
    assign_numeric_matrix,
    get_numeric_matrix,
    mask_non_finite,
)
from core.prepare.discretise import NUMERIC_COLUMNS
from core.prepare.parameters import Amount, Column

# value: (label, factor, offset)
UNITS = {
    "thousands": ("Units to thousands", 0.001, 0.0),
    "in_cm": ("Inches to centimetres", 2.54, 0.0),
    "cm_in": ("Centimetres to inches", 1 / 2.54, 0.0),
    "ft_m": ("Feet to metres", 0.3048, 0.0),
    "m_ft": ("Metres to feet", 1 / 0.3048, 0.0),
    "mi_km": ("Miles to kilometres", 1.609344, 0.0),
    "km_mi": ("Kilometres to miles", 1 / 1.609344, 0.0),
    "lb_kg": ("Pounds to kilograms", 0.45359237, 0.0),
    "kg_lb": ("Kilograms to pounds", 1 / 0.45359237, 0.0),
    "f_c": ("Fahrenheit to Celsius", 5 / 9, -160 / 9),
    "c_f": ("Celsius to Fahrenheit", 1.8, 32.0),
}


def compute_extremes(numbers: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the minimum and maximum of each column of `numbers`. An all-missing column has 0 for both."""
    low, high = np.fmin.reduce(numbers, initial=np.nan), np.fmax.reduce(numbers, initial=np.nan)
    return np.nan_to_num(low), np.nan_to_num(high)


class Standardiser:
    """Z-scores fitted on `numbers` and `weights`. As in Weka, the variance divides by n - 1, not n."""

    def __init__(self, numbers: FloatArray, weights: FloatArray | None = None) -> None:
        is_present = ~np.isnan(numbers)

        def sum_present(values: np.ndarray) -> FloatArray:
            return (values if weights is None else values * weights[:, np.newaxis]).sum(
                axis=0, where=is_present
            )

        counts = sum_present(is_present)
        self.mean = sum_present(numbers) / np.where(counts > 0, counts, 1)
        variance = sum_present((numbers - self.mean) ** 2) / np.maximum(counts - 1, 1)
        # Rounding gives a constant column a tiny variance.
        self.varies = np.less(*compute_extremes(numbers if weights is None else numbers[weights > 0]))
        self.deviation = np.where(self.varies, np.sqrt(variance), 1.0)

    def standardise(self, numbers: FloatArray) -> FloatArray:
        """Return the z-scores of `numbers`. A missing value counts as the mean."""
        scores = numbers - self.mean
        scores /= self.deviation
        scores[np.isnan(numbers)] = 0
        return scores


class Normalise(LearnedStep):
    """Rescales the numeric `columns` by `method`. Min-max maps the training range to [`low`, `high`]."""

    parameters = (
        make_choice(
            "method",
            "Method",
            "How the new scale is set. A test value may fall outside the training range.",
            {"min_max": "Min-max", "z_score": "Z-score", "decimal": "Decimal scaling", "centre": "Centre"},
        ),
        NUMERIC_COLUMNS,
        Amount(
            name="low",
            label="New minimum",
            help="What the smallest value becomes.",
            default=0.0,
            active_when={"method": ("min_max",)},
        ),
        Amount(
            name="high",
            label="New maximum",
            help="What the largest value becomes.",
            default=1.0,
            active_when={"method": ("min_max",)},
        ),
    )

    def _learn(self, context: Context) -> None:
        settings = self.settings_
        numbers = get_numeric_matrix(context.table, settings.columns)
        self.low_, self.width_ = 0.0, 1.0
        if settings.method == "min_max":
            if settings.low >= settings.high:
                raise InputError("The new minimum is not below the new maximum. Change one of them.")
            self.low_, self.width_ = settings.low, settings.high - settings.low
            lowest, highest = compute_extremes(numbers)
            self.shift_, self.divisor_ = lowest, np.where(highest > lowest, highest - lowest, 1.0)
        elif settings.method in ("z_score", "centre"):
            standardiser = Standardiser(numbers, context.weight_array)
            self.shift_, self.divisor_ = standardiser.mean, standardiser.deviation
            if settings.method == "centre":
                self.divisor_ = np.ones(len(self.shift_))
        else:
            digits = np.floor(np.log10(np.abs(compute_extremes(numbers)).max(axis=0).clip(min=0.1))) + 1
            self.shift_, self.divisor_ = np.zeros(len(digits)), 10.0**digits

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        names = self.settings_.columns
        scaled = get_numeric_matrix(table, names) - self.shift_
        scaled /= self.divisor_
        return assign_numeric_matrix(table, names, scaled * self.width_ + self.low_)

    def working(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"subtract": self.shift_, "divide by": self.divisor_}, list(self.settings_.columns)
        )


class ConvertUnits(Step):
    """Applies the unit conversion `method` to `column`. The method "own" uses `factor` and `offset`."""

    parameters = (
        Column(
            name="column",
            label="Attribute",
            help="The numeric attribute to convert.",
            kind="numeric",
            with_target=True,
        ),
        make_choice(
            "method",
            "Conversion",
            "A standard conversion, or a custom factor, such as an exchange rate.",
            {value: label for value, (label, _, _) in UNITS.items()} | {"own": "Custom factor"},
        ),
        Amount(
            name="factor",
            label="Multiply by",
            help="New units in one old unit.",
            default=1.0,
            active_when={"method": ("own",)},
        ),
        Amount(
            name="offset",
            label="Then add",
            help="For scales whose zeros differ.",
            default=0.0,
            active_when={"method": ("own",)},
        ),
    )

    def _learn(self, context: Context) -> None:
        settings = self.settings_
        _, factor, offset = UNITS.get(settings.method, ("", settings.factor, settings.offset))
        self.factor_: float = factor
        self.offset_: float = offset

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        name = self.settings_.column
        return assign_columns(table, {name: mask_non_finite(table[name] * self.factor_ + self.offset_)})

    def working(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"multiply by": self.factor_, "then add": self.offset_}, index=[self.settings_.column]
        )
