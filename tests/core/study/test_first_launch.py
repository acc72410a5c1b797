import numpy as np
import pytest

import core
from core.compiled import interpret_kernels, kernel
from core.study import first_launch


@kernel
def add_one(value):
    return value + 1


@kernel
def add_two(value):
    return add_one(add_one(value))


def test_an_interpreted_kernel_compiles_nothing():
    with interpret_kernels():
        assert add_two(1) == 3
    assert not add_one.signatures and not add_two.signatures


@pytest.mark.parametrize("name", ["labor", "iris", "contact-lenses"])
@pytest.mark.parametrize("flags", ["", "-B", "-R", "-U -M 1"])
def test_an_interpreted_tree_equals_the_compiled_one(name, flags):
    table = core.load_dataset(name)
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    with interpret_kernels():
        interpreted = core.from_weka(f"J48 {flags}").fit(X, y)
    compiled = core.from_weka(f"J48 {flags}").fit(X, y)
    assert interpreted.to_text() == compiled.to_text()
    np.testing.assert_allclose(interpreted.predict_proba(X), compiled.predict_proba(X))


@pytest.mark.parametrize(
    ("is_precompiling", "kind", "cell_count", "expected"),
    [
        (True, "J48", 7_000, True),
        (False, "J48", 7_000, False),
        (True, "KStar", 7_000, False),
        (True, "J48", 10**6, False),
    ],
)
def test_only_a_small_first_tree_is_interpreted(monkeypatch, is_precompiling, kind, cell_count, expected):
    monkeypatch.setattr(first_launch.is_precompiling, "is_set", lambda: is_precompiling)
    with first_launch.avoid_waiting_for_compiler(cell_count, kind):
        assert core.numba_internals.is_interpreting.get() == expected
