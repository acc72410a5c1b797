import re
from dataclasses import replace

import pytest

from core.study.result_cache import ResultCache

RECEIPTS = "invoice,day,product\n1,mon,tea\n1,mon,jam\n2,tue,tea\n2,tue,jam\n3,tue,tea\n"


@pytest.mark.parametrize("page", ["trees", "naive-bayes", "compare"])
def test_a_page_that_needs_a_target_suggests_the_most_recent_table(visit, page):
    dashboard = visit(page, "iris").set("dataset", "groceries")
    assert "Groceries holds transactions" in dashboard.messages
    dashboard.click("Use Iris flowers instead")
    assert dashboard.setup.dataset == "iris"


def test_the_data_page_lists_the_items_of_each_basket(visit):
    dashboard = visit("data", "groceries").set("view.section.data", "rows")
    assert dashboard.app.dataframe[0].value.iloc[4].tolist() == [2, "tropical fruit"]


def test_a_ragged_table_is_rejected_but_may_be_opened_as_baskets(visit):
    dashboard = visit("rules", "iris").upload("long.csv", "x,y,c\n1,2,a\n3,4,5,b\n6,7,a\n")
    assert "Line 3" in dashboard.messages and dashboard.setup.dataset == "iris"
    dashboard.click("Open it as transactions, one a line").set("view.section.rules", "items")
    assert dashboard.headline.startswith("long.csv has 4 transactions and 12 items")


def test_a_wider_table_can_be_read_as_pairs_and_back(visit):
    dashboard = visit("rules").upload("receipts.csv", RECEIPTS)
    assert "choose pairs" in dashboard.text
    assert "jam → tea 66.67% 100.0%" in dashboard.open("rules.settings").set("layout", "pairs").text
    assert (
        "2 transactions"
        in dashboard.set("Transaction column", "day").set("view.section.rules", "items").headline
    )
    assert "5 instances" in dashboard.set("layout", "table").headline


def test_results_from_a_private_test_table_are_not_in_the_shared_cache(visit):
    dashboard = visit("rules").upload("mine.csv", RECEIPTS).set("dataset", "weather")
    dashboard.session.cache = own = ResultCache(megabytes=10)
    dashboard.run()
    assert not own._results
    dashboard.change(lambda setup: replace(setup, test_table="own:mine.csv"))
    assert own._results


def test_the_data_page_summarises_baskets(visit):
    dashboard = visit("data", "groceries")
    assert re.findall(r"\d[\d,.]*\d", dashboard.headline) == ["9,835", "169", "4.4"]
    assert "whole milk 2,513 25.6%" in dashboard.text
