import numpy as np
import pandas as pd
import pytest
from scipy.special import xlogy
from scipy.stats import entropy

from core import J48
from core.trees.growing.entropy import (
    compute_entropy,
    compute_entropy_after_split,
    compute_gain,
    compute_gain_ratio,
    compute_split_info,
)
from core.trees.growing.fast_log import apply_n_log_n


def test_outlook_has_the_textbook_scores():
    counts = np.array([[2.0, 3], [4, 0], [3, 2]])
    before, after = compute_entropy(counts.sum(axis=0)), compute_entropy_after_split(counts)
    gain, split_info = compute_gain(before, after, 1.0), compute_split_info(counts.sum(axis=1), 14.0)
    actual = before, after, gain, split_info, compute_gain_ratio(gain, split_info, 14.0)
    assert actual == pytest.approx((0.940, 0.694, 0.247, 1.577, 0.156), abs=5e-4)


def test_a_missing_value_scales_the_gain_and_adds_a_branch():
    """Outlook with one overcast value missing: 13/14 × (0.961 − 0.747), and the entropy of 5, 3, 5 and 1."""
    counts = np.array([[2.0, 3], [3, 0], [3, 2]])
    gain = compute_gain(compute_entropy(counts.sum(axis=0)), compute_entropy_after_split(counts), 13 / 14)
    assert (gain, compute_split_info(counts.sum(axis=1), 14.0)) == pytest.approx((0.199, 1.809), abs=5e-4)


@pytest.mark.parametrize("scale", [0.37, 1, 1000])
def test_entropy_agrees_with_scipy(scale):
    for weights in np.random.default_rng(0).integers(0, 20, (50, 6)) * float(scale):
        assert compute_entropy(weights) == pytest.approx(entropy(weights, base=2))


def test_the_gain_ratio_of_a_single_branch_is_zero():
    assert compute_gain_ratio(0.0, compute_split_info(np.array([14.0]), 14.0), 14.0) == 0


@pytest.mark.parametrize("seed", range(5))
def test_the_threshold_scan_agrees_with_an_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 25, 60)
    y = (x + rng.integers(0, 12, 60)) // 13
    values = np.unique(x)
    entropies = {}
    for midpoint in (values[:-1] + values[1:]) / 2:
        branches = y[x <= midpoint], y[x > midpoint]
        if min(map(len, branches)) >= 2:
            entropies[midpoint] = sum(len(b) / 60 * entropy(np.bincount(b), base=2) for b in branches)
    expected = min(entropies, key=entropies.get)
    scores = J48().fit(pd.DataFrame({"x": x}), y).explain().node(0).winner.scores
    assert (scores["midpoint"], scores["cuts"]) == (expected, len(entropies))
    assert scores["entropy_after"] == pytest.approx(entropies[expected])


def test_vectorised_n_log_n_agrees_with_scipy():
    weights = np.append(10 ** np.random.default_rng(0).uniform(-5, 7, 10_000), [0, 1, 2, np.sqrt(2)])
    actual = weights.reshape(-1, 4).copy()
    apply_n_log_n(actual)
    assert np.allclose(actual.ravel(), xlogy(weights, weights) / np.log(2), rtol=1e-14, atol=1e-15)
