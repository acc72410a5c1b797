"""The tables and sentences of FP-growth. Items are lettered by decreasing support."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from core.association.fp_tree import FPGrowthExample, FPTree, Path
from core.figures.markup import Html, row, table
from core.formatting import format_count, truncate

MAX_LISTED_ITEMSETS = 12


def format_path(path: Sequence[int]) -> str:
    """Return the letters of the items in `path`."""
    return "".join(ascii_uppercase[item] for item in path)


def build_header_table(example: FPGrowthExample, tree: FPTree) -> Html:
    """Return each item of `example`, with its count and its number of nodes in `tree`."""
    counts = tree.count_items()
    rows = (
        row(f"{format_path([item])}: {truncate(name, 28)}", counts.get(item, 0), len(tree.list_nodes(item)))
        for item, name in enumerate(example.item_names)
    )
    return table(["Header table", "Count", "Nodes"], rows, ".gm-tight")


def build_path_table(example: FPGrowthExample, transaction_count: int, noun: str) -> Html:
    """Return the first `transaction_count` paths of `example`. `noun` is what a transaction is called."""
    paths = enumerate(example.paths[:transaction_count], 1)
    rows = (row(number, " → ".join(format_path(path)) or "no frequent item") for number, path in paths)
    return table([noun.capitalize(), "Frequent items, by decreasing support"], rows, ".gm-left")


def build_pattern_base_table(example: FPGrowthExample, itemsets: Mapping[Path, int], first_item: int) -> Html:
    """Return the conditional pattern base, tree and `itemsets` of each item from `first_item` to the last."""
    tree, rows = example.build_tree(), []
    for item in range(first_item, len(example.item_names)):
        conditional = tree.build_conditional_tree(item, example.min_count)
        suffixed = [(itemset, count) for itemset, count in itemsets.items() if itemset[-1] == item]
        cells = tree.list_pattern_base(item), list(conditional.counts.items()), suffixed
        rows.append(row(format_path([item]), *map(format_counts, cells)))
    titles = ["Item", "Conditional pattern base", "Nodes of its conditional FP-tree", "Frequent itemsets"]
    return table(titles, rows, ".gm-left.gm-wrap")


def describe_insertion(example: FPGrowthExample, index: int, noun: str) -> str:
    """Return what the transaction of `example` at `index` adds to the tree. `noun` is what it is called."""
    path = example.paths[index]
    if not path:
        return f"{noun.capitalize()} {index + 1} has no frequent item, so the tree is unchanged."
    new_count = len(example.build_tree(index + 1).counts) - len(example.build_tree(index).counts)
    return (
        f"{noun.capitalize()} {index + 1} is the path {format_path(path)}: it increments "
        f"{format_count(len(path) - new_count, 'existing node')}, and adds {new_count}."
    )


def format_counts(counts: Sequence[tuple[Path, int]]) -> str:
    """Return the first MAX_LISTED_ITEMSETS of `counts`, as in "AB:2, C:1"."""
    texts = [f"{format_path(path)}:{count}" for path, count in counts[:MAX_LISTED_ITEMSETS]]
    omitted = [f"and {len(counts) - len(texts):,} more"] * (len(counts) > len(texts))
    return ", ".join([*texts, *omitted]) or "empty"
