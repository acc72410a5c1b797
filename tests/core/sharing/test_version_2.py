"""What format version 2 stores keeps its meaning. If this fails, add a line to core/sharing/v2.py."""

import json
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from core.data.dataset_directory import ENVIRONMENT_VARIABLE
from core.setup import page_settings
from core.setup.registry import REGISTRY
from core.sharing.json_values import to_hashable
from core.sharing.links import read_link
from core.sharing.setup_file import read_fields
from core.sharing.validation import validate_against_tables
from core.study.source import built_in_source

SAMPLES = Path(__file__).parent / "samples"
RECORDED = json.loads((SAMPLES / "version-2.json").read_text(encoding="utf-8"))
FILES = json.loads((SAMPLES / "results-v1.json").read_text(encoding="utf-8"))["files"]


@pytest.fixture
def open_link(tmp_path, monkeypatch):
    monkeypatch.setenv(ENVIRONMENT_VARIABLE, str(tmp_path))
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    def open_setup(link):
        shared = read_link(parse_qs(link.partition("?")[2]))
        validate_against_tables(shared, built_in_source)
        assert not shared.dropped
        return shared.setup

    return open_setup


def test_the_keys_defaults_and_options_of_page_settings_hold():
    for key, (default, *options) in RECORDED["page_settings"].items():
        if default is not None and not REGISTRY[key].is_family:
            assert read_fields({}, 2).setup.get_setting(REGISTRY[key]) == to_hashable(default), key
        assert key in REGISTRY
        decoded = [read_fields({f"view.{key}": option}, 2) for option in options]
        assert not any(result.dropped for result in decoded), key
        assert len({result.setup for result in decoded}) == len(options), key


def test_the_defaults_of_models_and_steps_hold():
    recorded = json.loads((SAMPLES / "defaults-v2.json").read_text(encoding="utf-8"))
    for kind, defaults in recorded["models"].items():
        model = read_fields({}, 2).setup.model(kind)
        assert {name: model.value(name) for name in defaults} == {
            name: to_hashable(value) for name, value in defaults.items()
        }, kind
    for kind, defaults in recorded["steps"].items():
        step = read_fields({"step1": kind}, 2).setup.steps[0]
        values = {parameter.name: parameter.default for parameter in step.build().parameters} | dict(
            step.settings
        )
        assert {name: values[name] for name in defaults} == {
            name: to_hashable(value) for name, value in defaults.items()
        }, kind


def test_each_link_opens_the_setup_of_its_version_1_sample(open_link):
    for link, version_1_link in RECORDED["links"].items():
        assert open_link(link) == open_link(version_1_link), link


def test_even_lines_are_a_table_in_version_1_and_baskets_in_a_typed_link(open_link):
    assert not built_in_source(open_link("?data=letters.csv&v=1").dataset).holds_baskets
    assert built_in_source(open_link("?data=letters.csv").dataset).holds_baskets


def test_ragged_lines_stay_baskets_in_version_1(open_link, tmp_path):
    (tmp_path / "shop.csv").write_text("tea,milk\nmilk,jam,tea\njam\ntea,jam,egg,milk\negg,tea\nmilk\n")
    assert built_in_source(open_link("?data=shop.csv&v=1").dataset).holds_baskets


@pytest.mark.parametrize("query", ["view.trees=Two+trees", "view.section.trees=side_by_side"])
def test_a_typed_link_takes_the_names_of_either_version(open_link, query):
    assert open_link(f"?data=iris&{query}").get_setting(page_settings.SECTION.at("trees")) == "side_by_side"


@pytest.mark.parametrize(
    ("name", "expected"),
    [("J48", "J48"), ("J48 (min leaf 5)", "J48-2"), ("J48 %232", "J48-3"), ("Majority class", "ZeroR")],
)
def test_a_model_name_of_version_1_selects_the_same_model(open_link, name, expected):
    setup = open_link(
        f"?compare=J48&compare=J48-2&compare=J48-3&J48-2.min_leaf=5&view.compare+model={name}&v=1"
    )
    assert setup.get_setting(page_settings.COMPARE_MODEL) == expected
