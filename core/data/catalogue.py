"""The datasets that ship in data/, as catalogue.toml describes them."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

import pandas as pd

from core.data.reading import read_file
from core.errors import InputError
from core.paths import DATA_DIRECTORY

DatasetKind = Literal["table", "baskets"]


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """The entry of one built-in dataset in catalogue.toml."""

    id: str
    file: str
    title: str
    teaches: str
    source: str
    credit: str
    licence: str
    kind: DatasetKind = "table"
    target: str | None = None  # a table's last column; baskets have none
    test_set: str | None = None  # the id of the dataset that is supplied for testing
    left_out: Mapping[str, str] = field(default_factory=dict, hash=False)  # column: reason
    case: Mapping[str, str] = field(default_factory=dict, hash=False)  # a page's default instance


@cache
def datasets() -> Mapping[str, Dataset]:
    """Return every built-in dataset by its id, in the order of the dataset menu."""
    entries = tomllib.loads((DATA_DIRECTORY / "catalogue.toml").read_text(encoding="utf-8"))
    return frozendict({id: Dataset(id=id, **entry) for id, entry in entries.items()})


def load_dataset(id: str, all_columns: bool = False) -> pd.DataFrame:
    """Load a built-in table, with the target as its last column.

    Parameters
    ----------
    id : str
        A key of `datasets()` whose kind is "table".
    all_columns : bool
        Whether to include the identifier and target-leaking columns in `Dataset.left_out`.
    """
    dataset = _get_dataset(id, "table")
    table = _read_cached(dataset.file).copy()
    return table if all_columns else table.drop(columns=list(dataset.left_out))


def load_baskets(id: str) -> list[list[str]]:
    """Load a built-in transaction dataset as one list of items per basket.

    Parameters
    ----------
    id : str
        A key of `datasets()` whose kind is "baskets".
    """
    text = (DATA_DIRECTORY / _get_dataset(id, "baskets").file).read_text(encoding="utf-8")
    return [line.split(",") for line in text.splitlines()]


@cache
def _read_cached(file: str) -> pd.DataFrame:
    return read_file((DATA_DIRECTORY / file).read_bytes(), file).table


def _get_dataset(id: str, kind: DatasetKind) -> Dataset:
    if id not in datasets():
        raise InputError(f"There is no dataset called {id!r}. Use one of: {', '.join(datasets())}.")
    dataset = datasets()[id]
    if dataset.kind != kind:
        description, loader = ("baskets", "load_baskets") if kind == "table" else ("a table", "load_dataset")
        raise InputError(f"The dataset {id!r} holds {description}. Open it with {loader}, or choose another.")
    return dataset
