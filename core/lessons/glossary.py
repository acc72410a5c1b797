"""The terms in data/glossary.toml, and a search over them."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from core.paths import DATA_DIRECTORY


@dataclass(frozen=True)
class Term:
    """One glossary entry. `weka` is Weka's name for it, or empty if Weka has none."""

    name: str
    meaning: str
    weka: str = ""
    synonyms: Sequence[str] = ()


@cache
def load_terms() -> tuple[Term, ...]:
    """Return all terms in alphabetical order."""
    entries = tomllib.loads((DATA_DIRECTORY / "glossary.toml").read_text(encoding="utf-8"))
    return tuple(Term(name, **entries[name]) for name in sorted(entries, key=str.casefold))


def search_terms(query: str) -> list[Term]:
    """Return the terms that match `query`, best first, ignoring case and punctuation.

    Each token of `query` must be the prefix of a token in the term. An empty `query` matches every term.
    """
    query_tokens = _tokenise(query)
    ranks = {term.name: _rank_match(term, query_tokens) for term in load_terms()}
    matches = [term for term in load_terms() if any(ranks[term.name])]
    return sorted(matches, key=lambda term: ranks[term.name], reverse=True)


def _rank_match(term: Term, query_tokens: list[str]) -> tuple[bool, ...]:
    """Return a sort key: whether `query_tokens` equal a name, match the name, any name, and any field."""

    def contains_query(*texts: str) -> bool:
        tokens = _tokenise(" ".join(texts))
        return all(any(token.startswith(prefix) for token in tokens) for prefix in query_tokens)

    names = [term.name, *term.synonyms, term.weka]
    return (
        bool(query_tokens) and query_tokens in map(_tokenise, names),
        contains_query(term.name),
        contains_query(*names),
        contains_query(*names, term.meaning),
    )


def _tokenise(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
