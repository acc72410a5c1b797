"""The template variables of a lesson's text, which docs/lessons.md describes as facts."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import Any, Literal

import numpy as np
import pandas as pd

from core.errors import InputError
from core.evaluation.results import Evaluation
from core.lessons import queries
from core.lessons.baskets import count_support, parse_rule
from core.lessons.mistakes import apply_mistakes
from core.lessons.queries import get_tree_model, resolve_class_index, resolve_model
from core.lessons.schema import resolve_name
from core.study.association import RuleMining
from core.study.comparison import Comparison, label_model
from core.study.evaluator import evaluate_model, fit_model, score_training_set
from core.study.instance import get_instance
from core.study.study import Study

ValueFormat = Literal["count", "percent", "share", "number", "score", "ratio", "p", "words"]


@dataclass(frozen=True)
class TemplateVariable:
    """A value that `compute` derives from a study, displayed in the number format `form`."""

    form: ValueFormat
    compute: Callable[..., Any]  # takes the study, then the arguments as they were written

    def accepts(self, arguments: tuple[str, ...]) -> bool:
        """Return whether `arguments` match the signature of `compute`."""
        try:
            signature(self.compute).bind(None, *arguments)
        except TypeError:
            return False
        return True

    @property
    def usage(self) -> tuple[str, ...]:
        """The parameter names of `compute`. Error messages show them to lesson authors."""
        _, *arguments = signature(self.compute).parameters.values()
        return tuple(
            parameter.name.strip("_").upper() + "…" * (parameter.kind == parameter.VAR_POSITIONAL)
            for parameter in arguments
        )


def _get_column(study: Study, name: str) -> pd.Series:
    return study.table[resolve_name(name, study.table.columns, "column")]


def _count_rows(study: Study, *conditions: str) -> int:
    mask = np.ones(len(study.table), bool)
    for condition in conditions:
        name, equals, value = map(str.strip, condition.partition("="))
        if not equals:
            raise InputError(f"'{condition}' is not a condition. Write it as column = value.")
        values = _get_column(study, name)
        values_by_text = {
            f"{cell:.10g}" if isinstance(cell, float) else str(cell): cell
            for cell in values.dropna().unique()
        }
        mask &= (values == values_by_text[resolve_name(value, values_by_text, f"value of {name}")]).to_numpy()
    return int(mask.sum())


def _compute_fraction(study: Study, condition: str, *among: str) -> float:
    return _count_rows(study, condition, *among) / (_count_rows(study, *among) or np.nan)


def _get_instance_value(study: Study, column: str) -> Any:
    values = get_instance(study).values
    value = values[resolve_name(column, values, "column")]
    return "unknown" if value is None else f"{value:.10g}" if isinstance(value, float) else value


def _compute_product(study: Study, class_: str) -> float:
    return float(np.exp(queries.explain_naive_bayes(study).log_products[resolve_class_index(study, class_)]))


def _get_split(study: Study, column: str) -> Any:
    splits = queries.get_root_splits(study)
    return splits[resolve_name(column, splits, "split")]


def _create_split_score(name: str) -> TemplateVariable:
    def compute(study: Study, column: str) -> float:
        if name not in (scores := _get_split(study, column).scores):
            raise InputError(f"{get_tree_model(study).title} has no such score. Set another tree.")
        return float(scores[name])

    return TemplateVariable("score", compute)


def _compute_impurity_after(study: Study, column: str) -> float:
    groups = [group for _, group in _get_split(study, column).branches]
    return float(np.average([group.impurity for group in groups], weights=[group.weight for group in groups]))


def _count_errors_after(study: Study, column: str) -> float:
    return float(sum(group.weight - group.counts.max() for _, group in _get_split(study, column).branches))


def _evaluate_classifier(study: Study, model: str) -> Evaluation:
    return evaluate_model(study, resolve_model(study, model)).as_classification()


def _create_class_metric(measure: str) -> TemplateVariable:
    def compute(study: Study, model: str, class_: str) -> float:
        return float(
            _evaluate_classifier(study, model).per_class(measure)[resolve_class_index(study, class_)]
        )

    return TemplateVariable("percent", compute)


def _run_comparison(study: Study) -> Comparison:
    return Comparison.run(study, list(study.setup.get_compared_models().values()))


def _get_p_value(study: Study, model: str, other: str) -> float:
    pair = {label_model(resolve_model(study, kind)) for kind in (model, other)}
    for names, difference in _run_comparison(study).differences.items():
        if set(names) == pair:
            return difference.adjusted_p
    raise InputError(f"{model} and {other} are not tested against each other. List both under 'compare'.")


TEMPLATE_VARIABLES: dict[str, TemplateVariable] = {
    "rows": TemplateVariable("count", _count_rows),
    "share": TemplateVariable("percent", _compute_fraction),
    "rows in file": TemplateVariable("count", lambda study: len(study.source.table)),
    "columns in file": TemplateVariable("count", lambda study: study.source.table.shape[1]),
    "missing": TemplateVariable("count", lambda study, column: _get_column(study, column).isna().sum()),
    "distinct": TemplateVariable("count", lambda study, column: _get_column(study, column).nunique()),
    "case": TemplateVariable("words", _get_instance_value),
    "product": TemplateVariable("number", _compute_product),
    "posterior": TemplateVariable(
        "number",
        lambda study, class_: queries.explain_naive_bayes(study).posterior[
            resolve_class_index(study, class_)
        ],
    ),
    "mistaken product": TemplateVariable(
        "number",
        lambda study, class_: apply_mistakes(queries.explain_naive_bayes(study), study.setup).product(
            resolve_class_index(study, class_)
        ),
    ),
    "mistaken verdict": TemplateVariable(
        "words",
        lambda study: study.classes[apply_mistakes(queries.explain_naive_bayes(study), study.setup).winner],
    ),
    "first split": TemplateVariable("words", lambda study: next(iter(queries.get_root_splits(study)))),
    "leaves": TemplateVariable("count", lambda study: fit_model(study, get_tree_model(study)).n_leaves),
    "leaves as grown": TemplateVariable("count", lambda study: queries.explain_tree(study).grown.n_leaves),
    "impurity": TemplateVariable("score", lambda study: queries.explain_root(study).group.impurity),
    "impurity after": TemplateVariable("score", _compute_impurity_after),
    "wrong after": TemplateVariable("count", _count_errors_after),
    "gain": _create_split_score("gain"),
    "split information": _create_split_score("split_information"),
    "gain ratio": _create_split_score("gain_ratio"),
    "gini gain": _create_split_score("gini_gain"),
    "folds": TemplateVariable("count", lambda study: study.setup.folds),
    "right": TemplateVariable("count", lambda study, model: _evaluate_classifier(study, model).n_correct),
    "accuracy": TemplateVariable("percent", lambda study, model: _evaluate_classifier(study, model).accuracy),
    "training accuracy": TemplateVariable(
        "percent",
        lambda study, model: (
            score_training_set(study, resolve_model(study, model)).as_classification().accuracy
        ),
    ),
    "precision": _create_class_metric("precision"),
    "recall": _create_class_metric("recall"),
    "leader": TemplateVariable("words", lambda study: _run_comparison(study).ranked[0].name),
    "p": TemplateVariable("p", _get_p_value),
    "baskets": TemplateVariable("count", count_support),
    "items": TemplateVariable("count", lambda study: len(RuleMining(study).baskets.items)),
    "support": TemplateVariable(
        "share", lambda study, *items: count_support(study, *items) / count_support(study)
    ),
    "confidence": TemplateVariable(
        "percent", lambda study, if_, then: parse_rule(study, if_, then).confidence[0]
    ),
    "lift": TemplateVariable("ratio", lambda study, if_, then: parse_rule(study, if_, then).lift[0]),
    "least support": TemplateVariable("share", lambda study: RuleMining(study).support),
    "rules": TemplateVariable("count", lambda study: len(RuleMining(study).filter_rules())),
}
