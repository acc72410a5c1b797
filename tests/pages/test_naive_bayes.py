import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.setup import ModelSetup, StepSetup, page_settings
from core.setup.registry import REGISTRY
from core.study.comparison import describe_settings
from core.study.evaluator import cross_validate_model
from core.study.source import built_in_source
from core.study.study import Study

SECTIONS = ["calculation", "model", "numeric", "smoothing", "priors", "network"]
TEXTBOOK = "+1 on likelihoods (textbook Laplace)"
WEATHER = "hava,ruzgar,git\nacik,yok,evet\nacik,yok,evet\nacik,var,evet\nbulut,yok,evet\n"
WEATHER += "yagmur,var,hayir\nacik,var,hayir\n"


def set_page_settings(page, **choices):
    for name, value in choices.items():
        setting = page_settings.SECTION.at("naive-bayes") if name == "section" else REGISTRY[f"bayes.{name}"]
        page.session.setup = page.setup.with_setting(setting, value)
    return page.run()


def set_instance(page, **values):
    return page.change(lambda setup: setup.with_case(values))


def set_model_settings(page, **values):
    return page.change(lambda setup: setup.with_model(setup.model("NaiveBayes").with_settings(**values)))


def test_the_course_example_gives_the_hand_results(visit):
    page = visit("naive-bayes", "course")
    assert "bought = yes" in page.headline and "0.7353" in page.headline
    assert all(line in page.text for line in ("× student = yes", "× age = 18-25", "× gender = male"))
    assert "3 + 1 / 5 + 4 = 0.4444" in page.text
    assert page.set("convention", "None").headline.endswith(" 0.8.")
    assert "Prior ×1 student = yes ×2 age = 18-25 ×1.5 gender = male ×1.333" in page.text
    assert "0.192 / 0.24 = 0.8" in page.text and "0.048 / 0.24 = 0.2" in page.text


def test_smoothing_changes_the_prediction(visit):
    page = set_instance(visit("naive-bayes").upload("smoothing.csv", WEATHER), hava="acik", ruzgar="var")
    assert re.search(r"evet\D+0\.5141", page.headline)  # 200/389
    assert (
        "0.7042" in set_instance(page, ruzgar=None).headline
        and "× ruzgar missing skipped skipped" in page.text
    )
    assert "0.5594" in set_instance(page, ruzgar="var").set("convention", TEXTBOOK).headline  # 80/143
    assert re.search(r"hayir\D+0\.5714", page.set("convention", "None").headline)

    set_page_settings(page, section="smoothing", smoothing=2, **{"class": "evet"})
    assert "hayir and evet" in page.headline
    assert "evet 0.4286 0.5594 0.5141 0.5294" in page.text  # with +2: 9/80 against 1/10
    set_page_settings(page.click("Use this pseudo-count"), section="calculation")
    assert page.app.get_by_key("convention").value is None
    assert "0.5294" in page.headline


def test_zero_frequencies_are_reported(visit):
    page = visit("naive-bayes").upload("zeros.csv", "u,v,y\na,c,p\na,c,p\nb,d,q\n")
    assert "zero frequency" not in page.text
    assert "zero frequency gives q" in page.set("convention", "None").text
    assert "no q instance has u = a" in page.text
    assert "falls back on the prior" in set_instance(page, v="d").headline
    assert "no p instance has v = d; no q instance has u = a" in page.text
    assert "prior = 0.6667 = 0.3333" in page.text


def test_the_model_tables_match_weka(visit):
    page = set_page_settings(visit("naive-bayes", "weather-numeric"), section="model")
    assert "overcast 4 + 1 / 9 + 3 = 0.4167 0 + 1 / 5 + 3 = 0.125" in page.text
    assert "Mean 72.9697 74.8364" in page.text


@pytest.mark.parametrize(
    ("pick", "sentence", "counted"),
    [
        ((1, "yes", None), "Of the 5 instances with class yes, 3 have age = 18-25.", [7, 9, 10]),
        ((2, "no", 1), "2 have gender = female.", [3, 8]),
        ((None, "no", None), "Of the 10 instances with a class, 5 are no.", [1, 3, 4, 6, 8]),
    ],
)
def test_a_selected_factor_shows_its_instances(visit, pick, sentence, counted):
    page, (column, name, line) = visit("naive-bayes", "course"), pick
    label = Study(page.setup, built_in_source("course")).classes.index(name)
    assert sentence in set_page_settings(page, factor=("course", "bought", column, label, line)).text
    ticked = [row for row in page.app.dataframe[0].value.index if row.startswith("✓")]
    assert ticked == [f"✓ row {number}" for number in counted]


def test_numeric_attributes_as_densities_kernels_and_bins(visit):
    page = set_page_settings(visit("naive-bayes", "iris"), section="numeric", column="petallength")
    for way in "normal", "kernel", "bins":
        chart = json.loads(page.set("bayes.numeric", way).charts[0]["figure"])
        assert [trace["x"] for trace in chart["data"] if trace["mode"] == "markers"] == [[1.4]] * 3
        assert len(chart["data"]) == 6
    assert page.headline.startswith("petallength up to 2.45 is 51 times as likely for Iris-setosa")
    assert "× petallength up to 2.45 50 + 1 / 50 + 3" in set_page_settings(page, section="calculation").text


def test_custom_priors_reach_the_model_and_persist_across_target_changes(visit):
    page = set_page_settings(visit("naive-bayes", "course").set("convention", "None"), section="priors")
    classes = Study(page.setup, built_in_source("course")).classes
    page.set(f"prior {classes.index('yes')}", 1.0).set(f"prior {classes.index('no')}", 9.0)
    assert "no: posterior 0.6923, against 0.2" in page.headline  # 0.0864 / (0.0864 + 0.0384)
    model = page.setup.model("NaiveBayes")
    assert ModelSetup(model.kind, json.loads(json.dumps(model.settings))).settings == model.settings
    assert "priors no 9 : yes 1" in describe_settings(model)
    assert (
        cross_validate_model(Study(page.setup, built_in_source("course")), model).confusion["no"].sum() >= 8
    )
    assert not page.go("compare").messages

    page.go("naive-bayes").change(lambda setup: replace(setup, target="gender"))
    assert page.headline.startswith("With the estimated priors") and not page.messages
    page.change(lambda setup: replace(setup, target=None))
    assert "custom = 0.9" in set_page_settings(page, section="calculation").text
    assert dict(
        set_page_settings(page, section="priors")
        .click("Estimate from the data")
        .setup.model("NaiveBayes")
        .settings
    ) == {"smoothing": 0}


def test_custom_priors_stay_with_their_dataset_and_target_though_others_have_the_same_classes(visit):
    page = set_page_settings(visit("naive-bayes", "course"), section="priors").set("prior 0", 1.0)
    own = page.headline
    assert own.startswith("With custom priors")
    for key, other, back in ("target", "student", "bought"), ("dataset", "titanic", "course"):
        assert page.set(key, other).headline.startswith("With the estimated priors")
        assert page.setup.model("NaiveBayes").settings == ()
        assert page.set(key, back).headline == own


def test_the_network_learns_a_dependency_that_naive_bayes_misses(visit):
    rows = [f"{a},{b},{'same' if a == b else 'differ'}" for a in "xz" for b in "xz"] * 10
    page = visit("naive-bayes").upload("xor.csv", "\n".join(["a,b,y", *rows]))
    set_page_settings(page, section="network", network_calculation=True)
    assert "strongest" in page.headline and "40 of 40 (100.0%)" in page.text
    assert "independence costs" in page.text and "is significant" in page.text
    assert "= x, given" in page.text and "10 + 0.5 / 10 + 1" in page.text


EDGE_CASE_TABLES = {
    "missing values and markup": "<i>a</i>,empty,same,n,y\n" + "<b>x</b>,,1,,<u>p\nz,,1,2.5,q\n,,1,3,q\n" * 4,
    "one column": "a,y\n1.5,p\n2,q\n",
    "wide": pd.DataFrame(np.random.default_rng(0).random((100, 200)).round(2) * 1e4)
    .add_prefix("c")
    .assign(y=[f"k{n % 50}" for n in range(100)])
    .to_csv(index=False),
}


@pytest.mark.parametrize("name", EDGE_CASE_TABLES)
@pytest.mark.slow
def test_edge_case_tables_get_a_headline_in_every_section(visit, name):
    page = visit("naive-bayes").upload("awkward.csv", EDGE_CASE_TABLES[name])
    if name == "wide":
        assert "× 193 weaker" in page.text and "sum of all 50 products" in page.text
        assert "× 10⁻" in page.text and "= Product 0 " not in page.text
        assert (
            "k49" in set_page_settings(page, other_class="k49", all_factors=True).text
            and "× c199 =" in page.text
        )
    for choices in {}, {"smoothing": 0, "numeric": "bins"}:
        set_model_settings(page, **choices)
        for section in SECTIONS:
            assert set_page_settings(page, section=section, network_calculation=True).headline
            assert not any(mark in html.value for html in page.app.html for mark in ("<b>x", "<i>a", "<u>"))


def test_invalid_page_settings_and_preparation_steps_raise_no_error(visit):
    page = visit("naive-bayes", "glass")
    page.change(
        lambda setup: replace(setup, steps=(StepSetup("own_cuts", (("column", "Na"), ("cuts", (13,)))),))
    )
    set_page_settings(
        page, **dict.fromkeys(["column", "class", "other_class"], "gone"), tables_offset=999, priors_offset=7
    )
    for section in SECTIONS:
        assert set_page_settings(page, section=section).headline and not page.messages
    assert not set_page_settings(
        page, section="calculation", factor=("glass", "Type", 99, 0, None)
    ).app.dataframe


def test_wekas_rounding_is_shown_and_the_textbooks_density_is_offered(visit):
    page = set_instance(
        visit("naive-bayes", "weather-numeric"), outlook="sunny", temperature=66.0, humidity=90.0
    )
    set_instance(page, windy="TRUE")
    assert re.search(r"temperature = 66 rounded to 66\.8\d*, step 1\.909", page.text)  # 35 × 21/11
    page.set("convention", "None").set("numeric convention", "textbook")
    assert "play = no" in page.headline and "0.7921" in page.headline
    assert "μ 73, σ 6.164 → 0.03396" in page.text
    assert "rounded to" not in page.text
    table = set_page_settings(page, section="smoothing").text.split("Numeric attributes")[-1]
    assert "Rounded (Weka) Density (textbook)" in table and "0.7921" in table
