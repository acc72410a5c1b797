"""Steps whose nominal values the user defines: bins at custom cut points, and merged values."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from core.data.encoding import is_numeric
from core.errors import InputError
from core.parameters import Settings, make_choice
from core.prepare.base import Step
from core.prepare.binning import assign_bins, make_bin_labels
from core.prepare.context import Context
from core.prepare.dataframe_utils import (
    assign_columns,
    build_nominal_column,
    make_unique_name,
    to_text_categories,
)
from core.prepare.parameters import CategoryNames, Column, Numbers, Texts

RARE_FRACTION = 0.05
ORDER = make_choice(
    "order",
    "Order of values",
    "The order shows in trees and tables, and settles ties.",
    {"kept": "As listed", "first_seen": "As they first appear", "alphabetical": "Alphabetical"},
)


class _NominalStep(Step, ABC):
    """Rewrites one column as nominal values in a selected order. Blank settings are learned at fit time."""

    @abstractmethod
    def _to_nominal(self, values: pd.Series) -> pd.Series:
        """Return `values` as a nominal column."""

    @property
    def learns_categories(self) -> bool:
        return self.learns

    def _learn(self, context: Context) -> None:
        values = self._to_nominal(context.table[self.settings_.column])
        self.categories_ = values.cat.categories.tolist()
        if self.settings_.order == "first_seen":
            self.categories_ = list(dict.fromkeys([*values.dropna().unique(), *self.categories_]))
        elif self.settings_.order == "alphabetical":
            self.categories_.sort(key=str.casefold)

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        name = self.settings_.column
        return assign_columns(
            table, {name: self._to_nominal(table[name]).cat.set_categories(self.categories_)}
        )


def _suggest_cuts(context: Context, settings: Settings) -> tuple[float] | None:
    """Suggest one cut point: the median, to three significant digits."""
    values = context.column(settings["column"])
    return (float(f"{np.nan_to_num(values.median()):.3g}"),) if is_numeric(values) else None


class OwnCuts(_NominalStep):
    """Discretises `column` at the cut points `cuts`, and names the bins `labels`.

    `method` says which bin gets a value that equals a cut point. With "mixed", it is the upper bin for the
    cut points in `going_up`. `order` orders the labels. Blank `cuts` are learned: the median.
    """

    parameters = (
        Column(
            name="column",
            label="Attribute",
            help="The numeric attribute to discretise.",
            kind="numeric",
            with_target=True,
        ),
        Numbers(
            name="cuts",
            label="Cut points",
            help="Where one bin ends and the next begins.",
            suggest=_suggest_cuts,
        ),
        Texts(name="labels", label="Labels", help="One for each bin, lowest first. By default, its range."),
        make_choice(
            "method",
            "A value on a cut point goes",
            "With a cut at 15, whether 15 itself is in the lower bin or the upper.",
            {
                "below": "To the lower bin",
                "above": "To the upper bin",
                "mixed": "Either way, for each cut point",
            },
        ),
        Numbers(
            name="going_up",
            label="Cut points that go above",
            help="The others go to the lower bin.",
            active_when={"method": ("mixed",)},
        ),
        ORDER,
    )
    reset_by: ClassVar = dict.fromkeys(("cuts", "labels", "going_up"), "column")

    @property
    def learns(self) -> bool:
        values = self.get_params()
        return not values["cuts"] and not (values["method"] == "mixed" and values["going_up"])

    def copy_for_fold(self) -> Self:
        """Each fold learns its own median but keeps these labels, to which later steps may refer."""
        return super().copy_for_fold().set_params(column=self.settings_.column, labels=tuple(self.labels_))

    def _learn(self, context: Context) -> None:
        settings = self.settings_
        self.going_up_ = {"below": (), "above": settings.cuts, "mixed": settings.going_up}[settings.method]
        if unmatched_cuts := [cut for cut in self.going_up_ if cut not in settings.cuts]:
            raise InputError(
                f"{unmatched_cuts[0]:g} is not a cut point. Add it to them, or take it off those that "
                f"go above."
            )
        self.ranges_ = make_bin_labels(settings.cuts, self.going_up_, digits=15)
        self.labels_ = settings.labels or self.ranges_
        if len(self.labels_) != len(self.ranges_):
            raise InputError(
                f"The cut points make {len(self.ranges_)} bins, and the labels name {len(self.labels_)}. "
                "Give one label more than there are cut points."
            )
        super()._learn(context)

    def _to_nominal(self, values: pd.Series) -> pd.Series:
        codes = assign_bins(values.to_numpy(), self.settings_.cuts, self.going_up_)
        return build_nominal_column(codes, self.labels_, values.index)

    def get_cut_points(self, column: str) -> tuple[float, ...]:
        return self.settings_.cuts

    def working(self) -> pd.DataFrame:
        return pd.DataFrame({"label": self.labels_}, index=pd.Index(self.ranges_, name="range"))


def _suggest_column(context: Context, settings: Settings) -> str | None:
    """Suggest the first nominal attribute that has rare values, or else the first nominal one."""
    nominal = context.columns("nominal")
    with_rare_values = (name for name in nominal if find_rare_categories(context.table[name]))
    return next(with_rare_values, nominal[0] if nominal else None)


def _suggest_names(context: Context, settings: Settings) -> tuple[tuple[str, str], ...] | None:
    """Suggest merging the rare values of a nominal attribute into one named "other"."""
    if settings["column"] not in context.columns("nominal"):
        return None
    values = context.table[settings["column"]]
    merged_name = make_unique_name("other", values.cat.categories)
    return tuple((rare, merged_name) for rare in find_rare_categories(values))


class GroupCategories(_NominalStep):
    """Renames or merges the values of `column` by the pairs in `names`, and orders them by `order`.

    In a numeric column, each distinct number becomes a nominal value. Blank `names` merge the rare values.
    """

    parameters = (
        Column(
            name="column",
            label="Attribute",
            help="A numeric one becomes nominal.",
            with_target=True,
            suggest=_suggest_column,
        ),
        CategoryNames(
            name="names",
            label="New names",
            help="Values given the same name are merged. By default, rare ones become 'other'.",
            suggest=_suggest_names,
        ),
        ORDER,
    )
    reset_by: ClassVar = {"names": "column"}

    @property
    def learns(self) -> bool:
        """Only a nominal column has its rare values merged, and its type is known only after a fit."""
        is_nominal_input = (
            not hasattr(self, "inputs_") or self.inputs_.get(self.settings_.column) == "category"
        )
        return not self.get_params()["names"] and is_nominal_input

    def _to_nominal(self, values: pd.Series) -> pd.Series:
        text, names = to_text_categories(values), dict(self.settings_.names)
        new_names = [names.get(old, old) for old in text.cat.categories.tolist()]
        return build_nominal_column(text.cat.codes.to_numpy(), new_names, text.index)


def find_rare_categories(values: pd.Series) -> list[str]:
    """Return the rare categories of `values`, if there are at least two and at least one frequent one."""
    fractions = to_text_categories(values).value_counts(normalize=True, sort=False)
    rare = fractions.index[fractions < RARE_FRACTION].tolist()
    return rare if 1 < len(rare) < len(fractions) else []
