import pandas as pd
import pytest

from core import InputError
from core.data.dates import list_date_columns, split_date

TABLE = pd.DataFrame(
    {"a": [1, 2], "sold": pd.to_datetime(["2024-02-29", None]), "c": ["x", "y"]}, index=[7, 3]
)


def test_year_month_and_weekday_replace_the_date_column():
    table = split_date(TABLE, "sold")
    assert list(table.columns) == ["a", "sold year", "sold month", "sold weekday", "c"]
    assert table.loc[7].tolist() == [1, 2024, "February", "Thursday", "x"]
    assert table.loc[3].isna().tolist() == [False, True, True, True, False]
    assert (list_date_columns(TABLE), list_date_columns(table)) == (["sold"], [])


def test_errors():
    with pytest.raises(InputError, match="no date column named 'a'"):
        split_date(TABLE, "a")
    with pytest.raises(InputError, match="already a column named 'sold year'"):
        split_date(TABLE.assign(**{"sold year": 0}), "sold")
