"""Timing a model without the compilation that only its first use needs."""

from time import perf_counter

from core.numba_internals import get_compile_seconds


def read_clock() -> float:
    """Return a clock, in seconds, that does not advance while this thread waits for the compiler."""
    return perf_counter() - get_compile_seconds()
