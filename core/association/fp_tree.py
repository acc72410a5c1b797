"""FP-growth (Han, Pei and Yin, 2000), for a table that is small enough to draw its tree."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from core.association.apriori import apriori
from core.association.baskets import Baskets
from core.association.thresholds import compute_min_count

type Path = tuple[int, ...]  # items in ascending order, which is that of decreasing support

MAX_TRANSACTIONS = 20
MAX_ITEMS = 12


@dataclass(frozen=True)
class FPTree:
    """A prefix tree. `counts` identifies a node by its path from the root, in order of creation."""

    counts: Counter[Path]

    @classmethod
    def from_paths(cls, paths: Iterable[tuple[Path, int]]) -> Self:
        """Insert each of `paths`, a pair of items and their count."""
        counts = Counter[Path]()
        for path, count in paths:
            counts.update({path[:length]: count for length in range(1, len(path) + 1)})
        return cls(counts)

    def list_nodes(self, item: int) -> list[Path]:
        """Return the nodes of `item`, in the order of its node links."""
        return [path for path in self.counts if path[-1] == item]

    def count_items(self) -> dict[int, int]:
        """Return the header table: each item's support count, in item order."""
        totals = Counter[int]()
        for path, count in self.counts.items():
            totals[path[-1]] += count
        return dict(sorted(totals.items()))

    def list_pattern_base(self, item: int) -> list[tuple[Path, int]]:
        """Return the conditional pattern base of `item`: the path above each of its nodes, with its count."""
        return [(path[:-1], self.counts[path]) for path in self.list_nodes(item) if len(path) > 1]

    def build_conditional_tree(self, item: int, min_count: int) -> FPTree:
        """Return the tree of the pattern base of `item`, without the items below `min_count`."""
        base = self.list_pattern_base(item)
        totals = FPTree.from_paths(base).count_items()
        return FPTree.from_paths(
            (tuple(other for other in path if totals[other] >= min_count), count) for path, count in base
        )

    def generate_itemsets(self, min_count: int, suffix: Path = ()) -> Iterator[tuple[Path, int]]:
        """Yield each itemset that reaches `min_count`, followed by `suffix`, with its support count."""
        for item, count in reversed(self.count_items().items()):
            if count >= min_count:
                yield (item, *suffix), count
                conditional = self.build_conditional_tree(item, min_count)
                yield from conditional.generate_itemsets(min_count, (item, *suffix))


@dataclass(frozen=True)
class FPGrowthExample:
    """The first MAX_TRANSACTIONS transactions as `paths` over their MAX_ITEMS most frequent items."""

    item_names: list[str]
    paths: list[Path]
    min_count: int
    frequent_item_count: int  # before the limit of MAX_ITEMS

    @classmethod
    def from_baskets(cls, baskets: Baskets, min_support: float) -> Self:
        """Take the first transactions of `baskets`. `min_support` is a fraction of those."""
        starts = baskets.starts[: MAX_TRANSACTIONS + 1]
        head = Baskets(baskets.items, starts, baskets.members[: starts[-1]])
        min_count = int(compute_min_count(min_support, len(head)))
        frequent = head.rank_items()[: (head.counts >= min_count).sum()]
        ranks = {item: rank for rank, item in enumerate(frequent[:MAX_ITEMS])}
        paths = [
            tuple(sorted(ranks[item] for item in head.members[start:end] if item in ranks))
            for start, end in pairwise(starts)
        ]
        return cls(baskets.get_names(ranks), paths, min_count, len(frequent))

    def build_tree(self, transaction_count: int | None = None) -> FPTree:
        """Return the tree after `transaction_count` insertions, by default all."""
        return FPTree.from_paths((path, 1) for path in self.paths[:transaction_count])

    def find_itemsets(self) -> dict[Path, int]:
        """Return the support count of each frequent itemset, by FP-growth."""
        return dict(self.build_tree().generate_itemsets(self.min_count))

    def find_apriori_itemsets(self) -> dict[Path, int]:
        """Return what `find_itemsets` should, by Apriori."""
        sizes, codes = list(map(len, self.paths)), [item for path in self.paths for item in path]
        baskets = Baskets.from_codes(self.item_names, np.array(sizes), np.array(codes))
        result = apriori(baskets, np.full(len(self.item_names), self.min_count))
        return {
            tuple(itemset): count
            for level in result.levels
            for itemset, count in zip(level.itemsets.tolist(), level.support_counts.tolist(), strict=True)
        }
