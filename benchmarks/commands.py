"""Timing any Weka command line in GlassMine and in Weka, from reading the file to the printed output.

Both run in a process that is already warm, so neither's start-up counts.
"""

import io
import subprocess
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.peers import BUDGET_SECONDS, WEKA_JARS, measure_best_time
from core.cli.weka import run_weka
from core.export.tables import to_arff
from core.formatting import truncate
from core.schemes import join_options


def compare_commands(commands: Sequence[str], table: pd.DataFrame, budget: float = BUDGET_SECONDS) -> None:
    """Print the best times of `commands`, each repeated for `budget` seconds. {file} stands for `table`."""
    with TemporaryDirectory() as directory:
        path = Path(directory, "table.arff")
        path.write_bytes(to_arff(table))
        lines = [command.replace("{file}", join_options([str(path)])) for command in commands]
        weka_times = time_in_weka(lines, budget) if WEKA_JARS else [float("nan")] * len(lines)
        print(f"{len(table):,} rows: milliseconds in GlassMine, in Weka, and the ratio")
        for command, line, weka_seconds in zip(commands, lines, weka_times, strict=True):
            run_silently(line)  # loads the kernels
            seconds = measure_best_time(partial(run_silently, line), budget)
            label = truncate(command.split(".", 2)[-1].replace(" -i {file}", ""), 70)
            ratio = weka_seconds / seconds
            print(f"  {label:70} {1000 * seconds:8.1f} {1000 * weka_seconds:8.1f} {ratio:5.1f}x")


def run_silently(line: str) -> None:
    with redirect_stdout(io.StringIO()):
        run_weka([line])


def time_in_weka(lines: Sequence[str], budget: float) -> list[float]:
    timer = Path(__file__).with_name("WekaCommandTimer.java")
    options = ["--add-opens", "java.base/java.lang=ALL-UNNAMED", "-cp", f"{WEKA_JARS}/*"]
    process = subprocess.run(
        ["java", *options, str(timer), str(budget)],
        input="\n".join(lines),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return list(map(float, process.stdout.split()))
