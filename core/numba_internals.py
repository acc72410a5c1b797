"""Every use of numba's private and low-level APIs. They can change in any minor release.

requirements.txt caps numba's version for this module, and tests/core/test_numba_internals.py checks each
assumption. Nothing here changes a result.
"""

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from threading import local
from time import perf_counter
from typing import Any

from numba import types
from numba.core import event
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic, is_jitted, overload, overload_method

# `_nrt` switches numba's runtime, which allocates arrays and counts references to them.
INLINE_OPTIONS = {"forceinline": True, "_nrt": False}
# A kernel that leaves these two unset inherits them from whichever caller compiles it first.
STANDALONE_OPTIONS = {"forceinline": False, "_nrt": True}
# No kernel is passed as a C function pointer, and that wrapper takes a tenth of the time to compile.
NO_CFUNC_OPTIONS = {"no_cfunc_wrapper": True}

is_interpreting = ContextVar("is_interpreting", default=False)


class _InterpretableDispatcher(CPUDispatcher):
    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return (self.py_func if is_interpreting.get() else super().__call__)(*arguments, **keywords)


def allow_interpreting(dispatcher: Callable[..., Any]) -> None:
    """Make `dispatcher` run its Python source, without compiling it, while `is_interpreting` is set."""
    dispatcher.__class__ = _InterpretableDispatcher


def delete_stale_cache(cache_directory: Path, source_mtime: float) -> None:
    """Delete the index files in `cache_directory` that are older than `source_mtime`.

    numba recompiles a kernel that has no index file, and overwrites its data files.
    """
    for index_file in cache_directory.glob("*.nbi"):
        if index_file.stat().st_mtime < source_mtime:
            index_file.unlink(missing_ok=True)


def register_kernel_method(name: str) -> None:
    """Let kernels call the method `name` on any named tuple whose class defines it as a kernel.

    numba compiles the caller once for each such class, and only for the classes that are used.
    """

    @overload_method(types.BaseNamedTuple, name, jit_options=INLINE_OPTIONS)  # type: ignore[call-arg]
    def resolve_method(instance: Any, *arguments: Any) -> Any:
        method: Any = getattr(instance.instance_class, name, None)
        if not is_jitted(method):
            return None

        def call_method(instance: Any, *arguments: Any) -> Any:
            return method(instance, *arguments)

        return call_method


def disable_refcount[Value](value: Value) -> Value:
    """Return `value`, an array or a tuple that holds arrays, with reference counting disabled in a kernel.

    Counting takes an atomic instruction per array per call, which costs more than scoring a small node.
    `value` must be an argument that Python keeps alive, and the kernel must not return a view of it.
    """
    return value


@overload(disable_refcount)
def _compile_disable_refcount(value: Any) -> Any:
    def call_intrinsic(value: Any) -> Any:
        return _clear_meminfo(value)  # type: ignore[call-arg]

    return call_intrinsic


@intrinsic
def _clear_meminfo(_: Any, value_type: Any) -> Any:
    """Set each array's `meminfo`, the pointer to its reference count, to null."""

    def clear(context: Any, builder: Any, value_type: Any, value: Any) -> Any:
        if isinstance(value_type, types.Array):
            array = context.make_array(value_type)(context, builder, value)
            array.meminfo = array.meminfo.type(None)
            return array._getvalue()
        for index, member_type in enumerate(getattr(value_type, "types", ())):
            member = clear(context, builder, member_type, builder.extract_value(value, index))
            value = builder.insert_value(value, member, index)
        return value

    def generate_code(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return clear(context, builder, value_type, arguments[0])

    return value_type(value_type), generate_code


class _CompileTimer(local):
    depth = 0
    start = 0.0
    seconds = 0.0


_compile_timer = _CompileTimer()


class _CompilerLockListener(event.Listener):
    """A thread requests the compiler's lock to compile a kernel, to load one, or to wait for another."""

    def on_start(self, _: event.Event) -> None:
        if not _compile_timer.depth:
            _compile_timer.start = perf_counter()
        _compile_timer.depth += 1

    def on_end(self, _: event.Event) -> None:
        if _compile_timer.depth == 1:
            _compile_timer.seconds += perf_counter() - _compile_timer.start
        _compile_timer.depth = max(_compile_timer.depth - 1, 0)


event.register("numba:compiler_lock", _CompilerLockListener())


def get_compile_seconds() -> float:
    """Return the total time that this thread has spent holding or awaiting the compiler's lock."""
    return _compile_timer.seconds
