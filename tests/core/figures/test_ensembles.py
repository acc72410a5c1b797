"""The vote table and boosting's calculation can be redone from their printed numbers."""

import re
from html import unescape
from math import exp, log

import numpy as np
import pytest

import core
from core.figures.ensembles.boosting import explain_round
from core.figures.ensembles.vote import build_vote_table
from core.figures.precision import parse_number


def fit_model(model, dataset_id):
    table = core.load_dataset(dataset_id)
    X = table.iloc[:, :-1]
    return model.fit(X, table.iloc[:, -1]), X


def read_rows(markup):
    rows = re.findall(r'<th scope="row">(.*?)</th>(.*?)</tr>', markup)
    return [
        (
            unescape(label),
            np.array([float(parse_number(cell)) for cell in re.findall("<td>(.*?)</td>", cells)]),
        )
        for label, cells in rows
    ]


@pytest.mark.parametrize(
    ("model", "dataset_id", "reduce"),
    [
        (core.RandomForest(30, max_depth=2), "iris", np.sum),
        (core.Bagging(4, base="NaiveBayes"), "labor", np.sum),
        (core.RandomForestRegressor(23), "cpu", np.sum),
        (core.AdaBoost(15), "iris", np.sum),
        (core.AdaBoost(), "labor", np.sum),
        (core.Vote(), "labor", np.mean),
        (core.Vote(rule="product"), "labor", np.prod),
        (core.Vote(rule="maximum"), "iris", np.max),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_vote_adds_up_to_the_prediction(model, dataset_id, reduce):
    model, X = fit_model(model, dataset_id)
    table, classes = model.encode(X), getattr(model, "class_names_", ())
    expected = model.declared_proba(X) if classes else model.predict(X)[:, None]
    for row in range(0, len(X), 11):
        markup = build_vote_table(model, model.explain_combination(table, row), classes)
        terms, steps = map(read_rows, markup.split("gm-total"))
        values = steps[0][1]
        assert reduce([cells for _, cells in terms], axis=0) == pytest.approx(values, rel=1e-3)
        for label, cells in steps[1:]:
            divisor = float(parse_number(label.rpartition("÷ ")[2].rstrip(")"))) if "÷" in label else 1
            redone = np.exp(values / divisor) if label.startswith("exp") else values / divisor
            assert redone == pytest.approx(cells, rel=1e-3)
            values = cells
        assert values == pytest.approx(expected[row], rel=5e-4)


@pytest.mark.parametrize(("dataset_id", "multiplier"), [("weather", 1), ("iris", 2)])
def test_a_rounds_calculation_can_be_redone(dataset_id, multiplier):
    model, _ = fit_model(core.AdaBoost(5), dataset_id)
    for index, (current, following) in enumerate(zip(model.rounds_, model.rounds_[1:], strict=False)):
        text = re.sub("<.*?>", "", explain_round(model, index))
        pattern = (
            r"weight = ([\d.]+)/([\d.]+) = ([\d.]+)Vote.* = ([\d.]+)Next.* = ([\d.]+), then all by (.*)."
        )
        misclassified, total, error, vote, factor, scale = map(float, re.search(pattern, text).groups())
        assert misclassified / total == pytest.approx(error, rel=1e-3)
        assert log(multiplier * (1 - error) / error) == pytest.approx(vote, rel=1e-3)
        assert exp(vote) == pytest.approx(factor, rel=2e-3)
        expected = current.weights * np.where(current.is_misclassified, factor, 1) * scale
        assert following.weights == pytest.approx(expected, rel=1e-3)
