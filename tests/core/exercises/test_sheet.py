"""Each question is answered here as a student would: by counting in the table that comes with it."""

import os
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from math import log2, prod

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.exercises.answers import read_answer
from core.exercises.confidence import ConfidenceQuestion
from core.exercises.gain import GainQuestion
from core.exercises.grading import Verdict
from core.exercises.posterior import PosteriorQuestion
from core.exercises.precision_recall import PrecisionRecallQuestion
from core.exercises.sheet import Sheet
from core.setup import Setup, StepSetup
from core.study.source import Source, SourceFile, built_in_source, read_file_source
from core.study.study import Study


def build_builtin_study(name, **setup):
    return Study(Setup(name, **setup), built_in_source(name))


def build_custom_study(columns):
    table = pd.DataFrame(columns)
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    return Study(Setup(), Source("own", table, table.columns[-1], {}))


def compute_entropy(labels):
    return -sum(count / len(labels) * log2(count / len(labels)) for count in Counter(labels).values())


def compute_expected_answers(question):
    rows, target = question.table.to_dict("records"), question.target
    if isinstance(question, ConfidenceQuestion):
        baskets = [
            set(row["items"])
            if question.holds_baskets
            else {f"{name} = {value}" for name, value in row.items()}
            for row in rows
        ]
        rule = question.rule
        left, right = (set(rule.baskets.get_names(side[0])) for side in (rule.antecedent, rule.consequent))
        return [sum(left | right <= basket for basket in baskets) / sum(left <= basket for basket in baskets)]
    if isinstance(question, GainQuestion):
        column = question.split.column
        branches = [
            [row[target] for row in rows if row[column] == value] for value in set(question.table[column])
        ]
        return [
            compute_entropy([row[target] for row in rows])
            - sum(len(branch) / len(rows) * compute_entropy(branch) for branch in branches)
        ]
    class_name = question.table[target].cat.categories[question.label]
    if isinstance(question, PrecisionRecallQuestion):
        flagged = [row[target] for row in rows if row[question.table.columns[0]] == question.value]
        return [
            flagged.count(class_name) / len(flagged),
            flagged.count(class_name) / sum(row[target] == class_name for row in rows),
        ]
    products, added = {}, question.smoothing
    for label in set(question.table[target]):
        mine = [row for row in rows if row[target] == label]
        products[label] = Fraction(len(mine), len(rows)) * prod(
            Fraction(
                sum(row[name] == value for row in mine) + added,
                len(mine) + added * len(set(question.table[name])),
            )
            for name, value in question.case.items()
        )
    return [float(products[class_name] / sum(products.values()))]


def assert_valid_questions(questions):
    assert len({question.deduplication_key for question in questions}) == len(questions)
    for question in questions:
        assert 5 <= len(question.table) <= 15 and question.table.shape[1] <= 4
        assert question.table.notna().all(axis=None)
        for part, right in zip(question.parts, compute_expected_answers(question), strict=True):
            assert part.right == pytest.approx(right)
            for form in "{:.2f}", "{:.4f}", "{:.0%}":
                assert part.mark(read_answer(form.format(right))).verdict == Verdict.RIGHT
            for mistake, value in part.slips.items():
                assert mistake in part.mark(read_answer(f"{value:.5f}")).slips
                assert part.mark(read_answer(f"{value:.2f}")).verdict != Verdict.RIGHT


@pytest.mark.parametrize(
    "name",
    ["course", "loan", "weather-numeric", "contact-lenses", "titanic", "iris", "labor", "soybean", "cpu"],
)
@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.slow
def test_a_mixed_sheet_is_correct_and_unambiguous(name, seed):
    questions = Sheet(build_builtin_study(name), seed=seed).questions(8)
    assert (
        list(map(type, questions))
        == [PosteriorQuestion, GainQuestion, PrecisionRecallQuestion, ConfidenceQuestion] * 2
    )
    assert_valid_questions(questions)


def test_baskets_give_rules():
    questions = Sheet(build_builtin_study("groceries")).questions(6)
    assert len(questions) == 6 and all(question.holds_baskets for question in questions)
    assert_valid_questions(questions)


def test_a_few_short_baskets_are_shown_whole():
    lines = ["milk,tea"] * 3 + ["tea"] + ["milk"] * 2 + ["jam"] * 4
    source = read_file_source(SourceFile("shop.basket", "\n".join(lines).encode(), layout="lines"))
    [question] = Sheet(Study(Setup(), source)).questions(1)
    assert [",".join(items) for items in question.table["items"]] == lines


def test_a_small_table_is_shown_whole_and_in_order():
    study = build_builtin_study("weather")
    [question] = Sheet(study, "gain").questions(1)
    assert question.table.to_numpy().tolist() == study.table[question.table.columns].to_numpy().tolist()


def test_bin_labels_match_their_values():
    study = build_builtin_study("diabetes")
    for question in Sheet(study, "confidence").questions(4):
        for name, bins in question.table.iloc[:, :-1].items():
            for index, bin_name in bins.items():
                threshold = float(bin_name.split()[-1])
                assert (study.table[name].iloc[index] > threshold) == bin_name.startswith("over")


def test_questions_come_from_the_prepared_table():
    bins = StepSetup("own_cuts", (("column", "temperature"), ("cuts", (66, 77))))
    study = build_builtin_study("weather-numeric", left_out=("outlook", "humidity", "windy"), steps=(bins,))
    [question] = Sheet(study, "confidence").questions(1)
    assert question.table["temperature"].tolist() == study.table["temperature"].tolist()
    assert question.table["temperature"].nunique() == 3


def test_perfectly_separated_classes_are_smoothed():
    study = build_custom_study({"a": list("pppppppqqqq"), "y": list("xxxxxxxzzzz")})
    questions = Sheet(study, "posterior").questions(2)
    assert [question.smoothing for question in questions] == [1, 1]
    assert_valid_questions(questions)


def test_an_edge_case_table_supports_every_question_kind():
    rng = np.random.RandomState(0)
    columns = {f"n{index}": rng.normal(size=400) for index in range(200)}
    columns["n0"][::3] = np.nan
    columns |= {"empty": np.nan, "same": "s", "y": [f"class {index % 50}" for index in range(400)]}
    questions = Sheet(build_custom_study(columns)).questions(4)
    assert len(set(map(type, questions))) == 4
    assert_valid_questions(questions)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"a": ["p"], "y": ["x"]}, "same 'y'"),
        ({"y": list("xzxzxz")}, "no attribute"),
        ({"a": list("pq"), "y": list("xz")}, "No fair question"),
        ({"a": [np.nan] * 6, "b": [1] * 6, "y": list("xzxzxz")}, "No fair question"),
    ],
)
def test_data_without_a_possible_question_is_rejected(columns, message):
    with pytest.raises(InputError, match=message):
        Sheet(build_custom_study(columns)).questions()


@pytest.mark.parametrize("settings", [{"kind": "essay"}, {"seed": -1}, {"seed": 1.5}])
def test_bad_settings_are_rejected(settings):
    with pytest.raises(InputError, match=r"must be .*; got"):
        Sheet(build_builtin_study("weather"), **settings)


def test_the_seed_determines_the_questions_at_any_length():
    def draw_tables(seed, length):
        return [
            question.table.to_csv()
            for question in Sheet(build_builtin_study("titanic"), seed=seed).questions(length)
        ]

    assert draw_tables(5, 6)[:3] == draw_tables(5, 3) != draw_tables(6, 3)


@pytest.mark.slow
def test_another_process_draws_the_same_questions(request):
    """Sets and strings hash differently there."""
    script = (
        "from core.exercises.sheet import Sheet; from core.setup import Setup;"
        "from core.study.study import Study;"
        "from core.study.source import built_in_source\n"
        "for name in 'titanic', 'groceries':"
        " study = Study(Setup(name), built_in_source(name));"
        " print([(one.table.to_csv(), one.deduplication_key) for one in Sheet(study).questions(4)])"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=request.config.rootpath,
        env=os.environ | {"PYTHONHASHSEED": "7"},
        text=True,
    )
    local_questions = [
        str(
            [
                (question.table.to_csv(), question.deduplication_key)
                for question in Sheet(build_builtin_study(name)).questions(4)
            ]
        )
        for name in ("titanic", "groceries")
    ]
    assert printed.splitlines() == local_questions
