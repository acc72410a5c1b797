"""Free text: recognising it in a table, and splitting it into words as Weka's WordTokenizer does.

A text column is stored like a nominal one, with each distinct document as a category.
"""

import re
import weakref
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from core.data.target_detection import is_quantity

DELIMITERS = " \r\n\t.,;:'\"()?!"
WORD_PATTERN = re.compile(f"[^{re.escape(DELIMITERS)}]+")
MIN_MEAN_WORDS = 6  # more than names and addresses have
MIN_MEAN_WORDS_IF_ALONE = 2  # for the only attribute of a table
MAX_SAMPLE_DOCUMENTS = 200
MAX_CORPUS_COLUMNS = 20

_DELIMITERS_TO_SPACES = bytes.maketrans(DELIMITERS.encode(), b" " * len(DELIMITERS))
_ALPHABETIC_WORD = re.compile(r"(?<!\S)\W*[^\W\d_]")


@dataclass(frozen=True, eq=False)
class TokenCounts:
    """The sorted `words` of some documents, and their `counts`, [document, word]."""

    words: pd.Index
    counts: csr_array  # a last, empty row stands for a missing document


# By the id of a column's categories, which all its folds share. An entry is deleted with those categories.
_counts_by_categories: dict[int, dict[bool, TokenCounts]] = {}


def compute_mean_word_count(documents: Sequence[Any]) -> float:
    """Return the mean number of alphabetic words in an evenly spaced sample of `documents`."""
    sample = documents[:: len(documents) // MAX_SAMPLE_DOCUMENTS + 1]
    return sum(len(_ALPHABETIC_WORD.findall(str(text)[:1000])) for text in sample) / max(len(sample), 1)


def is_text(values: pd.Series, min_mean_words: float = MIN_MEAN_WORDS) -> bool:
    """Return whether `values` are free text: varied strings of at least `min_mean_words` words on average."""
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return False
    documents = values.cat.categories
    is_varied = len(documents) > min(values.count() / 2, MAX_SAMPLE_DOCUMENTS)
    return bool(is_varied and compute_mean_word_count(documents) >= min_mean_words)


def list_text_columns(table: pd.DataFrame, names: Collection[str]) -> tuple[str, ...]:
    """Return those of the attributes `names` of `table` that hold free text."""
    min_mean_words = MIN_MEAN_WORDS_IF_ALONE if len(names) == 1 else MIN_MEAN_WORDS
    return tuple(name for name in names if is_text(table[name], min_mean_words))


def find_corpus_columns(table: pd.DataFrame, identifiers: Collection[str]) -> tuple[str, ...]:
    """Return the text columns of `table` if it holds only documents and their target, and otherwise none.

    Columns that are mostly missing, and `identifiers` that are not text, are disregarded.
    """
    if table.shape[1] > MAX_CORPUS_COLUMNS:
        return ()
    populated = [name for name, values in table.items() if 2 * values.count() >= len(values)]
    texts = tuple(str(name) for name in populated if is_text(table[name]))
    if not texts and len(populated) == 2 and not any(is_quantity(table[name]) for name in populated):
        texts = tuple(str(name) for name in populated if is_text(table[name], MIN_MEAN_WORDS_IF_ALONE))
    return texts if len(set(populated) - {*texts, *identifiers}) == 1 else ()


def count_tokens(documents: pd.Index, lowercase: bool) -> TokenCounts:
    """Count the words of each of `documents`, in lower case if `lowercase`.

    A document's counts depend on no other document, so one result serves every fold.
    """
    if (results := _counts_by_categories.get(id(documents))) is None:
        results = _counts_by_categories[id(documents)] = {}
        weakref.finalize(documents, _counts_by_categories.pop, id(documents), None)
    if lowercase not in results:
        results[lowercase] = _tokenise_documents(documents, lowercase)
    return results[lowercase]


def _tokenise_documents(documents: pd.Index, lowercase: bool) -> TokenCounts:
    strings = pa.chunked_array(documents.astype("str").to_series()).cast(pa.large_string()).combine_chunks()
    validity, offsets, content = strings.buffers()
    # The delimiters are ASCII, so replacing bytes leaves the UTF-8 and its offsets valid.
    spaced = pa.py_buffer(bytes(content or b"").translate(_DELIMITERS_TO_SPACES))
    strings = pa.Array.from_buffers(
        strings.type, len(strings), [validity, offsets, spaced], 0, strings.offset
    )
    lists = pc.split_pattern(strings, " ")
    tokens = lists.flatten().dictionary_encode()
    spellings = pd.Index(tokens.dictionary.to_pandas(), dtype="str")
    if lowercase:
        spellings = pd.Index([spelling.lower() for spelling in spellings.tolist()], dtype="str")
    word_indices, words = spellings.where(spellings != "").factorize(sort=True)
    columns, rows = word_indices[tokens.indices.to_numpy()], pc.list_parent_indices(lists).to_numpy()
    is_word = columns >= 0
    coordinates = rows[is_word].astype(np.int32), columns[is_word].astype(np.int32)
    shape = len(documents) + 1, len(words)
    return TokenCounts(words, csr_array((np.ones(len(coordinates[0])), coordinates), shape=shape))
