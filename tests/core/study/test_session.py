from dataclasses import replace

import pytest

from core.errors import InputError
from core.setup import Setup
from core.study.preconditions import RecoverableInputError
from core.study.session import PUBLIC_CACHE, Session
from core.study.source import MAX_UPLOADED_TABLES, SourceFile, read_file_source


def read_upload(value=1):
    return read_file_source(SourceFile("marks.csv", f"mark,passed\n{value},no\n90,yes\n".encode()))


def test_switching_back_restores_a_datasets_target():
    session = Session()
    on_iris = session.switch_dataset(Setup("weather", target="outlook"), "iris")
    assert (on_iris.dataset, on_iris.target) == ("iris", None)
    assert session.switch_dataset(on_iris, "weather").target == "outlook"


def test_an_upload_never_replaces_another_and_their_number_is_limited():
    session = Session()
    keys = [session.add_table(read_upload(value)) for value in range(MAX_UPLOADED_TABLES)]
    assert len(set(keys)) == MAX_UPLOADED_TABLES
    assert session.add_table(read_upload(0)) == keys[0]
    with pytest.raises(InputError, match="limit"):
        session.add_table(read_upload(50))


def test_only_a_study_of_public_tables_uses_the_shared_cache():
    session = Session()
    key = session.add_table(read_upload())
    setups = Setup("iris"), Setup(key), Setup("iris", test_table=key)
    caches = [session.build_study(setup, session.tables).cache for setup in setups]
    assert caches == [PUBLIC_CACHE, session.cache, session.cache]
    with pytest.raises(InputError):
        Session().get_source(key)


def test_a_missing_dataset_falls_back_to_the_most_recent_one():
    session = Session(Setup("iris"))
    session.setup = session.switch_dataset(session.setup, "own:closed.csv")
    assert len(session.refresh_sources()) == 1
    assert session.setup.dataset == "iris"
    session.setup = replace(session.setup, test_table="own:closed.csv")
    assert (session.refresh_sources(), session.setup.test_table) == ([], None)


def test_baskets_offer_the_most_recent_table_as_a_fix():
    session = Session()
    key = session.add_table(read_file_source(SourceFile("shop.txt", b"milk,bread\nbread\n", layout="lines")))
    study = session.build_study(session.switch_dataset(Setup("iris"), key), session.tables)
    with pytest.raises(RecoverableInputError) as caught:
        _ = study.table
    assert [setup.dataset for setup in caught.value.fixes.values()] == ["iris"]
