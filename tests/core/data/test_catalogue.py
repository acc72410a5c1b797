import pandas as pd
import pytest

from core import InputError
from core.data.catalogue import datasets, load_baskets, load_dataset
from core.data.text import is_text
from core.paths import DATA_DIRECTORY

SHAPES = {
    "titanic": (891, 8),
    "titanic-study": (714, 4),
    "course": (10, 4),
    "loan": (15, 4),
    "weather": (14, 5),
    "weather-numeric": (14, 5),
    "contact-lenses": (24, 5),
    "iris": (150, 5),
    "labor": (57, 17),
    "vote": (435, 17),
    "diabetes": (768, 9),
    "credit-g": (1000, 21),
    "breast-cancer": (286, 10),
    "glass": (214, 10),
    "soybean": (683, 36),
    "cpu": (209, 7),
    "spam": (16, 2),
    "ionosphere": (351, 35),
    "segment-challenge": (1500, 20),
    "segment-test": (810, 20),
    "supermarket": (4627, 217),
    "reuters-grain": (1554, 2),
    "reuters-grain-test": (604, 2),
    "breast-cancer-survival": (2837, 11),
    "flights": (204_949, 9),
}


def test_the_catalogue_lists_every_file_with_titanic_first():
    assert list(datasets()) == [*SHAPES, "groceries"]
    files = {path.name for path in DATA_DIRECTORY.iterdir() if path.is_file()}
    assert files == {"catalogue.toml", "glossary.toml", *(dataset.file for dataset in datasets().values())}


@pytest.mark.parametrize("id", SHAPES)
def test_a_table_agrees_with_its_entry(id):
    dataset, table = datasets()[id], load_dataset(id)
    assert table.shape == SHAPES[id]
    assert table.columns[-1] == dataset.target
    assert set(load_dataset(id, all_columns=True)) - set(table) == set(dataset.left_out)
    for column, value in dataset.case.items():
        assert value in table[column].cat.categories or is_text(table[column], min_mean_words=2)
    if dataset.test_set:
        assert list(load_dataset(dataset.test_set)) == list(table)


def test_the_data_directory_is_under_six_megabytes():
    assert sum(path.stat().st_size for path in DATA_DIRECTORY.rglob("*")) < 6_000_000


def test_columns_that_leak_survival_are_excluded():
    table = load_dataset("breast-cancer-survival")
    assert not {"rtime", "recur", "dtime", "death"} & set(table)
    assert (table["alive_at_5_years"] == "no").sum() == 753


def test_the_loan_table_has_the_worked_examples_counts():
    table = load_dataset("loan")
    assert pd.crosstab(table["age group"], table["loan"]).to_numpy().tolist() == [[3, 2], [2, 3], [1, 4]]
    assert pd.crosstab(table["owns a house"], table["loan"]).to_numpy().tolist() == [[6, 3], [0, 6]]


def test_groceries_has_the_published_counts():
    baskets = load_baskets("groceries")
    assert len(baskets) == 9835
    assert len({item for basket in baskets for item in basket}) == 169
    assert sum("whole milk" in basket for basket in baskets) == 2513


def test_editing_a_table_does_not_change_the_next_one_loaded():
    table = load_dataset("iris", all_columns=True)
    table.iloc[0, 0] = -1
    assert load_dataset("iris").iloc[0, 0] == 5.1


def test_an_unknown_id_lists_the_ids():
    with pytest.raises(InputError, match=r"'irs'.*titanic, .*iris"):
        load_dataset("irs")


def test_the_wrong_loader_names_the_right_one():
    with pytest.raises(InputError, match="load_baskets"):
        load_dataset("groceries")
    with pytest.raises(InputError, match="load_dataset"):
        load_baskets("iris")
