"""The calculations printed at a node, parsed and evaluated from their printed operands."""

import re
from html import unescape
from math import log2

import pytest

import core
from core.figures.trees.split_candidates import explain_candidate

NUMBER = r"(-?[\d.]+)"


def list_calculations(model):
    explanation = model.explain()
    for node in range(min(len(model.tree_.arrays.nodes), 15)):
        node_explanation = explanation.node(node)
        for candidate in node_explanation.rivals:
            if candidate.branches and candidate.scores:
                html = explain_candidate(
                    candidate,
                    node_explanation.chosen_on or node_explanation.group,
                    node_explanation.measure,
                    model.tree_.classes,
                )
                lines = re.findall(r'<p class="gm-sum">(.*?)</p>', html)
                yield [re.sub(r"<[^>]*>|(?<=\d),(?=\d)", "", unescape(line)) for line in lines]


def evaluate_expression(text):
    if sizes := re.fullmatch(r"the entropy of the sizes (.*)", text):
        sizes = [float(size) for size in sizes[1].split(", ")]
        return -sum(size / sum(sizes) * log2(size / sum(sizes)) for size in sizes if size)
    if penalised := re.fullmatch(rf"(.*) − log₂ {NUMBER} thresholds?/{NUMBER}", text):
        return evaluate_expression(penalised[1]) - log2(float(penalised[2])) / float(penalised[3])
    if scaled := re.fullmatch(r"(\S+) known × \((.*)\)", text):
        return evaluate_expression(scaled[1]) * evaluate_expression(scaled[2])
    operations = {" + ": float.__add__, " − ": float.__sub__, " × ": float.__mul__, "/": float.__truediv__}
    for sign, operation in operations.items():
        if sign in text:
            return operation(*map(evaluate_expression, text.rsplit(sign, 1)))
    return float(text)


def fit_dataset(model, dataset):
    table = core.load_dataset(dataset)
    if dataset == "titanic":
        table = table[["Pclass", "Sex", "Age", "Fare", "Embarked", "Survived"]]
    return model.fit(table.iloc[:, :-1], table.iloc[:, -1])


@pytest.mark.parametrize("dataset", ["titanic", "labor", "vote"])
@pytest.mark.parametrize("model", [core.J48, core.ID3, core.CART, core.SLIQ, "boosted"])
def test_each_printed_calculation_gives_its_printed_result(model, dataset):
    if model == "boosted":
        tree = fit_dataset(core.BoostedTrees(rounds=3), dataset).rounds_[-1].model
    else:
        tree = fit_dataset(model(), dataset)
    equations = [
        line.split(" = ") for lines in list_calculations(tree) for line in lines if line.count(" = ") == 2
    ]
    assert len(equations) > 10
    for name, left, result in equations:
        # Counts are printed to two decimals, which is coarse at a node of a few rows.
        tolerance = 0.0015 if name == "Gain ratio" or not re.search(r"\.\d\d?\b", left) else 0.01
        assert "…" in left or evaluate_expression(left) == pytest.approx(float(result), abs=tolerance), (
            name,
            left,
        )


def test_with_missing_values_the_entropy_of_the_other_instances_is_given():
    table = core.load_dataset("weather")
    table.loc[11, "outlook"] = None  # Quinlan 1993, chapter 3
    model = core.J48(pruned=False)
    lines = next(list_calculations(model.fit(table[["outlook"]], table["play"])))
    assert lines[0] == "Entropy of the 13 instances with a known value = 0.961"
    assert lines[2] == "Gain = 13/14 known × (0.961 − 0.747) = 0.199"
    assert lines[3].endswith("= 1.809")
