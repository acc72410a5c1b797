import numpy as np
import pandas as pd
import pytest

import core
from core import J48
from core.trees.pruning.log import PruningAction
from core.trees.structure import Stop

SCHEMES = ("J48", "J48 -U", "J48 -C 0.1 -M 5", "J48 -B")
# Weka 3.9.7, for each scheme: correct predictions in 10 folds, and leaves on all rows.
WEKA = {
    "weather": [(7, 5), (8, 5), (8, 1), (7, 3)],
    "contact-lenses": [(20, 4), (17, 4), (21, 3), (18, 4)],
    "iris": [(144, 5), (144, 5), (143, 4), (144, 5)],
    "labor": [(42, 3), (45, 13), (43, 4), (42, 7)],
    "vote": [(419, 6), (419, 19), (416, 5), (419, 6)],
    "diabetes": [(567, 20), (558, 22), (573, 13), (567, 20)],
    "credit-g": [(705, 103), (683, 359), (705, 12), (706, 99)],
    "breast-cancer": [(216, 4), (199, 152), (216, 4), (206, 22)],
    "glass": [(143, 30), (144, 30), (141, 11), (143, 30)],
    "soybean": [(625, 61), (624, 121), (607, 47), (630, 45)],
    "titanic-study": [(558, 9), (569, 12), (551, 4), (567, 5)],
}


@pytest.mark.parametrize("name", WEKA)
def test_matches_wekas_accuracy_and_leaf_count(load_data, name):
    X, y = load_data(name)
    models = map(core.from_weka, SCHEMES)
    assert [(core.cross_validate(m, X, y).n_correct, m.fit(X, y).n_leaves) for m in models] == WEKA[name]


@pytest.mark.parametrize(
    ("name", "scheme", "n_correct", "mean_error"),
    [
        ("labor", "J48 -A", 42, 0.33474081),
        ("soybean", "J48 -A", 620, 0.05490712),
        ("soybean", "J48 -S", 624, 0.01313859),
        ("glass", "J48 -S", 141, 0.10366358),
    ],
)
def test_laplace_and_no_raising_give_wekas_probabilities(load_data, name, scheme, n_correct, mean_error):
    result = core.cross_validate(core.from_weka(scheme), *load_data(name))
    assert (result.n_correct, result.mean_absolute_error) == (n_correct, pytest.approx(mean_error, abs=1e-8))


def test_binary_splits_print_as_in_weka(load_data):
    assert J48(binary_splits=True).fit(*load_data("weather")).to_text().splitlines()[3:7] == [
        "outlook = overcast: yes (4.0)",
        "outlook != overcast",
        "|   humidity = high: no (5.0/1.0)",
        "|   humidity != high: yes (5.0/1.0)",
    ]


def test_a_row_with_a_missing_value_is_split_among_the_branches(load_data):
    model = J48().fit(*load_data("fractional.csv"))
    assert "renk = mavi: evet (4.67/0.67)\nrenk = sari: hayir (2.33)" in model.to_text()
    explanation = model.explain()
    assert explanation.node(0).winner.unknown.rows.tolist() == [6]
    fractions = [explanation.node(leaf).group.weights[-1] for leaf in (1, 2)]
    assert fractions == pytest.approx([4 / 6, 2 / 6])


def test_the_threshold_is_a_training_value_below_the_midpoint(load_data):
    model = J48().fit(*load_data("numeric-class.csv"))
    assert "saat <= 3: 0 (3.0)" in model.to_text()
    scores = model.explain().node(0).winner.scores
    assert (scores["midpoint"], scores["observed_threshold"], scores["cuts"]) == (5, 3, 3)
    assert (scores["gain_before_penalty"], scores["gain"]) == pytest.approx((1, 1 - np.log2(3) / 6))


def test_an_unseen_category_counts_as_missing(load_data):
    model = J48().fit(*load_data("train.csv"))
    assert model.score(*load_data("test.csv")) == 1
    path = model.explain().path(pd.DataFrame({"renk": ["mor"]}))
    assert path.unseen == ("renk",)
    assert path.answer == pytest.approx([2 / 3, 1 / 3])
    assert model.explain().path(pd.DataFrame({"renk": [None]})).unseen == ()


def test_labels_are_printed_unescaped(load_data):
    model = J48().fit(*load_data("markup-labels.csv"))
    assert "yas = <18: <b> (2.0)\nyas = >=18: a&b (2.0)" in model.to_text()


def test_the_depth_limit_stops_growth(load_data):
    explanation = J48(max_depth=1, pruned=False).fit(*load_data("weather")).explain()
    stops = [explanation.node(node).stop for node in range(4)]
    assert stops == [None, Stop.DEPTH_LIMIT, Stop.PURE, Stop.DEPTH_LIMIT]


def test_reduced_error_pruning_uses_the_held_out_fold(load_data):
    X, y = load_data("credit-g")
    model = core.from_weka("J48 -R -N 4 -Q 7").fit(X, y)
    explanation = model.explain()
    is_held_out = ~np.isin(np.arange(1000), explanation.node(0).group.rows)
    assert y[is_held_out].value_counts().to_dict() == {"good": 175, "bad": 75}
    at_root = explanation.pruning_steps[-1]
    assert at_root.action == PruningAction.KEEP
    assert at_root.estimates == {"as_leaf": 75, "as_subtree": (model.predict(X) != y)[is_held_out].sum()}
    assert model.n_leaves < explanation.grown.n_leaves
    assert model.to_text() != core.from_weka("J48 -R -N 4 -Q 8").fit(X, y).to_text()
