"""k nearest neighbours for a numeric target."""

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.estimator import Regressor
from core.models.neighbours.knn import NeighbourModel


class KNNRegressor(Regressor, NeighbourModel):
    """A regressor that predicts the weighted mean target of the k nearest training instances.

    Parameters
    ----------
    k : int, default=1
        The number of neighbours. Instances that tie with the k-th also count.
    weighting : {"equal", "inverse", "similarity"}, default="equal"
        The weight of a neighbour: 1, 1 / distance, or 1 − distance.
    distance : {"euclidean", "manhattan", "minkowski"}, default="euclidean"
        The distance function.
    power : float, default=2
        The exponent of the Minkowski distance.
    scaled : bool, default=True
        Whether numeric attributes are scaled to their training range, widened to include the query.
    """

    def _learn(self, table: EncodedTable, numbers: FloatArray, rows: IntArray) -> None:
        self._build_index(table, rows)
        self.numbers_ = numbers[rows]

    def predict_rows(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        amounts = np.column_stack([self.row_weights_ * self.numbers_, self.row_weights_])
        totals, weights = self._sum_votes(table, rows, np.zeros(len(amounts), np.int32), amounts, 2).T
        # With the weighting "similarity", every neighbour of a distant query can weigh 0.
        mean = np.average(self.numbers_, weights=self.row_weights_)
        return np.divide(totals, weights, out=np.full(len(rows), mean), where=weights > 0)
