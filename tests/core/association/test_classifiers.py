import re
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import core
from core.association.cba import CBA
from core.association.genetic import GeneticRules
from core.association.rule_list import format_item

for_each_classifier = pytest.mark.parametrize("model_type", [CBA, GeneticRules])


def load_xy(name):
    table = core.load_dataset(name)
    return table.iloc[:, :-1], table.iloc[:, -1]


def is_satisfied(condition, row):
    """Evaluate the text of `condition` on `row`."""
    if " = " in condition:
        name, value = condition.split(" = ")
        return row[name] == value
    name, low, high = re.fullmatch(r"(\S+) (?:over ([-\d.]+),? ?)?(?:up to ([-\d.]+))?", condition).groups()
    return float(low or "-inf") < row[name] <= float(high or "inf")


def fit_reference_cba(X, y, min_count, confidence, max_conditions):
    rows = [{(column, X[name].cat.codes[index]) for column, name in enumerate(X)} for index in X.index]
    coverage = {}
    for index, row in enumerate(rows):
        for size in range(max_conditions):
            for conditions in combinations(sorted(row), size + 1):
                coverage.setdefault(conditions, set()).add(index)
    labels, ranked = y.cat.codes.tolist(), []
    for conditions, covered in coverage.items():
        label, n_correct = min(
            Counter(labels[index] for index in covered).items(), key=lambda pair: (-pair[1], pair[0])
        )
        if n_correct >= min_count and n_correct / len(covered) >= confidence:
            ranked.append((-n_correct / len(covered), -n_correct, len(conditions), conditions, label))
    uncovered, selected, n_wrong = set(range(len(rows))), [], 0
    errors = [len(rows) - max(Counter(labels).values())]
    for *_, conditions, label in sorted(ranked):
        new_labels = [labels[index] for index in coverage[conditions] & uncovered]
        if label in new_labels:
            uncovered -= coverage[conditions]
            n_wrong += len(new_labels) - new_labels.count(label)
            selected.append(
                tuple(f"{X.columns[c]} = {X.iloc[:, c].cat.categories[v]}" for c, v in conditions)
            )
            errors.append(
                n_wrong
                + len(uncovered)
                - max(Counter(labels[index] for index in uncovered).values(), default=0)
            )
    return selected[: errors.index(min(errors))], min(errors)


@pytest.mark.parametrize("seed", range(12))
def test_cba_equals_a_naive_implementation_of_the_paper(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.choice(list("uvw"), (90, 5)), columns=list("abcdy")).astype("category")
    X, y = table.iloc[:, :-1], table["y"]
    confidence = 0.3 if seed % 2 else 0.6
    model = CBA(min_support=3 / 90, min_confidence=confidence).fit(X, y)
    rules, n_wrong = fit_reference_cba(X, y, 3, confidence, 3)
    assert [tuple(map(format_item, rule.conditions)) for rule in model.rules_[:-1]] == rules
    assert (model.predict(X) != y).sum() == n_wrong


@for_each_classifier
@pytest.mark.parametrize("dataset", ["diabetes", "labor", "iris"])
def test_the_printed_rules_are_the_ones_that_predict(model_type, dataset):
    X, y = load_xy(dataset)
    model = model_type().fit(X, y)
    rule_indices = [
        next(
            index
            for index, rule in enumerate(model.rules_)
            if all(is_satisfied(format_item(condition), row) for condition in rule.conditions)
        )
        for row in X.to_dict("records")
    ]
    assert [model.rules_[index].answer for index in rule_indices] == model.predict(X).tolist()
    assert [step.covered.sum() for step in model.list_covering_steps()] == [
        rule_indices.count(index) for index in range(len(model.rules_))
    ]
    assert model.explain(X.iloc[7:]) == rule_indices[7]


def test_evolution_finds_a_planted_concept_and_its_best_fitness_never_decreases():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(list("uvw"), (400, 6)), columns=list("abcdef"))
    y = ((X.a == "u") & (X.b == "v")) | (X.c == "w")
    model = GeneticRules(generations=150).fit(X, y)
    best, mean = model.fitness_.T
    assert model.score(X, y) == 1
    assert best[-1] == pytest.approx(1 - 3 * 0.002)
    assert len(best) == 151 and best[0] < best[-1] and (np.diff(best) >= 0).all() and (mean <= best).all()


def test_the_seed_decides_the_evolution():
    X, y = load_xy("credit-g")
    first, repeated, other = (
        GeneticRules(generations=10, seed=seed).fit(X, y).to_text() for seed in (1, 1, 2)
    )
    assert first == repeated != other


def test_cba_uses_shorter_rules_when_long_ones_would_be_too_many():
    model = CBA(max_conditions=6).fit(*load_xy("soybean"))
    assert (
        model.exceeded_limit_
        and max(len(rule.conditions) for rule in model.rules_) <= model.max_conditions_ < 6
    )


@for_each_classifier
def test_test_rows_do_not_affect_a_folds_model(model_type):
    X, y = load_xy("labor")
    result = core.cross_validate(model_type(), X, y, folds=3)
    is_test = result.fold_of_row == 0
    model = model_type().fit(X[~is_test], y[~is_test])
    np.testing.assert_allclose(result.proba[is_test], model.declared_proba(X[is_test]))


@for_each_classifier
@pytest.mark.parametrize("x", [[np.nan] * 3, [1.0] * 3, pd.Categorical([None] * 3)])
def test_a_useless_column_leaves_the_majority_class(model_type, x):
    X = pd.DataFrame({"x": x})
    model = model_type().fit(X, pd.Categorical(list("abb"), list("cab")))
    assert model.to_text().startswith("otherwise => b (3/1)")
    np.testing.assert_allclose(model.predict_proba(X)[0], [1 / 3, 2 / 3])
