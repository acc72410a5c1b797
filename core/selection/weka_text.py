"""Attribute selection in Weka's text format."""

from collections.abc import Sequence
from math import log, log10

import numpy as np

from core.errors import InputError
from core.formatting import format_half_up
from core.schemes import join_options
from core.selection.search import SearchResult
from core.selection.selector import Selection
from core.selection.stability import compute_ranks
lazy from core.models import weka_schemes

_TITLES = {
    "gain": "Information Gain Ranking Filter",
    "gain_ratio": "Gain Ratio feature evaluator",
    "chi_square": "Chi-squared Ranking Filter",
    "correlation": "Correlation Ranking Filter",
    "relief": "ReliefF Ranking Filter",
    "uncertainty": "Symmetrical Uncertainty Ranking Filter",
    "one_r": "OneR feature evaluator.",
    "tree": "Importance in a decision tree",
    "cfs": "CFS Subset Evaluator",
    "wrapper": "Wrapper Subset Evaluator",
}
_DIRECTIONS = {"forward": "forward", "backward": "backward", "both": "bi-directional"}


def format_selection_text(selection: Selection, target_name: str, target_number: int) -> str:
    """Return the report of `selection`. `target_number` is the target's position in the file, from 1."""
    numbers = _number_attributes(selection, target_number)
    target = f"Class ({'numeric' if selection.is_numeric else 'nominal'}): {target_number} {target_name}"
    lines = [
        *("", "", "=== Attribute Selection on all input data ===", "", "Search Method:"),
        *(f"\t{line}" for line in _describe_search(selection, numbers)),
        "",
        f"Attribute {'Subset ' if selection.search else ''}Evaluator (supervised, {target}):",
        *(line and f"\t{line}" for line in _describe_evaluator(selection)),
        *[""] * (selection.settings.method != "correlation"),
    ]
    selected = ",".join(str(numbers[index]) for index in selection.indices)
    summary = f"Selected attributes: {selected and f'{selected} : {len(selection.indices)}'}"
    if selection.scores is None:
        lines += [summary, *(" " * 21 + name for name in selection.selected)]
    else:
        scores, number_width = selection.scores[list(selection.indices)], _get_number_width(numbers)
        magnitudes = [abs(score) for score in scores.tolist()]
        decimals = max([3, *(int(-log10(value % 1)) + 3 for value in magnitudes if value % 1 > 1e-12)])
        width = len(str(int(max(magnitudes, default=0))))
        lines.append("Ranked attributes:")
        for index, score in zip(selection.indices, scores.tolist(), strict=True):
            text = _align_decimal(score, max(width + bool(scores.min() < 0), 2) + 1 + decimals, decimals)
            lines.append(f"{text} {numbers[index]:{number_width}} {selection.names[index]}")
        lines += ["", summary]
    return "\n".join(lines) + "\n"


def format_fold_text(selections: Sequence[Selection], target_number: int, seed: int) -> str:
    """Return the report of `selections`, one for each fold of a cross-validation with `seed`."""
    first, fold_count = selections[0], len(selections)
    numbers = _number_attributes(first, target_number)
    method = f"{fold_count} fold cross-validation {'' if first.is_numeric else '(stratified), '}"
    lines = ["", "", f"=== Attribute selection {method}seed: {seed} ===", ""]
    if first.scores is None:
        lines.append("number of folds (%)  attribute")
        for index, name in enumerate(first.names):
            count = sum(index in selection.indices for selection in selections)
            percent = int(100 * count / fold_count + 0.5)
            lines.append(f"{count:12}({percent:>3} %)  {numbers[index]:{_get_number_width(numbers)}} {name}")
    else:
        lines.append("average merit      average rank  attribute")
        scores = np.array([selection.scores for selection in selections])
        ranks = np.array([compute_ranks(selection) for selection in selections])
        for index in np.argsort(ranks.mean(axis=0), kind="stable"):
            score, rank = scores[:, index], ranks[:, index]
            lines.append(
                f"{_align_decimal(score.mean(), 6, 3)} +-{_align_decimal(score.std(), 6, 3)}  "
                f"{_align_decimal(rank.mean(), 6, 1)} +-{_align_decimal(rank.std(), 5, 2)}  "
                f"{numbers[index]:{_get_number_width(numbers)}} {first.names[index]}"
            )
    return "\n".join(lines) + "\n"


def _number_attributes(selection: Selection, target_number: int) -> list[int]:
    return [number for number in range(1, len(selection.names) + 2) if number != target_number]


def _get_number_width(numbers: list[int]) -> int:
    return int(log(len(numbers) + 1)) + 1


def _describe_search(selection: Selection, numbers: list[int]) -> list[str]:
    settings, search = selection.settings, selection.search
    if not isinstance(search, SearchResult):
        threshold = f"Threshold for discarding attributes: {_align_decimal(settings.threshold, 8, 4)}"
        return ["Attribute ranking.", *[threshold] * (settings.limit == "threshold")]
    is_backward = settings.direction == "backward"
    merit = f"Merit of best subset found: {_align_decimal(abs(search.merit), 8, 3)}"
    if settings.search == "greedy":
        start = f"Start set: {'all' if is_backward else 'no'} attributes"
        return [f"Greedy Stepwise ({'backwards' if is_backward else 'forwards'}).", start, merit]
    return [
        "Best first.",
        f"Start set: {''.join(f'{number},' for number in numbers) if is_backward else 'no attributes'}",
        f"Search direction: {_DIRECTIONS[settings.direction]}",
        f"Stale search after {settings.max_stale} node expansions",
        f"Total number of subsets evaluated: {search.evaluation_count}",
        merit,
    ]


def _describe_evaluator(selection: Selection) -> list[str]:
    settings = selection.settings
    lines = [_TITLES[settings.method]]
    match settings.method:
        case "relief":
            lines.append(f"Instances sampled: {settings.sample_size or 'all'}")
            lines.append(f"Number of nearest neighbours (k): {settings.neighbours}")
            if settings.weights_by_rank:
                lines.append("Exponentially decreasing (with distance) influence for")
                lines.append(f"nearest neighbours. Sigma: {settings.sigma}")
            else:
                lines.append("Equal influence nearest neighbours")
        case "one_r":
            validation = f"Using {settings.one_r_folds} fold cross validation for evaluating attributes."
            training = "Using training data for evaluation of attributes."
            lines += ["", validation if settings.one_r_folds > 1 else training]
            lines.append(f"Minimum bucket size for OneR: {settings.min_bucket}")
        case "cfs":
            lines += ["Treating missing values as a separate value"] * settings.separate_missing
            lines += ["Including locally predictive attributes"] * settings.locally_predictive
        case "wrapper":
            model = settings.regressor if selection.is_numeric else settings.classifier
            try:
                name, *options = weka_schemes.list_scheme_tokens(model)
                name = weka_schemes.PACKAGE + name if name == model.spec.scheme else name
            except InputError:  # a setting has no Weka flag
                name, options = format(model), []
            lines += [f"Learning scheme: {name}", f"Scheme options: {join_options(options)}"]
            lines.append(
                f"Subset evaluation: {'RMSE' if selection.is_numeric else 'classification accuracy'}"
            )
            lines.append(f"Number of folds for accuracy estimation: {settings.folds}")
        case _:
            lines += ["Missing values treated as separate"] * settings.separate_missing
    return lines


def _align_decimal(value: float, width: int, decimals: int) -> str:
    """Format `value` in `width` characters with a fixed decimal point, and spaces for trailing zeros."""
    integer, point, fraction = format_half_up(float(value), decimals).partition(".")
    return f"{integer:>{width - decimals - 1}}{point + fraction:<{decimals + 1}}"
