"""Every entry point types a table by its values, whatever container holds it."""

from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import core
from core.data.frames import to_attributes
from core.prepare.catalogue import make_step

CONTAINERS = {
    "object array": lambda frame: frame.to_numpy(object),
    "object columns": lambda frame: frame.astype(object),
    "list of rows": lambda frame: frame.to_numpy(object).tolist(),
    "polars": pl.from_pandas,
    "arrow": pa.Table.from_pandas,
    "arrow dtypes": lambda frame: pa.Table.from_pandas(frame).to_pandas(types_mapper=pd.ArrowDtype),
}
LABOR = core.load_dataset("labor")  # numeric and nominal attributes, both with missing values
# In first-seen order and without unused categories, since not every container declares them.
X = LABOR.iloc[:, :-1].apply(lambda values: values.astype("str") if values.dtype == "category" else values)
y = LABOR.iloc[:, -1]


@pytest.fixture(params=CONTAINERS)
def convert(request):
    return CONTAINERS[request.param]


def test_diabetes_through_values_gives_wekas_count():
    table = core.load_dataset("diabetes")
    assert core.cross_validate(core.J48(), table.values[:, :-1], table.iloc[:, -1]).n_correct == 567


def test_fit_predict_and_cross_validate(convert):
    expected = core.NaiveBayes().fit(X, y).predict_proba(X)
    np.testing.assert_allclose(core.NaiveBayes().fit(convert(X), y).predict_proba(convert(X)), expected)
    expected = core.cross_validate(core.NaiveBayes(), X, y).proba
    np.testing.assert_allclose(core.cross_validate(core.NaiveBayes(), convert(X), y).proba, expected)


def test_compare(convert):
    table = X.assign(label=y.astype("str"))
    expected, actual = (
        core.compare(data, [core.NaiveBayes()]).entries[0] for data in (table, convert(table))
    )
    np.testing.assert_allclose(actual.result.proba, expected.result.proba)


def test_cluster(convert):
    np.testing.assert_array_equal(core.cluster(convert(X)).labels, core.cluster(X).labels)


def test_steps(convert):
    expected = make_step("normalise").fit_transform(X).to_numpy(object)
    actual = make_step("normalise").fit(convert(X)).transform(convert(X)).to_numpy(object)
    pd.testing.assert_frame_equal(pd.DataFrame(actual), pd.DataFrame(expected))


def test_polars_columns_are_matched_by_name_and_an_enum_keeps_its_order():
    table = pl.DataFrame({"x": [1, 2, 3, 4], "c": list("uvuv"), "y": list("aabb")})
    model = core.ZeroR().fit(table["x", "c"], table["y"].cast(pl.Enum(["b", "a"])))
    assert model.predict(table["c", "x"]).tolist() == ["b"] * 4  # a tie goes to the first declared class


@pytest.mark.parametrize(
    "convert_days",
    [
        lambda days: pd.DataFrame({"day": pd.to_datetime(days)}),
        lambda days: pd.DataFrame({"day": pd.to_datetime(days).tz_localize("Asia/Tokyo")}),
        lambda days: pd.DataFrame({"day": pd.PeriodIndex(days, freq="D")}),
        lambda days: pd.DataFrame({"day": days}),
        lambda days: pl.DataFrame({"day": days}),
        lambda days: pd.DataFrame({"age": [day - date(2020, 1, 1) for day in days]}),
        lambda days: np.array(days, "datetime64[D]")[:, np.newaxis],
    ],
)
def test_dates_are_ordered(convert_days):
    days = [date(2024, 1, 1) + timedelta(index) for index in range(40)]
    model = core.J48().fit(convert_days(days), ["early"] * 20 + ["late"] * 20)
    assert model.predict(convert_days([date(2023, 6, 1), date(2025, 6, 1)])).tolist() == ["early", "late"]


def test_values_of_each_python_type():
    frame = pd.DataFrame(
        {"decimal": [Decimal("1.5"), None], "mixed": [1, Decimal(2)], "day": [date(1970, 1, 2), None]},
    ).assign(missing=pd.Series([3, pd.NA], dtype=object))
    np.testing.assert_array_equal(
        to_attributes(frame), [[1.5, 1, 86_400_000, 3], [np.nan, 2, np.nan, np.nan]]
    )


def test_numbers_mixed_with_text_are_rejected_by_name():
    with pytest.raises(core.InputError, match=r"'age' mixes.*'\?'"):
        core.J48().fit(pd.DataFrame({"age": [31, "?", 40.5]}), list("aba"))


def test_many_numbers_written_as_text_are_reported():
    with pytest.warns(UserWarning, match="'x' holds numbers as strings"):
        core.J48().fit(pd.DataFrame({"x": np.arange(30.0).astype(str)}), list("ab" * 15))


def test_continuous_numbers_in_an_object_target_are_no_classes():
    with pytest.raises(core.InputError, match="continuous"):
        core.J48().fit(X[:3], np.array([0.5, 1.7, 2.2], object))
