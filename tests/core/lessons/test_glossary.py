import pytest

from core.lessons.glossary import load_terms, search_terms


def test_every_meaning_is_one_short_line():
    for term in load_terms():
        assert len(term.meaning) <= 90 and "\n" not in term.meaning, term.name
        assert term.meaning.endswith("."), term.name


def test_every_term_is_the_first_result_for_its_name():
    assert [search_terms(term.name)[0] for term in load_terms()] == list(load_terms())


@pytest.mark.parametrize(
    ("query", "expected_name"),
    [
        ("IBk", "k-nearest neighbours"),
        ("zeror", "Baseline"),
        ("C4.5", "Decision tree"),
        ("cross validation", "Cross-validation"),
        ("  RATIO gain ", "Gain ratio"),
        ("centr", "Centroid"),
        ("categorical", "Nominal attribute"),
        ("harmonic", "F-measure"),
        ("EM", "Expectation-maximisation"),
    ],
)
def test_search_ranks_the_expected_term_first(query, expected_name):
    assert search_terms(query)[0].name == expected_name


def test_empty_query_returns_all_terms_in_alphabetical_order():
    names = [term.name.casefold() for term in search_terms("")]
    assert len(names) == len(load_terms()) >= 70
    assert names == sorted(names)


def test_every_query_token_must_match():
    assert search_terms("entropy dendrogram") == []
