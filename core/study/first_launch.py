"""The first launch ever, when the kernels take half a minute to compile in the background."""

from contextlib import AbstractContextManager, nullcontext
from threading import Event

from core.compiled import interpret_kernels

MAX_INTERPRETED_CELLS = 25_000  # one tree on such a table takes about two seconds in plain Python

is_precompiling = Event()


def avoid_waiting_for_compiler(cell_count: int, kind: str = "J48") -> AbstractContextManager[None]:
    """Return a context for drawing a tree, or fitting the model `kind`, on a table of `cell_count` cells.

    While the precompilation is under way, J48's kernels are interpreted in it if the table is small.
    """
    is_quicker = is_precompiling.is_set() and kind == "J48" and cell_count <= MAX_INTERPRETED_CELLS
    return interpret_kernels() if is_quicker else nullcontext()
