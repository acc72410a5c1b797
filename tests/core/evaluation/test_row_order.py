import numpy as np
import pytest

import core
from core.data.encoding import Target
from core.evaluation.splits import Validation

TARGET = Target(("a", "b"), np.array([0, 1, -1, 0, 0, 1, 0, -1, 1, 0, 0] * 3, np.int32))


@pytest.mark.parametrize("method", ["folds", "repeated", "split", "leave_one_out", "training"])
@pytest.mark.parametrize("fraction", [1, 0.5])
def test_ordering_keeps_the_same_training_rows(method, fraction):
    splits = Validation(method, 4, 2, training_fraction=fraction).splits(TARGET, TARGET)
    for split in range(splits.n_splits):
        assert sorted(splits.order_training_rows(split)) == splits.training_rows(split).tolist()


def test_a_step_that_is_fitted_in_each_fold_keeps_the_order():
    model, table = (
        core.CVParameterSelection(grid={"min_leaf": [2, 6, 12]}, folds=2),
        core.load_dataset("iris"),
    )
    table = table.assign(noise=np.random.default_rng(0).normal(size=150))[["noise", *table.columns]]
    plain, imputed = (
        core.compare(table, [model], steps=steps, folds=5).entries[0].result
        for steps in ([], [("fill_missing", {})])
    )
    assert imputed.proba == pytest.approx(plain.proba)
