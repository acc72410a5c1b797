"""k nearest neighbours, which Weka calls IBk (Aha, Kibler and Albert 1991)."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.compiled import kernel
from core.data.encoding import Column, EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.estimator import Classifier, Estimator, predict_in_batches
from core.memory import FLOAT_BYTES
from core.models.neighbours.distance import Metric, Space
from core.models.neighbours.search import BLOCK_SIZE, SearchIndex, build_index, find_nearest
from core.parameters import Choice, Number, Option, Switch
from core.worker import run_cancellable

K = Number(
    name="k",
    label="Neighbours (k)",
    help="How many of the nearest instances vote. Instances as near as the last of them vote too.",
    default=1,
    low=1,
    high=1_000_000,
    is_integer=True,
    slider_values=(*range(1, 11), 15, 20, 25, 30, 40, 50, 75, 100),
    flag="-K",
    is_primary=True,
)
WEIGHTING = Choice(
    name="weighting",
    label="Distance weighting",
    help="Weighting by distance lets the nearest instances count for more.",
    default="equal",
    options=(  # in the order of the constants below
        Option("equal", "the same for all"),
        Option("inverse", "1 / distance", "-I"),
        Option("similarity", "1 − distance", "-F"),
    ),
    is_primary=True,
)
DISTANCE = Choice(
    name="distance",
    label="Distance",
    help="How the attributes' differences are combined: by their squares, as they are, or by any power.",
    default="euclidean",
    options=tuple(
        Option(name.lower(), name, f"-A weka.core.{name}Distance")
        for name in ("Euclidean", "Manhattan", "Minkowski")
    ),
    is_primary=True,
)
POWER = Number(
    name="power",
    label="Minkowski's power",
    help="1 is Manhattan and 2 is Euclidean; the higher it is, the more the largest difference decides.",
    default=2,
    low=1,
    high=20,
    slider_values=(1, 1.5, 2, 3, 4, 5, 10),
    flag="-P",
    active_when={"distance": ("minkowski",)},
)
SCALED = Switch(
    name="scaled",
    label="Scale to the range",
    help="Without this, the attribute with the largest numbers drowns out the others.",
    default=True,
    flag="-D",
)

EQUAL, INVERSE, SIMILARITY = range(3)
CELLS_PER_PROGRESS_REPORT = 200_000_000


@dataclass(frozen=True)
class Vote:
    """The explanation of one k-NN prediction: the voting rows, nearest first, then any further rows
    requested.
    """

    classes: tuple[Hashable, ...]
    columns: tuple[Column, ...]
    space: Space  # with the ranges widened to include the query
    case: FloatArray  # [column]: the query's coordinates in `space`
    rows: IntArray  # [neighbour]: its index in the training table
    labels: IntArray
    points: FloatArray  # [neighbour, column]
    differences: FloatArray  # [neighbour, column]
    distances: FloatArray
    weights: FloatArray  # 0 after the first `n_voters`
    n_voters: int
    pseudo_count: float  # added to each class's votes, so that no probability is 0
    proba: FloatArray

    @property
    def terms(self) -> FloatArray:
        """The differences raised to the power, [neighbour, column]. A distance is the root of their sum."""
        return self.differences**self.space.metric.power


class NeighbourModel(Estimator):
    """The parameters and the search that the k-NN classifier and regressor share."""

    parameters = (K, WEIGHTING, DISTANCE, POWER, SCALED)
    min_cells_for_threads = 4_000
    uses_weights = True

    def __init__(
        self,
        k: int = K.default,
        weighting: str = WEIGHTING.default,
        distance: str = DISTANCE.default,
        power: float = POWER.default,
        scaled: bool = SCALED.default,
    ) -> None:
        self.k = k
        self.weighting = weighting
        self.distance = distance
        self.power = power
        self.scaled = scaled

    def estimate_memory(self, size: ProblemSize) -> float:
        return 4 * FLOAT_BYTES * size.cells

    def _build_index(self, table: EncodedTable, rows: IntArray) -> None:
        power = {"manhattan": 1, "euclidean": 2}.get(self.distance, self.power)
        self.space_ = Space.fit(table, rows, power, self.scaled)
        points = self.space_.points(table, rows)
        self.index_ = run_cancellable(
            3e-8 * points.size + 1e-6 * len(rows), build_index, points, self.space_.metric
        )
        self.rows_, self.row_weights_ = rows, table.fill_weights(rows)

    def _sum_votes(
        self, table: EncodedTable, rows: IntArray, offsets: IntArray, amounts: FloatArray, width: int
    ) -> FloatArray:
        """Return `width` totals for each of `rows`. See `_add_votes` for `offsets` and `amounts`."""

        def sum_batch(batch: IntArray) -> FloatArray:
            votes, queries = np.zeros((len(batch), width)), self.space_.locate_queries(table, batch)
            k, weighting = int(self.k), self._get_weighting_code()
            _add_votes(votes, self.index_, self.space_.metric, offsets, amounts, queries, k, weighting)
            return votes

        return predict_in_batches(sum_batch, rows, CELLS_PER_PROGRESS_REPORT // self.index_.blocks.size)

    def to_text(self) -> str:
        weighting_labels = {
            "equal": "",
            "inverse": "inverse-distance-weighted ",
            "similarity": "similarity-weighted ",
        }
        return (
            "IB1 instance-based classifier\n"
            f"using {self.k} {weighting_labels[self.weighting]}nearest neighbour(s) for classification\n"
        )

    def _get_weighting_code(self) -> int:
        return [option.value for option in WEIGHTING.options].index(self.weighting)


class KNN(Classifier, NeighbourModel):
    """A classifier in which the k nearest training instances vote.

    Parameters
    ----------
    k : int, default=1
        The number of neighbours. Instances that tie with the k-th also vote.
    weighting : {"equal", "inverse", "similarity"}, default="equal"
        The weight of a vote: 1, 1 / distance, or 1 − distance.
    distance : {"euclidean", "manhattan", "minkowski"}, default="euclidean"
        The distance function.
    power : float, default=2
        The exponent of the Minkowski distance.
    scaled : bool, default=True
        Whether numeric attributes are scaled to their training range, widened to include the query.
    """

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self._build_index(table, rows)
        self.labels_ = labels[rows].astype(np.int32, copy=False)
        self.pseudo_count_ = 1 / max(len(rows), float(self.row_weights_.sum()))

    def proba_of_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        amounts = self.row_weights_.reshape(-1, 1)
        votes = self.pseudo_count_ + self._sum_votes(
            table, rows, self.labels_, amounts, len(self.class_names_)
        )
        return votes / votes.sum(axis=1, keepdims=True)

    def explain(self, case: pd.DataFrame, at_least: int = 0) -> Vote:
        """Explain the prediction for the first row of `case`, adding non-voting rows up to `at_least`."""
        table, space = self.encode(case.iloc[:1]), self.space_
        point = space.locate_queries(table, table.get_all_rows())[0]
        neighbours, sums = np.empty(len(self.rows_), np.int32), np.empty(len(self.rows_))
        n_neighbours = n_voters = find_nearest(
            self.index_, space.metric, point, int(self.k), neighbours, sums
        )
        if n_voters < at_least:
            n_neighbours = find_nearest(self.index_, space.metric, point, at_least, neighbours, sums)
        order = np.lexsort((neighbours[:n_neighbours], sums[:n_neighbours]))[: max(n_voters, at_least)]
        neighbours, distances = neighbours[order], sums[order] ** (1 / space.metric.power)
        block, position = np.divmod(np.argsort(self.index_.point_indices)[neighbours], BLOCK_SIZE)
        space = space.widen(table, 0)
        point = space.points(table, table.get_all_rows())[0]
        points = space.convert_points(self.index_.blocks[block, :, position], self.space_)
        weights, weighting = np.zeros(len(neighbours)), self._get_weighting_code()
        weights[:n_voters] = [
            _compute_vote_weight(distance, len(point), weighting) for distance in distances[:n_voters]
        ]
        return Vote(
            classes=self.class_names_,
            columns=self.columns_,
            space=space,
            case=point,
            rows=self.rows_[neighbours],
            labels=self.labels_[neighbours],
            points=points,
            differences=space.differences(point, points),
            distances=distances,
            weights=weights * self.row_weights_[neighbours],
            n_voters=n_voters,
            pseudo_count=self.pseudo_count_,
            proba=self.proba_of_rows(table, table.get_all_rows())[0],
        )


@kernel
def _add_votes(
    votes: FloatArray,
    index: SearchIndex,
    metric: Metric,
    offsets: IntArray,
    amounts: FloatArray,
    queries: FloatArray,
    k: int,
    weighting: int,
) -> None:
    """Add each neighbour's weighted `amounts`, [row, amount], to its query's `votes` at the row's offset."""
    neighbours, sums = np.empty(len(offsets), np.int32), np.empty(len(offsets))
    for query in range(len(queries)):
        for position in range(find_nearest(index, metric, queries[query], k, neighbours, sums)):
            weight = _compute_vote_weight(sums[position] ** (1 / metric.power), queries.shape[1], weighting)
            row = neighbours[position]
            for amount in range(amounts.shape[1]):
                votes[query, offsets[row] + amount] += weight * amounts[row, amount]


@kernel
def _compute_vote_weight(distance: float, n_columns: int, weighting: int) -> float:
    """Return the weight of a vote. As in Weka, `distance` is first divided by √`n_columns`."""
    distance /= np.sqrt(n_columns)
    if weighting == INVERSE:
        return 1 / (distance + 0.001)
    return max(1 - distance, 0.0) if weighting == SIMILARITY else 1.0
