"""Scoring a table of new instances."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from core.data.matching import MergedValue
from core.evaluation.schema_alignment import UnseenValue, match_instances, respell_values
from core.what_if.answers import Answers, ask


@dataclass(frozen=True)
class ScoredCases:
    """The result of `score_cases`."""

    cases: pd.DataFrame  # as given
    answers: Answers
    unseen: tuple[UnseenValue, ...]  # in an attribute these count as missing; in the target, as errors
    unused: tuple[Hashable, ...]  # columns that the model does not know
    actual: pd.Series | None  # the target in the model's spelling, if the cases have it
    merged: tuple[MergedValue, ...]  # values that were matched despite their spelling

    @property
    def n_known(self) -> int:
        """The number of instances that have a target value."""
        return 0 if self.actual is None else int(self.actual.count())

    @property
    def n_correct(self) -> int:
        """The number of instances whose target is predicted correctly."""
        if self.actual is None:
            return 0
        return int((self.actual.astype(object) == self.answers.verdicts.astype(object)).sum())

    def table(self, verdict: str = "prediction", probability: str = "P({})") -> pd.DataFrame:
        """Return the instances with their predictions. A column name that is taken gets underscores.

        Parameters
        ----------
        verdict : str
            The name of the column of predictions.
        probability : str
            A format string that names each class's column of probabilities.
        """
        proba = [(probability.format(label), values) for label, values in self.answers.proba.items()]
        return append_columns(self.cases, [(verdict, self.answers.verdicts), *proba])


def score_cases(
    model: Any, cases: pd.DataFrame, reference: pd.DataFrame, target: Hashable | None = None
) -> ScoredCases:
    """Match new instances to the training table, and predict them.

    Columns and categories are matched by name, ignoring order, letter case and surrounding spaces.

    Parameters
    ----------
    model : estimator
        A fitted classifier, regressor or Pipeline.
    cases : DataFrame
        The new instances.
    reference : DataFrame
        The attributes that `model` was fitted on.
    target : hashable, optional
        The target's name. If `cases` has that column, the predictions are scored against it.
    """
    matched = match_instances(cases, reference, target)
    answers = ask(model, matched.to_reference_types(reference))
    actual, unseen, merged = matched.actual, matched.unseen, matched.merged
    if actual is not None and answers.classes:
        actual, unseen_classes, merged_classes = respell_values(actual, answers.classes, target)
        unseen, merged = (*unseen, *unseen_classes), (*merged, *merged_classes)
    return ScoredCases(cases, answers, unseen, tuple(matched.unused), actual, merged)


def append_columns(table: pd.DataFrame, new_columns: Iterable[tuple[str, pd.Series]]) -> pd.DataFrame:
    """Return `table` with `new_columns`, as (name, values). A name that is taken gets underscores."""
    columns = dict(table.items())
    for name, values in new_columns:
        while name in columns:
            name += "_"
        columns[name] = values.set_axis(table.index)
    return pd.DataFrame(columns, copy=False)
