"""The information gain of one split, as ID3 scores it at the root."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log, log10

import pandas as pd
from numpy.random import RandomState

from core.exercises.grading import ROUNDING_TOLERANCE, Mistake, Part
from core.exercises.question import Question
from core.trees.explaining.nodes import Group, Rival
from core.trees.id3 import ID3


@dataclass(frozen=True, eq=False)
class GainQuestion(Question):
    root: Group
    split: Rival


def generate_gain_questions(table: pd.DataFrame, rng: RandomState) -> Iterator[GainQuestion]:
    """Yield a question for each candidate split of `table`, in an order drawn from `rng`."""
    root = ID3(max_depth=1).fit(table.iloc[:, :-1], table.iloc[:, -1]).explain().node(0)
    splits = sorted(
        (candidate for candidate in root.rivals if candidate.branches), key=lambda candidate: candidate.column
    )
    for index in rng.permutation(len(splits)):
        yield GainQuestion(table, (create_gain_part(root.group, splits[index]),), root.group, splits[index])


def create_gain_part(root: Group, split: Rival) -> Part:
    """Return the information gain of `split` at `root`, and the result of each common mistake."""
    gain, entropies = split.scores["gain"], [branch.impurity for _, branch in split.branches]
    mistakes = {
        Mistake.BRANCHES_AVERAGED: root.impurity - sum(entropies) / len(entropies),
        Mistake.BRANCHES_ADDED: root.impurity - sum(entropies),
        Mistake.ENTROPY_AFTER: split.scores["entropy_after"],
        Mistake.ENTROPY_BEFORE: root.impurity,
        Mistake.NATURAL_LOGARITHM: gain * log(2),
        Mistake.COMMON_LOGARITHM: gain * log10(2),
        Mistake.SUBTRACTED_BACKWARDS: -gain,
    }
    return Part("Gain", gain, mistakes, ROUNDING_TOLERANCE)
