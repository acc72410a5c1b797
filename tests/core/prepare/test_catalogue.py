"""What must hold for every step."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from core import J48, InputError, load_dataset
from core.prepare.catalogue import get_step_kind, make_step
from core.prepare.context import Context
from core.prepare.dataframe_utils import normalise_dtypes
from core.prepare.parameters import DynamicChoice
from core.prepare.preparation import Preparation
from core.prepare.stage import StepError

PORTS = {"ports": pd.DataFrame({"Embarked": ["S", "C"], "country": ["England", "France"]})}
DEGENERATE_TABLES = {
    "one row": {"n": [1.0], "m": [2.0], "Embarked": ["S"], "y": ["p"]},
    "all missing": {"n": np.nan, "m": np.nan, "Embarked": pd.Categorical([None] * 6), "y": list("pqpqpq")},
    "constant": {"n": 0.1, "m": 0.0, "Embarked": "S", "y": ["p"] * 6},
    "no numbers": {"Embarked": [*"SSC", None], "y": ["p", None, "q", "q"]},
    "no classes": {"n": [1, 2, None], "y": pd.Categorical([None] * 3)},
    "only a target": {"y": list("pq")},
}
NO_ROWS, NO_ATTRIBUTES = "leaves no instances", "leaves no attribute"
NO_NUMERIC, NO_VARIANCE = "too few numeric", "that varies"
NEED_NUMERIC = dict.fromkeys(
    ("smooth_regression", "convert_units", "own_cuts", "new_column", ("formula", "add")), NO_NUMERIC
)
NEED_VARIANCE = {"choose_columns": NO_ATTRIBUTES, "pca": NO_VARIANCE}
NEED_SHARED_COLUMN = dict.fromkeys(("append", "join"), "shares no column")
# By table, then by step key or (key, method): the cause that the error names. Every other step must run.
EXPECTED_ERRORS = {
    "one row": NEED_VARIANCE
    | {("slice", "range"): NO_ROWS, "smooth_regression": "two instances"}
    | dict.fromkeys((("select_columns", "one_r"), ("select_columns", "wrapper")), "at least 2 instances"),
    "all missing": NEED_VARIANCE
    | {"smooth_regression": "two instances"}
    | dict.fromkeys(("drop_missing", "filter", ("join", "drop")), NO_ROWS),
    "constant": NEED_VARIANCE,
    "no numbers": NEED_NUMERIC
    | {"join": "shares no identifier", "merge_columns": "at least two", "pca": NO_VARIANCE},
    "no classes": NEED_SHARED_COLUMN
    | {"drop_missing": NO_ROWS, "smooth_regression": "second numeric", "merge_columns": "at least two"}
    | dict.fromkeys(
        ("select_columns", "add_prediction", "undersample", "smote", ("resample", "by_class")),
        "No instance has a class",
    ),
    "only a target": NEED_NUMERIC
    | NEED_SHARED_COLUMN
    | {
        "group_categories": "too few",
        "filter": "too few",
        "add_cluster": "needs an attribute",
        "add_prediction": "needs an attribute",
        "merge_columns": "at least two",
        "pca": NO_VARIANCE,
    },
}


def test_defaults_run_and_the_controls_reproduce_them(any_step):
    table = load_dataset("titanic")
    preparation = Preparation([any_step], table, "Survived", PORTS)
    stage = preparation.stages[0]
    assert table.equals(load_dataset("titanic"))
    assert {str(dtype) for dtype in stage.after.table.dtypes} <= {"float64", "category"}
    assert stage.after.table.columns[-1] == "Survived"
    assert (preparation.in_fold is not None) == any_step.learns == stage.in_fold
    assert get_step_kind(any_step).get_formula(any_step)
    # The controls of group_categories show its groups, and this table has no text for word_vector.
    if any_step.learns and get_step_kind(any_step).key not in ("group_categories", "word_vector"):
        assert len(stage.step.working()) > 0

    controls = any_step.controls(stage.before)
    assert all(control.options for control in controls if isinstance(control.parameter, DynamicChoice))
    saved = json.dumps({control.parameter.name: control.value for control in controls})
    explicit_step = make_step(get_step_kind(any_step).key, json.loads(saved))
    hash(tuple(explicit_step.get_params().values()))
    assert Preparation([explicit_step], table, "Survived", PORTS).result.table.equals(stage.after.table)


def test_transform_keeps_every_row_and_treats_rows_independently(any_step):
    table = load_dataset("titanic")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    step = clone(any_step)
    transformed = step.fit(X[:600], y[:600], PORTS).transform(X[600:])
    assert transformed.index.equals(X.index[600:])
    assert list(transformed) == step.get_feature_names_out().tolist()
    first_rows = step.transform(X[600:620].astype({"Sex": str}))
    pd.testing.assert_frame_equal(first_rows.astype(object), transformed[:20].astype(object))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", DEGENERATE_TABLES)
@pytest.mark.slow
def test_a_degenerate_table_gives_a_result_or_the_expected_error(any_step, name):
    table, kind = normalise_dtypes(DEGENERATE_TABLES[name]), get_step_kind(any_step)
    assert bool(any_step.controls(Context(table, "y", PORTS))) == bool(any_step.parameters)
    errors = EXPECTED_ERRORS[name]
    if cause := errors.get(kind.key) or errors.get((kind.key, any_step.get_params().get("method"))):
        with pytest.raises(StepError, match=rf"^Step 1 .*{cause}"):
            Preparation([any_step], table, "y", PORTS)
        return
    stage = Preparation([any_step], table, "y", PORTS).stages[0]
    stage.step.working()
    assert stage.change.rows_removed < len(table)
    assert len(stage.step.transform(table)) == len(table)


def test_steps_work_in_a_pipeline():
    table = load_dataset("iris")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    assert make_pipeline(make_step("normalise"), J48()).fit(X, y).score(X, y) == 147 / 150


@pytest.mark.parametrize(
    ("key", "settings"),
    [
        ("no_such_step", {}),
        ("sample", {"size": 3}),
        ("sample", {"percent": 0}),
        ("normalise", {"columns": "Age"}),
        ("own_cuts", {"cuts": [float("nan")]}),
        ("own_cuts", {"labels": ["low", " "]}),
        ("own_cuts", {"column": 3}),
        ("rename", {"names": ["ab"]}),
    ],
)
def test_bad_settings_are_rejected(key, settings):
    with pytest.raises(InputError):
        make_step(key, settings)
