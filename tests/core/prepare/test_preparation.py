import pandas as pd
import pytest
from sklearn.base import clone

from core import J48, cross_validate, load_dataset
from core.prepare.catalogue import make_step
from core.prepare.preparation import Preparation, place_for
from core.prepare.stage import Change, StepError

FILL, FILTER = make_step("fill_missing"), make_step("filter", {"column": "Sex", "categories": ["female"]})
STUDY = [
    make_step("drop_missing", {"columns": ["Age"]}),
    make_step("choose_columns", {"method": "keep", "columns": ["Age", "Sex", "Pclass"]}),
    make_step(
        "own_cuts",
        {
            "column": "Age",
            "cuts": [15, 30, 65],
            "labels": ["child", "young", "middle", "old"],
            "method": "mixed",
            "going_up": [15, 65],
            "order": "first_seen",
        },
    ),
    make_step(
        "group_categories",
        {"column": "Pclass", "names": {"1": "first", "2": "second", "3": "third"}, "order": "first_seen"},
    ),
    make_step("rename", {"names": {"Age": "age", "Sex": "sex", "Pclass": "class", "Survived": "survived"}}),
]


def prepare_titanic(*steps):
    return Preparation(steps, load_dataset("titanic"), "Survived")


def test_titanic_steps_reproduce_the_study_table_and_wekas_accuracy():
    study = prepare_titanic(*STUDY)
    table = study.X.join(study.y).reset_index(drop=True)
    pd.testing.assert_frame_equal(table, load_dataset("titanic-study"))
    assert study.in_fold is None
    assert cross_validate(J48(), study.X, study.y).accuracy == pytest.approx(558 / 714)


def test_each_stage_counts_what_it_changed():
    dropped, retained, binned, _, renamed = (stage.change for stage in prepare_titanic(*STUDY).stages)
    assert dropped == Change(0, 177, 0, (), (), (), ())
    assert retained.columns_removed == ("SibSp", "Parch", "Fare", "Embarked")
    assert (binned.cells, binned.columns_changed) == (714, ("Age",))
    assert (renamed.cells, renamed.columns_added, len(renamed.columns_renamed)) == (0, (), 4)
    assert prepare_titanic(FILL).stages[0].change.cells == 177 + 2


def test_learned_steps_do_not_change_the_rows_before_the_split():
    preparation = prepare_titanic(FILTER, FILL, make_step("own_cuts", {"column": "Age", "cuts": [18]}))
    assert [stage.in_fold for stage in preparation.stages] == [False, True, True]
    assert (len(preparation.X), preparation.X["Age"].isna().sum()) == (314, 53)
    assert clone(preparation.in_fold).fit_transform(preparation.X, preparation.y).equals(preparation.result.X)


def test_a_step_after_dropped_outliers_gets_the_classes_of_the_retained_rows():
    preparation = prepare_titanic(make_step("outliers"), make_step("discretise", {"method": "mdl"}))
    X, y = preparation.X[::-1], preparation.y[::-1]
    retained = preparation.in_fold.fit_transform(X, y.to_numpy())
    assert len(retained) < len(X) == len(preparation.in_fold.transform(X))
    assert retained.sort_index().equals(preparation.result.X)


def test_a_row_step_after_a_learned_step_is_rejected_with_a_fix():
    with pytest.raises(StepError, match=r"Step 3 \(Filter instances\).*Move it above step 2") as raised:
        prepare_titanic(None, FILL, FILTER)
    assert (raised.value.place, raised.value.move_to) == (2, 1)
    assert place_for(FILTER, [None, FILL]) == 1
    assert place_for(FILL, [None, FILL]) == 2


def test_a_constant_imputation_learns_nothing_so_a_row_step_may_follow_it():
    assert prepare_titanic(make_step("fill_missing", {"method": "constant"}), FILTER).in_fold is None


@pytest.mark.parametrize(
    "steps",
    [
        [make_step("own_cuts", {"column": "Age", "method": "mixed", "going_up": [28]})],
        [make_step("group_categories", {"column": "Pclass"})],
        [make_step("group_categories", {"column": "Survived"})],
    ],
)
def test_blank_categories_stay_above_the_split_if_no_fold_may_choose_its_own(steps):
    assert prepare_titanic(*steps).in_fold is None


def test_rows_are_chosen_above_a_blank_cut_so_that_it_stays_in_the_folds():
    assert place_for(FILTER, [make_step("own_cuts")]) == 0
    assert place_for(FILTER, [make_step("own_cuts", {"cuts": [18]})]) == 1


def test_the_target_can_be_renamed_and_discretised_after_a_step_that_ignores_it():
    table = load_dataset("cpu")
    steps = [
        make_step("outliers"),
        make_step("rename", {"names": {"class": "speed", "CACH": "class"}}),
        make_step("own_cuts", {"column": "speed", "cuts": [50], "labels": ["slow", "fast"]}),
        make_step("select_columns"),
    ]
    preparation = Preparation(steps, table, "class")
    assert preparation.y.name == "speed"
    assert (preparation.y == "fast").tolist() == (table["class"] > 50).tolist()
    assert preparation.in_fold.fit_transform(preparation.X, preparation.y).equals(preparation.result.X)


def test_changing_the_target_after_a_step_that_used_it_is_rejected():
    regroup = make_step("group_categories", {"column": "Survived", "names": {"no": "died"}})
    with pytest.raises(StepError, match=r"old classes.*above step 2"):
        prepare_titanic(FILL, make_step("select_columns"), regroup)


def test_a_failed_step_keeps_the_stages_above_it_and_its_controls():
    binning = make_step("own_cuts", {"column": "Age"})
    with pytest.raises(StepError, match=r"Step 2 \(Discretise .*no attribute 'Age'") as failure:
        prepare_titanic(make_step("choose_columns", {"columns": ["Age"]}), binning)
    assert len(failure.value.stages) == 1
    assert binning.controls(failure.value.context)[0].options == ("Pclass", "SibSp", "Parch", "Fare")


def test_a_fold_skips_work_on_a_column_that_its_own_selection_left_out():
    table = pd.DataFrame({"a": [0, 1] * 20 + [0] * 10, "b": [0] * 40 + [0, 1] * 5, "y": ["p", "q"] * 25})
    steps = [
        make_step("select_columns", {"count": 1}),
        make_step("normalise", {"columns": ["a"]}),
        make_step("own_cuts", {"column": "a", "cuts": [0.5]}),
    ]
    preparation = Preparation(steps, table, "y")
    fold = preparation.in_fold.fit(preparation.X[40:], preparation.y[40:])
    assert fold.transform(preparation.X).equals(preparation.X[["b"]])
