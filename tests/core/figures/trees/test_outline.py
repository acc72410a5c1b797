import numpy as np
import pandas as pd
import pytest

import core
from core.figures.trees.collapsing import MAX_VISIBLE_NODES, find_node, get_node_paths
from core.figures.trees.framing import FULL_WIDTH, Expansion, draw_in_frame
from core.figures.trees.labels import NodeLabeller


def draw_nodes(tree, width=FULL_WIDTH, **expansion):
    drawing = draw_in_frame(NodeLabeller(tree), width, 480, Expansion(**expansion))
    return {node.visible_node.path: node.visible_node for node in drawing.nodes}


def fit_noise_tree(prefix):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((6000, 3))).add_prefix(prefix)
    y = (X.iloc[:, 0] + X.iloc[:, 1] + random.normal(size=6000) / 3) > 1
    return core.CART(pruning="none", min_leaf=1).fit(X, y).tree_


@pytest.fixture(scope="module")
def weather():
    table = core.load_dataset("weather")
    return core.J48().fit(table.iloc[:, :-1], table.iloc[:, -1]).tree_


@pytest.fixture(scope="module")
def large():
    return fit_noise_tree("x")


@pytest.fixture(scope="module")
def wide():
    """One split with 20 branches. Branch n has n rows, so the first is empty."""
    values = np.repeat(np.arange(20), np.arange(20))
    return core.ID3().fit(pd.DataFrame({"v": pd.Categorical(values, range(20))}), values % 2).tree_


def test_a_small_tree_is_drawn_whole(weather):
    assert [*draw_nodes(weather)] == ["r", "r-0", "r-1", "r-2", "r-0-0", "r-0-1", "r-2-0", "r-2-1"]


def test_folding_hides_only_the_subtree(weather):
    expected = ["r", "r-0", "r-1", "r-2", "r-2-0", "r-2-1"]
    assert [*draw_nodes(weather, expanded_by_path={"r-0": False})] == expected
    assert [*draw_nodes(weather, expanded_by_path={"r": False})] == ["r"]


def test_folding_one_node_unfolds_no_other(large):
    before, after = draw_nodes(large), draw_nodes(large, expanded_by_path={"r-0": False})
    assert [*after] == [path for path in before if not path.startswith("r-0-")]


def test_a_large_tree_opens_on_its_top_and_accounts_for_every_leaf(large):
    terminal_nodes = [node for node in draw_nodes(large).values() if not node.children]
    assert large.n_leaves > 1000 and 8 <= len(terminal_nodes) <= 16
    assert sum(large.leaves_below[node.node] for node in terminal_nodes) == large.n_leaves


def test_long_names_and_narrow_frames_show_fewer_nodes(large):
    assert len(draw_nodes(fit_noise_tree("a_very_long_column_name_"))) < len(draw_nodes(large))
    assert len(draw_nodes(large, width=350)) < len(draw_nodes(large))


def test_unfolding_everything_stops_at_the_limit(large):
    assert MAX_VISIBLE_NODES <= len(draw_nodes(large, expands_all=True)) <= MAX_VISIBLE_NODES + 1


def test_a_required_node_is_visible_unless_the_user_has_folded_an_ancestor(large):
    last = large.size - 1
    path = get_node_paths(large, [last])[last]
    assert path not in draw_nodes(large)
    assert path in draw_nodes(large, required_nodes=(last,))
    assert [*draw_nodes(large, required_nodes=(last,), expanded_by_path={"r": False})] == ["r"]


def test_a_path_resolves_to_its_node(large):
    paths = get_node_paths(large, range(0, large.size, 97))
    assert [find_node(large, path) for path in paths.values()] == list(paths)


@pytest.mark.parametrize("path", ["", "x", "r-3", "r-1-0", "r-", "r-a", None, 7, ["r"]])
def test_a_stale_or_invalid_path_resolves_to_no_node(weather, path):
    assert find_node(weather, path) is None


def test_a_wide_split_shows_its_heaviest_branches_and_one_node_for_the_rest(wide):
    *visible, rest = draw_nodes(wide)["r"].children
    assert [node.branch.value for node in visible] == [13, 14, 15, 16, 17, 18, 19]
    assert (rest.path, [branch.value for branch in rest.others]) == ("r-more", list(range(13)))


def test_the_rest_unfolds_to_every_branch(wide):
    children = draw_nodes(wide, expanded_by_path={"r-more": True})["r"].children
    assert [node.branch.value for node in children] == list(range(20))


def test_a_required_light_branch_is_visible(wide):
    assert "r-2" in draw_nodes(wide, required_nodes=(find_node(wide, "r-2"),))
