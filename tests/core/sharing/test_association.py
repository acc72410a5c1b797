from dataclasses import fields
from urllib.parse import parse_qs

import pytest

from core import InputError
from core.setup import Setup, page_settings
from core.setup.association import PARAMETERS, AssociationSetup
from core.sharing.links import encode_query, read_link, write_link
from core.sharing.redaction import PrivateTexts

SETTINGS = {  # by version 1's name: its text in a link, the field, and the value
    "support": ("0.1", "min_support", 0.1),
    "confidence": ("0.9", "min_confidence", 0.9),
    "lift": ("1.5", "min_lift", 1.5),
    "length": ("3", "max_length", 3),
    "scale": ("0.2", "scale", 0.2),
    "floor": ("0.05", "lowest_support", 0.05),
    "typed": ('[["windy = TRUE",0.25]]', "item_supports", (("windy = TRUE", 0.25),)),
    "each": ("true", "use_ms_apriori", True),
    "weka": ("true", "round_like_weka", True),
    "target": ("false", "class_rules_only", False),
    "hide": ("false", "hide_redundant", False),
    "items": ('["play = no"]', "filter_items", ("play = no",)),
    "side": ("right", "filter_side", "right"),
    "order": ("lift", "sort_by", "lift"),
    "bins": ("5", "bins", 5),
    "absent": ("false", "zero_is_absent", False),
}
EXPECTED = AssociationSetup(**{field: value for _, field, value in SETTINGS.values()})
ALL_CHANGED = EXPECTED.with_settings(
    first_is_absent=True,
    find_best=True,
    rule_count=5,
    metric="lift",
    min_metric=1.5,
    support_step=0.1,
    lower_support=0.2,
    upper_support=0.8,
    max_items=3,
    rounds_up=True,
)


def test_every_field_has_a_parameter_and_a_sample():
    assert (
        {field.name for field in fields(AssociationSetup)}
        == PARAMETERS.keys()
        == ALL_CHANGED.overrides.keys()
    )


def test_every_field_survives_a_link():
    setup = Setup("weather", association=ALL_CHANGED)
    shared = read_link(parse_qs(encode_query(write_link(setup))))
    assert (shared.setup, shared.dropped) == (setup, {})


@pytest.mark.parametrize("dataset", ["weather", "vote"])
def test_version_1_settings_go_to_the_dataset_that_they_name(dataset):
    query = {f"view.rules.{name}@{dataset}": [text] for name, (text, _, _) in SETTINGS.items()}
    query[f"view.rules.lattice@{dataset}"] = ["a", "b"]
    shared = read_link(query | {"data": ["weather"], "v": ["1"]})
    setups = {"weather": shared.setup} | shared.setups_by_dataset
    assert not shared.dropped
    assert [key for key, setup in setups.items() if setup.association.overrides] == [dataset]
    assert setups[dataset].association == EXPECTED
    assert setups[dataset].get_setting(page_settings.RULES_LATTICE_ITEMS) == ("a", "b")


def test_version_1_labels_become_identifiers():
    link = "view.rules=Rare+items&view.rules.fate=Too+rare&view.rules.page=25&view.rules.rare+page=50&v=1"
    assert dict(read_link(parse_qs(link)).setup.view) == dict(read_link({"v": ["1"]}).setup.view) | {
        "section.rules": "ms_apriori",
        "rules.status": "infrequent",
        "rules.offset": 25,
        "rules.rare_offset": 50,
    }


@pytest.mark.parametrize("name", [*PARAMETERS, "self", "unknown"])
def test_an_invalid_value_is_dropped_alone(name):
    query = {"rules.min_lift": ["2"], "rules.bins": ["5"], "v": ["2"]} | {f"rules.{name}": ['[["a"],1,null]']}
    shared = read_link(query)
    assert list(shared.dropped) == [f"rules.{name}"]
    assert shared.setup.association.overrides == {
        key: value for key, value in [("min_lift", 2), ("bins", 5)] if key != name
    }


def test_an_error_names_the_parameter_and_its_value():
    with pytest.raises(InputError, match=r"min_support .* got 20"):
        Setup().with_association(min_support=20)


def test_items_of_a_private_table_are_redacted():
    private = Setup("weather").with_association(
        filter_items=["Ada"], item_supports=[("Bob", 0.5)], min_lift=2
    )
    texts = PrivateTexts()
    texts.record(private)
    redacted = texts.redact(private.with_association(filter_items=["Ada", "play = no"]), None)
    assert redacted.association.overrides == {"filter_items": ("play = no",), "min_lift": 2}
