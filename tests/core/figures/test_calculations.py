"""Every printed calculation can be redone from its printed numbers, by a calculator that only reads text.

A redone result, once rounded, may differ by one in its last digit. A product of several rounded factors may
differ by `PRODUCT_ERROR` of its value.
"""

import ast
import math
import operator
import re
from decimal import Decimal
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy, norm

import core
from core.association.apriori import apriori
from core.association.baskets import Baskets
from core.association.rule_generation import find_rules
from core.association.thresholds import compute_min_support_counts
from core.clustering.distances import MEASURES, explain_distance
from core.clustering.encoding import Points
from core.evaluation.binary_metrics import BinaryConfusion
from core.figures.bayes.calculation_table import render_calculation_table
from core.figures.bayes.densities import render_density_formula
from core.figures.clusters.distances import build_calculation_table
from core.figures.compare.derivation import render_measure_derivation
from core.figures.compare.measures import get_measures
from core.figures.compare.threshold import describe_cost_threshold, describe_total_cost, render_formula_table
from core.figures.neighbours.rows import describe_vote_totals, render_distance_terms, render_kstar_neighbours
from core.figures.regression.logistic import render_softmax_table
from core.figures.regression.terms import format_total, render_term_rows, render_term_table
from core.figures.rules.listing import build_rule_calculation
from core.figures.trees.split_candidates import (
    explain_candidate,
    format_impurity_formula,
    format_weighted_sum,
)
from core.study.api import compare
from core.study.decision import DecisionRule

PRODUCT_ERROR = 0.002
SEEDS = range(12)
NUMBER = r"[-+−]?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+| × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?%?"
TO_ASCII = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS = {"sqrt": math.sqrt, "log2": math.log2, "exp": math.exp, "abs": abs}


def parse_html(markup):
    return ElementTree.fromstring(f"<root>{markup.replace('<wbr>', '')}</root>")


def get_text(element):
    """With a fraction and a radicand in brackets."""
    if element.get("class") == "gm-fraction":
        return f"(({get_text(element[0])}) / ({get_text(element[2])}))"
    text = (element.text or "") + "".join(get_text(child) + (child.tail or "") for child in element)
    return f"({text})" if element.get("class") == "gm-radicand" else text


def get_rows(markup):
    return [[get_text(cell) for cell in row] for row in parse_html(markup).iter("tr")]


def to_decimal(text):
    return Decimal(text.strip().translate(TO_ASCII).replace(" × 10", "e").replace("%", "e-2"))


def to_float(text):
    return float(to_decimal(text))


def evaluate(expression):
    source = re.sub(r"(?<=\d) × 10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]{2,})", lambda m: f"e{m[1].translate(TO_ASCII)}", expression)
    for pattern, replacement in [
        (r"\|(.*?)\|", r"abs(\1)"),
        (r"log₂ ([\d,]+) cuts?", r"log2(\1)"),
        (" log₂ ", " * log2"),
        (r"√([\d.,e+-]+)", r"sqrt(\1)"),
        (r" to the power (\S+)", r" ** (\1)"),
        *{"√": "sqrt", "²": "**2", "×": "*", "÷": "/", "π": str(math.pi), " known": ""}.items(),
    ]:
        source = re.sub(pattern, replacement, source)

    def visit(node):
        match node:
            case ast.Constant(value):
                return value
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](visit(left), visit(right))
            case ast.UnaryOp(op, operand):
                return OPERATORS[type(op)](visit(operand))
            case ast.Call(ast.Name(name), [argument]):
                return FUNCTIONS[name](visit(argument))
        raise ValueError(f"Cannot evaluate {expression!r}.")

    return visit(ast.parse(source.translate(TO_ASCII).strip(), mode="eval").body)


def assert_reproduces(value, printed, relative_error=1e-12, min_digits=0):
    """`min_digits` allows for trailing zeros that `printed` has dropped."""
    expected = to_decimal(printed)
    exponent = expected.as_tuple().exponent
    if min_digits:
        exponent = min(exponent, expected.adjusted() - min_digits + 1) if expected else -9
    tolerance = max(1.5 * 10.0**exponent, relative_error * abs(value))
    assert abs(value - float(expected)) <= tolerance, f"{value} was printed as {printed}"


def check_equalities(text, **options):
    """Check each side that holds only numbers against the number that ends `text`. Returns how many."""
    *sides, result = (side.strip() for side in text.removesuffix(".").split(" = "))
    if not re.fullmatch(NUMBER, result):
        return 0
    numeric_sides = [
        side for side in sides if not re.search("[a-df-zA-Z…]", re.sub("log|cuts?|known|exp", "", side))
    ]
    for side in numeric_sides:
        assert_reproduces(evaluate(side), result, **options)
    return len(numeric_sides)


def make_table(seed, class_count=2):
    """Columns of very different scales and offsets, with missing values. 0 classes give a numeric target."""
    rng, row_count = np.random.default_rng(seed), 60
    signal = rng.normal(size=row_count)
    columns = {}
    for index in range(3):
        scale, offset = 10.0 ** rng.integers(-3, 5), rng.choice([0, 0, 3, 1000])
        values = (signal * rng.normal() + rng.normal(size=row_count) + offset).round(
            rng.integers(0, 5)
        ) * scale
        columns[f"x{index}"] = np.where(rng.random(row_count) < 0.08, np.nan, values)
    codes = np.digitize(signal + rng.normal(size=row_count), [-0.5, 0.5])
    columns["kind"] = pd.Categorical.from_codes(np.where(rng.random(row_count) < 0.1, -1, codes), list("abc"))
    target = signal + rng.normal(size=row_count) / 2
    if not class_count:
        return pd.DataFrame(columns), pd.Series(target * 10.0 ** rng.integers(-2, 7), name="y")
    return pd.DataFrame(columns), pd.Series(pd.qcut(target, class_count, list("pqr")[:class_count]), name="y")


def load_table(source, class_count=2):
    if isinstance(source, int):
        return make_table(source, class_count)
    table = core.load_dataset(source)
    return table.iloc[:, :-1], table.iloc[:, -1]


def get_values(X, index):
    return {name: None if pd.isna(value) else value for name, value in X.iloc[index].items()}


def test_the_calculator_rejects_rounded_operands():
    with pytest.raises(AssertionError):
        check_equalities("64,000 × 0.0056 = 355.9427")


def redo_density(heading, cell):
    mean, deviation = map(to_float, re.search(f"μ ({NUMBER}), σ ({NUMBER})→", cell).groups())
    if not (rounding := re.search(f"rounded to ({NUMBER}), step ({NUMBER})", heading)):
        return norm.pdf(to_float(heading.split(" = ")[1]), mean, deviation)
    value, step = map(to_float, rounding.groups())
    distance = abs(value - mean)
    return (norm.sf(distance - step / 2, 0, deviation) - norm.sf(distance + step / 2, 0, deviation)) / step


@pytest.mark.parametrize("numeric", ["normal", "textbook", "bins"])
@pytest.mark.parametrize("source", ["weather-numeric", "iris", *SEEDS])
def test_naive_bayes(source, numeric):
    X, y = load_table(source, 3)
    model = core.NaiveBayes(numeric=numeric, smoothing=0.5).fit(X, y)
    for index in range(4):
        breakdown = model.explain(X.iloc[[index]])
        _, *factors, products, shares = get_rows(
            render_calculation_table(breakdown, range(len(model.class_names_)))
        )
        for column in range(1, len(products)):
            product = 1
            for row in factors:
                if "→" in (cell := row[column]):
                    printed = re.search(f"→ ({NUMBER})", cell)[1]
                    redone = redo_density(row[0], cell)
                    assert_reproduces(max(redone, 1e-75), printed, min_digits=4)
                    assert (redone < 1e-75) == ("minimum" in cell)
                    product *= to_float(printed)
                elif cell != "skipped":
                    assert check_equalities(cell.replace("=", " ="), min_digits=4) == 1
                    product *= evaluate(cell.split("=")[0])
            assert_reproduces(product, products[column], PRODUCT_ERROR, min_digits=4)
            (above, below), result = re.findall(NUMBER, shares[column])[:2], shares[column].split("= ")[1]
            assert above == products[column]
            assert_reproduces(to_float(above) / to_float(below), result.removeprefix("over "), 5e-5)
        assert_reproduces(sum(map(to_float, products[1:])), below, PRODUCT_ERROR)


@pytest.mark.parametrize("numeric", ["normal", "textbook"])
@pytest.mark.parametrize("seed", SEEDS)
def test_density_formulas(seed, numeric, monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "Φ", norm.cdf)
    X, y = make_table(seed)
    case = X.dropna().iloc[:1]
    for factor in core.NaiveBayes(numeric=numeric).fit(X, y).explain(case).factors[:3]:
        assert check_equalities(get_text(parse_html(render_density_formula(factor, 0))), min_digits=4) == 1


def check_weighted_sum(explanation, output, values, in_full=True):
    _, *rows = get_rows(render_term_table(render_term_rows(explanation, output, values, in_full)))
    for _, product, addend in rows:
        if "×" in product:
            assert_reproduces(evaluate(product), addend)
    assert_reproduces(sum(to_float(row[2]) for row in rows), format_total(explanation, output), 1e-10)
    return rows


@pytest.mark.parametrize("source", ["cpu", *SEEDS])
def test_linear_regression(source):
    X, y = load_table(source, 0)
    model = core.LinearRegression().fit(X, y)
    for index in range(12):
        check_weighted_sum(model.explain(X.iloc[[index]]), 0, get_values(X, index))


@pytest.mark.parametrize("source", ["diabetes", "credit-g", "iris", *SEEDS])
def test_logistic_regression(source):
    X, y = load_table(source, 3)
    model = core.Logistic().fit(X, y)
    for index in range(8):
        explanation, values = model.explain(X.iloc[[index]]), get_values(X, index)
        for heading, product, _ in check_weighted_sum(explanation, 0, values, in_full=bool(index % 2)):
            if "×" in product and isinstance(values.get(heading), float):
                assert to_float(product.split(" × ")[0]) == pytest.approx(values[heading], rel=1e-13, abs=0)
        _, *rows, (_, _, total, _) = get_rows(render_softmax_table(explanation))
        for _, log_odds, odds, share in rows:
            assert float(to_decimal(odds).ln()) == pytest.approx(to_float(log_odds), abs=6e-4)
            redone = float(to_decimal(odds) / to_decimal(total))
            assert_reproduces(redone, share.removeprefix("over ").removeprefix("under "), 5e-5)


@pytest.mark.parametrize("kind", ["J48", "CART", "CARTRegressor"])
@pytest.mark.parametrize("seed", SEEDS)
def test_tree_gains(seed, kind):
    X, y = make_table(seed, 0 if kind == "CARTRegressor" else 3)
    explanation, checked_count = getattr(core, kind)().fit(X, y).explain(), 0
    for index in range(min(explanation.grown.size, 12)):
        node = explanation.grown_node(index)
        markup = format_impurity_formula(node.group, node.measure) + "".join(
            explain_candidate(candidate, node.group, node.measure, "pqr")
            for candidate in node.rivals
            if candidate.branches and candidate.scores
        )
        for line in map(get_text, parse_html(markup).iter("p")):
            checked_count += check_equalities(line)
            if sizes := re.fullmatch("Split info = the entropy of the sizes (.*) = (.*)", line):
                assert_reproduces(entropy(list(map(to_float, sizes[1].split(", "))), base=2), sizes[2])
    assert checked_count > 8


@pytest.mark.parametrize("seed", SEEDS)
def test_an_instance_divided_between_leaves(seed):
    rng = np.random.default_rng(seed)
    line = format_weighted_sum(rng.dirichlet([1] * 4), rng.normal(size=4) * 10.0 ** rng.integers(-2, 6))
    assert check_equalities(line, min_digits=4) == 1


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"scaled": False, "weighting": "inverse"},
        {"distance": "minkowski", "power": 3, "weighting": "similarity"},
    ],
)
@pytest.mark.parametrize("seed", SEEDS)
def test_neighbours(seed, settings):
    X, y = make_table(seed)
    vote = core.KNN(k=5, **settings).fit(X[1:], y[1:]).explain(X[:1])
    assert check_equalities(describe_vote_totals(vote).split(" gets ")[1], min_digits=4) == 1
    for rank, row_index in enumerate(vote.rows):
        markup = render_distance_terms(vote, rank, get_values(X, 0), get_values(X, row_index + 1))
        _, *rows, total, distance = get_rows(markup)
        for *_, difference, term, _ in rows:
            assert check_equalities(difference, min_digits=4) == difference.startswith("|")
            assert_reproduces(
                to_float(difference.split()[-1]) ** settings.get("power", 2), term, min_digits=4
            )
        assert_reproduces(sum(to_float(row[4]) for row in rows), total[4], min_digits=4)
        assert total[4] in distance[3]
        assert_reproduces(evaluate(distance[3]), distance[4], min_digits=4)


@pytest.mark.parametrize("seed", SEEDS)
def test_kstar_products(seed):
    X, y = make_table(seed)
    influence = core.KStar().fit(X[1:], y[1:]).explain(X[:1], 7)
    markup = render_kstar_neighbours(
        influence, get_values(X, 0), [get_values(X, index + 1) for index in influence.rows]
    )
    for _, _, _, product, *cells in get_rows(markup)[2:9]:
        factors = [to_float(cell.split(" ×", 1)[1]) for cell in cells if " ×" in cell]
        assert_reproduces(math.prod(factors), product, min_digits=2)


@pytest.mark.parametrize("scaled", [True, False])
@pytest.mark.parametrize("measure", MEASURES)
def test_cluster_distances(measure, scaled):
    for seed in SEEDS:
        X, _ = make_table(seed)
        markup = build_calculation_table(
            explain_distance(Points.from_frame(X, scaled), 0, 1, measure), (1, 2)
        )
        header, *rows, totals = get_rows(markup)
        formula = get_text(parse_html(markup).find(".//p"))
        assert check_equalities(formula, min_digits=4) == (measure != "manhattan")
        for index, total in enumerate(totals[1:], 1):
            if total:
                assert total in formula
                terms = [to_float(row[index]) for row in rows if row[index] != "–"]
                assert_reproduces(sum(terms), total, min_digits=4)
        for cells in (dict(zip(header, row, strict=True)) for row in rows[:3] if "missing" not in row):
            a, b = to_float(cells[header[1]]), to_float(cells[header[2]])
            expected = {"Difference": abs(a - b) / to_float(cells.get("Range", "1")), "Differs": a != b}
            expected |= {"a × b": a * b, "a²": a * a, "b²": b * b}
            expected["Squared"] = to_float(cells.get("Difference", "0")) ** 2
            for name in expected.keys() & cells.keys():
                assert_reproduces(expected[name], cells[name], min_digits=4)


@pytest.mark.parametrize("seed", SEEDS)
def test_association_rules(seed):
    rng = np.random.default_rng(seed)
    baskets = [[item for item in "abcd" if rng.random() < 0.6] + ["e"] * (index > 0) for index in range(97)]
    encoded = Baskets.from_lists(baskets)
    rules = find_rules(apriori(encoded, compute_min_support_counts(encoded, 0.2)), 0.5)
    for index in range(min(len(rules), 12)):
        formulas = [
            row[2] for row in get_rows(build_rule_calculation(rules[index : index + 1], "basket"))[4:]
        ]
        assert sum(map(check_equalities, formulas)) >= 4
    assert len(rules)


@pytest.mark.parametrize("class_count", [0, 3])
@pytest.mark.parametrize("seed", SEEDS)
def test_compare_measures(seed, class_count):
    X, y = make_table(seed, class_count)
    model = core.NaiveBayes() if class_count else core.LinearRegression()
    comparison = compare(X.assign(y=y), [model], folds=3)
    for measure in get_measures(comparison):
        markup = render_measure_derivation(measure, comparison.entries[0].result, comparison.baseline.result)
        equalities = [div for div in parse_html(markup).iter("div") if div.get("class") == "gm-equalities"]
        assert equalities and all(check_equalities(get_text(equality)) for equality in equalities)
        for *_, calculation, value in get_rows(markup)[1:]:
            assert check_equalities(f"{calculation} = {value}") == 1
    if class_count:
        rule = DecisionRule(0, 0.3, tuple(np.random.default_rng(seed).uniform(0, 10**seed, 2).round(3)))
        assert check_equalities(describe_cost_threshold(rule.costs).removeprefix("Threshold "), min_digits=4)
        total_cost = describe_total_cost(rule, comparison.entries[0].result)
        assert check_equalities(total_cost.removeprefix("Total cost ").split(", against")[0])


@pytest.mark.parametrize("seed", SEEDS)
def test_threshold_measures(seed):
    counts = np.random.default_rng(seed).integers(1, [30, 30, 30, 10 ** (2 + seed % 5)]).tolist()
    for *_, calculation, value in get_rows(render_formula_table(BinaryConfusion(*counts)))[1:]:
        assert check_equalities(f"{calculation} = {value}") == 1
