import re
from dataclasses import replace
from pathlib import Path

import pytest

from core.association.api import association_rules
from core.data.catalogue import load_baskets
from core.export.rules import export_rules
from core.setup import StepSetup
from core.study.association import RuleMining
from core.study.study import Study
from tests.sweeps import SWEPT_DATASETS

SAMPLES = Path(__file__).parents[1] / "core" / "association" / "samples"
SECTION = "view.section.rules"
MINING_SECTIONS = ["rules", "plot", "graph", "steps", "lattice", "ms_apriori", "items"]
EDGE_CASES = {  # the file, and a phrase of the error that each rejecting section must show
    "one row": ("x,c\n1,a\n", {}),
    "one column": ("c\na\nb\na\n", {}),
    "one class, empty and constant columns": ("x,e,k,c\n" + "1,,7,a\n2,,7,a\n" * 6, {}),
    "all zeros": (
        "a,b,c\n" + "0,0,0\n" * 4,
        dict.fromkeys(MINING_SECTIONS, "any item"),
    ),
    "50 classes": ("x,c\n" + "".join(f"{row % 50},class {row % 50}\n" for row in range(150)), {}),
    "200 columns": (
        ",".join(f"c{column}" for column in range(200))
        + "".join(
            "\n" + ",".join("uv"[(row * column) % 3 % 2] for column in range(200)) for row in range(1, 21)
        ),
        {},
    ),
}


def upload_sample(dashboard, name):
    return dashboard.upload(name, (SAMPLES / name).read_bytes())


def parse_numbers(text):
    return [float(number.replace(",", "")) for number in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


def get_html(dashboard, marker):
    return next(
        html.value for html in dashboard.app.html if marker in html.value and "<style>" not in html.value
    )


def count_listed_rules(dashboard):
    return sum(html.value.count("<details") for html in dashboard.app.html if '"gm-rules"' in html.value)


def test_groceries_opens_on_the_rules_that_arules_finds(visit):
    dashboard = visit("rules", "groceries")
    assert parse_numbers(dashboard.headline) == [15, 102, 174]
    assert "citrus fruit and root vegetables → other vegetables" in dashboard.headline
    assert count_listed_rules(dashboard) == 15
    assert "99 of 9,835" in dashboard.text
    assert "102 / 174 ÷ 1,903 / 9,835 = 3.03" in dashboard.text


def test_rules_are_filtered_by_item_and_side(visit):
    rules = association_rules(load_baskets("groceries"), 0.01, 0.5)
    dashboard = visit("rules", "groceries").open("rules.filters")
    dashboard.set("association.filter_items", ["other vegetables"])
    for side in "left", "right":
        expected = sum("other vegetables" in items for items in rules[side])
        assert parse_numbers(dashboard.set("association.filter_side", side).headline)[:2] == [expected, 15]


def test_ms_apriori_finds_rules_about_rare_groceries(visit):
    dashboard = visit("rules", "groceries").set(SECTION, "ms_apriori").open("rules.filters")
    dashboard.set("association.filter_items", ["liquor"]).open("rules.item_supports")
    rule = "liquor and red/blush wine → bottled beer 0.19% 90.5% 11.24"
    assert rule in dashboard.text.replace("red/blush wine and liquor", "liquor and red/blush wine")
    dashboard.set("view.rules.item", "liquor").set("association.item_support", 1.0)
    assert "red/blush wine and liquor → bottled beer" in dashboard.text  # the wine's minimum is still 19
    dashboard.set("view.rules.item", "red/blush wine").set("association.item_support", 1.0)
    assert "→ bottled beer 0.19%" not in dashboard.text
    dashboard.set("association.item_support", None)
    assert dashboard.setup.association.item_supports == (("liquor", 0.01),)


def test_weather_gives_wekas_counts_when_rounded_as_weka_does(visit):
    dashboard = visit("rules", "weather").set("association.min_support", 0.15)
    assert "3 of 14" in dashboard.text
    dashboard.open("rules.settings").set("association.round_like_weka", True).set(SECTION, "steps")
    assert parse_numbers(dashboard.headline)[0] == 12 + 47 + 39 + 6
    dashboard.set("view.rules.level", 3).set("view.rules.status", "pruned")
    assert "pruned {temperature = cool; humidity = high}" in dashboard.text


def test_class_rules_can_be_mined_alone_and_redundant_rules_hidden(visit):
    dashboard = visit("rules", "weather").set("association.min_support", 0.2)
    dashboard.set("association.class_rules_only", True)
    assert count_listed_rules(dashboard) == 4
    assert "outlook = overcast → play = yes" in dashboard.headline
    dashboard.set("association.min_support", 0.1)
    assert "overcast and" in dashboard.set("association.hide_redundant", False).text
    assert "overcast and" not in dashboard.set("association.hide_redundant", True).text


def test_a_table_with_numeric_attributes_opens_on_class_rules(visit):
    dashboard = visit("rules", "titanic")
    assert "Pclass = 1 and Sex = female → Survived = yes 10.21% 96.8%" in dashboard.text  # 91 of 94
    assert "→ Parch = 0" not in dashboard.text
    assert "→ Parch = 0" in dashboard.set("association.class_rules_only", False).text


def test_a_files_last_column_is_on_both_sides_of_its_rules(visit):
    rows = "".join(f"{row % 30 + 0.5},{'big' if row % 30 >= 20 else 'small'}\n" for row in range(60))
    dashboard = visit("rules").upload("sizes.csv", "weight,size\n" + rows)
    assert "size = big → weight over 20 " in dashboard.text
    assert "weight over 20 → size = big" in dashboard.text


def test_zero_means_absent(visit):
    dashboard = upload_sample(visit("rules"), "absence.csv")
    dashboard.set("association.min_support", 0.4).set("association.min_confidence", 0.9)
    assert parse_numbers(dashboard.headline) == [1, 3, 3]
    assert "simit → cay" in dashboard.headline
    assert "truf = 0" in dashboard.open("rules.settings").set("association.zero_is_absent", False).text


def test_an_entered_minimum_support_is_exact(visit):
    dashboard = upload_sample(visit("rules"), "boundary.basket").open("rules.settings")
    assert count_listed_rules(dashboard.set("association.exact_support", 14.0)) == 2
    assert count_listed_rules(dashboard.set("association.exact_support", 14.1)) == 0


def test_an_exceeded_budget_keeps_the_completed_levels(visit):
    dashboard = upload_sample(visit("rules"), "blow-up.basket").open("rules.settings")
    assert parse_numbers(dashboard.set("association.max_length", 30).messages) == [200_000, 3]
    assert parse_numbers(dashboard.set("association.hide_redundant", False).headline)[0] == 435 * 2 + 4060 * 6
    assert parse_numbers(dashboard.set(SECTION, "steps").messages) == [200_000, 5]


def test_item_names_are_escaped_on_the_page_and_in_the_download(visit):
    dashboard = visit("rules").upload("odd.basket", "<b>x</b>,=1+1\n" * 3)
    assert "<b>x</b> → =1+1" in dashboard.text
    source = dashboard.session.tables[dashboard.setup.dataset]
    assert b'"\'=1+1","<b>x</b>",3,3,3' in export_rules(
        RuleMining(Study(dashboard.setup, source)).filter_rules()
    )
    assert "<b>x</b>" in dashboard.set(SECTION, "plot").headline
    assert "&lt;b&gt;x&lt;/b&gt;" in get_html(dashboard.set(SECTION, "graph"), "gm-drawing")
    assert "<b>x</b>" in dashboard.set(SECTION, "lattice").text


def test_each_dataset_keeps_its_own_settings(visit):
    dashboard = visit("rules", "weather").set("association.min_support", 0.3)
    assert dashboard.set("dataset", "vote").setup.association.min_support is None
    assert dashboard.set("dataset", "weather").setup.association.min_support == 0.3


def test_a_version_1_link_keeps_the_settings_of_other_datasets(visit):
    settings = {"support@weather": "0.3", "support@vote": "0.4", "support@own:closed.csv": "0.5"}
    query = {"data": "weather", "v": "1"} | {f"view.rules.{name}": text for name, text in settings.items()}
    dashboard = visit("rules").follow_link(query).set(SECTION, "steps")
    assert "5 of 14" in dashboard.text
    assert not dashboard.messages
    assert "174 of 435" in dashboard.set("dataset", "vote").text


def test_items_that_the_data_lacks_are_ignored(visit):
    settings = {"filter_items": ["caviar"], "item_supports": [("caviar", 0.1)]}
    dashboard = visit("rules", "groceries").change(lambda setup: setup.with_association(**settings))
    assert count_listed_rules(dashboard) == 15
    assert count_listed_rules(dashboard.set(SECTION, "ms_apriori")) == 25


@pytest.mark.parametrize("dataset", SWEPT_DATASETS)
@pytest.mark.slow
def test_every_dataset_opens_on_some_rules(visit, dataset):
    dashboard = visit("rules", dataset)
    assert count_listed_rules(dashboard) > 0
    assert not dashboard.messages


@pytest.mark.parametrize("name", EDGE_CASES)
@pytest.mark.slow
def test_every_section_gives_a_result_or_its_expected_error(visit, name):
    content, expected_errors = EDGE_CASES[name]
    dashboard = visit("rules").upload("edge case.csv", content)
    for section in MINING_SECTIONS:
        dashboard.set(SECTION, section)
        if section in expected_errors:
            assert not dashboard.headline, section
            assert dashboard.messages.count(expected_errors[section]) == 1, section
        else:
            assert dashboard.headline, section


def test_preparation_steps_define_the_items(visit):
    step = StepSetup("discretise", (("bins", 2),))
    dashboard = visit("rules", "iris").change(lambda setup: replace(setup, steps=(step,)))
    assert parse_numbers(dashboard.set(SECTION, "items").headline) == [150, 4 * 2 + 3, 5]
