import numpy as np
import pandas as pd
import pytest

import core
from core.trees.id3 import ID3


@pytest.mark.parametrize("name", ["weather", "contact-lenses", "course", "titanic-study"])
def test_prints_wekas_tree(load_data, samples, name):
    printed = ID3().fit(*load_data(name)).to_text().splitlines()[3:]
    assert printed == (samples / f"id3-{name}.txt").read_text().splitlines()


@pytest.mark.parametrize(
    ("name", "n_correct"), [("weather", 12), ("contact-lenses", 17), ("titanic-study", 569)]
)
def test_matches_wekas_cross_validated_accuracy(load_data, name, n_correct):
    assert core.cross_validate(ID3(), *load_data(name)).n_correct == n_correct


def test_numeric_columns_get_equal_frequency_bins():
    model = ID3(bins=3).fit(pd.DataFrame({"x": [1, 2, 3, 4, 5, 60]}), list("aabbcc"))
    assert model.to_text().splitlines()[3:] == ["x <= 2.5: a", "2.5 < x <= 4.5: b", "x > 4.5: c"]
    assert model.predict(pd.DataFrame({"x": [-9, 2.5, 2.6, 4.5, 99]})).tolist() == list("aabbc")
    assert model.predict_proba(pd.DataFrame({"x": [np.nan]}))[0] == pytest.approx([1 / 3] * 3)
