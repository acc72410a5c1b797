from dataclasses import replace

import pytest

from core.setup import Setup, StepSetup
from core.study.instance import get_instance
from core.study.source import built_in_source
from core.study.study import Study

EDGE_CASE_CSV = (
    "@relation r\n@attribute size numeric\n@attribute floor {1,2,10}\n@attribute empty numeric\n"
    "@attribute c {a,b}\n@data\n1,1,?,a\n2,1,?,a\n3000000000000,10,?,b\n?,2,?,b\n"
)


def build_instance(dataset="titanic", **changes):
    return get_instance(Study(Setup(dataset, **changes), built_in_source(dataset)))


def get_field(page, name):
    return next(
        widget for widget in [*page.app.main.number_input, *page.app.main.selectbox] if widget.label == name
    )


def test_a_selected_row_supplies_the_instance_and_its_actual_class():
    instance = build_instance(case_row=6)
    assert (instance.row, instance.actual, instance.values["Age"], instance.values["Fare"]) == (
        6,
        "no",
        None,
        8.4583,
    )


def test_an_edited_instance_has_no_row_number():
    instance = build_instance(case_row=2, case=(("Age", 5),))
    assert (instance.row, instance.actual, instance.values["Age"], instance.values["Sex"]) == (
        None,
        None,
        5,
        "female",
    )


@pytest.mark.parametrize("invalid_value", ["old", True, float("nan"), float("inf"), 10**400, [1], {"a": 1}])
def test_an_invalid_value_falls_back_to_the_rows_value(invalid_value):
    assert (
        build_instance(case=(("Age", invalid_value), ("Sex", invalid_value), ("gone", 1))) == build_instance()
    )


@pytest.mark.parametrize(("row", "expected"), [(-4, 1), (10**6, 891), ("x", 1)])
def test_an_invalid_row_number_falls_back_to_a_valid_row(row, expected):
    assert build_instance(case_row=row).row == expected


def test_a_numeric_override_is_ignored_after_its_attribute_is_discretised():
    steps = (StepSetup("own_cuts", (("column", "Age"), ("cuts", (18,)))),)
    assert build_instance(steps=steps, case=(("Age", 5),)) == build_instance(steps=steps)


@pytest.mark.parametrize(
    ("name", "value"),
    [("size", 0.125), ("size", 4e15), ("size", None), ("floor", "10"), ("floor", None), ("empty", 7.5)],
)
def test_values_of_every_type_can_be_entered(visit, name, value):
    page = visit("neighbours").upload("t.arff", EDGE_CASE_CSV)
    assert get_field(page, "empty").value is None
    get_field(page, name).set_value("(missing)" if (name, value) == ("floor", None) else value)
    page.run()
    assert (page.setup.case, get_field(page, name).value) == (((name, value),), value)
    assert page.app.get_by_key("case.row").value is None
    assert "predicts c = " in page.headline


def test_a_long_menu_is_truncated_but_includes_the_instances_value(visit):
    page = visit("neighbours").upload(
        "t.csv", "id,c\n" + "".join(f"n{n},{'ab'[n % 2]}\n" for n in range(1500))
    )
    page.change(lambda setup: replace(setup, left_out=(), case_row=1400))
    assert (len(get_field(page, "id").options), get_field(page, "id").value) == (1002, "n1399")  # and unknown


def test_the_instance_is_the_same_on_every_page(visit):
    page = visit("what-if")
    get_field(page, "Sex").set_value("female")
    page.run()
    for url_path in "neighbours", "naive-bayes":
        assert get_field(page.go(url_path), "Sex").value == "female"
    assert get_field(page.set("case.row", 5), "Sex").value == "male"
