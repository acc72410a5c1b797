import json
from base64 import urlsafe_b64decode
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.setup import Setup, StepSetup, page_settings
from core.sharing import backup
from core.study.source import SourceFile, read_file_source
from core.study.workspace import Workspace

SOURCE = read_file_source(SourceFile("şube.csv", b"x,c\n1,Confidential\n2,b\n"))
IRIS = Setup("iris", case_row=3, case=(("a/b", 1.5),), steps=(StepSetup("normalise"),), test_table="own:t")
WORKSPACE = Workspace(
    Setup("own:t", folds=2).with_setting(page_settings.DATA_COLUMN, "Ş"),
    frozendict({"own:t": SOURCE}),
    frozendict(iris=IRIS),
)
MANIFEST = backup.encode_manifest(backup.write_manifest(WORKSPACE, {SOURCE.fingerprint: "id"}))


def test_a_workspace_round_trips_with_the_other_datasets_setups():
    restored, absent_keys = backup.read_manifest(json.loads(MANIFEST), {"id": SOURCE})
    assert (restored, restored.setups_by_dataset, absent_keys) == (WORKSPACE, {"iris": IRIS}, [])
    assert MANIFEST.isascii()


def test_a_table_that_was_not_stored_is_named():
    restored, absent_keys = backup.read_manifest(json.loads(MANIFEST), {})
    assert (restored.tables, absent_keys) == ({}, ["own:t"])


def test_a_table_can_be_read_only_with_its_key():
    key = backup.create_key()
    token = backup.encrypt_table(SOURCE, key)
    assert b"Confidential" not in urlsafe_b64decode(token)
    assert backup.decrypt_tables({"id": token, "cut": token[:-9]}, key).keys() == {"id"}
    assert backup.decrypt_tables({"id": token}, key)["id"].file == SOURCE.file
    assert backup.decrypt_tables({"id": token}, backup.create_key()) == {}
    with pytest.raises(InputError, match="damaged"):
        backup.decrypt_tables({"id": token}, "short")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from(["format", "version", "setup", "earlier", "tables"]),
    st.sampled_from([None, 1, "", "\ud800", [], [1], [{"folds": []}], {"a": []}, {"data": 1}]),
)
def test_a_corrupt_manifest_gives_a_workspace_or_an_input_error(name, value):
    with suppress(InputError):
        restored, _ = backup.read_manifest(json.loads(MANIFEST) | {name: value}, {"id": SOURCE})
        assert isinstance(restored.setup.dataset, str)
