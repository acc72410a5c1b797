import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import core
from core.evaluation.dataset import EncodedDataset
from core.evaluation.friedman import Ranking
from core.evaluation.results import Evaluation, NumericEvaluation
from core.evaluation.significance import (
    adjust_by_holm,
    compare_all_pairs,
    compare_results,
    run_corrected_t_test,
    run_mcnemar_test,
)
from core.evaluation.split_evaluator import SplitEvaluator
from core.evaluation.splits import Splits, Validation

FIRST = np.array([0.90, 0.85, 0.95, 0.80, 0.88, 0.92, 0.86, 0.91, 0.83, 0.89])
SECOND = np.array([0.86, 0.84, 0.88, 0.81, 0.82, 0.90, 0.80, 0.85, 0.84, 0.83])


def create_splits(split_of):
    return Splits(np.arange(len(split_of)), np.array(split_of), max(split_of) + 1)


def create_result(misclassified, splits):
    return Evaluation(
        ("a", "b"), np.zeros(len(misclassified), np.int32), np.eye(2)[np.array(misclassified, int)], splits, 0
    )


def test_the_corrected_t_test_agrees_with_weka_and_baycomp():
    assert run_corrected_t_test(FIRST - SECOND, 1 / 9).p == pytest.approx(0.03229987398986)


def test_ten_folds_get_the_correction_of_one_ninth():
    splits = create_splits(np.repeat(range(10), 100).tolist())
    results = [
        create_result((np.arange(100) >= np.rint(100 * model)[:, None]).ravel(), splits)
        for model in (FIRST, SECOND)
    ]
    test = compare_results(*results)
    assert (test.test, test.mean_difference, test.p) == (
        "corrected_t",
        pytest.approx(0.036),
        pytest.approx(0.03229987),
    )


def test_a_single_split_of_numbers_gets_scipys_paired_t_test():
    results = [
        NumericEvaluation(np.zeros(10), model, create_splits([0] * 10), 0) for model in (SECOND, FIRST)
    ]
    test, expected = compare_results(*results), stats.ttest_rel(FIRST, SECOND)
    assert (test.test, test.p) == ("paired_t", pytest.approx(expected.pvalue))
    assert test.mean_difference + test.margin == pytest.approx(expected.confidence_interval().high)


@given(st.integers(0, 60), st.integers(1, 60))
def test_mcnemars_test_is_scipys_binomial_test(first, second):
    test = run_mcnemar_test(np.array([1] * first + [-1] * second + [0] * 5))
    assert test.p == pytest.approx(stats.binomtest(first, first + second).pvalue)


def test_holm_agrees_with_statsmodels():
    assert adjust_by_holm([0.01, 0.04, 0.03, 0.005, 0.6, 0.7]) == pytest.approx(
        [0.05, 0.12, 0.12, 0.03, 1, 1]
    )


def test_the_same_small_difference_in_every_fold_is_not_significant():
    splits = create_splits([0, 0, 1, 1])
    perfect, weak = create_result([0, 0, 0, 0], splits), create_result([1, 0, 1, 0], splits)
    assert compare_results(perfect, weak).p == 0.5
    assert compare_results(perfect, perfect).p == 1


def compute_rejection_rate(validation, strengths, n_trials):
    """Each model sees one column. Columns of equal strength make models that are equally good."""
    random, rejections = np.random.default_rng(1), 0
    for _ in range(n_trials):
        y = random.integers(0, 2, 150)
        problems = [
            EncodedDataset.from_data(pd.DataFrame({"x": random.normal(strength * y)}), y)
            for strength in strengths
        ]
        splits = validation.splits(problems[0].target, problems[0].target)
        results = [SplitEvaluator(model, model, splits).evaluate(core.NaiveBayes()) for model in problems]
        rejections += any(test.is_significant for test in compare_all_pairs(results).values())
    return rejections / n_trials


@pytest.mark.parametrize(
    ("validation", "n_models"), [(Validation(folds=5), 2), (Validation("split"), 2), (Validation("split"), 4)]
)
@pytest.mark.slow
def test_type_1_errors_between_equal_models_stay_near_five_per_cent(validation, n_models):
    assert 0 < compute_rejection_rate(validation, [1] * n_models, 250) <= 0.07


def test_a_real_difference_is_found():
    assert compute_rejection_rate(Validation(), [0.3, 2.5], 20) >= 0.9


@given(st.integers(0, 1000))
def test_friedmans_test_agrees_with_scipy_also_with_ties(seed):
    losses = np.random.default_rng(seed).integers(0, 4, (9, 4)).astype(float)
    ranking = Ranking(losses)
    assert (ranking.statistic, ranking.p) == pytest.approx(tuple(stats.friedmanchisquare(*losses.T)))


def test_the_critical_difference_and_the_groups_by_hand():
    ranking = Ranking(np.tile([0.3, 0.1, 0.2, 0.4], (14, 1)))
    assert ranking.critical_difference == pytest.approx(2.569 * (4 * 5 / (6 * 14)) ** 0.5, abs=1e-3)
    assert ranking.groups == [[1, 2], [2, 0], [0, 3]]
    assert ranking.wins[1].tolist() == [14, 0, 14, 14]


def test_models_that_always_tie_do_not_differ():
    ranking = Ranking(np.ones((5, 2)))
    assert (ranking.p, ranking.groups) == (1, [[0, 1]])
