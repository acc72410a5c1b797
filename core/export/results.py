"""A comparison's results as tables and as plain text."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.evaluation.metrics import Scores
from core.figures.compare.conclusion import (
    describe_conclusion,
    describe_evidence,
    describe_ranking,
    describe_validation,
)
from core.figures.compare.datasets import build_dataset_grid, build_wins_grid
from core.figures.compare.measures import build_results_grid, compute_measure, get_measures
from core.formatting import collapse_whitespace, format_table
from core.study.comparison import Comparison
from core.study.decision import get_decision_rule, has_custom_threshold
from core.study.error_analysis import get_row_numbers
from core.study.multi_dataset import MultiDatasetComparison

Grid = Sequence[Sequence[str]]

_LATEX_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "–": "--"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
)


def build_predictions_table(comparison: Comparison) -> pd.DataFrame:
    """Return a row for each prediction of each model in `comparison`."""
    splits, names = comparison.baseline.result.splits, [entry.name for entry in comparison.all_entries]
    key_columns = {
        "repeat": splits.repeat_indices + 1,
        "fold": _number_splits(comparison)["fold"].to_numpy()[splits.split_indices],
        "row": get_row_numbers(comparison.study, splits.rows),
    }
    if (weights := comparison.baseline.result.weights) is not None:
        key_columns["weight"] = weights
    frames, rule = [], get_decision_rule(comparison) if has_custom_threshold(comparison) else None
    for index, entry in enumerate(comparison.all_entries):
        result = entry.result
        columns: dict[str, object] = {"actual": result.actual, "predicted": result.predicted}
        if isinstance(result, Scores):
            columns = {
                name: pd.Categorical.from_codes(codes, result.classes) for name, codes in columns.items()
            }
            columns |= {f"p({name})": result.proba[:, label] for label, name in enumerate(result.classes)}
        if rule and isinstance(result, Scores):
            columns |= {
                "positive class": result.classes[rule.positive_label],
                "threshold": rule.threshold,
                "predicted at threshold": pd.Categorical.from_codes(
                    rule.predict_labels(result.proba), result.classes
                ),
            }
        model = pd.Categorical.from_codes(np.full(len(result.actual), index), names)
        frames.append(pd.DataFrame({"model": model, **key_columns, **columns}))
    return pd.concat(frames, ignore_index=True)


def build_fold_scores_table(comparison: Comparison) -> pd.DataFrame:
    """Return a row of measures for each split of each model in `comparison`."""
    split_keys, baselines = (
        _number_splits(comparison).to_dict("records"),
        comparison.baseline.result.by_split(),
    )
    return pd.DataFrame(
        {"model": entry.name, **split_key, "rows": scores.n_rows}
        | {measure: compute_measure(measure, scores, baseline) for measure in get_measures(comparison)}
        for entry in comparison.all_entries
        for split_key, scores, baseline in zip(split_keys, entry.result.by_split(), baselines, strict=True)
    )


def to_markdown(grid: Grid) -> str:
    """Return `grid`, whose first row is the header, as a Markdown table with its cells escaped."""
    header, *rows = (
        [re.sub(r"[\\`*_<>\[\]|&~$!@:]", r"\\\g<0>", collapse_whitespace(cell)) for cell in row]
        for row in grid
    )
    rule = [":--", *["--:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))


def to_latex(grid: Grid) -> str:
    """Return `grid`, whose first row is the header, as an escaped LaTeX tabular that needs no package."""
    header, *rows = (
        " & ".join(collapse_whitespace(cell).translate(_LATEX_ESCAPES) for cell in row) + r" \\"
        for row in grid
    )
    begin = rf"\begin{{tabular}}{{l{'r' * (len(grid[0]) - 1)}}}"
    return "\n".join([begin, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}", ""])


def summary(comparison: Comparison) -> str:
    """Return the validation, results table and conclusion as plain text.

    Parameters
    ----------
    comparison : Comparison
        The result of `core.compare`.
    """
    study = comparison.study
    validation = describe_validation(study, comparison.is_grouped)
    heading = f"{study.source.title}: predicting {study.target_name}. Figures are from {validation}."
    conclusion = "\n".join(filter(None, [describe_conclusion(comparison), describe_evidence(comparison)]))
    return f"{collapse_whitespace(heading)}\n\n{format_table(build_results_grid(comparison))}\n{conclusion}\n"


def summarise_ranking(comparison: MultiDatasetComparison) -> str:
    """Return the scores, wins and conclusion of `comparison` over several datasets as plain text."""
    grids = [
        build_dataset_grid(comparison),
        *([build_wins_grid(comparison, comparison.ranking)] if comparison.ranking else []),
    ]
    tables = (format_table([list(map(collapse_whitespace, row)) for row in grid]) for grid in grids)
    return "\n".join([*tables, describe_ranking(comparison), ""])


def _number_splits(comparison: Comparison) -> pd.DataFrame:
    splits = comparison.baseline.result.splits
    repeats = pd.Series(splits.repeat_indices + 1).groupby(splits.split_indices).first()
    return pd.DataFrame({"repeat": repeats, "fold": repeats.groupby(repeats).cumcount() + 1})
