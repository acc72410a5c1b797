"""Discretisation of numeric columns before growing, for the algorithms that split only on categories."""

import numpy as np

from core.compiled import kernel
from core.data.encoding import FloatArray, IntArray
from core.prepare.binning import find_equal_frequency_cuts
from core.trees.growing.splitter import ContingencyTable
from core.trees.training_set import TrainingSet


def compute_bin_edges(training: TrainingSet, bins: int) -> FloatArray:
    """Return the upper edges, [column, bin], of at most `bins` equal-frequency bins on `training`.

    The last edge is infinity.
    """
    table = training.table
    bin_edges = np.full((len(table.columns), int(bins)), np.inf)
    for column in np.flatnonzero(~table.cells.is_nominal).tolist():
        values = table.numbers(column, training.rows)
        cut_points = find_equal_frequency_cuts(values[~np.isnan(values)], int(bins))
        bin_edges[column, : len(cut_points)] = cut_points
    return bin_edges


@kernel
def count_by_bin(table: ContingencyTable, bin_edges: FloatArray) -> tuple[IntArray, FloatArray]:
    """Return the bins of `bin_edges` that occur in `table`, ascending, and each one's class weights."""
    bins, counts = np.empty(len(bin_edges), np.int32), np.zeros((len(bin_edges), len(table.class_totals)))
    bin_index, last_present = 0, -1
    for value_index in range(len(table.codes)):
        while table.values[value_index] > bin_edges[bin_index]:
            bin_index += 1
        if last_present < 0 or bins[last_present] != bin_index:
            last_present += 1
            bins[last_present] = bin_index
        for label in range(len(table.class_totals)):
            counts[last_present, label] += table.counts[value_index, label]
    return bins[: last_present + 1], counts[: last_present + 1]
