"""A study's input table: built in, in the lecturer's directory, uploaded, or edited."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Literal, Self
from uuid import uuid4

import pandas as pd

from core.association import basket_files as basket_files
from core.data import dataset_directory
from core.data.catalogue import Dataset, datasets, load_baskets, load_dataset
from core.data.checks import Identifier, identifier_columns
from core.data.reading import Reading, ReadOptions
from core.data.reading.dispatch import read_unpacked, unpack_file
from core.data.target_detection import find_default_target, find_named_target
from core.data.text import MAX_CORPUS_COLUMNS, find_corpus_columns, is_text, list_text_columns
from core.data.weights import drop_weights, get_variable_names
from core.errors import InputError
from core.study.cache import cached
from core.study.result_cache import ResultCache

UPLOAD_PREFIX = "own:"  # the prefix of an uploaded table's key
AS_TABLE = (
    ":table"  # ends the key of a lecturer's file that is read as a table, even if it looks like baskets
)
MAX_UPLOADED_TABLES = 8
_DIRECTORY_CACHE = ResultCache(megabytes=400)

Layout = Literal["guess", "table", "lines", "pairs"]  # the last two hold baskets


@dataclass(frozen=True)
class SourceFile:
    """A file's original `content` and reading options, so that it can be read again with other options."""

    name: str
    content: bytes
    options: ReadOptions = field(default_factory=ReadOptions)
    layout: Layout = "table"
    pair: tuple[str, str] | None = None  # for pairs, the basket's column and the item's; None to infer
    other_sheets: tuple[ReadOptions, ...] = ()  # the options last used for each sheet that is not in view

    def select_sheet(self, sheet: str, current_sheet: str | None) -> Self:
        """Return the file with the options last used for `sheet`, and store those of `current_sheet`."""
        by_sheet = {options.sheet: options for options in self.other_sheets}
        by_sheet[current_sheet] = replace(self.options, sheet=current_sheet)
        options = by_sheet.pop(sheet, ReadOptions(sheet=sheet, member=self.options.member))
        return replace(self, options=options, other_sheets=tuple(by_sheet.values()))


@dataclass(frozen=True, eq=False)
class Source:
    """A `table` with its default target and unused columns, and where it came from."""

    title: str
    table: pd.DataFrame
    target: str  # unless the Setup names another
    left_out: Mapping[str, str]  # the columns that are unused by default, each with the reason
    fingerprint: str = field(default_factory=lambda: uuid4().hex)  # differs whenever the table may
    dataset: Dataset | None = None
    file: SourceFile | None = None
    reading: Reading | None = None
    unedited: Source | None = None
    holds_baskets: bool = False  # then the table has a row for each item of each basket
    is_in_dataset_directory: bool = False
    is_target_guessed: bool = False  # only its position in a file makes `target` the target

    @property
    def is_public(self) -> bool:
        """Whether every visitor has this same table."""
        return (self.dataset is not None or self.is_in_dataset_directory) and self.unedited is None

    @property
    def name(self) -> str:
        """The title without the edit marker. Steps refer to a second table by this name."""
        return (self.unedited or self).title

    @property
    def cache_key(self) -> str:
        return self.fingerprint

    @cached_property
    def table_bytes(self) -> int:
        """The memory that `table` uses."""
        return int(self.table.memory_usage(deep=True).sum())

    @cached_property
    def text_columns(self) -> tuple[str, ...]:
        """The columns that become word vectors if in use: unused free text, or a table's only attributes."""
        names = [name for name in get_variable_names(self.table) if name != self.target]
        used = tuple(name for name in names if name not in self.left_out)
        is_corpus = len(used) <= MAX_CORPUS_COLUMNS and list_text_columns(self.table, used) == used
        unused_texts = (name for name in names if name in self.left_out and is_text(self.table[name]))
        return (*(used if is_corpus else ()), *unused_texts)

    def with_edited_table(self, table: pd.DataFrame) -> Self:
        """Return a private copy of this source with `table` and a new fingerprint."""
        title, original = f"{self.name} (edited)", self.unedited or self
        return replace(self, title=title, table=table, fingerprint=uuid4().hex, unedited=original)


def list_public_titles(keys_in_use: Iterable[str] = ()) -> dict[str, str]:
    """Return the title of every public dataset by key, with the lecturer's files first.

    A key that ends in `AS_TABLE` is listed only if it is among `keys_in_use`.
    """
    names, in_use = dataset_directory.list_file_names(), set(keys_in_use)
    as_tables = {name + AS_TABLE: f"{name} (as a table)" for name in names if name + AS_TABLE in in_use}
    return (
        {name: name for name in names} | as_tables | {id: dataset.title for id, dataset in datasets().items()}
    )


def built_in_source(id: str) -> Source:
    """Return a built-in dataset, or a file of the lecturer's directory.

    Parameters
    ----------
    id : str
        A dataset's id, such as "weather", or the file's name.

    Raises
    ------
    InputError
        If there is no such dataset, or the file cannot be read.
    """
    if id in datasets():
        return _load_built_in_source(id)
    file_signature = dataset_directory.get_file_signature(id.removesuffix(AS_TABLE))
    source = _read_directory_source(_DIRECTORY_CACHE, id, file_signature)
    if isinstance(source, str):
        raise InputError(f"The dataset '{id}' cannot be opened. {source}")
    return source


@cached
def _read_directory_source(result_cache: ResultCache, key: str, file_signature: str) -> Source | str:
    """Return the source or an error message, which is cached so that an invalid file is read once."""
    name = key.removesuffix(AS_TABLE)
    try:
        source = read_file_source(
            SourceFile(name, dataset_directory.read_content(name), layout="guess" if name == key else "table")
        )
    except InputError as error:
        return str(error)
    return replace(source, fingerprint=file_signature + key.removeprefix(name), is_in_dataset_directory=True)


@cache
def _load_built_in_source(id: str) -> Source:
    if datasets()[id].kind == "baskets":
        pairs = basket_files.convert_lists_to_pairs(load_baskets(id))
        return replace(
            _create_basket_source(datasets()[id].title, pairs), fingerprint=id, dataset=datasets()[id]
        )
    table = load_dataset(id, all_columns=True)
    dataset = datasets()[id]
    return Source(dataset.title, table, str(dataset.target), dataset.left_out, id, dataset)


def read_file_source(file: SourceFile) -> Source:
    """Read `file` as a table or as baskets, and infer its default target and unused columns."""
    is_guessed = file.layout == "guess"
    unpacked = unpack_file(file.content, file.name, file.options)
    if file.layout == "lines" or (
        is_guessed and basket_files.is_basket_file(unpacked.content, unpacked.name)
    ):
        reading = basket_files.read_basket_lines(file.content, file.name, file.options)
        return _create_basket_source(file.name, reading.table, replace(file, layout="lines"), reading)
    reading = read_unpacked(unpacked, file.options)
    pair = file.pair or basket_files.find_pair_columns(reading.table)
    if file.layout == "pairs" or (is_guessed and pair and reading.table.shape[1] == 2):
        pair = pair or (reading.table.columns[0], reading.table.columns[:2][-1])
        pairs = basket_files.read_pairs(reading.table, *pair)
        return _create_basket_source(file.name, pairs, replace(file, layout="pairs", pair=pair), reading)
    file = replace(file, layout="table")
    left_out = {
        identifier.column: _describe_identifier(identifier)
        for identifier in identifier_columns(drop_weights(reading.table))
    }
    texts = find_corpus_columns(drop_weights(reading.table), left_out)
    for name in get_variable_names(reading.table):
        if name in texts:
            left_out.pop(name, None)
        elif texts and 2 * reading.table[name].count() < len(reading.table):
            left_out[name] = "It is missing for most of the documents."
        elif name in left_out and is_text(reading.table[name]):
            left_out[name] = "It is free text. In use, it becomes word vectors."
    left_out |= dict.fromkeys(reading.declared_unused, "The file marks it as not for modelling.")
    is_arff = reading.format == "arff"
    evident_target = reading.declared_target or find_named_target(reading.table, {*left_out, *texts}, is_arff)
    target = evident_target or find_default_target(reading.table, {*left_out, *texts}, is_arff)
    is_guessed = evident_target is None and not is_arff and not texts
    return Source(
        file.name, reading.table, target, left_out, file=file, reading=reading, is_target_guessed=is_guessed
    )


def _create_basket_source(
    title: str, pairs: pd.DataFrame, file: SourceFile | None = None, reading: Reading | None = None
) -> Source:
    left_out = {basket_files.BASKET: "It says which transaction each item is in."}
    return Source(title, pairs, basket_files.ITEM, left_out, file=file, reading=reading, holds_baskets=True)


def _describe_identifier(identifier: Identifier) -> str:
    distinct_text = f"{identifier.distinct:,} different values in {identifier.known:,} rows"
    return {
        "row_number": "It only numbers the rows.",
        "id": f"It looks like an identifier: {distinct_text}.",
        "unique_text": f"A model could only memorise it: {distinct_text}.",
        "timestamp": "Most rows have their own date. In use, it gives a year, a month and a weekday.",
    }[identifier.reason]
