"""The precision and recall of a classifier that tests one value."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import pandas as pd
from numpy.random import RandomState

from core.data.encoding import BoolArray
from core.evaluation.binary_metrics import BinaryConfusion
from core.exercises.grading import Mistake, Part
from core.exercises.question import Question


@dataclass(frozen=True, eq=False)
class PrecisionRecallQuestion(Question):
    value: str  # of the table's first column, for which the classifier predicts the class
    label: int
    is_flagged: BoolArray
    outcomes: BinaryConfusion


def generate_precision_recall_questions(
    table: pd.DataFrame, rng: RandomState
) -> Iterator[PrecisionRecallQuestion]:
    """Yield a question for each value of the first column of `table` and each class, in random order."""
    tested, actual = table.iloc[:, 0].cat, table.iloc[:, -1].cat
    pairs = list(product(range(len(tested.categories)), range(len(actual.categories))))
    for code, label in rng.permutation(pairs).tolist():
        is_flagged = tested.codes.to_numpy() == code
        outcomes = BinaryConfusion.from_masks(actual.codes.to_numpy() == label, is_flagged)
        if outcomes.kappa > 0:  # nobody would use a classifier that does worse than chance
            parts = create_precision_recall_parts(outcomes)
            yield PrecisionRecallQuestion(table, parts, tested.categories[code], label, is_flagged, outcomes)


def create_precision_recall_parts(outcomes: BinaryConfusion) -> tuple[Part, Part]:
    """Return the precision and recall of `outcomes`, each with the results of the common mistakes."""
    precision, recall = float(outcomes.precision), float(outcomes.recall)
    mistakes = {
        Mistake.HITS_OVER_ALL_ROWS: outcomes.true_positives / sum(vars(outcomes).values()),
        Mistake.ACCURACY: outcomes.accuracy,
    }
    return (
        Part("Precision", precision, {Mistake.RECALL_FOR_PRECISION: recall, **mistakes}),
        Part("Recall", recall, {Mistake.PRECISION_FOR_RECALL: precision, **mistakes}),
    )
