"""Multinomial Naive Bayes (McCallum and Nigam, 1998), for word counts."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import softmax
from sklearn.utils import Tags

from core.data.encoding import MISSING_CODE, Column, EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.data.sparse import SparseTable
from core.data.text import MAX_SAMPLE_DOCUMENTS, MIN_MEAN_WORDS, compute_mean_word_count
from core.errors import InputError
from core.estimator import Classifier
from core.formatting import format_half_up
from core.memory import FLOAT_BYTES
from core.parameters import Number


@dataclass(frozen=True, eq=False)
class WordEvidence:
    """The factors of one document's posterior. Word arrays cover the words that occur in it."""

    classes: tuple[Hashable, ...]
    priors: FloatArray  # [class]
    word_indices: IntArray  # [word], into the model's `words_`
    frequencies: FloatArray  # [word], in the document
    likelihoods: FloatArray  # [class, word]
    log_products: FloatArray  # [class]: ln(prior × Π likelihood ^ frequency)

    @property
    def posteriors(self) -> FloatArray:
        return softmax(self.log_products)


class NaiveBayesMultinomial(Classifier):
    """Multinomial Naive Bayes, as Weka's: P(word | class) = (count + 1) / (words in class + dictionary size).

    Each numeric attribute is the non-negative frequency of a word. Unlike in Weka, a nominal value counts as
    one occurrence of the word "attribute=value". A missing value counts as no occurrence.

    Parameters
    ----------
    smoothing : float
        The count that is added to every word in every class, and to every class for the prior.

    Attributes
    ----------
    words_ : tuple of str
        The dictionary.
    word_counts_, likelihoods_ : ndarray of shape (n_classes, n_words)
        The occurrences of each word in each class of `class_names_`, and P(word | class).
    priors_ : ndarray of shape (n_classes,)
    """

    parameters = (
        Number(
            name="smoothing",
            label="Smoothing",
            help="Added to every count, so that a word that a class never used does not rule the class out.",
            default=1.0,
            low=0.001,
            high=1000,
            slider_values=(0.001, 0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10),
            is_primary=True,
        ),
    )
    uses_weights = True
    uses_sparse_tables = True

    def __init__(self, smoothing: float = 1.0) -> None:
        self.smoothing = smoothing

    def estimate_memory(self, size: ProblemSize) -> float:
        return 3 * FLOAT_BYTES * size.classes * (size.numeric + size.categories)

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        return softmax(self._compute_log_products(_extract_frequencies(table, rows)), axis=1)

    def explain(self, X: Any) -> WordEvidence:
        """Return the factors of the first row of `X`, which may also be an encoded table."""
        table = X if isinstance(X, EncodedTable) else self.encode(X)
        frequencies = _extract_frequencies(table, table.get_all_rows()[:1])
        return WordEvidence(
            self.class_names_,
            self.priors_,
            frequencies.indices,
            frequencies.data,
            self.likelihoods_[:, frequencies.indices],
            self._compute_log_products(frequencies)[0],
        )

    def to_text(self) -> str:
        classes = list(map(str, self.class_names_))
        lines = ["The independent probability of a class", "-" * 38]
        lines += (f"{name}\t{format_half_up(p, 2)}" for name, p in zip(classes, self.priors_, strict=True))
        lines += ["", "The probability of a word given the class", "-" * 41, "\t".join(["", *classes, ""])]
        for word, likelihoods in zip(self.words_, self.likelihoods_.T, strict=True):
            lines.append("\t".join([word, *(format_half_up(value, 2) for value in likelihoods), ""]))
        return "\n".join([*lines, ""])

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self.words_ = tuple(word for column in table.columns for word in _list_words(column))
        shape = len(self.class_names_), len(rows)
        membership = csr_array((table.fill_weights(rows), (labels[rows], np.arange(len(rows)))), shape=shape)
        self.word_counts_ = (membership @ _extract_frequencies(table, rows)).toarray()
        counts, class_counts = self.word_counts_ + self.smoothing, self.class_weights_ + self.smoothing
        self.likelihoods_ = counts / counts.sum(axis=1, keepdims=True)
        self.priors_ = class_counts / class_counts.sum()

    def _compute_log_products(self, frequencies: csr_array) -> FloatArray:
        return np.log(self.priors_) + frequencies @ np.log(self.likelihoods_).T

    def _smooths_empty_classes(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # on scikit-learn's Gaussian blobs, as its MultinomialNB
        return tags


def _list_words(column: Column) -> list[str]:
    if column.categories is None:
        return [column.name]
    if len(column.categories) > MAX_SAMPLE_DOCUMENTS and (
        compute_mean_word_count(column.categories) >= MIN_MEAN_WORDS
    ):
        raise InputError(f"'{column.name}' holds free text. Convert it with the step 'word_vector' first.")
    return [f"{column.name}={category}" for category in column.categories]


def _extract_frequencies(table: EncodedTable, rows: IntArray) -> csr_array:
    """Return the frequency of each word in `rows` of `table`, [row, word]."""
    if isinstance(table, SparseTable):
        return hstack([_extract_frequencies(table.dense_part, rows), table.sparse.matrix[rows]], "csr")
    cells, codes = table.cells, table.cells.codes[:, rows]
    is_counted = np.append(np.repeat(cells.is_nominal, table.count_values()) | (cells.values != 0), False)
    entries = np.where(codes == MISSING_CODE, -1, codes + cells.starts[:-1, None])
    columns, positions = np.nonzero(is_counted[entries])
    is_nominal = cells.is_nominal[columns]
    frequencies = np.where(is_nominal, 1, cells.values[entries[columns, positions]])
    if (frequencies < 0).any():
        raise InputError(
            f"Negative values in data: '{table.columns[columns[frequencies.argmin()]].name}' has one, and "
            "multinomial Naive Bayes reads numbers as counts. Normalise it to 0 to 1, or use Naive Bayes."
        )
    starts = np.cumsum([0, *np.where(cells.is_nominal, table.count_values(), 1)])
    word_indices = starts[columns] + is_nominal * codes[columns, positions]
    return csr_array((frequencies, (positions, word_indices)), shape=(len(rows), starts[-1]))
