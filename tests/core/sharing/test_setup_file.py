import io
import json
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.reading import ReadOptions, limits
from core.data.table_edits import edit_table
from core.errors import InputError
from core.setup import Setup
from core.sharing import setup_file
from core.sharing.columns import decompress
from core.sharing.setup_file import read_setup_file, write_setup_file
from core.sharing.table_serialisation import pack_source, unpack_source
from core.study.source import Source, SourceFile, built_in_source, read_file_source

SAMPLE = (Path(__file__).parent / "samples/setup-v1.json").read_bytes()
TURKISH = (
    "şehir;gün;ölçü;kod;sonuç\nİzmir;01.02.2024;0,1;007;evet\nAğrı;;1e-300;12;hayır\n;13.02.2024;;007;evet\n"
)


def encode_parquet():
    content = io.BytesIO()
    pd.DataFrame({"big": [2**62 + 1, 3], "sum": [0.1 + 0.2, None], "c": ["nan", "1"]}).to_parquet(content)
    return SourceFile("t.parquet", content.getvalue())


FILES = [
    SourceFile(
        "t.csv", TURKISH.encode("cp1254"), ReadOptions(encoding="cp1254", types=(("kod", "category"),))
    ),
    SourceFile("t.arff", b"@relation r\n@attribute a {z,never,b}\n@attribute c {y,n}\n@data\nb,y\nz,n\n"),
    SourceFile("t.txt", b"milk,bread\nmilk\ntea,milk,jam\n", layout="lines"),
    SourceFile("p.csv", b"id,item\n1,a\n1,b\n2,a\n", layout="pairs", pair=("id", "item")),
    SourceFile("long.csv", b"x,c\n" + b"1.5,a\n2,b\n" * 20_000),
    encode_parquet(),
]


def round_trip(source):
    return read_setup_file(write_setup_file(Setup("own:t"), {"own:t": source})).tables["own:t"]


def restore_backup(source):
    return unpack_source(json.loads(json.dumps(pack_source(source, include_original=True))))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_a_table_round_trips_and_only_a_backup_keeps_its_file(file):
    source = read_file_source(file)
    for back, expected_file in (round_trip(source), None), (restore_backup(source), source.file):
        pd.testing.assert_frame_equal(back.table, source.table, check_exact=True)
        for name in "title", "target", "holds_baskets", "unedited":
            assert getattr(back, name) == getattr(source, name)
        assert (list(back.left_out), back.file) == (list(source.left_out), expected_file)


def create_large_source():
    rng, row_count = np.random.default_rng(0), 11_000
    codes = rng.integers(-1, 4, row_count)
    table = pd.DataFrame(
        {
            "float": np.where(codes < 0, np.nan, rng.normal(size=row_count)),
            "integer": rng.integers(-(2**62), 2**62, row_count),
            "date": pd.Series(pd.date_range("2020", periods=row_count, freq="h")).where(codes >= 0),
            "empty": pd.Categorical.from_codes([-1] * row_count, pd.Index([], dtype="str")),
            "class": pd.Categorical.from_codes(codes, ["z", "", "İ,\n\0", "😀", "unused"]),
        }
    )
    return Source("large", table, "class", {})


def test_a_large_table_round_trips():
    source = create_large_source()
    assert "values" not in pack_source(source)["columns"][0]
    pd.testing.assert_frame_equal(round_trip(source).table, source.table, check_exact=True)


def test_a_setup_file_holds_no_deleted_row_and_no_other_sheet():
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as workbook:
        pd.DataFrame({"name": ["Deleted", "a", "b"], "c": [*"xyx"]}).to_excel(workbook, index=False)
        pd.DataFrame({"salary": ["Hidden"]}).to_excel(workbook, sheet_name="Private", index=False)
    source = read_file_source(SourceFile("book.xlsx", content.getvalue()))
    edited = source.with_edited_table(edit_table(source.table, {}, [], [0]))
    written = write_setup_file(Setup("own:t"), {"own:t": edited}).decode()
    assert not re.search("Deleted|Hidden|Private|H4sI", written)  # H4sI starts gzip data in base64
    assert round_trip(edited).table["name"].tolist() == ["a", "b"]
    assert decompress(pack_source(edited, True)["file"]["gzip_base64"], 10**6) == content.getvalue()


def test_a_step_that_names_an_edited_table_by_its_title_still_finds_it():
    document = json.loads(SAMPLE)
    document["tables"]["own:more.csv"]["edited"] = True
    document["setup"]["step1.table"] = "more.csv (edited)"
    opened = read_setup_file(json.dumps(document).encode())
    assert opened.shared.setup.steps[0].settings == (("table", "more.csv"),)


@pytest.mark.parametrize(
    "source",
    [
        built_in_source("labor"),
        *map(read_file_source, (FILES[0], encode_parquet())),
        round_trip(read_file_source(FILES[0])),
    ],
)
def test_edits_round_trip_and_a_backup_can_still_reset_them(source):
    last = source.table.columns[-1]
    edited = source.with_edited_table(edit_table(source.table, {0: {last: "new"}}, [{last: "<b>"}], [1]))
    pd.testing.assert_frame_equal(round_trip(edited).table, edited.table, check_exact=True)
    back = restore_backup(edited)
    pd.testing.assert_frame_equal(back.table, edited.table, check_exact=True)
    pd.testing.assert_frame_equal(back.unedited.table, source.table)
    assert back.title == edited.title
    assert not back.is_public


def test_a_file_cannot_spoof_a_public_table():
    document = json.loads(SAMPLE)
    document["tables"]["course"]["edited"] = False
    course = read_setup_file(json.dumps(document).encode()).tables["course"]
    assert not course.is_public
    assert course.fingerprint != "course"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a,b\n1,2\n", "not a GlassMine setup file"),
        (b"[" * 100_000, "not a GlassMine setup file"),
        (b"[" + b"[]," * 2_000_000, "over the limit"),
        (SAMPLE[:-50], "cut short"),
        (SAMPLE.replace(b'"version": 1', b'"version": 4'), "Update GlassMine"),
        (SAMPLE.replace(b'"H4sI', b'"AAAA'), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_names_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_setup_file(content)


def test_the_size_limit_holds_on_saving_and_once_unpacked(monkeypatch):
    tables = {"own:t": read_file_source(FILES[4])}
    content = write_setup_file(Setup("own:t"), tables)
    monkeypatch.setattr(limits, "MAX_BYTES", 1)
    with pytest.raises(InputError, match="once unpacked"):
        read_setup_file(content)
    with pytest.raises(InputError, match="once unpacked"):
        restore_backup(tables["own:t"])
    monkeypatch.setattr(setup_file, "MAX_BYTES", len(content) - 1)
    with pytest.raises(InputError, match="over the limit"):
        write_setup_file(Setup("own:t"), tables)


def iter_json_positions(node):
    for key in node if isinstance(node, dict) else range(min(len(node), 2)) if isinstance(node, list) else ():
        yield node, key
        yield from iter_json_positions(node[key])


LARGE_SAMPLE = write_setup_file(Setup("own:t"), {"own:t": create_large_source()})


@settings(max_examples=250, derandomize=True, deadline=None)
@given(st.data())
@pytest.mark.slow
def test_any_corruption_yields_usable_tables_or_an_input_error(data):
    document = json.loads(data.draw(st.sampled_from([SAMPLE, LARGE_SAMPLE])))
    node, key = data.draw(st.sampled_from(list(iter_json_positions(document))))
    node[key] = data.draw(
        st.sampled_from([None, True, -1, 1e308, "", "object", "\ud800", [], [[1]], {"a": 1}])
    )
    with suppress(InputError):
        for source in read_setup_file(json.dumps(document).encode()).tables.values():
            assert source.target in source.table
            assert len(source.table)
