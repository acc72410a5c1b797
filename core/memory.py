"""The memory budget: what one model may take, counting all its folds that run at the same time."""

import os
import pickle

from core.errors import InputError

BUDGET_VARIABLE = "GLASSMINE_MEMORY_MB"
DEFAULT_BUDGET_MB = 2000
FLOAT_BYTES = 8


class MemoryBudgetError(InputError):
    pass


def get_budget_bytes() -> int:
    text = os.environ.get(BUDGET_VARIABLE) or str(DEFAULT_BUDGET_MB)
    if not (text.isascii() and text.isdigit() and int(text) > 0):
        raise InputError(f"{BUDGET_VARIABLE} is '{text}'. Set it to a whole number of megabytes above 0.")
    return int(text) << 20


def check_memory(byte_count: float, subject: str, remedy: str) -> None:
    """Raise MemoryBudgetError if `byte_count` exceeds the budget. `subject` is what would take them."""
    if byte_count > (budget := get_budget_bytes()):
        raise MemoryBudgetError(
            f"{subject} would take about {byte_count / 2**20:,.0f} MB, and the memory budget is "
            f"{budget >> 20:,} MB. {remedy}"
        )


def measure_bytes(value: object) -> int:
    """Return the approximate bytes of `value`. Pickle protocol 5 exposes its arrays without copying them."""
    arrays: list[pickle.PickleBuffer] = []
    payload = pickle.dumps(value, protocol=5, buffer_callback=arrays.append)
    return 1000 + len(payload) + sum(memoryview(array).nbytes for array in arrays)
