import io

import numpy as np
import pytest

import core
from core.study.api import compare

TRAINING = "size,code,kind\n" + "1,01,Cat\n2,01,Cat\n8,02,Dog\n9,02,Dog\n" * 2


def read(text):
    """Codes written with a leading zero are categories, and any others are numbers."""
    return core.read_table(
        io.BytesIO(text.encode()), types={"code": "category"} if ",0" in text and "code" in text else None
    )


def compare_on_test_set(test, model=None, **options):
    return compare(read(TRAINING), [model or core.NaiveBayes()], test=read(test), **options)


def get_messages(result):
    return tuple(diagnostic.message for diagnostic in result.diagnostics)


def test_order_case_and_spare_columns_make_no_difference():
    clean = compare_on_test_set("size,code,kind\n9,02,Dog\n1,01,Cat\n3,02,Dog\n")
    saved = compare_on_test_set("Kind,spare,CODE,size\ndog,x,2,9\nCAT,y,1,1\ndog,z,2,3\n")
    assert np.array_equal(saved.entries[0].result.proba, clean.entries[0].result.proba)
    assert saved.entries[0].result.actual.tolist() == [1, 0, 1]
    assert clean.study.test_table.diagnostics == ()
    assert get_messages(saved.study.test_table) == (
        "Matched values of 'code' despite their spelling: '2' to '02', '1' to '01'.",
        "Matched values of 'kind' despite their spelling: 'dog' to 'Dog', 'CAT' to 'Cat'.",
    )


def test_an_unseen_value_is_missing_and_leaves_the_model_as_it_was():
    comparison = compare_on_test_set("size,code,kind\n5,07,Dog\n5,01,Cat\n5,01,\n")
    model = core.NaiveBayes().fit(read(TRAINING).iloc[:, :2], read(TRAINING).kind)
    expected = model.predict_proba(read("size,code\n5,\n5,01\n"))
    assert comparison.entries[0].result.proba == pytest.approx(expected)
    assert get_messages(comparison.study.test_table) == (
        "In the test file, 'code' has values that no model has seen: '07'.",
        "Test instances with no 'kind' are not scored: 1 of 3.",
    )


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("size,kind\n1,Cat\n", "has no column 'code'"),
        ("size,code,kind\nbig,01,Cat\nsmall,01,Cat\n", "'size' holds numbers .* but 'big'"),
        ("size,code,kind\n1,01,Bird\n", "has the class 'Bird'"),
        ("size,code,kind\n1,01,\n", "'kind' is empty"),
    ],
)
def test_a_file_that_cannot_be_matched_is_rejected(test, message):
    with pytest.raises(core.InputError, match=message):
        compare_on_test_set(test)


def test_steps_are_fitted_on_the_training_table_alone():
    comparison = compare_on_test_set(
        "size,code,kind\n17,01,Cat\n,02,Dog\n", steps=[("fill_missing", {}), ("normalise", {})]
    )
    assert comparison.study.test_table.encoded_dataset.X["size"].tolist() == [2, 0.5]


def test_imputing_by_class_does_not_look_at_the_test_rows_classes():
    steps = [("fill_missing", {"method": "class_mean"})]
    comparison = compare_on_test_set("size,code,kind\n,01,Cat\n,01,Dog\n1,01,Cat\n", steps=steps)
    assert comparison.study.test_table.encoded_dataset.X["size"].tolist() == [5, 5, 1]


@pytest.mark.parametrize(
    "steps",
    [
        [("own_cuts", {"column": "class", "cuts": (50, 150)})],
        [
            ("rename", {"names": (("class", "speed"),)}),
            ("own_cuts", {"column": "speed", "cuts": (50,)}),
            ("pca", {}),
        ],
        [("normalise", {})],
    ],
)
def test_the_training_table_as_a_test_file_yields_training_scores_and_a_warning(steps):
    table = core.load_dataset("cpu")
    models = [core.J48() if len(steps[0][1]) else core.LinearRegression()]
    tested, trained = (
        compare(table, models, steps=steps, **how) for how in ({"test": table}, {"validation": "training"})
    )
    assert tested.entries[0].loss == pytest.approx(trained.entries[0].loss)
    assert any("optimistic" in message for message in get_messages(tested))


def test_a_target_of_zeros_and_ones_is_matched():
    comparison = compare(read("x,y\n" + "1,0\n9,1\n" * 3), [core.J48()], test=read("x,y\n9,1\n9,1\n"))
    assert comparison.entries[0].result.confusion.to_numpy().tolist() == [[0, 0], [0, 2]]
