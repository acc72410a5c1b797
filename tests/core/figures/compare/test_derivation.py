import re
from html import unescape

import numpy as np
import pytest

from core.evaluation.metrics import NumericScores, Scores
from core.figures.compare.derivation import render_measure_derivation

# Three rows of class <a> and one of b. The third row is wrong, and ties with the fourth.
PROBA = np.array([[0.9, 0.1], [0.8, 0.2], [0.4, 0.6], [0.4, 0.6]])
CLASSES = Scores(("<a>", "b"), np.array([0, 0, 0, 1]), PROBA)
NUMBERS = NumericScores(np.array([1.0, 2, 6]), np.array([2.0, 2, 4]))
MEAN = NumericScores(NUMBERS.actual, np.full(3, 3.0))


def render_text(measure, scores, baseline=None):
    markup = render_measure_derivation(measure, scores, baseline or scores)
    return unescape(" ".join(re.sub("<[^>]*>", " ", markup).split()))


@pytest.mark.parametrize(
    ("measure", "parts"),
    [
        ("accuracy", ["3 / 4 = 75.0%"]),
        ("error_rate", ["1 / 4 = 25.0%"]),
        ("precision", ["3 × 1 + 1 × 0.5 / 4 = 0.875", "<a> 3 2 / 2 1 b 1 1 / 2 0.5"]),
        ("recall", ["3 × 0.6667 + 1 × 1 / 4 = 0.750", "<a> 3 2 / 3"]),
        ("f_measure", ["3 × 0.8 + 1 × 0.6667 / 4 = 0.767", "2 × 2 / 2 + 3 0.8"]),
        ("roc_area", ["2.5 / 3 × 1 0.8333"]),
        ("kappa", ["0.75 − 0.5 / 1 − 0.5 = 0.500", "3 × 2 + 1 × 2 / 4² = 0.5"]),
        ("mean_absolute_error", ["2.6 / 4 × 2 = 0.325"]),
        ("root_mean_squared_error", ["√ 1.14 / 4 × 2 = 0.377"]),
    ],
)
def test_a_measure_of_classes_matches_the_hand_calculation(measure, parts):
    assert [part for part in parts if part not in render_text(measure, CLASSES)] == []


@pytest.mark.parametrize(
    ("measure", "ending"),
    [
        ("mean_absolute_error", "3 / 3 = 1"),
        ("root_mean_squared_error", "√ 5 / 3 = 1.291"),
        ("relative_absolute_error", "1 / 2 = 50.0%"),
        ("root_relative_squared_error", "1.29099 / 2.16025 = 59.8%"),
        ("correlation", "2 / 0.942809 × 2.16025 = 0.982"),
    ],
)
def test_a_measure_of_numbers_matches_the_hand_calculation(measure, ending):
    assert render_text(measure, NUMBERS, MEAN).endswith(ending)


def test_an_undefined_measure_shows_the_class_that_makes_it_so():
    always_a = Scores(CLASSES.classes, CLASSES.actual, np.tile([0.75, 0.25], (4, 1)))
    assert "b 1 0 / 0 undefined: never predicted" in render_text("precision", always_a)
