"""The tables of core.sharing.v2, with entries of each kind."""

import json
from urllib.parse import parse_qs

import pytest

from core.lessons.loader import read_lesson
from core.sharing import v2
from core.sharing.backup import read_manifest
from core.sharing.links import read_link
from core.sharing.setup_file import FORMAT, read_setup_file


@pytest.fixture(autouse=True)
def tables(monkeypatch):
    defaults = {"KNN.k": 7, "step:discretise.bins": 17, "view.trees.unfold": True}
    replaced_values = {
        ("view.section.trees", "old"): {"view.section.trees": "new", "view.trees.round": 4},
        ("J48.pruned", "no"): {"J48.pruned": False},
    }
    monkeypatch.setattr(v2, "FORMER_DEFAULTS", defaults)
    monkeypatch.setattr(v2, "REPLACED_VALUES", replaced_values)
    monkeypatch.setattr(v2, "MOVED_SECTIONS", {("trees", "old"): "compare"})


def decode_link(query):
    decoded = read_link(parse_qs(query))
    assert not decoded.dropped
    return decoded


@pytest.mark.parametrize(
    ("suffix", "is_former"), [("&v=1", True), ("&v=2", True), ("&v=3", False), ("", False)]
)
def test_only_earlier_versions_get_the_former_defaults(suffix, is_former):
    setup = decode_link(f"data=iris{suffix}").setup
    assert (setup.model("KNN").value("k") == 7) == is_former
    assert dict(setup.view) == ({"trees.unfold": True} if is_former else {})


def test_a_former_default_reaches_each_model_and_step_that_stores_no_value():
    decoded = decode_link("compare=KNN&compare=KNN-2&KNN.k=2&step1=discretise&on.iris/step1=discretise&v=2")
    assert [model.value("k") for model in decoded.setup.models if model.kind == "KNN"] == [2, 7]
    for setup in decoded.setup, decoded.setups_by_dataset["iris"]:
        assert setup.steps[0].settings == (("bins", 17),)


def test_a_former_default_reaches_a_model_that_the_link_does_not_list():
    assert decode_link("models=OneR&models=J48&v=2").setup.model("KNN").value("k") == 7


@pytest.mark.parametrize("suffix", ["&v=1", "&v=2", ""])
def test_a_stored_value_is_replaced(suffix):
    setup = decode_link(f"view.section.trees=old&J48-2.pruned=no{suffix}").setup
    assert dict(setup.view).items() >= {"section.trees": "new", "trees.round": 4}.items()
    assert [model.value("pruned") for model in setup.models if model.kind == "J48"] == [True, False]


def test_a_setup_file_and_a_backup_are_migrated():
    document = {"format": FORMAT, "version": 2, "page": "trees", "setup": {"view.section.trees": "old"}}
    opened = read_setup_file(json.dumps(document).encode())
    assert (opened.page, opened.shared.setup.model("KNN").value("k")) == ("compare", 7)
    assert read_manifest(document | {"tables": {}, "earlier": []}, {})[0].setup == opened.shared.setup


def test_a_lesson_file_is_migrated(tmp_path):
    path = tmp_path / "a.lesson.toml"
    path.write_text(
        'title = "A"\ndataset = "iris"\nprepare = [{ kind = "discretise" }]\n'
        '[[step]]\nquestion = "Why?"\nview = "tree"\nset = { J48.pruned = "no" }\n'
    )
    (step,) = read_lesson(path, ["tree"]).steps
    assert step.settings == {"J48.pruned": False, "KNN.k": 7}
    assert step.data.steps[0].settings == (("bins", 17),)
