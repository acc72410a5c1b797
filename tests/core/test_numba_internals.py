"""The assumptions that core.numba_internals makes about numba. Run these before raising its version cap."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np
import pytest

import core
from core.numba_internals import (
    INLINE_OPTIONS,
    STANDALONE_OPTIONS,
    delete_stale_cache,
    disable_refcount,
    get_compile_seconds,
    register_kernel_method,
)

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="needs the compiler")
register_kernel_method("transform_value")


class Scale(NamedTuple):
    factor: float

    @numba.njit
    def transform_value(self, value):
        return self.factor * value


class Shift(NamedTuple):
    offsets: np.ndarray

    @numba.njit
    def transform_value(self, value):
        return self.offsets[0] + value


class NoKernel(NamedTuple):
    factor: float

    def transform_value(self, value):
        return value


@numba.njit
def call_transform(instance, value):
    return instance.transform_value(value)


def allocate_and_sum(length):
    return np.ones(length).sum()


def test_inline_options_disable_the_runtime():
    assert numba.njit(**STANDALONE_OPTIONS)(allocate_and_sum)(3) == 3
    with pytest.raises(numba.NumbaError, match="Only accept returning of array passed"):
        numba.njit(**INLINE_OPTIONS)(allocate_and_sum)(3)


def test_a_standalone_kernel_does_not_inherit_its_callers_options():
    callee = numba.njit(**STANDALONE_OPTIONS)(allocate_and_sum)
    assert numba.njit(**INLINE_OPTIONS)(lambda length: callee(length))(3) == 3


def test_a_method_call_dispatches_on_the_tuples_class():
    assert call_transform(Scale(3.0), 2.0) == 6
    assert call_transform(Shift(np.array([10.0])), 2.0) == 12
    with pytest.raises(numba.TypingError, match="transform_value"):
        call_transform(NoKernel(3.0), 2.0)


def test_disable_refcount_keeps_the_data_and_drops_the_owner():
    @numba.njit
    def slice_arrays(shift):
        _, uncounted = disable_refcount((1, shift))
        return shift.offsets[1:], uncounted.offsets[1:]

    offsets = np.arange(4.0)
    counted, uncounted = slice_arrays(Shift(offsets))
    assert uncounted.tolist() == [1, 2, 3]
    assert np.shares_memory(uncounted, offsets)
    assert counted.base is not None
    assert uncounted.base is None


def test_deleting_the_stale_cache_recompiles_a_caller_of_a_changed_kernel(tmp_path):
    header = "import numba\n@numba.njit(cache=True)\n"
    (tmp_path / "caller.py").write_text(f"from callee import g\n{header}def f(): return g()\nprint(f())")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}

    def run_caller(callee_result):
        (tmp_path / "callee.py").write_text(f"{header}def g(): return {callee_result}")
        return int(
            subprocess.check_output([sys.executable, "-B", "caller.py"], cwd=tmp_path, env=environment)
        )

    assert run_caller(1) == 1
    delete_stale_cache(tmp_path / "__pycache__", (tmp_path / "callee.py").stat().st_mtime)
    assert run_caller(22) == 1  # the cache was newer than the source, and numba does not check the callee
    delete_stale_cache(tmp_path / "__pycache__", (tmp_path / "callee.py").stat().st_mtime)
    assert run_caller(22) == 22


def test_only_compilation_adds_to_the_compile_time():
    function, before = numba.njit(lambda value: value + 1), get_compile_seconds()
    function(1)
    after_compiling = get_compile_seconds()
    function(2)
    assert before < after_compiling == get_compile_seconds()


def test_no_other_module_uses_numbas_internals():
    root = Path(core.__file__).parent
    pattern = re.compile(r"numba\.(core|extending|np|cpython)|_nrt|_getvalue|\.nbi|llvmlite")
    users = [path.name for path in root.rglob("*.py") if pattern.search(path.read_text())]
    assert users == ["numba_internals.py"]
