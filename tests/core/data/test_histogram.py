import pandas as pd
from hypothesis import given
from hypothesis import strategies as some

from core.data.encoding import encode_target
from core.data.histogram import MAX_BINS, compute_histogram
from core.data.target_detection import is_quantity


def test_categories_are_counted_by_class_in_declared_order():
    values = pd.Series(pd.Categorical(["v", "u", "v", None, "v"], ["v", "u"]))
    histogram = compute_histogram(values, encode_target(["a", "a", "b", "b", None]))
    assert histogram.labels == ("v", "u")
    assert histogram.counts.tolist() == [[1, 1, 1], [1, 0, 0]]


def test_numbers_fall_into_round_intervals():
    histogram = compute_histogram(pd.Series(range(3, 80)), encode_target(["a"] * 77))
    assert histogram.labels[:2] == ("0 to 5", "5 to 10")
    assert histogram.counts[:2, 0].tolist() == [2, 5]


@given(some.lists(some.floats(-1e12, 1e12) | some.none(), min_size=1, max_size=60))
def test_every_non_missing_number_is_in_one_bin(numbers):
    values = pd.Series(numbers, dtype=float)
    histogram = compute_histogram(values, encode_target(["a"] * len(values)))
    assert histogram.counts.sum() == values.count()
    assert len(histogram.labels) <= MAX_BINS + 2


def test_a_few_recurring_integers_are_classes():
    assert not is_quantity(pd.Series([0, 1, 1]))
    assert not is_quantity(pd.Series([1, 2, 3] * 4))
    assert is_quantity(pd.Series([120, 135, 150, 180, 240]))
    assert is_quantity(pd.Series([1.5, 2.5, 3.5] * 4))


def test_the_extent_is_that_of_the_values_and_not_of_the_bins():
    months = pd.Series(range(1, 13))
    histogram = compute_histogram(months, encode_target(months > 6))
    assert (histogram.edges[-1], histogram.extent) == ("13", ("1", "12"))
