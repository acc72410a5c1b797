"""The score on Weka's splits, to display beside one from splits that keep duplicate instances together."""

from core.evaluation.metrics import Scores
from core.evaluation.results import AnyEvaluation
from core.formatting import format_number, format_percent


def name_weka_splits(result: AnyEvaluation) -> str:
    """Return "Weka's split" or "Weka's folds", by the number of splits in `result`."""
    return "Weka's split" if result.splits.n_splits == 1 else "Weka's folds"


def format_weka_score(result: AnyEvaluation, error_measure: str = "mean_absolute_error") -> str:
    """Format the accuracy of `result.weka_result`, or for a numeric target its `error_measure`."""
    weka = result.weka_result
    return (
        format_percent(weka.accuracy)
        if isinstance(weka, Scores)
        else format_number(getattr(weka, error_measure))
    )


def describe_weka_score(result: AnyEvaluation, error_measure: str = "mean_absolute_error") -> str:
    """Return `format_weka_score(result, error_measure)` as a phrase, or "" without a `weka_result`."""
    if result.weka_result is None:
        return ""
    return (
        f"{format_weka_score(result, error_measure)} on {name_weka_splits(result)}, where copies inflate it"
    )
