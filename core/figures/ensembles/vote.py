"""The calculation of an ensemble's prediction for one instance."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np

from core.data.encoding import FloatArray
from core.ensembles.bagging import BaggedEnsemble
from core.ensembles.base import Combination, Ensemble
from core.ensembles.boosting import BoostedEnsemble
from core.estimator import find_most_probable
from core.figures.ensembles.members import get_member_noun, list_member_names
from core.figures.markup import Html, row, swatch, table, tag
from core.figures.precision import find_digits, format_normalisation, format_operands, get_tolerance
from core.figures.style import get_class_colour
from core.formatting import format_count, format_number, truncate
from core.models.ensembles.vote import REDUCTIONS, Vote, VoteRegressor

MAX_MEMBER_ROWS = 10  # beyond this, members are grouped
MAX_CLASS_COLUMNS = 5
MAX_MARKERS = 500
LOG_TOLERANCE = 2e-5  # of a sum of votes, so that its exponential has four correct digits


@dataclass(frozen=True)
class _Calculation:
    """The rows below the members': `reduce` of each column's terms is the first of `steps`."""

    reduce: Callable[[FloatArray], Any] | None
    steps: list[tuple[str, list[str]]]  # a label, and a cell for each visible output
    note: str


def build_member_grid(ensemble: Ensemble, combination: Combination, classes: Sequence[Hashable]) -> Html:
    """Return a marker for each member of `ensemble`, divided among `classes` as its term is."""
    labels, names = find_most_probable(combination.member_outputs), list_member_names(ensemble)
    markers = [
        tag("i", style=f"background:{_format_gradient(term)}", title=f"{name}: {truncate(classes[label])}")
        for label, term, name in zip(labels[:MAX_MARKERS], combination.terms, names, strict=False)
    ]
    counts = ", ".join(
        f"{count} {truncate(classes[label])}" for label, count in enumerate(np.bincount(labels)) if count
    )
    content = "the class that it predicts" if isinstance(ensemble, BoostedEnsemble) else "its probabilities"
    omitted = f" The first {MAX_MARKERS} are shown." * (len(labels) > MAX_MARKERS)
    return tag(
        "div",
        tag("div.gm-members", *markers, role="img", aria_label=f"The members' predictions: {counts}"),
        tag("p.gm-note", f"Each square is one {get_member_noun(ensemble)}, coloured by {content}.{omitted}"),
    )


def _format_gradient(term: FloatArray) -> str:
    """Return a CSS gradient with a band for each class, in proportion to its entry in `term`."""
    ends = np.cumsum(term) / term.sum()
    bands = (f"{get_class_colour(label)} 0 {ends[label]:.0%}" for label in np.flatnonzero(term).tolist())
    return f"linear-gradient(to top, {', '.join(bands)})"


def build_vote_table(ensemble: Ensemble, combination: Combination, classes: Sequence[Hashable]) -> Html:
    """Return the terms of `combination` and the steps to its result. `classes` is empty for regression."""
    outputs = sorted(np.argsort(-combination.result, kind="stable")[:MAX_CLASS_COLUMNS].tolist())
    calculation = _describe_calculation(ensemble, combination, outputs, bool(classes))
    names, terms = _group_members(ensemble, combination, classes)
    columns = [
        _format_terms(terms[:, output], calculation.reduce, total)
        for output, total in zip(outputs, calculation.steps[0][1], strict=True)
    ]
    rows = [row(name, *cells) for name, *cells in zip(names, *columns, strict=True)]
    for index, (label, cells) in enumerate(calculation.steps):
        style = ".gm-total" * (index == 0) + ".gm-result" * (index == len(calculation.steps) - 1)
        rows.append(row(label, *cells, classes=style))
    header: list[object] = [
        swatch(get_class_colour(output), truncate(classes[output], 16)) for output in outputs if classes
    ]
    omitted = f" The {len(outputs)} most probable classes are shown." * (len(outputs) < len(classes))
    return tag(
        "div",
        table(["", *(header or ["Prediction"])], rows, ".gm-tight"),
        tag("p.gm-note", calculation.note, omitted),
    )


def _format_terms(terms: FloatArray, reduce: Callable[[FloatArray], Any] | None, total: str) -> list[str]:
    if reduce is None:
        return [format_number(term) for term in terms]
    return format_operands(lambda *values: reduce(np.array(values)), terms, get_tolerance(total))


def _group_members(
    ensemble: Ensemble, combination: Combination, classes: Sequence[Hashable]
) -> tuple[list[str], FloatArray]:
    """Return the label and the summed terms of each row of the table."""
    terms, noun = combination.terms, get_member_noun(ensemble)
    if len(terms) <= MAX_MEMBER_ROWS:
        return list_member_names(ensemble)[: len(terms)], terms
    if not classes:
        size = ceil(len(terms) / 5)
        starts = range(0, len(terms), size)
        names = [f"Sum of {noun}s {start + 1} to {min(start + size, len(terms))}" for start in starts]
        return names, np.add.reduceat(terms, starts)
    labels = find_most_probable(combination.member_outputs)
    counts = np.bincount(labels)
    frequent = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MAX_MEMBER_ROWS - 1)]
    groups = [
        (f"{format_count(counts[label], noun)} for {truncate(classes[label])}", labels == label)
        for label in frequent
    ]
    if (is_other := ~np.isin(labels, frequent)).any():
        groups.append((f"{format_count(int(is_other.sum()), noun)} for other classes", is_other))
    return [name for name, _ in groups], np.array([terms[mask].sum(axis=0) for _, mask in groups])


def _describe_calculation(
    ensemble: Ensemble, combination: Combination, outputs: list[int], has_classes: bool
) -> _Calculation:
    results = [format_number(value) for value in combination.result[outputs]]
    totals, count = combination.totals[outputs], len(combination.terms)
    quantity = "Probability" if has_classes else "Prediction"
    if isinstance(ensemble, BoostedEnsemble):
        return _describe_boosting(ensemble, combination, outputs, results)
    if isinstance(ensemble, BaggedEnsemble):
        sums = [
            format_operands(lambda value: value / count, [total], get_tolerance(result))[0]
            for total, result in zip(totals, results, strict=True)
        ]
        operand = "class probabilities" if has_classes else "prediction"
        steps = [("Sum", sums), (f"{quantity} = sum ÷ {count}", results)]
        return _Calculation(np.sum, steps, f"Each {get_member_noun(ensemble)} adds its {operand}.")
    if isinstance(ensemble, Vote | VoteRegressor):
        return _describe_rule(ensemble.rule, combination, outputs, results, has_classes)
    note = "The members' predictions are the attributes of the meta model, which is printed below."
    return _Calculation(None, [(f"{quantity} from the meta model", results)], note)


def _describe_boosting(
    ensemble: BoostedEnsemble, combination: Combination, outputs: list[int], results: list[str]
) -> _Calculation:
    votes = [format_operands(float, [total], LOG_TOLERANCE)[0] for total in combination.totals[outputs]]
    if len(combination.terms) == 1:
        steps = [("Sum of votes", votes), ("Probability", results)]
        return _Calculation(np.sum, steps, "A single member answers with its own class probabilities.")
    multiplier = ensemble.class_multiplier_
    powers, divisor = format_normalisation(ensemble.compute_log_scores(combination.totals), outputs)
    exponential = "exp(sum)" if multiplier == 1 else f"exp(sum ÷ {multiplier})"
    steps = [
        ("Sum of votes", votes),
        (exponential, powers),
        (f"Probability = {exponential} ÷ {divisor}", results),
    ]
    note = f"Each {get_member_noun(ensemble)} adds its vote weight to the class that it predicts."
    return _Calculation(np.sum, steps, note)


def _describe_rule(
    rule: str, combination: Combination, outputs: list[int], results: list[str], has_classes: bool
) -> _Calculation:
    reduce, totals, total = REDUCTIONS[rule], combination.totals[outputs], combination.totals.sum()
    if rule == "average" or not has_classes:
        return _Calculation(reduce, [(rule.capitalize(), results)], "Every member counts equally.")
    if rule == "majority":
        steps = [("Votes", [format_number(votes) for votes in totals]), ("Probability", results)]
        note = "Each member votes for its most probable class. The higher average probability breaks a tie."
        return _Calculation(reduce, steps, note)
    if not total:
        steps = [(rule.capitalize(), ["0"] * len(outputs)), ("Average probability", results)]
        return _Calculation(reduce, steps, "The rule gives every class 0, so the members' average is used.")
    digits = max(
        find_digits(np.divide, [value, total], get_tolerance(result))
        for value, result in zip(totals, results, strict=True)
    )
    steps = [
        (rule.capitalize(), [format_number(value, digits) for value in totals]),
        (f"Probability = {rule} ÷ {format_number(total, digits)}", results),
    ]
    return _Calculation(reduce, steps, "The divisor is the sum over the classes.")
