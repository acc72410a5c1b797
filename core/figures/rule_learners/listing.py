"""A decision list as a table, and the rules that one instance meets."""

from collections.abc import Hashable, Iterable, Sequence

from core.association.cba import CBA
from core.association.genetic import GeneticRules
from core.data.encoding import FloatArray
from core.figures.markup import Html, join_html, row, swatch, table, tag
from core.figures.style import get_class_colour
from core.figures.trees.conditions import format_condition
from core.formatting import format_count, format_number, format_percent, format_quantity, truncate
from core.models.baselines.one_r_list import OneRList
from core.study.instance import Instance
from core.study.rule_learners import RuleMatch, RuleTrace
from core.trees.conditions import Condition
from core.trees.decision_list import CoveringStep, DecisionListClassifier
from core.trees.explaining.rules import Rule
from core.trees.rule_set import RuleSet

MAX_LISTED_RULES = 200


def describe_list(
    name: str, fitted: DecisionListClassifier, steps: Sequence[CoveringStep], target: str
) -> str:
    """Return the headline for `fitted`, the model `name`, whose covering `steps` predict `target`."""
    rule_count = len(steps) - 1
    rules = format_count(rule_count, "rule")
    if isinstance(fitted, GeneticRules):
        origin = f"The genetic algorithm evolves {rules} in {format_count(fitted.generations, 'generation')}."
    elif isinstance(fitted, CBA):
        origin = f"CBA keeps {rule_count:,} of {format_count(fitted.n_mined_, 'rule')}."
    elif isinstance(fitted, RuleSet):
        leaves = format_count(fitted.source_.tree_.n_leaves, "leaf", "leaves")
        origin = f"A tree of {leaves} is simplified to {format_count(len(steps), 'rule')}."
    elif isinstance(fitted, OneRList):
        origin = f"OneR tests only {truncate(fitted.columns_[fitted.source_.best_column_].name)}."
    elif not rule_count:
        origin = f"{name} keeps no rule, so it always predicts {truncate(steps[0].rule.answer)}."
    else:
        origin = f"{name} learns {rules} and a default."
    accuracy = 1 - sum(step.errors for step in steps) / fitted.class_weights_.sum()
    return f"{origin} Training accuracy on {truncate(target)} is {format_percent(accuracy)}."


def build_decision_list(steps: Sequence[CoveringStep], target: str) -> Html:
    """Return the first MAX_LISTED_RULES rules of `steps`, which predict `target`, and the default rule."""
    weights = [float(step.covered.sum()) for step in steps]
    total_weight, max_weight = sum(weights), max(weights)

    def build_row(index: int) -> Html:
        step, weight = steps[index], weights[index]
        coverage = tag("span.gm-muted", f" ({format_percent(weight / total_weight)})")
        return row(
            index + 1,
            build_antecedent(step.rule, index),
            build_consequent(step),
            join_html([format_quantity(weight), coverage, _build_class_bar(step.covered, max_weight)]),
            format_quantity(max(step.errors, 0)),
            format_percent(1 - step.errors / weight) if weight else "–",
        )

    rows = list(map(build_row, range(min(len(steps) - 1, MAX_LISTED_RULES))))
    if (omitted_count := len(steps) - 1 - MAX_LISTED_RULES) > 0:
        rows.append(row("…", tag("span.gm-muted", f"{omitted_count:,} more, in the download"), *[""] * 4))
    header = ["", "If", truncate(target), "Covers", "Wrong", "Accuracy"]
    return table(header, [*rows, build_row(len(steps) - 1)], ".gm-decisions.gm-decision-list")


def build_antecedent(rule: Rule, index: int) -> Html:
    """Return the conditions of `rule`, which is at `index` in its list."""
    conditions = (tag("span.gm-condition", format_condition(condition)) for condition in rule.conditions)
    return _join_conditions(conditions) or tag("span.gm-muted", "otherwise" if index else "always")


def build_consequent(step: CoveringStep) -> Html:
    """Return the class that the rule of `step` predicts, in its colour."""
    return swatch(get_class_colour(step.label), step.rule.answer)


def build_trace(trace: RuleTrace, instance: Instance, classes: Sequence[Hashable], target: str) -> Html:
    """Return the rules in `trace`, with each condition's outcome for `instance`. They predict `classes`."""
    rows = []
    if skipped_count := trace.matches[0].index:
        text = f"{format_count(skipped_count, 'earlier rule')}, which the instance does not satisfy"
        rows.append(row("…", tag("span.gm-muted", text), "", ""))
    for match in trace.matches:
        outcomes = zip(match.rule.conditions, match.condition_fractions, strict=True)
        rows.append(
            row(
                match.index + 1,
                _join_conditions(_build_outcome(*outcome, instance) for outcome in outcomes) or "otherwise",
                swatch(get_class_colour(classes.index(match.rule.answer)), match.rule.answer),
                _describe_match(match),
                classes=".gm-fired" if match.fraction else "",
            )
        )
    return table(["", "If (with the instance's value)", truncate(target), "Result"], rows, ".gm-decisions")


def _describe_match(match: RuleMatch) -> str:
    if not match.fraction:
        return "fails"
    return "fires" if match.fraction > 1 - 1e-9 else f"fires for {format_percent(match.fraction)}"


def _build_outcome(condition: Condition, fraction: float, instance: Instance) -> Html:
    """Return `condition` with the value of `instance`, of which `fraction` satisfies it."""
    value = instance.values[condition.column]
    text = (
        "missing" if value is None else format_number(value, 10) if condition.is_numeric else truncate(value)
    )
    mark, style = {1.0: ("✓", ".gm-holds"), 0.0: ("✗", ".gm-fails")}.get(
        fraction, (format_percent(fraction), "")
    )
    return tag(
        f"span.gm-condition{style}",
        tag("b", mark),
        f" {format_condition(condition)} ",
        "" if condition.relation == "=" and fraction == 1 else tag("span.gm-muted", f"({text})"),
    )


def _join_conditions(conditions: Iterable[Html]) -> Html:
    return Html(tag("span.gm-muted", " and ").join(conditions))


def _build_class_bar(weights: FloatArray, max_weight: float) -> Html:
    """Return a bar with a segment for each class in `weights`. `max_weight` fills the width."""
    segments = (
        tag("i", style=f"width:{weights[label] / max_weight:.2%};background:{get_class_colour(label)}")
        for label in weights.nonzero()[0].tolist()
    )
    return tag("div.gm-class-bar", join_html(segments), aria_hidden="true")
