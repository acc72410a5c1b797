import pandas as pd
import pytest

import core
from core.evaluation.schema_alignment import UnseenValue
from core.prepare.catalogue import make_step
from core.prepare.preparation import Preparation
from core.what_if.cost_estimates import PredictionCost
from core.what_if.feature_ranges import compute_inlier_range, rank_attributes, stretch_range
from core.what_if.new_instances import NewInstances

STEPS = (
    *("fill_missing", "smooth_bins", "smooth_regression", "convert_units", "normalise", "discretise"),
    *(
        "own_cuts",
        "group_categories",
        "new_column",
        "choose_columns",
        "merge_columns",
        "select_columns",
        "pca",
    ),
)


def prepare_instances(original, table, *steps):
    preparation = Preparation(steps, table, table.columns[-1])
    return NewInstances.from_table(
        original, table, preparation, preparation.result.y.cat.categories.tolist()
    ), preparation


@pytest.mark.parametrize("kind", STEPS)
def test_training_rows_as_new_instances_transform_to_the_training_table(kind):
    table = core.load_dataset("titanic")
    cases, preparation = prepare_instances(
        table.iloc[100:140, ::-1].drop(columns="Survived"), table, make_step(kind)
    )
    pd.testing.assert_frame_equal(cases.X, preparation.result.X.iloc[100:140])
    assert cases.n_known == 0


def test_the_target_goes_through_the_steps_too():
    table = pd.DataFrame({"x": [1.0, 2, 3, 4], "y": [10.0, 20, 30, 40]})
    cases, preparation = prepare_instances(
        pd.DataFrame({"x": [0, 0], "y": [99, 1]}),
        table,
        make_step("own_cuts", {"column": "y", "cuts": (25,)}),
    )
    assert cases.actual.tolist() == preparation.result.y.iloc[[3, 0]].tolist()


def test_an_unseen_value_is_followed_through_a_renaming():
    table = core.load_dataset("weather")
    step = make_step("rename", {"names": (("outlook", "sky"),)})
    cases, _ = prepare_instances(table.head(1).assign(outlook="fog"), table, step)
    assert (cases.unknown, cases.absorbed) == ((UnseenValue("sky", "fog", 1),), ())


def test_an_axis_excludes_outliers_but_never_the_instance():
    values = pd.Series([*range(1, 101), 5000.0])
    assert (compute_inlier_range(values), compute_inlier_range(values[:100])) == ((2, 100), None)
    assert stretch_range(values, 300.0, (2, 100)).agg(["min", "max"]).tolist() == [2, 300]


def test_attributes_are_ranked_by_relevance_and_empty_ones_are_omitted():
    X = pd.DataFrame({"empty": float("nan"), "noise": [n * 7 % 20 for n in range(40)], "cause": range(40)})
    assert rank_attributes(X, (X["cause"] > 19).astype("category")) == ["cause", "noise"]


def test_a_slow_model_gets_fewer_grid_points():
    assert [PredictionCost(0, per_case).choose_axis_points(40, 2) for per_case in (0, 0.5 / 401, 10)] == [
        40,
        20,
        12,
    ]
