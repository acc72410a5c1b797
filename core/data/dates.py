"""Date columns as year, month and weekday attributes."""

import pandas as pd

from core.errors import InputError

# Spelled out because the calendar module's names change with the server's locale.
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def list_date_columns(table: pd.DataFrame) -> list[str]:
    """Return the names of the datetime columns of `table`."""
    return [str(name) for name, dtype in table.dtypes.items() if dtype.kind == "M"]


def split_date(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Return a new table in which a date column is replaced by its year, month and weekday.

    Parameters
    ----------
    table : DataFrame
        The input table, which is not modified.
    column : str
        The name of a datetime column of `table`.
    """
    if column not in list_date_columns(table):
        raise InputError(f"There is no date column named '{column}'. Set the column's type to date first.")
    dates = table[column].dt
    parts = {
        f"{column} year": dates.year.astype(float),
        f"{column} month": pd.Categorical.from_codes(dates.month.fillna(0).astype(int) - 1, MONTHS),
        f"{column} weekday": pd.Categorical.from_codes(dates.day_of_week.fillna(-1).astype(int), WEEKDAYS),
    }
    if existing_names := [name for name in parts if name in table.columns]:
        raise InputError(f"There is already a column named '{existing_names[0]}'. Rename it first.")
    index = list(table.columns).index(column)
    pieces = [table.iloc[:, :index], pd.DataFrame(parts, index=table.index), table.iloc[:, index + 1 :]]
    return pd.concat(pieces, axis=1)
