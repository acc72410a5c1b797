"""The effect of the steps on a model's cross-validated score."""

from collections.abc import Sequence

import numpy as np

from core.evaluation.metrics import AnyScores, Scores
from core.evaluation.results import AnyEvaluation
from core.evaluation.significance import SIGNIFICANCE_LEVEL, compare_results
from core.figures.inflation import describe_weka_score
from core.figures.markup import Html, row, table, tag
from core.formatting import format_count, format_number, format_percent
from core.prepare.catalogue import get_step_kind
from core.prepare.comparability import Mismatch
from core.prepare.stage import Stage
from core.study.step_scores import StepScore

_MISMATCH_NOUNS = {"rows": "instances", "target": "target"}


def describe_score(model: str, scores: AnyScores, n_steps: int) -> str:
    """Return the headline: the `scores` of the model titled `model`, after `n_steps` steps."""
    steps = format_count(n_steps, "step") if n_steps else "no preparation"
    if isinstance(scores, Scores):
        return f"With {steps}, {model} has a cross-validated accuracy of {_format_score(scores)}."
    return f"With {steps}, {model} has a cross-validated mean absolute error of {_format_score(scores)}."


def describe_score_change(
    new: AnyEvaluation, old: AnyEvaluation | None, mismatches: Sequence[Mismatch]
) -> str:
    """Compare the result `new` with `old`, the result without steps, unless there are `mismatches`."""
    if old is None:
        return "This model cannot run without the steps, so there is no score to compare with."
    sentences = [f"Without steps: {_format_score(old)}."]
    if old.weka_result:
        sentences.append("That is with duplicate instances in one fold.")
    if mismatches:
        sentences.append(
            f"The two are not comparable: the steps change the {_format_mismatches(mismatches)}."
        )
    else:
        sentences.append(_describe_difference(new, old))
        if _is_insignificant(new, old):
            sentences.append("The difference is not significant.")
    return " ".join(sentences)


def build_step_score_table(step_scores: Sequence[StepScore], is_numeric: bool) -> Html:
    """Tabulate `step_scores`: accuracies or, if the target `is_numeric`, errors."""
    metrics = [entry.scores.primary_metric for entry in step_scores if entry.scores]
    full_scale = (max(metrics, default=0) or 1) if is_numeric else 1
    format_metric = format_number if is_numeric else format_percent
    rows = []
    for previous, entry in zip([None, *step_scores], step_scores, strict=False):
        if (scores := entry.scores) is None:
            rows.append(row(entry.title, "no score", "", "", ""))
            continue
        gauge = _build_gauge(scores, full_scale)
        baseline = format_metric(entry.baseline.primary_metric) if entry.baseline else ""
        if isinstance(scores, Scores):
            detail = f"{scores.n_correct:,} of {scores.n_rows:,}"
        else:
            detail = format_number(scores.root_mean_squared_error)
        if scores.weka_result:
            detail += f" ({describe_weka_score(scores)})"
        rows.append(row(entry.title, gauge, detail, _build_change_cell(previous, entry), baseline))
    measures = ("MAE", "RMSE") if is_numeric else ("Accuracy", "Correct")
    return table(["After step", *measures, "Change", "ZeroR"], rows)


def build_leakage_table(honest: AnyScores, leaky: AnyScores) -> Html:
    """Tabulate the `honest` score beside the `leaky` one, whose steps were fitted before cross-validation."""
    is_nominal = isinstance(honest, Scores)
    full_scale = 1 if is_nominal else max(honest.primary_metric, leaky.primary_metric) or 1
    rows = [
        row(title, _build_gauge(scores, full_scale), f"{scores.n_rows:,}", validity)
        for title, scores, validity in (
            ("Inside each fold", honest, "Honest"),
            ("Before cross-validation", leaky, "Leaks: do not report"),
        )
    ]
    return table(["Steps fitted", "Accuracy" if is_nominal else "MAE", "Test instances", "Estimate"], rows)


def describe_leakage(honest: AnyScores, leaky: AnyScores) -> str:
    """Say how the `leaky` score differs from the `honest` one."""
    if _are_equal(honest, leaky):
        return "Here the leak does not change the score. On other data it can."
    size = _format_change(honest, leaky)[1:]
    if (leaky.primary_metric > honest.primary_metric) == isinstance(honest, Scores):
        return f"Fitting the steps before cross-validation makes the score look better by {size}."
    return f"Here the leaking score is worse by {size}. It is still no valid estimate."


def explain_leaks(stages: Sequence[Stage]) -> list[str]:
    """Say, for each of `stages` that learns in each fold, what it would leak if it ran before the split."""
    sentences = []
    for number, stage in enumerate(stages, 1):
        if not (stage.in_fold and stage.step and stage.step.learns):
            continue
        if stage.change.rows_added:
            leak = "puts copies or interpolations of test instances in the training set"
        elif stage.step.is_training_only or stage.change.rows_removed:
            leak = "changes the test instances too"
        elif stage.step.uses_class:
            leak = "learns from the targets of the test instances"
        else:
            leak = "learns from the attribute values of the test instances"
        sentences.append(f"Before the split, step {number} ({get_step_kind(stage.step).title}) {leak}.")
    return sentences


def _build_gauge(scores: AnyScores, full_scale: float) -> Html:
    format_metric = format_percent if isinstance(scores, Scores) else format_number
    bar = tag("i.gm-gauge", style=f"width:{6 * scores.primary_metric / full_scale:.2f}rem")
    return tag("span.gm-gauged", bar, tag("b", format_metric(scores.primary_metric)))


def _format_score(scores: AnyScores) -> str:
    if isinstance(scores, Scores):
        return f"{format_percent(scores.accuracy)} ({scores.n_correct:,} of {scores.n_rows:,})"
    return f"{format_number(scores.mean_absolute_error)} ({format_count(scores.n_rows, 'instance')})"


def _format_mismatches(mismatches: Sequence[Mismatch]) -> str:
    return " and ".join(_MISMATCH_NOUNS[mismatch] for mismatch in mismatches)


def _describe_difference(new: AnyEvaluation, old: AnyEvaluation) -> str:
    if not (isinstance(old, Scores) and isinstance(new, Scores)):
        if _are_equal(old, new):
            return "With them, the error is the same."
        return f"With them, the error changes by {_format_change(old, new)}."
    was_correct, is_correct = old.predicted == old.actual, new.predicted == new.actual
    gained, lost = int((is_correct & ~was_correct).sum()), int((was_correct & ~is_correct).sum())
    if gained == lost == 0:
        return "With them, the same instances are classified correctly."
    return f"The steps correct {format_count(gained, 'misclassification')} and introduce {lost:,}."


def _is_insignificant(new: AnyEvaluation, old: AnyEvaluation) -> bool:
    """Apply the Compare page's significance test, which needs the same folds."""
    has_same_folds = np.array_equal(np.asarray(new.fold_of_row), np.asarray(old.fold_of_row))
    return has_same_folds and not _are_equal(old, new) and compare_results(new, old).p >= SIGNIFICANCE_LEVEL


def _build_change_cell(previous: StepScore | None, entry: StepScore) -> str:
    if entry.mismatches:
        return tag("span.gm-muted", f"other {_format_mismatches(entry.mismatches)}")
    if previous is None or previous.scores is None or entry.scores is None:
        return ""
    return (
        "none" if _are_equal(previous.scores, entry.scores) else _format_change(previous.scores, entry.scores)
    )


def _are_equal(old: AnyScores, new: AnyScores) -> bool:
    return abs(new.primary_metric - old.primary_metric) <= 1e-7 * old.primary_metric


def _format_change(old: AnyScores, new: AnyScores) -> str:
    change = new.primary_metric - old.primary_metric
    size = f"{100 * abs(change):.1f} points" if isinstance(new, Scores) else format_number(abs(change))
    return ("+" if change > 0 else "−") + size
