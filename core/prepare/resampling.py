"""Steps that resample or reweight the training instances. Test instances pass through unchanged."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.encoding import MISSING_CODE
from core.errors import InputError
from core.memory import FLOAT_BYTES, check_memory
from core.parameters import WEKA_SEED, Number, Switch, make_choice
from core.prepare.base import TrainingStep
from core.prepare.context import Context
from core.prepare.random_draws import draw_integers

MAX_RESAMPLED_ROWS = 5_000_000


class ResamplingStep(TrainingStep, ABC):
    """A step whose output rows are copies of its input rows, in any number and order."""

    @abstractmethod
    def _select_positions(self, context: Context) -> np.ndarray:
        """Return, for each output row, the position in `context` of the row that it derives from."""

    def _modify_copies(self, copies: Context) -> Context:
        """Return `copies`, the rows at the selected positions, with any changes to values or weights."""
        return copies

    def _transform_training(self, context: Context) -> Context:
        output = self._modify_copies(context.take_rows(self._select_positions(context)))
        self.counts_ = pd.DataFrame({"before": _sum_weights(context), "after": _sum_weights(output)})
        return output

    def working(self) -> pd.DataFrame:
        return self.counts_


def _sum_weights(context: Context) -> pd.Series:
    """Return the total weight of each class of `context`, or of all rows if it has no classes."""
    if not context.has_classes:
        return pd.Series({"instances": len(context.table)})
    target = context.classes()
    totals = np.bincount(target.labels + 1, context.weight_array, len(target.classes) + 1)[1:]
    return pd.Series(totals, list(map(str, target.classes)))


def list_class_positions(context: Context) -> list[np.ndarray]:
    """Return the row positions of each class of `context` that has rows, in declared order."""
    labels = context.classes().labels
    order = np.argsort(labels, kind="stable")
    order = order[labels[order] != MISSING_CODE]
    if not len(order):
        raise InputError("No instance has a class. Choose another target.")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def check_output_size(row_count: float, context: Context) -> None:
    """Raise InputError if `row_count` rows with the columns of `context` exceed the limits."""
    if row_count > MAX_RESAMPLED_ROWS:
        raise InputError(
            f"It would make {row_count:,.0f} instances; the limit is {MAX_RESAMPLED_ROWS:,}. "
            "Lower the percentage."
        )
    byte_count = FLOAT_BYTES * row_count * context.table.shape[1]
    check_memory(byte_count, f"A table of {row_count:,.0f} rows", "Lower the percentage.")


def _draw_samples(
    groups: list[np.ndarray], sizes: list[int], seed: int, has_replacement: bool, is_inverted: bool = False
) -> np.ndarray:
    """Return `sizes[i]` elements of each `groups[i]`, or the other elements if `is_inverted`."""
    bounds = [
        np.full(size, len(group)) if has_replacement else len(group) - np.arange(min(size, len(group)))
        for group, size in zip(groups, sizes, strict=True)
    ]
    draws = np.split(draw_integers(np.concatenate(bounds), seed), np.cumsum(list(map(len, bounds)))[:-1])
    samples = []
    for group, indices in zip(groups, draws, strict=True):
        if has_replacement:
            samples.append(group[indices])
            continue
        pool, end = group.tolist(), len(group)
        for index in indices.tolist():  # a partial Fisher-Yates shuffle moves the sample to the end
            end -= 1
            pool[index], pool[end] = pool[end], pool[index]
        samples.append(np.array(pool[:end] if is_inverted else pool[end:], dtype=np.intp))
    return np.concatenate(samples)


class Resample(ResamplingStep):
    """Draws a sample of `percent` of the training rows, with replacement if `has_replacement`.

    The method "by_class" samples each class, and `bias` moves the class distribution towards uniform.
    """

    parameters = (
        make_choice(
            "method",
            "Method",
            "Sampling by class sets the number of instances of each class.",
            {"plain": "Simple random", "by_class": "By class"},
        ),
        Number(
            name="percent",
            label="Sample size (%)",
            help="As a percentage of the training instances. Weka: sampleSizePercent (-Z).",
            default=100,
            low=0.001,
            high=10_000,
        ),
        Number(
            name="bias",
            label="Bias to uniform",
            help="0 keeps the class distribution, and 1 makes the classes equal in size. Weka: -B.",
            default=0,
            low=0,
            high=1,
            slider_values=(0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
            active_when={"method": ("by_class",)},
        ),
        Switch(
            name="has_replacement",
            label="With replacement",
            help="An instance can be drawn more than once.",
            default=True,
        ),
        Switch(
            name="is_inverted",
            label="Keep the rest",
            help="Keeps the instances that were not drawn. Weka: invertSelection (-V).",
            default=False,
            active_when={"has_replacement": (False,)},
        ),
        WEKA_SEED,
    )
    method: str

    @property
    def uses_class(self) -> bool:
        return self.method == "by_class"

    def _select_positions(self, context: Context) -> np.ndarray:
        settings, row_count = self.settings_, len(context.table)
        if settings.has_replacement:
            check_output_size(row_count * settings.percent / 100, context)
        if self.uses_class:
            groups = list_class_positions(context)
            uniform_size = settings.bias * row_count / len(groups)
            sizes = [
                int(settings.percent / 100 * ((1 - settings.bias) * len(group) + uniform_size))
                for group in groups
            ]
        else:
            groups, sizes = [np.arange(row_count)], [int(row_count * settings.percent / 100)]
        return _draw_samples(groups, sizes, settings.seed, settings.has_replacement, settings.is_inverted)


class Undersample(ResamplingStep):
    """Drops random training rows until no class is over `spread` times the rarest, or over `max_count`."""

    parameters = (
        Number(
            name="spread",
            label="Maximum ratio",
            help="Of any class to the rarest. 1 makes the classes equal in size, and 0 is no limit. "
            "Weka: distributionSpread (-M).",
            default=1,
            low=0,
            high=1e6,
        ),
        Number(
            name="max_count",
            label="Maximum per class",
            help="0 is no limit. Weka: maxCount (-X).",
            default=0,
            low=0,
            high=1e9,
            is_integer=True,
        ),
        Switch(
            name="keeps_class_weights",
            label="Adjust weights",
            help="The retained instances get weights that keep each class's total. Weka: -W.",
            default=False,
        ),
        WEKA_SEED,
    )

    @property
    def uses_class(self) -> bool:
        return True

    def _select_positions(self, context: Context) -> np.ndarray:
        settings, groups = self.settings_, list_class_positions(context)
        if 0 < settings.spread < 1:
            raise InputError(f"The maximum ratio is {settings.spread:g}. Use 1 or more, or 0 for no limit.")
        limit = min(min(map(len, groups)) * settings.spread or np.inf, settings.max_count or np.inf)
        sizes = [int(min(len(group), limit)) for group in groups]
        self.weight_factors_ = np.repeat(np.divide(list(map(len, groups)), sizes), sizes)
        return _draw_samples(groups, sizes, settings.seed, has_replacement=False)

    def _modify_copies(self, copies: Context) -> Context:
        return _scale_weights(copies, self.weight_factors_) if self.settings_.keeps_class_weights else copies


class BalanceClasses(ResamplingStep):
    """Reweights the training rows so that all classes have the same total weight. The sum is unchanged."""

    @property
    def uses_class(self) -> bool:
        return True

    def _select_positions(self, context: Context) -> np.ndarray:
        return np.arange(len(context.table))

    def _modify_copies(self, copies: Context) -> Context:
        totals = _sum_weights(copies).to_numpy()
        labels, class_total = copies.classes().labels, totals.sum() / max(np.count_nonzero(totals), 1)
        factors = class_total / np.where(totals > 0, totals, np.inf)
        return _scale_weights(copies, np.append(factors, 1.0)[labels])


def _scale_weights(context: Context, factors: np.ndarray) -> Context:
    weights = factors if context.weights is None else factors * context.weights.to_numpy()
    return replace(context, weights=pd.Series(weights, context.table.index))
