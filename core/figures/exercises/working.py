"""A question's worked solution, in the tables and formulas of the models' pages."""

from core.exercises.confidence import ConfidenceQuestion
from core.exercises.gain import GainQuestion
from core.exercises.posterior import PosteriorQuestion
from core.exercises.precision_recall import PrecisionRecallQuestion
from core.exercises.question import Question
from core.figures.bayes.calculation_table import render_calculation_table
from core.figures.compare.threshold import (
    get_binary_class_names,
    render_formula_table,
    render_outcomes_matrix,
)
from core.figures.exercises.asking import get_classes, get_row_noun
from core.figures.markup import Html, tag
from core.figures.rules.listing import build_rule_calculation
from core.figures.trees.split_candidates import explain_candidate, format_impurity_formula
from core.trees.impurity import ImpurityMeasure


def render_solution(question: Question) -> Html:
    if isinstance(question, PosteriorQuestion):
        parts = [render_calculation_table(question.breakdown, range(len(question.breakdown.classes)))]
    elif isinstance(question, GainQuestion):
        parts = [
            format_impurity_formula(question.root, ImpurityMeasure.ENTROPY),
            explain_candidate(question.split, question.root, ImpurityMeasure.ENTROPY, get_classes(question)),
        ]
    elif isinstance(question, PrecisionRecallQuestion):
        names = get_binary_class_names(get_classes(question), question.label)
        formulas = render_formula_table(question.outcomes, only=("accuracy", "precision", "recall"))
        parts = [render_outcomes_matrix(question.outcomes, names, ""), formulas]
    else:
        assert isinstance(question, ConfidenceQuestion)
        parts = [
            build_rule_calculation(question.rule, get_row_noun(question), only=("Support", "Confidence"))
        ]
    return tag("div.gm-explanation.gm-solution", *parts)
