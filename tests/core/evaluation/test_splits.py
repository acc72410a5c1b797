import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import core
from core.data.encoding import Target
from core.evaluation.splits import Validation
from core.study.api import compare


def create_target(labels):
    return Target(("a", "b", "c"), np.array(labels, np.int32))


@pytest.mark.parametrize(
    ("dataset", "validation", "expected_correct"),
    [
        ("iris", {"validation": "split"}, 49),
        ("labor", {"validation": "split", "train_percent": 50}, 24),  # 28.5 rows round up
        ("vote", {"validation": "split", "train_percent": 70, "seed": 7}, 121),
        ("iris", {"validation": "leave_one_out"}, 143),
        ("iris", {"validation": "training"}, 147),
        ("diabetes", {"validation": "repeated", "repeats": 3}, 567 + 576 + 580),  # seeds 1, 2 and 3
    ],
)
def test_each_validation_gives_wekas_count(dataset, validation, expected_correct):
    [entry] = compare(core.load_dataset(dataset), [core.J48()], **validation).entries
    assert entry.result.n_correct == expected_correct


@given(
    st.lists(st.integers(-1, 2), min_size=6, max_size=40),
    st.sampled_from(["folds", "repeated", "leave_one_out"]),
    st.integers(2, 5),
    st.sampled_from([1, -(2**31), 2**31 - 1]),
)
def test_each_repeat_tests_every_labelled_row_once_and_never_trains_on_it(labels, method, folds, seed):
    target = create_target(labels)
    labelled = target.get_labelled_rows().tolist()
    assume(len(labelled) >= 5)
    splits = Validation(method, folds, repeats=3, seed=seed).splits(target, target)
    tested = [splits.rows[splits.get_test_indices(split)].tolist() for split in range(splits.n_splits)]
    assert sorted(row for rows in tested for row in rows) == sorted(labelled * splits.n_repeats)
    for split, rows in enumerate(tested):
        assert rows
        assert sorted([*rows, *splits.training_rows(split)]) == labelled


def test_a_learning_curves_training_sets_are_nested():
    target = create_target([0, 1] * 50)
    small, large, full = (
        set(Validation(training_fraction=share).splits(target, target).training_rows(4))
        for share in (0.1, 0.5, 1)
    )
    assert small < large < full
    assert (len(small), len(large), len(full)) == (9, 45, 90)


def test_settings_that_a_method_does_not_use_make_no_difference():
    assert Validation("leave_one_out", folds=3, seed=9) == Validation("leave_one_out")
    assert Validation("split", seed=9) != Validation("split")


@pytest.mark.parametrize(
    ("validation", "n_rows", "message"),
    [
        (Validation("split", train_percent=99), 10, "leaves none to test on"),
        (Validation("split", train_percent=1), 10, "leaves none to train on"),
        (Validation("leave_one_out"), 20_002, "2 to 20,000 instances"),
        (Validation("repeated", repeats=100), 400_000, "Use 46 or fewer"),  # 112 bytes a prediction
        (Validation(folds=11), 10, "Use 10 folds or fewer"),
    ],
)
def test_what_cannot_be_split_is_rejected(validation, n_rows, message):
    target = create_target([0, 1] * (n_rows // 2))
    with pytest.raises(core.InputError, match=message):
        validation.splits(target, target)


def test_a_fold_for_each_row_of_a_large_table_is_rejected():
    with pytest.raises(core.InputError, match="20,000 or fewer"):
        core.cross_validate(core.ZeroR(), np.zeros((20_001, 1)), np.arange(20_001) % 2, folds=20_001)
