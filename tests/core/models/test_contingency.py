from collections import Counter

import numpy as np
import pandas as pd
import pytest

from core.data.encoding import encode_table
from core.models.contingency import count_numbers


@pytest.mark.parametrize("n_values", [5, 400])
def test_each_pair_of_a_number_and_a_class_is_counted_once_in_order(n_values):
    rng = np.random.default_rng(0)
    numbers = np.where(rng.random(300) < 0.1, np.nan, rng.integers(n_values, size=300))
    labels, rows = rng.integers(3, size=300, dtype=np.int32), np.arange(40, 300, dtype=np.int32)
    table = encode_table(pd.DataFrame({"x": numbers}))
    codes, classes, counts = count_numbers(table, 0, labels, rows, 3)
    expected = Counter((numbers[row], labels[row]) for row in rows if not np.isnan(numbers[row]))
    pairs = zip(table.get_code_values(0)[codes], classes, strict=True)
    assert list(zip(pairs, counts, strict=True)) == sorted(expected.items())
