"""Text as word vectors, as in Weka's StringToWordVector."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from core.data.encoding import Column, EncodedTable, FloatArray, encode_table
from core.data.sparse import append_sparse_columns
from core.data.text import MIN_MEAN_WORDS_IF_ALONE, count_tokens, is_text, list_text_columns
from core.data.weights import WEIGHT_COLUMN
from core.errors import InputError
from core.parameters import Choice, Number, Option, Settings, Switch
from core.prepare.base import LearnedStep, Step
from core.prepare.context import Context
from core.prepare.dataframe_utils import make_unique_name
from core.prepare.parameters import Columns, Text, Texts

MAX_DENSE_CELLS = 4_000_000  # above this, `apply` returns columns of pandas' sparse dtype


def _suggest_columns(context: Context, settings: Settings) -> tuple[str, ...]:
    names = context.columns("nominal")
    short_texts = (name for name in names if is_text(context.table[name], MIN_MEAN_WORDS_IF_ALONE))
    return list_text_columns(context.table, names) or tuple(short_texts)


class WordVector(LearnedStep):
    """Replaces text attributes with one numeric attribute for each word of a learned dictionary."""

    chooses_columns = True
    parameters = (
        Columns(help="The attributes that hold text.", kind="nominal", suggest=_suggest_columns),
        Choice(
            name="frequency",
            label="Term frequency",
            help="Whether a word's value is 1 if it occurs at all, or the number of times that it occurs.",
            default="presence",
            options=(Option("presence", "Presence"), Option("counts", "Counts", "-C")),
            is_primary=True,
        ),
        Switch(
            name="idf",
            label="TF-IDF",
            help="Multiply by ln(documents / documents with the word), so that common words count less.",
            default=False,
            flag="-I",
            is_primary=True,
        ),
        Switch(
            name="lowercase",
            label="Lower case",
            help="Treat Free, FREE and free as one word.",
            default=False,
            flag="-L",
            is_primary=True,
        ),
        Choice(
            name="stop_words",
            label="Stop words",
            help="Common words to leave out, such as 'the'. The English list is scikit-learn's.",
            default="none",
            options=(
                Option("none", "None"),
                Option("english", "English", "-stopwords-handler weka.core.stopwords.Rainbow"),
            ),
            is_primary=True,
        ),
        Number(
            name="words",
            label="Words to keep",
            help="The most frequent words of each class are kept, with any that tie with the last.",
            default=1000,
            low=1,
            high=2**31 - 1,
            is_integer=True,
            flag="-W",
            is_primary=True,
        ),
        Number(
            name="min_count",
            label="Minimum count",
            help="A word is kept only if it occurs this often in a class.",
            default=1,
            low=1,
            high=2**31 - 1,
            is_integer=True,
            flag="-M",
        ),
        Switch(
            name="per_class",
            label="Choose words per class",
            help="Otherwise the most frequent words of all documents are kept.",
            default=True,
            flag="-O",
        ),
        Switch(
            name="log_frequency",
            label="Logarithm of the frequency",
            help="Replace the term frequency f with ln(1 + f).",
            default=False,
            flag="-T",
        ),
        Choice(
            name="normalise",
            label="Document length",
            help="Scale each vector to the mean Euclidean length of the training documents.",
            default="none",
            options=(Option("none", "Unchanged", "-N 0"), Option("length", "Normalised", "-N 1")),
        ),
        Texts(name="extra_stop_words", label="Further stop words", help="Your own words to leave out."),
        Text(name="prefix", label="Name prefix", help="Precedes each word in its attribute's name."),
    )

    @property
    def uses_class(self) -> bool:
        return bool(self.get_params()["per_class"])

    def copy_for_fold(self) -> Self:
        """The text attributes are fixed, so that a fold's few rows cannot change which are recognised."""
        return super().copy_for_fold().set_params(columns=self.settings_.columns)

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        if not self.settings_.columns:
            return table
        matrix, names = self._compute_vectors(table), [column.name for column in self.word_columns_]
        if matrix.shape[0] * matrix.shape[1] <= MAX_DENSE_CELLS:
            vectors = pd.DataFrame(matrix.toarray(order="F"), table.index, names, copy=False)
        else:
            by_word = matrix.tocsc()
            arrays = (pd.arrays.SparseArray.from_spmatrix(by_word[:, [index]]) for index in range(len(names)))
            vectors = pd.DataFrame(dict(zip(names, arrays, strict=True)), table.index, copy=False)
        return pd.concat([table.drop(columns=list(self.settings_.columns)), vectors], axis=1)

    def encode(self, table: pd.DataFrame, like: Sequence[Column] | None = None) -> EncodedTable:
        """Return `encode_table(self.apply(table), like)` as a sparse table, without a wide DataFrame."""
        if not self.settings_.columns:
            return encode_table(table, like)
        others = table.drop(columns=list(self.settings_.columns))
        dense = encode_table(others, like and like[: -len(self.word_columns_)])
        return append_sparse_columns(dense, self.word_columns_, self._compute_vectors(table))

    def find_column(self, token: str) -> str | None:
        """Return the name of the attribute that counts `token`, or None if the dictionary lacks it."""
        word = token.lower() if self.settings_.lowercase else token
        return self.word_columns_[self.words_.get_loc(word)].name if word in self.words_ else None

    def working(self) -> pd.DataFrame:
        if not self.settings_.columns:
            return pd.DataFrame()
        table = pd.DataFrame({"Word": self.words_, "Documents": self.document_counts_.astype(int)})
        table = table.assign(IDF=self.idf_) if self.settings_.idf else table
        return table.sort_values("Documents", ascending=False, kind="stable", ignore_index=True)

    def _learn(self, context: Context) -> None:
        settings = self.settings_
        if not settings.columns:
            self.word_columns_: tuple[Column, ...] = ()
            return
        labels, class_count = np.zeros(len(context.table), np.int32), 1
        if settings.per_class and context.has_classes:
            target = context.classes()
            labels, class_count = target.labels, len(target.classes)
        words, counts = self._count_words(context.table)
        rows = np.flatnonzero(labels >= 0)
        membership = csr_array((np.ones(len(rows)), (labels[rows], rows)), shape=(class_count, len(labels)))
        class_counts = (membership @ counts).multiply(~self._find_stop_words(words)).tocsr()
        is_selected = _select_words(class_counts, settings.words, settings.min_count)
        indices = pd.unique(is_selected.indices)  # by first class, and then alphabetically
        if not len(indices):
            raise InputError("It leaves no word. Lower the minimum count, or use fewer stop words.")
        self.words_ = words[indices]
        counts = counts[:, indices]
        # As in Weka, a word's documents are counted only in the classes that selected it.
        self.document_counts_ = (membership @ counts.sign()).multiply(is_selected[:, indices]).sum(axis=0)
        self.idf_ = np.log(len(rows) / self.document_counts_)
        if settings.normalise == "length":
            self.mean_length_ = float(_compute_lengths(self._weight_counts(counts))[rows].mean())
        self.word_columns_ = self._name_columns(context)

    def _name_columns(self, context: Context) -> tuple[Column, ...]:
        """A word that is also the name of a remaining attribute, such as "class", gets a number."""
        names = [self.settings_.prefix + word for word in self.words_.tolist()]
        reserved = {*context.dtypes, *context.former_targets, WEIGHT_COLUMN} - {*self.settings_.columns}
        return tuple(
            Column(make_unique_name(name, reserved) if name in reserved else name, None) for name in names
        )

    def _find_stop_words(self, words: pd.Index) -> Any:
        stop_words = {word.lower() for word in self.settings_.extra_stop_words}
        stop_words |= ENGLISH_STOP_WORDS if self.settings_.stop_words == "english" else set()
        return words.str.lower().isin(stop_words) if stop_words else np.zeros(len(words), bool)

    def _count_words(self, table: pd.DataFrame) -> tuple[pd.Index, csr_array]:
        """Return the sorted words of the text attributes, and their counts in `table`, [row, word]."""
        parts = []
        for name in self.settings_.columns:
            documents = table[name].array
            tokens = count_tokens(documents.categories, self.settings_.lowercase)
            parts.append((tokens.words, tokens.counts[documents.codes.astype(np.intp)]))
        words, counts = parts[0]
        for other_words, other_counts in parts[1:]:
            union = words.union(other_words)
            counts = _reindex_words(counts, words, union) + _reindex_words(other_counts, other_words, union)
            words = union
        return words, counts

    def _compute_vectors(self, table: pd.DataFrame) -> csr_array:
        words, counts = self._count_words(table)
        vectors = self._weight_counts(_reindex_words(counts, words, self.words_))
        if self.settings_.normalise == "length":
            lengths = np.repeat(_compute_lengths(vectors), np.diff(vectors.indptr))
            vectors.data *= self.mean_length_ / lengths
        return vectors

    def _weight_counts(self, counts: csr_array) -> csr_array:
        vectors = counts.copy()
        if self.settings_.frequency == "presence":
            vectors.data[:] = 1
        if self.settings_.log_frequency:
            vectors.data = np.log1p(vectors.data)
        if self.settings_.idf:
            vectors.data *= self.idf_[vectors.indices]
        vectors.eliminate_zeros()
        return vectors


def list_vectorised_columns(steps: Iterable[Step | None]) -> set[str]:
    """Return the attributes that any of the fitted `steps` converts to word vectors."""
    return {name for step in steps if isinstance(step, WordVector) for name in step.settings_.columns}


def _select_words(class_counts: csr_array, word_count: int, min_count: int) -> csr_array:
    """Return 1 for each word that a class keeps, [class, word].

    A class of `class_counts`, [class, word], keeps its `word_count` most frequent words and their ties, if
    they occur at least `min_count` times.
    """
    is_selected = class_counts.sorted_indices()
    for start, stop in pairwise(is_selected.indptr):
        counts = is_selected.data[start:stop]
        threshold = np.partition(counts, -word_count)[-word_count] if len(counts) >= word_count else 0
        counts[:] = counts >= max(threshold, min_count)
    is_selected.eliminate_zeros()
    return is_selected


def _reindex_words(counts: csr_array, words: pd.Index, new_words: pd.Index) -> csr_array:
    """Return `counts`, whose columns are `words`, with the columns `new_words`."""
    indices = words.get_indexer(new_words)
    padded = csr_array((counts.data, counts.indices, counts.indptr), shape=(counts.shape[0], len(words) + 1))
    return padded[:, np.where(indices < 0, len(words), indices)]


def _compute_lengths(vectors: csr_array) -> FloatArray:
    return np.sqrt(vectors.power(2).sum(axis=1))
