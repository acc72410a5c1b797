import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import core
from core.setup import StepSetup, page_settings
from core.setup.registry import REGISTRY

LOGISTIC = ["instance", "coefficients", "multi_response"]
LINEAR = ["equation", "coefficients", "fit", "residuals"]


def set_page_settings(page, **choices):
    for name, value in choices.items():
        setting = (
            page_settings.SECTION.at("regression") if name == "section" else REGISTRY[f"regression.{name}"]
        )
        page.session.setup = page.setup.with_setting(setting, value)
    return page.run()


def test_coefficients_and_odds_ratios_are_wekas(visit):
    page = set_page_settings(visit("regression", "diabetes"), section="coefficients")
    for line in "preg −0.1232 0.8841", "plas −0.0352 0.9654", "pedi −0.9452 0.3886", "Intercept 8.4047":
        assert line in page.text
    assert page.metrics["Training accuracy"] == "78.3%"
    assert "pedi 0.9452 2.573" in page.set("regression.class", "tested_positive").text


def test_an_instance_goes_from_its_terms_to_a_probability(visit):
    # One yes in 4 for a, and 3 in 4 for b: the odds are 1/3 and 3, and their ratio is 9.
    page = visit("regression").upload("two.csv", "g,y\na,yes\n" + "a,no\nb,yes\n" * 3 + "b,no\n")
    assert "y = no" in page.headline and "0.75" in page.headline
    assert "Intercept +1.0986 g = a reference value 0" in page.text
    page.change(lambda setup: setup.with_case({"g": "b"}))
    assert "g = b 1 × 2.1972 +2.1972 Log-odds of yes against no 1.0986" in page.text
    assert " 3 Probability of yes odds ÷ (1 + odds) 0.75" in page.text
    assert "g missing: the mode" in page.change(lambda setup: setup.with_case({"g": None})).text
    assert "separation" not in page.text


def test_the_calculation_is_for_the_headlines_class_and_prints_zero_as_zero(visit):
    page = visit("regression", "diabetes").set("case.row", 5)
    assert "class = tested_positive" in page.headline
    probability = page.headline.split()[-1].removesuffix(".")
    assert f"Probability of tested_positive odds ÷ (1 + odds) {probability}" in page.text
    assert "preg 0 × 0.1232 0.0000" in page.text
    page.set("regression.class", "tested_negative")
    assert "; tested_negative has 0.09782." in page.headline
    assert "Probability of tested_negative odds ÷ (1 + odds) 0.09782" in page.text


def test_a_large_value_gets_enough_digits_in_its_coefficient(visit):
    text = visit("regression", "cpu").set("case.row", 10).text
    coefficient, product = re.search(r"MMAX 64,000 × (\S+) (\S+)", text).groups()
    assert f"{64_000 * float(coefficient):.4f}" == f"{float(product):.4f}" == "355.9427"


def test_separation_is_explained_and_has_a_fix(visit):
    page = visit("regression", "iris")
    assert "separates Iris-setosa from Iris-versicolor" in page.text
    assert "All 3 classes" in page.text
    assert "over 0.9999" in page.headline
    assert "separation" not in page.click("Raise the ridge to 1").text
    assert "Iris-setosa, with probability 0.9" in page.headline


def test_linear_regression_predicts_outside_the_unit_interval(visit):
    table = core.load_dataset("diabetes")
    X, y = table.iloc[:, :-1], table.iloc[:, -1] == "tested_negative"
    outputs = LinearRegression().fit(X, y).predict(X)
    page = set_page_settings(visit("regression", "diabetes"), section=LOGISTIC[2])
    assert re.search(rf"to {outputs.max():.3g}\D+{(abs(outputs - 0.5) > 0.5).sum()} ", page.headline)
    assert f"tested_negative {outputs[0]:.4f}" in page.text


def test_a_numeric_target_gets_wekas_equation_and_errors(visit):
    page = visit("regression", "cpu")
    assert "= −56.0750 + 0.0491 × MYCT + 0.0152 × MMIN + 0.0056 × MMAX + 0.6298 × CACH" in page.text
    assert "MYCT 125 × 0.0491" in page.text and page.headline.endswith(" 198.")
    assert "CHMIN dropped" in set_page_settings(page, section="coefficients").text
    assert "Cross-validation 41.09 69.56 0.9012" in set_page_settings(page, section="fit").text
    assert "41.09" in page.headline


def test_residuals_are_those_of_least_squares(visit):
    # The line through (1, 1.5), (2, 4.5), (3, 4.5) is 0.5 + 1.5x, which misses by 0.5, 1 and 0.5.
    page = visit("regression").upload(
        "line.csv", "x,y\n1,1.5\n2,4.5\n3,4.5\n1,1.4\n1,1.6\n" + "2,4.5\n3,4.5\n" * 2
    )
    set_page_settings(page, section="residuals", rows="training")
    assert re.findall(r"\d+(?:\.\d+)?", page.headline) == ["0.5", "1"]
    assert "10 folds" in set_page_settings(page, rows="test").messages


WIDE = pd.DataFrame(np.random.default_rng(0).random((60, 200)).round(2)).add_prefix("c")
MISSING_VALUES = "<i>a</i>,empty,same,n,y\n" + "<b>x</b>,,1,,{}\nz,,1,2.5,{}\n,,1,3,{}\n" * 4
EDGE_CASE_TABLES = {
    "missing values and markup": (MISSING_VALUES.format(*["<u>p", "q", "q"] * 4), LOGISTIC),
    "missing values and markup, numeric": (MISSING_VALUES.format(*[0.5, 1.5, 4] * 4), LINEAR),
    "a constant column": ("a,y\n" + "1,p\n1,q\n" * 5, LOGISTIC),
    "a constant column, numeric": ("a,y\n" + "1,0.5\n1,2\n1,7\n" * 4, LINEAR),
    "wide": (WIDE.assign(y=[f"k{n % 20}" for n in range(60)]).to_csv(index=False), LOGISTIC),
    "wide, numeric": (WIDE.to_csv(index=False), LINEAR),
}


@pytest.mark.parametrize("name", EDGE_CASE_TABLES)
def test_edge_case_tables_get_a_headline_in_every_section(visit, name):
    text, sections = EDGE_CASE_TABLES[name]
    page = visit("regression").upload("awkward.csv", text)
    for section in sections:
        assert set_page_settings(page, section=section, line_terms=True).headline and not page.messages
        assert not any(mark in html.value for html in page.app.html for mark in ("<b>x", "<i>a", "<u>"))


def test_invalid_page_settings_and_preparation_steps_raise_no_error(visit):
    page = visit("regression", "glass")
    page.change(
        lambda setup: replace(setup, steps=(StepSetup("own_cuts", (("column", "Na"), ("cuts", (13,)))),))
    )
    set_page_settings(
        page, reference_class="gone", offset=999, all_columns=True, line_terms=True, **{"class": "gone"}
    )
    for section in LOGISTIC:
        assert set_page_settings(page, section=section).headline and not page.messages
