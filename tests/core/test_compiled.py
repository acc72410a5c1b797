import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import core

SCRIPT = """
import core
from core.trees.cancellation import is_cancelled
assert is_cancelled.stats.cache_path is None
print(core.NaiveBayes().fit([[0], [1], [8], [9]], list("aabb")).predict([[0], [9]]).tolist())
"""


@pytest.mark.slow
def test_kernels_run_where_no_cache_directory_can_be_created(tmp_path):
    """A file at the directory's path also blocks root, which permissions would not."""
    shutil.copytree(
        Path(core.__file__).parent, tmp_path / "core", ignore=shutil.ignore_patterns("__pycache__")
    )
    for package in list((tmp_path / "core").rglob("__init__.py")):
        (package.parent / "__pycache__").touch()
    (blocked := tmp_path / "home").touch()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment |= {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked)}
    result = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (result.stdout, result.stderr) == ("['a', 'b']\n", "")
