import re
from math import prod, sqrt

import pytest

import core
from core.figures.selection.merit import build_merit_calculation
from core.figures.selection.rankings import build_ranking_table


def parse_term(text):
    factors = text.replace(",", "").split(" × ")
    return prod(float(factor.rstrip("²")) ** (1 + factor.endswith("²")) for factor in factors)


@pytest.mark.parametrize("dataset_id", ["diabetes", "labor", "vote", "cpu"])
def test_the_merit_can_be_recomputed_from_its_text(dataset_id):
    table = core.load_dataset(dataset_id)
    markup = build_merit_calculation(core.select_attributes(table.iloc[:, :-1], table.iloc[:, -1]), {})
    *sums, result = (re.sub("<.*?>", "", line) for line in re.findall("<p>(.*?)</p>", markup))
    totals = []
    for line in sums:
        sides = line.partition(": ")[2].split(" = ")
        totals.append(parse_term(sides[-1]))
        assert sum(map(parse_term, sides[0].split(" + "))) == pytest.approx(totals[-1], rel=1e-4)
    relevance, redundancy, variance = totals
    assert relevance / sqrt(variance + 2 * redundancy) == pytest.approx(float(result.split()[-1]), abs=1e-4)


def test_attribute_names_are_escaped():
    table = core.load_dataset("iris").rename(columns={"petalwidth": "<i>width"})
    selection = core.select_attributes(table.iloc[:, :-1], table.iloc[:, -1], "gain")
    markup = build_ranking_table({"gain": selection}, selection.ranking, selection, 2, {})
    assert "&lt;i&gt;width" in markup
    assert "<i>" not in markup
