"""Weka's AttributeSelectedClassifier: a model whose own step is attribute selection."""

from dataclasses import dataclass
from typing import Any

from core.data.size import ProblemSize
from core.errors import InputError
from core.models.meta import filtered
from core.prepare.feature_selection import SelectColumns
from core.prepare.nested import NestedStep, NestedSteps, StepListParameter
from core.schemes import move_flag_to_front, parse_options
from core.selection.runtime import estimate_selection_seconds
from core.selection.weka_schemes import EVALUATOR_LINE, SEARCH_LINE, format_selection, parse_selection
from core.selection.weka_text import format_selection_text

_STEP = "select_columns"
_LINES = (EVALUATOR_LINE, SEARCH_LINE)


@dataclass(frozen=True, kw_only=True)
class _SelectionSteps(StepListParameter):
    """Steps whose Weka form is an evaluator after -E and a search after -S."""

    def list_flags(self) -> list[str]:
        return [line.flag for line in _LINES]

    def regroup_tokens(self, tokens: list[str]) -> list[str]:
        return move_flag_to_front(move_flag_to_front(tokens, SEARCH_LINE.flag), EVALUATOR_LINE.flag)

    def parse_flag(self, tokens: list[str]) -> tuple[NestedSteps, int] | None:
        count = 0
        while count < len(tokens) and tokens[count] in self.list_flags():
            count += 2
        if not count:
            return None
        defaults = {line.name: line.default for line in _LINES}
        lines = parse_options("AttributeSelectedClassifier", _LINES, tokens[:count], defaults=defaults)
        return NestedSteps([NestedStep.from_settings(_STEP, parse_selection(*lines.values()))]), count

    def format_flag(self, value: Any) -> list[str]:
        if [step.kind for step in value] != [_STEP]:
            raise InputError("AttributeSelectedClassifier has a Weka line only with one selection step.")
        evaluator, search = format_selection(dict(value[0].settings))
        return [EVALUATOR_LINE.flag, evaluator, SEARCH_LINE.flag, search]


STEPS = _SelectionSteps(
    name="steps",
    label="Steps",
    help="The model's own attribute selection. It runs on the training instances of each fold.",
    default=NestedSteps([NestedStep(_STEP, (("method", "cfs"),))]),
    is_primary=True,
)


def _format_model(model: Any) -> str:
    reports = (
        format_selection_text(step.selection_, "class", model.target_position or len(step.inputs_) + 1)
        for step in model.steps_
        if isinstance(step, SelectColumns)
    )
    return f"AttributeSelectedClassifier:\n\n{''.join(reports)}\n\nClassifier Model\n{model.base_.to_text()}"


class AttributeSelectedClassifier(filtered.FilteredClassifier):
    """A base classifier on the attributes that are selected from its training rows.

    Parameters
    ----------
    steps : list, default=None
        Such as `[("select_columns", {"method": "relief", "count": 5})]`. None is CFS with best-first search.
    base : classifier, default=None
        Any of GlassMine's classifiers. None is `J48()`.
    target_position : int, default=0
        The position of the class in the file, from 1, by which `to_text` numbers the attributes. 0 is last.
    """

    parameters = (STEPS, filtered.BASE, filtered.TARGET_POSITION)

    def to_text(self) -> str:
        return _format_model(self)


class AttributeSelectedRegressor(filtered.FilteredRegressor):
    """A base regressor on the attributes that are selected from its training rows.

    Parameters
    ----------
    steps : list, default=None
        Such as `[("select_columns", {"method": "relief", "count": 5})]`. None is CFS with best-first search.
    base : regressor, default=None
        Any of GlassMine's regressors. None is `LinearRegression()`.
    target_position : int, default=0
        The position of the target in the file, from 1, by which `to_text` numbers the attributes. 0 is last.
    """

    parameters = (STEPS, filtered.REGRESSION_BASE, filtered.TARGET_POSITION)

    def to_text(self) -> str:
        return _format_model(self)


def estimate_attribute_selected(
    size: ProblemSize, model: AttributeSelectedClassifier | AttributeSelectedRegressor
) -> float:
    """Estimate the seconds of one fold, which selects the attributes and fits the base model once."""
    is_numeric = isinstance(model, AttributeSelectedRegressor)
    return filtered.estimate_filtered(size, model) + sum(
        estimate_selection_seconds(size, dict(step.settings), is_numeric)
        for step in model.get_steps()
        if step.kind == _STEP
    )
