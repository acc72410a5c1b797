"""Time frequent_itemsets against mlxtend and efficient-apriori. Run: python -m benchmarks.itemsets [FILE ...]

Each FILE is a further table to mine at 20% support. GlassMine's time includes encoding the lists of items;
mlxtend is given its 0/1 table ready-made. Every peer must find the same itemsets.
"""

import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from efficient_apriori import itemsets_from_transactions
from mlxtend.frequent_patterns import apriori, fpgrowth
from mlxtend.preprocessing import TransactionEncoder

from core.association.api import frequent_itemsets
from core.data.catalogue import load_baskets, load_dataset
from core.data.reading import read_table

Baskets = list[list[str]]
BUDGET_SECONDS = 1.5  # each miner is repeated for at least this long


def convert_rows_to_baskets(table: pd.DataFrame) -> Baskets:
    rows = table.to_dict("records")
    return [[f"{name}={value}" for name, value in row.items() if pd.notna(value)] for row in rows]


def generate_baskets(n_baskets: int, n_items: int) -> Baskets:
    """Each basket is a few bundles of items, some bundles far more popular than others."""
    rng = np.random.default_rng(0)
    bundles = [[f"item {i}" for i in rng.choice(n_items, rng.integers(1, 6))] for _ in range(n_items)]
    popularity = rng.exponential(size=n_items)
    bundle_indices = rng.choice(n_items, (n_baskets, 3), p=popularity / popularity.sum())
    return [list(dict.fromkeys(item for index in row for item in bundles[index])) for row in bundle_indices]


def generate_cases() -> Iterator[tuple[str, Baskets, float]]:
    yield "dense: vote", convert_rows_to_baskets(load_dataset("vote")), 0.15
    yield "dense: soybean", convert_rows_to_baskets(load_dataset("soybean")), 0.45
    yield "sparse: groceries", load_baskets("groceries"), 0.01
    yield "sparse: groceries", load_baskets("groceries"), 0.002
    yield "sparse: generated shop", generate_baskets(30_000, 500), 0.01
    for path in sys.argv[1:]:
        yield path, convert_rows_to_baskets(read_table(path)), 0.2


def measure_best_time(mine: Callable[[], Any]) -> tuple[float, Any]:
    times: list[float] = []
    while sum(times) < BUDGET_SECONDS:
        started = time.process_time()
        result = mine()
        times.append(time.process_time() - started)
    return min(times), result


def compare_miners(name: str, baskets: Baskets, support: float) -> None:
    encoder = TransactionEncoder().fit(baskets)
    one_hot = pd.DataFrame(encoder.transform(baskets), columns=encoder.columns_)
    peers: dict[str, Callable[[], Any]] = {
        "mlxtend Apriori": lambda: apriori(one_hot, support, use_colnames=True, low_memory=True),
        "mlxtend FP-growth": lambda: fpgrowth(one_hot, support, use_colnames=True),
        "efficient-apriori": lambda: itemsets_from_transactions(baskets, support, max_length=100)[0],
    }
    frequent_itemsets(baskets, support)  # compiles
    glassmine_seconds, itemsets = measure_best_time(lambda: frequent_itemsets(baskets, support))
    print(f"{name}, support {support:.1%}: {len(baskets):,} baskets, {len(itemsets):,} itemsets")
    print(f"  {'GlassMine':18} {1000 * glassmine_seconds:8.1f} ms")
    for peer, mine in peers.items():
        peer_seconds, peer_result = measure_best_time(mine)
        peer_itemsets = (
            peer_result["itemsets"]
            if "mlxtend" in peer
            else (itemset for level in peer_result.values() for itemset in level)
        )
        if set(map(frozenset, peer_itemsets)) != set(map(frozenset, itemsets["items"])):
            raise SystemExit(f"{peer} found other itemsets.")
        print(f"  {peer:18} {1000 * peer_seconds:8.1f} ms  {peer_seconds / glassmine_seconds:6.1f}x")


if __name__ == "__main__":
    for case in generate_cases():
        compare_miners(*case)
