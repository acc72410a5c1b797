"""Varying one or two attributes of an instance while the others stay fixed."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from core.data.encoding import is_numeric
from core.errors import InputError
from core.evaluation.schema_alignment import convert_like
from core.what_if.answers import Answers, ask
from core.what_if.perturbation import list_candidate_values, perturb_instance


@dataclass(frozen=True)
class Regions:
    """A model's predictions on the grid of `x` and `y`. In `answers`, x varies fastest."""

    x: pd.Index  # named for its column
    y: pd.Index
    answers: Answers

    @property
    def verdicts(self) -> np.ndarray:
        """[y, x]: an index into `answers.classes`, or a regressor's number."""
        verdicts = self.answers.verdicts
        return (
            (verdicts.cat.codes if self.answers.classes else verdicts)
            .to_numpy()
            .reshape(len(self.y), len(self.x))
        )

    @property
    def proba(self) -> np.ndarray:
        """[y, x, class]."""
        return self.answers.proba.to_numpy().reshape(len(self.y), len(self.x), len(self.answers.classes))


def sweep(
    model: Any, case: pd.DataFrame, reference: pd.DataFrame, column: Hashable, n_points: int = 100
) -> Answers:
    """Predict an instance at each value of one attribute. The result is indexed by that value.

    Parameters
    ----------
    model : estimator
        A fitted classifier, regressor or Pipeline.
    case : DataFrame
        The instance, as one row. Its own value is always included.
    reference : DataFrame
        The attributes that `model` was fitted on.
    column : hashable
        The attribute to vary.
    n_points : int
        The maximum number of evenly spaced numbers, or of most frequent categories.
    """
    values = list_axis_values(case, reference, column, n_points)
    if is_numeric(reference[column]):
        values = values.union(_get_instance_value(case, reference, column)).rename(column)
    answers = ask(model, perturb_instance(case, reference, len(values), {column: (0, values)}))
    return Answers(answers.verdicts.set_axis(values), answers.proba.set_axis(values))


def decision_regions(
    model: Any, case: pd.DataFrame, reference: pd.DataFrame, x: Hashable, y: Hashable, n_points: int = 60
) -> Regions:
    """Predict an instance on a grid over two attributes.

    Parameters
    ----------
    model : estimator
        A fitted classifier, regressor or Pipeline.
    case : DataFrame
        The instance, as one row. It supplies the other attributes' values.
    reference : DataFrame
        The attributes that `model` was fitted on.
    x, y : hashable
        The two attributes to vary.
    n_points : int
        The maximum number of evenly spaced numbers, or of most frequent categories, on each axis.
    """
    if x == y:
        raise InputError(f"x and y must be two different attributes; both are '{x}'.")
    xs, ys = list_axis_values(case, reference, x, n_points), list_axis_values(case, reference, y, n_points)
    changes = {x: (0, xs[np.tile(np.arange(len(xs)), len(ys))]), y: (0, ys.repeat(len(xs)))}
    return Regions(xs, ys, ask(model, perturb_instance(case, reference, len(xs) * len(ys), changes)))


def list_axis_values(
    case: pd.DataFrame, reference: pd.DataFrame, column: Hashable, n_points: int
) -> pd.Index:
    """Return at most `n_points` numbers, or as many frequent categories plus that of `case`."""
    values = list_candidate_values(reference, column, n_points, max_categories=n_points)
    if values.empty:
        raise InputError(f"Attribute '{column}' has only missing values. Choose another attribute.")
    if is_numeric(reference[column]):
        return values
    return values.union(_get_instance_value(case, reference, column), sort=False).rename(column)


def _get_instance_value(case: pd.DataFrame, reference: pd.DataFrame, column: Hashable) -> pd.Index:
    """Return the value of `column` in `case`, as an index that is empty if the value is missing."""
    values = convert_like(reference[column], case[column].iloc[:1].tolist() if column in case else [])
    return pd.Index([value for value in values.tolist() if pd.notna(value)])
