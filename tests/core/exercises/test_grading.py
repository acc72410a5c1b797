"""The textbook examples, with every mistake calculated by hand."""

import pandas as pd
import pytest
from numpy.random import RandomState

import core
from core.evaluation.binary_metrics import BinaryConfusion
from core.exercises.answers import read_answer
from core.exercises.confidence import generate_basket_questions
from core.exercises.gain import generate_gain_questions
from core.exercises.grading import Grade, Mistake, Part, Verdict
from core.exercises.posterior import create_posterior_part
from core.exercises.precision_recall import create_precision_recall_parts


def grade_text(part, text):
    return part.mark(read_answer(text))


def list_mistakes(part, *texts):
    return [grade_text(part, text).slips for text in texts]


def build_posterior_part(dataset, instance, class_name, smoothing=0):
    table = core.load_dataset(dataset)
    model = core.NaiveBayes(smoothing=smoothing, smooth_prior=False).fit(
        table[list(instance)], table.iloc[:, -1]
    )
    return create_posterior_part(
        model.explain(pd.DataFrame([instance])), model.class_names_.index(class_name)
    )


@pytest.fixture
def no_play():
    """no: 5/14 × 4/5 × 3/5 = 6/35. yes: 9/14 × 3/9 × 3/9 = 1/14."""
    return build_posterior_part("weather", {"humidity": "high", "windy": "TRUE"}, "no")


@pytest.mark.parametrize(
    "text", ["12/17", "24/34", "0.71", "0,706", "0.705", "71%", "70.6%", "0.171/0.243", "0.17/0.24"]
)
def test_a_rounded_posterior_is_graded_correct(no_play, text):
    assert grade_text(no_play, text) == Grade(Verdict.RIGHT)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("0.7", Verdict.RIGHT),
        ("70.6", Verdict.NO_PERCENT_SIGN),
        ("0.72", Verdict.CLOSE),
        ("0.712", Verdict.CLOSE),
        ("17/24", Verdict.CLOSE),
        ("5/7", Verdict.WRONG),
        ("0.6", Verdict.WRONG),
        ("0", Verdict.WRONG),
    ],
)
def test_answers_near_the_tolerance_are_graded(no_play, text, verdict):
    assert grade_text(no_play, text) == Grade(verdict)


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        ("60/141", Mistake.LIKELIHOODS_OVER_ALL_ROWS),  # 5 × 4 × 3 against 9 × 3 × 3
        ("0.022", Mistake.OVER_ALL_ROWS_AND_NOT_NORMALISED),  # 60 / 14³
        ("81%", Mistake.NO_PRIOR),  # 12/25 against 1/9
        ("6/35", Mistake.NOT_NORMALISED),
        ("0.48", Mistake.LIKELIHOOD_ALONE),
        ("5/14", Mistake.PRIOR_ALONE),
        ("5/17", Mistake.OTHER_CLASS),
        ("10/13", Mistake.ONE_MINUS_LIKELIHOOD),  # 5 × 4 × 3 against 9 × 1 × 2
    ],
)
def test_posterior_mistakes_are_recognised(no_play, text, mistake):
    assert grade_text(no_play, text) == Grade(Verdict.SLIP, (mistake,))


def test_omitted_smoothing_is_recognised():
    part = build_posterior_part("weather", {"outlook": "overcast"}, "yes", smoothing=1)
    assert part.right == pytest.approx((9 * 5 / 12) / (9 * 5 / 12 + 5 * 1 / 8))
    assert grade_text(part, "1").slips == (Mistake.NO_SMOOTHING,)


def test_equal_priors_make_a_question_ambiguous():
    part = build_posterior_part("course", {"student": "yes", "age": "18-25", "gender": "male"}, "yes")
    assert part.right == pytest.approx(0.8) == part.slips[Mistake.NO_PRIOR]
    assert not part.is_fair


def test_gain_answers_and_mistakes_match_hand_arithmetic():
    parts = {
        question.split.column: question.parts[0]
        for question in generate_gain_questions(core.load_dataset("loan"), RandomState(0))
    }
    house = parts["owns a house"]  # 0.971 before; branches of 6 and 9 rows, with 0 and 0.918
    assert grade_text(house, "0.42").verdict == grade_text(house, "0.419").verdict == Verdict.RIGHT
    assert list_mistakes(house, "0.512", "0.053", "0.551", "0.971", "0.291", "0.126", "-0.42") == [
        (Mistake.BRANCHES_AVERAGED,),
        (Mistake.BRANCHES_ADDED,),
        (Mistake.ENTROPY_AFTER,),
        (Mistake.ENTROPY_BEFORE,),
        (Mistake.NATURAL_LOGARITHM,),
        (Mistake.COMMON_LOGARITHM,),
        (Mistake.SUBTRACTED_BACKWARDS,),
    ]
    assert house.is_fair
    assert not parts["age group"].is_fair  # three branches of five rows need no weights


def test_precision_and_recall_answers_and_mistakes_match_hand_arithmetic():
    precision, recall = create_precision_recall_parts(BinaryConfusion(4, 1, 3, 4))
    assert grade_text(precision, "4/5").verdict == grade_text(recall, "57%").verdict == Verdict.RIGHT
    assert list_mistakes(precision, "4/7", "4/12", "8/12") == [
        (Mistake.RECALL_FOR_PRECISION,),
        (Mistake.HITS_OVER_ALL_ROWS,),
        (Mistake.ACCURACY,),
    ]
    assert grade_text(recall, "0.8").slips == (Mistake.PRECISION_FOR_RECALL,)
    assert grade_text(recall, "0.575").verdict == Verdict.CLOSE  # one division leaves no room for drift
    assert grade_text(recall, "0.6").verdict == Verdict.CLOSE
    assert not create_precision_recall_parts(BinaryConfusion(4, 2, 2, 9))[0].is_fair


def test_confidence_answers_and_mistakes_match_hand_arithmetic():
    baskets = [["tea", "milk"]] * 3 + [["tea"]] + [["milk"]] * 2 + [["jam"]] * 4
    questions = generate_basket_questions(dict(enumerate(baskets)), RandomState(0))
    [part] = next(
        question.parts
        for question in questions
        if question.rule.baskets.get_names(question.rule.antecedent[0]) == ["tea"]
    )
    assert part.right == 3 / 4
    assert list_mistakes(part, "3/10", "3/5", "1/2", "1,5") == [
        (Mistake.SUPPORT,),
        (Mistake.REVERSED_RULE,),
        (Mistake.CONCLUSION_ALONE,),
        (Mistake.LIFT,),
    ]


def test_mistakes_with_equal_results_are_both_reported():
    part = Part("Confidence", 0.8, {Mistake.SUPPORT: 0.404, Mistake.REVERSED_RULE: 0.4})
    assert not part.has_distinct_mistakes
    assert grade_text(part, "0.40").slips == (Mistake.REVERSED_RULE, Mistake.SUPPORT)
