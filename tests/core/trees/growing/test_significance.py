from math import comb, exp, log

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from core.trees.growing.significance import compute_chi_square_log_p, compute_f_log_p, compute_log_bonferroni


@given(st.floats(0.001, 1300), st.integers(1, 900))
def test_the_chi_square_tail_is_scipys(statistic, degrees):
    expected = stats.chi2.logsf(statistic, degrees)
    assert compute_chi_square_log_p(statistic, degrees) == pytest.approx(expected, abs=1e-7)


def test_the_chi_square_log_p_is_finite_where_p_underflows():
    assert compute_chi_square_log_p(1e5, 2) == -5e4
    assert compute_chi_square_log_p(1e4, 1) == pytest.approx(log(2) + special.log_ndtr(-100))


@given(st.floats(0.001, 30), st.integers(1, 30), st.floats(0.5, 2e5))
def test_the_f_tail_is_scipys(statistic, between, within):
    expected = stats.f.logsf(statistic, between, within)
    assert compute_f_log_p(statistic, float(between), within) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("n", "k"), [(2, 2), (5, 2), (9, 4), (60, 7)])
def test_bonferronis_multipliers(n, k):
    assert exp(compute_log_bonferroni(n, k, True)) == pytest.approx(comb(n - 1, k - 1))
    assert exp(compute_log_bonferroni(n, k, False)) == pytest.approx(special.stirling2(n, k, exact=True))
