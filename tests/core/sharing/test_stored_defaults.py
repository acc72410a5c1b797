"""What version 1 stored keeps its results, and what is stored now keeps the current ones."""

import json
from urllib.parse import parse_qs

import pytest

from core.setup import Setup, StepSetup
from core.sharing.links import encode_query, read_link, write_link
from core.sharing.setup_file import read_setup_file, write_setup_file
from core.sharing.validation import validate_against_tables
from core.study.clustering import ClusterAnalysis
from core.study.source import SourceFile, built_in_source, read_file_source
from core.study.study import Study

GUESTS = "Survived,Age,Port\n" + "".join(f"{n % 2},{n},{'XYZ'[n % 3]}\n" for n in range(12))
CUSTOMERS = "age,spending\n" + "".join(f"{20 + n},{n * 37 % 101}\n" for n in range(12))
PUPILS = "pupil no,average,passed\n" + "".join(f"{1001 + n},{55 + n % 4},{'ny'[n % 2]}\n" for n in range(40))
GRANTS = "pupil no,average,grant\n1001,55,100\n1002,56,200\n"


@pytest.fixture
def open_link(tmp_path, monkeypatch):
    monkeypatch.setenv("GLASSMINE_DATASETS", str(tmp_path))
    (tmp_path / "guests.csv").write_text(GUESTS)
    (tmp_path / "customers.csv").write_text(CUSTOMERS)

    def open_query(query):
        shared = read_link(parse_qs(query))
        validate_against_tables(shared, built_in_source)
        assert not shared.dropped
        return Study(shared.setup, built_in_source(shared.setup.dataset))

    return open_query


def reopen(setup, texts, is_version_1):
    tables = {
        f"own:{name}": read_file_source(SourceFile(name, text.encode())) for name, text in texts.items()
    }
    document = json.loads(write_setup_file(setup, tables))
    if is_version_1:
        document["version"] = 1
        for table in document["tables"].values():
            del table["target_guessed"]
    opened = read_setup_file(json.dumps(document).encode())
    validate_against_tables(opened.shared, opened.tables.__getitem__)
    first, *others = opened.tables.values()
    return Study(opened.shared.setup, first, others={other.name: other for other in others})


def test_a_stored_link_to_a_lecturers_file_keeps_its_last_column_as_the_target(open_link):
    assert open_link("data=guests.csv&v=1").target == "Port"
    assert not ClusterAnalysis(open_link("data=customers.csv&v=1")).uses_target


def test_a_new_or_typed_link_takes_the_current_defaults(open_link):
    assert open_link("data=guests.csv").target == "Survived"
    assert open_link(encode_query(write_link(Setup("guests.csv")))).target == "Survived"
    assert ClusterAnalysis(open_link(encode_query(write_link(Setup("customers.csv"))))).uses_target


@pytest.mark.parametrize("target_type", ["none", "nominal", "numeric"])
def test_a_link_holds_the_target_type_of_each_dataset(target_type):
    query = write_link(Setup("cpu", target_type=target_type), [Setup("iris", target_type=target_type)])
    shared = read_link(query)
    assert shared.setup.target_type == shared.setups_by_dataset["iris"].target_type == target_type


def test_an_unknown_target_type_is_dropped():
    assert list(read_link({"target_type": ["colour"]}).dropped) == ["target_type"]


@pytest.mark.parametrize("is_version_1", [False, True])
def test_a_setup_file_keeps_its_clusters(is_version_1):
    study = reopen(Setup("own:c.csv"), {"c.csv": CUSTOMERS}, is_version_1)
    assert ClusterAnalysis(study).uses_target != is_version_1


@pytest.mark.parametrize(("is_version_1", "grant_count"), [(False, 2), (True, 20)])
def test_a_stored_join_keeps_its_key(is_version_1, grant_count):
    setup = Setup("own:p.csv", steps=(StepSetup("join"),))
    study = reopen(setup, {"p.csv": PUPILS, "g.csv": GRANTS}, is_version_1)
    assert study.table["grant"].count() == grant_count


@pytest.mark.parametrize(("is_version_1", "grant_count"), [(False, 2), (True, 1)])
def test_a_stored_join_keeps_its_matches(is_version_1, grant_count):
    setup = Setup("own:p.csv", steps=(StepSetup("join", (("keys", ("name",)),)),))
    texts = {"p.csv": "name,y\nAli,a\nEce,b\nCan,a\n", "g.csv": "name,grant\nALI,1\nEce,2\n"}
    assert reopen(setup, texts, is_version_1).table["grant"].count() == grant_count
