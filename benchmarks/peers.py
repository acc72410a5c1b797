"""Timing GlassMine and its peers in the same way: the best of several runs of 10-fold cross-validation."""

import os
import re
import subprocess
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import pandas as pd
from sklearn.model_selection import cross_val_score

import core
from core.export.tables import to_arff
from core.schemes import split_options

BUDGET_SECONDS = 3.0  # of repeats for each implementation, which also warms the JVM
WEKA_JARS = os.environ.get("WEKA_JARS")  # a directory that holds weka.jar; without it Weka is left out


def measure_best_time(function: Callable[[], object], budget: float = BUDGET_SECONDS) -> float:
    times: list[float] = []
    while sum(times) < budget:
        start = perf_counter()
        function()
        times.append(perf_counter() - start)
    return min(times)


def time_glassmine(model: Any, table: pd.DataFrame) -> tuple[float, int]:
    """Return the seconds from `table` to the result, and the count of correct predictions."""
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    core.cross_validate(model, X.head(300), y.head(300))  # loads the kernels
    correct_counts = []
    seconds = measure_best_time(
        lambda: correct_counts.append(getattr(core.cross_validate(model, X, y), "n_correct", 0))
    )
    return seconds, correct_counts[0]


def time_scikit_learn(model: Any, table: pd.DataFrame) -> float:
    """Return the seconds with `n_jobs` 1 or 2, whichever is faster. Encoding `table` is not timed."""
    encoded = table.apply(lambda values: values.cat.codes if values.dtype == "category" else values)
    X, y = encoded.iloc[:, :-1].to_numpy(float), encoded.iloc[:, -1].to_numpy()
    cross_val_score(model, X[:300], y[:300], cv=2, n_jobs=2)  # starts the workers
    parallel_seconds = measure_best_time(partial(cross_val_score, model, X, y, cv=10, n_jobs=2))
    is_quick = parallel_seconds < BUDGET_SECONDS / 3  # only then can starting jobs cost more than it saves
    return (
        min(parallel_seconds, measure_best_time(partial(cross_val_score, model, X, y, cv=10)))
        if is_quick
        else parallel_seconds
    )


def time_weka(
    scheme: str, table: pd.DataFrame, string_columns: Sequence[str] = ()
) -> tuple[float, int] | None:
    if not WEKA_JARS:
        return None
    with TemporaryDirectory() as directory:
        file = Path(directory) / "table.arff"
        content = to_arff(table)
        for name in string_columns:
            content = re.sub(
                rf"(?m)^(@attribute {re.escape(name)}) .*".encode(), rb"\1 string", content, count=1
            )
        file.write_bytes(content)
        timer = Path(__file__).with_name("WekaTimer.java")
        command = [
            "java",
            "-cp",
            f"{WEKA_JARS}/*",
            str(timer),
            str(file),
            str(BUDGET_SECONDS),
            *split_options(scheme),
        ]
        seconds, correct_count = subprocess.run(command, capture_output=True, check=True).stdout.split()[-2:]
    return float(seconds), int(correct_count)
