import pickle
from dataclasses import dataclass

import numpy as np
import pytest

from core.errors import InputError
from core.parameters import (
    Number,
    ParameterError,
    Switch,
    describe_error,
    format_setting,
    get_overrides,
    list_active,
    make_choice,
    resolve_settings,
    validate_fields,
)

METHOD = make_choice("method", "Method", "", {"fixed": "A fixed number", "all": "Every value"})
K = Number(
    name="k",
    label="Clusters",
    help="",
    default=3,
    low=1,
    high=20,
    is_integer=True,
    active_when={"method": ("fixed",)},
    suggest=lambda data, settings: len(data) // 2 or None,
)
IS_SORTED = Switch(
    name="is_sorted",
    label="Sort",
    help="",
    default=False,
    active_when={"method": ("fixed",), "k": lambda k, data: k < len(data)},
    suggest=lambda data, settings: settings["k"] > 4,
)
PARAMETERS = METHOD, K, IS_SORTED


def test_values_are_completed_coerced_and_ordered():
    settings = resolve_settings(PARAMETERS, {"k": np.float64(5), "method": "all"})
    assert list(settings.items()) == [("method", "all"), ("k", 5), ("is_sorted", False)]
    assert type(settings["k"]) is int


@pytest.mark.parametrize(
    ("values", "size", "expected"),
    [
        ({}, 10, ("fixed", 5, True)),  # is_sorted sees the suggested k
        ({"k": 3}, 10, ("fixed", 3, False)),  # a given value wins, even if it is the default
        ({"method": "all"}, 10, ("all", 3, False)),  # nothing is suggested for inactive parameters
        ({}, 1, ("fixed", 3, False)),  # no suggestion
    ],
)
def test_defaults_depend_on_the_data(values, size, expected):
    assert tuple(resolve_settings(PARAMETERS, values, range(size)).values()) == expected


def test_the_first_failed_requirement_deactivates_a_parameter():
    assert IS_SORTED.find_deactivator({"method": "all", "k": 9}, range(5)) == "method"
    assert IS_SORTED.find_deactivator({"method": "fixed", "k": 9}, range(5)) == "k"
    assert list_active(PARAMETERS, {"method": "fixed", "k": 9}, range(5)) == (METHOD, K)
    assert list_active(PARAMETERS, {"method": "fixed", "k": 2}, range(5)) == PARAMETERS


@pytest.mark.parametrize("value", [30, 0, 2.5, True, "3", None, float("nan"), 10**400])
def test_a_number_out_of_its_domain_is_rejected(value):
    with pytest.raises(ParameterError, match=r"^k must be an integer from 1 to 20; got .{1,80}\.$"):
        resolve_settings(PARAMETERS, {"k": value})


def test_a_page_adds_the_label_even_after_a_worker_has_pickled_the_error():
    with pytest.raises(ParameterError) as raised:
        resolve_settings(PARAMETERS, {"k": 30})
    error = pickle.loads(pickle.dumps(raised.value))
    assert describe_error(error) == "Clusters: k must be an integer from 1 to 20; got 30."


def test_an_undeclared_name_is_rejected():
    with pytest.raises(InputError, match=r"'depth'.*method, k, is_sorted"):
        resolve_settings(PARAMETERS, {"depth": 1})


def test_overrides_omit_defaults():
    overrides = get_overrides(PARAMETERS, {"is_sorted": 1, "k": 3.0, "method": "all"})
    assert list(overrides.items()) == [("method", "all"), ("is_sorted", True)]


def test_fields_of_a_frozen_dataclass_are_coerced():
    @dataclass(frozen=True)
    class Record:
        k: float

    validate_fields([K], record := Record(4.0))
    assert type(record.k) is int


def test_values_are_formatted():
    assert METHOD.format_value("all") == "Every value"
    values = True, None, 1234.5, (), ("a", 0.1 + 0.2, 3)
    assert list(map(format_setting, values)) == ["on", "blank", "1,234.5", "none", "a, 0.3 and 3"]
