"""Cost-complexity pruning (Breiman, Friedman, Olshen and Stone 1984, chapter 3).

    R(t)     costs         the training cost of node t as a leaf
    R(T_t)   as_subtree    the total cost of the leaves below t
    |T_t|    leaves        their number
    g(t)     link_alphas   (R(t) − R(T_t)) / (|T_t| − 1)

    while the root is not a leaf:
        replace the subtree with the smallest g(t), the weakest link, with a leaf

The resulting nested trees minimise R(T) + alpha × |T| for increasing alpha. Here alpha is a fraction of the
root's cost, so that one value suits tables of any size and targets in any unit.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.compiled import kernel
from core.data.encoding import FloatArray
from core.trees.impurity import ImpurityMeasure, compute_losses, compute_training_costs
from core.trees.pruning.log import PruningAction, PruningLog, PruningMethod, PruningStep, replace_with_leaves
from core.trees.structure import (
    NO_NODE,
    Records,
    Stop,
    Tree,
    compute_split_reductions,
    find_parents,
    get_children,
)
from core.trees.training_set import TrainingSet

MAX_ROWS_FOR_ALL_FOLDS = 10_000  # above this, one fold serves as a test sample
_DECIMALS = 12  # alphas that agree to this many decimals are equal

LINK = np.dtype(
    [("node", np.int64), ("alpha", np.float64), ("as_subtree", np.float64), ("leaves", np.float64)]
)


@dataclass(frozen=True, eq=False)
class AlphaValidation:
    """The cross-validated loss of the subtree for each of `alphas`."""

    alphas: FloatArray
    mean_losses: FloatArray
    standard_errors: FloatArray

    def select_alpha(self, n_standard_errors: float) -> float:
        """Return the alpha of the smallest tree within `n_standard_errors` of the lowest loss."""
        best = np.argmin(self.mean_losses)
        max_loss = self.mean_losses[best] * (1 + 1e-9) + n_standard_errors * self.standard_errors[best]
        return float(self.alphas[self.mean_losses <= max_loss][-1])


@dataclass(frozen=True, eq=False)
class PruningPath:
    """The nested subtrees of `tree` that result from repeatedly pruning its weakest link."""

    tree: Tree
    costs: FloatArray  # [node], as a leaf
    links: Records  # in pruning order
    alphas: FloatArray  # [node]: the smallest alpha at which its split is pruned

    @classmethod
    def from_tree(cls, tree: Tree, training: TrainingSet, measure: ImpurityMeasure) -> PruningPath:
        """Return the path of `tree`, with costs by `measure` on `training`."""
        costs = compute_training_costs(tree, training, measure)
        links, alphas = _find_weakest_links(tree.nodes, costs, float(costs[0]) or 1.0)
        links["alpha"] = links["alpha"].round(_DECIMALS)
        return cls(tree, costs, links, alphas.round(_DECIMALS))

    def sum_over_leaves(self, as_leaf: FloatArray, alphas: FloatArray) -> FloatArray:
        """Return the sum of `as_leaf`, [node], over the leaves of the subtree for each of `alphas`."""
        order = np.argsort(-self.alphas)
        reductions = np.concatenate(
            [[0.0], np.cumsum(compute_split_reductions(self.tree.nodes, as_leaf)[order])]
        )
        return np.maximum(as_leaf[0] - reductions[np.searchsorted(-self.alphas[order], -alphas)], 0)

    def cross_validate(
        self, training: TrainingSet, build_path: Callable[[TrainingSet], PruningPath], n_folds: int, seed: int
    ) -> AlphaValidation:
        """Estimate each subtree's loss on `n_folds` folds of `training`, shuffled by `seed`.

        `build_path` grows a tree on a fold's training rows and returns its path.
        """
        alphas = np.unique(np.append(self.links["alpha"], 0.0))
        geometric_means = np.append(np.sqrt(alphas[:-1] * alphas[1:]), np.inf)  # of each subtree's range
        fold_of_row = training.assign_folds(n_folds, seed)
        n_evaluated_folds = 1 if len(fold_of_row) > MAX_ROWS_FOR_ALL_FOLDS else min(n_folds, len(fold_of_row))
        sums = np.zeros((2, len(alphas)))
        for fold in range(n_evaluated_folds):
            fold_path = build_path(training.select_rows(fold_of_row != fold))
            sums += [
                fold_path.sum_over_leaves(loss, geometric_means)
                for loss in compute_losses(fold_path.tree, training.select_rows(fold_of_row == fold))
            ]
        n_rows = np.count_nonzero(fold_of_row < n_evaluated_folds)
        means, mean_squares = sums / n_rows
        return AlphaValidation(alphas, means, np.sqrt(np.maximum(mean_squares - means**2, 0) / n_rows))

    def prune(
        self, alpha: float, validation: AlphaValidation | None, cost_scale: float, log: PruningLog
    ) -> Tree:
        """Return the subtree for `alpha`, and append the pruned links and the first retained one to `log`.

        The log includes the losses in `validation`, and multiplies every cost by `cost_scale`.
        """
        if log is not None:
            n_pruned = np.count_nonzero(self.links["alpha"] <= alpha)
            log.extend(
                self._build_step(link, alpha, validation, cost_scale)
                for link in self.links[: n_pruned + 1].tolist()
            )
        return replace_with_leaves(self.tree, self.alphas <= alpha, Stop.PRUNED.value)

    def _build_step(
        self, link: tuple, max_alpha: float, validation: AlphaValidation | None, cost_scale: float
    ) -> PruningStep:
        node, alpha, as_subtree, leaves = link
        costs = {"as_leaf": self.costs[node], "as_subtree": as_subtree, "root_cost": self.costs[0]}
        estimates = {name: float(cost * cost_scale) for name, cost in costs.items()}
        estimates |= {"leaves": leaves, "alpha": alpha, "alpha_limit": max_alpha}
        if validation:
            alpha_index = validation.alphas.searchsorted(alpha)
            estimates["held_out_loss"] = float(validation.mean_losses[alpha_index] * cost_scale)
            estimates["standard_error"] = float(validation.standard_errors[alpha_index] * cost_scale)
        return PruningStep(
            PruningMethod.COST_COMPLEXITY,
            node,
            PruningAction.CUT if alpha <= max_alpha else PruningAction.KEEP,
            estimates,
        )


@kernel
def _find_weakest_links(nodes: Records, costs: FloatArray, root_cost: float) -> tuple[Records, FloatArray]:
    """Each node stores the weakest link in its subtree, so pruning one updates only its ancestors."""
    n_nodes, parents = len(nodes), find_parents(nodes)
    as_subtree, leaves, link_alphas = costs.copy(), np.ones(n_nodes), np.full(n_nodes, np.inf)
    weakest = np.zeros(n_nodes, np.int64)  # in each node's subtree, itself included
    links, n_links, alphas, alpha = np.zeros(n_nodes, LINK), 0, np.full(n_nodes, np.inf), 0.0
    for node in range(n_nodes - 1, -1, -1):
        weakest[node] = node
        if nodes[node]["n_children"]:
            _update_subtree_totals(nodes, node, costs, as_subtree, leaves, link_alphas, weakest)
        else:
            alphas[node] = 0.0

    while leaves[0] > 1:
        node, link = weakest[0], links[n_links]
        alpha = max(alpha, link_alphas[node] / root_cost)
        link["node"], link["alpha"], link["as_subtree"], link["leaves"] = (
            node,
            alpha,
            as_subtree[node],
            leaves[node],
        )
        n_links += 1
        alphas[node], as_subtree[node], leaves[node], link_alphas[node] = alpha, costs[node], 1.0, np.inf
        while parents[node] != NO_NODE:
            node = parents[node]
            _update_subtree_totals(nodes, node, costs, as_subtree, leaves, link_alphas, weakest)

    for node in range(1, n_nodes):
        alphas[node] = min(alphas[node], alphas[parents[node]])
    return links[:n_links], alphas


@kernel
def _update_subtree_totals(
    nodes: Records,
    node: int,
    costs: FloatArray,
    as_subtree: FloatArray,
    leaves: FloatArray,
    link_alphas: FloatArray,
    weakest: np.ndarray,
) -> None:
    as_subtree[node] = leaves[node] = 0.0
    for child in get_children(nodes, node):
        as_subtree[node] += as_subtree[child]
        leaves[node] += leaves[child]
    link_alphas[node], weakest[node] = (costs[node] - as_subtree[node]) / (leaves[node] - 1), node
    for child in get_children(nodes, node):
        if link_alphas[weakest[child]] < link_alphas[weakest[node]]:
            weakest[node] = weakest[child]
