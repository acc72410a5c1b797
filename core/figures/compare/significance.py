"""The distribution of scores over the folds, and the pairwise significance tests."""

from math import isnan

import plotly.graph_objects as go

from core.figures.compare.colours import get_comparison_colours
from core.figures.compare.conclusion import format_difference, format_p_value, get_test_name
from core.figures.compare.measures import RELATIVE_TO, compute_measure, get_measures
from core.figures.markup import Html, model_swatch, row, table
from core.figures.style import create_figure, escape_plotly
from core.study.cache import cached
from core.study.comparison import Comparison, Entry
from core.study.study import Study


def has_spread(comparison: Comparison) -> bool:
    """Return whether `comparison` has several splits, with more than one test instance per split."""
    splits = comparison.baseline.result.splits
    return 1 < splits.n_splits < len(splits.rows)


def compute_split_scores(comparison: Comparison, measure: str) -> dict[str, list[float]]:
    """Return `measure` on each split, by model name, in the rank order of `comparison`."""
    study, baseline = comparison.study, comparison.baseline
    return {entry.name: _measure_splits(study, entry, baseline, measure) for entry in comparison.ranked}


@cached
def _measure_splits(study: Study, entry: Entry, baseline: Entry, measure: str) -> list[float]:
    pairs = zip(entry.result.by_split(), baseline.result.by_split(), strict=True)
    return [compute_measure(measure, scores, baseline_scores) for scores, baseline_scores in pairs]


def plot_fold_scores(comparison: Comparison, measure: str, height: int = 0) -> go.Figure:
    """Plot a box of `measure` over the splits for each model. A `height` of 0 fits the model count."""
    colours = get_comparison_colours(comparison)
    boxes = [
        {
            "type": "box",
            "name": escape_plotly(name),
            "x": [value for value in values if not isnan(value)],
            "marker": {"color": colours[name], "size": 7 if len(values) <= 20 else 4},
            "line": {"width": 1.5},
            "boxpoints": "all",
            "boxmean": True,
            "pointpos": 0,
            "jitter": 0.5,
            "hoveron": "points",
        }
        for name, values in compute_split_scores(comparison, measure).items()
    ]
    for box in boxes:
        box["name"] += "" if box["x"] else " (undefined)"  # type: ignore[operator]
        box["x"] = box["x"] or [None]
    xaxis = {
        "title": {"text": f"{get_measures(comparison)[measure]} in each fold"},
        "tickformat": ".1~%" if measure in ("accuracy", "error_rate", *RELATIVE_TO) else "",
        "showgrid": True,
    }
    margin = {"l": min(24 + 7 * max(len(entry.name) for entry in comparison.all_entries), 130), "t": 4}
    yaxis = {"autorange": "reversed", "type": "category"}
    return create_figure(
        boxes, height or 70 + 36 * len(boxes), showlegend=False, xaxis=xaxis, yaxis=yaxis, margin=margin
    )


def render_differences_table(comparison: Comparison) -> Html:
    """Render the significance test of each pair of models in `comparison`."""
    colours, rows = get_comparison_colours(comparison), []
    # The sort is stable: pairs of models come first, then the tests against the baseline.
    tests = sorted(comparison.differences.items(), key=lambda item: comparison.baseline.name in item[0])
    for (better, worse), difference in tests:
        if difference.test == "mcnemar":
            evidence = f"better on {difference.only_first:,} instances, worse on {difference.only_second:,}"
        else:
            bounds = (
                format_difference(comparison, difference.mean_difference + sign * difference.margin)
                for sign in (-1, 1)
            )
            evidence = f"{' to '.join(bounds)}; t = {difference.t:z.2f}"
        rows.append(
            row(
                model_swatch(colours, better),
                model_swatch(colours, worse),
                format_difference(comparison, difference.mean_difference),
                evidence,
                format_p_value(difference.p),
                format_p_value(difference.adjusted_p),
                "yes" if difference.is_significant else "no",
                classes=".gm-result" if difference.is_significant else "",
            )
        )
    has_interval = any(difference.test != "mcnemar" for difference in comparison.differences.values())
    difference_header = "Difference in MAE" if comparison.study.is_numeric else "Difference in points"
    header = [
        "Model",
        "Against",
        difference_header,
        "95% confidence interval" if has_interval else "Instances",
        "Unadjusted p",
        "Adjusted p",
    ]
    return table([*header, "Significant"], rows, ".gm-left")


def describe_tests(comparison: Comparison) -> str:
    """Return the caption that names the tests used in `comparison` and their adjustment."""
    if not comparison.differences:
        return "Scores on the training set reward overfitting, so no test can say which model is better."
    tests = {
        difference.test: get_test_name(comparison, difference)
        for difference in comparison.differences.values()
    }
    sentences = {
        "corrected_t": "on the folds' differences, allowing for shared training data (Nadeau and Bengio).",
        "paired_t": "on the test instances' absolute errors.",
        "mcnemar": "on the instances where the two models differ"
        + (", for pairs with the same difference in every fold." if len(tests) > 1 else "."),
    }
    return " ".join(f"{name} {sentences[test]}" for test, name in tests.items()) + (
        " Holm's method adjusts the tests against the baseline among themselves, and the pairs of models"
        " among themselves, so that in each group the chance of any Type I error is within 5%."
        " The intervals are not adjusted."
        " Not significant does not mean equal."
    )
