import numpy as np
import pandas as pd
import pytest

import core
from core.evaluation.dataset import EncodedDataset
from core.progress import check_cancelled, progress_callback, report_progress
from core.trees.cancellation import CELLS_BETWEEN_CHECKS


class Cancelled(BaseException):
    pass


@pytest.fixture(scope="module")
def noise():
    """The root alone reads enough cells for a check."""
    cells = np.random.default_rng(0).integers(0, 4, (CELLS_BETWEEN_CHECKS // 250, 251))
    problem = EncodedDataset.from_data(pd.DataFrame(cells[:, 1:]), cells[:, 0])
    return problem.table, problem.target, problem.table.get_all_rows()


@pytest.mark.parametrize("model", [core.J48(max_depth=4), core.SLIQ(max_depth=4)], ids=repr)
def test_the_progress_callback_cancels_a_single_tree_while_it_grows(noise, model):
    reported = []

    def cancel(progress):
        reported.append(progress)
        if len(reported) > 1:  # the first check comes before the kernel
            raise Cancelled

    with progress_callback(cancel), pytest.raises(Cancelled):
        model.fit_rows(*noise)
    assert len(reported) == 2
    assert not hasattr(model, "tree_")


def test_a_callback_that_does_not_raise_leaves_the_tree_unchanged(noise):
    model, reported = core.SLIQ(max_depth=3, pruned=False), []
    expected = model.fit_rows(*noise).to_text()
    with progress_callback(reported.append):
        assert model.fit_rows(*noise).to_text() == expected
    assert len(reported) == 1 + 4  # the root and the three levels below it each hold every cell once


def test_a_cancellation_check_repeats_the_last_progress():
    reported = []
    with progress_callback(reported.append):
        report_progress(0.25)
        check_cancelled()
    assert reported == [0.25, 0.25]


@pytest.mark.parametrize(
    ("model", "value_count", "class_count"), [(core.J48(), 4, 200), (core.CHAID(), 128, 50)], ids=repr
)
def test_many_classes_or_compared_categories_make_checks_more_frequent(model, value_count, class_count):
    cells = np.random.default_rng(0).integers(0, value_count, (8000, 8))
    assert 10 * cells.size < CELLS_BETWEEN_CHECKS
    problem, reported = (
        EncodedDataset.from_data(pd.DataFrame(cells).astype("category"), np.arange(8000) % class_count),
        [],
    )
    with progress_callback(reported.append):
        problem.fit(model, problem.table.get_all_rows())
    assert len(reported) > 1
