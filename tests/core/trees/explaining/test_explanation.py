from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

from core import J48, InputError
from core.trees.cart import CART
from core.trees.explaining.decision_path import Turn
from core.trees.explaining.snapshots import State
from core.trees.growing.splitter import Verdict
from core.trees.id3 import ID3
from core.trees.pruning.log import PruningAction
from core.trees.structure import NO_NODE, Stop
from core.trees.weka_format import format_condition


def explain_all_nodes(explanation):
    return [explanation.node(node) for node in range(len(explanation.origins))]


def match_conditions(X, conditions):
    matches = np.ones(len(X), bool)
    for condition in conditions:
        cells = X[condition.column]
        if condition.is_numeric:
            matches &= cells.between(*condition.bounds, "right").to_numpy()
        else:
            matches &= cells.isin(condition.categories).to_numpy() != condition.is_negated
    return matches


@pytest.mark.parametrize("model_class", [J48, ID3])
def test_the_loan_root_shows_the_textbook_values(load_data, model_class):
    root = model_class().fit(*load_data("loan")).explain().node(0)
    rivals = {candidate.column: candidate for candidate in root.rivals}
    age, house = rivals["age group"], rivals["owns a house"]
    assert round(root.group.impurity, 3) == 0.971
    assert [round(r.scores[name], 3) for r in (age, house) for name in ("entropy_after", "gain")] == [
        0.888,
        0.083,
        0.551,
        0.420,
    ]
    assert [group.counts.tolist() for _, group in age.branches] == [[3, 2], [2, 3], [1, 4]]
    assert root.winner is house is root.rivals[0]


def test_reports_when_the_average_gain_filter_decided():
    """`rare` has a gain of 0.108 and a ratio of 0.230; `broad` has 0.278 over 2.322, which is 0.120."""
    broad = list("aaaabbbbce" + "accddddeeb")
    X = pd.DataFrame({"rare": list("yy" + "n" * 18), "broad": broad})
    root = J48(pruned=False).fit(X, [0] * 10 + [1] * 10).explain().node(0)
    assert [(candidate.column, candidate.verdict) for candidate in root.rivals] == [
        ("broad", Verdict.WON_AFTER_FILTER),
        ("rare", Verdict.BELOW_AVERAGE_GAIN),
    ]
    gains = [candidate.scores["gain"] for candidate in root.rivals]
    assert root.rivals[1].scores["average_gain"] == pytest.approx(np.mean(gains))
    assert root.rivals[1].scores["gain_ratio"] == pytest.approx(0.230, abs=5e-4)


def test_reports_when_the_numeric_penalty_decided(load_data):
    root = J48().fit(*load_data("weather-numeric")).explain().node(0)
    verdicts = {candidate.column: candidate.verdict for candidate in root.rivals}
    assert verdicts["humidity"] == verdicts["temperature"] == Verdict.PENALTY_EXCEEDS_GAIN


def test_a_tie_goes_to_the_earlier_column(any_tree, load_data):
    X, y = load_data("vote")
    duplicates = X[["physician-fee-freeze"] * 2].set_axis(["first", "second"], axis=1)
    rivals = any_tree.fit(duplicates, y).explain().node(0).rivals
    assert [(candidate.column, candidate.verdict) for candidate in rivals] == [
        ("first", Verdict.WON),
        ("second", Verdict.TIED),
    ]


@pytest.mark.parametrize(
    ("counts", "stop"),
    [
        ({"a": (3, 0), "b": (3, 0)}, Stop.PURE),
        ({"a": (2, 0), "b": (0, 1)}, Stop.TOO_FEW_ROWS),
        ({"a": (5, 0), "b": (0, 1)}, Stop.TOO_FEW_ROWS),
        ({"a": (2, 2), "b": (2, 2)}, Stop.NO_GAIN),
        ({"a": (3, 3)}, Stop.NO_COLUMN_LEFT),
        ({"a": (5, 0), "b": (3, 2)}, Stop.COLLAPSED),
        ({"a": (6, 5), "b": (4, 5)}, Stop.PRUNED),
    ],
)
def test_a_leaf_records_its_stopping_reason(make_table_from_counts, counts, stop):
    assert J48().fit(*make_table_from_counts(counts)).explain().node(0).stop == stop


def test_candidates_with_equal_gain_are_listed_in_column_order(load_data):
    X, y = load_data("soybean")
    ties = [
        (X.columns.get_loc(first.column), X.columns.get_loc(second.column))
        for node in explain_all_nodes(ID3().fit(X, y).explain())
        for first, second in pairwise(node.rivals)
        if first.verdict == second.verdict == Verdict.LOWER_SCORE
        and abs(first.scores["gain"] - second.scores["gain"]) < 1e-14
    ]
    assert len(ties) > 20
    assert all(first < second for first, second in ties)


def test_a_pruning_step_holds_the_estimates_that_decided_it(make_table_from_counts):
    """Pure leaves of n rows are estimated at n (1 − 0.25^(1/n)): 1.238, 1.285 and 0.750."""
    (step,) = (
        J48().fit(*make_table_from_counts({"a": (6, 0), "b": (9, 0), "c": (0, 1)})).explain().pruning_steps
    )
    assert step.action == PruningAction.CUT
    assert step.estimates == pytest.approx(
        {"weight": 16, "errors": 1, "as_leaf": 2.476, "as_subtree": 3.273}, abs=1e-3
    )


@pytest.mark.parametrize("seed", range(3))
def test_every_node_has_its_rows_and_the_winner_is_its_test(any_tree, make_mixed_table, seed):
    X, y = make_mixed_table(seed)
    explanation = any_tree.fit(X, y).explain()
    for index, node in enumerate(explain_all_nodes(explanation)):
        class_weights = np.bincount(y[node.group.rows], node.group.weights, 3)
        np.testing.assert_allclose(class_weights, explanation.tree.get_counts(index))
        assert (node.stop is None) != explanation.tree.is_leaf(index)
        if node.stop is None:
            branches = {format_condition(branch) for branch in explanation.tree.get_branches(index)}
            assert {format_condition(condition) for condition, _ in node.winner.branches} <= branches
        for candidate in node.rivals:
            for condition, group in candidate.branches:
                assert match_conditions(X.iloc[group.rows], [condition]).all()


def test_c45s_scores_follow_from_the_counts_shown(make_mixed_table):
    for node in explain_all_nodes(J48(pruned=False).fit(*make_mixed_table(0)).explain()):
        for candidate in (candidate for candidate in node.rivals if candidate.branches):
            counts = np.array([group.counts for _, group in candidate.branches])
            after = counts.sum(axis=1) @ entropy(counts, base=2, axis=1) / counts.sum()
            gain = (entropy(counts.sum(axis=0), base=2) - after) * counts.sum() / node.group.weight
            sizes = [*counts.sum(axis=1), candidate.unknown.weight if candidate.unknown else 0]
            assert candidate.scores["gain"] == pytest.approx(
                gain - candidate.scores.get("penalty", 0), abs=1e-5
            )
            assert candidate.scores["split_information"] == pytest.approx(entropy(sizes, base=2), abs=1e-5)


def test_a_raised_subtree_reports_the_rows_that_selected_its_split(load_data):
    explanation = J48().fit(*load_data("breast-cancer-survival")).explain()
    raised = [node for node in explain_all_nodes(explanation) if node.chosen_on and node.stop is None]
    assert raised
    for node in raised:
        assert set(node.chosen_on.rows) < set(node.group.rows)
        assert sum(group.weight for _, group in node.winner.branches) == node.chosen_on.weight
    assert not any(
        node.chosen_on
        for node in explain_all_nodes(
            J48(subtree_raising=False).fit(*load_data("breast-cancer-survival")).explain()
        )
    )


def assert_frames_lead_to_the_tree(explanation):
    n_splits = len(explanation.split_steps)
    for n_steps in range(len(explanation.steps) + 1):
        frame = explanation.frame(n_steps)
        leaves = frame.tree.arrays.counts[frame.states == State.LEAF]
        np.testing.assert_allclose(leaves.sum(axis=0), explanation.tree.get_counts(0))
        if n_steps <= n_splits:
            assert np.count_nonzero(frame.states == State.SPLIT) == n_steps
            assert frame.states.max() <= State.SPLIT
        elif frame.step.action != PruningAction.KEEP:
            assert frame.states[frame.focus] == (
                State.LEAF if frame.step.action == PruningAction.CUT else State.BYPASSED
            )

    def list_counts(tree, origins, nodes):
        return sorted((origins[node], *tree.get_counts(node).round(9)) for node in nodes)

    final, unpruned = explanation.tree, np.flatnonzero(np.isin(frame.states, [State.LEAF, State.SPLIT]))
    assert list_counts(frame.tree, frame.origins, unpruned) == list_counts(
        final, explanation.origins, range(len(explanation.origins))
    )


@pytest.mark.parametrize("seed", range(2))
def test_the_steps_lead_from_the_root_to_the_final_tree(any_tree, make_mixed_table, seed):
    assert_frames_lead_to_the_tree(any_tree.fit(*make_mixed_table(seed)).explain())


def test_the_steps_show_the_leaves_that_raising_adds(load_data):
    explanation = J48().fit(*load_data("soybean")).explain()
    added = np.flatnonzero(explanation.origins == NO_NODE)
    assert {explanation.node(leaf).stop for leaf in added} == {Stop.NEW_BRANCH}
    assert_frames_lead_to_the_tree(explanation)


@pytest.mark.parametrize("seed", range(3))
def test_a_path_reproduces_the_prediction(any_tree, make_mixed_table, seed):
    explanation = any_tree.fit(*make_mixed_table(seed)).explain()
    instances, _ = make_mixed_table(100 + seed, 20, missing=0.35)
    for row, expected in enumerate(any_tree.predict_proba(instances)):
        path = explanation.path(instances.iloc[[row]])
        np.testing.assert_allclose(path.answer, expected)
        for visit in path.visits:
            if visit.turn != Turn.REACHES_LEAF:
                column = next(explanation.tree.get_branches(visit.node)).column
                assert (visit.turn == Turn.FORKS) == pd.isna(instances[column][row])


def test_rules_cover_their_leaves_rows_with_one_condition_a_column(any_tree, make_mixed_table):
    X, y = make_mixed_table(0, 300, missing=0)
    explanation = any_tree.fit(X, y).explain()
    is_grown_on = np.isin(X.index, explanation.node(0).group.rows)
    for rule in explanation.rules():
        assert len({condition.column for condition in rule.conditions}) == len(rule.conditions)
        covered = y[match_conditions(X, rule.conditions) & is_grown_on]
        assert (rule.weight, rule.accuracy) == pytest.approx((len(covered), np.mean(covered == rule.answer)))


def test_importance_is_each_columns_fraction_of_the_entropy_removed(load_data):
    importance = J48().fit(*load_data("weather")).explain().importance()
    expected = np.array([0.2467, 0, 5 / 14 * 0.9710, 5 / 14 * 0.9710]) / 0.9403
    np.testing.assert_allclose(importance, expected, atol=1e-3)


def test_a_deep_tree_is_explained_and_left_as_it_was(load_data):
    X, y = load_data("big-tree.csv")
    model = CART(pruning="none").fit(X, y)
    text, explanation = model.to_text(), model.explain()
    assert len(explanation.rules()) == model.n_leaves == 64
    explanation.frame(3)
    assert model.to_text() == text


def test_explains_the_model_as_it_was_fitted(load_data):
    model = J48().fit(*load_data("weather")).set_params(max_depth=1)
    assert len(model.explain().split_steps) == 3


def test_arguments_out_of_range_are_rejected(load_data):
    X, y = load_data("weather")
    explanation = J48().fit(X, y).explain()
    with pytest.raises(InputError, match="node must be from 0 to 7; got 8"):
        explanation.node(8)
    with pytest.raises(InputError, match=r"n_steps must be from 0 to \d+; got -1"):
        explanation.frame(-1)
    with pytest.raises(InputError, match="case must be a table with one row; got 14"):
        explanation.path(X)
