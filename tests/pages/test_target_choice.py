"""Choosing no target, or its type, and the other reading of a file of baskets."""

from dataclasses import replace

import pytest

from core.prepare.catalogue import STEPS
from core.setup import StepSetup

CUSTOMERS = "customer,age,income,spending\n" + "".join(
    f"{n},{20 + n * 7 % 50},{n * 13 % 90},{n * 37 % 101}\n" for n in range(1, 41)
)
MARKS = "midterm,final\n" + "".join(f"{n % 8},{2 * (n % 8) + n % 3}\n" for n in range(60))
ITEMS = "jam,tea,oats\ntea,rice,jam\noats,jam,tea\nrice,oats,tea\ntea,jam,rice\n"


@pytest.mark.parametrize("path", ["trees", "naive-bayes", "regression", "neighbours", "compare", "what-if"])
def test_a_page_that_needs_a_target_reports_it_and_suggests_one(visit, path):
    page = visit("data", "weather").set("target", "").go(path)
    assert "This needs a target" in page.messages
    assert "needs a target" not in page.click("Predict play").messages


@pytest.mark.parametrize("path", ["data", "prepare", "clusters", "rules", "lessons"])
def test_every_section_of_the_other_pages_works_without_a_target(visit, path):
    page = visit(path, "weather-numeric").set("target", "")
    assert page.app.query_params["target_type"] in ("none", ["none"]) and not page.messages
    for section in page.list_section_ids(path):
        page.set(f"view.section.{path}", section)
        assert ("needs a target" in page.messages) == (section == "exercises"), section


def test_every_step_runs_without_a_target_or_reports_the_cause(visit):
    page = visit("prepare", "labor").set("target", "")
    # These need a second table or a class.
    failing = {"append", "join", "select_columns", "add_prediction", "undersample", "smote", "balance"}
    for key, kind in STEPS.items():
        page.change(lambda setup, key=key: replace(setup, steps=(StepSetup(key),)))
        assert (f"({kind.title}): " in page.messages) == (key in failing), key
        assert ("instance" in page.headline) == (key not in failing), key


def test_clustering_a_file_without_a_class_does_not_affect_other_datasets(visit):
    page = visit("clusters").upload("customers.csv", CUSTOMERS)
    assert "3 attributes, including the target (spending)" in page.text
    page.open("clusters menu").set("clusters.with_target", False)
    assert "2 attributes" in page.text
    page.set("clusters.with_target", True)
    assert "4 attributes, ignoring the target (class)" in page.set("dataset", "iris").text


def test_an_integer_target_can_be_nominal_or_numeric(visit):
    page = visit("regression").upload("marks.csv", MARKS)
    assert "Logistic" in page.headline
    assert page.set("target type", "numeric").headline.startswith("Linear regression predicts final")
    assert page.set("target", "midterm").setup.target_type == "auto"


def test_pasting_a_regression_scheme_makes_an_integer_target_numeric(visit):
    page = visit("compare").upload("marks.csv", MARKS).set("added scheme", "functions.LinearRegression")
    assert page.setup.target_type == "numeric" and "Linear regression" in page.text


def test_rules_offer_the_other_reading_of_an_ambiguous_file(visit):
    page = visit("rules").upload("items.csv", ITEMS)
    assert "read as a transaction" in page.text
    assert "read as a table" in page.click("Read as a table").text
    assert "5 transactions and 4 items" in page.click("Read as transactions").go("data").headline
    assert "read as a" not in visit("rules", "weather").text


def test_new_instances_are_read_and_matched_as_the_training_file(visit):
    rows = "".join(f"{n}1.500,{'yes' if n > 50 else 'no'}\n" for n in range(10, 90))
    page = visit("what-if").upload("train.csv", f"income,rich\n1.200.300,yes\n{rows}")
    picker = next(picker for picker in page.app.main.segmented_control if picker.label == "Show")
    page.set(picker.key, page.list_section_ids(picker.key.removeprefix("view.section."))[-1])
    page.app.main.file_uploader[0].upload("new.csv", b"income,rich\n828.753,Yes.\n227.273,no\n")
    assert "2 of 2" in page.run().headline and "'Yes.' to 'yes'" in page.text


def test_a_join_without_an_identifier_offers_the_shared_columns(visit):
    page = visit("prepare").upload("marks.csv", MARKS)
    page.change(lambda setup: replace(setup, steps=(StepSetup("join"),)))
    page.app.main.file_uploader[0].upload("grants.csv", b"student,midterm,grant\n7,1,100\n9,2,200\n")
    assert "shares no identifier" in page.run().messages
    assert "matched 16 not matched 44" in page.click("Join on midterm").text
