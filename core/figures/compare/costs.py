"""The total cost of each model's predictions under a cost matrix."""

import numpy as np

from core.data.encoding import FloatArray
from core.evaluation.metrics import Scores
from core.figures.compare.colours import get_comparison_colours
from core.figures.markup import Html, model_swatch, row, table
from core.formatting import format_exact, format_number, format_percent
from core.study.comparison import Comparison
from core.study.decision import decide_by_expected_cost

MAX_COST_TERMS = 12  # a longer sum is abbreviated with an ellipsis


def format_cost_sum(scores: Scores, costs: FloatArray) -> str:
    """Return the sum of count × cost over the cells of the confusion matrix in which neither is 0."""
    counts = scores.confusion.to_numpy()
    terms = [
        f"{format_exact(counts[cell])} × {format_exact(costs[cell])}"
        for cell in zip(*np.nonzero(counts * costs), strict=True)
    ]
    return " + ".join([*terms[:MAX_COST_TERMS], *["…"] * (len(terms) > MAX_COST_TERMS)]) or "0"


def render_cost_table(comparison: Comparison, costs: FloatArray) -> Html:
    """Render each model's cost under `costs`: as it predicts, and if it chose the least expected cost."""
    colours, rows = get_comparison_colours(comparison), []
    for entry in comparison.all_entries:
        scores = entry.result.as_classification()
        total_cost, decided = scores.compute_total_cost(costs), decide_by_expected_cost(scores, costs)
        rows.append(
            row(
                model_swatch(colours, entry.name),
                format_percent(scores.accuracy),
                format_exact(total_cost),
                format_number(total_cost / scores.n_rows),
                format_exact(decided.compute_total_cost(costs)),
            )
        )
    return table(["Model", "Accuracy", "Total cost", "Average cost", "Total at minimum expected cost"], rows)
