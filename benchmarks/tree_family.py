"""Time each tree against J48, and a large tree's explanations. Run: python -m benchmarks.tree_family"""

import sys
from collections.abc import Callable
from functools import partial

from benchmarks.peers import measure_best_time
from core.data.catalogue import load_dataset
from core.estimator import Regressor
from core.evaluation.cross_validation import cross_validate
from core.trees.boosted import BoostedTrees
from core.trees.cart import CART, CARTRegressor
from core.trees.chaid import CHAID
from core.trees.decision_stump import DecisionStump
from core.trees.id3 import ID3
from core.trees.j48 import J48
from core.trees.m5p import M5P
from core.trees.quest import QUEST
from core.trees.rep_tree import REPTree
from core.trees.rule_set import RuleSet
from core.trees.sliq import SLIQ

ROUNDS = 3
MODELS = {
    "J48": J48(),
    "J48 -B": J48(binary_splits=True),
    "J48 -R": J48(reduced_error=True),
    "ID3": ID3(),
    "CART": CART(),
    "CART regression": CARTRegressor(),
    "CHAID": CHAID(),
    "QUEST": QUEST(),
    "SLIQ": SLIQ(),
    "REPTree": REPTree(),
    "decision stump": DecisionStump(),
    "M5P": M5P(),
    "a boosting round": BoostedTrees(rounds=ROUNDS),
    "rule set": RuleSet(),
}


def time_family(dataset: str) -> None:
    table = load_dataset(dataset)
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    print(f"{dataset}, 10 folds: milliseconds, and times as long as J48")
    baseline = None
    for name, model in MODELS.items():
        target = y.cat.codes.astype(float) if isinstance(model, Regressor) else y
        cross_validate(model, X.head(100), target.head(100), folds=2)  # compiles
        n_trees = ROUNDS if isinstance(model, BoostedTrees) else 1
        seconds = measure_best_time(partial(cross_validate, model, X, target)) / n_trees
        baseline = baseline or seconds
        print(f"  {name:17} {1000 * seconds:7.1f} ({seconds / baseline:.1f}x)")


def time_explanations() -> None:
    table = load_dataset("flights")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    model = J48(confidence=0.4).fit(X, y)
    explanation = model.explain()
    tree, last = explanation.tree, len(explanation.tree.arrays.nodes) - 1
    print(f"explaining J48 on flights: {last + 1:,} nodes, {len(explanation.steps):,} steps; milliseconds")
    jobs: dict[str, Callable[[], object]] = {
        "explain": model.explain,
        "root": partial(explanation.node, 0),
        "deepest leaf": partial(explanation.node, last),
        "last frame": partial(explanation.frame, len(explanation.steps)),
        "path, all unknown": partial(explanation.path, X.head(1).map(lambda _: None)),
        f"{tree.n_leaves:,} leaves' rules": explanation.rules,
        "importance": explanation.importance,
    }
    for name, job in jobs.items():
        print(f"  {name:22} {1000 * measure_best_time(job, budget=0.3):6.1f}")


if __name__ == "__main__":
    for dataset in sys.argv[1:] or ["titanic-study", "credit-g", "flights"]:
        time_family(dataset)
    time_explanations()
