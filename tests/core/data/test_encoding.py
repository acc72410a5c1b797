import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from core.data.encoding import encode_table


@pytest.mark.parametrize(("n_rows", "decimals"), [(50, 1), (5000, 1), (5000, 9)])
def test_a_number_is_coded_by_its_rank(n_rows, decimals):
    rng = np.random.default_rng(0)
    numbers = np.where(rng.random(n_rows) < 0.1, np.nan, rng.normal(size=n_rows).round(decimals))
    table = encode_table(pd.DataFrame({"x": numbers, "gap": np.nan}))
    ranks = np.nan_to_num(rankdata(numbers, "dense", nan_policy="omit")) - 1
    assert table.cells.codes.tolist() == [ranks.tolist(), [-1] * n_rows]
    np.testing.assert_array_equal(table.numbers(0, table.get_all_rows()), numbers)


def test_new_rows_take_the_codes_of_the_training_categories():
    training = encode_table(pd.DataFrame({"colour": ["red", None, "blue", "red"]}))
    assert training.cells.codes.tolist() == [[0, -1, 1, 0]]
    new = pd.DataFrame({"colour": pd.Categorical(["blue", "green", None, "red"])})
    assert encode_table(new, like=training.columns).cells.codes.tolist() == [[1, -1, -1, 0]]
