import re

import numpy as np
import pandas as pd
import pytest

import core
from core.evaluation.binary_metrics import BinaryConfusion
from core.figures.compare.colours import assign_model_colours
from core.figures.compare.conclusion import (
    describe_conclusion,
    describe_evidence,
    describe_ranking,
    format_p_value,
)
from core.figures.compare.threshold import render_formula_table
from core.setup import ModelSetup, list_comparable_kinds
from core.study.api import compare
from core.study.comparison import index_by_label
from core.study.multi_dataset import MultiDatasetComparison


@pytest.mark.parametrize(
    ("dataset", "schemes", "validation", "expected"),
    [
        (
            "vote",
            "NaiveBayes J48",
            "folds",
            "J48 leads Naive Bayes by 6.2 points; the difference is significant.",
        ),
        (
            "diabetes",
            "J48 NaiveBayes",
            "folds",
            "Naive Bayes leads J48 by 2.5 points; the difference is not significant.",
        ),
        ("iris", "J48 NaiveBayes", "folds", "J48 and Naive Bayes tie for the lead."),
        (
            "weather",
            "J48",
            "folds",
            "No model beats the baseline: ZeroR (majority class) has 64.3% accuracy.",
        ),
        (
            "credit-g",
            "J48",
            "folds",
            "J48 leads the baseline by 0.5 points, but no model beats the baseline significantly.",
        ),
        (
            "iris",
            "J48",
            "training",
            "J48 leads the baseline by 64.7 points on the training set, which is optimistic.",
        ),
    ],
)
def test_the_conclusion(dataset, schemes, validation, expected):
    models = [core.from_weka(scheme) for scheme in schemes.split()]
    assert describe_conclusion(compare(core.load_dataset(dataset), models, validation=validation)) == expected


def test_each_p_value_names_its_pair():
    comparison = compare(core.load_dataset("iris"), [core.J48(), core.NaiveBayes(), core.OneR()])
    evidence = describe_evidence(comparison)
    assert re.findall(r"[\d.]+%", evidence) == ["96.0%", "33.3%"]
    assert re.findall(r"J48 against ([^:]+): p (. [\d.]+), adjusted for (\d)", evidence) == [
        ("Naive Bayes", "= 1.00", "3"),
        ("the baseline", "< 0.001", "3"),
    ]


@pytest.mark.parametrize(
    ("validation", "expected"),
    [("folds", "96.0% cross-validated"), ("split", "96.1% test"), ("training", "98.0% training")],
)
def test_the_accuracy_is_named_by_its_validation(validation, expected):
    assert expected in describe_evidence(
        compare(core.load_dataset("iris"), [core.J48()], validation=validation)
    )


def test_baseline_tests_are_adjusted_among_themselves():
    models = [core.J48(), core.NaiveBayes(), core.Logistic(), core.KStar()]
    comparison = compare(core.load_dataset("credit-g"), models)
    family = [test for pair, test in comparison.differences.items() if "ZeroR" in pair]
    strongest = min(family, key=lambda test: test.p)
    assert strongest.adjusted_p == pytest.approx(4 * strongest.p)
    assert strongest.is_significant
    assert "no model beats" not in describe_conclusion(comparison)
    assert comparison.differences["Naive Bayes", "J48"].family_size == 6


def test_a_ranking_names_only_the_models_beyond_the_critical_difference():
    models = index_by_label([ModelSetup(kind) for kind in ("J48", "KStar", "OneR")])
    tournament = MultiDatasetComparison(models, pd.DataFrame(np.tile([0.1, 0.2, 0.3], (6, 1))), {}, False)
    expected = "J48 ranks best over 6 datasets, significantly ahead of OneR (Friedman's test, p = 0.002)."
    assert describe_ranking(tournament) == expected


def test_a_p_value_is_never_rounded_across_the_level():
    assert [format_p_value(p) for p in (0.04996, 0.05, 0.0004)] == ["0.049", "0.050", "< 0.001"]


def test_a_formula_shows_its_counts_and_reports_when_it_is_undefined():
    markup = render_formula_table(BinaryConfusion(0, 0, 1200, 7))
    assert "0 + 1,200" in markup
    assert markup.count("<b>undefined</b>") == 2


def test_no_two_models_share_a_colour():
    models = index_by_label(
        [ModelSetup(kind) for kind in ["J48", *list_comparable_kinds(numeric=False)][:16]]
    )
    assert len(set(assign_model_colours(models).values())) == 16
