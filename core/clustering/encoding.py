"""The instances to cluster, in two encodings: mixed-type coordinates for distances, and numeric vectors."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from core.data.encoding import EncodedTable, FloatArray, IntArray, encode_table
from core.data.size import MAX_CATEGORIES
from core.data.weights import drop_weights
from core.errors import InputError
from core.memory import FLOAT_BYTES, check_memory
from core.models.indicators import Indicators, Term
from core.models.neighbours.distance import Space

type Vectors = FloatArray | sparse.csr_array
Indices = NDArray[np.integer]  # into the instances of a Points

DEFAULT_SAMPLE_SIZE = 2_000  # for scatter plots, silhouettes and k-means++ restarts
MAX_TERMS = 10_000
MAX_UNSCALED_RANGE = 1e100  # the square of a much larger value overflows


@dataclass(frozen=True, eq=False)
class Points:
    """Encoded instances. Without missing values, the Euclidean distances in `vectors` and `space` are equal.

    In `vectors`, a missing value is imputed with the attribute's mean or mode.
    """

    table: EncodedTable
    rows: IntArray  # ascending indices into `table`
    space: Space
    scaled: bool
    terms: tuple[Term, ...]
    units: FloatArray  # [term]: a vector holds (value − the term's centre) / unit
    vectors: Vectors  # [instance, term]
    cached_distances: dict[str, FloatArray] = field(default_factory=dict)  # distance matrices, by measure

    @classmethod
    def from_frame(cls, X: pd.DataFrame, scaled: bool = True) -> Self:
        """Encode all attributes of `X`. With `scaled`, numeric attributes are normalised to their range."""
        X = drop_weights(X)
        if X.empty:
            raise InputError(
                f"There is nothing to cluster: the table has {len(X):,} rows and {X.shape[1]:,} attributes. "
                "Use at least one attribute besides the target."
            )
        check_memory(
            5 * FLOAT_BYTES * X.size, "Clustering", "Take a sample of the instances, or use fewer attributes."
        )
        table = encode_table(X)
        rows = table.get_all_rows()
        indicators = Indicators.fit(table, rows, "range", MAX_CATEGORIES)
        indicators.check_term_count(MAX_TERMS)
        terms, ranges = indicators.terms, indicators.scales[1]
        if not scaled and ranges.max(initial=0) > MAX_UNSCALED_RANGE:
            raise InputError(
                f"With scaled=False, the range of '{terms[ranges.argmax()].name}' ({ranges.max():.3g}) is "
                "too large to be squared. Scale the attributes to their range."
            )
        # Two nominal values differ in two indicators, and their distance must still be 1.
        term_counts = Counter(term.column.name for term in terms)
        units = (ranges if scaled else 1) * np.sqrt([min(term_counts[term.column.name], 2) for term in terms])
        scaled_terms = tuple(replace(term, spread=unit) for term, unit in zip(terms, units, strict=True))
        vectors = replace(indicators, terms=scaled_terms).to_fastest_matrix(table, rows)
        return cls(table, rows, Space.fit(table, rows, scaled=scaled), scaled, terms, units, vectors)

    def __len__(self) -> int:
        return len(self.rows)

    def compute_coordinates(self) -> FloatArray:
        """Return the instances as `space` encodes them, [instance, attribute], with NaN for missing."""
        return self.space.points(self.table, self.rows)

    def get_dense_vectors(self, indices: Indices | slice = slice(None)) -> FloatArray:
        """Return the vectors at `indices` as a dense array."""
        vectors = self.vectors[indices]
        return vectors if isinstance(vectors, np.ndarray) else vectors.toarray()

    def unscale_vectors(self, vectors: FloatArray) -> FloatArray:
        """Return `vectors` in the attributes' original units. An indicator becomes a proportion."""
        return vectors * self.units + [term.centre for term in self.terms]

    def sample_indices(self, size: int = DEFAULT_SAMPLE_SIZE, seed: int = 0) -> Indices:
        """Return `size` ascending indices, drawn with `seed`, or all indices if there are no more."""
        if len(self) <= size:
            return np.arange(len(self))
        return np.sort(np.random.default_rng(seed).choice(len(self), size, replace=False))

    def select_instances(self, indices: Indices) -> Self:
        """Return the instances at `indices`, still scaled by the ranges of the full table."""
        return replace(self, rows=self.rows[indices], vectors=self.vectors[indices], cached_distances={})

    @cached_property
    def distinct_indices(self) -> Indices:
        """The index of the first occurrence of each distinct vector, found by a random projection."""
        weights = np.random.default_rng(0).random(len(self.terms))
        # A dense matrix product may round equal rows differently.
        is_dense = isinstance(self.vectors, np.ndarray)
        projections = (self.vectors * weights).sum(axis=1) if is_dense else self.vectors @ weights
        return np.flatnonzero(~pd.Index(projections).duplicated())
