"""A model's predictions for many instances, in one form for every kind of model."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_regressor
from sklearn.pipeline import Pipeline

from core.estimator import Classifier, find_most_probable


@dataclass(frozen=True)
class Answers:
    """The predicted classes or numbers (`verdicts`), and the class probabilities (`proba`)."""

    verdicts: pd.Series  # a class for each instance; for a regressor, a number
    proba: pd.DataFrame  # a column for each class, in declared order where known; none for a regressor

    @property
    def classes(self) -> tuple[Hashable, ...]:
        return tuple(self.proba.columns)


def ask(model: Any, cases: pd.DataFrame) -> Answers:
    """Predict instances with a fitted model.

    Parameters
    ----------
    model : estimator
        A fitted classifier, regressor or Pipeline. A class gets probability 1 if it has no `predict_proba`.
    cases : DataFrame
        The instances, with the columns that `model` was fitted on.
    """
    if is_regressor(model):
        return Answers(
            pd.Series(np.ravel(model.predict(cases)), cases.index), pd.DataFrame(index=cases.index)
        )
    final_estimator = model
    while isinstance(final_estimator, Pipeline):
        final_estimator = final_estimator[-1]
    if isinstance(final_estimator, Classifier):  # its prediction is the most probable class
        if isinstance(model, Classifier):
            proba = model.declared_proba(cases)
        else:
            proba = np.zeros((len(cases), len(final_estimator.class_names_)))
            proba[:, pd.Index(final_estimator.class_names_).get_indexer(model.classes_)] = (
                model.predict_proba(cases)
            )
        classes, labels = pd.Index(final_estimator.class_names_), find_most_probable(proba)
    else:
        classes = pd.Index(model.classes_)
        labels = classes.get_indexer(model.predict(cases))
        has_proba = hasattr(model, "predict_proba")
        proba = model.predict_proba(cases) if has_proba else np.eye(len(classes))[labels]
    verdicts = pd.Series(pd.Categorical.from_codes(labels, classes), cases.index)
    return Answers(verdicts, pd.DataFrame(proba, cases.index, classes))
