import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import core
from core.cli.weka.attribute_selection import run
from core.prepare.weka_filters import parse_filter
from core.schemes import split_scheme
from core.selection.weka_schemes import EVALUATORS, SEARCHES, format_selection, parse_selection


def run_line(line):
    return run(*split_scheme(f"weka.attributeSelection.{line}"))


def test_a_ranking_has_wekas_text():
    assert run_line('InfoGainAttributeEval -i iris -s "Ranker -N 2"').strip().splitlines()[-8:] == [
        "Attribute Evaluator (supervised, Class (nominal): 5 class):",
        "\tInformation Gain Ranking Filter",
        "",
        "Ranked attributes:",
        " 1.418  3 petallength",
        " 1.378  4 petalwidth",
        "",
        "Selected attributes: 3,4 : 2",
    ]


def test_cross_validation_counts_equal_wekas():
    lines = run_line("CfsSubsetEval -i diabetes -s BestFirst -x 10").splitlines()
    assert {"           1( 10 %)    5 insu", "           8( 80 %)    7 pedi"} <= set(lines)
    assert " 0.079 +- 0.005     2.5 +- 0.5     6 mass" in run_line("InfoGainAttributeEval -i diabetes -x 10")


def test_attributes_after_the_class_keep_their_numbers():
    assert " 5 class\n" in run_line("CorrelationAttributeEval -i iris -c first")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("CfsSubsetEval -i iris -s Ranker", "Use BestFirst or GreedyStepwise"),
        ("InfoGainAtributeEval -i iris", "The nearest is InfoGainAttributeEval"),
        ("InfoGainAttributeEval -i cpu", "needs a nominal class"),
        ("WrapperSubsetEval -i cpu -B trees.J48", "cannot predict a numeric target"),
        ("CfsSubsetEval -i weather -x 20", "Use fewer folds"),
        ("CfsSubsetEval", "-i FILE"),
    ],
)
def test_a_bad_line_names_its_cause(line, message):
    with pytest.raises(core.InputError, match=message):
        run_line(line)


@pytest.mark.parametrize(
    "lines",
    [
        ("CfsSubsetEval -P 1 -E 1 -L", "BestFirst -D 2 -N 3"),
        ("ReliefFAttributeEval -M -1 -D 1 -K 5", "Ranker -T -1.7976931348623157E308 -N 3"),
        ("OneRAttributeEval -S 1 -F 5 -B 6", "Ranker -T 60 -N -1"),
        (
            "WrapperSubsetEval -B trees.J48 -F 5 -T 0.01 -R 1 -E DEFAULT -- -C 0.1",
            "GreedyStepwise -B -num-slots 1",
        ),
    ],
)
def test_the_explorers_lines_survive_formatting(lines):
    formatted = format_selection(parse_selection(*lines))
    assert format_selection(parse_selection(*formatted)) == formatted
    assert all(line.split()[0] in text for line, text in zip(lines, formatted, strict=True))


def test_random_options_raise_only_input_errors():
    rng = random.Random(0)
    tokens = [*(f"-{flag}" for flag in "ABDEFKLMNPRSTW-"), "1", "-1", "0", "nan", "1e99", "J48", '""', "1,3"]
    parsed_count = 0
    for _ in range(1000):
        lines = (
            " ".join([rng.choice(names), *rng.choices(tokens, k=rng.randrange(4))])
            for names in ([*EVALUATORS], SEARCHES)
        )
        with suppress(core.InputError):
            parsed_count += bool(parse_selection(*lines))
    assert parsed_count > 10


def test_the_filter_orders_attributes_by_rank():
    table = core.load_dataset("iris")
    (step,) = parse_filter("AttributeSelection", ["-S", "Ranker -N 3", "-E", "GainRatioAttributeEval"])
    output = step.build().fit_transform(table.iloc[:, :-1], table.iloc[:, -1])
    assert list(output) == ["petalwidth", "petallength", "sepallength"]


def test_a_model_on_selected_attributes_scores_chance_on_random_labels():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.normal(size=(80, 200))).add_prefix("a"), rng.choice(["a", "b"], 80)
    model = core.from_weka(
        'AttributeSelectedClassifier -S "Ranker -N 10" -W NaiveBayes -E CorrelationAttributeEval'
    )
    leaked = X[core.select_attributes(X, y, "correlation", count=10).selected]
    assert core.cross_validate(core.NaiveBayes(), leaked, y, folds=5).accuracy > 0.7
    assert core.cross_validate(model, X, y, folds=5).accuracy < 0.63
