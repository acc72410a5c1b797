"""Prism, against Weka 3.6.14's output and the textbook's example."""

import numpy as np
import pandas as pd
import pytest

import core

WEKA_CONTACT_LENSES = """Prism rules
----------
If astigmatism = no
   and tear-prod-rate = normal
   and spectacle-prescrip = hypermetrope then soft
If astigmatism = no
   and tear-prod-rate = normal
   and age = young then soft
If age = pre-presbyopic
   and astigmatism = no
   and tear-prod-rate = normal then soft
If astigmatism = yes
   and tear-prod-rate = normal
   and spectacle-prescrip = myope then hard
If age = young
   and astigmatism = yes
   and tear-prod-rate = normal then hard
If tear-prod-rate = reduced then none
If age = presbyopic
   and tear-prod-rate = normal
   and spectacle-prescrip = myope
   and astigmatism = no then none
If spectacle-prescrip = hypermetrope
   and astigmatism = yes
   and age = pre-presbyopic then none
If age = presbyopic
   and spectacle-prescrip = hypermetrope
   and astigmatism = yes then none
"""


def load_attributes_and_classes(name):
    table = core.load_dataset(name)
    return table.iloc[:, :-1], table.iloc[:, -1]


def test_prints_wekas_rules():
    model = core.from_weka("rules.Prism").fit(*load_attributes_and_classes("contact-lenses"))
    assert model.to_text() == WEKA_CONTACT_LENSES


def test_the_first_rule_for_hard_lenses_has_the_fractions_of_the_textbook():
    refinements = core.Prism().fit(*load_attributes_and_classes("contact-lenses")).explain_rule(3).refinements
    winners = [refinement.candidates[0] for refinement in refinements]
    assert [(winner.positive, winner.total) for winner in winners] == [(4, 12), (4, 6), (3, 3)]
    assert (refinements[2].candidates[1].positive, refinements[2].candidates[1].total) == (2, 2)  # the tie


def test_with_contradictory_instances_the_first_class_wins_as_in_weka():
    X, y = load_attributes_and_classes("titanic-study")
    assert (core.Prism().fit(X, y).predict(X) == y).sum() == 446


def test_bins_numbers_and_gives_an_instance_without_values_the_majority_class():
    X = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, np.nan], "constant": 1.0})
    model = core.Prism(bins=2).fit(X, list("aaabbbb"))
    assert model.to_text() == "Prism rules\n----------\nIf x <= 3.5 then a\nIf x > 3.5 then b\n"
    assert model.predict(X).tolist() == list("aaabbbb")


@pytest.mark.parametrize("seed", range(3))
def test_fits_consistent_data_perfectly_and_explains_the_conditions_that_it_chose(seed):
    generator = np.random.default_rng(seed)
    X = pd.DataFrame(generator.choice(list("uvw"), (60, 4)), columns=list("abcd")).drop_duplicates()
    y = generator.integers(0, 3, len(X))
    model = core.Prism().fit(X, y)
    assert (model.predict(X) == y).all()
    for index, rule in enumerate(model.rules_[:-1]):
        refinements = model.explain_rule(index).refinements
        assert tuple(refinement.candidates[0].condition for refinement in refinements) == rule.conditions
