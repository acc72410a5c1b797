"""The sentences of the Explore page."""

from collections.abc import Mapping, Sequence
from math import isnan

from core.evaluation.results import AnyEvaluation, NumericEvaluation
from core.explore.association import Association
from core.explore.ranking import MAX_PAIRED_ATTRIBUTES
from core.explore.selection import Condition
from core.figures.explore.style import get_group_name
from core.formatting import format_count, format_fixed, format_list, format_number, format_percent, truncate
from core.study.exploration import LARGE_ERROR_FRACTION, Exploration

MEASURE_NAMES = {"pearson": "Pearson's r", "cramer": "Cramér's V", "eta": "correlation ratio η"}


def describe_pair(exploration: Exploration, x: str, y: str) -> str:
    """Return the headline of a plot of the attributes `x` and `y` of `exploration`."""
    ranking, subject = exploration.rank_attributes(), f"{truncate(x)} and {truncate(y)}"
    if x == y:
        return f"Both axes show {truncate(x)}."
    if (
        {x, y} == {*ranking.pair}
        and len(ranking.names) > 2
        and ranking.is_informative
        and exploration.groups.is_present.any()
    ):
        pairs = "all pairs" if len(ranking.names) <= MAX_PAIRED_ATTRIBUTES else "the pairs tried"
        groups = "low and high targets" if exploration.groups.is_binned else "the classes"
        return f"Of {pairs}, {subject} separate {groups} best."
    association = exploration.measure_associations((x, y))[x, y]
    if isnan(association.value):
        return f"{subject} have too few instances or values to measure an association."
    return f"{subject}: {_format_association(association)}."


def describe_strongest_association(associations: Mapping[tuple[str, str], Association]) -> str:
    """Return a sentence on the largest of `associations` in absolute value."""
    defined = {
        pair: association for pair, association in associations.items() if not isnan(association.value)
    }
    if not defined:
        return "These attributes have too few instances or values to measure an association."
    second, first = pair = max(defined, key=lambda pair: abs(defined[pair].value))
    subject = f"{truncate(first)} and {truncate(second)}"
    return f"{subject} are the most strongly associated: {_format_association(defined[pair])}."


def describe_medians(exploration: Exploration, name: str) -> str:
    """Return a sentence on the lowest and the highest class median of the attribute `name`."""
    attribute, boxes = exploration.get_attribute(name), exploration.compute_boxes(name)
    if not boxes:
        return f"{truncate(name)} has no values."
    ordered = sorted(boxes, key=lambda label: boxes[label].quartiles[1])
    low, high = (attribute.format_value(boxes[label].quartiles[1]) for label in (ordered[0], ordered[-1]))
    if low == high:
        return f"The median of {truncate(name)} is {low}{' in every class' * (len(boxes) > 1)}."
    low_name, high_name = (
        truncate(get_group_name(exploration.groups, label)) for label in (ordered[0], ordered[-1])
    )
    return f"The median of {truncate(name)} runs from {low} ({low_name}) to {high} ({high_name})."


def describe_table(exploration: Exploration) -> str:
    """Return a sentence on the size of the table of `exploration`, and on its missing values."""
    missing_count = exploration.count_missing_values()
    return (
        f"{format_count(len(exploration.table), 'instance')} and "
        f"{format_count(len(exploration.names), 'attribute')}, "
        f"with {format_count(missing_count, 'missing value') if missing_count else 'no missing values'}."
    )


def describe_errors(title: str, evaluation: AnyEvaluation) -> str:
    """Return a sentence on the errors of the model `title` in the cross-validation `evaluation`."""
    validation = f"{evaluation.splits.n_splits}-fold cross-validation"
    if isinstance(evaluation, NumericEvaluation):
        return f"{title} has a mean absolute error of {format_number(evaluation.mean_loss)} in {validation}."
    return (
        f"{title} misclassifies {format_count(evaluation.count(evaluation.losses.astype(bool)), 'instance')} "
        f"({format_percent(evaluation.mean_loss)}) in {validation}."
    )


def describe_error_marker(evaluation: AnyEvaluation) -> str:
    """Return the legend entry for the crosses that mark the errors of `evaluation`."""
    if isinstance(evaluation, NumericEvaluation):
        return f"✖ largest {LARGE_ERROR_FRACTION:.0%} of errors"
    return "✖ misclassified"


def describe_conditions(conditions: Sequence[Condition]) -> str:
    """Return `conditions` as one sentence fragment, such as "age from 20 to 30; sex: female"."""
    return "; ".join(map(_describe_condition, conditions))


def _describe_condition(condition: Condition) -> str:
    attribute, name = condition.attribute, truncate(condition.attribute.name)
    if attribute.is_nominal:
        return f"{name}: {format_list([truncate(value) for value in condition.values]) or 'no value'}"
    low, high = (attribute.format_value(value, 14) for value in condition.values)
    return f"{name} from {low} to {high}"


def _format_association(association: Association) -> str:
    return f"{MEASURE_NAMES[association.measure]} = {format_fixed(association.value, 2)}"
