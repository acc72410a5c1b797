"""One instance under other parameter values of a lazy learner, which needs no refit for them."""

from collections.abc import Iterable
from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from core.data.encoding import FloatArray
from core.models.neighbours.knn import KNN
from core.models.neighbours.kstar import Influence, KStar


def explain_by_setting(
    model: KStar, case: pd.DataFrame, setting: str, values: Iterable[Any]
) -> list[Influence]:
    """Explain `case` with `model` for each of `values` of `setting`, which is "blend" or "missing"."""
    table = model.encode(case.iloc[:1])
    return [copy(model).set_params(**{setting: value}).explain_encoded(table, n_shown=1) for value in values]


def predict_proba_by_k(model: KNN, case: pd.DataFrame, k_values: Iterable[int]) -> FloatArray:
    """Return the probabilities, [k, class], that `model` gives `case` for each of `k_values`."""
    table = model.encode(case)
    return np.array(
        [copy(model).set_params(k=k).proba_of_rows(table, table.get_all_rows())[0] for k in k_values]
    )
