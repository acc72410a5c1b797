"""Several rankings of the attributes side by side."""

from collections.abc import Mapping, Sequence

from core.figures.markup import Html, row, table
from core.figures.selection.labels import Numbers, build_attribute_label, build_score_bar, format_names
from core.formatting import format_fixed
from core.selection.parameters import METHODS
from core.selection.selector import Selection
from core.selection.stability import compute_ranks


def build_ranking_table(
    rankings: Mapping[str, Selection],
    attributes: Sequence[int],
    leading: Selection,
    count: int,
    numbers: Numbers,
) -> Html:
    """Return a row for each of `attributes`, with its score and rank in each of `rankings`, by method.

    The top `count` of each ranking are highlighted, and a line marks that cut in the ranking `leading`.
    """
    columns = []
    for selection in rankings.values():
        assert selection.scores is not None
        scores, ranks = selection.scores, compute_ranks(selection)
        largest = float(abs(scores).max()) or 1.0
        is_signed = selection.settings.method == "correlation"
        columns.append(
            [
                build_score_bar(
                    format_fixed(scores[index], 3 if largest < 10 else 1),
                    (abs(scores[index]) if is_signed else scores[index]) / largest,
                    bool(ranks[index] <= count),
                    f"#{ranks[index]}",
                )
                for index in attributes
            ]
        )
    last_retained = leading.ranking[count - 1] if count < len(leading.ranking) else None
    rows = (
        row(
            build_attribute_label(leading.names[index], numbers),
            *cells,
            classes=".gm-cut" * (index == last_retained),
        )
        for index, *cells in zip(attributes, *columns, strict=True)
    )
    return table(["Attribute", *map(METHODS.get, rankings)], rows, ".gm-selection")


def describe_rankings(rankings: Mapping[str, Selection]) -> str:
    """Return a sentence on the attribute that most of `rankings` put first."""
    winners = [selection.names[selection.ranking[0]] for selection in rankings.values()]
    winner = max(winners, key=winners.count)
    if len(set(winners)) == 1:
        return f"{format_names([winner])} ranks first by all {len(winners)} measures."
    if winners.count(winner) == 1:
        return f"The measures disagree: {format_names(winners)} each rank first by one."
    return f"{format_names([winner])} ranks first by {winners.count(winner)} of the {len(winners)} measures."
