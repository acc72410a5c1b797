"""ID3's attribute selection: the highest information gain (Quinlan 1986)."""

from typing import NamedTuple

import numpy as np

from core.compiled import kernel
from core.data.encoding import Cells, FloatArray
from core.trees.growing.binning import count_by_bin
from core.trees.growing.entropy import compute_entropy, compute_entropy_after_split, compute_gain
from core.trees.growing.splitter import (
    ContingencyTable,
    Verdict,
    add_key,
    has_two_large_branches,
    mark_eligible,
    select_highest_score,
    sum_branch_weights,
)
from core.trees.structure import TOLERANCE, Records


class InformationGain(NamedTuple):
    """The split criterion of ID3: a branch for each category, or for each bin of a numeric attribute."""

    min_leaf: float
    bin_edges: FloatArray  # [column, bin]

    @property
    def score_names(self) -> tuple[str, ...]:
        return ("entropy_after", "gain")

    @kernel
    def make_offer(self, candidate: np.void, table: ContingencyTable, keys: Records) -> None:
        """Write the split of the attribute in `table` to `candidate` and `keys`."""
        counts = table.counts
        if not table.is_nominal:
            edges = self.bin_edges[candidate["column"]]
            _, counts = count_by_bin(table, edges)
            if len(counts) < 2:
                candidate["verdict"] = Verdict.ONE_VALUE.value
                return
            while edges[candidate["n_keys"]] < np.inf:
                add_key(candidate, keys, edges[candidate["n_keys"]], candidate["n_keys"])
            candidate["default_branch"] = candidate["n_keys"]

        entropy, entropy_after = compute_entropy(table.class_totals), compute_entropy_after_split(counts)
        gain = compute_gain(entropy, entropy_after, table.known_weight / table.node_weight)
        candidate["entropy_after"], candidate["gain"] = entropy_after, gain
        mark_eligible(candidate, gain)
        branch_weights = table.value_scratch[: len(counts)]
        sum_branch_weights(counts, branch_weights)
        if not has_two_large_branches(branch_weights, self.min_leaf):
            candidate["verdict"] = Verdict.SMALL_BRANCHES.value
        elif gain <= TOLERANCE:
            candidate["verdict"] = Verdict.NO_GAIN.value

    @kernel
    def choose(self, candidates: Records, cells: Cells) -> int:
        """Return the column with the highest gain among `candidates`, or NO_COLUMN."""
        return select_highest_score(candidates, TOLERANCE, 0.0)
