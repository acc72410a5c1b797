import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

import core


def test_the_graph_matches_weka(dataset):
    links = core.BayesNet().fit(*dataset("iris")).links_
    assert {(link.parent, link.child) for link in links} == {
        ("sepallength", "petallength"),
        ("petallength", "petalwidth"),
        ("petalwidth", "sepalwidth"),
    }


def test_entropy_gains_are_conditional_mutual_information(dataset):
    X, y = dataset("titanic-study")
    links = core.BayesNet(link_score="entropy").fit(X, y).links_
    assert len(links) == 2
    for link in links:
        class_terms = (
            len(group) * mutual_info_score(group[link.parent], group[link.child]) for _, group in X.groupby(y)
        )
        assert link.gain == pytest.approx(sum(class_terms))


def test_tan_learns_xor_and_the_naive_structure_does_not():
    X, y = pd.DataFrame({"a": list("0011") * 5, "b": list("0101") * 5}), list("nyyn") * 5
    assert core.BayesNet().fit(X, y).score(X, y) == 1
    assert core.BayesNet(structure="naive").fit(X, y).score(X, y) == 0.5


def test_only_pairs_that_occur_are_stored():
    names = np.arange(3000).astype(str)
    model = core.BayesNet().fit(pd.DataFrame({"a": names, "b": names}), np.arange(3000) % 2)
    assert [len(table.counts) for table in model.tables_] == [3000, 3000]
