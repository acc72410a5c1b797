import numpy as np
import pandas as pd
import pytest

from core.trees.sliq import SLIQ


def test_grows_a_level_at_a_time(load_data):
    explanation = SLIQ(max_depth=5).fit(*load_data("diabetes")).explain()
    depths = [len(explanation.grown_node(step.node).conditions) for step in explanation.split_steps]
    assert depths == sorted(depths)
    assert depths[:7] == [0, 1, 1, 2, 2, 2, 2]


@pytest.mark.parametrize(("n_rare", "n_leaves"), [(3, 1), (4, 2)])
def test_a_numeric_split_must_save_more_than_three_errors(n_rare, n_leaves):
    model = SLIQ().fit(pd.DataFrame({"x": np.arange(10)}), np.arange(10) < n_rare)
    (step,) = model.explain().pruning_steps
    assert step.estimates == {"as_leaf": 1 + n_rare, "as_subtree": 4}  # three nodes and a test
    assert model.n_leaves == n_leaves


def test_a_test_on_categories_costs_the_logarithm_of_its_columns_uses(make_table_from_counts):
    model = SLIQ().fit(*make_table_from_counts({"a": (9, 0, 0), "b": (0, 8, 0), "c": (0, 0, 7)}))
    assert model.explain().pruning_steps[-1].estimates["as_subtree"] == pytest.approx(5 + 2 * np.log(2))
