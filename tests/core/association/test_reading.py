import gzip
from pathlib import Path

import pandas as pd
import pytest

from core import InputError
from core.data.catalogue import datasets, load_baskets
from core.export.tables import to_excel
from core.paths import DATA_DIRECTORY
from core.study.source import SourceFile, read_file_source

BASKETS = [{"tea", "milk"}, {"milk", "jam", "tea"}, {"jam"}, {"milk", "tea"}]


def open_file(text, name="shop.csv", layout="guess"):
    return read_file_source(SourceFile(name, text.encode() if isinstance(text, str) else text, layout=layout))


def get_baskets(source):
    assert source.holds_baskets
    return [set(items) for _, items in source.table.groupby("basket", sort=False, observed=True)["item"]]


@pytest.mark.parametrize(
    "text",
    [
        "tea,milk\nmilk,jam,tea\njam\nmilk,tea\n",
        "\ufefftea; milk\r\n\r\nmilk;jam ; Tea\r\njam;jam\r\nmilk;tea",
        "tea,milk,\nmilk,jam,tea\njam,,\nmilk,tea,\n",
        "Item 1,Item 2,Item 3\ntea,milk,\nmilk,jam,tea\njam,,\nmilk,tea,\n",
        "T1,tea,milk\nT2,milk,jam,tea\nT3,jam\nT4,milk,tea\n",
        "TID,Item\n1,tea\n2,milk\n1,milk\n2,jam\n2,tea\n3,jam\n4,milk\n4,tea\n4,tea\n",
        'TID,Items\nT1,"tea, milk"\nT2,"milk, jam, tea"\nT3,jam\nT4,"milk, tea"\n',
    ],
)
def test_baskets_are_recognised_however_they_were_saved(text):
    assert get_baskets(open_file(text)) == BASKETS


@pytest.mark.parametrize(
    "content",
    [
        "tea milk\nmilk jam tea\njam\nmilk tea\n",
        '"tea,milk"\n"milk,jam,tea"\n"jam"\n"milk,tea"\n',
        "tea,milk\nmilk,jam,tea\njam\nmilk,tea\n".encode("utf-16"),
        to_excel(pd.DataFrame(dict(enumerate(basket)) for basket in BASKETS).add_prefix("item ")),
    ],
    ids=["spaces", "one cell each", "UTF-16", "Excel"],
)
def test_other_files_open_as_baskets_on_request(content):
    assert get_baskets(open_file(content, layout="lines")) == BASKETS


def test_a_guessed_encoding_gives_a_warning():
    source = open_file("çay,şeker\nsimit,çay,yoğurt\nışık,şeker\n".encode("cp1254"), "market.basket")
    assert get_baskets(source)[1] == {"simit", "çay", "yoğurt"}
    assert [note.kind for note in source.reading.notes if note.doubtful] == ["encoding"]


def test_groceries_reads_the_same_as_an_upload():
    source = open_file((DATA_DIRECTORY / "groceries.csv").read_bytes())
    assert get_baskets(source) == list(map(set, load_baskets("groceries")))


def test_numbered_items_stay_as_written():
    assert get_baskets(open_file("1 2 30\n2 30\n30\n1 2\n", "retail.dat"))[:2] == [
        {"1", "2", "30"},
        {"2", "30"},
    ]
    assert get_baskets(open_file("order,product\n1,7\n1,80\n2,7\n")) == [{"7", "80"}, {"7"}]


@pytest.mark.parametrize(
    "text",
    ["x,y,c\n1,2,a\n3,4,5,b\n6,7,a\n", "u,v,a\nv,u,b\nu,u,v,b\n" + "u,v,a\n" * 9, "x,y\nu,v\nv\nv,u,w\nu\n"],
)
def test_a_ragged_table_is_rejected_with_its_line_number(text):
    with pytest.raises(InputError, match="Line 3"):
        open_file(text)


def test_no_sample_table_is_detected_as_baskets():
    samples = Path(__file__).parents[1] / "data" / "reading" / "samples"
    tables = [DATA_DIRECTORY / dataset.file for dataset in datasets().values() if dataset.kind == "table"]
    malformed = ("long-row.csv", "cut-line.csv")
    paths = [path for path in [*samples.glob("*.csv"), *tables] if path.name not in malformed]
    assert [path.name for path in paths if open_file(path.read_bytes(), path.name).holds_baskets] == []


@pytest.mark.parametrize("text", ["", "\n\n", ",,\n"])
def test_a_file_without_items_raises(text):
    with pytest.raises(InputError, match="no items"):
        open_file(text, "empty.basket")


def test_compressed_baskets_open_with_a_note_of_each_skipped_cell():
    text = b"TID,item 1,item 2\nT1,tea,milk\nT2,milk,?\nT3,bread,tea\n"
    source = open_file(gzip.compress(text), "shop.basket.gz")
    assert list(source.table["item"]) == ["tea", "milk", "milk", "bread", "tea"]
    assert {note.kind for note in source.reading.notes} == {"header_annotation", "missing", "basket_labels"}
