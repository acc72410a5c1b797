"""Conversions between nominal and numeric attributes."""

from typing import Any

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE
from core.memory import FLOAT_BYTES, check_memory
from core.parameters import Settings, Switch, make_choice
from core.prepare.base import Step
from core.prepare.context import Context
from core.prepare.dataframe_utils import (
    assign_columns,
    make_unique_name,
    replace_columns,
    to_text_categories,
)
from core.prepare.parameters import Columns
from core.progress import iterate_cancellably

MAX_CODE_VALUES = 10  # a numeric attribute with more distinct values is not converted by default
_TRUTH_VALUES = pd.CategoricalDtype(["f", "t"])


class NominalToBinary(Step):
    """Replaces each of the nominal `columns` with 0/1 indicators, or with f/t ones if `is_nominal`.

    The method "indicators" makes one for each value, but only one for two values unless `is_complete`. With a
    numeric target, "ordered" sorts the k values by their mean target and makes k - 1 cumulative indicators.
    """

    parameters = (
        make_choice(
            "method",
            "Method",
            "Ordering by the mean target is supervised. With a nominal class, the two are the same.",
            {"indicators": "One indicator for each value", "ordered": "Ordered by mean target"},
        ),
        Columns(help="By default, every nominal attribute but the target.", kind="nominal"),
        Switch(
            name="is_complete",
            label="Two for two values",
            help="Otherwise an attribute with two values gets one indicator. Weka: -A.",
            default=False,
        ),
        Switch(
            name="is_nominal",
            label="Nominal indicators",
            help="The values are f and t, not 0 and 1. Weka: -N.",
            default=False,
        ),
    )
    method: str

    @property
    def learns(self) -> bool:
        return self.method == "ordered"

    @property
    def uses_class(self) -> bool:
        return self.learns

    @property
    def chooses_columns(self) -> bool:  # type: ignore[override]
        return self.learns

    def _learn(self, context: Context) -> None:
        settings, taken = self.settings_, set(context.dtypes)
        value_count = sum(len(context.dtypes[name].categories) for name in settings.columns)
        check_memory(
            FLOAT_BYTES * value_count * (len(context.table) + 1_000),  # a column has a fixed cost too
            f"A table of {value_count:,} indicators",
            "Leave out the attributes with the most values, or merge their values.",
        )
        self.is_cumulative_ = self.learns and context.target is not None and not context.has_classes
        self.categories_: dict[str, pd.Index] = {}
        self.ranks_: dict[str, dict[str, int]] = {}  # by column and indicator, an index into its categories
        for name in settings.columns:
            categories = context.dtypes[name].categories
            if self.is_cumulative_:
                means = context.y.groupby(context.table[name], observed=False).mean()
                categories = categories[np.argsort(means.fillna(context.y.mean()).to_numpy(), kind="stable")]
            is_single = len(categories) <= 2 and not settings.is_complete
            if len(categories) == 0 or (is_single and settings.is_nominal):
                continue
            texts, self.categories_[name], self.ranks_[name] = list(map(str, categories)), categories, {}
            for rank in range(min(self.is_cumulative_ or is_single, len(texts) - 1), len(texts)):
                label = ",".join(texts[rank:]) if self.is_cumulative_ else texts[rank]
                taken.add(new_name := make_unique_name(f"{name}={label}", taken))
                self.ranks_[name][new_name] = rank
        self.replacements_ = {name: list(ranks) for name, ranks in self.ranks_.items()}

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        columns = {}
        for name, ranks in iterate_cancellably(self.ranks_.items()):
            values = table[name].array
            lookup = np.append(self.categories_[name].get_indexer(values.categories), MISSING_CODE)
            codes, is_missing = lookup[values.codes], values.codes == MISSING_CODE
            columns[name] = {
                new_name: self._encode(codes >= rank if self.is_cumulative_ else codes == rank, is_missing)
                for new_name, rank in ranks.items()
            }
        return replace_columns(table, columns)

    def _encode(self, is_true: np.ndarray, is_missing: np.ndarray) -> Any:
        if not self.settings_.is_nominal:
            return np.where(is_missing, np.nan, is_true)
        codes = np.where(is_missing, MISSING_CODE, is_true)
        return pd.Categorical.from_codes(codes, dtype=_TRUTH_VALUES, validate=False)

    def working(self) -> pd.DataFrame:
        sources = {new_name: name for name, ranks in self.ranks_.items() for new_name in ranks}
        return pd.DataFrame({"from attribute": sources})


def _suggest_code_columns(context: Context, settings: Settings) -> tuple[str, ...]:
    names = context.columns("numeric")
    return tuple(name for name in names if context.table[name].nunique() <= MAX_CODE_VALUES)


class NumericToNominal(Step):
    """Makes each distinct number of `columns` a nominal value."""

    parameters = (
        Columns(
            help=f"By default, the numeric attributes with at most {MAX_CODE_VALUES} distinct values.",
            kind="numeric",
            with_target=True,
            suggest=_suggest_code_columns,
        ),
    )

    def rewrites(self, column: str | None) -> bool:
        return column in self.settings_.columns

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        names = iterate_cancellably([name for name in self.settings_.columns if name in table])
        return assign_columns(table, {name: to_text_categories(table[name]) for name in names})
