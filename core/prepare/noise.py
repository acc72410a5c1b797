"""Random changes to the values of one attribute, or to the classes, of the training instances."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE, is_numeric
from core.parameters import SEED, Number, Switch
from core.prepare.base import TrainingStep
from core.prepare.context import Context
from core.prepare.dataframe_utils import assign_columns
from core.prepare.parameters import Column


class AddNoise(TrainingStep):
    """Changes `column` in a random `percent` of the training rows.

    A nominal value or a class becomes one of the others. A number gets normal noise with the column's
    standard deviation. If `includes_missing`, missing counts as a nominal value.
    """

    parameters = (
        Column(
            name="column",
            label="Attribute",
            help="By default, the target. Weka: attributeIndex (-C).",
            with_target=True,
            suggest=lambda context, _: context.target,
        ),
        Number(
            name="percent",
            label="Values changed (%)",
            help="Weka: percent (-P).",
            default=10,
            low=0,
            high=100,
            slider_values=(0, 1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 75, 100),
        ),
        Switch(
            name="includes_missing",
            label="Missing is a value",
            help="A nominal value can become missing, and a missing one can get a value. Weka: -M.",
            default=False,
        ),
        SEED,
    )

    @property
    def uses_class(self) -> bool:
        return True  # so that a later step cannot change the target before the split

    def _transform_training(self, context: Context) -> Context:
        settings, rng = self.settings_, np.random.default_rng(self.settings_.seed)
        values = context.table[settings.column]
        is_nominal = not is_numeric(values) or (settings.column == context.target and context.has_classes)
        includes_missing = is_nominal and settings.includes_missing
        eligible = np.flatnonzero(values.notna().to_numpy() | includes_missing)
        rows = rng.choice(eligible, int(len(eligible) * settings.percent / 100), replace=False)
        if is_nominal:
            categorical = pd.Categorical(values)
            codes, lowest = categorical.codes.astype(np.intp), MISSING_CODE if includes_missing else 0
            value_count = len(categorical.categories) - lowest
            rows = rows if value_count > 1 else rows[:0]
            offsets = rng.integers(1, max(value_count, 2), len(rows))
            codes[rows] = (codes[rows] - lowest + offsets) % max(value_count, 1) + lowest
            noisy = pd.Categorical.from_codes(codes, dtype=categorical.dtype).astype(values.dtype)
        else:
            noisy = values.to_numpy(copy=True)
            noisy[rows] += rng.normal(0, np.nan_to_num(values.std()), len(rows))
        self.counts_ = {"values": len(eligible), "changed": len(rows)}
        return replace(context, table=assign_columns(context.table, {settings.column: noisy}))

    def working(self) -> pd.DataFrame:
        return pd.DataFrame(self.counts_, index=[self.settings_.column])
