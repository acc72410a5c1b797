"""Selecting the visible nodes of a tree. Collapsing a node never changes the model."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from core.trees.labelled_tree import Branch, LabelledTree
from core.trees.structure import find_parents

ROOT = "r"
MAX_VISIBLE_NODES = 400
MAX_BRANCHES = 8  # a wider split shows its largest branches, and one node for the rest
MAX_EMPTY_BRANCHES = 20  # in a split that is shown in full; more share one node


@dataclass(eq=False)
class VisibleNode:
    """A visible node. Its `path`, such as "r-0-2", lists branch indices, so it stays valid after a refit."""

    path: str
    node: int | None  # None for an empty branch, and for the node that stands for `others`
    branch: Branch | None = None
    others: tuple[Branch, ...] = ()
    parent_node: int | None = None
    children: list[VisibleNode] = field(default_factory=list)

    def walk(self) -> Iterator[VisibleNode]:
        """Yield this node and its descendants in breadth-first order."""
        pending = deque([self])
        while pending:
            yield (visible_node := pending.popleft())
            pending.extend(visible_node.children)


def get_node_paths(tree: LabelledTree, nodes: Iterable[int]) -> dict[int, str]:
    """Return the paths in `tree` of `nodes` and their ancestors, by node index."""
    parents, branches, paths = find_parents(tree.arrays.nodes), tree.arrays.nodes["branch"], {0: ROOT}
    for node in nodes:
        ancestors = []
        while node not in paths:
            ancestors.append(node)
            node = int(parents[node])
        for descendant in reversed(ancestors):
            paths[descendant] = f"{paths[int(parents[descendant])]}-{branches[descendant]}"
    return paths


def find_node(tree: LabelledTree, path: object) -> int | None:
    """Return the index of the node of `tree` at `path`, or None if there is none."""
    root, *branch_indices = str(path).split("-")
    node: int | None = 0 if root == ROOT else None
    for branch_index in branch_indices:
        children = () if node is None else tree.get_children(node)
        node = next(
            (child for child in children if str(tree.arrays.nodes["branch"][child]) == branch_index), None
        )
    return node


def is_expandable(tree: LabelledTree, visible_node: VisibleNode) -> bool:
    """Return whether `visible_node` is a split of `tree`, or stands for branches that have instances."""
    if visible_node.node is None:
        return any(branch.child is not None for branch in visible_node.others)
    return not tree.is_leaf(visible_node.node)


def create_children(
    tree: LabelledTree, parent: VisibleNode, max_children: int, required_paths: Collection[str] = ()
) -> list[VisibleNode]:
    """Return the children of `parent`, a split of `tree`.

    Beyond `max_children`, those at `required_paths` and the heaviest stay, and one node stands for the rest.
    """
    assert parent.node is not None
    path, branches = parent.path, list(tree.get_branches(parent.node))
    children = {index: branch.child for index, branch in enumerate(branches) if branch.child is not None}
    visible_indices = set(range(len(branches)))
    if len(branches) > min(max_children, len(children) + MAX_EMPTY_BRANCHES):
        ranked_indices = sorted(
            children,
            key=lambda index: (f"{path}-{index}" not in required_paths, -tree.get_weight(children[index])),
        )
        visible_indices = set(ranked_indices[: max_children - 1])
    visible_nodes = [
        VisibleNode(f"{path}-{index}", branches[index].child, branches[index], parent_node=parent.node)
        for index in sorted(visible_indices)
    ]
    if others := tuple(branch for index, branch in enumerate(branches) if index not in visible_indices):
        visible_nodes.append(VisibleNode(f"{path}-more", None, others=others, parent_node=parent.node))
    return visible_nodes


def expand_whole_tree(tree: LabelledTree) -> VisibleNode:
    """Return the root of `tree` with every split expanded."""
    root, node_count = VisibleNode(ROOT, 0), tree.size
    for visible_node in root.walk():
        if visible_node.node is not None and not tree.is_leaf(visible_node.node):
            visible_node.children = create_children(tree, visible_node, node_count)
    return root
