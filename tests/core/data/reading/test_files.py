import contextlib
import dataclasses
import gzip
import io
import json
import random
import zipfile
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from core import InputError
from core.data.reading import ReadingWarning, ReadOptions, limits, read_file, read_table

SAMPLES = Path(__file__).parent / "samples"
TURKISH = "şehir;boy;sınıf\nIğdır;1,72;iyi\nİzmir;1,65;kötü\n"
TURKISH_CELLS = {"şehir": ["Iğdır", "İzmir"], "boy": [1.72, 1.65], "sınıf": ["iyi", "kötü"]}


def write_workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return file.getvalue()


def test_turkish_excel(sample, cells):
    reading = sample("turkish-excel.csv")
    assert cells(reading) == TURKISH_CELLS
    assert (reading.options.encoding, reading.options.separator, reading.options.decimal) == (
        "cp1254",
        ";",
        ",",
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_unicode_encodings(read, cells, get_warnings, encoding):
    reading = read(TURKISH.encode(encoding))
    assert (cells(reading), get_warnings(reading)) == (TURKISH_CELLS, [])


def test_the_encoding_can_be_specified(read, cells):
    assert cells(read(TURKISH.encode("cp857"), encoding="cp857")) == TURKISH_CELLS
    with pytest.raises(InputError, match="Line 2 is not utf-8 text"):
        read("a,b\nğ,1\n".encode("cp1254"), encoding="utf-8")


def test_the_first_accent_may_come_late(read):
    assert read("a,b\n" + "plain,1\n" * 40_000 + "kötü,2\n").table["a"].iloc[-1] == "kötü"


def test_paths_file_objects_and_gzip(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(TURKISH.encode()))
    assert read_table(tmp_path / "t.csv.gz").to_dict("list") == TURKISH_CELLS
    assert read_table(io.BytesIO(TURKISH.encode()), separator=";").to_dict("list") == TURKISH_CELLS
    with pytest.raises(InputError, match="Cannot open"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="cut short"):
        read_file(gzip.compress(TURKISH.encode())[:-9], "t.gz")


def test_read_table_warns_of_uncertain_inferences():
    with pytest.warns(ReadingWarning, match="'1.234' on line 2"):
        read_table(io.BytesIO(b"x,c\n1.234,a\n"))


@pytest.mark.parametrize("name", ["turkish-excel.csv", "typed-by-hand.csv", "none-category.csv", "bom.arff"])
def test_resolved_options_survive_json_and_give_the_same_table(sample, name):
    reading = sample(name)
    saved = json.loads(json.dumps(dataclasses.asdict(reading.options)))
    assert {ReadOptions(**saved)} == {reading.options}
    pd.testing.assert_frame_equal(sample(name, **saved).table, reading.table)


@pytest.mark.parametrize(
    "options",
    [{"encoding": "zip"}, {"separator": '"'}, {"decimal": ";"}, {"header_row": -1}, {"types": {"x": "int"}}],
)
def test_bad_options_are_rejected(options):
    with pytest.raises(InputError):
        ReadOptions(**options)


def test_workbooks(read, cells, get_warnings):
    rows = [
        ["Marks"],
        [],
        ["x", "when", "ok", "typed"],
        [1.234, date(2024, 2, 1), True, "1,5"],
        [2, None, False, 3],
    ]
    content = write_workbook(cover=[["About"]], marks=rows, other=[["a", "b"], [1, 2]])
    reading = read(content, "book.xlsx")
    assert cells(reading) == {
        "x": [1.234, 2],
        "when": [datetime(2024, 2, 1), None],
        "ok": ["TRUE", "FALSE"],
        "typed": [1.5, 3],
    }
    assert (reading.sheets, reading.options.sheet, get_warnings(reading)) == (
        ("cover", "marks", "other"),
        "marks",
        [],
    )
    assert cells(read(content, sheet="marks", decimal=","))["x"] == [1.234, 2]
    assert cells(read(content, sheet="other")) == {"a": [1], "b": [2]}
    with pytest.raises(InputError, match=r"no sheet named 'x'.*'cover'"):
        read(content, sheet="x")


def test_parquet(read, cells):
    table = pd.DataFrame(
        {
            "grade": pd.Categorical(["b", None], ["z", "b"]),
            "word": ["NA", "1"],
            "n": pd.array([1, None], "Int64"),
            "x": [np.inf, 0.1],
            "price": [Decimal("0.3"), Decimal("1.1")],
            "flag": [True, False],
            "day": [date(2024, 1, 2), None],
        },
        index=[5, 3],
    )
    reading = read(table.to_parquet(), "t.parquet")
    assert cells(reading) == {
        "grade": ["b", None],
        "word": ["NA", "1"],
        "n": [1, None],
        "x": [None, 0.1],
        "price": [0.3, 1.1],
        "flag": ["true", "false"],
        "day": [datetime(2024, 1, 2), None],
    }
    assert list(reading.table["grade"].cat.categories) == ["z", "b"]
    with pytest.raises(InputError, match="'a' holds lists"):
        read(pd.DataFrame({"a": [[1]]}).to_parquet())


def test_size_limit_holds_after_unpacking(read, monkeypatch):
    text = "x,y\n" + "1,2\n" * 300_000
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/workbook.xml", text)
    parquet = pd.DataFrame({"a": [text]}).to_parquet()
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match=r"limit of 1 MB\."):
        read(text)
    for packed in (gzip.compress(text.encode()), archive.getvalue(), parquet):
        with pytest.raises(InputError, match="limit of 1 MB once unpacked"):
            read(packed)


def test_shape_limits(read):
    attributes = "@relation t\n" + "".join(f"@attribute a{i} real\n" for i in range(2000))
    too_large = {
        "2,000,000 rows": ["x\n" + "1\n" * 2_000_001, pd.DataFrame({"x": np.zeros(2_000_001)}).to_parquet()],
        "2,000 columns": ["x," * 2000 + "x\n", attributes + "@attribute b real\n@data\n"],
        "100,000,000 cells": [attributes + "@data\n" + "{}\n" * 60_000],
    }
    for limit, files in too_large.items():
        for content in files:
            with pytest.raises(InputError, match=limit):
                read(content)


def test_a_ragged_file_just_past_the_row_limit_is_rejected_before_it_is_read(read, monkeypatch):
    monkeypatch.setattr("core.data.reading.delimited.build_grid", lambda rows: pytest.fail("It was read."))
    with pytest.raises(InputError, match="2,000,000 rows"):
        read("x,y\n" + '1, "a"\n' * 2_000_001)


def test_a_total_and_a_footnote_go_when_the_table_does_not_start_in_the_first_column(read, cells):
    reading = read(",no,grade\n,1,pass\n,2,fail\n,3,pass\n,Toplam,\n,,\n,* from the registry,\n")
    assert cells(reading) == {"no": [1, 2, 3], "grade": ["pass", "fail", "pass"]}


def corrupt_bytes(content, rng):
    pieces = [
        *(bytes([c]) for c in b",;\t\n\r\"'{}%?\\ @.-0\0\xff"),
        b"1,5",
        b"inf",
        b"1/2/2024",
        "İ".encode(),
    ]
    for _ in range(rng.randint(1, 4)):
        offset = rng.randrange(len(content) + 1)
        content = content[:offset] + rng.choice([b"", *pieces]) + content[offset + rng.choice([0, 0, 1, 5]) :]
    return content


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_a_corrupt_file_gives_a_valid_table_or_an_input_error(seed):
    rng = random.Random(seed)
    originals = [path.read_bytes() for path in sorted(SAMPLES.iterdir()) if path.suffix != ".sav"] + [
        b'when;pay;n\n31.01.2024 10:00;"1.234,5";7\n1 Feb 2024;(3);8\n',
        b"@relation t\n@attribute d date yyyy\n@attribute s string\n@attribute x real\n"
        b"@data\n2024,'a',1\n{2 5}\n",
        write_workbook(a=[["x", "c"], [1, "a"]]),
        pd.DataFrame({"x": [1.5], "c": ["a"]}).to_parquet(),
    ]
    for _ in range(150):
        with contextlib.suppress(InputError):
            reading = read_file(corrupt_bytes(rng.choice(originals), rng), "")
            table = reading.table
            assert table.columns.is_unique and all(table.columns)
            assert isinstance(table.index, pd.RangeIndex) and len(table)
            assert all(note.sentence for note in reading.notes)
            for _, values in table.items():
                if values.dtype == "category":
                    assert values.cat.categories.dtype == "str"
                else:
                    assert values.dtype.kind in "iufM" and not np.isinf(values).any()
