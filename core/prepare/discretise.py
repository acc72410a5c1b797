"""Discretisation at cut points learned from the training set."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from core.parameters import Number, Switch, make_choice
from core.prepare.base import LearnedStep
from core.prepare.binning import (
    assign_bins,
    find_cluster_cuts,
    find_equal_frequency_cuts,
    find_equal_width_cuts,
    find_sequential_frequency_cuts,
    make_bin_labels,
    make_interval_labels,
)
from core.prepare.context import Context
from core.prepare.dataframe_utils import get_numeric_matrix, make_unique_name, replace_columns
from core.prepare.mdl import find_mdl_cuts
from core.prepare.parameters import Columns
from core.progress import iterate_cancellably

CUT_FINDERS = {
    "width": find_equal_width_cuts,
    "frequency": find_equal_frequency_cuts,
    "sequential": find_sequential_frequency_cuts,
    "clusters": find_cluster_cuts,
}
LABEL_MAKERS: dict[str, Callable[[np.ndarray], list[str]]] = {
    "words": make_bin_labels,
    "intervals": make_interval_labels,
    "numbers": lambda cuts: [f"'B{index + 1}of{len(cuts) + 1}'" for index in range(len(cuts) + 1)],
}
NUMERIC_COLUMNS = Columns(help="By default, every numeric attribute but the target.", kind="numeric")
BINS = Number(
    name="bins",
    label="Bins",
    help="An attribute with few distinct values may get fewer.",
    default=4,
    low=2,
    high=100,
    is_integer=True,
    slider_values=(2, 3, 4, 5, 6, 8, 10, 15, 20, 50, 100),
)


class Discretise(LearnedStep):
    """Replaces the numeric `columns` with at most `bins` bins each, at cut points found by `method`.

    The method "mdl" is supervised, and chooses the number of bins itself.
    """

    parameters = (
        make_choice(
            "method",
            "Method",
            "Where the cut points go. MDL is supervised: it uses the class, and chooses the number of "
            "bins itself.",
            {
                "width": "Equal width",
                "frequency": "Equal frequency",
                "sequential": "Equal frequency, as in Weka",
                "clusters": "k-means clustering",
                "mdl": "Entropy (MDL, supervised)",
            },
        ),
        NUMERIC_COLUMNS,
        replace(BINS, active_when={"method": tuple(CUT_FINDERS)}),
        make_choice(
            "label_style",
            "Labels",
            "How the bins are named.",
            {"words": "over 1, up to 2", "intervals": "(1-2], as in Weka", "numbers": "B2of4"},
        ),
        Switch(
            name="is_binary",
            label="Binary attributes",
            help="One for each cut point, so that the order of the bins is kept. Weka: makeBinary (-D).",
            default=False,
        ),
    )
    method: str

    @property
    def uses_class(self) -> bool:
        return self.method == "mdl"

    @property
    def chooses_columns(self) -> bool:  # type: ignore[override]
        return bool(self.get_params()["is_binary"])

    def _learn(self, context: Context) -> None:
        names = self.settings_.columns
        columns = iterate_cancellably(get_numeric_matrix(context.table, names).T)
        if self.uses_class:
            labels = context.classes().labels
            cuts = [find_mdl_cuts(numbers, labels, weights=context.weight_array) for numbers in columns]
        else:
            find_cuts, bins = CUT_FINDERS[self.method], self.settings_.bins
            cuts = [find_cuts(numbers[~np.isnan(numbers)], bins) for numbers in columns]
        self.cuts_ = dict(zip(names, cuts, strict=True))
        self.outputs_ = {name: self._plan_outputs(name, context) for name in names}
        self.replacements_ = {name: list(outputs) for name, outputs in self.outputs_.items()}

    def _plan_outputs(self, name: str, context: Context) -> dict[str, tuple[np.ndarray, pd.CategoricalDtype]]:
        """Return the cut points and the dtype of each column that replaces the column `name`."""
        cuts, make_labels = np.asarray(self.cuts_[name]), LABEL_MAKERS[self.settings_.label_style]
        cuts_by_name = {name: cuts}
        if self.settings_.is_binary and len(cuts):
            cuts_by_name = {
                make_unique_name(f"{name}_{index + 1}", context.dtypes): cuts[index : index + 1]
                for index in range(len(cuts))
            }
        return {key: (part, pd.CategoricalDtype(make_labels(part))) for key, part in cuts_by_name.items()}

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        names, binned = self.settings_.columns, {}
        for name, numbers in zip(iterate_cancellably(names), get_numeric_matrix(table, names).T, strict=True):
            binned[name] = {
                new_name: pd.Categorical.from_codes(assign_bins(numbers, cuts), dtype=dtype, validate=False)
                for new_name, (cuts, dtype) in self.outputs_[name].items()
            }
        return replace_columns(table, binned)

    def get_cut_points(self, column: str) -> list[float]:
        return list(self.cuts_.get(column, ()))

    def working(self) -> pd.DataFrame:
        cuts = pd.DataFrame(
            [dict(enumerate(column_cuts)) for column_cuts in self.cuts_.values()], index=list(self.cuts_)
        )
        return cuts.rename(columns=lambda index: f"cut point {index + 1}")
