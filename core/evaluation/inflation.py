"""Whether duplicate rows inflate a score, and therefore which splits the reported result uses."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.diagnostics import Diagnostic
from core.evaluation.metrics import NumericScores
from core.evaluation.results import AnyEvaluation

MAX_INFLATION = 0.05  # of accuracy or, for a numeric target, of the relative absolute error


def select_leading_result(weka_result: AnyEvaluation, grouped_result: AnyEvaluation) -> AnyEvaluation:
    """Return `grouped_result` if it is worse by over MAX_INFLATION, or else `weka_result`.

    The other one becomes its `counterpart`.
    """
    unit = 1.0
    if isinstance(weka_result, NumericScores):
        unit = weka_result.average(np.abs(weka_result.actual - weka_result.average(weka_result.actual)))
    inflation = grouped_result.mean_loss - weka_result.mean_loss
    is_inflated = inflation > (MAX_INFLATION + 1e-9) * unit
    return weka_result.with_counterpart(grouped_result).on_splits(is_grouped=bool(is_inflated))


def align_results(results: Sequence[AnyEvaluation]) -> list[AnyEvaluation]:
    """Return `results` on the same splits: the grouped ones, if any of them uses those."""
    is_grouped = any(result.splits.is_grouped for result in results)
    return [result.on_splits(is_grouped) for result in results]


@dataclass(frozen=True)
class Losses:
    """A result's mean losses without its predictions, which for a large table take too much memory."""

    weka: float = np.nan
    grouped: float = np.nan  # the same as `weka` if the table has no copies
    is_inflated: bool = False

    @classmethod
    def from_result(cls, result: AnyEvaluation) -> Self:
        """Return the mean losses of `result` on both kinds of splits."""
        weka, grouped = (result.on_splits(is_grouped).mean_loss for is_grouped in (False, True))
        return cls(weka, grouped, result.splits.is_grouped)


def is_any_inflated(losses: Iterable[Losses]) -> bool:
    """Return whether duplicate rows inflate any of `losses`."""
    return any(loss.is_inflated for loss in losses)


def select_losses(losses: Iterable[Losses], is_grouped: bool) -> list[float]:
    """Return each of `losses` on the grouped splits if `is_grouped`, or else on Weka's."""
    return [loss.grouped if is_grouped else loss.weka for loss in losses]


def describe_inflation(losses: Mapping[str, Losses], is_numeric: bool) -> Iterator[Diagnostic]:
    """Yield one warning with both scores of each inflated model in `losses`, which is keyed by name.

    The scores are mean absolute errors if `is_numeric`, and otherwise accuracies.
    """

    def format_score(loss: float) -> str:
        return f"{loss:,.4g}" if is_numeric else f"{1 - loss:.1%}"

    descriptions = [
        f"{name} {format_score(loss.grouped)} (Weka: {format_score(loss.weka)})"
        for name, loss in losses.items()
        if loss.is_inflated
    ]
    if descriptions:
        measure = "Mean absolute error" if is_numeric else "Accuracy"
        message = (
            "Weka's splits test on copies of training instances, so these results keep the copies "
            f"together instead. {measure}: {', '.join(descriptions)}."
        )
        yield Diagnostic("inflated_score", "warning", message)
