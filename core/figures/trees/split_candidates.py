"""The candidate splits at a node: a table of their scores, and the calculation of each."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from math import floor, log, log10

import numpy as np
from scipy.special import entr

from core.figures.markup import Html, fraction, join_html, row, swatch, table, tag
from core.figures.precision import find_digits, format_operands, get_tolerance, parse_number
from core.figures.style import get_class_colour
from core.figures.trees.conditions import format_outcome
from core.formatting import (
    format_count,
    format_fixed,
    format_from_log,
    format_number,
    format_quantity,
    format_weight,
    truncate,
)
from core.trees.explaining.nodes import Group, Rival
from core.trees.growing.splitter import Verdict
from core.trees.impurity import ImpurityMeasure

MAX_CANDIDATES = 40
MAX_TERMS = 6
MAX_BRANCHES = 12
MAX_DECIMALS = 7
MIN_GAIN = 1e-6  # anything less is rounding error

# The scores that get a column. An algorithm selects its split by the last one that it computes.
HEADINGS = {
    "entropy_after": "Entropy after",
    "gain": "Gain",
    "split_information": "Split info",
    "gain_ratio": "Gain ratio",
    "gini_after": "Gini after",
    "gini_gain": "Gini gain",
    "variance_reduction": "Variance reduction",
    "impurity_reduction": "Impurity reduction",
    "f_statistic": "F",
    "chi_square": "Chi-square",
    "degrees_of_freedom": "d.f.",
    "log10_p": "p-value",
}
_STATUS_LABELS = {
    Verdict.BEST_BUT_SMALL: "best, but branches too small",
    Verdict.TIED: "tied, but later",
    Verdict.LOWER_SCORE: "",
    Verdict.BELOW_AVERAGE_GAIN: "gain below average",
    Verdict.PENALTY_EXCEEDS_GAIN: "penalty exceeds gain",
    Verdict.NO_GAIN: "no gain",
    Verdict.NOT_SIGNIFICANT: "not significant",
    Verdict.SMALL_BRANCHES: "branches too small",
    Verdict.TOO_MANY_VALUES: "like an identifier",
    Verdict.ONE_VALUE: "one value here",
}


def format_score(name: str, value: float, decimals: int = 3) -> str:
    """Format `value` of the score `name`, a key of `HEADINGS`. A gain or an impurity gets `decimals`
    decimals.
    """
    if name == "log10_p":
        return f"{10**value:.2g}" if value > -4 else format_from_log(value * log(10))
    if name in (
        "variance_reduction",
        "impurity_reduction",
        "f_statistic",
        "chi_square",
        "degrees_of_freedom",
    ):
        return format_number(value)
    return f"{value:.6f}".rstrip("0") if MIN_GAIN <= abs(value) < 0.0005 else f"{value:z.{decimals}f}"


def build_candidate_table(candidates: Sequence[Rival]) -> Html:
    """Return a table of the scores of `candidates`, which are sorted best first."""
    names = [name for name in HEADINGS if any(name in candidate.scores for candidate in candidates)]
    if "gain_ratio" in names:
        names.remove("entropy_after")
    rows, decimals = [], _find_distinguishing_decimals(candidates, names)
    for candidate in candidates[:MAX_CANDIDATES]:
        cells = [
            format_score(name, candidate.scores[name], decimals) if name in candidate.scores else ""
            for name in names
        ]
        remark = tag("small.gm-muted", "wins" if candidate.is_winner else _STATUS_LABELS[candidate.verdict])
        rows.append(
            row(
                join_html([format_split_name(candidate), " ", remark]),
                *cells,
                classes=".gm-result" * candidate.is_winner,
            )
        )
    if len(candidates) > MAX_CANDIDATES:
        rows.append(row(f"and {len(candidates) - MAX_CANDIDATES:,} that score lower"))
    return table(["Candidate split", *(HEADINGS[name] for name in names)], rows, ".gm-tight")


def _find_distinguishing_decimals(candidates: Sequence[Rival], names: Sequence[str]) -> int:
    """Return the fewest decimals, from 3, at which the two best `candidates` differ in score."""
    if len(candidates) < 2 or candidates[1].verdict != Verdict.LOWER_SCORE:
        return 3
    first, second = (candidate.scores.get(names[-1], 0.0) for candidate in candidates[:2])
    return next((n for n in range(3, MAX_DECIMALS) if round(first, n) != round(second, n)), MAX_DECIMALS)


def format_split_name(candidate: Rival) -> str:
    """Return the attribute of `candidate`, with its threshold if it has one."""
    is_threshold = sum(condition.is_numeric for condition, _ in candidate.branches) == 2
    return truncate(candidate.column, 22) + (
        f" {format_outcome(candidate.branches[0][0])}" if is_threshold else ""
    )


def format_impurity_formula(group: Group, measure: ImpurityMeasure) -> Html:
    """Return the calculation of the impurity `measure` for the instances in `group`."""
    if group.counts is None:
        variance = f"the mean of (target − {format_number(group.mean or 0)})²"
        formula = (
            f"Impurity = the fifth root of {variance}"
            if measure == ImpurityMeasure.VARIANCE_ROOT
            else f"Variance = {variance}"
        )
        return _format_line(formula, " = ", tag("b", format_number(group.impurity)))
    counts = group.counts[group.counts > 0]

    def compute_impurity(weight: float, *counts: float) -> float:
        fractions = np.array(counts) / weight
        return float(
            entr(fractions).sum() / log(2)
            if measure == ImpurityMeasure.ENTROPY
            else 1 - fractions @ fractions
        )

    weight, *texts = format_operands(compute_impurity, [group.weight, *counts], 0.0005, 2, format_weight)
    fractions = [fraction(count, weight) for count in texts]
    if measure == ImpurityMeasure.ENTROPY:
        start, terms = (
            "Entropy =",
            [join_html([" − ", proportion, " log₂ ", proportion]) for proportion in fractions],
        )
    else:
        start, terms = "Gini = 1", [join_html([" − (", proportion, ")²"]) for proportion in fractions]
    return _format_line(start, *_truncate_terms(terms, " − …"), " = ", tag("b", f"{group.impurity:z.3f}"))


def format_weighted_sum(fractions: Sequence[float], values: Sequence[float]) -> str:
    """Format the sum of the leaves' predicted `values`, weighted by an instance's `fractions` in them."""
    result = format_number(float(np.dot(fractions, values)))
    texts = format_operands(
        lambda *operands: np.dot(operands[: len(fractions)], operands[len(fractions) :]),
        [*fractions, *values],
        get_tolerance(result),
        min_digits=3,
    )
    terms = [
        f"{proportion} × {value}" for proportion, value in zip(texts, texts[len(fractions) :], strict=False)
    ]
    return f"{' + '.join(_truncate_terms(terms, '…'))} = {result}"


def explain_candidate(
    candidate: Rival, parent: Group, measure: ImpurityMeasure, classes: Sequence[Hashable]
) -> Html:
    """Return the counts in each branch of `candidate`, and the calculation of its scores.

    `parent` holds the node's instances, `measure` is the impurity measure, and `classes` holds the class
    names.
    """
    parts = [(format_outcome(condition), group) for condition, group in candidate.branches]
    labels = [] if parent.counts is None else [*parent.counts.nonzero()[0]][:MAX_TERMS]
    is_test, format_value = "p_value" in candidate.scores, _create_formatter(candidate, parent, measure)
    header = [
        truncate(candidate.column, 22),
        "Instances",
        *(swatch(get_class_colour(index), truncate(classes[index], 10)) for index in labels),
    ]
    header += ["Mean"] * (parent.counts is None) + [measure.capitalize()] * (not is_test)
    rows = []
    for name, group in [
        *parts[:MAX_BRANCHES],
        *([("missing", candidate.unknown)] if candidate.unknown else []),
    ]:
        cells = (
            [format_number(group.mean or 0)]
            if group.counts is None
            else [format_quantity(group.counts[index]) for index in labels]
        )
        rows.append(
            row(name, format_quantity(group.weight), *cells, *[format_value(group.impurity)] * (not is_test))
        )
    if len(parts) > MAX_BRANCHES:
        rows.append(row(f"and {format_count(len(parts) - MAX_BRANCHES, 'more branch', 'more branches')}"))
    calculation_lines = (
        _format_test_lines(candidate.scores) if is_test else _format_gain_lines(candidate, parent, measure)
    )
    return join_html([table(header, rows, ".gm-tight"), *calculation_lines])


def _format_gain_lines(candidate: Rival, parent: Group, measure: ImpurityMeasure) -> list[Html]:
    scores, groups = candidate.scores, [group for _, group in candidate.branches]
    name = _get_gain_name(scores)
    if name is None:
        return []
    format_value, known_weight = (
        _create_formatter(candidate, parent, measure),
        sum(group.weight for group in groups),
    )
    after = _get_impurity_after(candidate)
    format_size = partial(format_weight, decimals=_find_weight_decimals(candidate, parent, format_value))
    terms = [
        join_html(
            [
                " + " * bool(index),
                fraction(format_size(group.weight), format_size(known_weight)),
                f" × {format_value(group.impurity)}",
            ]
        )
        for index, group in enumerate(groups)
    ]
    lines = [
        _format_line(
            f"{measure.capitalize()} after = ", *_truncate_terms(terms, " + …"), f" = {format_value(after)}"
        )
    ]

    difference: list[object] = [f"{format_value(parent.impurity)} − {format_value(after)}"]
    if candidate.known and candidate.unknown:
        before = format_value(candidate.known.impurity)
        instances = format_count(known_weight, "instance")
        lines.insert(
            0, _format_line(f"{measure.capitalize()} of the {instances} with a known value = {before}")
        )
        difference = [
            fraction(format_size(known_weight), format_size(parent.weight)),
            f" known × ({before} − {format_value(after)})",
        ]
    if scores.get("penalty"):
        difference += [
            " − ",
            fraction(f"log₂ {format_count(scores['cuts'], 'threshold')}", format_size(parent.weight)),
        ]
    is_unadjusted = not (candidate.unknown or scores.get("penalty"))
    recomputed_gain = parse_number(format_value(parent.impurity)) - parse_number(format_value(after))
    lines.append(
        _format_line(f"{HEADINGS[name]} = ", *difference, " = ", tag("b", format_value(scores[name])))
    )
    if is_unadjusted and recomputed_gain != parse_number(format_value(scores[name])):
        lines.append(tag("small.gm-muted", "The last digit differs because the numbers shown are rounded."))

    if scores.get("split_information"):
        sizes = [format_size(group.weight) for group in [*groups, *filter(None, [candidate.unknown])]]
        sizes_text, information = (
            ", ".join(_truncate_terms(sizes, "…")),
            format_value(scores["split_information"]),
        )
        lines.append(_format_line(f"Split info = the entropy of the sizes {sizes_text} = {information}"))
        if scores.get("gain_ratio"):  # without a gain, no ratio is computed
            ratio = tag("b", format_score("gain_ratio", scores["gain_ratio"]))
            lines.append(
                _format_line("Gain ratio = ", fraction(format_value(scores[name]), information), " = ", ratio)
            )
    return lines


def _get_impurity_after(candidate: Rival) -> float:
    groups = [group for _, group in candidate.branches]
    return sum(group.weight * group.impurity for group in groups) / sum(group.weight for group in groups)


def _find_weight_decimals(candidate: Rival, parent: Group, format_value: Callable[[float], str]) -> int:
    """Return enough decimals that rounding the weights changes no result in its last digit."""
    impurities = np.array([group.impurity for _, group in candidate.branches])
    weights = [group.weight for _, group in candidate.branches]
    sizes = [*weights, *([candidate.unknown.weight] if candidate.unknown else [])]
    tolerance = get_tolerance(format_value(_get_impurity_after(candidate)), is_fixed_point=True) / 10
    scale, penalty = max(parent.impurity, 1), candidate.scores.get("penalty", 0.0)
    calculations: list[tuple[Callable[..., float], list[float]]] = [
        (lambda known_weight, *weights: impurities @ weights / known_weight, [sum(weights), *weights]),
        (lambda known_weight, total: scale * known_weight / total, [sum(weights), parent.weight]),
        (lambda total: penalty * parent.weight / total, [parent.weight]),
        (lambda *sizes: entr(np.divide(sizes, sum(sizes))).sum() / log(2), sizes),
    ]
    return max(find_digits(*calculation, tolerance, 2, format_weight) for calculation in calculations)


def _get_gain_name(scores: Mapping[str, float]) -> str | None:
    return next(
        (
            name
            for name in ("gain", "gini_gain", "variance_reduction", "impurity_reduction")
            if name in scores
        ),
        None,
    )


def _create_formatter(candidate: Rival, parent: Group, measure: ImpurityMeasure) -> Callable[[float], str]:
    """Return a formatter with three decimals, or more if the calculation needs them to be reproducible."""
    scores = candidate.scores
    gain, ratio = scores.get(_get_gain_name(scores) or "", 0.0), scores.get("gain_ratio", 0.0)
    if measure in (ImpurityMeasure.VARIANCE, ImpurityMeasure.VARIANCE_ROOT):
        # The same decimals throughout, so that the subtraction is exact: four digits of its result.
        magnitude = max(abs(gain), MIN_GAIN * parent.impurity) or 1
        return partial(format_fixed, decimals=max(0, 3 - floor(log10(magnitude))))
    ratio_tolerance = get_tolerance(format_score("gain_ratio", ratio), is_fixed_point=True) if ratio else 0

    def is_reproducible(decimals: int) -> bool:
        printed, divisor = round(gain, decimals), round(scores.get("split_information", 0.0), decimals)
        is_visible = printed != 0 or abs(gain) < MIN_GAIN
        return is_visible and (not ratio or abs(printed - ratio * divisor) < 2 * ratio_tolerance * divisor)

    decimals = next(filter(is_reproducible, range(3, MAX_DECIMALS)), MAX_DECIMALS)
    return lambda value: f"{value:z.{decimals}f}"


def _format_test_lines(scores: Mapping[str, float]) -> list[Html]:
    freedom = format_number(scores["degrees_of_freedom"])
    if "f_statistic" in scores:
        test = f"F = variance between classes ÷ within them = {format_number(scores['f_statistic'])}"
        lines = [
            _format_line(
                f"{test}, on {freedom} and {format_number(scores['degrees_within'])} degrees of freedom"
            )
        ]
    else:
        test = join_html(["Chi-square = Σ ", fraction("(count − expected)²", "expected"), " = "])
        degrees = format_count(scores["degrees_of_freedom"], "degree")
        lines = [_format_line(test, f"{format_number(scores['chi_square'])}, with {degrees} of freedom")]
    final = tag("b", format_score("log10_p", scores["log10_p"]))
    if scores.get("bonferroni", 1) > 1:
        groupings = (
            f"{format_number(scores['bonferroni'], 6)} ways to group "
            f"{format_number(scores['categories'])} values"
        )
        if scores["p_value"] * scores["bonferroni"] > 1:
            return [
                *lines,
                _format_line(f"p = {scores['p_value']:.3g} × {groupings} (Bonferroni), but at most ", final),
            ]
        # From the logarithm, since the p-value itself can be too small for a float.
        digits = 4 if scores["log10_p"] > -4 else 6  # as the result has two digits or four
        unadjusted_p = format_from_log((scores["log10_p"] - log10(scores["bonferroni"])) * log(10), digits)
        return [*lines, _format_line(f"p = {unadjusted_p} × {groupings} (Bonferroni) = ", final)]
    if "levene_log10_p" in scores:
        lines.append(
            _format_line(
                f"Levene's test of the variances: p = {format_score('log10_p', scores['levene_log10_p'])}"
            )
        )
    return [*lines, _format_line("p = ", final)]


def _truncate_terms(terms: Sequence[str], rest: str) -> list[str]:
    return [*terms] if len(terms) <= MAX_TERMS else [*terms[: MAX_TERMS - 1], rest]


def _format_line(*parts: object) -> Html:
    return tag("p.gm-sum", *parts)
