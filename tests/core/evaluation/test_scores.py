import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import calibration, metrics

from core.evaluation import curves
from core.evaluation.binary_metrics import BinaryConfusion, apply_threshold, compute_cost_threshold
from core.evaluation.metrics import NumericScores, Scores


def create_random_scores(seed, n_rows=200):
    random = np.random.default_rng(seed)
    actual = random.integers(0, 3, n_rows).astype(np.int32)
    weights = random.integers(1, 5, (n_rows, 3)) + np.eye(3)[actual]  # few values, so many ties
    return Scores(("a", "b", "c"), actual, weights / weights.sum(axis=1, keepdims=True))


@given(st.integers(0, 1000))
def test_measures_agree_with_scikit_learn(seed):
    scores = create_random_scores(seed)
    pair = scores.actual, scores.proba.argmax(axis=1)
    assert np.array_equal(scores.confusion, metrics.confusion_matrix(*pair))
    assert scores.kappa == pytest.approx(metrics.cohen_kappa_score(*pair))
    weighted = metrics.precision_recall_fscore_support(*pair, average="weighted")[:3]
    assert (scores.precision, scores.recall, scores.f_measure) == pytest.approx(weighted)
    area = metrics.roc_auc_score(scores.actual, scores.proba, multi_class="ovr", average="weighted")
    assert scores.roc_area == pytest.approx(area)


@pytest.mark.parametrize("threshold", [0.2, 0.35, 0.5])
def test_outcomes_at_a_threshold_agree_with_scikit_learn(threshold):
    scores = create_random_scores(1)
    pair = scores.actual == 1, apply_threshold(scores.proba[:, 1], threshold)
    outcomes = BinaryConfusion.from_masks(*pair)
    assert outcomes.mcc == pytest.approx(metrics.matthews_corrcoef(*pair))
    assert outcomes.kappa == pytest.approx(metrics.cohen_kappa_score(*pair))
    assert outcomes.f_measure == pytest.approx(metrics.f1_score(*pair))
    assert outcomes.specificity == pytest.approx(metrics.recall_score(*pair, pos_label=False))


def test_a_class_that_is_never_predicted_leaves_precision_and_f_undefined():
    scores = Scores(("a", "b"), np.array([0, 0, 1]), np.array([[0.9, 0.1]] * 3))
    assert np.isnan([scores.precision, scores.f_measure, scores.by_class.precision["b"]]).all()
    assert scores.recall == pytest.approx(2 / 3)


def test_a_declared_class_without_rows_does_not_affect_the_means():
    scores = Scores(("a", "b", "unused"), np.array([0, 1]), np.eye(3)[:2])
    assert (scores.precision, scores.roc_area) == (1, 1)


def test_costs_set_the_threshold_and_the_total():
    assert compute_cost_threshold(false_negative_cost=4, false_positive_cost=1) == 0.2
    assert BinaryConfusion(5, 3, 2, 10).compute_cost(false_negative_cost=4, false_positive_cost=1) == 11
    assert apply_threshold(np.array([0.7 - 0.4, 0.29]), 0.3).tolist() == [True, False]


def test_numeric_errors_by_hand():
    scores = NumericScores(np.array([1.0, 2, 3]), np.array([2.0, 2, 2]))
    assert scores.mean_absolute_error == pytest.approx(2 / 3)
    assert scores.root_mean_squared_error == pytest.approx((2 / 3) ** 0.5)
    assert np.isnan(scores.correlation)


def test_curves_are_downsampled_but_keep_their_area():
    random = np.random.default_rng(1)
    is_positive = random.random(20_000) < 0.3
    scores = random.beta(2 + is_positive, 3)
    roc, steps = (
        curves.compute_roc_curve(scores, is_positive),
        curves.compute_precision_recall_curve(scores, is_positive),
    )
    assert len(roc.x) <= curves.MAX_CURVE_POINTS
    assert (roc.x[0], roc.y[0], roc.x[-1], roc.y[-1]) == (0, 0, 1, 1)
    assert metrics.auc(roc.x, roc.y) == pytest.approx(metrics.roc_auc_score(is_positive, scores), abs=1e-3)
    precision = metrics.average_precision_score(is_positive, scores)
    assert np.diff(steps.x) @ steps.y[1:] == pytest.approx(precision, abs=3e-3)


def test_calibration_agrees_with_scikit_learn():
    scores = create_random_scores(2)
    curve = curves.compute_calibration_curve(scores.proba[:, 0], scores.actual == 0)
    observed, predicted = calibration.calibration_curve(
        scores.actual == 0, scores.proba[:, 0], n_bins=10, strategy="uniform"
    )
    assert np.allclose([curve.x, curve.y], [predicted, observed])
    assert curve.detail.sum() == 200
