import numpy as np
import pandas as pd
import pytest

from core.data.encoding import encode_table
from core.trees.growing.contingency import count_by_value, create_workspace
from core.trees.training_set import TrainingSet


@pytest.mark.parametrize("n_values", [3, 70, 10_000])
def test_counts_agree_with_pandas_for_nodes_of_every_size(n_values):
    rng = np.random.default_rng(n_values)
    column_values = np.where(rng.random(20_000) < 0.2, np.nan, rng.integers(n_values, size=20_000))
    labels = rng.integers(3, size=20_000, dtype=np.int32)
    table = encode_table(pd.DataFrame({"x": column_values}))
    values = table.get_code_values(0)
    workspace = create_workspace(TrainingSet.from_classes(table, labels, 3, table.get_all_rows()))
    for size in 20_000, 5, 900, 40, 6:  # one workspace, so a count must leave nothing behind
        rows, weights = rng.permutation(20_000)[:size].astype(np.int32), rng.random(size)
        workspace.row_labels[:size] = labels[rows]
        n_present = count_by_value(table.cells.codes[0], len(values), rows, weights, workspace)
        sums = pd.Series(weights).groupby([column_values[rows], labels[rows]]).sum()
        expected = sums.unstack(fill_value=0).reindex(columns=range(3), fill_value=0)
        assert values[workspace.codes[:n_present]].tolist() == expected.index.tolist()
        assert np.allclose(workspace.counts[:n_present], expected)
