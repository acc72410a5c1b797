import bz2
import contextlib
import gzip
import io
import json
import lzma
import random
import tarfile
import zipfile
from compression import zstd
from datetime import datetime
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from core import InputError
from core.data.reading import limits

CSV = b"x,c\n1.234,a\n2.5,b\n"
CELLS = {"x": [1.234, 2.5], "c": ["a", "b"]}
RECORDS = [{"x": 1.234, "c": "a"}, {"x": 2.5, "c": "b"}]


def write_zip(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in members.items():
            archive.writestr(path, content)
    return file.getvalue()


def write_tar(members):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for path, content in members.items():
            info = tarfile.TarInfo(path)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return file.getvalue()


PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": zstd.compress,
    "zip": lambda content: write_zip(
        {"d/t.csv": content, "__MACOSX/d/._t.csv": b"\0" * 99, "README.txt": b"x " * 99}
    ),
    "tar.gz": lambda content: write_tar({"t.csv": content, "t.names": b"x " * 99}),
    "nested": lambda content: write_zip({"inner.zip": write_zip({"t.csv.gz": gzip.compress(content)})}),
}


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_packed_files_open_within_the_limit(read, cells, monkeypatch, pack):
    reading = read(pack(CSV), "upload")
    assert (cells(reading), reading.notes) == (CELLS, ())
    with pytest.raises(InputError, match="damaged or cut short"):
        read(pack(CSV)[:-9])
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB once unpacked"):
        read(pack(CSV * 60_000))


@pytest.mark.parametrize("write_archive", [write_zip, write_tar])
def test_an_archive_of_several_tables(read, cells, get_warnings, check_round_trip, write_archive):
    content = write_archive({"test.csv": b"x,c\n9,z\n", "train.csv": CSV})
    reading = read(content)
    assert (cells(reading), get_warnings(reading)) == (CELLS, [("archive_member", None)])
    assert (reading.options.member, reading.members) == ("train.csv", ("test.csv", "train.csv"))
    check_round_trip(content, reading)
    selected = read(content, member="test.csv")
    assert (cells(selected), selected.notes) == ({"x": [9], "c": ["z"]}, ())
    with pytest.raises(InputError, match=r"no file 'x'.*'test\.csv'"):
        read(content, member="x")


def test_a_zipped_workbook(read):
    workbook = (Path(__file__).parent / "samples" / "merged-labels.xlsx").read_bytes()
    assert read(write_zip({"marks.xlsx": workbook})).table.shape == (6, 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (write_zip({"a.png": b"", "b.pdf": b""}), "no table, only 'a.png', 'b.pdf'"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(CSV)))), "packed 4 or more times"),
        (b"Rar!\x1a\x07\0", "RAR and 7z"),
        ('[{"x": 1},\n{"x": }]', "Line 2 is not valid JSON"),
        ('[{"x": 1}, 5]', "Record 2 is not a JSON object"),
        ("[{}]", "no records"),
        ('{"x": [1, 2], "c": [1]}', "differ in length"),
        ('{"x":' * 5000 + "1" + "}" * 5000, "nested too deeply"),
        ('[{"x": "\\ud800"}]', "no Unicode character"),
        (json.dumps([{str(index): 1} for index in range(2001)]), "2,000 columns"),
        (b"$FL2@(#) SPSS", "SPSS file cannot be read"),
        (b"<stata_dta><header>", "Stata file cannot be read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"status": "ok", "result": {"items": RECORDS}}),
        json.dumps(CELLS),
        *(pd.DataFrame(CELLS).to_json(orient=orient) for orient in ("columns", "index", "split")),
        pd.DataFrame(CELLS).to_json(orient="table", index=False),
    ],
)
def test_json_layouts(read, cells, get_warnings, check_round_trip, text):
    reading = read(text, "t.json")
    assert (cells(reading), reading.format, get_warnings(reading)) == (CELLS, "json", [])
    check_round_trip(text, reading)


def test_json_values(read, cells, get_kinds):
    records = [
        {"id": 12345678901234567891, "who": {"age": 21}, "ok": True, "on": "2024-05-31", "tags": ["a", 1]},
        {"ok": False, "id": 12345678901234567892, "who": {"age": None}},
    ]
    reading = read(json.dumps(records))
    assert cells(reading) == {
        "id": ["12345678901234567891", "12345678901234567892"],
        "who.age": [21, None],
        "ok": ["true", "false"],
        "on": [datetime(2024, 5, 31), None],
        "tags": ["a, 1", None],
    }
    assert get_kinds(reading) == {"codes", "flattened", "json_lists"}


SURVEY = pd.DataFrame(
    {
        "age": [21.0, 34.0, 99.0, 45.0],
        "mood": [1.0, 3.0, 4.0, 5.0],
        "passed": [1.0, 0.0, None, 1.0],
        "town": ["Iğdır", "", "Van", "Van"],
        "day": pd.to_datetime(["2024-05-31", None, "2024-06-01", "2024-06-02"]),
    }
)
LABELS = {"passed": {0: "no", 1: "yes"}, "mood": {1: "low", 5: "high"}}


@pytest.fixture(scope="module", params=["zsav", "dta 114", "dta 118"])
def survey_content(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("survey") / "survey"
    if request.param.startswith("dta"):
        table = SURVEY.assign(age=[21, 34, None, 45])
        table = table if request.param == "dta 118" else table.replace({"Iğdır": "Kars"})
        table.to_stata(path, write_index=False, version=int(request.param[-3:]), value_labels=LABELS)
    else:
        pyreadstat.write_sav(
            SURVEY,
            path,
            variable_value_labels=LABELS,
            missing_ranges={"age": [{"lo": 98, "hi": 99}]},
            compress=request.param == "zsav",
        )
    return path.read_bytes()


def test_spss_and_stata(read, cells, get_warnings, survey_content):
    reading = read(survey_content, "upload")
    columns = cells(reading)
    assert columns.pop("town") in (["Iğdır", None, "Van", "Van"], ["Kars", None, "Van", "Van"])
    assert columns == {
        "age": [21, 34, None, 45],
        "mood": [1, 3, 4, 5],
        "passed": ["yes", "no", None, "yes"],
        "day": [datetime(2024, 5, 31), None, datetime(2024, 6, 1), datetime(2024, 6, 2)],
    }
    assert list(reading.table["passed"].cat.categories) == ["no", "yes"]
    assert get_warnings(reading) == [("partial_labels", None)]
    retyped = cells(read(survey_content, types={"mood": "category", "passed": "number"}))
    assert (retyped["mood"], retyped["passed"]) == (["low", "3", "4", "high"], [1, 0, None, 1])


@pytest.mark.slow
def test_the_row_limit_holds_for_spss_and_stata(read, monkeypatch, survey_content):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="limit of 3 rows"):
        read(survey_content)


def test_codes_that_share_a_label_stay_apart(read, cells, tmp_path):
    labels = {"q": {1: "other", 2: "other"}}
    pyreadstat.write_sav(pd.DataFrame({"q": [2.0, 1.0]}), tmp_path / "t.sav", variable_value_labels=labels)
    assert cells(read((tmp_path / "t.sav").read_bytes())) == {"q": ["other (2)", "other (1)"]}


def test_the_sample_spss_file(sample, cells):
    assert cells(sample("stats-package.sav")) == {"AGE": [21, 34, 27, 45], "PASSED": [1, 0, 1, 0]}


def test_a_crash_of_readstat_is_an_input_error(sample):
    with pytest.raises(InputError, match="SPSS file cannot be read"):
        sample("damaged.sav")


def test_a_corrupt_archive_or_json_file_gives_a_table_or_an_input_error(read):
    rng = random.Random(0)
    originals = [json.dumps({"data": RECORDS}).encode(), *(pack(CSV) for pack in PACKERS.values())]
    for _ in range(200):
        content = bytearray(rng.choice(originals))
        content[rng.randrange(len(content))] = rng.randrange(256)
        with contextlib.suppress(InputError):
            reading = read(bytes(content))
            assert reading.table.size and all(note.sentence for note in reading.notes)
