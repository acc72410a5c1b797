"""Each attribute's likelihood ratio between the two most probable classes."""

import numpy as np

from core.figures.bayes.cells import format_condition
from core.figures.markup import Html, row, table, tag
from core.figures.style import get_class_colour
from core.formatting import format_from_log, truncate
from core.models.bayes.explanation import Breakdown

MAX_BARS = 12


def render_odds_chart(explanation: Breakdown) -> Html:
    """Return a bar for each log-likelihood ratio in `explanation`.

    The bars sum to the posterior log-odds of the predicted class against the runner-up.
    """
    predicted, runner_up = explanation.ranked[:2]
    non_missing = [
        (format_condition(factor), factor.likelihoods)
        for factor in explanation.factors
        if factor.likelihoods is not None
    ]
    names = ["Prior", *(name for name, _ in non_missing)]
    factors = np.array([explanation.priors, *(likelihoods for _, likelihoods in non_missing)])
    with np.errstate(divide="ignore", invalid="ignore"):
        log_ratios = np.log(factors[:, predicted]) - np.log(factors[:, runner_up])
        if len(log_ratios) > MAX_BARS:
            retained = np.sort(np.argsort(-np.nan_to_num(np.abs(log_ratios), nan=np.inf))[: MAX_BARS - 1])
            names = [
                *(names[index] for index in retained),
                f"{len(log_ratios) - len(retained)} others together",
            ]
            log_ratios = np.append(log_ratios[retained], np.delete(log_ratios, retained).sum())
    axis_limit = 1.25 * max(np.abs(log_ratios[np.isfinite(log_ratios)]).max(initial=0), 0.5)
    rows = []
    for name, log_ratio in zip(names, log_ratios, strict=True):
        width, colour = (
            60 * min(abs(np.nan_to_num(log_ratio)), axis_limit) / axis_limit,
            get_class_colour(predicted if log_ratio > 0 else runner_up),
        )
        bar = tag("div", tag("i", style=f"width:{width:.1f}%;background:{colour}"), _format_ratio(log_ratio))
        rows.append(row(name, *((bar, "") if log_ratio < 0 else ("", bar))))
    left, right = (
        f"multiplies the odds of {truncate(explanation.classes[label])}" for label in (runner_up, predicted)
    )
    return table(["", f"← {left}", f"{right} →"], rows, ".gm-odds")


def _format_ratio(log_ratio: float) -> str:
    if np.isnan(log_ratio):
        return "0 for both classes"
    return "0 for the other class" if np.isinf(log_ratio) else f"×{format_from_log(abs(log_ratio))}"
