import os

import pytest

from core.cli import main
from core.data.dataset_directory import ENVIRONMENT_VARIABLE, list_file_names
from core.errors import InputError
from core.study.source import built_in_source


@pytest.fixture
def directory(tmp_path, monkeypatch):
    (tmp_path / "class/inner.csv").mkdir(parents=True)
    monkeypatch.setenv(ENVIRONMENT_VARIABLE, str(tmp_path / "class"))
    for name in "a.csv", "B.CSV", ".hidden.csv", "~$a.xlsx", "notes.docx", "../secret.csv", "inner.csv/b.csv":
        (tmp_path / "class" / name).write_text("x,c\n1,p\n2,q\n")
    return tmp_path / "class"


def test_only_data_files_directly_in_the_directory_are_listed(directory):
    assert list_file_names() == ["a.csv", "B.CSV"]
    for name in "../secret.csv", "inner.csv/b.csv", ".hidden.csv", str(directory / "a.csv"):
        with pytest.raises(InputError, match="not here"):
            built_in_source(name)


def test_a_change_is_seen_even_with_the_same_size_and_date(directory):
    path, first = directory / "a.csv", built_in_source("a.csv")
    assert built_in_source("a.csv") is first
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:  # the file system's clock ticks coarsely
        path.write_text("x,c\n8,p\n9,q\n")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert list(built_in_source("a.csv").table["x"]) == [8, 9]
    assert built_in_source("a.csv").fingerprint != first.fingerprint


def test_the_launcher_rejects_a_directory_that_does_not_exist(tmp_path, capsys):
    assert main(["--datasets", str(tmp_path / "typo")]) == 1
    assert "There is no folder" in capsys.readouterr().err
