import numpy as np
import pytest

from core.selection.search import search_best_first, search_greedily, toggle_attribute


class TableEvaluator:
    def __init__(self, merits):
        self.merits = merits

    def compute_merit(self, subset):
        return self.merits.get(subset, 0.0)

    def compute_toggled_merits(self, subset, attributes):
        return np.array([self.compute_merit(toggle_attribute(subset, index)) for index in attributes])


LOCAL_OPTIMUM = TableEvaluator({(0,): 0.6, (1,): 0.5, (0, 1): 0.4, (1, 2): 0.9})


def test_greedy_search_stops_at_a_local_optimum():
    result = search_greedily(LOCAL_OPTIMUM, 3, "forward")
    assert (result.subset, [step.subset for step in result.steps]) == ((0,), [(), (0,)])


def test_best_first_search_backtracks_from_it():
    result = search_best_first(LOCAL_OPTIMUM, 3, "forward", max_stale=2)
    assert (result.subset, result.merit) == ((1, 2), 0.9)
    assert [(step.subset, step.stale_count) for step in result.steps[:3]] == [((), 0), ((0,), 1), ((1,), 0)]
    assert search_best_first(LOCAL_OPTIMUM, 3, "forward", max_stale=1).subset == (0,)


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
@pytest.mark.parametrize("seed", range(3))
def test_both_searches_find_the_optimum_of_an_additive_merit(direction, seed):
    gains = np.random.default_rng(seed).normal(size=7)
    evaluator = TableEvaluator({})
    evaluator.compute_merit = lambda subset: gains[list(subset)].sum()
    expected = tuple(np.flatnonzero(gains > 0))
    assert search_greedily(evaluator, 7, direction).subset == expected
    assert search_best_first(evaluator, 7, direction, 5).subset == expected


def test_backward_search_prefers_the_smaller_of_tied_subsets():
    assert search_greedily(TableEvaluator({}), 3, "backward").subset == ()
    assert search_best_first(TableEvaluator({(0, 1): 1, (1,): 1}), 2, "backward", 5).subset == (1,)
