"""Decorators that compile hot loops with numba.

A kernel may call only the kernels of its own package and of core.data: cache invalidation relies on that.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np

from core.numba_internals import (
    INLINE_OPTIONS,
    NO_CFUNC_OPTIONS,
    STANDALONE_OPTIONS,
    allow_interpreting,
    delete_stale_cache,
    is_interpreting,
)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on first use and cache it on disk. It releases the GIL, so folds run on threads."""
    return _compile_kernel(function)


def vector_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` as a kernel whose sums may be reordered, which allows SIMD instructions."""
    return _compile_kernel(function, fastmath={"reassoc", "contract"})


def inline_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` as a kernel that is inlined into its callers and counts no references.

    It must neither allocate nor return an array. Use it where the call would cost more than the body.
    """
    return _compile_kernel(function, **INLINE_OPTIONS)


def python_calling_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` as a kernel with a `numba.objmode` block, which acquires the GIL."""
    return _compile_kernel(function, nogil=False)


@contextmanager
def interpret_kernels() -> Iterator[None]:
    """Run the kernels that this thread calls as plain Python: a hundred times slower, but at once."""
    token = is_interpreting.set(True)
    try:
        with np.errstate(all="ignore"):  # as in compiled code, integers wrap around silently
            yield
    finally:
        is_interpreting.reset(token)


def _compile_kernel[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    options = {"nogil": True, "error_model": "numpy", **NO_CFUNC_OPTIONS, **STANDALONE_OPTIONS, **options}
    compiled = numba.njit(**options)(function)
    if compiled is function:  # NUMBA_DISABLE_JIT=1, for debugging
        return function
    allow_interpreting(compiled)
    try:
        compiled.enable_caching()
    except RuntimeError:  # neither the package nor the home directory is writable: compile at each launch
        pass
    else:
        _invalidate_cache(Path(inspect.getfile(function)).parent, Path(compiled.stats.cache_path))
    return cast(Function, compiled)


@cache
def _invalidate_cache(source_directory: Path, cache_directory: Path) -> None:
    """numba detects a change to a kernel's own file, but not to the file of a kernel that it calls."""
    core = Path(__file__).parent
    package = next((path for path in source_directory.parents if path.parent == core), source_directory)
    delete_stale_cache(cache_directory, max(_find_latest_mtime(package), _find_latest_mtime(core / "data")))


@cache
def _find_latest_mtime(package: Path) -> float:
    """Return the latest modification time of the files in `package` that define kernels."""
    return max(
        path.stat().st_mtime for path in package.rglob("*.py") if b"core.compiled" in path.read_bytes()
    )
