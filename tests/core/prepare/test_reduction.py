import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from core import InputError, load_dataset
from core.prepare.feature_selection import PrincipalComponents, SelectColumns
from core.prepare.redundancy import DropRedundant


def compute_scores(id, method):
    table = load_dataset(id)
    return SelectColumns(method=method).fit(table.iloc[:, :-1], table.iloc[:, -1]).working()["score"]


def test_information_gain_of_numbers_is_wekas():
    assert list(compute_scores("diabetes", "gain").round(4).items()) == [
        ("plas", 0.1901),
        ("mass", 0.0749),
        ("age", 0.0725),
        ("insu", 0.0595),
        ("skin", 0.0443),
        ("preg", 0.0392),
        ("pedi", 0.0208),
        ("pres", 0.014),
    ]


def test_information_gain_with_missing_values_is_wekas():
    gains = compute_scores("vote", "gain").round(7)
    assert gains.iloc[[0, 1, 2, -2, -1]].to_dict() == {
        "physician-fee-freeze": 0.7078541,
        "adoption-of-the-budget-resolution": 0.4185726,
        "el-salvador-aid": 0.4028397,
        "immigration": 0.0049097,
        "water-project-cost-sharing": 0.0000117,
    }


def test_the_loan_example_by_hand():
    assert compute_scores("loan", "gain")[["owns a house", "age group"]].round(3).tolist() == [0.42, 0.083]
    assert compute_scores("loan", "gain_ratio")["owns a house"] == pytest.approx(0.42 / 0.971, abs=1e-3)
    assert compute_scores("loan", "chi_square")["owns a house"] == pytest.approx(15 * 36**2 / (9 * 6 * 6 * 9))
    assert compute_scores("loan", "tree")["owns a house"] == pytest.approx(0.42 / 0.971, abs=1e-3)


def test_the_best_columns_stay_in_the_tables_order():
    table = load_dataset("diabetes")
    selected = SelectColumns(count=4).fit_transform(table.iloc[:, :-1], table.iloc[:, -1])
    assert list(selected) == ["plas", "insu", "mass", "age"]


def test_ranking_against_a_numeric_target_suggests_discretising_it():
    with pytest.raises(InputError, match="Discretise it first"):
        compute_scores("cpu", "gain")


def test_components_of_iris():
    table = load_dataset("iris")
    numbers = table.iloc[:, :-1]
    step = PrincipalComponents()
    components = step.fit_transform(table)
    assert list(components) == ["class", "PC1", "PC2"]
    assert step.working()["proportion of variance"].round(2).tolist() == [0.73, 0.23]
    assert np.allclose(components[["PC1", "PC2"]], PCA(2).fit_transform(scale(numbers)) * np.sqrt(149 / 150))
    unscaled = PrincipalComponents(method="count", count=3, standardise=False).fit_transform(numbers)
    assert np.allclose(unscaled, PCA(3).fit_transform(numbers))


def test_the_second_of_two_correlated_columns_is_dropped():
    X = load_dataset("iris").iloc[:, :-1]
    step = DropRedundant()
    assert list(step.fit_transform(X)) == ["sepallength", "sepalwidth", "petallength"]
    assert step.working()["correlation"].iloc[0] == pytest.approx(np.corrcoef(X.iloc[:, 2:].T)[0, 1])


def test_chi_square_of_the_textbooks_readers():
    counts = [250, 200, 50, 1000]
    X = pd.DataFrame({"sex": np.repeat(list("mfmf"), counts), "fiction": np.repeat(list("yynn"), counts)})
    step = DropRedundant(threshold=0.5)
    assert list(step.fit_transform(X)) == ["sex"]
    assert step.working()["chi-square"].item() == pytest.approx(507.93, abs=0.01)


def test_an_identifier_makes_no_column_redundant():
    X = load_dataset("titanic", all_columns=True)
    assert list(DropRedundant().fit_transform(X)) == list(X)
