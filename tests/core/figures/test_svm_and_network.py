"""The printed calculations of the SVM and the network are redone from their text alone."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.special import expit, softmax

import core
from core.figures.network import calculation as network_calculation
from core.figures.network.labels import LabelledNetwork
from core.figures.svm.calculation import render_decision
from core.setup import ModelSetup, Setup
from core.study.source import built_in_source
from core.study.study import Study
from core.study.support_vectors import fit_margin

pytestmark = pytest.mark.filterwarnings("ignore:Stochastic Optimizer")


def load_dataset(dataset_id):
    table = core.load_dataset(dataset_id)
    return table.iloc[:, :-1], table.iloc[:, -1]


def parse_rows(markup):
    return [
        ["".join(cell.itertext()) for cell in row] for row in ElementTree.fromstring(markup).find(".//tbody")
    ]


def parse_numbers(text):
    return [
        float(number)
        for number in re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", re.sub("−(?! )", "-", text).replace(",", ""))
    ]


def parse_result(text):
    return parse_numbers(text)[-1] if text else 0


def get_values(X, row):
    return {name: None if value != value else value for name, value in X.iloc[row].items()}


@pytest.mark.parametrize(
    "settings", [{}, {"kernel": "rbf", "gamma": 0.3}, {"degree": 2, "lower_order": True}]
)
@pytest.mark.parametrize("show_all", [False, True])
def test_a_decision_value_can_be_redone(settings, show_all):
    X, y = load_dataset("labor")
    model = core.SVM(**settings).fit(X, y)
    for row in range(0, 57, 19):
        decision = model.explain_decision(X.iloc[[row]])
        markup = render_decision(
            decision, model.machines_.kernel, model.inputs_.terms, get_values(X, row), show_all
        )
        *addends, total = (list(map(parse_result, cells[1:])) for cells in parse_rows(markup))
        for factor, coefficient, product in (cells for cells in addends if cells[1]):
            assert factor * coefficient == pytest.approx(product, abs=1e-4)
        assert sum(cells[2] for cells in addends) == pytest.approx(total[2], abs=1.01e-4)
        assert expit(2 * total[2]) == pytest.approx(model.declared_proba(X.iloc[[row]])[0, 1], abs=1e-4)


@pytest.mark.parametrize("solver", ["backpropagation", "adam"])
@pytest.mark.parametrize("dataset_id", ["iris", "labor"])
def test_a_forward_pass_can_be_redone_up_to_predict_proba(dataset_id, solver):
    X, y = load_dataset(dataset_id)
    model = core.NeuralNetwork("4,3", 20, 0.3 if solver != "adam" else 0.01, solver=solver).fit(X, y)
    explanation, labelled = (
        model.explain(X.iloc[[5]]),
        LabelledNetwork.from_model(model, model.network_, "class"),
    )
    outputs = None
    for index, size in enumerate(model.network_.sizes[1:]):
        markup = network_calculation.render_layer(labelled, explanation, index, range(size), get_values(X, 5))
        *sources, net_row, output_row = rows = parse_rows(markup)
        numbers = np.array([list(map(parse_result, cells[1:])) for cells in rows])
        for value, centre, spread, scaled in (
            parse_numbers(cells[1]) for cells in sources if " − " in cells[1]
        ):
            assert (value - centre) / spread == pytest.approx(scaled, abs=1e-4)
        if outputs is not None:
            assert numbers[: len(outputs), 0] == pytest.approx(outputs, rel=1e-3, abs=1e-4)
        net_inputs, outputs = numbers[-2:, 1:]
        assert net_row[0].startswith("Net")
        assert numbers[:-2, 0] @ numbers[:-2, 1:] == pytest.approx(net_inputs, abs=1.01e-4)
        activate = {"1 /": expit, "max": lambda net: np.maximum(net, 0), "exp": softmax}[output_row[0][9:12]]
        assert activate(net_inputs) == pytest.approx(outputs, rel=1e-3, abs=1e-4)

    rows = parse_rows(network_calculation.render_probabilities(labelled, explanation, model.class_names_))
    for (_, formula, probability), expected in zip(rows, model.declared_proba(X.iloc[[5]])[0], strict=True):
        first, *others = parse_numbers(formula)
        redone = first / others[0] if "/" in formula else first - sum(others)
        assert [redone, parse_result(probability)] == pytest.approx([expected] * 2, rel=1e-3)


def test_the_margin_meets_the_optimality_conditions():
    study = Study(Setup("iris"), built_in_source("iris"))
    margin = fit_margin(study, ModelSetup("SVM", (("cost", 5),)), ("sepalwidth", "petalwidth"), (1, 2))
    signed = np.where(margin.is_second, 1, -1) * margin.decisions
    assert margin.rows.tolist() == list(range(50, 150))
    assert signed[margin.alphas == 0].min() > 0.99
    assert signed[margin.alphas > 0].max() < 1.01
    assert margin.alphas[signed < 0.99] == pytest.approx(5)
    assert margin.alphas[margin.is_second].sum() == pytest.approx(margin.alphas[~margin.is_second].sum())
