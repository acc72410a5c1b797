import numpy as np
import pandas as pd
import pytest

from core.what_if.feature_ranges import MAX_ROUND_VALUES, list_round_values


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 4, None], [1, 2, 3, 4]),
        ([7, 7], [7, 14]),
        ([4.32, 7.88], [hundredths / 100 for hundredths in range(430, 795, 5)]),
    ],
)
def test_round_values_span_the_attribute(values, expected):
    assert list_round_values(pd.Series(values, dtype=float)) == expected


@pytest.mark.parametrize("exponent", [-300, -9, 0, 12, 300])
def test_round_values_are_few_and_increasing_at_any_scale(exponent):
    values = pd.Series(np.random.default_rng(0).uniform(-3, 8, 50) * 10.0**exponent)
    result = list_round_values(values)
    assert result == sorted(set(result)) and 30 < len(result) <= MAX_ROUND_VALUES
    assert result[0] <= values.min() and result[-1] >= values.max()
