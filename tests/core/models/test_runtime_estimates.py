import pytest

import core
from core.data.encoding import encode_table
from core.memory import BUDGET_VARIABLE
from core.models.catalogue import MODELS, REGRESSORS


@pytest.fixture(scope="module")
def tables(dataset):
    iris, flights = dataset("iris")[0], dataset("flights")[0]
    return [encode_table(X) for X in (iris, flights, flights.head(30_000))]


@pytest.mark.parametrize("kind", [*MODELS.values(), *REGRESSORS.values()], ids=lambda kind: kind.key)
def test_a_larger_table_is_expected_to_take_longer(tables, kind):
    small, large = (kind.seconds(table, 2) for table in tables[::2])
    assert 0 < small < min(large, 1)


def test_a_large_forest_is_estimated_at_over_a_minute(tables):
    assert (
        MODELS["RandomForest"].seconds(tables[1], 2, core.RandomForest(500))
        > 60
        > 100 * MODELS["NaiveBayes"].seconds(tables[1], 2)
    )


def test_a_fit_over_the_memory_budget_is_estimated_as_immediate(tables, monkeypatch):
    monkeypatch.setenv(BUDGET_VARIABLE, "400")
    assert MODELS["SVM"].seconds(tables[1], 2) < 1 < MODELS["SVM"].seconds(tables[2], 2)


def test_the_estimate_depends_on_the_parameters(tables):
    forest = MODELS["RandomForest"]
    assert forest.seconds(tables[1], 2, core.RandomForest(200)) == pytest.approx(
        2 * forest.seconds(tables[1], 2)
    )
