"""Limits on the work and memory of rule mining. Thirty items that always co-occur give 2³⁰ itemsets."""

from dataclasses import dataclass

from core.errors import InputError

_UNITS = {"steps": "counting steps", "megabytes": "MB for its index"}


@dataclass(frozen=True)
class Budget:
    """Upper limits for one search. They are counts, not seconds, so results are the same on every computer.

    Parameters
    ----------
    itemsets : int
        Maximum number of frequent itemsets.
    candidates : int
        Maximum number of candidate itemsets, and separately of candidate rules.
    steps : int
        Maximum number of support-counting steps, each of which processes 64 baskets.
    megabytes : int
        Maximum size of the index from items to baskets.
    rules : int
        Maximum number of rules.
    """

    itemsets: int = 1_000_000
    candidates: int = 30_000_000
    steps: int = 10_000_000_000
    megabytes: int = 500
    rules: int = 1_000_000

    def check(self, **usage: int) -> None:
        """Raise BudgetExceededError if an amount in `usage` exceeds the field of the same name."""
        for name, amount in usage.items():
            if amount > getattr(self, name):
                raise BudgetExceededError(f"{getattr(self, name):,} {_UNITS.get(name, name)}")


class BudgetExceededError(InputError):
    """A search exceeded its Budget. `limit` describes the limit, as in "5,000 itemsets"."""

    def __init__(self, limit: str) -> None:
        super().__init__(
            f"The search exceeds its budget of {limit}. Raise min_support or min_confidence, "
            "or lower max_length."
        )
        self.limit = limit


DEFAULT_BUDGET = Budget()
