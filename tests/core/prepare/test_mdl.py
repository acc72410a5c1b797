import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import load_dataset
from core.prepare.discretise import Discretise
from core.prepare.mdl import find_mdl_cuts

# From Weka 3.9.7's supervised Discretize filter, a list for each column.
WEKA_CUTS = {
    "iris": [[5.55, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]],
    "diabetes": [[6.5], [99.5, 127.5, 154.5], [], [], [14.5, 121], [27.85], [0.5275], [28.5]],
    "glass": [
        [1.517335, 1.517985],
        [14.065],
        [2.695],
        [1.39, 1.775],
        [],
        [0.055, 0.615, 0.745],
        [7.02, 8.315, 10.075],
        [0.335],
        [],
    ],
}


@pytest.mark.parametrize("id", WEKA_CUTS)
def test_cut_points_are_wekas(id):
    table = load_dataset(id)
    step = Discretise(method="mdl").fit(table.iloc[:, :-1], table.iloc[:, -1])
    assert [cuts.round(9).tolist() for cuts in step.cuts_.values()] == WEKA_CUTS[id]


def test_rows_without_a_value_or_a_class_are_ignored():
    assert find_mdl_cuts([1, 2, 3, np.nan, 4, 7, 8, 9], [0, 0, 0, 1, -1, 1, 1, 1]).tolist() == [5]


@pytest.mark.parametrize(("values", "labels"), [([], []), ([1], [0]), ([2, 2], [0, 1]), ([1, 2], [1, 1])])
def test_nothing_to_separate_gives_no_cut(values, labels):
    assert len(find_mdl_cuts(values, labels)) == 0


@given(st.lists(st.integers(20, 40), min_size=2, max_size=5), st.integers(0, 99))
def test_pure_runs_are_cut_at_their_ends_in_any_row_order(lengths, seed):
    labels = np.repeat(np.arange(len(lengths)), lengths)
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    assert find_mdl_cuts(shuffled, labels[shuffled]).tolist() == (np.cumsum(lengths)[:-1] - 0.5).tolist()
